"""Try the finder's proposals in turn, on the picture or on its straightened copy, until one is trusted."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from PIL.Image import Image

from watersort.puzzle.board import Board, Rules
from watersort.puzzle.errors import Reason, UnreadableError
from watersort.puzzle.reading import Reading
from watersort.vision import wording
from watersort.vision.cells.survey import survey
from watersort.vision.straighten import NEGLIGIBLE, find_warp, unwarped, warped
from watersort.vision.tubes.proposals import propose
from watersort.vision.verdict import CUT_OFF, Verdict, judge

MAX_VERDICTS = 3  # on one picture; each further try is a chance for a spoilt board to pass


def read_picture(picture: Image, rules: Rules | None = None) -> Reading:
    """The board in an RGB picture. Raises UnreadableError unless it can be trusted."""
    verdict = best_verdict(picture, rules)
    if verdict is None:
        nothing = Reading(Board((), rules or Rules.WATER), picture)
        raise UnreadableError(wording.NO_BOARD, nothing, Reason.NO_BOARD)
    if verdict.score < CUT_OFF:
        raise UnreadableError(verdict.doubt.message, verdict.reading, verdict.doubt.reason)
    return verdict.reading


def best_verdict(picture: Image, rules: Rules | None = None) -> Verdict | None:
    """Most pictures are upright, so the likeliest proposal is tried before any tilt is measured."""
    upright = _verdicts(picture, rules)
    first = next(upright, None)
    if first and first.score >= CUT_OFF and _is_level(first.reading.board):
        return first
    straightened = None
    if (warp := find_warp(picture)) is not None and (found := _best(_verdicts(warped(picture, warp), rules))):
        straightened = replace(found, reading=unwarped(found.reading, picture, warp))
        if found.score >= CUT_OFF and not (first and first.sure > found.sure):
            return straightened
    return _best(chain([first, straightened], upright))


def _best(verdicts: Iterable[Verdict | None]) -> Verdict | None:
    """A later look must be sure of no fewer vessels, and outweigh what an earlier one saw wrong with them."""
    best = None
    for verdict in islice(filter(None, verdicts), MAX_VERDICTS):
        if best and verdict.score >= CUT_OFF and verdict.vessels <= best.vessels and best.doubt.place:
            verdict = replace(verdict, score=verdict.score + min(0, best.score))
            if verdict.score < CUT_OFF:
                continue
        if (
            best is None
            or (verdict.vessels >= best.sure and verdict.score > best.score)
            or verdict.sure > best.vessels
        ):
            best = verdict
        if best.score >= CUT_OFF:
            break
    return best


def _verdicts(picture: Image, rules: Rules | None) -> Iterator[Verdict | None]:
    for proposal in propose(picture):
        found = survey(picture, proposal)
        yield judge(picture, found, rules) if found else None


def _is_level(board: Board) -> bool:
    feet = np.array([(tube.box.x, tube.box.y + tube.box.height) for tube in board.tubes if tube.box])
    across, down = np.diff(feet, axis=0).T
    return (
        not (across > 0).any()
        or abs(float(np.median(down[across > 0] / across[across > 0]))) < 1.5 * NEGLIGIBLE
    )
