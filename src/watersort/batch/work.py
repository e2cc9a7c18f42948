"""One job: the pipeline's result, and its files. The picture libraries are imported only when needed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from watersort import __version__
from watersort.batch.job import Job
from watersort.batch.marks import Origin, head_of, origin_in, source_from
from watersort.batch.outputs import gif_beside, later_parts
from watersort.batch.stale import check_part_is_free, parts_of, remove_outdated
from watersort.batch.writing import remove, write_all
from watersort.formats.files import picture_format
from watersort.formats.forms import Format
from watersort.pipeline.drawing import has_picture, picture_files
from watersort.pipeline.result import Result
from watersort.pipeline.stamp import MARK, plan_in, read_stamp, stamped
from watersort.pipeline.steps import Settings, process, with_plan
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Status

if TYPE_CHECKING:
    from PIL.Image import Image

THUMBNAIL_SIZE = (160, 240)


def do_job(job: Job, settings: Settings) -> Result:
    """Whatever goes wrong with this input is told in its result."""
    try:
        result = _done(job, settings)
        result = replace(result, thumbnail=_thumbnail(job, result) if job.thumbnail else None)
    except InputError as error:
        result = Result(job.name, Status.ERROR, str(error))
    except MemoryError:
        result = Result(job.name, Status.ERROR, "there is not enough memory for this file")
    except Exception as error:
        result = Result(job.name, Status.ERROR, f"watersort failed on this file, which is a bug: {error!r}")
    if not result.skipped:
        remove_outdated(job)
    return result.without_picture()


def is_up_to_date(job: Job, settings: Settings) -> bool:
    with suppress(InputError):
        if job.image and job.image.exists():
            return _recalled(job, settings, origin_of(job)) is not None
    return False


def origin_of(job: Job) -> Origin:
    return Origin.of(job.source, job.image.parent if job.image else Path())


def _done(job: Job, settings: Settings) -> Result:
    source = job.opened()
    if not (job.image or job.piped):
        return process(source, settings, job.name)
    # The hash is taken first, so that an input that changes meanwhile is not up to date afterwards.
    origin = origin_of(job)
    if recalled := _recalled(job, settings, origin):
        return recalled
    return draw(job, settings, process(source, settings, job.name), origin, _key(origin, settings))


def _key(origin: Origin, settings: Settings) -> str:
    """A hash of the input's content, the settings and the version of watersort."""
    import hashlib

    return hashlib.sha256(repr((origin.content, __version__, settings)).encode()).hexdigest()


def _recalled(job: Job, settings: Settings, origin: Origin) -> Result | None:
    """The result that the job's sheet holds, if it is up to date and all its files are there."""
    if not job.image or job.force or not settings.solve or settings.since:
        return None
    stamp, gif = read_stamp(job.image), gif_beside(job.image) if settings.gif else None
    if stamp.get("key") != _key(origin, settings) or (gif and origin_in(gif) != origin):
        return None
    images, plan = [job.image, *parts_of(job.image, job.source)], plan_in(stamp)
    if not plan or len(images) != stamp.get("files"):
        return None
    if any(read_stamp(part).get("made") != str(origin) for part in images):
        return None
    result = Result(job.name, plan.status, "", size=stamp.get("size"), skipped=True)
    return replace(with_plan(result, plan), images=tuple(map(str, images)), gif=str(gif) if gif else None)


def draw(job: Job, settings: Settings, result: Result, origin: Origin, key: str = "") -> Result:
    """Write the job's pictures, if it has any. A failure to write keeps the plan in the result."""
    if not has_picture(result, settings):
        return result
    if job.piped:
        (data,) = picture_files(result, settings, job.piped, f"{MARK} {origin}", split=False)
        return replace(result, piped=_with_stamp(data, result, origin, source=None))
    if not job.image:
        return result
    gif, old_parts = gif_beside(job.image) if settings.gif else None, parts_of(job.image, job.source)
    try:
        written = write_all(_files(job.image, job, settings, result, origin, key))
    except InputError as error:
        return replace(result, status=Status.ERROR, message=str(error))
    remove(set(old_parts) - set(written))
    images = job.image, *(path for path in written if path not in (job.image, gif))
    return replace(result, images=tuple(map(str, images)), gif=str(gif) if gif else None)


def _files(
    image: Path, job: Job, settings: Settings, result: Result, origin: Origin, key: str
) -> Iterator[tuple[Path, bytes]]:
    """Each file with its content. `image` comes last, as its stamp vouches for them all."""
    drawn = partial(picture_files, result, settings, comment=f"{MARK} {origin}")
    source = source_from(image.parent, job.source)
    if settings.gif:
        yield gif_beside(image), next(drawn(Format.GIF))
    contents = drawn(Format(image.suffix))
    first, files = next(contents), 1
    for path, data in zip(later_parts(image), contents, strict=False):
        check_part_is_free(path)
        files += 1
        yield path, _with_stamp(data, result, origin, source=source)
    facts = {"source": source, "key": key, "files": files, "size": result.size}
    yield image, _with_stamp(first, result, origin, **facts)


def _with_stamp(data: bytes, result: Result, origin: Origin, **facts: object) -> bytes:
    """A PNG holds the plan that the player will follow, from its very start, for a later `--since`."""
    return stamped(data, result.rest_of or result.back_to or result.plan, made=str(origin), **facts)


def _thumbnail(job: Job, result: Result) -> bytes | None:
    """Of the screenshot or, for a text board, of the top of its sheet."""
    from watersort.formats.picture import load_picture
    from watersort.overlay import encode

    picture: Image | None = result.reading.picture if result.reading else None
    if result.size:
        picture = picture.copy() if picture else load_picture(job.source)
    elif job.image and result.image and picture_format(head_of(job.image)):
        sheet = load_picture(job.image)
        picture = sheet.crop((0, 0, sheet.width, min(sheet.height, sheet.width * 3 // 2)))
    if picture is None:
        return None
    picture.thumbnail(THUMBNAIL_SIZE)
    return encode(picture, "JPEG")
