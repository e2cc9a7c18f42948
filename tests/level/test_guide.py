import json
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.solver.boards import board_of, deal
from tests.solver.hidden.game import CARRIES, JOINS, SINGLY, Game, play
from tests.solver.plain import breadth_first, small_boards, veiled_boards
from watersort import HIDDEN, InputError, Rules, Tube, format_board, parse_board, solve
from watersort.formats.names import colours_for
from watersort.level import Level
from watersort.puzzle.counts import count_units

pytestmark = pytest.mark.usefixtures("few_trials")

KINDS = [JOINS, SINGLY, CARRIES]


def reloaded(guide):
    return Level.from_json(json.loads(json.dumps(guide.to_json())))


def asked(text):
    return Level.start(board_of(text)).advise().guide


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40)
@given(boards=veiled_boards(), whole_pours=st.booleans())
def test_every_level_that_can_be_won_is_won(kind, boards, whole_pours):
    view, level = boards
    assume(not level.is_solved)  # no game deals a finished level
    veil = {(i, j) for i, tube in enumerate(view.tubes) for j, c in enumerate(tube.layers) if c == HIDDEN}
    game, whole_pours = Game(level, kind, veil), whole_pours and kind == JOINS
    last = play(game, Level.start(game.view(), whole_pours=whole_pours))
    assert game.is_won == (breadth_first(level, whole_pours) is not None)
    assert game.is_won == (last.next == "done") or "only if" in last.plan.message


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=25)
@given(level=small_boards())
def test_screenshots_serve_as_well_as_answers(kind, level):
    game = Game(replace(level, colours=colours_for(count_units(level))), kind)
    play(game, Level.start(game.view()), report=lambda guide: guide.see(game.photograph()))
    assert game.is_won == (breadth_first(level) is not None)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "rules"), [*((kind, Rules.WATER) for kind in KINDS), (JOINS, Rules.BALLS)])
@pytest.mark.parametrize("by_screenshot", [False, True])
def test_a_full_level_through_restarts(kind, rules, by_screenshot):
    game = Game(deal(2, colours=12, rules=rules), kind)
    report = (lambda guide: guide.see(game.photograph())) if by_screenshot else None
    guide = play(game, Level.start(game.view()), report).guide
    assert game.is_won
    assert guide.restarts
    assert reloaded(guide).first == guide.first
    # All is known by now, so another restart gives the shortest plan for the whole level.
    plan = guide.restart().advise().plan
    assert (len(plan.pours), plan.shortest) == (len(solve(game.level).pours), True)


def test_a_reload_keeps_the_open_question():
    advice = Level.start(Game(deal(0, colours=6)).view()).advise()
    again = reloaded(advice.guide).advise()
    assert (again.plan, again.question) == (advice.plan, advice.question)
    assert advice.question.text == f"What appeared in tube {advice.plan.reveals.tube}?"


def test_what_was_learnt_can_be_saved_as_text():
    guide = asked("???a ???b ???c 0000 0000")
    tube = guide.question.tube
    saved = parse_board(format_board(guide.answer("b", 2).first))
    assert saved.tubes[tube - 1].layers[:3] == (HIDDEN, "b", "b")


def test_answers_can_be_undone():
    guide = asked("???a ???a ???b 0000 0000")
    assert not guide.can_undo
    with pytest.raises(InputError, match="nothing to undo"):
        guide.undo()
    assert guide.answer("c").advise().guide.undo() == guide
    assert guide.restart().undo().question == guide.question


def test_a_new_colour_may_be_named_or_not():
    guide = asked("???a ???a ???b 0000 0000")
    assert guide.question.new_colour
    for typed, name in [(None, "new-1"), ("Dark Green", "dark green"), (" B ", "b")]:
        board = guide.answer(typed).board
        assert board.tubes[guide.question.tube - 1].layers[-1] == name
        assert name in board.colours


@pytest.mark.parametrize(
    ("colour", "units", "reason"),
    [
        ("c", 2, "5 units of c"),
        ("z", 1, "with a new colour"),
        ("b", 4, "units of b, not 4"),
        ("b", 0, "not 0"),
        ("?", 1, "must be a colour"),
        ("0", 1, "cannot be a colour"),
        ("", 1, "cannot be a colour"),
    ],
)
def test_an_answer_that_cannot_be_is_refused_with_the_reason(colour, units, reason):
    with pytest.raises(InputError, match=reason):
        asked("???a ???b ccca 0000").answer(colour, units)


