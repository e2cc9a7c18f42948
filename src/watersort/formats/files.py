"""Open an input file, and tell a picture by its first bytes. Nothing here needs Pillow."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from watersort.puzzle.errors import InputError

# An uncompressed 8K screen with transparency takes 133 MB.
MAX_FILE_BYTES = 200_000_000
# Enough for every signature below, and for the mark in a picture that watersort wrote.
HEAD_BYTES = 1024
TEXT_SUFFIXES = (".txt", ".csv", ".tsv", ".json")

# Keyed by Pillow's names for the formats. AVIF comes before HEIF, whose container it shares.
SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(?:....){0,6}?avi[fs]",
    "HEIF": rb"....ftyp(?:hei[cxms]|hev[cxms]|mif1|msf1)",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II\*\0|MM\0\*",
}
_SIGNATURE = re.compile(b"|".join(b"(?P<%s>%s)" % (k.encode(), v) for k, v in SIGNATURES.items()), re.DOTALL)


def picture_format(head: bytes) -> str | None:
    """The picture format that starts with these bytes, if any does."""
    match = _SIGNATURE.match(head)
    return match.lastgroup if match else None


def has_text_suffix(path: Path) -> bool:
    return path.suffix.lower() in TEXT_SUFFIXES


def check_size(size: int) -> None:
    if not size:
        raise InputError("the file is empty")
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"the file is too large: {size / 1e6:.0f} MB; the limit is {MAX_FILE_BYTES / 1e6:.0f} MB"
        )


@contextmanager
def open_input(path: Path) -> Iterator[BufferedReader]:
    """Open an ordinary file of a sane size. The system's errors, also in reading, become InputError."""
    try:
        facts = path.stat()
        if stat.S_ISDIR(facts.st_mode):
            raise InputError("this is a folder, not a file")
        if not stat.S_ISREG(facts.st_mode):
            raise InputError("this is a pipe or a device, not a file; use - for standard input")
        check_size(facts.st_size)
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError("there is no such file") from None
    except OSError as error:
        raise InputError(f"the file cannot be read: {system_reason(error)}") from error


def system_reason(error: OSError) -> str:
    """The system's own words ("permission denied"), without the error number and the path."""
    return (error.strerror or str(error)).lower()
