"""A hidden level over several captures: `--sequence`, and one `--since` after another."""

import shutil
from pathlib import Path

import pytest

from tests.commands import lines
from tests.samples import FIXTURES
from tests.solver.boards import levels
from tests.solver.hidden.game import Game, play
from watersort import Guide, Plan, format_board, read, solve


@pytest.fixture(scope="module")
def played():
    """A level, and what the game showed at its start and after each piece of advice."""
    game = Game(next(levels(4)))
    views = [game.view()]

    def report(guide):
        views.append(game.view())
        return guide.see(views[-1])

    play(game, Guide.start(views[0]), report)
    return game.level, views


def captured(views):
    Path("captures").mkdir()
    for number, view in enumerate(views, 1):
        Path(f"captures/{number}.txt").write_text(format_board(view))


def test_captures_that_show_everything_give_the_whole_walkthrough(played):
    level, views = played
    captured(views)
    (line,) = lines("solve", "captures", "--sequence")
    plan = Plan.from_json(line)
    assert (plan.board.tubes, len(plan.pours), plan.shortest) == (level.tubes, len(solve(level).pours), True)
    assert (line["image"], line["since"]) == ("captures/1.solved.png", None)
    assert read("captures/1.learnt.txt").board.tubes == level.tubes


def test_captures_that_leave_layers_hidden_give_the_way_on_from_the_last(played):
    _, views = played
    captured([*views[:3], views[0]])
    (line,) = lines("solve", "captures", "--sequence", "--no-image")
    hidden = [
        sum(tube.layers.count("?") for tube in board.tubes)
        for board in (Plan.from_json(line).board, views[2])
    ]
    assert (line["status"], line["input"], hidden[0]) == ("partial", "captures/4.txt", hidden[1])


def test_a_capture_of_another_level_is_named(played):
    captured([played[1][0], Game(next(levels(5))).view()])
    (line,) = lines("solve", "captures", "--sequence", "--no-image")
    assert line["status"] == "error" and "2.txt: this does not fit the level" in line["message"]


def test_a_correction_left_over_from_another_level_is_an_error():
    shutil.copy(FIXTURES / "bottles.txt", "shot.board.txt")
    (line,) = lines("solve", "shot.png", "--sequence", "--no-image")
    assert line["status"] == "error" and "shot.board.txt is not of the position" in line["message"]


def test_a_corrected_capture_keeps_the_rules_and_places_of_its_picture():
    shutil.copy(FIXTURES / "balls.png", "shot.png")
    Path("shot.board.txt").write_text(format_board(read("shot.png")).replace("# rules: balls", ""))
    (line,) = lines("solve", "shot.png", "--sequence", "--no-image")
    assert line["board"]["rules"] == "balls" and all(tube["box"] for tube in line["board"]["tubes"])


@pytest.mark.slow
def test_each_sheet_passes_on_what_was_seen_until_the_walkthrough_comes(played):
    level, views = played
    captured([*views[:2], *views])  # with a restart after the first reveal
    (line,) = lines("solve", "captures/1.txt")
    for number in range(2, len(views) + 3):
        assert not line["walkthrough"]
        (line,) = lines("solve", f"captures/{number}.txt", "--since", line["image"])
        if number == 3:
            assert Plan.from_json(line).board.tubes != views[0].tubes
    assert Plan.from_json(line["walkthrough"]).board.tubes == level.tubes
    assert len(list(Path("captures").glob("*.walkthrough.png"))) == 1
