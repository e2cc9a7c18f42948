"""The JSON routes, as docs/page.md gives them. Each hands its work to `workers`."""

import asyncio
from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response

import watersort
from watersort.formats.names import SPARE_ORDER, colours_for
from watersort.formats.serial import Json, board_from_json, plan_from_json
from watersort.overlay import encode_png
from watersort.puzzle.counts import MAX_CAPACITY, MAX_TUBES
from watersort.web import checks, plans, readings
from watersort.web.bodies import BoardRequest, GuideRequest, SheetRequest, SolveRequest
from watersort.web.guards import MAX_BODY_BYTES
from watersort.web.workers import WARM_SEARCHES, Workers, unless_abandoned

# The colours that a player can add to a board: the plain words, then shades for games that have two of one.
COLOUR_NAMES = [
    *SPARE_ORDER.split(),
    *(f"{shade} {word}" for word in ("green", "blue", "pink", "grey") for shade in ("light", "dark")),
]

router = APIRouter()


@router.get("/setup")
async def setup() -> Response:
    limits = {
        "max_upload_bytes": MAX_BODY_BYTES,
        "max_tubes": MAX_TUBES,
        "max_capacity": MAX_CAPACITY,
    }
    return JSONResponse(limits | {"colours": colours_for(COLOUR_NAMES)})


@router.post("/read")
async def read(request: Request) -> Response:
    is_text = request.headers.get("content-type", "").startswith("text/")
    return JSONResponse(await _workers(request).draw(readings.read, await request.body(), is_text))


@router.post("/check")
async def check(body: BoardRequest) -> Response:
    return JSONResponse(checks.check(board_from_json(body.board)))


@router.post("/solve")
async def solve(request: Request, body: SolveRequest) -> Response:
    return await _search(request, partial(plans.solve, body))


@router.post("/guide")
async def guide(request: Request, body: GuideRequest) -> Response:
    return await _search(request, partial(plans.advise, body))


@router.post("/sheet")
async def sheet(request: Request, body: SheetRequest) -> Response:
    return Response(await _workers(request).draw(_sheet, body), media_type="image/png")


@router.post("/text")
async def text(body: BoardRequest) -> Response:
    return PlainTextResponse(watersort.format_board(board_from_json(body.board)))


async def warm_up(workers: Workers, picture: bytes) -> None:
    """Load the libraries and start the search processes, so that the first player does not wait for it."""
    search = partial(plans.solve, SolveRequest(board={"tubes": [{"capacity": 1, "layers": ["red"]}]}))
    searches = (workers.search(search) for _ in range(WARM_SEARCHES))
    await asyncio.gather(workers.draw(readings.read, picture, False), *searches)


def _workers(request: Request) -> Workers:
    workers: Workers = request.app.state.workers
    return workers


async def _search(request: Request, job: Callable[..., Json]) -> Response:
    # The body has been taken in, so the next message can only be that the player has gone.
    return JSONResponse(await unless_abandoned(_workers(request).search(job), request.receive()))


def _sheet(body: SheetRequest) -> bytes:
    reading = body.reading.reading() if body.reading else None
    return encode_png(watersort.annotate(plan_from_json(body.plan), reading, hint=body.hint))
