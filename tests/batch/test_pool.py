"""Workers are killed and runs interrupted at exact moments, by a hook that Python loads at start-up."""

import os
import signal
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.commands import PATIENCE, TINY, files_in, group_of, parsed, run, run_apart, started, wait_for
from watersort.batch import pool

pytestmark = pytest.mark.slow

NAMES = [f"in/{letter}.txt" for letter in "abcd"]
KILL_ON_B = """
    if event == "open" and str(arguments[0]).endswith("b.txt") and "popen_loky" in str(sys.orig_argv):
        if not os.path.exists("killed"):
            {mark}
            os.kill(os.getpid(), 9)
"""
STALL_BEFORE_B_IS_RENAMED = """
    if event == "os.rename" and str(arguments[1]).endswith("b.solved.png"):
        os.mkdir("stalled")
        time.sleep(1000)
"""
INTERRUPT_AT_START_UP = """
    if event == "import" and arguments[0] == "click":
        os.kill(os.getpid(), 2)
"""
MISTAKE_THE_INTERRUPT = """
    if event == "import" and arguments[0] == "numpy":
        try:
            os.kill(os.getpid(), 2)
            time.sleep(1000)
        except KeyboardInterrupt:
            raise ImportError("could not import module datetime") from None
"""
LEAVE_THE_SEMAPHORES = """
    tracker = sys.modules.get("joblib.externals.loky.backend.resource_tracker")
    if event == "import" and hasattr(tracker, "unregister"):
        tracker.unregister = lambda *_: os.makedirs("left", exist_ok=True)
"""


@pytest.fixture
def hooked(put, here):
    def environment(body):
        code = f"import os, sys, time\n@sys.addaudithook\ndef hook(event, arguments):{body}"
        put("hook/sitecustomize.py", data=code.encode())
        return os.environ | {
            "PYTHONPATH": os.pathsep.join([str(here / "hook"), *filter(None, [os.getenv("PYTHONPATH")])])
        }

    put(*NAMES, data=TINY.encode())
    return environment


@pytest.mark.parametrize(("mark", "status"), [("pass", "error"), ("os.mkdir('killed')", "solved")])
def test_a_killed_worker_costs_only_a_file_that_kills_it_again(mark, status, hooked, put):
    """Nor does the command, a worker or its replacement import a module from the working folder."""
    put("random.py", "numbers.py", "queue.py", data=b"open('imported', 'w'); raise SystemExit(9)")
    environment = hooked(KILL_ON_B.format(mark=mark))
    done = run_apart("solve", "in", "--json", "--no-image", "--jobs", 2, env=environment)
    results = parsed(done.stdout)
    assert [line["input"] for line in results] == NAMES
    assert [line["status"] for line in results] == ["solved", status, "solved", "solved"]
    assert Path("killed").exists() or "the worker process was killed" in results[1]["message"]
    assert (done.returncode, Path("imported").exists()) == (status == "error", False)
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("jobs", "send", "number"),
    [(2, os.killpg, signal.SIGINT), (2, os.kill, signal.SIGTERM), (1, os.killpg, signal.SIGINT)],
)
def test_an_interrupt_leaves_no_worker_and_no_half_file(jobs, send, number, hooked):
    with started("solve", "in", "--json", "--jobs", jobs, env=hooked(STALL_BEFORE_B_IS_RENAMED)) as process:
        assert parsed(process.stdout.readline())[0]["input"] == "in/a.txt"  # results stream out
        wait_for(Path("stalled").exists)
        assert any(name.endswith(".part") for name in files_in(Path("in")))
        send(process.pid, number)
        _, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == 130
        wait_for(lambda: not group_of(process))
    assert errors == "\nInterrupted.\n\n1 input: 1 solved\n"
    assert all(name.endswith((".txt", ".solved.png")) for name in files_in(Path("in")))
    assert not Path("in/b.solved.png").exists()


@pytest.mark.parametrize("hook", [INTERRUPT_AT_START_UP, MISTAKE_THE_INTERRUPT], ids=["early", "mistaken"])
def test_an_interrupt_during_an_import_stops_the_run(hook, hooked):
    done = run_apart("solve", "in", "--json", "--jobs", 1, env=hooked(hook))
    assert (done.returncode, done.stdout) == (130, "")
    assert "Traceback" not in done.stderr


def test_what_the_pool_clears_up_after_the_command_has_ended_is_not_told(hooked):
    """After Ctrl-C the command can end just as a thread of the pool is releasing a semaphore."""
    done = run_apart("solve", "in", "--json", "--no-image", "--jobs", 2, env=hooked(LEAVE_THE_SEMAPHORES))
    assert Path("left").exists()
    assert done.stderr == "\n4 inputs: 4 solved\n"


def test_workers_do_not_outlive_a_killed_command(hooked):
    with started("solve", "in", "--jobs", 2, env=hooked(STALL_BEFORE_B_IS_RENAMED)) as process:
        wait_for(Path("stalled").exists)
        assert len(group_of(process)) > 2
        process.kill()
        wait_for(lambda: not group_of(process))


def test_the_next_run_clears_what_a_killed_one_left_but_not_a_live_ones_file(hooked, put):
    with started("solve", "in", "--jobs", 1, env=hooked(STALL_BEFORE_B_IS_RENAMED)) as process:
        wait_for(Path("stalled").exists)
        (left,) = Path("in").glob(".*.part")
        run("solve", "in/a.txt")
        assert left.exists()
        process.kill()
        process.wait()
    put("in/.watersort-notes.part")
    run("solve", "in/a.txt")
    assert [path.name for path in Path("in").glob(".*")] == [".watersort-notes.part"]


@pytest.mark.parametrize(
    ("free", "limit", "workers"),
    [(64e9, "max", 16), (1e9, "max", 3), (1e8, "max", 1), (64e9, "700000000", 2)],
)
def test_the_default_workers_fit_in_memory(free, limit, workers, put, monkeypatch):
    put("memory.max", data=limit.encode())
    monkeypatch.setattr(pool, "CONTAINER_LIMITS", [Path("memory.max"), Path("absent")])
    monkeypatch.setattr("joblib.cpu_count", lambda: 16)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=50e6))
    assert pool.default_workers() == workers
