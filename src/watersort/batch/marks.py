"""Every picture that watersort writes has a mark near its start, which names the input that it shows.

The mark keeps the picture from being taken for an input, under any name. Only marked files are ever removed.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watersort.formats.files import HEAD_BYTES, has_text_suffix, open_input, picture_format
from watersort.pipeline.stamp import MARK, is_marked
from watersort.puzzle.errors import InputError

DIGITS = 16
_ORIGIN = re.compile(rf"{MARK}.{{1,20}}?from ([0-9a-f]{{{DIGITS}}}):([0-9a-f]{{{DIGITS}}})", re.DOTALL)


class Origin(NamedTuple):
    """Hashes of an input's path, as seen from its picture's folder, and of its content."""

    path: str
    content: str

    @classmethod
    def of(cls, source: Path | bytes, folder: Path) -> "Origin":
        """Raises InputError if the input cannot be read."""
        import hashlib  # slow to import, and not needed with --no-image

        if isinstance(source, bytes):
            content = hashlib.sha256(source)
        else:
            with open_input(source) as file:
                content = hashlib.file_digest(file, "sha256")
        return cls(path_hash(source, folder), content.hexdigest()[:DIGITS])

    def __str__(self) -> str:
        return f"from {self.path}:{self.content}"


def path_hash(source: Path | bytes, folder: Path) -> str:
    import hashlib

    return hashlib.sha256(os.fsencode(source_from(folder, source) or "")).hexdigest()[:DIGITS]


def source_from(folder: Path, source: Path | bytes) -> str | None:
    """The way from a folder to an input, which stays true when both are moved together."""
    if isinstance(source, bytes):
        return None
    # The file's own name is not resolved: a link to a screenshot has an image of its own.
    path = Path(os.path.realpath(source.parent), source.name)
    try:
        return os.path.relpath(path, os.path.realpath(folder))
    except ValueError:  # they are on different drives
        return str(path)


def origin_in(picture: Path) -> Origin | None:
    """None if watersort did not draw it, or if release 0.1.0 did."""
    found = _ORIGIN.search(head_of(picture).decode("latin-1"))
    return found and Origin(*found.groups())


def is_output(path: Path) -> bool:
    return not has_text_suffix(path) and is_marked(head_of(path))


def is_foreign_picture(path: Path) -> bool:
    """Whether it holds a picture or a document that watersort did not draw. A broken PNG is neither."""
    head = head_of(path)
    return bool(picture_format(head) if path.suffix == ".png" else head) and not is_output(path)


def head_of(path: Path) -> bytes:
    with suppress(InputError), open_input(path) as file:
        return file.read(HEAD_BYTES)
    return b""
