from dataclasses import replace

import pytest

from tests.vision.stages import plain_shot
from tools.training.verdict import fit, outcome
from watersort import Board, Box, Reading, Tube
from watersort.puzzle.errors import Reason
from watersort.vision.doubts import Check, Doubt
from watersort.vision.looks import Look
from watersort.vision.reader import gather_looks
from watersort.vision.verdict import Model, evidence, fitted_model, weigh

MODEL = Model(
    {"weakest margin": -8, "another look reads another board": -8, "another look sees a fault": -8},
    bias=6,
    cut_off=0.9,
    settled=0.99,
)


def look(margin, places=(0, 1, 2), sure=True, capacity=4, reason=Reason.COVERED):
    """A look at empty tubes that stand at these places of one row, whose weakest margin is the first's."""
    board = Board(tuple(Tube(capacity, (), Box(50 * place, 0, 30, 120)) for place in places))
    doubt = Doubt(Check.VESSEL, margin, reason, "covered", board.tubes[0].box)
    return Look(Reading(board), [doubt], {}, [sure] * len(places))


def test_looks_that_each_miss_another_tube_give_no_board():
    verdict = weigh([look(5), look(-0.1, [0, 1, 3])], MODEL)
    assert verdict.chance == 0
    assert verdict.reading.suspects == (Box(150, 0, 30, 120),)
    assert "another tube" in verdict.message


def test_the_look_that_misses_no_tube_decides():
    verdict = weigh([look(5), look(5, [0, 1, 3]), look(4, [0, 1, 2, 3])], MODEL)
    assert len(verdict.reading.board.tubes) == 4
    assert verdict.chance > MODEL.cut_off


def test_a_small_look_that_is_sure_of_nothing_has_no_say():
    assert weigh([look(5), look(-1, [2, 3], sure=False)], MODEL).chance == weigh([look(5)], MODEL).chance


def test_a_fault_leaves_no_chance_whatever_the_model_says():
    assert weigh([look(-0.1)], replace(MODEL, bias=50)).chance == 0


def test_a_look_that_reads_another_board_gives_a_cell_to_check():
    verdict = weigh([look(5), look(4, capacity=3)], MODEL)
    assert verdict.chance < MODEL.cut_off
    assert (verdict.reason, verdict.reading.doubts[0].tube) == (Reason.UNSURE, 1)


def test_a_fault_that_another_look_sees_is_the_reason():
    verdict = weigh([look(3), look(-4)], MODEL)
    assert verdict.chance < MODEL.cut_off
    assert verdict.reason is Reason.COVERED


def test_the_packaged_model_weighs_only_what_the_reader_measures():
    looks = gather_looks(plain_shot().picture, None, fitted_model())
    assert set(fitted_model().weights) <= set(evidence(looks[0], looks))


def test_fitting_finds_the_input_that_foretells_a_misread_and_drops_one_that_seems_to_help():
    kinds = [({"weak": 1, "odd": 0}, False), ({"weak": 0, "odd": 1}, True), ({"weak": 0, "odd": 0}, True)]
    weights, bias = fit([[[each]] for each in kinds * 20])
    assert list(weights) == ["weak"]
    chances = [outcome([[each]], Model(weights, bias, 0.9, 0.99))[0] for each in kinds]
    assert chances == pytest.approx([0, 1, 1], abs=0.1)


def test_a_look_cannot_win_against_a_surer_one_that_reads_another_board():
    model = Model({"risk": -8}, bias=4, cut_off=0.9, settled=0.99)
    surer, other = replace(look(5), risks={"risk": 1}), replace(look(4, capacity=3), risks={"risk": 0})
    assert weigh([surer, other], model).chance < model.cut_off


@pytest.mark.parametrize("reason", [Reason.COVERED, Reason.UNSURE])
def test_one_look_that_misses_a_vessels_fault_does_not_win_against_several_that_see_it(reason):
    trusting = Model({}, bias=5, cut_off=0.9, settled=0.99)
    assert weigh([look(-2), look(3)], trusting).chance > trusting.cut_off
    verdict = weigh([look(-2, reason=reason), look(-1, reason=reason), look(3)], trusting)
    assert (verdict.chance, verdict.reason) == (0, reason)


def test_a_plain_fault_in_a_tube_of_the_board_wins_a_tie():
    trusting = Model({}, bias=5, cut_off=0.9, settled=0.99)
    assert weigh([look(-4), look(3)], trusting).chance == 0
    assert weigh([look(-4), look(3), look(3)], trusting).chance > trusting.cut_off
    # The second look takes that place for an offer, and leaves it out.
    doubted = replace(look(-4), sure=[False, True, True])
    assert weigh([doubted, look(3, [1, 2])], trusting).chance > trusting.cut_off


def test_a_tube_that_only_one_look_of_several_sees_is_not_trusted():
    trusting = Model({}, bias=5, cut_off=0.9, settled=0.99)
    assert weigh([look(3), look(3), look(1, [0, 1, 2, 3])], trusting).chance == 0
