"""How well the picture bears out each thing that a board claims about a place.

A margin is the log-odds, in nats, of the claim against the likeliest alternative. A negative one is a fault:
the board does not explain the picture. The counts cannot check empty tubes or keys; only these margins do.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import compress, pairwise

import numpy as np

from watersort.puzzle.board import Box
from watersort.puzzle.errors import Reason
from watersort.vision import wording
from watersort.vision.cells.crops import CropOutput, PlaceKind, RowOutput, cut, window
from watersort.vision.cells.fillings import cell_costs
from watersort.vision.cells.marks import has_mark
from watersort.vision.cells.network import FAULTS, Candidate
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.blanks import unlike_other_air
from watersort.vision.colours.covers import Signs, is_short, unlike_scenery
from watersort.vision.hypotheses import Hypothesis

PLAIN = 3.0  # a margin that leaves little doubt
# The least log-odds to accept: an empty tube, a locked slot, and that an empty tube is not a locked slot.
MIN_AIR_ODDS, MIN_SLOT_ODDS, MIN_OWNED_ODDS = 2.0, 1.5, 4.0
# The kinds that are left off the board. To confuse one with the other does no harm.
ABSENT = [PlaceKind.NOTHING, PlaceKind.SLOT]


class Check(StrEnum):
    """What a margin is about."""

    SCREEN = auto()  # the picture as a whole; it passes or fails
    UPRIGHT = auto()
    VESSEL = auto()  # that a tube, a curtain or a case is one, with nothing else on it
    ABSENCE = auto()  # that a place holds no tube
    STONES = auto()
    SIGN = auto()
    AIR = auto()  # that an empty tube is not full of a dull colour
    RULES = auto()
    CONTENTS = auto()  # against the next legal board, or there being none


@dataclass(frozen=True)
class Doubt:
    check: Check
    margin: float
    reason: Reason
    message: str
    place: Box | None = None


PlacedDoubts = Iterator[tuple[Candidate, Doubt]]


def doubts_by_place(survey: Survey, best: Hypothesis, signs: Signs) -> PlacedDoubts:
    yield from _about_kinds(survey)
    yield from _about_objects(survey, best)
    yield from _about_covers(survey, signs)
    yield from _about_tubes(survey, best)
    yield from _about_offers(survey, best)
    yield from _about_marks(survey, best)


def _about_kinds(survey: Survey) -> PlacedDoubts:
    """That each place holds the vessel that the board has there, or none."""
    for place in (*(each for row in survey.rows for each in row), *survey.probes):
        margin, rival = kind_margin(place)
        margin = _needing(MIN_SLOT_ODDS, margin) if place.kind is PlaceKind.SLOT else margin
        check = Check.ABSENCE if place.kind in ABSENT else Check.VESSEL
        yield place, Doubt(check, margin, FAULTS.get(rival, Reason.UNSURE), wording.KINDS[rival])
    for axis, foot in survey.gaps:
        gap = replace(survey.tubes[0], axis=axis, foot=foot)
        yield gap, Doubt(Check.ABSENCE, -0.1, Reason.MOVING, wording.GAP)


def _about_objects(survey: Survey, best: Hypothesis) -> PlacedDoubts:
    """That no foreign object is on a vessel."""
    for place in _out_of_place(survey):
        yield place, Doubt(Check.VESSEL, -PLAIN, Reason.COVERED, wording.KINDS[PlaceKind.COVERED])
    complete = set(compress(survey.tubes, best.complete))
    for vessel in survey.vessels:
        if vessel.facts[PlaceKind.MOVING] - vessel.facts[PlaceKind.COVERED] > PLAIN / 2 and vessel.is_spoilt:
            continue  # the foreign object is a stream of liquid
        # A complete tube may differ from the others by a cork or a tick.
        compared = None if vessel in complete else vessel.compared_object_odds
        margin = -2 * (vessel.object_odds if compared is None else compared)
        yield vessel, Doubt(Check.VESSEL, margin, Reason.COVERED, wording.KINDS[PlaceKind.COVERED])


def _about_covers(survey: Survey, signs: Signs) -> PlacedDoubts:
    """That a case is not scenery, that a covered tube has the usual size, and what opens a curtain."""
    for case in (each for each in survey.vessels if each.kind is PlaceKind.CASE):
        margin = unlike_scenery(survey, case)
        yield case, Doubt(Check.VESSEL, margin, Reason.UNSURE, wording.KINDS[PlaceKind.NOTHING])
    for cover in (each for each in survey.vessels if each.is_sealed and is_short(survey, each)):
        yield cover, Doubt(Check.VESSEL, -1, Reason.UNSURE, wording.SHORT_COVER)
    for curtain, margin in signs.margins.items():
        yield curtain, Doubt(Check.SIGN, margin, Reason.UNSURE, wording.SIGN)


def _about_tubes(survey: Survey, best: Hypothesis) -> PlacedDoubts:
    """That the empty cells are empty, and whether a tube has stones."""
    filling = best.filling
    unlike_air = unlike_other_air(survey, filling)
    air, liquid = cell_costs(survey.tubes, filling.grid, RowOutput.FILLED)
    for index, tube in enumerate(survey.tubes):
        yield tube, Doubt(Check.STONES, abs(tube.fact(CropOutput.STONES)), Reason.COVERED, wording.STONES)
        if not filling.filled[index].any():
            # Its cells look alike, so their odds are one piece of evidence, and do not add up.
            cell_odds = (liquid - air)[index, : filling.capacities[index]]
            odds = float(np.median(cell_odds) - unlike_air[index])
            yield tube, Doubt(Check.AIR, _needing(MIN_AIR_ODDS, odds), Reason.UNSURE, wording.AIR)


def _about_offers(survey: Survey, best: Hypothesis) -> PlacedDoubts:
    """That no empty tube is only on offer. The network gives a faint play badge little weight, so a tube
    needs plain odds, or nearly those of the other empty tubes: a mark that they all have is their glass's."""
    empty = (tube for tube, cells in zip(survey.tubes, best.filling.filled, strict=True) if not cells.any())
    odds = {tube: float(tube.facts[PlaceKind.TUBE] - tube.facts[PlaceKind.SLOT]) for tube in empty}
    for tube, own in odds.items():
        of_others = max((each for other, each in odds.items() if other is not tube), default=np.inf)
        margin = _needing(min(MIN_OWNED_ODDS, of_others - PLAIN / 2), own)
        yield tube, Doubt(Check.VESSEL, margin, Reason.UNSURE, wording.KINDS[PlaceKind.SLOT])


