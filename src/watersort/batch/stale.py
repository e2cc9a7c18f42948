"""Find the pictures that earlier runs drew for a job, and which of them no longer hold."""

import os
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from watersort.batch.marks import Origin, is_output, origin_in, path_hash, source_from
from watersort.batch.outputs import gif_beside, later_parts
from watersort.batch.stamp import read_stamp
from watersort.puzzle.errors import InputError


def parts_of(image: Path) -> list[Path]:
    """The files in which this picture goes on."""
    origin = origin_in(image)
    return list(takewhile(lambda part: origin_in(part) == origin, later_parts(image))) if origin else []


def outdated(source: Path | bytes, image: Path) -> list[Path]:
    """Those that were drawn for this input when it had other content. None, if the input is gone."""
    if isinstance(source, Path) and not os.access(source, os.R_OK):
        return []
    now = Origin(path_hash(source, image.parent), "")
    with suppress(InputError):  # it is now empty, or too large
        now = Origin.of(source, image.parent)
    gif = gif_beside(image)
    origins = {path: origin_in(path) for path in (image, *parts_of(image), gif)}
    found = [path for path, then in origins.items() if then and then.path == now.path and then != now]
    if not origins[image] and _is_older_than_its_input(image, source):
        found += [image, *[gif] * (is_output(gif) and not origins[gif])]
    return found


def _is_older_than_its_input(image: Path, source: Path | bytes) -> bool:
    """Sheets of release 0.1.0 have no hash of the content alone, so their date has to do."""
    with suppress(OSError):
        if isinstance(source, Path) and read_stamp(image).get("source") == source_from(image.parent, source):
            return image.stat().st_mtime < source.stat().st_mtime
    return False
