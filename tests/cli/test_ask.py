import re
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest

import watersort
from tests.commands import PATIENCE, at_terminal, run
from tests.samples import BOARD, DEAD_END, FIXTURES
from tests.solver.hidden.game import CARRIES, JOINS, SINGLY, Game, play
from watersort import InputError, format_board, parse_board
from watersort.cli.replies import replied
from watersort.level import Level

HIDDEN_LEVEL = "? ? ? red\n? ? ? green\n? ? ? green-2\n? ? ? red\n0 0 0 0\n0 0 0 0\n"
CURTAINED = "red blue 0\nblue red red\n0 0 0\n? ? ? opens_with=red covered\n"


def level_that_takes_a_restart(kind):
    for seed in range(200):
        units = ["red", "blue", "green", "pink"] * 4
        Random(seed).shuffle(units)
        level = parse_board("".join(" ".join(units[i::4]) + "\n" for i in range(4)) + "0 0 0 0")
        if watersort.solve(level).status == "solved":
            game = Game(level, kind)
            if play(game, Level.start(game.view())).guide.restarts:
                return level
    pytest.fail("the guide never restarts")


@pytest.mark.slow
@pytest.mark.parametrize("kind", [JOINS, SINGLY, CARRIES])
def test_a_player_at_a_terminal_finishes_a_hidden_level_through_a_restart(kind):
    game, restarts = Game(level_that_takes_a_restart(kind), kind), 0
    Path("level.txt").write_text(format_board(game.view()))
    tubes, made, printed = {}, 0, []
    with at_terminal("solve", "level.txt", "--ask", *["--no-image"] * (kind != JOINS)) as terminal:
        while True:
            shown, carried = terminal.read(until="> "), 0
            assert "Not taken" not in shown
            lines = re.findall(r"^ +(\d+)  ([■?·].*)", shown, re.MULTILINE)
            printed.append(len(lines))
            tubes.update(lines)
            board = parse_board("\n".join(tubes.values()).replace("■", "").replace("·", "0"))
            for number, source, target in re.findall(r"(\d+)\. +(\d+) → (\d+)", shown):
                pour, made = board.pour(int(source), int(target)), made + 1
                assert int(number) == made
                board, carried = board.after([pour]), -pour.units
                while carried < 0:  # some games need a pour repeated, as the advice says
                    carried += game.pour(pour.source, pour.target)
            tubes = dict(zip(tubes, format_board(board).splitlines(), strict=True))
            if not shown.endswith("> "):
                break
            assert "still hidden" in shown or not board.has_hidden or not lines
            if "Restart the level in the game" in shown:
                game.restart()
                restarts, made = restarts + 1, 0
                terminal.type("")
            elif carried:
                terminal.type(f"carried {carried}")
            else:
                colour, units = game.top(int(re.search(r"tube (\d+)\?", shown)[1]))
                terminal.type(f"{units} {colour[0] if colour in board.colours else colour}")
        assert terminal.process.wait() == 0
    assert game.is_won
    assert restarts
    assert printed[0] == len(tubes) and printed[1] <= 2
    assert Path("level.solved.png").exists() == (kind == JOINS)
    if kind == JOINS:
        assert watersort.read("level.learnt.txt").board.tubes == game.level.tubes
        walkthrough = watersort.recover("level.walkthrough.png", game.level)
        assert (walkthrough.done, walkthrough.plan.pours) == (0, watersort.solve(game.level).pours)


@pytest.fixture(scope="module")
def asking():
    return Level.start(parse_board(HIDDEN_LEVEL)).advise().guide


