"""The pours that explain a change, with no pixels."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from watersort import Board, Cell, Tube
from watersort.level import Level
from watersort.level.attempts import attempt_of
from watersort.level.deductions import completing_colours
from watersort.level.sightings import explain, sights_of
from watersort.puzzle.replay import pairs_of


def board(*tubes):
    return Board(tuple(Tube(4, tuple(layers)) for layers in tubes))


def explained(start, sights):
    return explain([start], sights, 400)


@settings(max_examples=40)
@given(st.permutations("rrrrggggbbbbyyyy"), st.randoms(use_true_random=False), st.integers(1, 2))
def test_pours_made_unseen_are_found(units, rng, count):
    start = end = board(*(units[at : at + 4] for at in range(0, 16, 4)), "", "")
    for _ in range(count):
        end = end.after([rng.choice(end.legal_pours())])
    found = explained(start, sights_of(end))
    assert not found.unexplained
    assert start.after(found.pours) == end
    assert len(found.pours) <= count


def test_a_change_that_breaks_the_rules_is_not_explained():
    found = explained(board("rgrg", "grg", "r"), sights_of(board("rgr", "grg", "rg")))
    assert (found.pours, found.unexplained) == ((), {0, 2})


def test_a_pour_is_found_while_another_is_in_motion():
    start = board("rgrg", "grgr", "bybb", "ybyy", "", "")
    sights = sights_of(start.after([start.pour(1, 5)]))
    sights[2] = sights[5] = ((),) * 4
    found = explained(start, sights)
    assert (pairs_of(found.pours), found.unexplained) == ([(1, 5)], {2, 5})


def test_the_rules_decide_between_like_colours():
    start = board("rgrg", "grgr", "", "")
    sights = sights_of(start.after([start.pour(1, 3)]))
    sights[2] = (("r", "g"), *sights[2][1:])
    assert explained(start, sights).positions[-1].tubes[2].layers == ("g",)


def test_hidden_units_that_went_along_are_learnt():
    found = explained(board("???r", "???g", "", ""), sights_of(board("?g", "???g", "rr", "")))
    assert pairs_of(found.pours) == [(1, 3)]
    assert found.uncovered == {Cell(1, 2): "r", Cell(1, 1): "g"}


def test_a_pour_may_land_on_a_cell_that_was_only_just_uncovered():
    found = explained(board("?r", "??gg", "r", ""), sights_of(board("ggg", "?b", "rr", "")))
    assert pairs_of(found.pours) == [(1, 3), (2, 1)]
    assert found.uncovered == {Cell(1, 0): "g", Cell(2, 1): "b"}


def curtained():
    tubes = board("rrr", "r", "ggg", "gggg").tubes
    return Board((*tubes[:2], Tube(4, covered=True, opens_with="r"), *tubes[2:]))


@pytest.mark.parametrize(
    ("seen", "is_possible"),
    [(("rrrr", "", "g"), True), (("rrrr", "", "gggg"), False), (("rrr", "r", "g"), False)],
    ids=["what the level lacks", "more than the level can have", "before it opens"],
)
def test_what_a_curtain_shows_must_fit_the_level(seen, is_possible):
    found = explained(curtained(), sights_of(board(*seen, "ggg", "gggg")))
    assert (found.covers_gone, found.is_possible) == ({2}, is_possible)


def test_no_pour_completes_a_covered_tube():
    assert completing_colours(curtained(), curtained().tubes[2]) == []


def watching(level, *tubes):
    return level.watched(explained(level.shown[-1], sights_of(board(*tubes, "ggg", "gggg"))))


def test_what_shows_only_after_the_pour_that_opened_its_curtain_is_remembered():
    poured = explained(curtained(), sights_of(curtained().after([(2, 1)])))
    level = watching(Level.start(curtained()).watched(poured), "rrrr", "", "g")
    assert level.restart(same=True).board.tubes[2].layers == ("g",)


def test_a_curtain_that_opens_too_early_with_no_pour_loses_its_misread_sign():
    assert watching(Level.start(curtained()), "rrr", "r", "g").board.is_open(3)


def test_a_pour_is_never_timed_before_one_that_it_needs():
    board = Board((Tube(2, ["a", "b"]), Tube(2, ["b", "a"]), Tube(2)))
    found = explain([board], sights_of(board.after([(1, 3), (2, 1)])), 100)
    level = Level.start(board).watched(found, times=[17.0, 16.0])
    assert attempt_of(level, level, None).times == (17.0, 17.0)
