import json
import os
import shutil
from pathlib import Path

import pytest

import watersort
from tests.commands import files_in, lines, run, run_apart
from tests.samples import BAD_TEXTS, BOARD, FIXTURES, SHOT
from tools.benchmarks.reading import same_board
from watersort import Cell, Reading, UnreadableError, parse_board


def test_it_prints_a_text_board_and_writes_nothing(here):
    result = run("read", "shot.png")
    assert same_board(parse_board(result.stdout), watersort.read(SHOT.with_suffix(".txt")).board)
    assert (result.exit_code, files_in(here)) == (0, ["board.txt", "shot.png"])


def test_several_boards_have_their_names():
    shown = run("read", "board.txt", "shot.png").stdout
    assert [line for line in shown.splitlines() if "#" in line] == ["# board.txt", "# shot.png"]


@pytest.mark.parametrize(("data", "message"), BAD_TEXTS.values(), ids=BAD_TEXTS)
def test_a_faulty_board_is_an_error_that_names_its_cause(data, message):
    Path("bad.txt").write_bytes(data)
    result = run("read", "bad.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_debug_writes_what_was_found():
    assert lines("read", "shot.png", "--debug")[0]["image"] == "shot.debug.png"
    assert Path("shot.debug.png").is_file()


def test_a_refusal_gives_its_guess_only_as_a_guess(monkeypatch):
    seen = watersort.read(SHOT)

    def refuse(picture, rules):
        raise UnreadableError("check tube 2", Reading(seen.board, picture, seen.cells, (Cell(2, 1),)))

    monkeypatch.setattr("watersort.vision.read_picture", refuse)
    plain, debug = run("read", "shot.png"), run("read", "shot.png", "--debug")
    assert (plain.exit_code, plain.stdout, debug.exit_code) == (1, "", 1)
    assert "watersort read shot.png --debug -o shot.board.txt" in plain.stderr
    assert debug.stdout == "# A guess, not to be trusted: check tube 2\n" + watersort.format_board(seen.board)
    assert Path("shot.debug.png").is_file()
    assert run("read", "shot.png", "-o", "fixed.txt").exit_code == 1 and not Path("fixed.txt").exists()
    run("read", "shot.png", "--debug", "-o", "fixed.txt")
    assert Path("fixed.txt").read_text() == debug.stdout
    (line,) = lines("read", "shot.png")
    assert (line["status"], line["board"], line["doubts"]) == ("unreadable", None, [{"tube": 2, "level": 1}])
    assert len(line["guess"]["tubes"]) == len(seen.board.tubes)

    run("read", "shot.png", "--debug", "-o", correction := "shot.board.txt")
    assert "is still only a guess" in lines("solve", "shot.png")[0]["message"]
    Path(correction).write_text(Path(correction).read_text("utf-8").partition("\n")[2], "utf-8")
    assert lines("solve", "shot.png")[0]["status"] == "solved"


def test_a_correction_keeps_the_rules_that_it_was_read_under():
    shutil.copy(FIXTURES / "balls.png", "balls.png")
    run("read", "balls.png", "--rules", "water", "-o", "balls.board.txt")
    assert lines("solve", "balls.png")[0]["board"]["rules"] == "water"


def test_a_sealed_correction_is_used_however_far_it_is_from_the_reading():
    run("read", "shot.png", "-o", correction := "shot.board.txt")
    text = Path(correction).read_text("utf-8")
    Path(correction).write_text("a b\nb a\n0 0\n" + text[text.index("#") :], "utf-8")
    assert len(lines("solve", "shot.png")[0]["board"]["tubes"]) == 3


def test_a_correction_that_was_read_is_bottom_first_whatever_the_other_boards_are():
    run("read", "shot.png", "-o", "shot.board.txt")
    (solved,), (seen,) = lines("solve", "shot.png", "--top-first"), lines("read", "shot.png")
    assert solved["board"]["tubes"] == seen["board"]["tubes"]


def test_a_redirected_board_is_utf8_whatever_the_system_uses():
    done = run_apart("read", "-", input="红 红\n", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.stdout == "红 红\n"


def test_it_writes_the_board_itself(here):
    result = run("read", "shot.png", "-o", "fixed.txt")
    assert (result.stdout, Path("fixed.txt").read_text("utf-8")) == ("", run("read", "shot.png").stdout)
    run("read", "shot.png", "--debug", "-o", "fixed.json")
    assert json.loads(Path("fixed.json").read_text()) == lines("read", "shot.png")[0]["board"]
    assert Path("shot.debug.png").is_file()


@pytest.mark.parametrize(
    "arguments", ["board.txt -o board.txt", "board.txt shot.png -o a.txt", "shot.png -o a.png"]
)
def test_wrong_usage_writes_nothing(arguments, here):
    assert run("read", *arguments.split()).exit_code == 2
    assert (files_in(here), Path("board.txt").read_text()) == (["board.txt", "shot.png"], BOARD)


def test_a_board_that_has_no_text_form_stops_no_other():
    tubes = [{"capacity": 2, "layers": ["fixed"]}] * 2
    Path("a.json").write_text(json.dumps({"tubes": tubes}))
    result = run("read", "a.json", "shot.png")
    assert "a.json: failed: 'fixed' cannot be a colour's name" in result.stderr
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, "# shot.png")
