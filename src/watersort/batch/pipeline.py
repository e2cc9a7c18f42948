"""One input, from its file to its result. The picture libraries are imported only when they are needed."""

from __future__ import annotations

import io
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import watersort
from watersort.batch.job import Job, Settings
from watersort.batch.outputs import JPEG_SUFFIXES, gif_beside, write_whole
from watersort.batch.result import Result
from watersort.batch.stamp import MARK, key_of, recall, source_from, stamped
from watersort.formats.files import picture_format
from watersort.pipeline.reading import correct, read, read_text
from watersort.puzzle.board import Board
from watersort.puzzle.errors import InputError, UnreadableError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading

if TYPE_CHECKING:
    from PIL.Image import Image

THUMBNAIL_SIZE = (160, 240)


def process(job: Job, settings: Settings) -> Result:
    """Whatever goes wrong with this input is told in its result."""
    try:
        job.check()
        return _solve(job, settings) if settings.solve else _read(job, settings)
    except InputError as error:
        return Result(job.name, Status.ERROR, str(error))
    except MemoryError:
        return Result(job.name, Status.ERROR, "there is not enough memory for this file")
    except Exception as error:
        return Result(job.name, Status.ERROR, f"watersort failed on this file, which is a bug: {error!r}")


def is_up_to_date(job: Job, settings: Settings) -> bool:
    with suppress(InputError):
        if job.image and settings.solve and not job.force and job.image.exists():
            return _recalled(job, settings, key_of(job, settings)) is not None
    return False


def look(job: Job, settings: Settings) -> tuple[Reading, Board]:
    """The input as it was read, and the board to plan for: the correction, if there is one."""
    job.check()
    try:
        if isinstance(job.source, bytes) and not picture_format(job.source):
            reading = read_text(job.source, rules=settings.rules)
        else:
            reading = read(job.source, rules=settings.rules)
    except UnreadableError as refusal:
        if settings.correction is None:
            raise
        reading = refusal.guess
    if settings.correction is None:
        return reading, reading.board
    board = correct(reading, settings.correction)
    return reading, replace(board, rules=settings.rules or board.rules)


def _read(job: Job, settings: Settings) -> Result:
    try:
        reading, board = look(job, settings)
    except UnreadableError as refusal:
        reading, result = refusal.guess, _refused(job, refusal)
    else:
        if reading.picture is None:  # the reader has checked a picture's counts
            from watersort.puzzle.counts import check_board

            check_board(board)
        result = Result(
            job.name, Status.READ, f"{len(board.tubes)} tubes, {len(board.colours)} colours", board
        )
    if not job.image:
        return result
    _save(job, job.image, watersort.explain(reading, None if result.board else result.message))
    return replace(result, image=str(job.image))


def _solve(job: Job, settings: Settings) -> Result:
    # The key is taken first, so that an input that changes meanwhile is not up to date afterwards.
    key = key_of(job, settings) if job.image else ""
    if not job.force and (plan := _recalled(job, settings, key)):
        return replace(_drawn(job, settings, plan), skipped=True, thumbnail=_thumbnail(job, None))
    try:
        reading, board = look(job, settings)
    except UnreadableError as refusal:
        return _refused(job, refusal)
    plan = watersort.solve(
        board,
        time_limit=settings.time_limit,
        whole_pours=settings.whole_pours,
        extra_tubes=settings.extra_tubes,
    )
    return replace(draw(job, settings, plan, reading, key), thumbnail=_thumbnail(job, reading.picture))


def draw(job: Job, settings: Settings, plan: Plan, reading: Reading, key: str = "") -> Result:
    """Write the job's pictures, if it has any. A failure to write keeps the plan in the result."""
    try:
        if job.image and settings.gif:
            from watersort.overlay import encode_gif

            frames = watersort.animate(plan, reading, hint=settings.hint)
            write_whole(gif_beside(job.image), encode_gif(frames, MARK.decode()), job.scratch)
        if job.image:  # last, as its stamp vouches for both
            _save(job, job.image, watersort.annotate(plan, reading, hint=settings.hint), key, plan)
    except InputError as error:
        return Result(job.name, Status.ERROR, str(error), plan.board, plan)
    return _drawn(job, settings, plan)


def _drawn(job: Job, settings: Settings, plan: Plan) -> Result:
    image = str(job.image) if job.image else None
    gif = str(gif_beside(job.image)) if job.image and settings.gif else None
    return Result(job.name, plan.status, plan.message, plan.board, plan, image=image, gif=gif)


def _refused(job: Job, refusal: UnreadableError) -> Result:
    guess = refusal.guess
    return Result(
        job.name,
        Status.UNREADABLE,
        str(refusal),
        guess=guess.board if guess.board.tubes else None,
        doubts=guess.doubts,
        thumbnail=_thumbnail(job, guess.picture),
    )


def _recalled(job: Job, settings: Settings, key: str) -> Plan | None:
    if not job.image or (settings.gif and not gif_beside(job.image).exists()):
        return None
    return recall(job.image, key)


def _save(job: Job, path: Path, picture: Image, key: str = "", plan: Plan | None = None) -> None:
    from watersort.overlay import encode_png

    if path.suffix.lower() in JPEG_SUFFIXES:
        data = _jpeg(picture, quality=92, subsampling=0, comment=MARK)
    else:
        data = stamped(encode_png(picture), source_from(path.parent, job.source), key, plan)
    write_whole(path, data, job.scratch)


def _thumbnail(job: Job, picture: Image | None) -> bytes | None:
    """Of the screenshot or, for a text board, of the top of its sheet."""
    if not job.thumbnail:
        return None
    from watersort.formats.picture import load_picture

    with suppress(InputError):
        return _small(picture.copy() if picture else load_picture(job.source))
    with suppress(InputError):
        if job.image:
            sheet = load_picture(job.image)
            return _small(sheet.crop((0, 0, sheet.width, min(sheet.height, sheet.width * 3 // 2))))
    return None


def _small(picture: Image) -> bytes:
    picture.thumbnail(THUMBNAIL_SIZE)
    return _jpeg(picture)


def _jpeg(picture: Image, **options: int | bytes) -> bytes:
    file = io.BytesIO()
    picture.convert("RGB").save(file, "JPEG", **options)
    return file.getvalue()
