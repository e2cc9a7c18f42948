"""Name each job's image, so that no two jobs of a run want the same file."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path

from watersort.batch.job import Job
from watersort.batch.seal import Origin, choose, folded, identities, proven_origin
from watersort.formats.forms import Format


@dataclass(frozen=True)
class Destination:
    """Where the images of a run go: into `file`, else under `folder`, else beside their inputs."""

    label: str
    """Follows the input's name: "solved" in a.solved.png."""
    format: Format
    folder: Path | None = None
    file: Path | None = None
    piped: bool = False
    """To standard output instead."""

    def assign(self, jobs: Sequence[Job]) -> list[Job]:
        if self.piped:
            return [replace(job, piped=self.format) for job in jobs]
        if self.file:
            return [_into_file(job, self.file) for job in jobs]
        real_folder, origin_in = cache(os.path.realpath), cache(proven_origin)
        spared = identities({path for job in jobs for path in job.protected})
        taken: dict[str, Origin] = {}

        def key(path: Path) -> str:
            return folded(f"{real_folder(path.parent)}/{path.name}")

        def named(job: Job) -> Job:
            folder = self.folder / job.mirror if self.folder else job.path.parent
            origin = Origin.of(job, folder)

            def is_own(path: Path) -> bool:
                old = taken.get(key(path)) or origin_in(path)
                return origin.may_replace(old) and not identities([path]) & spared

            def is_free(path: Path) -> bool:
                return key(path) not in taken and not os.path.lexists(path)

            image = choose((folder / name for name in self._names(job)), is_own, is_free)
            taken[key(image)] = origin
            return replace(job, image=image)

        return [job if job.problem else named(job) for job in jobs]

    def _names(self, job: Job) -> Iterator[str]:
        """a.solved.png, a.jpg.solved.png, a.jpg.2.solved.png and so on."""
        level = f".{job.level}" if job.level else ""
        ending = f".{self.label}.{self.format}"
        yield job.path.stem + level + ending
        if job.path.suffix:
            yield job.path.name + level + ending
        yield from (f"{job.path.name}{level}.{number}{ending}" for number in count(2))


def _into_file(job: Job, file: Path) -> Job:
    if identities([file]) & identities([job.path, *job.protected]):
        return replace(job, problem=f"-o {file} would overwrite an input; give another name")
    return replace(job, image=file, image_is_named=True, force=True)
