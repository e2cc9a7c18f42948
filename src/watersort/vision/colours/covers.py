"""What the pixels say of curtains and cases: their size, and the colour that opens each curtain."""

from dataclasses import dataclass

import numpy as np

from watersort.vision.arrays import Floats, length, median
from watersort.vision.cells.crops import CropOutput, PlaceKind, RowOutput
from watersort.vision.cells.layout import LOW
from watersort.vision.cells.network import Candidate
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.likelihood import SURPLUS_COST
from watersort.vision.colours.patches import RADIUS, UNLIKE, commonest, sample_patches
from watersort.vision.colours.samples import perceived

SPREAD = 3.0  # in Lab, among the signs of one colour
MAX_UNLIKE_SIGNS = 3 * SPREAD  # a game draws all signs alike, so two that differ by more are two colours
SIGN_SHADES = (5.5, 3.3, 3.3)  # a sign is small, and shaded differently from its liquid
REACH = 0.24  # in tube widths: how far from where the network puts it a sign is looked for
UNSEEN_COST = 9.0  # in nats, for a colour that no cell shows


@dataclass(frozen=True)
class Signs:
    labels: dict[Candidate, int]
    """Each curtain's colour: an index into the liquids, followed by the new colours."""
    new_colours: Floats
    margins: dict[Candidate, float]


def read_signs(survey: Survey, liquids: Floats, most_colours: int) -> Signs:
    colours, labels, margins = liquids, {}, {}
    first_signs: dict[int, Floats] = {}  # by label
    for curtain in (each for each in survey.vessels if each.kind is PlaceKind.CURTAIN):
        sign, cloth = _sign_and_cloth(survey, curtain)[:, None]
        shades = np.where(np.arange(len(colours))[:, None] < len(liquids), SIGN_SHADES, SPREAD)
        costs = length((perceived(colours) - perceived(sign)) / shades) ** 2 / 2
        is_full = len(colours) >= most_colours
        costs = np.r_[costs, UNSEEN_COST + SURPLUS_COST * is_full]
        labels[curtain] = int(costs.argmin())
        # A colour like the cloth's may be the cloth itself, sampled beside the sign.
        unlike_cloth = float(length(sign - cloth)[0] - UNLIKE / 2) / SPREAD
        margins[curtain] = min(float(np.diff(np.sort(costs))[0]), unlike_cloth)
        first = first_signs.setdefault(labels[curtain], sign)
        if length(perceived(sign) - perceived(first))[0] > MAX_UNLIKE_SIGNS:
            margins[curtain] = -abs(margins[curtain])  # one of the two is another colour, near this one
        if labels[curtain] == len(colours):
            colours = np.concatenate([colours, sign])
            if is_full:  # no level has this colour too, so the sign or a liquid is misread
                margins[curtain] = -abs(margins[curtain])
    return Signs(labels, colours[len(liquids) :], margins)


def unlike_scenery(survey: Survey, case: Candidate) -> float:
    """The evidence in nats that a case is not pale scenery: its colour is not that above and below it."""
    own, *around = _colours_along(survey, case, np.array([0.5, 1.2, -0.2]), REACH)
    return float(length(own - np.array(around)).max() - UNLIKE) / SPREAD


def is_short(survey: Survey, cover: Candidate) -> bool:
    """Whether a curtain or a case ends below the tubes' mouths: the scenery from above shows there."""
    # The network centres its crop on a short cover, which puts that cover's foot below the others in its row.
    drops = [cover.foot - each.foot for each in survey.vessels]
    drop = max(0, float(np.median([each for each in drops if abs(each) < LOW * survey.height])))
    heights = np.array([0.2, 0.88, 1.15]) + drop / survey.height
    low, at_mouth, above = _colours_along(survey, cover, heights, REACH / 2)
    to_scenery, to_cover = float(length(at_mouth - above)), float(length(at_mouth - low))
    return to_scenery < UNLIKE / 2 < to_cover and 2 * to_scenery < to_cover


def _colours_along(survey: Survey, vessel: Candidate, heights: Floats, reach: float) -> Floats:
    """On its axis, at these shares of the tubes' height above its foot. `reach` is in tube widths."""
    middles = np.array([(vessel.axis, vessel.foot - share * survey.height) for share in heights])
    patches = sample_patches(survey.rgb, middles, np.full(middles.shape, reach * survey.width))
    return median(patches.reshape(len(heights), -1, 3), axis=1)


def _sign_and_cloth(survey: Survey, curtain: Candidate) -> Floats:
    """The commonest colour around the sign's middle, with little weight on the cloth's; and the cloth's."""
    chances, width = curtain.chances(RowOutput.SIGN) ** 3, survey.width
    y = float(chances @ curtain.ys / chances.sum())
    x = curtain.axis + curtain.fact(CropOutput.RIGHT) * width
    middles = np.array([[x, y], [x, (y + curtain.foot) / 2 + REACH * width]])
    sign, cloth = sample_patches(survey.rgb, middles, np.full((2, 2), REACH * width)).reshape(2, -1, 3)
    weights = np.exp(-1.5 * RADIUS.ravel() ** 2) * (length(sign - median(cloth)) / UNLIKE).clip(0.25, 1)
    return np.array([commonest(sign, weights), median(cloth)])
