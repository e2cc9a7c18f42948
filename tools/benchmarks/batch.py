"""Times `watersort solve` on folders of generated phone captures, images included.

Exits 1 unless two workers do 450 captures a minute, 1.7 times as many as one, and ten times the captures
take at most 20% more memory. Run it on a machine with two idle cores.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, process_time

import cv2
import psutil
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

import watersort
from tools.generator import screenshot

WANTED_A_MINUTE = 450
WANTED_SPEED_UP = 1.7
ALLOWED_GROWTH = 1.2
SCREEN = (1080, 2340)
SAMPLE_SECONDS = 0.2


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_bytes: int
    """The resident memory of the command and its workers, added up."""
    statuses: Counter


def capture(seed, folder):
    """A phone's full-size screenshot of a level's start, which may have rare traits."""
    level = {"tubes": 7 + seed % 8, "capacity": 4, "spare": 2, "moment": "start", "hidden": False}
    shot = screenshot(seed, screen=SCREEN, scale=1, jpeg=None, **level)
    shot.picture.save(folder / f"{seed}.png", compress_level=3)


def resident_bytes(command):
    total = 0
    with suppress(psutil.Error):
        for process in (command, *command.children(recursive=True)):
            total += process.memory_info().rss
    return total


def measure(label, folder, *options):
    call = [sys.executable, "-m", "watersort", "solve", folder, "--json", *options]
    with tempfile.TemporaryFile() as output:
        before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), monotonic(), 0
        command = psutil.Popen(call, stdout=output, stderr=subprocess.DEVNULL)
        while True:
            peak = max(peak, resident_bytes(command))
            with suppress(psutil.TimeoutExpired):
                command.wait(SAMPLE_SECONDS)
                break
        seconds, after = monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        output.seek(0)
        statuses = Counter(json.loads(line)["status"] for line in output)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    count = statuses.total()
    print(
        f"{count:>5} captures, {label:<11} {seconds:6.1f} s, {60 * count / seconds:6.0f} a minute, "
        f"{1000 * cpu / count:4.0f} ms of CPU each, peak {peak / 1e6:4.0f} MB  {dict(statuses)}",
        flush=True,
    )
    return Measure(seconds, peak, statuses)


def measure_steps(folder):
    """Where a worker's CPU time goes, once the libraries are loaded."""
    spent = Counter()

    @contextmanager
    def timed(step):
        start = process_time()
        try:
            yield
        finally:
            spent[step] += process_time() - start

    def do(path):
        with suppress(watersort.UnreadableError):
            with timed("read"):
                reading = watersort.read(path)
            with timed("solve"):
                plan = watersort.solve(reading)
            with timed("sheet"):
                list(watersort.render(plan, reading))

    paths = sorted(folder.glob("*.png"))
    do(paths[0])
    cv2.setNumThreads(1)
    threadpool_limits(1)
    spent.clear()
    for path in paths:
        do(path)
    print("mean ms of CPU:", ", ".join(f"{step} {1000 * spent[step] / len(paths):.0f}" for step in spent))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="a tenth of them differ; the rest are copies")
    distinct = parser.parse_args().count // 10

    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        few.mkdir()
        Parallel(2)(delayed(capture)(seed, few) for seed in range(distinct))
        for copy in range(10):
            shutil.copytree(few, many / str(copy))
        measure_steps(few)
        small = measure("2 workers", few, "--jobs", "2")
        both = measure("2 workers", many, "--recursive", "--jobs", "2")
        alone = measure("--jobs 1", many, "--recursive", "--jobs", "1", "--force")
        measure("up to date", many, "--recursive")

    speed_up, growth = alone.seconds / both.seconds, both.peak_bytes / small.peak_bytes
    print(f"speed-up {speed_up:.2f}; peak memory {growth:.2f} times that for a tenth of the captures")
    sound = both.statuses == alone.statuses and both.statuses["solved"] >= 0.9 * 10 * distinct
    fast = 60 * both.statuses.total() / both.seconds >= WANTED_A_MINUTE and speed_up >= WANTED_SPEED_UP
    return int(not (sound and fast and growth <= ALLOWED_GROWTH))


if __name__ == "__main__":
    sys.exit(main())
