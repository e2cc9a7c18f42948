"""Every picture that watersort writes carries a mark, and a PNG also a stamp: what it was made from.

The mark keeps it from being taken for an input, under any name. The stamp lets a second run report it
without doing it again. Nothing is kept outside the picture, so to delete it is to forget it.
"""

import json
import os
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from watersort import __version__
from watersort.batch.job import Job
from watersort.formats.files import open_input
from watersort.formats.serial import Json, plan_from_json, plan_to_json
from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings
from watersort.puzzle.errors import InputError

MARK = "Drawn by watersort"
# A PNG starts with its signature and a header chunk, both of fixed length, and ends with an empty chunk.
PNG_HEADER_BYTES = 33
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
CHUNK_START = f"tEXt{MARK}\0".encode()
MAX_STAMP_BYTES = 1_000_000


def key_of(job: Job, settings: Settings) -> str:
    """Stands for the input's content, the settings and the version of watersort."""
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


def stamp_text(image: Path, source: Path | bytes, key: str, result: Result) -> str:
    """The stamp keeps the shape that it was released with: "pours" for "moves", and an array in "reveals"."""
    stamp: Json = {"source": source_from(image.parent, source), "key": key, "size": result.size, "plan": None}
    if result.plan:
        stamp["plan"] = plan_to_json(result.plan) | {"reveals": result.plan.reveals}
        stamp["plan"]["pours"] = stamp["plan"].pop("moves")
    return json.dumps(stamp, separators=(",", ":"))


def read_stamp(image: Path) -> Json:
    """Empty unless this is a whole PNG with a sound stamp, which is its first chunk after the header."""
    with suppress(InputError, ValueError, TypeError, KeyError), open_input(image) as file:
        file.seek(PNG_HEADER_BYTES)
        length = min(int.from_bytes(file.read(4)), MAX_STAMP_BYTES)
        chunk, checksum = file.read(4 + length), int.from_bytes(file.read(4))
        file.seek(-len(PNG_END), os.SEEK_END)
        if chunk.startswith(CHUNK_START) and checksum == zlib.crc32(chunk) and file.read() == PNG_END:
            stamp: Json = json.loads(chunk.removeprefix(CHUNK_START))
            return stamp if isinstance(stamp["source"], str | None) else {}
    return {}


def recall(job: Job, settings: Settings, key: str) -> Result | None:
    """The result that the job's image shows, if that was made under this key."""
    stamp = read_stamp(job.image) if job.image and settings.solve and not job.force else {}
    gif = job.image.with_suffix(".gif") if job.image and settings.gif else None
    if stamp.get("key") != key or (gif and not gif.exists()):
        return None
    with suppress(InputError, TypeError, KeyError):
        plan = plan_from_json(stamp["plan"] | {"moves": stamp["plan"]["pours"]})
        result = Result(
            job.name, plan.status, plan.message, plan.board, plan, size=stamp["size"], skipped=True
        )
        return replace(result, image=str(job.image), gif=str(gif) if gif else None)
    return None
