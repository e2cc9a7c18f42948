"""The one rule for replacing and removing files, and the proof that it rests on.

A run touches only the names that it writes. Unless the user chose the name, the file there is replaced only
if its seal proves that watersort wrote it under that name, from this same input, and that it has not been
changed since. Otherwise the run takes a free name.

A seal is a comment of hashes, so it tells no path. An input is known by its path relative to the output's
folder, which holds when both are moved together. Standard input is known by its content. The files of
earlier releases have no seal, and so are never replaced.
"""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watersort.batch.job import STDIN, Job
from watersort.formats.files import HEAD_BYTES, open_input
from watersort.pipeline.stamp import MARK, with_comment, without_comment
from watersort.puzzle.errors import InputError

DIGITS = 16
GONE = "0" * DIGITS
"""The digest of a file that is not there, or cannot be read."""
_SEAL = re.compile(f"{MARK}, seal".encode() + rb" ([0-9a-f]{%d})" % DIGITS * 5)


class Origin(NamedTuple):
    """Hashes of what a file was drawn from."""

    input: str
    extras: str
    content: str = ""
    settings: str = ""

    @classmethod
    def of(cls, job: Job, folder: Path) -> "Origin":
        """Which input it is, as seen from this folder, without reading it."""
        place = job.source if job.name == STDIN else _relative_path(folder, job.path)
        return cls(digest(place, job.level), digest(job.extras))

    def may_replace(self, old: "Origin | None") -> bool:
        """True for the same input. A file drawn with a correction or earlier captures needs those too."""
        return old is not None and old.input == self.input and old.extras in (digest(""), self.extras)


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part if isinstance(part, bytes) else ascii(part).encode())
    return hashed.hexdigest()[:DIGITS]


def content_digest(source: Path | bytes) -> str:
    if isinstance(source, bytes):
        return digest(source)
    with suppress(InputError), open_input(source) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGITS]
    with suppress(OSError, ValueError):
        if source.is_file() and os.access(source, os.R_OK):  # it is empty, or larger than any picture
            return digest(source.stat().st_size)
    return GONE


def sealed(data: bytes, path: Path, origin: Origin) -> bytes:
    """The content for this path, with a seal in place of any that it had."""
    if old := _SEAL.search(data[:HEAD_BYTES] + data[-HEAD_BYTES:]):
        data = without_comment(data, old[0].decode())
    text = f"{MARK}, seal {' '.join(origin)}"
    return with_comment(data, f"{text} {digest(folded(path.name), with_comment(data, text))}")


def stated_origin(data: bytes) -> Origin | None:
    """What this content's seal says, even if it has been edited since."""
    seal = _SEAL.search(data[:HEAD_BYTES] + data[-HEAD_BYTES:])
    return Origin(*map(bytes.decode, seal.groups()[:-1])) if seal else None


def proven_origin(path: Path) -> Origin | None:
    """None unless the file is just as watersort wrote it, under this name."""
    with suppress(InputError, ValueError), open_input(path) as file:
        data = file.read()
        if not path.is_symlink() and (origin := stated_origin(data)):
            return origin if sealed(data, path, origin) == data else None
    return None


def choose(names: Iterable[Path], is_own: Callable[[Path], bool], is_free: Callable[[Path], bool]) -> Path:
    """The name that an earlier run took, even if a better one has come free, or else the first free one."""
    free: list[Path] = []
    for name in names:
        if is_free(name):
            free.append(name)
            if len(free) > 1:  # an earlier run is unlikely to have gone further
                break
        elif is_own(name):
            return name
    return free[0]


def folded(name: str) -> str:
    """Many disks take names that differ only in case or in Unicode form for one name."""
    return unicodedata.normalize("NFC", name).casefold()


def identities(paths: Iterable[Path | bytes]) -> set[tuple[int, int]]:
    """The device and inode of each file that exists: the same whatever link or spelling leads to it."""
    found = set()
    for path in paths:
        if isinstance(path, Path):
            with suppress(OSError, ValueError):
                facts = path.stat()
                found.add((facts.st_dev, facts.st_ino))
    return found


def _relative_path(folder: Path, file: Path) -> str:
    # The file's own name is not resolved: a link to a screenshot has an image of its own.
    path = Path(os.path.realpath(file.parent), file.name)
    try:
        return Path(os.path.relpath(path, os.path.realpath(folder))).as_posix()
    except ValueError:  # they are on different drives
        return path.as_posix()
