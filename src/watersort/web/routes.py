"""The JSON routes, as docs/routes.md gives them. Each hands its work to `workers`."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from fastapi import APIRouter, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from pydantic import BaseModel, NonNegativeInt, ValidationError
from pydantic_core import from_json

import watersort
from watersort import Format, InputError, Rules, Status
from watersort.formats.files import TEXT_SUFFIXES, has_text_suffix
from watersort.formats.names import SPARE_ORDER, colours_for
from watersort.formats.serial import board_from_json
from watersort.pipeline.drawing import findings_file, picture_files
from watersort.pipeline.result import Result
from watersort.pipeline.stamp import is_marked
from watersort.pipeline.steps import Settings, look, with_plan
from watersort.puzzle.limits import MAX_CAPACITY, MAX_TUBES
from watersort.puzzle.schema import Json
from watersort.web import bodies, checks, drawings, plans, readings
from watersort.web.guards import MAX_BODY_BYTES
from watersort.web.workers import WARM_SEARCHES, T, Workers, unless_abandoned

# The colours that a player can add to a board: the plain words, then shades for games that have two of one.
COLOUR_NAMES = [
    *SPARE_ORDER.split(),
    *(f"{shade} {word}" for word in ("green", "blue", "pink", "grey") for shade in ("light", "dark")),
]
HIDDEN_COLOUR = "#4a4d5a"

Body = TypeVar("Body", bound=BaseModel)

router = APIRouter()


@router.get("/setup")
async def setup(request: Request) -> Json:
    colours, token, hosts = colours_for(COLOUR_NAMES), request.app.state.token, request.app.state.hosts
    for_phone = request.url_for("picture")
    if hosts and for_phone.hostname not in hosts:  # the page is open on the computer itself
        for_phone = for_phone.replace(hostname=hosts[0])
    return {
        "max_upload_bytes": MAX_BODY_BYTES,
        "max_tubes": MAX_TUBES,
        "max_capacity": MAX_CAPACITY,
        "colours": colours,
        "hidden_colour": HIDDEN_COLOUR,
        "inks": drawings.inks([*colours.values(), HIDDEN_COLOUR]),
        "typed_suffixes": TEXT_SUFFIXES,
        "forms": drawings.FORMS,
        "share_address": token and f"{for_phone}?token={token}",
    }


@router.post("/read")
async def read(request: Request, name: str = "", top_first: bool = False, level: int = 0) -> Response:
    # Browsers give a CSV file any of several types, so its name counts too.
    media_type, upload = request.headers.get("content-type", ""), await request.body()
    is_text = media_type.startswith(("text/", "application/json")) or has_text_suffix(Path(name))
    job = partial(readings.read_text, top_first=top_first, number=level) if is_text else readings.read_picture
    return JSONResponse(await _workers(request).draw(job, upload))


@router.post("/picture")
async def picture(
    request: Request,
    rules: Rules | None = None,
    whole_pours: bool = False,
    hint: NonNegativeInt | None = None,
) -> Response:
    """A phone's shortcut can only show what comes back, so every outcome is a picture."""
    workers, settings = _workers(request), Settings(rules=rules, whole_pours=whole_pours, hint=hint)
    try:
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise InputError("send the screenshot as the request's body, a file, and not in a form")
        if is_marked(upload := await request.body()):
            raise InputError("watersort drew this picture; share the game's own screenshot")
        result = await workers.draw(look, upload, settings)
        if result.board:
            result = with_plan(result, await _search(request, watersort.solve, result.board))
        (content,) = await workers.draw(partial(picture_files, result, settings, Format.PNG, split=False))
    except InputError as error:
        result = Result("", Status.ERROR, str(error))
        content = await workers.draw(findings_file, result, Format.PNG)
    headers = _attachment("level.solved.png") | {"x-watersort-status": result.status}
    return Response(content, media_type="image/png", headers=headers)


@router.post("/check")
async def check(request: Request) -> Response:
    board = board_from_json((await _body(request, bodies.BoardRequest)).board)
    return JSONResponse(checks.check(board) | {"inks": drawings.inks(board.colours.values())})


@router.post("/level")
async def level(request: Request) -> Response:
    answer = await _search(request, plans.level, await _body(request, bodies.LevelRequest))
    return JSONResponse(answer | {"inks": drawings.inks(answer["board"]["colours"].values())})


@router.post("/walkthrough")
async def walkthrough(request: Request) -> Response:
    return JSONResponse(await _search(request, plans.walkthrough, await _body(request, bodies.HeldLevel)))


@router.post("/frames")
async def frames(request: Request) -> Response:
    body = await _body(request, bodies.FramesRequest)
    return JSONResponse(await _workers(request).draw(drawings.level_frames, body))


@router.post("/saved")
async def saved(request: Request) -> Response:
    text = await _workers(request).draw(plans.saved_text, await _body(request, bodies.HeldLevel))
    return PlainTextResponse(text, headers=_attachment("level.txt"))


@router.post("/solve")
async def solve(request: Request) -> Response:
    return JSONResponse(await _search(request, plans.solve, await _body(request, bodies.SolveRequest)))


@router.post("/guide")
async def guide(request: Request) -> Response:
    return JSONResponse(await _search(request, plans.advise, await _body(request, bodies.GuideRequest)))


@router.post("/sheet")
async def sheet(request: Request) -> Response:
    body = await _body(request, bodies.SheetRequest)
    content, media_type, suffix = await _workers(request).draw(drawings.sheet, body)
    return Response(content, media_type=media_type, headers=_attachment(f"level.solved.{suffix}"))


@router.post("/text")
async def text(request: Request) -> Response:
    board = board_from_json((await _body(request, bodies.BoardRequest)).board)
    return PlainTextResponse(watersort.format_board(board))


async def warm_up(workers: Workers, example: bytes) -> None:
    """Load the libraries and start the search processes, so that the first player does not wait for it."""
    search = partial(plans.level, bodies.LevelRequest(board=watersort.parse_board("a b\nb a\n0 0").to_json()))
    searches = (workers.search(search) for _ in range(WARM_SEARCHES))
    await asyncio.gather(workers.draw(readings.read_picture, example), *searches)


def _workers(request: Request) -> Workers:
    workers: Workers = request.app.state.workers
    return workers


async def json_in(request: Request) -> object:
    """Unlike `json.loads`, Pydantic's parser refuses lone surrogates, and nesting too deep to pickle."""
    try:
        return from_json(await request.body(), allow_inf_nan=False)
    except ValueError as error:
        raise HTTPException(400, f"The body is not valid JSON: {error}") from None


async def _body(request: Request, shape: type[Body]) -> Body:
    try:
        return shape.model_validate(await json_in(request))
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


async def _search(request: Request, job: Callable[..., T], argument: object) -> T:
    # The body has been taken in, so the next message can only be that the player has gone.
    return await unless_abandoned(_workers(request).search(partial(job, argument)), request.receive())


def _attachment(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{name}"'}