@pytest.mark.parametrize(
    ("line", "colour", "units"),
    [
        ("Green", "green", 1),
        ("2 green", "green", 2),
        ("r", "red", 1),
        ("2 r", "red", 2),
        ("y", "yellow", 1),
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


@pytest.mark.parametrize(("line", "colour"), [("gray", "grey"), ("Light Blue", "sky"), ("skyblue", "sky")])
def test_a_colour_may_be_spelt_in_the_usual_ways(line, colour):
    level = HIDDEN_LEVEL.replace("green-2", "sky").replace("green", "grey")
    guide = Level.start(parse_board(level)).advise().guide
    assert replied(guide, line).answers[0].layers == (colour,)
    assert replied(guide, f"2 {line}").answers[0].layers == (colour, colour)


@pytest.mark.parametrize(
    ("line", "layers"),
    [
        ("blue 0 0", ["blue"]),
        ("Blue", ["blue"]),
        ("? gray", ["?", "grey"]),
        ("dark green dark green", ["dark green", "dark green"]),
        ("pink, new ecru, empty", ["pink", "ecru"]),
        ("new ecru blue", ["ecru", "blue"]),
        ("new blue", [None, "blue"]),
        ("empty", []),
    ],
)
def test_ways_to_tell_what_is_in_a_tube_that_has_opened(line, layers):
    level = "red blue grey\nblue red red\n0 0 0\n0 0 0\n? ? ? opens_with=red covered\n"
    guide = Level.start(parse_board(level + "? ? ? opens_after=3 covered\n" * 3)).advise().guide
    assert replied(guide, line).first == guide.opened(layers).first


def test_a_curtained_level_is_finished_by_telling_what_was_behind():
    Path("level.txt").write_text(CURTAINED)
    result = run("solve", "level.txt", "--ask", "--no-image", stdin="0 blue\nblue\n")
    assert "(covered, opens when red is complete)" in result.stdout
    assert "What is in tube 4?" in result.stdout
    assert "bottom first" in result.stderr
    board = parse_board(CURTAINED.replace("? ? ?", "blue 0 0").replace(" covered", ""))
    for source, target in re.findall(r"(\d+) → (\d+)", result.stdout):
        board = board.after([board.pour(int(source), int(target))])
    assert (board.is_solved, result.exit_code) == (True, 0)


def test_an_earlier_answer_is_corrected_in_place():
    Path("level.txt").write_text(HIDDEN_LEVEL)
    typed = "yellow\ngreen 2\nfix 1 pink\nanswers\nsave\n"
    shown = run("solve", "level.txt", "--ask", "--no-image", stdin=typed).stdout
    assert re.findall(r"^ +\d\. What .*\? (.*)", shown, re.MULTILINE) == ["pink", "green 2"]
    assert "yellow" not in Path("level.learnt.txt").read_text()


def test_a_saved_level_goes_on_where_it_was_or_from_its_start():
    def last_board(name, typed):
        shown = run("solve", name, "--ask", "--no-image", stdin=typed).stdout
        return [line.split() for line in shown.split("bottom up:\n")[-1].splitlines()[:6]]

    Path("level.txt").write_text(HIDDEN_LEVEL)
    left = last_board("level.txt", "yellow\nboard\nsave\n")
    assert last_board("level.learnt.txt", "\n") == left
    assert last_board("level.learnt.txt", "restart\n") == last_board("level.txt", "yellow\nrestart\n") != left
    assert last_board("level.learnt.txt", "restrat\nrestart\n") == last_board("level.learnt.txt", "restart\n")
    assert "bottom up" not in run("solve", "level.learnt.txt", "--ask", stdin="quit\n").stdout


def test_a_text_board_that_cannot_be_written_is_a_failure(monkeypatch):
    monkeypatch.setattr("watersort.cli.ask.write_learnt", Mock(side_effect=InputError("cannot write it")))
    Path("level.txt").write_text(HIDDEN_LEVEL)
    result = run("solve", "level.txt", "--ask", stdin="pink\nquit\n")
    assert (result.exit_code, "cannot write it" in result.stderr, "pink" in result.stdout) == (1, True, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gren", "Did you mean green?"),
        ("g", "could be green or green 2"),
        ("2", "name the colour"),
        ("", "type an answer"),
        ("9 green", "not 9"),
        ("carried", "how many"),
        ("fix 1 red", "no answer 1"),
        ("undo", "nothing to undo"),
        ("gone.png", "no such file"),
        ("back", "no pours were to be undone"),
        ("poured 1 5", "such as: poured"),
        ("poured 1>2", "tube 1"),
    ],
)
def test_a_slip_is_refused(asking, line, message):
    with pytest.raises(InputError, match=message):
        replied(asking, line)


def test_an_extra_tube_can_be_taken(asking):
    for line, capacity in ("tube", 4), ("tube 1", 1):
        assert [tube.capacity for tube in replied(asking, line).board.tubes] == [4] * 6 + [capacity]


@pytest.mark.parametrize("line", ["poured 2>5", "poured 2 → 5,", "Poured 2 to 5"])
def test_other_pours_than_those_advised_can_be_told(asking, line):
    assert replied(asking, line).board.tubes[4].layers == ("green",)


def test_a_typed_board_stands_for_a_screenshot_but_the_guides_own_sheet_does_not(asking):
    Path("now.txt").write_text(
        HIDDEN_LEVEL.replace("? green\n", "red 0\n").replace("0 0 0 0", "green 0 0 0", 1)
    )
    assert replied(asking, "now.txt").board.tubes[1].layers == ("?", "?", "red")
    run("solve", "now.txt")
    with pytest.raises(InputError, match="watersort drew this picture"):
        replied(asking, "now.solved.png")


def test_top_first_holds_for_a_board_typed_during_the_dialogue_but_not_for_a_saved_one():
    Path("level.txt").write_text("red ? ? ?\nblue ? ? ?\n0 0 0 0\n0 0 0 0\n")
    Path("now.txt").write_text("0 blue ? ?\nblue ? ? ?\n0 0 0 red\n0 0 0 0\n")
    Path("saved.txt").write_text("# position: first\n? red blue red\n? ? ? blue\n0 0 0 0\n0 0 0 0\n")
    result = run("solve", "level.txt", "--ask", "--top-first", "--no-image", stdin="now.txt\nsaved.txt\n")
    assert "Not taken" not in result.stderr
    assert "red  blue red" in result.stdout


def test_a_dropped_screenshot_is_matched_to_the_level():
    Path("a shot.png").write_bytes((FIXTURES / "hidden.png").read_bytes())
    guide = Level.start(watersort.read("a shot.png").board).advise().guide
    for line in ("a shot.png", "'a shot.png'", "a\\ shot.png"):
        assert replied(guide, line) == guide.see(watersort.read("a shot.png"))


def test_a_dropped_screenshot_is_read_with_its_correction():
    seen = watersort.read("shot.png").board
    later = seen.after(seen.legal_pours()[:1])
    Path("shot.board.txt").write_text(format_board(later))
    assert replied(Level.start(seen), "shot.png").board == later


def test_leaving_early_writes_what_was_learnt():
    Path("level.txt").write_text(HIDDEN_LEVEL)
    assert "level.learnt.txt" in run("solve", "level.txt", "--ask", stdin="pink\nsave\n").stdout
    assert "pink" in watersort.read("level.learnt.txt").board.colours
    assert sorted(path.name for path in Path().glob("level.*.*")) == ["level.learnt.txt", "level.solved.png"]


@pytest.mark.slow
def test_closing_the_terminal_keeps_what_was_learnt():
    Path("level.txt").write_text(HIDDEN_LEVEL)
    with at_terminal("solve", "level.txt", "--ask") as terminal:
        terminal.read(until="> ")
        terminal.type("pink")
        terminal.read(until="> ")
        terminal.close()
        terminal.process.wait(PATIENCE)
    assert "pink" in watersort.read("level.learnt.txt").board.colours


def test_a_tubes_key_is_not_taken_as_a_new_colour():
    Path("level.txt").write_text(HIDDEN_LEVEL)
    result = run("solve", "level.txt", "--ask", stdin="pink\nnew fixed\nquit\n")
    assert "Not taken: 'fixed' cannot be" in result.stderr
    assert "pink" in watersort.read("level.learnt.txt").board.colours


def test_answers_are_undone_saved_and_shown_on_leaving():
    Path("level.txt").write_text(HIDDEN_LEVEL)
    typed = "help\nnonsense\nyellow\nundo\npink\nsave board.txt\nsave\nsave\nquit\n"
    result = run("solve", "level.txt", "--ask", "--no-image", stdin=typed)
    learnt = Path("level.learnt.txt").read_text()
    assert (learnt.count("pink"), learnt.count("yellow"), result.exit_code) == (1, 0, 0)
    assert learnt.split("# state:")[0] in result.stdout
    assert "board.txt exists" in result.stderr
    assert Path("board.txt").read_text() == BOARD
    assert result.stdout.count("Saved: level.learnt.txt") == 2


@pytest.mark.parametrize(("text", "code"), [(BOARD, 0), (DEAD_END, 3), ("red 0 red", 1)])
def test_with_nothing_hidden_nothing_is_asked(text, code):
    Path("level.txt").write_text(text)
    result = run("solve", "level.txt", "--ask", "--no-image")
    assert result.exit_code == code
    assert "> " not in result.stderr
