"""A PNG sheet also holds a stamp: its plan, and what that was made from.

The stamp lets a second run report the sheet without drawing it again, and `--since` go on with its plan.
Nothing is kept outside the picture, so to delete it is to forget it.
"""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path

from watersort import __version__
from watersort.batch.marks import MARK, Origin
from watersort.formats.files import open_input
from watersort.formats.serial import Json, plan_from_json, plan_to_json
from watersort.pipeline.steps import Settings
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan

# A PNG starts with its signature and a header chunk, both of fixed length, and ends with an empty chunk.
PNG_HEADER_BYTES = 33
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
CHUNK_START = f"tEXt{MARK}\0".encode()
MAX_STAMP_BYTES = 1_000_000


def key_of(origin: Origin, settings: Settings) -> str:
    """A hash of the input's content, the settings and the version of watersort."""
    import hashlib

    return hashlib.sha256(repr((origin.content, __version__, settings)).encode()).hexdigest()


def stamped(png: bytes, origin: Origin, plan: Plan | None, **facts: object) -> bytes:
    """The PNG with a text chunk straight after its header, where it is found without decoding."""
    stored = None
    if plan:  # in the shape that was released: "pours" for "moves", and an array in "reveals"
        stored = plan_to_json(plan) | {"reveals": plan.reveals}
        stored["pours"] = stored.pop("moves")
    stamp = {"made": str(origin), **facts, "plan": stored}
    chunk = CHUNK_START + json.dumps(stamp, separators=(",", ":")).encode()
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return png[:PNG_HEADER_BYTES] + framed + png[PNG_HEADER_BYTES:]


def read_stamp(image: Path) -> Json:
    """Empty unless this is a whole PNG with a sound stamp."""
    with suppress(InputError, ValueError, TypeError, KeyError, RecursionError), open_input(image) as file:
        file.seek(PNG_HEADER_BYTES)
        length = min(int.from_bytes(file.read(4)), MAX_STAMP_BYTES)
        chunk, checksum = file.read(4 + length), int.from_bytes(file.read(4))
        file.seek(-len(PNG_END), os.SEEK_END)
        if chunk.startswith(CHUNK_START) and checksum == zlib.crc32(chunk) and file.read() == PNG_END:
            stamp: Json = json.loads(chunk.removeprefix(CHUNK_START))
            return stamp if isinstance(stamp["source"], str | None) else {}
    return {}


def plan_in(stamp: Json) -> Plan | None:
    with suppress(InputError, TypeError, KeyError):
        return plan_from_json(stamp["plan"] | {"moves": stamp["plan"]["pours"]})
    return None
