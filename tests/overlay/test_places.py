"""Where tubes stand: in corrected boards, when added, and when redrawn."""

from dataclasses import replace
from itertools import combinations

import pytest

from tests.overlay.boards import laid_out, without_boxes
from watersort import Tube
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.places import find_places, find_rows, plain_places
from watersort.overlay.layout.stage import WIDTH, redraw, set_stage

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


def test_a_tube_that_the_reader_made_up_is_left_out():
    seen = laid_out(3, **GRID)
    board = replace(seen, tubes=seen.tubes[:2] + seen.tubes[3:])
    assert find_places(without_boxes(board), seen, 0) == [Rect.of(tube.box) for tube in board.tubes]


@pytest.mark.parametrize("seed", range(40))
def test_tubes_and_their_numbers_are_in_view_and_apart_also_with_added_ones(seed):
    extra, board = seed % 4, laid_out(seed)
    board = replace(board, tubes=board.tubes + (Tube(4),) * extra)
    first = set_stage(board, None, extra)
    later = redraw(first, board)
    for stage in (first, later):
        frame = Rect(0, 0, WIDTH, stage.height)
        assert all(rect.clipped(frame) == rect for slot in stage.slots for rect in (slot.glass, slot.label))
        for one, other in combinations(stage.slots, 2):
            assert not one.glass.overlaps(other.glass) and not one.label.overlaps(other.label)
    order = [[[stage.slots.index(slot) for slot in row] for row in stage.rows] for stage in (first, later)]
    assert order[0] == order[1], "the later panels have another layout"
