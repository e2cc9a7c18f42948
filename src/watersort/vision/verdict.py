"""One score for a reading: the smallest of its margins, in nats. The smallest also says why it is refused."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from PIL.Image import Image

from watersort.puzzle.board import Board, Box, Cell, Rules
from watersort.puzzle.errors import Reason
from watersort.puzzle.reading import Reading
from watersort.vision import wording
from watersort.vision.boards import glass_box, to_reading
from watersort.vision.cells.crops import Fact, Kind, Row
from watersort.vision.cells.fillings import cell_costs
from watersort.vision.cells.grid import Grid
from watersort.vision.cells.network import Candidate
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.blanks import fading, unlike_other_air
from watersort.vision.colours.likelihood import centres_of
from watersort.vision.colours.signs import read_signs
from watersort.vision.hypotheses import PLAIN_MARGIN, Hypothesis, Ranking, rank

CUT_OFF = 1.5  # the least score that is trusted; docs/reading.md has the curve that it is taken from
MAX_DOUBTS = 4
SQUAT = 1.6  # height over width
USUAL_CAPACITY = 4
DULL = 1.0  # the network leans towards air by this much, as it seldom saw a tube full of a dull colour
MAX_VESSELS = 36  # more are the tiles of a menu
ABSENT = (Kind.NOTHING, Kind.SLOT)  # neither has a number in the game, so to confuse them does no harm
FAULTS = {Kind.COVERED: Reason.COVERED, Kind.CUT_OFF: Reason.CUT_OFF, Kind.MOVING: Reason.MOVING}


@dataclass(frozen=True)
class Doubt:
    margin: float
    reason: Reason
    message: str
    place: Box | None = None

    @classmethod
    def at(cls, board: Board, place: Box, margin: float, reason: Reason, text: str) -> "Doubt":
        """`text` gets the name of the tube that is nearest to the place."""
        return cls(margin, reason, text.format(tube=wording.nearest_tube(board, place)), place)


@dataclass(frozen=True)
class Verdict:
    reading: Reading
    score: float
    doubt: Doubt
    """What a refusal would say."""
    sure: tuple[bool, ...]
    """Whether each vessel is plainly there, readable or not."""

    @property
    def vessels(self) -> int:
        return len(self.reading.board.tubes)


def judge(picture: Image, survey: Survey, rules: Rules | None) -> Verdict | None:
    """None if the survey is not of a board."""
    plain = [each for each in survey.vessels if _kind_doubt(each)[0] > CUT_OFF]
    is_board = survey.tubes and max(2, len(survey.vessels) / 4) <= len(plain) <= MAX_VESSELS
    ranking = rank(survey) if is_board else None
    if ranking is None:
        return None
    best = ranking.guess
    liquids = centres_of(best.samples, best.samples.lab, best.grouping.labels)
    signs = read_signs(survey, liquids, best.room.most_colours(len(best.samples.lab)))
    holding = [tube for tube, cells in zip(survey.tubes, best.filling.filled, strict=True) if cells.any()]
    balls = float(np.mean([tube.fact(Fact.BALLS) for tube in holding]))
    reading = to_reading(picture, survey, best, signs, rules or (Rules.BALLS if balls > 0 else Rules.WATER))
    cells = _doubtful_cells(survey, ranking)

    def at(candidate: Candidate, margin: float, reason: Reason, text: str) -> Doubt:
        return Doubt.at(reading.board, glass_box(survey, candidate, survey.tubes[0]), margin, reason, text)

    doubts = [
        at(each, *_kind_doubt(each)) for each in (*(e for row in survey.rows for e in row), *survey.probes)
    ]
    doubts += [at(curtain, margin, Reason.UNSURE, wording.SIGN) for curtain, margin in signs.margins.items()]
    for axis, foot in survey.gaps:
        gap = replace(survey.tubes[0], axis=axis, foot=foot)
        doubts.append(at(gap, -0.1, Reason.MOVING, wording.GAP))
    empty = [tube for tube in survey.tubes if tube not in holding]
    unlike_air = unlike_other_air(survey, best.filling)
    for tube, faded in zip(empty, fading(survey, empty), strict=True):
        margin = float(tube.facts[Kind.TUBE] - tube.facts[Kind.COVERED] - faded)
        doubts.append(at(tube, margin, Reason.COVERED, wording.KINDS[Kind.COVERED]))
        index = survey.tubes.index(tube)
        margin = _air_margin(tube, best.filling.grid, best.filling.capacities[index]) - unlike_air[index]
        doubts.append(at(tube, float(margin), Reason.UNSURE, wording.AIR))
    doubts += [
        Doubt.at(reading.board, box, 0, Reason.UNSURE, wording.OVERLAP) for box in _overlapping(reading.board)
    ]
    if reading.board.rules is not Rules.BALLS and _is_unit_guessed(best):
        doubts.append(Doubt(0, Reason.UNSURE, wording.UNIT))
    if rules is None:
        doubts.append(Doubt(abs(balls), Reason.UNSURE, wording.RULES))
    if best.grouping.legal:
        doubts.append(Doubt(ranking.margin, Reason.UNSURE, wording.unsure(reading.board, cells)))
    else:
        doubts.append(Doubt(ranking.margin, Reason.COUNTS, wording.bad_counts(reading.board, cells)))

    score = min(PLAIN_MARGIN, *(doubt.margin for doubt in doubts))
    # A tube that is plainly covered, cut off or moving is the cause of whatever else is wrong.
    placed = [each for each in doubts if each.place and each.margin < 0]
    faults = [each for each in placed if each.reason is not Reason.UNSURE]
    doubt = min(faults or placed or doubts, key=lambda each: each.margin)
    if score < CUT_OFF:
        suspects = tuple(each.place for each in doubts if each.place and each.margin < CUT_OFF)
        reading = replace(reading, doubts=cells if ranking.margin < CUT_OFF else (), suspects=suspects)
    sure = tuple(
        each.facts[each.kind] - each.facts[list(ABSENT)].max() > 2 * CUT_OFF for each in survey.vessels
    )
    if (score < 0 or not any(sure)) and survey.height < SQUAT * survey.width:
        return None  # tiles, buttons or letters
    return Verdict(reading, score, doubt, sure)


def _kind_doubt(candidate: Candidate) -> tuple[float, Reason, str]:
    """The log-odds that a place shows what the board takes it for, against the likeliest other thing."""
    odds = dict(zip(Kind, candidate.facts.tolist(), strict=False))
    taken = (
        ABSENT
        if candidate.kind in ABSENT
        else (Kind.CURTAIN if candidate.kind is Kind.CURTAIN else Kind.TUBE,)
    )
    rival = max((kind for kind in Kind if kind not in taken), key=odds.__getitem__)
    margin = max(odds[kind] for kind in taken) - odds[rival]
    return margin, FAULTS.get(rival, Reason.UNSURE), wording.KINDS[rival]


def _is_unit_guessed(best: Hypothesis) -> bool:
    """Surfaces alone do not bear out an unusual capacity, since a tube's lowest cell may be a taller one."""
    meet = (np.diff(best.cells, axis=1) != 0) & best.filling.filled[:, 1:]
    has_icons = best.samples.points.shape[1] > 3
    return bool(not meet.any() and not has_icons and best.filling.capacities.max() != USUAL_CAPACITY)


