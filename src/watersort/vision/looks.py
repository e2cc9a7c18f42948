"""One look at a picture: the best board for one survey, with its doubts and risks."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL.Image import Image

from watersort.puzzle.board import Cell, Rules, pattern_of
from watersort.puzzle.errors import Reason
from watersort.puzzle.reading import Reading
from watersort.vision import wording
from watersort.vision.arrays import Floats, length
from watersort.vision.boards import glass_box, to_reading
from watersort.vision.cells.crops import CropOutput, RowOutput
from watersort.vision.cells.fillings import capacity_margin, cell_costs
from watersort.vision.cells.network import FAULTS
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.covers import read_signs
from watersort.vision.colours.likelihood import centres_of
from watersort.vision.colours.lookalikes import find_lookalikes
from watersort.vision.doubts import PLAIN, Check, Doubt, doubts_by_place, is_plainly_there, kind_margin
from watersort.vision.hypotheses import Hypothesis, Ranking, rank
from watersort.vision.screens import screen_fault, upright_margin

MAX_DOUBTS = 4
SQUAT = 1.6  # height over width, under which shapes are more often tiles, buttons or letters
USUAL_CAPACITY = 4
MAX_VESSELS = 36  # more are the tiles of a menu
MIXED_ICONS = 1.5  # times as far from their centre as usual: one colour's icons are then of two kinds
MIN_ICON_STRAY = 0.2  # added to the usual distance, which is 0 where icons repeat exactly


@dataclass(frozen=True)
class Look:
    reading: Reading
    """Its `doubts` and `suspects` are what a refusal would mark."""
    doubts: list[Doubt]
    risks: dict[str, float]
    """Further inputs to the verdict, each from 0 to 1. A higher one makes a misread likelier."""
    sure: list[bool]
    """Whether each vessel is plainly there, readable or not."""
    may_be_two_colours: bool = False
    """A colour that fills several tubes may be two. The look then cannot win, but counts against others."""

    @cached_property
    def margin(self) -> float:
        return min(doubt.margin for doubt in self.doubts)

    @cached_property
    def pattern(self) -> Hashable:
        """The same for all looks that read one board, whatever they call its colours."""
        return pattern_of(self.reading.board)

    @cached_property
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
    plain = sum(kind_margin(each)[0] > PLAIN / 2 for each in survey.vessels)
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
    lookalikes = [] if best.room.checks_every_cell else find_lookalikes(survey, best.filling, best.cells)
    board, cells = reading.board, _as_cells(survey, best, lookalikes or _doubtful_places(ranking))

    doubts = []
    for place, doubt in doubts_by_place(survey, best, signs):
        box = glass_box(survey, place, survey.tubes[0])
        doubts.append(replace(doubt, message=wording.near(doubt.message, board, box), place=box))
    doubts.append(Doubt(Check.UPRIGHT, upright_margin(survey), Reason.UNSURE, wording.UPSIDE_DOWN))
    if fault := screen_fault(survey, board):
        doubts.append(Doubt(Check.SCREEN, -np.inf, *fault))
    if board.rules is not Rules.BALLS and _is_unit_guessed(best):
        doubts.append(Doubt(Check.CONTENTS, -1, Reason.UNSURE, wording.UNIT))
    if _has_mixed_icons(best):
        doubts.append(Doubt(Check.CONTENTS, -1, Reason.UNSURE, wording.MIXED_ICONS))
    if lookalikes:
        doubts.append(Doubt(Check.CONTENTS, -1, Reason.UNSURE, wording.unsure(board, cells)))
    if rules is None:
        doubts.append(Doubt(Check.RULES, abs(balls), Reason.UNSURE, wording.RULES))
    if best.grouping.legal:
        doubts.append(Doubt(Check.CONTENTS, ranking.margin, Reason.UNSURE, wording.unsure(board, cells)))
    else:
        doubts.append(Doubt(Check.CONTENTS, ranking.margin, Reason.COUNTS, wording.bad_counts(board, cells)))

    sure = [is_plainly_there(survey, vessel) for vessel in survey.vessels]
    look = Look(reading, doubts, _risks(survey, best), sure, _may_be_two_colours(ranking))
    if (look.margin < 0 or not any(sure)) and survey.height < SQUAT * survey.width:
        return None
    weak = [look.cause, *(doubt for doubt in doubts if doubt.margin < PLAIN / 2)]
    suspects = tuple(dict.fromkeys(doubt.place for doubt in weak if doubt.place))
    doubts_contents = look.may_be_two_colours or any(each.check is Check.CONTENTS for each in weak)
    cells = cells if doubts_contents else ()
    return replace(look, reading=replace(reading, doubts=cells, suspects=suspects))


def _is_unit_guessed(best: Hypothesis) -> bool:
    """With no colour boundary in sight, accept only the usual capacity: the lowest cell may be taller."""
    return bool(not best.boundaries and best.filling.capacities.max() != USUAL_CAPACITY)


def _strays(best: Hypothesis, features: Floats) -> Floats:
    """For each cell, how far these features are from those of its colour."""
    labels = best.grouping.labels
    return length(features - centres_of(best.samples, features, labels)[labels])


def _has_mixed_icons(best: Hypothesis) -> bool:
    """Whether a colour that fills several tubes may be two: its icons vary more than the others do."""
    strays, labels = _strays(best, best.samples.icons), best.grouping.labels
    most = MIXED_ICONS * (np.median(strays) + MIN_ICON_STRAY)
    repeated = np.flatnonzero(np.bincount(labels) > best.filling.capacities.max())
    return any(np.median(strays[labels == colour]) > most for colour in repeated)


def _may_be_two_colours(ranking: Ranking) -> bool:
    """Whether a colour fills several tubes without plain evidence: the counts also allow it to be two."""
    best, rival = ranking.guess, ranking.rival
    is_repeated = np.bincount(best.grouping.labels).max() > best.filling.capacities.max()
    is_split = rival and rival.grouping.labels.max() > best.grouping.labels.max()
    return bool(is_repeated and is_split and ranking.margin < PLAIN)


def _risks(survey: Survey, best: Hypothesis) -> dict[str, float]:
    """What the board leaves unexplained, and what the counts cannot confirm."""
    filling, labels, points = best.filling, best.grouping.labels, best.samples.points
    capacities, centres = filling.capacities, centres_of(best.samples, points, labels)
    differences = (centres[:, None] - centres)[np.triu_indices(len(centres), 1)]
    apart, hues_apart = (length(each).min(initial=np.inf) for each in (differences, differences[:, :3]))
    air, liquid = cell_costs(survey.tubes, filling.grid, RowOutput.FILLED)
    is_cell = np.arange(air.shape[1]) < capacities[:, None]
    unseen = bool(best.room.hidden or best.room.covered)
    # Where a colour fills several tubes, the counts would add up just as well if it were two.
    is_unchecked = not best.room.checks_every_cell or np.bincount(labels).max() > capacities.max()
    # Little room hints at an empty tube that was missed, unless there are covers, which may hide the room.
    is_cramped = (is_cell & ~filling.filled).sum() < 2 * capacities.max() and not best.room.covered
    risks = {
        "cost of the cells": filling.cost / 10,
        "cost of the least likely level": np.where(filling.filled, liquid, air)[is_cell].max() / 2,
        "cost of the counts": best.grouping.cost / 10,
        "near colours": 10 / (5 + apart) * unseen,
        "stray cell": _strays(best, points).max() / 20 * is_unchecked,
        "colours differ only by an icon": np.exp(-hues_apart / 5),
        "less than two tubes of room": is_cramped,
        "few colours": 1 / len(centres),
        "hidden cells fit one colour": 0 < best.room.hidden <= capacities.max(),
        "unsure capacity": 1 / (1 + np.exp(capacity_margin(survey.tubes, filling) / 2)),
        "unusual capacity on few boundaries": (capacities.max() != USUAL_CAPACITY)
        / (1 + best.boundaries / 3),
        "a coarser grid fits too": best.common_run > 1,
    }
    return {name: float(min(value, 1)) for name, value in risks.items()}


def _doubtful_places(ranking: Ranking) -> list[tuple[int, int]]:
    """Where the rival differs; with no rival, the cells that are least like their colour or their state."""
    best = ranking.guess
    if ranking.rival and (places := best.differences(ranking.rival)):
        return places
    costs, labels = best.filling.costs.copy(), best.grouping.labels
    strays = _strays(best, best.samples.points)
    surplus = np.bincount(labels) % best.filling.capacities.max()
    costs[best.filling.shown] += strays / 10 + (surplus > 0)[labels] + (surplus == 1)[labels]
    return sorted(np.ndindex(costs.shape), key=lambda place: -costs[place])


def _as_cells(survey: Survey, best: Hypothesis, places: list[tuple[int, int]]) -> tuple[Cell, ...]:
    """The first few of these places, which are by tube and level, in the board's own numbers."""
    capacities = best.filling.capacities.tolist()
    cells = (Cell(survey.vessels.index(survey.tubes[t]) + 1, min(n, capacities[t] - 1)) for t, n in places)
    return tuple(dict.fromkeys(cells))[:MAX_DOUBTS]
