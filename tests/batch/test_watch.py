import re
import select
import shutil
import signal
import time
from functools import partial
from pathlib import Path

import pytest

from tests import commands
from tests.samples import BOARD, SHOT, halved
from watersort import Status
from watersort.batch.job import Job, Outcome
from watersort.batch.summary import Summary
from watersort.batch.watch import SETTLE_SECONDS, STALL_SECONDS, Arrivals
from watersort.pipeline.result import Result


def outcome(name, status):
    return Outcome(Job(name, Path(name)), Result(name, status, ""))


DAMAGED = outcome("in/a.png", Status.ERROR)
SOLVED = outcome("in/a.png", Status.SOLVED)


def due(arrivals, now):
    return [job.name for job in arrivals.due(now)]


def watching_half_a_picture(put):
    put("in/a.png", data=halved(SHOT.read_bytes()))
    arrivals = Arrivals(["in"], recursive=False)
    arrivals.scan(0)
    return arrivals


def test_a_file_is_due_once_it_has_stopped_growing(put):
    arrivals = watching_half_a_picture(put)
    assert due(arrivals, SETTLE_SECONDS / 2) == []
    put("in/a.png", data=SHOT.read_bytes())
    assert due(arrivals, 10) == []
    assert due(arrivals, 10 + 2 * SETTLE_SECONDS) == ["in/a.png"]
    assert arrivals.is_final(SOLVED, 12)
    arrivals.scan(100)
    assert due(arrivals, 200) == []


def test_a_stalled_transfer_is_an_error_only_after_a_long_wait(put):
    arrivals = watching_half_a_picture(put)
    assert due(arrivals, 1) == ["in/a.png"]
    assert not arrivals.is_final(DAMAGED, 1)
    assert due(arrivals, STALL_SECONDS - 1) == []
    assert due(arrivals, STALL_SECONDS) == ["in/a.png"]
    assert arrivals.is_final(DAMAGED, STALL_SECONDS)


def test_a_file_from_long_before_the_watch_is_not_waited_for(put):
    arrivals = watching_half_a_picture(put)
    arrivals.backdate(0, time.time() + 3600)
    assert [due(arrivals, 0) and arrivals.is_final(DAMAGED, 0) for _ in range(2)] == [False, True]


def test_a_result_for_a_file_that_changed_meanwhile_is_dropped(put):
    arrivals = watching_half_a_picture(put)
    put("in/a.png", data=SHOT.read_bytes())
    assert not arrivals.is_final(SOLVED, 1)
    assert due(arrivals, 2) == ["in/a.png"]


def test_a_pack_that_changes_while_its_levels_are_solved_is_done_again(put):
    level = '[["a", "b"], ["b", "a"], []]'
    put("in/pack.json", data=f"[{level}, {level}, {level}]".encode())
    arrivals = Arrivals(["in"], recursive=False)
    arrivals.scan(0)
    first, *others = (Outcome(job, Result(job.name, Status.SOLVED, "")) for job in arrivals.due(1))
    assert arrivals.is_final(first, 1)
    put("in/pack.json", data=f"[{level}, {level}, {level}, {level}]".encode())
    assert [arrivals.is_final(each, 2) for each in others] == [False, False]
    arrivals.scan(3)
    assert due(arrivals, 5) == ["in/pack.json"] * 4


def test_a_faulty_pack_leaves_the_summary_once_it_is_mended():
    summary, job = Summary(), Job("pack.json", b"", level=1)
    summary.add(outcome("pack.json", Status.ERROR))
    summary.add(Outcome(job, Result(job.name, Status.SOLVED, "")))
    assert summary.headline == "1 input: 1 solved"


def test_a_level_that_is_taken_out_of_a_watched_pack_leaves_the_summary():
    summary = Summary()
    for level in 1, 2, 3, 1, 2:
        summary.add(Outcome(Job("pack.json", b"", level=level), Result("pack.json", Status.SOLVED, "")))
    assert summary.headline == "2 inputs: 2 solved"


