"""Do many jobs, in worker processes when that pays, and give their outcomes in input order."""

import atexit
import gc
import os
import signal
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from time import monotonic, sleep

from watersort.batch.job import Job, Outcome
from watersort.batch.work import do_job
from watersort.batch.writing import clear_abandoned
from watersort.formats.files import has_text_suffix
from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings
from watersort.puzzle.plan import Status

Outcomes = Generator[Outcome, None, None]

# Each worker imports the libraries for itself, which takes as long as about this many pictures.
PICTURES_FOR_A_POOL = 8
# A text board takes from milliseconds to the time limit, and a picture with an output may be up to date.
# So such jobs start in this process, and go to a pool once the time spent and the time left both exceed this.
SECONDS_FOR_A_POOL = 1.5
# The memory that a worker needs to read a phone's capture and draw its sheet, libraries included.
WORKER_BYTES = 280_000_000
# A container's memory limit, under cgroups version 2 and version 1. psutil reports only the host's memory.
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
OBJECTS_BETWEEN_COLLECTIONS = 100_000
ORPHAN_CHECK_SECONDS = 0.5
KILLED = (
    "the worker process was killed on this file, also when it was tried alone; "
    "the machine may be short of memory"
)


def tune_process() -> None:
    """For the command's process and each worker, before the picture libraries are imported."""
    # Collecting the libraries' objects at exit takes longer than reading a picture, and frees nothing useful.
    atexit.register(gc.freeze)
    # A picture is too small to repay more threads than one.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")


def run(jobs: Sequence[Job], settings: Settings, workers: int | None = None) -> Outcomes:
    """Close the generator to stop early. `workers` by default suits the machine and the work."""
    _clear_temporary_files(jobs)
    pictures = [job for job in jobs if isinstance(job.source, Path) and not has_text_suffix(job.source)]
    new_pictures = sum(job.force or not (job.image and os.path.lexists(job.image)) for job in pictures)
    needs_pool = workers is not None or new_pictures >= PICTURES_FOR_A_POOL
    # The first picture's time is mostly that of the imports, so it says nothing about a few more.
    may_switch_to_pool = not 0 < len(pictures) < PICTURES_FOR_A_POOL
    waiting, spent = deque(jobs), 0.0
    while waiting and (workers == 1 or len(waiting) == 1 or not needs_pool):
        start = monotonic()
        outcome = _do(waiting.popleft(), settings)
        spent += monotonic() - start
        still_to_spend = spent / (len(jobs) - len(waiting)) * len(waiting)
        needs_pool = may_switch_to_pool and min(spent, still_to_spend) > SECONDS_FOR_A_POOL
        yield outcome
    if waiting:
        yield from _with_retries(waiting, settings, workers)


def default_workers() -> int:
    """One for each core, as far as the free memory goes."""
    import psutil
    from joblib import cpu_count

    free = psutil.virtual_memory().available
    for limit in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is none, or it says "max"
            free = min(free, int(limit.read_text()) - psutil.Process().memory_info().rss)
    return int(max(1, min(cpu_count(), free // WORKER_BYTES)))


def _do(job: Job, settings: Settings) -> Outcome:
    """Collects garbage after the job rather than during it, which would scan the imports many times."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    outcome = do_job(job, settings)
    gc.collect(0)
    return outcome


def _with_retries(jobs: deque[Job], settings: Settings, workers: int | None) -> Outcomes:
    """A killed worker takes the pool with it. Its jobs are retried one by one, to find the cause."""
    from concurrent.futures.process import BrokenProcessPool

    workers = min(workers or default_workers(), len(jobs))
    if workers == 1:
        yield from (_do(job, settings) for job in jobs)
        return
    while jobs:
        try:
            yield from _in_pool(jobs, settings, workers)
        except BrokenProcessPool:
            # The job that killed the worker is this one or a later one, so each round gets closer to it.
            first = jobs.popleft()
            try:
                yield from _in_pool(deque([first]), settings, workers)
            except BrokenProcessPool:
                yield Outcome(first, Result(first.name, Status.ERROR, KILLED))


def _in_pool(jobs: deque[Job], settings: Settings, workers: int) -> Outcomes:
    """Run the jobs in worker processes. Each is removed from `jobs` as its outcome is yielded."""
    from joblib import Parallel, delayed, parallel_config

    # joblib warns of jobs that are dropped on Ctrl-C, and of workers that it replaces.
    warnings.filterwarnings("ignore", module=r"joblib\.")
    # Its resource tracker, a process of its own, warns of the semaphores that it clears up after Ctrl-C.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    # Workers start as `python -m`, which would import a random.py or the like from the working folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    tasks = (delayed(_do)(job, settings) for job in list(jobs))
    with parallel_config("loky", inner_max_num_threads=1, initializer=_start_worker, initargs=(os.getpid(),)):
        parallel = Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    results = None
    try:
        with _interrupts_blocked():
            results = parallel(tasks)
        for result in results:
            jobs.popleft()
            yield result
    finally:
        if results is not None:
            results.close()  # kills the workers, unless they have finished
        _clear_temporary_files(jobs)


def _clear_temporary_files(jobs: Iterable[Job]) -> None:
    clear_abandoned(job.image.parent for job in jobs if job.image)


def _start_worker(parent: int) -> None:
    """Ignore the terminal's Ctrl-C, since the parent stops its workers; and exit if the parent dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_process()

    def end_with_parent() -> None:
        import psutil

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                sleep(ORPHAN_CHECK_SECONDS)
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Block Ctrl-C. Workers started meanwhile inherit that, so it cannot break them as they start up."""
    if os.name != "posix":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it unblocks the signal, so do that before joblib would
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
