"""Find the pictures that earlier runs drew for a job, and which of them no longer hold."""

import os
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from watersort.batch.job import Job
from watersort.batch.marks import Origin, is_output, origin_in, path_hash, source_from
from watersort.batch.outputs import first_part, gif_beside, identities, later_parts
from watersort.batch.writing import remove
from watersort.formats.forms import Format
from watersort.pipeline.stamp import read_stamp
from watersort.puzzle.errors import InputError


def parts_of(image: Path, source: Path | bytes) -> list[Path]:
    """The files in which this picture goes on, or in which a deleted one of this input went on."""
    first = origin_in(image)
    owners = path_hash(source, image.parent), first and first.path

    def is_part(path: Path) -> bool:
        origin = origin_in(path)
        return origin is not None and origin.path in owners and not _is_own_sheet(path)

    return list(takewhile(is_part, later_parts(image)))


def check_part_is_free(path: Path) -> None:
    """Raises InputError unless a picture may go on in this file."""
    if os.path.lexists(path) and (not is_output(path) or _is_own_sheet(path)):
        raise InputError(f"the picture goes on in {path}, which exists; move it, or give -o another name")


def _is_own_sheet(path: Path) -> bool:
    """Whether this is a sheet in its own right, whatever its name suggests."""
    return "key" in read_stamp(path)


def remove_outdated(job: Job) -> None:
    """Remove the pictures of this input's earlier content, unless the run reads them."""
    if job.image:
        spare = identities(job.spare)
        outdated = _outdated(job.source, job.image)
        remove(old for old in outdated if not identities([old, first_part(old)]) & spare)


def _outdated(source: Path | bytes, image: Path) -> list[Path]:
    """None, if the input is gone."""
    if isinstance(source, Path) and not os.access(source, os.R_OK):
        return []
    gif, forms = gif_beside(image), {image, *(image.with_suffix(f".{format}") for format in Format)}
    origins = {path: origin_in(path) for form in forms for path in (form, *parts_of(form, source))}
    now = Origin(path_hash(source, image.parent), "")
    if own := {path: then for path, then in origins.items() if then and then.path == now.path}:
        with suppress(InputError):  # it is now empty, or too large
            now = Origin.of(source, image.parent)
    found = [path for path, then in own.items() if then != now]
    if not origins[image] and _is_older_than_its_input(image, source):
        found += [image, *[gif] * (is_output(gif) and not origins[gif])]
    return found


def _is_older_than_its_input(image: Path, source: Path | bytes) -> bool:
    """Sheets of release 0.1.0 have no hash of the content alone, so their date has to do."""
    with suppress(OSError):
        if isinstance(source, Path) and read_stamp(image).get("source") == source_from(image.parent, source):
            return image.stat().st_mtime < source.stat().st_mtime
    return False
