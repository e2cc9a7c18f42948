"""Write files whole or not at all, and by the rule in `seal`."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path

from watersort.batch.job import Job
from watersort.batch.seal import (
    GONE,
    Origin,
    choose,
    content_digest,
    digest,
    identities,
    proven_origin,
    sealed,
)
from watersort.formats.files import system_reason
from watersort.puzzle.errors import InputError

# A temporary file's name holds its writer's process id.
_TEMPORARY = re.compile(r"\.watersort-(?P<pid>\d{1,9})-\d+\.part")


class WriteError(InputError):
    """An output cannot be written. Unlike an input's errors, its message holds a path."""


class Writer:
    """Writes one job's files. Make it before reading the input, or a change in between would pass unseen."""

    def __init__(self, job: Job, settings: object = None) -> None:
        """`settings` is all else that shapes the files. If it changes, they are no longer up to date."""
        self.job, self.image = job, job.image or job.path
        self.origin = Origin.of(job, self.image.parent)._replace(
            content=content_digest(job.source), settings=digest(settings)
        )

    def write(self, files: Iterable[tuple[Path, bytes]]) -> list[Path]:
        """Write each file under its wanted name or, if that is taken, a free one. Returns the names."""
        placed = ((self._name_for(wanted), data) for wanted, data in files)
        return write_all((path, sealed(data, path, self.origin)) for path, data in placed)

    def page(self, number: int) -> Path:
        """The wanted name for this page of the job's picture, counted from 1."""
        return page_name(self.image, number)

    def beside(self, ending: str) -> Path:
        """The wanted name of another output: a.learnt.txt for a.solved.png."""
        stem = self.image.stem.removesuffix(".solved").removesuffix(".learnt")
        return self.image.with_name(stem + ending)

    def up_to_date(self, wanted: Path) -> Path | None:
        """The file that was written for this wanted name, if nothing has changed since."""
        existing = () if self.job.force else takewhile(os.path.lexists, variants(wanted))
        return next((path for path in existing if proven_origin(path) == self.origin), None)

    def remove_outdated(self) -> Path | None:
        """For an input that gets no picture: remove the one of its earlier content, and return its name."""
        old = proven_origin(self.image)
        if old and self.is_own(self.image) and self.origin.content not in (GONE, old.content):
            with suppress(OSError):
                self.image.unlink()
                return self.image
        return None

    def is_own(self, path: Path) -> bool:
        is_protected = identities([path]) & identities([self.job.source, *self.job.protected])
        return not is_protected and self.origin.may_replace(proven_origin(path))

    def _name_for(self, wanted: Path) -> Path:
        if self.job.image_is_named and wanted == self.image:
            return wanted
        return choose(variants(wanted), self.is_own, lambda path: not os.path.lexists(path))


def page_name(first: Path, number: int) -> Path:
    """a.solved.png, a.solved.2.png and so on."""
    return first.with_suffix(f".{number}{first.suffix}") if number > 1 else first


def variants(path: Path) -> Iterator[Path]:
    """a.gif, a-2.gif, a-3.gif and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def write_all(files: Iterable[tuple[Path, bytes]]) -> list[Path]:
    """Write each under a temporary name, then rename them in turn. Raises WriteError naming the cause."""
    temporary: dict[Path, Path] = {}
    path = Path("the output")  # making the first file's content can fail too
    try:
        for path, data in files:
            with suppress(FileNotFoundError):
                if not stat.S_ISREG(path.stat().st_mode):
                    raise WriteError(f"cannot write {path}: a folder or a device has that name")
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary[path] = path.with_name(f".watersort-{os.getpid()}-{len(temporary)}.part")
            with temporary[path].open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path, part in temporary.items():
            part.replace(path)
    except OSError as error:
        advice = "Free some space" if "space" in system_reason(error) else "Choose another place"
        raise WriteError(f"cannot write {path}: {system_reason(error)}. {advice}") from error
    finally:
        _remove(temporary.values())
    return list(temporary)


def clear_abandoned(folders: Iterable[Path]) -> None:
    """Remove the temporary files that killed processes left in these folders."""
    for folder in set(folders):
        with suppress(OSError, ValueError):
            _remove(filter(_is_abandoned, folder.glob(".watersort-*.part")))


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _is_abandoned(path: Path) -> bool:
    import psutil  # seldom needed

    name = _TEMPORARY.fullmatch(path.name)
    return name is not None and not psutil.pid_exists(int(name["pid"]))
