"""Levels with covered tubes, played by following the guide."""

import json
from dataclasses import replace
from itertools import islice

import pytest

from tests.solver.boards import labelled_boards, levels
from tests.solver.hidden.game import Game, play
from watersort import Board, InputError, Rules, Tube, parse_board, solve
from watersort.level import Level
from watersort.puzzle.replay import positions_along

pytestmark = pytest.mark.usefixtures("few_trials")


def curtained(count, colours=6, rules=Rules.WATER):
    return islice(levels(colours, curtains=True, rules=rules), count)


def at_first_curtain():
    """A game in which a curtain has just opened, and the guide that asks what is behind it."""
    game = Game(next(curtained(1)), veil=set())
    advice = Level.start(game.view()).advise()
    game.follow(advice.plan)
    return game, advice.guide


def test_a_plan_ends_with_the_pour_that_shows_more_on_real_levels(shared):
    boards = [
        *labelled_boards(shared / "new-games").values(),
        *labelled_boards(shared / "screenshots").values(),
    ]
    plans = [solve(board) for board in boards if board.has_covered]
    assert [plan.status for plan in plans] == ["partial"] * 12
    for plan in plans:
        *before, end = positions_along(plan.board, plan.pours)
        assert end.opened == plan.opens and (plan.opens or plan.reveals)
        assert not any(board.opened for board in before)


@pytest.mark.parametrize("by_screenshot", [False, True])
@pytest.mark.parametrize(
    ("rules", "veil"), [(Rules.WATER, set()), (Rules.WATER, None), (Rules.BALLS, None), (Rules.DRAIN, set())]
)
def test_a_curtained_level_is_finished_with_or_without_hidden_layers(rules, veil, by_screenshot):
    for level in curtained(3, 5, rules):
        game = Game(level, veil=veil)
        report = (lambda guide, game=game: guide.see(game.photograph())) if by_screenshot else None
        guide = play(game, Level.start(game.view()), report).guide
        assert game.is_won
        assert Level.from_json(json.loads(json.dumps(guide.to_json()))).first == guide.first


@pytest.mark.parametrize("by_screenshot", [False, True])
def test_contents_are_remembered_when_a_restart_covers_them_again(by_screenshot):
    game, guide = at_first_curtain()
    index = guide.question.tube - 1
    guide = guide.see(game.photograph()) if by_screenshot else game.answer(guide)
    game.restart()
    for restarted in (guide.restart(), guide.see(game.photograph())):
        assert restarted.board.tubes[index] == game.level.tubes[index]
        assert restarted.restarts == 1


def test_wrong_contents_are_corrected_by_hand_or_by_a_screenshot():
    game, guide = at_first_curtain()
    index = guide.question.tube - 1
    truth = game.level.tubes[index].layers
    wrong = guide.opened(truth[::-1])
    assert wrong.first.tubes[index].layers != truth
    assert wrong.amend_opened(1, truth).first.tubes[index].layers == truth
    seen = wrong.see(game.photograph())
    assert seen.first.tubes[index].layers == truth
    assert f"of tube {index + 1} is {truth[0]}, not {truth[-1]}" in seen.changes[0]


@pytest.mark.parametrize(
    ("layers", "reason"),
    [(["c0"] * 5, "holds 4 units, not 5"), (["c0", "?"], "give its colour"), (list("wxyz"), "look again")],
)
def test_contents_that_cannot_be_are_refused(layers, reason):
    with pytest.raises(InputError, match=reason):
        at_first_curtain()[1].opened(layers)


def test_a_screenshot_with_a_curtain_on_another_tube_is_another_level():
    view = Game(next(curtained(1)), veil=set()).view()
    assert view.tubes[:6] != view.tubes[5::-1]
    with pytest.raises(InputError, match="does not fit the level"):
        Level.start(view).see(replace(view, tubes=view.tubes[5::-1] + view.tubes[6:]))


def test_a_pour_from_a_tube_that_hidden_units_may_have_completed_has_a_caveat():
    level = Level.start(parse_board("? red 0\nblue blue red\ngreen green 0\n? blue 0 fixed\n0 0 0"))
    assert "complete" not in level.advise().plan.message
    plan = level.poured([(2, 1)]).advise().plan
    assert plan.pours[0].source == 1
    assert "if nothing leaves tube 1, it is complete" in plan.message


def test_an_empty_tube_that_is_edited_in_before_a_curtain_is_not_taken_for_the_curtain():
    curtain = Tube(3, opens_with="a", covered=True)
    level = Level.start(Board([Tube(3, "bac"), Tube(3, "aba"), curtain, Tube(3)])).poured([(1, 4)])
    level = level.see(level.board)
    tubes = level.first.tubes
    level = level.corrected(replace(level.first, tubes=(*tubes[:2], Tube(3), *tubes[2:])))
    assert [tube.covered for tube in level.board.tubes] == [False, False, False, True, False]
    assert level.advise().plan.pours


def test_a_case_that_has_opened_proves_its_neighbour_complete_though_that_still_hides_a_unit():
    start = parse_board("? ? red\n? red yellow\n? ? ? opens_beside=2 covered\n0 0 0\n0 0 0\n")
    now = parse_board("? green 0\n? red red\nyellow green green\nyellow 0 0\n0 0 0\n")
    level = Level.start(start).see(now)
    assert level.board.tubes[1].is_complete
    assert all(pour.source != 2 for pour in level.advise().plan.pours)
