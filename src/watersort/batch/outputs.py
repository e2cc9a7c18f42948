"""Name each job's image so that it replaces no input, no other job's image and no picture of the user's."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from watersort.batch.job import Job
from watersort.batch.marks import is_foreign_picture, origin_in, path_hash, source_from
from watersort.formats.forms import Format
from watersort.pipeline.stamp import read_stamp


@dataclass(frozen=True)
class Destination:
    """Where the images of a run go: into `file`, else under `folder`, else beside their inputs."""

    ending: str
    """Follows the input's name: ".solved.png"."""
    folder: Path | None = None
    file: Path | None = None
    piped: bool = False
    """To standard output instead."""
    gif: bool = False
    spare: tuple[Path, ...] = ()
    """Files besides the jobs' own that the run reads."""

    @property
    def format(self) -> Format:
        return Format(Path(self.ending).suffix)

    def assign(self, jobs: Sequence[Job]) -> list[Job]:
        """The jobs, each with an image that is no input and no other job's."""
        # To draw a picture again replaces its further parts too, and the run may be reading one of those.
        spare = (*self.spare, *(first_part(Path(os.path.realpath(path))) for path in self.spare))
        inputs = identities([*(job.source for job in jobs), *spare])
        taken: dict[str, str | None] = {}
        return [
            job if job.problem else self._assign(replace(job, spare=spare), inputs, taken) for job in jobs
        ]

    def _assign(self, job: Job, inputs: set[tuple[int, int]], taken: dict[str, str | None]) -> Job:
        def outputs(image: Path) -> list[Path]:
            return [image, gif_beside(image)] if self.gif else [image]

        def clashes(image: Path) -> bool:
            return bool(inputs & identities(outputs(image)))

        if self.piped:
            return replace(job, piped=self.format)
        if self.file:
            if clashes(self.file):
                return replace(job, problem=f"-o {self.file} would overwrite an input; give another name")
            if self.gif and is_foreign_picture(gif := gif_beside(self.file)):
                return replace(job, problem=f"--gif would overwrite {gif}; give -o another name")
            return replace(job, image=self.file, force=True)

        path = Path("stdin") if isinstance(job.source, bytes) else job.source
        folder = self.folder / job.mirror if self.folder else path.parent
        source, place = source_from(folder, job.source), os.path.realpath(folder)
        # a.png and a.jpg both want a.solved.png. Each keeps the name that it had in an earlier run.
        free = (
            folder / name
            for name in self._names(path, folder)
            if not clashes(folder / name)
            and not any(map(is_foreign_picture, outputs(folder / name)))
            and not _shows_another(folder / name, job.source)
            and taken.setdefault(_folded(f"{place}/{name}"), source) == source
        )
        return replace(job, image=next(free))

    def _names(self, path: Path, folder: Path) -> Iterator[str]:
        short, long = path.stem + self.ending, path.name + self.ending
        earlier = origin_in(folder / long)
        yield from (long, short) if earlier and earlier.path == path_hash(path, folder) else (short, long)
        for number in count(2):
            yield f"{path.name}.{number}{self.ending}"


def _shows_another(image: Path, source: Path | bytes) -> bool:
    """Whether this picture was drawn for another input that may still be there. Only a PNG names it."""
    if not (stamp := read_stamp(image)):
        origin = origin_in(image) if image.suffix != ".png" else None
        return origin is not None and origin.path != path_hash(source, image.parent)
    owner = identities([image.parent / str(stamp["source"])] if stamp.get("source") else [])
    return bool(owner) and owner != identities([source])


def _folded(path: str) -> str:
    """Many disks take names that differ only in case or in Unicode form for one name."""
    return unicodedata.normalize("NFC", path).casefold()


def identities(paths: Iterable[Path | bytes]) -> set[tuple[int, int]]:
    """What tells the files that exist apart, whatever links or spellings lead to them."""
    found = set()
    for path in paths:
        if isinstance(path, Path):
            with suppress(OSError, ValueError):
                facts = path.stat()
                found.add((facts.st_dev, facts.st_ino))
    return found


def gif_beside(image: Path) -> Path:
    return image.with_suffix(".gif")


def part_name(image: Path, number: int) -> Path:
    """Where a picture goes on that takes several files: a.solved.2.png, a.solved.3.png and so on."""
    return image.with_suffix(f".{number}{image.suffix}")


def later_parts(image: Path) -> Iterator[Path]:
    return (part_name(image, number) for number in count(2))


def first_part(path: Path) -> Path:
    return Path(re.sub(r"\.\d+(?=\.\w+$)", "", str(path)))
