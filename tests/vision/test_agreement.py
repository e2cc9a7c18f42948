from watersort import Board, Box, Reading, Tube
from watersort.puzzle.errors import Reason
from watersort.vision.agreement import agreed
from watersort.vision.verdict import CUT_OFF, Doubt, Verdict


def look(score, places, sure=True):
    """A look at empty tubes that stand at these places of one row."""
    board = Board(tuple(Tube(4, (), Box(50 * place, 0, 30, 120)) for place in places))
    return Verdict(Reading(board), score, Doubt(score, Reason.UNSURE, "unsure"), (sure,) * len(places))


def test_looks_that_each_miss_another_tube_give_no_board():
    verdict = agreed([look(5, [0, 1, 2]), look(-0.1, [0, 1, 3])])
    assert verdict.score < CUT_OFF
    assert verdict.reading.suspects == (Box(150, 0, 30, 120),)
    assert "another tube" in verdict.doubt.message


def test_the_look_that_misses_no_tube_decides():
    assert agreed([look(5, [0, 1, 2]), look(5, [0, 1, 3]), look(4, [0, 1, 2, 3])]).vessels == 4


def test_a_tube_that_no_look_is_sure_of_is_not_missed():
    assert agreed([look(5, [0, 1, 2]), look(-1, [0, 1, 2, 3], sure=False)]).score == 5
