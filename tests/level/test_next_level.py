"""A picture that fits the level only by chance: the next level, or pours that nobody reported."""

from itertools import islice

import pytest

from tests.solver.boards import board_of, levels
from tests.solver.hidden.game import Game
from watersort import OtherLevelError, parse_board, solve
from watersort.level import Level
from watersort.level.stored import level_from_text, level_to_text
from watersort.puzzle.notes import Code
from watersort.puzzle.replay import pairs_of

pytestmark = pytest.mark.usefixtures("few_trials")


def seen_from_mid_game(level, pours_left):
    """The level as pictured after each pour, from its eighth until only this many are left."""
    game, pairs = Game(level), pairs_of(solve(level).pours)
    for pair in pairs[:8]:
        game.pour(*pair)
    known = Level.start(game.photograph(boxes=True))
    for pair in pairs[8 : len(pairs) - pours_left]:
        game.pour(*pair)
        known = known.see(game.photograph(boxes=True))
    return known


@pytest.mark.parametrize("pours_left", [0, 2])
def test_no_pour_in_the_next_level_rests_on_the_last_ones_layers(pours_left):
    dealt = list(islice(levels(5), 12))
    taken_for_restarts = 0
    for known in (seen_from_mid_game(level, pours_left) for level in dealt[:4]):
        for game in map(Game, dealt[4:]):
            try:
                level = known.see(game.photograph(boxes=True))
            except OtherLevelError:
                continue
            taken_for_restarts += 1
            if (plan := level.advise().plan).board.tubes != level.dealt.tubes:
                assert Code.SHOWS_INFERRED in [note.code for note in plan.notes]
            while (advice := level.advise()).next == "answer":
                game.follow(advice.plan)  # which fails at a pour that the game refuses
                level = advice.guide.see(game.photograph(boxes=True))
    assert bool(taken_for_restarts) == bool(pours_left)


def test_typed_colours_are_not_swapped_to_make_another_level_fit():
    level = Level.start(parse_board("red blue green red\nblue green red green\ngreen red blue blue\n0 0 0 0"))
    with pytest.raises(OtherLevelError):
        level.see(parse_board("? ? ? green\n? ? ? red\n? ? ? blue\n0 0 0 0"))
    assert level.see(parse_board("? ? ? red\n? ? ? green\n? ? ? blue\n0 0 0 0")).first == level.first


def test_a_layer_that_the_planned_pour_did_not_uncover_is_only_inferred():
    game = Game(board_of("byry rbbg gryr ygbg 0000 0000"))
    level = Level.start(game.view())
    level = level.holding(solve(level.board))
    assert pairs_of(level.plan.pours) == [(1, 5)]
    for pair in [(1, 5), (3, 1), (3, 5), (1, 3)]:
        game.pour(*pair)
    level = level.see(game.view())
    while not level.is_known:
        advice = level.advise()
        game.follow(advice.plan)
        level = advice.guide.see(game.view())
    assert level.first == game.level or Code.RESTS_ON_INFERENCE in [n.code for n in level.walkthrough().notes]


def test_pours_that_were_only_worked_out_are_not_counted_as_made():
    start = next(levels(5))
    level = Level.start(start).advise().guide
    stray = next(pour for pour in start.legal_pours() if pour.source != level.plan.pours[0].source)
    reported, pictured = level.poured(pairs_of([stray])), level.see(start.after([stray]))
    reported, pictured = reported.advise().guide, pictured.advise().guide
    assert (reported.whole_plan.pours[0], reported.watched_pours) == (stray, (stray,))
    assert (pictured.whole_plan, pictured.watched_pours) == (pictured.plan, None)


@pytest.mark.parametrize("last", ["green green green green", "? ? ? green"])
def test_finished_tubes_in_their_first_places_do_not_show_what_was_dealt(last):
    spare = "0 0 0 0\n0 0 0 0\n"
    level = Level.start(parse_board(f"? ? ? red\n? ? ? blue\n? ? ? green\n{spare}"))
    later = level.see(parse_board(f"red red red red\nblue blue blue blue\n{last}\n{spare}"))
    assert later.board.tubes[0].is_complete and not later.first.is_solved
    assert parse_board(level_to_text(later)).tubes[:2] == level.first.tubes[:2]


def test_a_saved_text_shows_no_inferred_layer_but_keeps_it():
    level = Level.start(parse_board("? ? blue\n? ? blue\n? ? green\n0 0 0\n0 0 0"))
    level = level.see(parse_board("blue 0 0\ngreen green 0\n? ? green\nblue blue 0\nred 0 0"))
    text = level_to_text(level)
    assert level.is_known and parse_board(text).has_hidden
    assert level_from_text(text) == level
    assert not level_from_text(text.partition("# state:")[0]).steps