def _overlapping(board: Board) -> list[Box]:
    """Glasses that run into one above of another capacity. Their heights cannot be trusted."""
    return [
        low.box
        for high, low in combinations(board.tubes, 2)
        if high.box and low.box and high.capacity != low.capacity
        if abs(high.box.x - low.box.x) < low.box.width / 2
        if high.box.y < low.box.y < high.box.y + high.box.height
    ]


def _air_margin(tube: Candidate, grid: Grid, capacity: int) -> float:
    """The log-odds that an empty tube is not full of a dull colour, which the counts would not notice.

    Its cells look alike, so their odds are one piece of evidence, and do not add up.
    """
    air, liquid = cell_costs([tube], grid, Row.FILLED)[:, 0, :capacity]
    return float(np.quantile(liquid - air, 0.4)) - DULL


def _doubtful_cells(survey: Survey, ranking: Ranking) -> tuple[Cell, ...]:
    """Where the rival differs; with no rival, the cells that are least like their colour or their state."""
    best = ranking.guess
    places = best.differences(ranking.rival) if ranking.rival else []
    if not places:
        costs, labels, points = best.filling.costs.copy(), best.grouping.labels, best.samples.points
        counts = np.bincount(labels)
        stray = np.linalg.norm(points - centres_of(best.samples, points, labels)[labels], axis=1)
        odd = counts % best.filling.capacities.max()
        costs[best.filling.shown] += stray / 10 + (odd > 0)[labels] + (odd == 1)[labels]
        order = np.argsort(-costs, axis=None, kind="stable")
        places = np.transpose(np.unravel_index(order, costs.shape)).tolist()
    capacities = best.filling.capacities.tolist()
    cells = (Cell(survey.vessels.index(survey.tubes[t]) + 1, min(n, capacities[t] - 1)) for t, n in places)
    return tuple(dict.fromkeys(cells))[:MAX_DOUBTS]
