"""One look at a picture: the best board for one survey, and how well each part of it is borne out.

A margin is the log-odds, in nats, of what the board says against the likeliest alternative. A negative one
is a fault: the board does not explain the picture.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from itertools import compress, pairwise

import numpy as np
from PIL.Image import Image

from watersort.puzzle.board import Box, Cell, Rules, pattern_of
from watersort.puzzle.errors import Reason
from watersort.puzzle.reading import Reading
from watersort.vision import wording
from watersort.vision.arrays import length
from watersort.vision.boards import glass_box, to_reading
from watersort.vision.cells.crops import CropOutput, PlaceKind, RowOutput
from watersort.vision.cells.fillings import capacity_margin, cell_costs
from watersort.vision.cells.network import FAULTS, Candidate
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.blanks import check_air
from watersort.vision.colours.covers import is_short, read_signs, unlike_scenery
from watersort.vision.colours.likelihood import centres_of
from watersort.vision.hypotheses import Hypothesis, Ranking, rank
from watersort.vision.screens import screen_fault, upright_margin

PLAIN = 3.0  # a margin that leaves little doubt
# The log-odds needed that a tube is empty, and that one is only on offer. No count can check either.
MIN_AIR_ODDS, MIN_SLOT_ODDS = 2.0, 1.5
MAX_DOUBTS = 4
SQUAT = 1.6  # height over width, under which shapes are more often tiles, buttons or letters
USUAL_CAPACITY = 4
MAX_VESSELS = 36  # more are the tiles of a menu
# Neither has a number in the game, so to confuse them does no harm.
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


@dataclass(frozen=True)
class Look:
    reading: Reading
    """Its `doubts` and `suspects` are what a refusal would mark."""
    doubts: list[Doubt]
    risks: dict[str, float]
    """Further inputs to the verdict, each from 0 to 1. A higher one makes a misread likelier."""
    sure: list[bool]
    """Whether each vessel is plainly there, readable or not."""

    @property
    def margin(self) -> float:
        return min(doubt.margin for doubt in self.doubts)

    @cached_property
    def pattern(self) -> Hashable:
        """The same for all looks that read one board, whatever they call its colours."""
        return pattern_of(self.reading.board)

    @property
    def cause(self) -> Doubt:
        """The doubt that a refusal reports. A spoilt screen or tube comes first: it causes other faults."""
        faults = [doubt for doubt in self.doubts if doubt.margin < 0]
        of_screen = [doubt for doubt in faults if doubt.check in (Check.SCREEN, Check.UPRIGHT)]
        at_edge = [doubt for doubt in faults if doubt.reason is Reason.CUT_OFF]
        of_tubes = [doubt for doubt in faults if doubt.reason in FAULTS.values()]
        placed = [doubt for doubt in faults if doubt.place]
        others = [doubt for doubt in self.doubts if doubt.check is not Check.UPRIGHT]
        return min(of_screen or at_edge or of_tubes or placed or others, key=lambda doubt: doubt.margin)


def take_look(picture: Image, survey: Survey, rules: Rules | None) -> Look | None:
    """None if the survey is not of a board."""
    plain = sum(_kind_margin(each)[0] > PLAIN / 2 for each in survey.vessels)
    is_board = survey.tubes and plain >= 2 and len(survey.vessels) <= min(MAX_VESSELS, 4 * plain)
    ranking = rank(survey) if is_board else None
    if ranking is None:
        return None
    best = ranking.guess
    liquids = centres_of(best.samples, best.samples.lab, best.grouping.labels)
    signs = read_signs(survey, liquids, best.room.most_colours(len(best.samples.lab)))
    holding = [tube for tube, cells in zip(survey.tubes, best.filling.filled, strict=True) if cells.any()]
    balls = float(np.mean([tube.fact(CropOutput.BALLS) for tube in holding]))
    reading = to_reading(picture, survey, best, signs, rules or (Rules.BALLS if balls > 0 else Rules.WATER))
    board, cells = reading.board, _doubtful_cells(survey, ranking)

    doubts = []
    for place, doubt in _doubts_by_place(survey, best, signs.margins):
        box = glass_box(survey, place, survey.tubes[0])
        doubts.append(replace(doubt, message=wording.near(doubt.message, board, box), place=box))
    doubts.append(Doubt(Check.UPRIGHT, upright_margin(survey), Reason.UNSURE, wording.UPSIDE_DOWN))
    if fault := screen_fault(survey, board):
        doubts.append(Doubt(Check.SCREEN, -np.inf, *fault))
    if board.rules is not Rules.BALLS and _is_unit_guessed(best):
        doubts.append(Doubt(Check.CONTENTS, -1, Reason.UNSURE, wording.UNIT))
    if rules is None:
        doubts.append(Doubt(Check.RULES, abs(balls), Reason.UNSURE, wording.RULES))
    if best.grouping.legal:
        doubts.append(Doubt(Check.CONTENTS, ranking.margin, Reason.UNSURE, wording.unsure(board, cells)))
    else:
        doubts.append(Doubt(Check.CONTENTS, ranking.margin, Reason.COUNTS, wording.bad_counts(board, cells)))

    sure = [_is_plainly_there(survey, vessel) for vessel in survey.vessels]
    look = Look(reading, doubts, _risks(survey, best), sure)
    if (look.margin < 0 or not any(sure)) and survey.height < SQUAT * survey.width:
        return None
    weak = [doubt for doubt in doubts if doubt.margin < PLAIN / 2 or doubt is look.cause]
    suspects = tuple(dict.fromkeys(doubt.place for doubt in weak if doubt.place))
    cells = cells if any(doubt.check is Check.CONTENTS for doubt in weak) else ()
    return replace(look, reading=replace(reading, doubts=cells, suspects=suspects))


def _doubts_by_place(
    survey: Survey, best: Hypothesis, sign_margins: dict[Candidate, float]
) -> Iterator[tuple[Candidate, Doubt]]:
    """A margin for each claim about a place. The counts cannot check empty tubes or keys; only these do."""
    for place in (*(each for row in survey.rows for each in row), *survey.probes):
        margin, rival = _kind_margin(place)
        margin = _needing(MIN_SLOT_ODDS, margin) if place.kind is PlaceKind.SLOT else margin
        check = Check.ABSENCE if place.kind in ABSENT else Check.VESSEL
        yield place, Doubt(check, margin, FAULTS.get(rival, Reason.UNSURE), wording.KINDS[rival])
    for axis, foot in survey.gaps:
        gap = replace(survey.tubes[0], axis=axis, foot=foot)
        yield gap, Doubt(Check.ABSENCE, -0.1, Reason.MOVING, wording.GAP)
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
    for case in (each for each in survey.vessels if each.kind is PlaceKind.CASE):
        margin = unlike_scenery(survey, case)
        yield case, Doubt(Check.VESSEL, margin, Reason.UNSURE, wording.KINDS[PlaceKind.NOTHING])
    for cover in (each for each in survey.vessels if each.is_sealed and is_short(survey, each)):
        yield cover, Doubt(Check.VESSEL, -1, Reason.UNSURE, wording.SHORT_COVER)
    for curtain, margin in sign_margins.items():
        yield curtain, Doubt(Check.SIGN, margin, Reason.UNSURE, wording.SIGN)
    filling = best.filling
    unlike_air, like_liquid = check_air(survey, filling)
    if best.room.hidden or best.room.covered:  # the counts would not show a layer too many or too few
        for tube in compress(survey.tubes, like_liquid):
            yield tube, Doubt(Check.AIR, -1, Reason.UNSURE, wording.FILL_LEVEL)
    air, liquid = cell_costs(survey.tubes, filling.grid, RowOutput.FILLED)
    for index, tube in enumerate(survey.tubes):
        yield tube, Doubt(Check.STONES, abs(tube.fact(CropOutput.STONES)), Reason.COVERED, wording.STONES)
        if not filling.filled[index].any():
            # Its cells look alike, so their odds are one piece of evidence, and do not add up.
            odds = np.median((liquid - air)[index, : filling.capacities[index]]) - unlike_air[index]
            yield tube, Doubt(Check.AIR, _needing(MIN_AIR_ODDS, float(odds)), Reason.UNSURE, wording.AIR)


def _out_of_place(survey: Survey) -> Iterator[Candidate]:
    """Tubes that bear some object: a case with no neighbour to open it, and a slot between two tubes."""
    for row in survey.rows:
        places = [index for index, each in enumerate(row) if each.kind is not PlaceKind.SLOT]
        if len(places) == 1 and row[places[0]].kind is PlaceKind.CASE:
            yield row[places[0]]
        yield from (row[left + 1] for left, right in pairwise(places) if right > left + 1)


def _needing(least: float, margin: float) -> float:
    """The margin if it is above `least`. Otherwise the shortfall, which is negative and so a fault."""
    return margin if margin > least else margin - least


def _is_plainly_there(survey: Survey, vessel: Candidate) -> bool:
    may_be_scenery = vessel.kind is PlaceKind.CASE and unlike_scenery(survey, vessel) < 0
    return bool(vessel.facts[vessel.kind] - vessel.facts[ABSENT].max() > PLAIN and not may_be_scenery)


def _kind_margin(place: Candidate) -> tuple[float, PlaceKind]:
    """The log-odds that a place shows what the board takes it for, and the likeliest other thing."""
    odds = place.facts[: len(PlaceKind)].tolist()
    taken = ABSENT if place.kind in ABSENT else [place.kind]
    if place.kind in FAULTS:  # the board would be whole with a plain tube there, or with none
        taken = [PlaceKind.TUBE, *ABSENT]
    rival = max((kind for kind in PlaceKind if kind not in taken), key=odds.__getitem__)
    return max(odds[kind] for kind in taken) - odds[rival], rival


def _is_unit_guessed(best: Hypothesis) -> bool:
    """With no colour boundary in sight, accept only the usual capacity: the lowest cell may be taller."""
    has_icons = best.samples.points.shape[1] > 3
    return bool(not best.boundaries and not has_icons and best.filling.capacities.max() != USUAL_CAPACITY)


def _risks(survey: Survey, best: Hypothesis) -> dict[str, float]:
    """What the board leaves unexplained, and what the counts cannot confirm."""
    filling, labels, points = best.filling, best.grouping.labels, best.samples.points
    capacities, centres = filling.capacities, centres_of(best.samples, points, labels)
    differences = (centres[:, None] - centres)[np.triu_indices(len(centres), 1)]
    apart, hues_apart = (length(each).min(initial=np.inf) for each in (differences, differences[:, :3]))
    air, liquid = cell_costs(survey.tubes, filling.grid, RowOutput.FILLED)
    is_cell = np.arange(air.shape[1]) < capacities[:, None]
    unseen = bool(best.room.hidden or best.room.covered)
    heights = np.array([np.ptp(tube.glass) for tube in survey.tubes]) / np.diff(filling.grid.lines)[0]
    spare, empty = heights - capacities, ~filling.filled.any(axis=1)
    risks = {
        "cost of the cells": filling.cost / 10,
        "cost of the least likely level": np.where(filling.filled, liquid, air)[is_cell].max() / 2,
        "cost of the counts": best.grouping.cost / 10,
        "near colours": 10 / (5 + apart) * unseen,
        "stray cell": length(points - centres[labels]).max() / 20 * unseen,
        "colours differ only by an icon": np.exp(-hues_apart / 5),
        "less than two tubes of room": (is_cell & ~filling.filled).sum() < 2 * capacities.max(),
        "few colours": 1 / len(centres),
        "hidden cells fit one colour": 0 < best.room.hidden <= capacities.max(),
        "misfit of an empty tube": np.abs(spare - np.median(spare))[empty].max(initial=0),
        "unsure capacity": 1 / (1 + np.exp(capacity_margin(survey.tubes, filling) / 2)),
        "unusual capacity on few boundaries": (capacities.max() != USUAL_CAPACITY)
        / (1 + best.boundaries / 3),
        "a coarser grid fits too": best.common_run > 1,
    }
    return {name: float(min(value, 1)) for name, value in risks.items()}


def _doubtful_cells(survey: Survey, ranking: Ranking) -> tuple[Cell, ...]:
    """Where the rival differs; with no rival, the cells that are least like their colour or their state."""
    best = ranking.guess
    places = best.differences(ranking.rival) if ranking.rival else []
    if not places:
        costs, labels, points = best.filling.costs.copy(), best.grouping.labels, best.samples.points
        strays = length(points - centres_of(best.samples, points, labels)[labels])
        surplus = np.bincount(labels) % best.filling.capacities.max()
        costs[best.filling.shown] += strays / 10 + (surplus > 0)[labels] + (surplus == 1)[labels]
        order = np.argsort(-costs, axis=None, kind="stable")
        places = np.transpose(np.unravel_index(order, costs.shape)).tolist()
    capacities = best.filling.capacities.tolist()
    cells = (Cell(survey.vessels.index(survey.tubes[t]) + 1, min(n, capacities[t] - 1)) for t, n in places)
    return tuple(dict.fromkeys(cells))[:MAX_DOUBTS]
