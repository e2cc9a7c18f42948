"""One job: the pipeline's result, and its files. The picture libraries are imported only when needed."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from watersort.batch.job import Job
from watersort.batch.outputs import JPEG_SUFFIXES, gif_beside, write_whole
from watersort.batch.stamp import MARK, key_of, recall, stamp_text
from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings, process
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Status

if TYPE_CHECKING:
    from PIL.Image import Image

THUMBNAIL_SIZE = (160, 240)


def do_job(job: Job, settings: Settings) -> Result:
    """Whatever goes wrong with this input is told in its result."""
    try:
        source = job.opened()
        # The key is taken first, so that an input that changes meanwhile is not up to date afterwards.
        key = key_of(job, settings) if job.image else ""
        result = recall(job, settings, key) or draw(job, settings, process(source, settings, job.name), key)
        return replace(result.without_picture(), thumbnail=_thumbnail(job, result) if job.thumbnail else None)
    except InputError as error:
        return Result(job.name, Status.ERROR, str(error))
    except MemoryError:
        return Result(job.name, Status.ERROR, "there is not enough memory for this file")
    except Exception as error:
        return Result(job.name, Status.ERROR, f"watersort failed on this file, which is a bug: {error!r}")


def is_up_to_date(job: Job, settings: Settings) -> bool:
    with suppress(InputError):
        return bool(job.image and job.image.exists() and recall(job, settings, key_of(job, settings)))
    return False


def draw(job: Job, settings: Settings, result: Result, key: str = "") -> Result:
    """Write the job's pictures, if it has any. A failure to write keeps the plan in the result."""
    plan, reading = result.plan, result.reading
    if not job.image or not reading or (settings.solve and not plan):
        return result
    from watersort import overlay

    gif = gif_beside(job.image) if settings.gif else None
    try:
        if plan and gif:
            frames = overlay.animate(plan, reading, hint=settings.hint)
            write_whole(gif, overlay.encode_gif(frames, MARK))
        if plan:
            picture = overlay.annotate(plan, reading, hint=settings.hint)
        else:
            picture = overlay.explain(reading, None if result.board else result.message)
        if job.image.suffix.lower() in JPEG_SUFFIXES:
            data = overlay.encode(picture, "JPEG", quality=92, subsampling=0, comment=MARK)
        else:
            data = overlay.encode_png(picture, {MARK: stamp_text(job.image, job.source, key, result)})
        write_whole(job.image, data)  # last, as its stamp vouches for both
    except InputError as error:
        return replace(result, status=Status.ERROR, message=str(error))
    return replace(result, image=str(job.image), gif=str(gif) if gif else None)


def _thumbnail(job: Job, result: Result) -> bytes | None:
    """Of the screenshot or, for a text board, of the top of its sheet."""
    from watersort.formats.picture import load_picture
    from watersort.overlay import encode

    picture: Image | None = result.reading.picture if result.reading else None
    if result.size:
        picture = picture.copy() if picture else load_picture(job.source)
    elif job.image and result.image:
        sheet = load_picture(job.image)
        picture = sheet.crop((0, 0, sheet.width, min(sheet.height, sheet.width * 3 // 2)))
    if picture is None:
        return None
    picture.thumbnail(THUMBNAIL_SIZE)
    return encode(picture, "JPEG")
