"""Do each capture that lands in a folder, once it has been written whole."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, time
from typing import NamedTuple

import watchfiles

from watersort.batch.corrections import with_corrections
from watersort.batch.inputs import is_folder, is_input, levels_of, list_folder
from watersort.batch.job import Job, Outcome
from watersort.batch.seal import identities
from watersort.formats.files import system_reason
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Status

# A file is tried when it has not changed for this many seconds.
SETTLE_SECONDS = 0.7
# A transfer can stall for longer, and looks like a damaged file meanwhile. So an error waits this long.
STALL_SECONDS = 15.0
TICK_MS = 250


class _State(NamedTuple):
    size: int
    changed_ns: int


@dataclass
class _File:
    job: Job
    state: _State | None
    since: float
    wait: float | None = SETTLE_SECONDS
    """How long after `since` it is due. None once it is dealt with."""
    tried: _State | None = None
    """Its state when it was last due. A pack may change between the outcomes of two of its levels."""


class Arrivals:
    """Which files in the folders are due. Time is passed in, and files are known by size and date."""

    def __init__(self, folders: Sequence[str], recursive: bool) -> None:
        self.folders, self.recursive = folders, recursive
        self.files: dict[str, _File] = {}
        self.left_out: list[Job] = []
        """The files that the last call of `due` found to be no inputs."""

    def scan(self, now: float) -> None:
        before, self.files = self.files, {}
        for folder in filter(is_folder, self.folders):
            jobs = list_folder(folder, recursive=self.recursive, under_own_name=len(self.folders) > 1)
            for job in with_corrections(list(jobs)):
                old, state = before.get(job.name), _state(job)
                self.files[job.name] = old if old and old.state == state else _File(job, state, now)

    def backdate(self, now: float, clock: float) -> None:
        """Start the wait of each file already there at its last change. `clock` is wall-clock time."""
        for file in self.files.values():
            if file.state:
                file.since = now - max(0.0, clock - file.state.changed_ns / 1e9)

    def due(self, now: float) -> list[Job]:
        jobs, self.left_out = [], []
        for file in self.files.values():
            if file.wait is None or now - file.since < file.wait or self._has_changed(file, now):
                continue
            if file.job.problem or is_input(file.job.path):
                file.tried = file.state
                jobs += levels_of(file.job)
            else:
                file.wait = None
                self.left_out.append(file.job)
        return jobs

    def is_final(self, outcome: Outcome, now: float) -> bool:
        """Whether to tell this outcome. If not, its file will be due again."""
        file = self.files[outcome.job.name]
        if self._has_changed(file, now) or file.state != file.tried:
            return False
        may_be_arriving = outcome.result.status is Status.ERROR and not outcome.job.level
        file.wait = STALL_SECONDS if may_be_arriving and file.wait == SETTLE_SECONDS else None
        return file.wait is None

    def _has_changed(self, file: _File, now: float) -> bool:
        state = _state(file.job)
        if state == file.state:
            return False
        file.state, file.since, file.wait = state, now, SETTLE_SECONDS if state else None
        return True


def _state(job: Job) -> _State | None:
    with suppress(OSError):
        files = [path.stat() for path in (job.path, job.correction) if path]
        # A transfer may keep the original's old mtime, so the ctime counts too.
        changed_ns = max(max(file.st_mtime_ns, file.st_ctime_ns) for file in files)
        return _State(sum(file.st_size for file in files), changed_ns)
    return None


def watch(
    folders: Sequence[str],
    *,
    recursive: bool,
    run: Callable[[list[Job]], Generator[Outcome, None, None]],
    leave_out: Callable[[list[Job]], None],
) -> Generator[Outcome | None, None, None]:
    """The outcomes for what is in the folders and what arrives, with None after each round or removal."""
    arrivals = Arrivals(folders, recursive)
    for tick, changed in enumerate(_ticks(folders, recursive)):
        before = arrivals.files
        if changed:
            arrivals.scan(monotonic())
        if not tick:
            arrivals.backdate(monotonic(), time())
        jobs = arrivals.due(monotonic())
        leave_out(arrivals.left_out)
        if jobs:
            with closing(run(jobs)) as outcomes:
                # A removal is always told, even for a file that may still be arriving.
                yield from (each for each in outcomes if arrivals.is_final(each, monotonic()) or each.removed)
        if jobs or before.keys() - arrivals.files.keys():
            yield None


def _ticks(folders: Sequence[str], recursive: bool) -> Iterator[bool]:
    """A few times a second, whether anything has changed. The first comes once the watch has begun."""
    while True:  # the system's watch ends with its folder, so one that is made again needs a new watch
        try:
            yield from _until_replaced(folders, recursive)
        except FileNotFoundError:
            continue
        except (OSError, RuntimeError) as error:
            reason = system_reason(error) if isinstance(error, OSError) else error
            raise InputError(f"the folder cannot be watched: {reason}") from error


def _until_replaced(folders: Sequence[str], recursive: bool) -> Iterator[bool]:
    paths = [Path(folder).resolve() for folder in folders]
    watched, present = identities(map(Path, folders)), [path for path in paths if path.exists()]
    # A new folder often gets the inode of the one just removed, so identities alone would miss it.
    removals = {(watchfiles.Change.deleted, str(path)) for path in present}
    events = watchfiles.watch(
        *present,
        watch_filter=None,
        recursive=recursive,
        debounce=TICK_MS,
        rust_timeout=TICK_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for tick, changes in enumerate(events):
        yield bool(changes) or not tick
        if changes & removals or identities(map(Path, folders)) != watched:
            return