def test_a_correction_that_landed_first_leaves_the_summary_when_its_picture_comes(put):
    arrivals, summary = Arrivals(["./in/"], recursive=False), Summary()
    for now, (name, data) in enumerate([("a.board.txt", BOARD.encode()), ("a.png", SHOT.read_bytes())]):
        put(f"in/{name}", data=data)
        arrivals.scan(10 * now)
        (job,) = arrivals.due(10 * now + 5)
        summary.add(Outcome(job, Result(job.name, Status.SOLVED, "")))
        summary.forget_vanished()
    assert [Path(label).name for label in summary.outcomes] == ["a.png"]


@pytest.mark.slow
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
        commands.wait_for(lambda: Path("in/report.csv").read_text("utf-8").count('"solved"') == 3)
        assert Path("in/old.solved.png").exists()
        put("in/old.txt", data=b"I gave up on this level.")
        commands.wait_for(lambda: not Path("in/old.solved.png").exists())
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate(timeout=commands.PATIENCE)
    assert (process.returncode, rest) == (130, "")
    assert "3 inputs: 3 solved" in errors


@pytest.mark.slow
def test_it_goes_on_when_its_folder_is_made_again(put):
    def remove_for_a_while(folder):
        shutil.rmtree(folder)
        time.sleep(1)

    put("in/0.txt")
    with commands.started("solve", "in", "--watch", "--json", "--no-image") as process:
        assert commands.parsed(process.stdout.readline())[0]["input"] == "in/0.txt"
        for number, take_away in enumerate(
            [shutil.rmtree, remove_for_a_while, partial(shutil.move, dst="old")], 1
        ):
            take_away("in")
            Path("in").mkdir()
            time.sleep(0.6)  # so that only a new watch can see the file
            put(f"in/{number}.txt")
            assert select.select([process.stdout], [], [], commands.PATIENCE)[0]
            assert commands.parsed(process.stdout.readline())[0]["input"] == f"in/{number}.txt"


@pytest.mark.slow
def test_a_capture_that_is_renamed_or_removed_leaves_the_gallery(put):
    def listed():
        table = Path("site/index.csv")
        return re.findall(r'(?m)^"(\w\.txt)', table.read_text("utf-8")) if table.exists() else []

    put("in/a.txt", "in/c.txt")
    with commands.started("solve", "in", "--watch", "-o", "site", "--report", "site/index.html"):
        commands.wait_for(lambda: listed() == ["a.txt", "c.txt"])
        Path("in/a.txt").rename("in/b.txt")
        commands.wait_for(lambda: sorted(listed()) == ["b.txt", "c.txt"])
        Path("in/b.txt").unlink()
        commands.wait_for(lambda: listed() == ["c.txt"])


def test_a_capture_is_due_again_when_its_correction_comes_or_changes(put):
    arrivals = watching_half_a_picture(put)
    for now, text in enumerate([None, BOARD, BOARD * 2]):
        if text:
            put("in/a.board.txt", data=text.encode())
        arrivals.scan(10 * now)
        (job,) = arrivals.due(10 * now + 5)
        assert (job.name, bool(job.correction)) == ("in/a.png", bool(text))
        assert arrivals.is_final(SOLVED, 10 * now + 5)


def test_each_level_of_a_pack_is_due_and_its_errors_are_told_at_once(put):
    put("in/a.json", data=b'{"levels": [{"tubes": "none"}, {"tubes": [[1, 2], [2, 1], []]}]}')
    arrivals = Arrivals(["in"], recursive=False)
    arrivals.scan(0)
    first, second = arrivals.due(5)
    assert (first.level, second.level) == (1, 2)
    assert arrivals.is_final(Outcome(first, Result(first.name, Status.ERROR, "")), 5)


def test_a_failure_leaves_the_summary_when_its_file_succeeds_or_goes(put):
    summary = Summary()
    put("in/a.png", "in/bad.png")
    for result in (
        DAMAGED,
        SOLVED,
        outcome("in/renamed.png", Status.ERROR),
        outcome("in/bad.png", Status.ERROR),
    ):
        summary.add(result)
    summary.forget_vanished()
    assert summary.headline == "2 inputs: 1 solved, 1 failed"
