import signal
import time
from pathlib import Path

from tests import commands
from tests.samples import BOARD, SHOT, halved
from watersort import Status
from watersort.batch.watch import PATIENCE, SETTLE, Arrivals
from watersort.pipeline.result import Result

DAMAGED = Result("in/a.png", Status.ERROR, "truncated")
SOLVED = Result("in/a.png", Status.SOLVED, "15 pours")


def due(arrivals, now):
    return [job.name for job in arrivals.due(now)]


def watching_half_a_picture(put):
    put("in/a.png", data=halved(SHOT.read_bytes()))
    arrivals = Arrivals(["in"], recursive=False)
    arrivals.scan(0)
    return arrivals


def test_a_file_is_due_once_it_has_stopped_growing(put):
    arrivals = watching_half_a_picture(put)
    assert due(arrivals, SETTLE / 2) == []
    put("in/a.png", data=SHOT.read_bytes())
    assert due(arrivals, 10) == []
    assert due(arrivals, 10 + 2 * SETTLE) == ["in/a.png"]
    assert arrivals.is_final(SOLVED, 12)
    arrivals.scan(100)
    assert due(arrivals, 200) == []


def test_a_stalled_transfer_is_an_error_only_after_a_long_wait(put):
    arrivals = watching_half_a_picture(put)
    assert due(arrivals, 1) == ["in/a.png"]
    assert not arrivals.is_final(DAMAGED, 1)
    assert due(arrivals, PATIENCE - 1) == []
    assert due(arrivals, PATIENCE) == ["in/a.png"]
    assert arrivals.is_final(DAMAGED, PATIENCE)


def test_a_file_from_long_before_the_watch_is_not_waited_for(put):
    arrivals = watching_half_a_picture(put)
    arrivals.backdate(0, time.time() + 3600)
    assert [due(arrivals, 0) and arrivals.is_final(DAMAGED, 0) for _ in range(2)] == [False, True]


def test_a_result_for_a_file_that_changed_meanwhile_is_dropped(put):
    arrivals = watching_half_a_picture(put)
    put("in/a.png", data=SHOT.read_bytes())
    assert not arrivals.is_final(SOLVED, 1)
    assert due(arrivals, 2) == ["in/a.png"]


def test_it_solves_what_is_there_and_then_what_lands(put):
    put("in/old.txt")
    with commands.started("solve", "in", "--watch", "-r", "--json", "--report", "in/report.html") as process:

        def next_result():
            (line,) = commands.parsed(process.stdout.readline())
            return line["input"], line["status"]

        assert next_result() == ("in/old.txt", "solved")
        put("in/slow.txt", data=BOARD[:13].encode())
        put("in/._slow.txt", "in/new/quick.txt")
        assert next_result() == ("in/new/quick.txt", "solved")
        put("in/slow.txt")
        assert next_result() == ("in/slow.txt", "solved")
        commands.wait_for(lambda: "3 solved" in Path("in/report.html").read_text("utf-8"))
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate(timeout=commands.PATIENCE)
    assert (process.returncode, rest) == (130, "")
    assert "3 inputs: 3 solved" in errors
