"""Where tubes stand: in corrected boards, when added, and when redrawn."""

from dataclasses import replace
from itertools import combinations

import pytest

from tests.overlay.boards import laid_out, without_boxes
from watersort import Tube
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.places import find_places, find_rows, plain_places, put_down
from watersort.overlay.layout.stage import WIDTH, parted, plain_shape, redraw, set_stage

GRID = {"tubes": 9, "capacity": 4, "stagger": None, "stepped": False, "short_tube": False, "slot": None}


@pytest.mark.parametrize(("tubes", "rows"), [(2, [2]), (5, [5]), (7, [4, 3]), (14, [7, 7]), (16, [6, 5, 5])])
def test_plain_tubes_stand_in_rows_as_the_games_have_them(tubes, rows):
    found = find_rows(plain_places(tubes))
    assert [len(row) for row in found] == rows
    assert [index for row in found for index in row] == list(range(tubes))


@pytest.mark.parametrize("missed", [1, 2, 6])
def test_a_tube_that_the_reader_missed_goes_back_into_its_gap(missed):
    board = laid_out(3, **GRID)
    seen = replace(board, tubes=board.tubes[:missed] + board.tubes[missed + 1 :])
    for place, tube in zip(find_places(without_boxes(board), seen, 0), board.tubes, strict=True):
        assert place == pytest.approx(Rect.of(tube.box), abs=2)


def test_a_tube_that_was_missed_before_the_first_keeps_to_reading_order():
    seen = laid_out(3, **GRID)
    board = replace(seen, tubes=(Tube(4), *seen.tubes))
    assert [index for row in find_rows(find_places(board, seen, 0)) for index in row] == list(range(10))


def test_a_tube_that_the_reader_made_up_is_left_out():
    seen = laid_out(3, **GRID)
    board = replace(seen, tubes=seen.tubes[:2] + seen.tubes[3:])
    assert find_places(without_boxes(board), seen, 0) == [Rect.of(tube.box) for tube in board.tubes]


@pytest.mark.parametrize("seed", range(25))
def test_tubes_are_apart_and_their_numbers_on_one_baseline_also_with_added_ones(seed):
    extra, board = seed % 4, laid_out(seed)
    board = replace(board, tubes=board.tubes + (Tube(4),) * extra)
    first = parted(set_stage(board, None, extra))
    later = redraw(first, board, plain_shape(board))
    for stage in (first, later):
        frame = Rect(0, 0, WIDTH, stage.height)
        assert all(rect.clipped(frame) == rect for slot in stage.slots for rect in (slot.glass, slot.label))
        for one, other in combinations(stage.slots, 2):
            assert not one.glass.overlaps(other.glass) and not one.label.grown(-1).overlaps(other.label)
        assert all(len({slot.label.top for slot in row}) == 1 for row in stage.rows)
        assert all(slot.label.x == pytest.approx(slot.glass.x) for slot in stage.slots)
    order = [[[stage.slots.index(slot) for slot in row] for row in stage.rows] for stage in (first, later)]
    assert order[0] == order[1] or max(map(len, order[0])) > 13, "the later panels have another layout"


def test_a_lifted_tube_is_put_down_and_a_zigzag_stays():
    row = plain_places(5)
    assert put_down([row[0].moved(0, -2), *row[1:]]) == row
    zigzag = [place.moved(0, -3 * (index % 2)) for index, place in enumerate(row)]
    assert put_down(zigzag) == zigzag
