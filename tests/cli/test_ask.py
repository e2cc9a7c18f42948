import re
from pathlib import Path
from random import Random

import pytest

import watersort
from tests.commands import at_terminal, run
from tests.samples import BOARD, DEAD_END, FIXTURES
from tests.solver.hidden.game import CARRIES, JOINS, SINGLY, Game, play
from watersort import Guide, InputError, format_board, parse_board
from watersort.cli.replies import replied

HIDDEN_LEVEL = "? ? ? red\n? ? ? green\n? ? ? green-2\n? ? ? red\n0 0 0 0\n0 0 0 0\n"


def level_that_takes_a_restart(kind):
    for seed in range(200):
        units = ["red", "blue", "green", "pink"] * 4
        Random(seed).shuffle(units)
        level = parse_board("".join(" ".join(units[i::4]) + "\n" for i in range(4)) + "0 0 0 0")
        if watersort.solve(level).status == "solved":
            game = Game(level, kind)
            if play(game, Guide.start(game.view())).guide.restarts:
                return level
    pytest.fail("the guide never restarts")


@pytest.mark.parametrize("kind", [JOINS, SINGLY, CARRIES])
def test_a_player_at_a_terminal_finishes_a_hidden_level_through_a_restart(kind):
    game, restarts = Game(level_that_takes_a_restart(kind), kind), 0
    Path("level.txt").write_text(format_board(game.view()))
    with at_terminal("solve", "level.txt", "--ask", *["--no-image"] * (kind != JOINS)) as terminal:
        while True:
            shown, carried = terminal.read(until="> "), 0
            assert "Not taken" not in shown
            tubes = re.findall(r"^ +\d+  ([■?·].*)", shown, re.MULTILINE)
            board = tubes and parse_board("\n".join(tubes).replace("■", "").replace("·", "0"))
            for source, target in re.findall(r"(\d+) → (\d+)", shown):
                pour = board.pour(int(source), int(target))
                board, carried = board.after([pour]), -pour.units
                while carried < 0:  # some games need a pour repeated, as the advice says
                    carried += game.pour(pour.source, pour.target)
            if not shown.endswith("> "):
                break
            if "Restart the level in the game" in shown:
                game.restart()
                restarts += 1
                terminal.type("")
            elif carried:
                terminal.type(f"carried {carried}")
            else:
                colour, units = game.top(int(re.search(r"tube (\d+)\?", shown)[1]))
                terminal.type(f"{units} {colour}")
        assert terminal.process.wait() == 0
    assert game.is_won
    assert restarts
    assert Path("level.solved.png").exists() == (kind == JOINS)


@pytest.fixture(scope="module")
def asking():
    return Guide.start(parse_board(HIDDEN_LEVEL)).advise().guide


@pytest.mark.parametrize(
    ("line", "colour", "units"),
    [
        ("Green", "green", 1),
        ("2 green", "green", 2),
        ("green x2", "green", 2),
        ("green green", "green", 2),
        ("2 units of green", "green", 2),
        ("green 2", "green 2", 1),
        ("2 green-2", "green 2", 2),
        ("dark blue 2", "dark blue", 2),
        ("2 new", None, 2),
        ("new синий", "синий", 1),
    ],
)
def test_ways_to_answer(asking, line, colour, units):
    assert replied(asking, line).first == asking.answer(colour, units).first


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gren", "Did you mean green?"),
        ("2", "name the colour"),
        ("", "type an answer"),
        ("9 green", "not 9"),
        ("carried", "how many"),
        ("undo", "nothing to undo"),
        ("gone.png", "no such file"),
    ],
)
def test_a_slip_is_refused(asking, line, message):
    with pytest.raises(InputError, match=message):
        replied(asking, line)


def test_an_extra_tube_can_be_taken(asking):
    assert len(replied(asking, "tube").board.tubes) == len(asking.board.tubes) + 1


def test_a_dropped_screenshot_is_matched_to_the_level():
    Path("a shot.png").write_bytes((FIXTURES / "hidden.png").read_bytes())
    guide = Guide.start(watersort.read("a shot.png").board).advise().guide
    for line in ("a shot.png", "'a shot.png'", "a\\ shot.png"):
        assert replied(guide, line) == guide.see(guide.first)


def test_answers_are_undone_saved_and_shown_on_leaving():
    Path("level.txt").write_text(HIDDEN_LEVEL)
    typed = "help\nnonsense\nyellow\nundo\npink\nsave board.txt\nsave\nsave\nquit\n"
    result = run("solve", "level.txt", "--ask", "--no-image", stdin=typed)
    learnt = Path("level.learnt.txt").read_text()
    assert (learnt.count("pink"), learnt.count("yellow"), result.exit_code) == (1, 0, 0)
    assert learnt in result.stdout
    assert "board.txt exists" in result.stderr
    assert Path("board.txt").read_text() == BOARD
    assert result.stdout.count("Saved: level.learnt.txt") == 2


@pytest.mark.parametrize(("text", "code"), [(BOARD, 0), (DEAD_END, 3), ("red 0 red", 1)])
def test_with_nothing_hidden_nothing_is_asked(text, code):
    Path("level.txt").write_text(text)
    result = run("solve", "level.txt", "--ask", "--no-image")
    assert result.exit_code == code
    assert "> " not in result.stderr