def _about_marks(survey: Survey, best: Hypothesis) -> PlacedDoubts:
    """That no empty tube has a mark which another of its size lacks."""
    is_empty = ~best.filling.filled.any(axis=1) & (best.filling.capacities == best.filling.usual_capacity)
    empty = [tube for tube in compress(survey.tubes, is_empty) if not tube.has_stones]
    windows = [window(tube.axis, tube.foot, survey.width, survey.height) for tube in empty]
    crops = cut(survey.picture, windows) if windows else ()
    for index, tube in enumerate(empty):
        if has_mark(crops[index], crops[index - 1]):
            yield tube, Doubt(Check.VESSEL, -PLAIN, Reason.UNSURE, wording.KINDS[PlaceKind.SLOT])


def _out_of_place(survey: Survey) -> Iterator[Candidate]:
    """Places that are likelier covered tubes: a case alone in its row, and a slot between two vessels."""
    for row in survey.rows:
        places = [index for index, each in enumerate(row) if each.kind is not PlaceKind.SLOT]
        if len(places) == 1 and row[places[0]].kind is PlaceKind.CASE:
            yield row[places[0]]
        yield from (row[left + 1] for left, right in pairwise(places) if right > left + 1)


def _needing(least: float, margin: float) -> float:
    """The margin if it is above `least`. Otherwise the shortfall, which is negative and so a fault."""
    return margin if margin > least else margin - least


def is_plainly_there(survey: Survey, vessel: Candidate) -> bool:
    may_be_scenery = vessel.kind is PlaceKind.CASE and unlike_scenery(survey, vessel) < 0
    return bool(vessel.facts[vessel.kind] - vessel.facts[ABSENT].max() > PLAIN and not may_be_scenery)


def kind_margin(place: Candidate) -> tuple[float, PlaceKind]:
    """The log-odds that a place shows what the board takes it for, and the likeliest other thing."""
    odds = place.facts[: len(PlaceKind)].tolist()
    taken = ABSENT if place.kind in ABSENT else [place.kind]
    if place.kind in FAULTS:  # the board would be whole with a plain tube there, or with none
        taken = [PlaceKind.TUBE, *ABSENT]
    rival = max((kind for kind in PlaceKind if kind not in taken), key=odds.__getitem__)
    return max(odds[kind] for kind in taken) - odds[rival], rival
