"""Two attempts at hidden levels of a real game, as the reader gives their screenshots."""

from dataclasses import replace
from functools import reduce
from itertools import accumulate, combinations_with_replacement

import pytest

import watersort
from watersort import HIDDEN
from watersort.formats.savedlevel import format_level
from watersort.level import Level
from watersort.level.stored import as_saved, level_from_text, level_to_text
from watersort.puzzle.replay import pairs_of
from watersort.solver.hidden.cells import contents, hidden_cells

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["sequence-a", "sequence-b"])
def attempt(request, shared):
    """The boards, and the level after each."""
    boards = [watersort.read(path).board for path in sorted((shared / "new-games" / request.param).iterdir())]
    return boards, list(accumulate(boards[1:], Level.see, initial=Level.start(boards[0])))


def looks(board, colours):
    return {cell: colours.get(name) for cell, name in contents(board).items() if name != HIDDEN}


def in_format_2(level):
    """It had no `# state:` line, and showed the inferred layers like the others."""
    veiled = hidden_cells(level.dealt) - hidden_cells(level.first)
    made = tuple(pairs_of(level.made or ()))
    return format_level(replace(as_saved(level), board=level.first, veiled=veiled, made=made))


@pytest.mark.parametrize("is_format_2", [False, True])
def test_a_level_saved_at_any_picture_takes_any_later_one(attempt, is_format_2):
    boards, levels = attempt
    for saved, later in combinations_with_replacement(range(len(boards)), 2):
        if is_format_2 and later != saved + 1:
            continue
        reopened = level_from_text((in_format_2 if is_format_2 else level_to_text)(levels[saved]))
        assert reopened.board.tubes[0].layers == levels[saved].board.tubes[0].layers
        level = reopened.see(boards[later])
        # The names that the level had when it was saved still stand for the same liquids.
        named = looks(level.board, {**level.board.colours, **levels[saved].board.colours})
        assert looks(boards[later], boards[later].colours).items() <= named.items()
        assert (
            looks(reopened.first, named_as(reopened)).items() <= looks(level.first, named_as(level)).items()
        )
        assert (level.changes, level.restarts) == ((), 0)


def test_no_layer_is_guessed_where_two_orders_of_pours_explain_a_picture(attempt):
    """The first attempt empties tube 3 in three pours, of which the last two could be in either order."""
    boards, levels = attempt
    first = levels[-1].first
    if len(first.tubes) == 9:
        assert first.tubes[2].layers[1:3] == (HIDDEN, HIDDEN)
        assert first.tubes[1].layers[0] == boards[0].tubes[1].layers[-1]
    assert levels[-1].walkthrough() is None


def named_as(level):
    return {name: name for name in level.first.colours}


def test_the_bottom_unit_that_a_picture_showed_is_remembered_after_a_restart(attempt):
    boards, levels = attempt
    shown_at = next(index for index, board in enumerate(boards) if len(board.tubes[0].layers) == 1)
    restarted = levels[shown_at].see(boards[0])
    assert restarted.board.tubes[0].layers[0] == levels[shown_at].board.tubes[0].layers[0] != HIDDEN
    assert (restarted.restarts, restarted.board) == (1, levels[shown_at].first)


def test_a_colour_that_has_only_been_inferred_is_not_ruled_out(shared):
    folder = shared / "new-games/sequence-a"
    first, *later = (watersort.read(folder / f"0{number}.png") for number in (5, 6, 7, 8, 1))
    level = reduce(Level.see, later, Level.start(first))
    assert set(level.advise().question.colours) == set(level.first.colours)
