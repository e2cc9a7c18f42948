"""The chance that a look's board is right, given the other looks at the same picture.

A logistic regression, which `python -m tools.training.verdict` fits on generated pictures. A look with a
fault has no chance, whatever else speaks for it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import compress, zip_longest

import numpy as np

from watersort.puzzle.board import Board, Box, Cell, pattern_of
from watersort.puzzle.errors import Reason
from watersort.puzzle.reading import Reading
from watersort.vision import wording
from watersort.vision.cells.crops import PlaceKind
from watersort.vision.doubts import PLAIN, Check
from watersort.vision.looks import Look

PLAIN_FAULT = 8.0  # in nats: a fault that another look is this sure of counts in full


@dataclass(frozen=True)
class Model:
    weights: dict[str, float]
    bias: float
    cut_off: float
    """The least chance at which a board is reported."""
    settled: float
    """The chance from which no further look is taken."""

    def chance(self, evidence: dict[str, float]) -> float:
        log_odds = self.bias + sum(weight * evidence[name] for name, weight in self.weights.items())
        return float(1 / (1 + np.exp(-log_odds)))


@cache
def fitted_model() -> Model:
    return Model(**json.loads(files(__package__).joinpath("verdict.json").read_bytes()))


@dataclass(frozen=True)
class Verdict:
    reading: Reading
    chance: float
    reason: Reason
    message: str
    """With `reason`, what a refusal would say."""


def weigh(looks: Sequence[Look], model: Model) -> Verdict:
    """The likeliest look. If it cannot be trusted, the verdict says what speaks most against it."""
    chances = [model.chance(evidence(look, looks)) if is_sound(look, looks) else 0 for look in looks]
    chance = max(chances)
    best = looks[chances.index(chance)] if chance else max(looks, key=_completeness)
    if chance >= model.cut_off:
        reading = next((look for look in _agreeing(best, looks) if look.reading.straightened), best).reading
        return Verdict(reading, chance, best.cause.reason, best.cause.message)
    board = best.reading.board
    if best.margin >= 0:
        if lacking := [box for other in looks for box in _missed(best, other)]:
            message = wording.near(wording.KINDS[PlaceKind.TUBE], board, lacking[0])
            return Verdict(replace(best.reading, suspects=tuple(lacking)), chance, Reason.UNSURE, message)
        if rivals := _rivals(best, looks):
            cells = (_first_difference(board, rivals[0].reading.board),)
            return Verdict(
                replace(best.reading, doubts=cells), chance, Reason.UNSURE, wording.unsure(board, cells)
            )
        best = min([best, *_objectors(best, looks)], key=lambda look: look.margin)
    return Verdict(best.reading, chance, best.cause.reason, best.cause.message)


def is_sound(look: Look, looks: Sequence[Look]) -> bool:
    """Whether this look may win.

    It must have no fault and no surer rival. No other look may be sure of a vessel that it lacks, or that
    the picture is upside down. Nor may more looks read one other board, or see a fault in a vessel, than
    read this board. For a plain fault in a tube that a plan would use, a tie is enough.
    """
    faults = [other.cause for other in _objectors(look, looks) if other.cause.check is Check.VESSEL]
    plain_places = [fault.place for fault in faults if fault.place and fault.margin < -PLAIN]
    plain_faults = sum(_has_tube_at(look, place) for place in plain_places)
    has_surer_rival = any(rival.margin > look.margin for rival in _rivals(look, looks))
    votes = len(_agreeing(look, looks))
    most_votes = max(len(faults), *(len(_agreeing(other, looks)) for other in looks))
    is_outvoted = has_surer_rival or most_votes > votes or plain_faults >= votes
    is_inverted = any(
        doubt.check is Check.UPRIGHT and doubt.margin < -PLAIN
        for other in looks
        if sum(other.sure) >= sum(look.sure)
        for doubt in other.doubts
    )
    lacks_vessel = any(_missed(look, other) for other in looks)
    return look.margin >= 0 and not (look.may_be_two_colours or is_outvoted or is_inverted or lacks_vessel)


def evidence(look: Look, looks: Sequence[Look]) -> dict[str, float]:
    """The model's inputs: the look's weakest margin of each kind, its risks, and what the others say."""

    def weakness(margin: float) -> float:
        return float(np.exp(-margin / PLAIN))

    def least(check: Check) -> float:
        return min((each.margin for each in look.doubts if each.check is check), default=np.inf)

    margins = {str(check): weakness(least(check)) for check in Check if check is not Check.SCREEN}
    agreeing = [other.margin for other in _agreeing(look, looks) if other is not look]
    rival = max((other.margin for other in _rivals(look, looks)), default=-np.inf)
    objection = max((-other.cause.margin for other in _objectors(look, looks)), default=0)
    others = max(1, len(looks) - 1)
    return {
        **margins,
        **look.risks,
        "weakest margin": weakness(look.margin),
        "another look agrees": 1 - weakness(max([0, *agreeing])),
        "another look reads another board": float(1 / (1 + np.exp(look.margin - rival - 1))),
        "share of looks that differ": sum(other.pattern != look.pattern for other in looks) / others,
        "another look sees a fault": min(objection / PLAIN_FAULT, 1),
    }


def _completeness(look: Look) -> tuple[int, float]:
    """A sort key for looks that all fail: the one that is sure of the most vessels gives the cause.

    Then the mildest fault counts. Plain faults are all equal, so that the earliest look is taken.
    """
    return sum(look.sure), max(look.margin, -PLAIN)


def _agreeing(look: Look, looks: Sequence[Look]) -> list[Look]:
    """The faultless looks that read this board, in the same places."""
    alike = (each for each in looks if each.pattern == look.pattern)
    return [each for each in alike if each.margin >= 0 and not _missed(look, each)]


def _rivals(look: Look, looks: Sequence[Look]) -> list[Look]:
    """The faultless looks that read another board, and lack none of this one's vessels."""
    differing = (each for each in looks if each.pattern != look.pattern)
    return [each for each in differing if each.margin >= 0 and not _missed(each, look)]


def _objectors(look: Look, looks: Sequence[Look]) -> list[Look]:
    """The looks that see a fault at some place among the same vessels."""
    faulty = (each for each in looks if each.margin < 0 and each.cause.place)
    return [each for each in faulty if len(each.sure) >= len(look.sure) and not _missed(each, look)]


def _missed(look: Look, other: Look) -> list[Box]:
    """The vessels that the other look is sure of, and that this one lacks.

    A look that has fewer vessels, most of them elsewhere, is ignored: it has matched the gaps or the buttons.
    """
    sure = [tube.box for tube in compress(other.reading.board.tubes, other.sure) if tube.box]
    lacking = [box for box in sure if not _has_tube_at(look, box)]
    return lacking if 2 * len(lacking) <= len(sure) or len(sure) > len(look.reading.board.tubes) else []


def _has_tube_at(look: Look, place: Box) -> bool:
    axis, boxes = place.x + place.width / 2, (tube.box for tube in look.reading.board.tubes if tube.box)
    return any(0 < axis - box.x < box.width and -place.height < place.y - box.y < box.height for box in boxes)


def _first_difference(board: Board, other: Board) -> Cell:
    tubes = zip(board.tubes, pattern_of(board), pattern_of(other), strict=False)
    for number, (tube, mine, theirs) in enumerate(tubes, 1):
        for level, (one, another) in enumerate(zip_longest(mine, theirs)):
            if one != another:
                return Cell(number, min(level, tube.capacity - 1))
    return Cell(len(board.tubes), 0)
