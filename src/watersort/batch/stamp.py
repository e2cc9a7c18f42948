"""Every picture that watersort writes carries a mark, and a PNG also a stamp: what it was made from.

The mark keeps it from being taken for an input, under any name. The stamp lets a second run report it
without doing it again. Nothing is kept outside the picture, so to delete it is to forget it.
"""

import json
import os
import struct
import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from watersort import __version__
from watersort.batch.job import Job, Settings
from watersort.formats.files import open_input
from watersort.formats.serial import Json, board_from_json, board_to_json, pour_from_json, pour_to_json
from watersort.puzzle.board import Cell
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status

MARK = b"Drawn by watersort"
# A PNG starts with its signature and a header chunk, both of fixed length, and ends with an empty chunk.
PNG_HEADER_BYTES = 33
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
CHUNK_START = b"tEXt" + MARK + b"\0"
MAX_STAMP_BYTES = 1_000_000


@dataclass(frozen=True)
class Stamp:
    source: str | None
    """The input's path, from the picture's folder. None for standard input."""
    key: str
    """Stands for the input's content, the settings and the version of watersort."""
    plan: Json | None


def key_of(job: Job, settings: Settings) -> str:
    import hashlib  # slow to import, and not needed with --no-image

    if isinstance(job.source, bytes):
        digest = hashlib.sha256(job.source)
    else:
        with open_input(job.source) as file:
            digest = hashlib.file_digest(file, "sha256")
    digest.update(repr((__version__, settings)).encode())
    return digest.hexdigest()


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


def stamped(png: bytes, source: str | None, key: str, plan: Plan | None) -> bytes:
    """The PNG with a text chunk straight after its header, where it is found without decoding."""
    stamp = Stamp(source, key, _plan_to_json(plan) if plan else None)
    chunk = CHUNK_START + json.dumps(asdict(stamp), separators=(",", ":")).encode()
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:PNG_HEADER_BYTES] + framed + png[PNG_HEADER_BYTES:]


def read_stamp(image: Path) -> Stamp | None:
    """None unless this is a whole PNG with a sound stamp."""
    try:
        with open_input(image) as file:
            file.seek(PNG_HEADER_BYTES)
            length = int.from_bytes(file.read(4))
            if length > MAX_STAMP_BYTES:
                return None
            chunk, checksum = file.read(4 + length), int.from_bytes(file.read(4))
            file.seek(-len(PNG_END), os.SEEK_END)
            if not chunk.startswith(CHUNK_START) or checksum != zlib.crc32(chunk) or file.read() != PNG_END:
                return None
        stamp = Stamp(**json.loads(chunk.removeprefix(CHUNK_START)))
    except (InputError, ValueError, TypeError):
        return None
    return stamp if isinstance(stamp.source, str | None) else None


def recall(image: Path, key: str) -> Plan | None:
    """The plan that this picture shows, if it was made under this key."""
    stamp = read_stamp(image)
    if stamp is None or stamp.key != key or stamp.plan is None:
        return None
    try:
        return _plan_from_json(stamp.plan)
    except (InputError, ValueError, TypeError, KeyError):
        return None


def _plan_to_json(plan: Plan) -> Json:
    return vars(plan) | {"board": board_to_json(plan.board), "pours": list(map(pour_to_json, plan.pours))}


def _plan_from_json(data: Json) -> Plan:
    board, pours = board_from_json(data["board"]), tuple(map(pour_from_json, data["pours"]))
    board.after(pours)  # no plan is shown without being replayed
    reveals = data["reveals"] and Cell(*data["reveals"])
    plan = replace(Plan(**data), board=board, pours=pours, status=Status(data["status"]), reveals=reveals)
    return replace(plan, repeats=tuple(plan.repeats))
