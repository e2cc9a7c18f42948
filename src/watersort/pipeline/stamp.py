"""What watersort writes into its own files: a mark in every format, and in a PNG a stamp with the plan.

The mark keeps a file from being taken for a screenshot, under any name. The stamp lets a second run report
a sheet without drawing it again, and `--since` go on with its plan. Nothing is kept outside the file.
"""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from watersort.formats.files import HEAD_BYTES, open_input, picture_format
from watersort.formats.serial import plan_from_json
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan
from watersort.puzzle.schema import Json

MARK = "Drawn by watersort"
FORMAT = 3
# A PNG starts with its signature and a header chunk, both of fixed length, and ends with an empty chunk.
PNG_HEADER_BYTES = 33
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
# The stamp is a text chunk straight after the header, with the mark as its keyword.
STAMP_START = f"tEXt{MARK}\0".encode()


@dataclass(frozen=True)
class Stamp:
    plan: Plan | None
    """With the status READ it has only the pours that the picture shows."""
    level: Json | None = None
    """In place of `plan`, for a level in play: all that is known of it, in its stored form."""
    size: tuple[int, int] | None = None
    """The screenshot's width and height."""
    pages: int = 1
    """How many files the picture takes."""


def is_marked(content: bytes) -> bool:
    """Whether watersort drew this file. `content` need hold only the file's first and last bytes."""
    return MARK.encode() in content[:HEAD_BYTES] + content[-HEAD_BYTES:]


def is_own_picture(content: bytes) -> bool:
    """Whether watersort drew this picture. Its text boards have the mark too, but are valid inputs."""
    return is_marked(content) and f"# {MARK}".encode() not in content[-HEAD_BYTES:]


def stamped(
    data: bytes,
    plan: Plan | None,
    level: Json | None = None,
    size: tuple[int, int] | None = None,
    pages: int = 1,
) -> bytes:
    """A PNG with a stamp of these facts. Any other format gets only the mark."""
    if picture_format(data) != "PNG":
        return with_comment(data, MARK)
    stored = {"format": FORMAT, "plan": plan and plan.to_json(), "level": level, "size": size, "pages": pages}
    chunk = _png_chunk(STAMP_START + json.dumps(stored, separators=(",", ":")).encode())
    return data[:PNG_HEADER_BYTES] + chunk + data[PNG_HEADER_BYTES:]


def read_stamp(image: Path | bytes) -> Stamp | None:
    """None unless this is a whole PNG with a sound stamp, of any release."""
    with suppress(InputError, ValueError, TypeError, KeyError, RecursionError):
        if isinstance(image, Path):
            with open_input(image) as file:
                image = file.read()
        start = PNG_HEADER_BYTES + 4  # a chunk is its length, its type and data, and a checksum
        end = start + 4 + int.from_bytes(image[PNG_HEADER_BYTES:start])
        chunk = image[start:end]
        is_whole = image.startswith(_png_chunk(chunk), PNG_HEADER_BYTES) and image.endswith(PNG_END)
        if is_whole and chunk.startswith(STAMP_START):
            return _from_stored(dict(json.loads(chunk.removeprefix(STAMP_START))))
    return None


def _from_stored(stored: Json) -> Stamp:
    plan = stored["plan"]
    if "format" not in stored:  # formats 1 and 2 hold no level, and call the plan's moves "pours"
        return Stamp(plan and plan_from_json(plan | {"moves": plan["pours"]}))
    size = stored["size"] and tuple(stored["size"])
    return Stamp(plan and plan_from_json(plan), stored["level"], size, stored["pages"])


def with_comment(data: bytes, comment: str) -> bytes:
    """The file with a short ASCII comment near one of its ends, where its format's readers skip it."""
    at, block = _comment_block(data, comment.encode())
    data = data[:at] + block + data[at:]
    if picture_format(data) == "WEBP":  # its header holds the length of all that follows
        return b"RIFF" + (len(data) - 8).to_bytes(4, "little") + data[8:]
    return data


def without_comment(data: bytes, comment: str) -> bytes:
    """Undo `with_comment`, to put in another: a WebP's length is left as it was."""
    return data.replace(_comment_block(data, comment.encode())[1], b"", 1)


def _comment_block(data: bytes, text: bytes) -> tuple[int, bytes]:
    """Where a comment goes in this file, and its bytes there."""
    match picture_format(data):
        case "PNG":
            return len(data) - len(PNG_END), _png_chunk(b"tEXtComment\0" + text)
        case "JPEG":  # after the JFIF segment, which must come first
            return 4 + int.from_bytes(data[4:6]), b"\xff\xfe" + (len(text) + 2).to_bytes(2) + text
        case "GIF":  # before the byte that ends the file
            return len(data) - 1, b"\x21\xfe" + bytes([len(text)]) + text + b"\0"
        case "WEBP":  # chunks are padded to an even length
            return len(data), b"note" + len(text).to_bytes(4, "little") + text + b"\0" * (len(text) % 2)
    if data.startswith(b"%PDF"):  # after all objects, so that their offsets stay true
        return data.rfind(b"startxref"), b"% " + text + b"\n"
    if data[4:8] == b"ftyp":  # an MP4
        return len(data), (len(text) + 8).to_bytes(4) + b"free" + text
    if data[:9].lower() == b"<!doctype":
        return len(data), b"<!-- " + text + b" -->\n"
    return len(data), b"# " + text + b"\n"  # a text board


def _png_chunk(type_and_data: bytes) -> bytes:
    length = max(0, len(type_and_data) - 4)
    return length.to_bytes(4) + type_and_data + zlib.crc32(type_and_data).to_bytes(4)
