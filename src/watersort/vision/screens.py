"""Faults of the picture as a whole, in which each tube may look sound."""

from itertools import compress

import cv2
import numpy as np
from PIL import ImageOps

from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.counts import count_units
from watersort.puzzle.errors import Reason
from watersort.vision import wording
from watersort.vision.arrays import Floats
from watersort.vision.cells.crops import CropOutput
from watersort.vision.cells.network import USUAL, Candidate, look_at
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.patches import SIDE, sample_patches, to_rgb

UPRIGHT_PRIOR = 1.0  # log-odds: a board that looks the same either way up is taken as it comes
PLAINLY_UPRIGHT = 2.0
DIMMED = 0.72  # tubes with no more than this share of a nearby panel's brightness lie under a dialog
MAX_LETTERING = 0.1  # the share of such a panel that may be dark
GREY = 12  # levels by which the channels of a grey picture differ, at most
TINTED = 0.4  # a channel that reaches no more than this share of the brightest is filtered out
APART = 1.2  # two boards stand farther apart than this many times the usual step between tubes


def screen_fault(survey: Survey, board: Board) -> tuple[Reason, str] | None:
    middles = np.array([(each.axis, each.foot - survey.height / 2) for each in survey.vessels])
    reaches = np.broadcast_to((survey.width / 2, survey.height / 2), middles.shape)
    pixels = to_rgb(sample_patches(survey.rgb, middles, reaches).reshape(-1, 3))
    if _is_under_dialog(survey, pixels.reshape(len(middles), SIDE, 2, -1)):
        return Reason.COVERED, wording.DIALOG
    counts = count_units(board)
    counts.pop(HIDDEN, 0)
    repeats = max(counts.values()) > board.largest
    if _is_doubled(board, repeats=repeats):
        return Reason.UNSURE, wording.DOUBLED
    brightest = np.array([channel.max() for channel in cv2.split(survey.rgb[::4, ::4])])
    is_colourless = np.ptp(pixels, axis=1).max() < GREY or brightest.min() < TINTED * brightest.max()
    # Such a picture makes colours merge. Only counts that give each colour one whole tube rule that out.
    capacities = {tube.capacity for tube in board.tubes}
    if is_colourless and (board.has_unknown or len(capacities) > 1 or set(counts.values()) != capacities):
        return Reason.UNSURE, wording.COLOURLESS
    return None


def upright_margin(survey: Survey) -> float:
    """The log-odds that the picture is the right way up.

    The network leans one way for a whole style of tube. Where it is unsure, it is also shown the picture
    turned over, and only the difference counts.
    """

    def upright(tubes: list[Candidate]) -> float:
        return -float(np.mean([tube.fact(CropOutput.INVERTED) for tube in tubes]))

    if upright(survey.tubes) > PLAINLY_UPRIGHT:
        return UPRIGHT_PRIOR + upright(survey.tubes)
    feet = np.array([(tube.axis, survey.picture.height - tube.glass[0]) for tube in survey.tubes])
    size, found = np.array([survey.width, survey.height]), np.ones(len(feet), bool)
    turned = look_at(ImageOps.flip(survey.picture), feet, found, size, USUAL)
    return UPRIGHT_PRIOR + upright(survey.tubes) - upright(turned)


def _is_under_dialog(survey: Survey, levels: Floats) -> bool:
    """Whether the tubes are dim, and an area near them, 1.5 tubes wide and half a tube tall, is bright.

    `levels` are by tube, row and side. The darker side counts, since the dialog may touch the other.
    """
    of_tubes = float(np.quantile(levels.max(axis=(1, 3)).min(axis=1), 0.7))
    if of_tubes > DIMMED * 255:
        return False
    feet = [each.foot for each in survey.vessels]
    rows = survey.rgb[max(0, round(min(feet) - survey.height)) : round(max(feet) + survey.height)]
    bright = (DIMMED * rows.max(axis=2) > of_tubes).astype(np.float32)
    block = round(1.5 * survey.width), round(survey.height / 2)
    return bool(cv2.blur(bright, block, borderType=cv2.BORDER_CONSTANT).max() > 1 - MAX_LETTERING)


def _is_doubled(board: Board, *, repeats: bool) -> bool:
    """Whether the two halves hold the same, or are congruent, far apart and have a repeated colour."""
    places = np.array([tube.box[:3] for tube in board.tubes if tube.box])
    on_left = places[:, 0] < np.median(places[:, 0])
    left, right = places[on_left], places[~on_left]
    if len(left) != len(right) or len(left) < 2:
        return False
    steps = np.diff(left[:, 0])
    gap = right[:, 0].min() - left[:, 0].max()
    is_parted = gap > APART * steps[steps > 0].min(initial=gap)
    is_congruent = np.ptp((right - left)[:, 0]) < np.median(places[:, 2]) / 2
    halves = [[tube.layers for tube in compress(board.tubes, side)] for side in (on_left, ~on_left)]
    return bool(halves[0] == halves[1] or (is_parted and is_congruent and repeats))