def test_there_must_be_a_question_to_answer():
    with pytest.raises(InputError, match="no question"):
        Level.start(board_of("???a ???b 0000")).answer("a")


def test_an_added_tube_opens_a_dead_end_and_can_be_undone():
    game = Game(board_of("abba baab"))
    stuck = Level.start(game.view()).advise()
    assert stuck.next == "stop"
    guide = stuck.guide.add_tube().add_tube()
    assert guide.undo().undo() == stuck.guide
    game = Game(board_of("abba baab 0000 0000"))
    last = play(game, reloaded(guide))
    assert game.is_won
    assert last.plan.extra_tubes == 2
    assert last.guide.restart().board.tubes[2:] == (Tube(4), Tube(4))


def test_a_screenshot_after_the_players_own_pours():
    game = Game(deal(2, colours=6))
    guide = Level.start(game.view()).advise().guide
    game.pour(3, 7)
    game.pour(5, 8)
    play(game, guide.see(game.photograph()), lambda guide: guide.see(game.photograph()))
    assert game.is_won


def test_a_screenshot_after_a_restart_keeps_what_was_learnt():
    game = Game(deal(2, colours=6))
    advice = Level.start(game.view()).advise()
    game.follow(advice.plan)
    guide = advice.guide.answer(*game.top(advice.question.tube))
    game.restart()
    restarted = guide.see(game.photograph())
    assert (restarted.board.tubes, restarted.restarts) == (guide.first.tubes, 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_level_first_shown_in_the_middle_is_won_after_a_true_restart(seed):
    game = Game(deal(seed, colours=9))
    game.pour(1, 10)
    game.pour(2, 11)
    guide = Level.start(game.view())
    while (advice := guide.advise()).next != "done":
        game.follow(advice.plan)
        if not advice.question:
            assert "fresh" in advice.plan.message or advice.next == "restart"
            game.restart()
        guide = advice.guide.see(game.photograph())
        assert guide.restarts < 20
    game.follow(advice.plan)
    assert game.is_won


def test_a_typed_colour_that_may_be_a_screenshots_is_asked_about_again():
    guide = asked("???a ???b ???a ???b 0000 0000")
    tube = guide.question.tube
    guide = guide.answer(None).restart()
    tubes = list(board_of("???a ???b ???a ???b 0000 0000").tubes)
    other = tube % 4
    tubes[other], tubes[4] = Tube(4, (HIDDEN, HIDDEN, "x")), Tube(4, tubes[other].layers[-1:])
    guide = guide.see(replace(guide.board, tubes=tubes, colours={**guide.board.colours, "x": "#123456"}))
    assert guide.first.tubes[tube - 1].layers[2] == "new-1"
    guide = guide.poured([(tube, 6)])
    assert guide.question.tube == tube
    assert guide.answer("x").first.tubes[tube - 1].layers[2] == "x"


def test_a_screenshot_with_many_more_tubes_is_refused_for_that():
    with pytest.raises(InputError, match="its 12 tubes differ from the level's 8"):
        Level.start(deal(2, colours=6)).see(deal(7, colours=10))


@pytest.mark.parametrize("other", [deal(7, colours=6), deal(2, colours=7), deal(2, colours=6, capacity=5)])
def test_a_screenshot_of_another_level_is_refused(other):
    guide = Level.start(Game(deal(2, colours=6)).view()).advise().guide
    with pytest.raises(InputError, match="does not fit the level"):
        guide.see(Game(other).photograph())


def test_an_answer_is_refused_if_the_cells_that_it_settles_leave_no_way_to_share_the_tubes():
    level = Level.start(board_of("?bbb a??a 00")).advise().guide
    with pytest.raises(InputError, match="look again"):
        level.answer("c", 2)  # a and c would both need the small tube
    assert level.answer("a", 2).advise().next != "answer"


def test_an_answer_is_refused_if_it_leaves_no_unit_of_a_colour_that_a_key_names():
    board = board_of("??aa aabb ??bb 0000")
    board = replace(board, tubes=(*board.tubes, Tube(4, only="c")))
    level = Level.start(board).advise().guide
    with pytest.raises(InputError, match="accepts only c"):
        level.answer("d", 2)
    assert reloaded(level.answer("c", 2).advise().guide).is_known
