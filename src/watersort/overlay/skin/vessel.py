"""The game's tube: where it can hold something, and how it looks when it is empty, on a flat ground.

The median across the tubes keeps what they all have, the glass, and drops what crosses only a few:
the scenery, a caption, a cork, a glow. The empty inside comes from the emptiest tube.
"""

import cv2
import numpy as np

from watersort.formats.names import Rgb
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.skin.samples import Floats, TubePatches

SAME_COLOUR = 24
"""A pixel within this distance of its cell's colour, in every channel, is liquid."""
MIN_GAIN, MIN_SPREAD = 0.3, 90
"""A pixel is liquid too if its regression on the cells' colours has this slope, given this much spread."""
MIN_PATCH = 0.1
"""A patch of liquid smaller than this share of a cell is noise."""
SCENERY, GLASS = 14, 34
"""A pixel this near to the background is taken for it, and one this far from it for the glass."""
CLEAR_GLASS, OPAQUE_GLASS = 30, 130
"""Glass this near to the background's colour shows all of the background, and this far from it none."""


def find_inside(samples: TubePatches, *, balls: bool) -> Pixels:
    """1 where a full tube has liquid: each level's convex hull, which closes the holes that icons leave."""
    found, unit = np.zeros(samples.patches.shape[1:3], np.uint8), samples.unit
    fullest = max(len(tube.layers) for tube in samples.tubes)
    for level, rows in enumerate(samples.rows[:fullest]):
        filled = [index for index, tube in enumerate(samples.tubes) if len(tube.layers) > level]
        area = np.s_[rows.start : rows.stop + (unit // 4 if level == 0 and not balls else 0)]
        found[area] = _is_liquid(samples.patches[filled, area], samples.colours[filled, level])
    # Drop short specks from a wall's edge or the scenery, but keep the thin, tall strip beside a highlight.
    long = cv2.morphologyEx(found, cv2.MORPH_OPEN, np.ones((5, 1)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(long, connectivity=4)
    large = (stats[:, cv2.CC_STAT_AREA] > MIN_PATCH * unit**2) | (stats[:, cv2.CC_STAT_HEIGHT] > 0.6 * unit)
    large[[0, *labels[:, 0], *labels[:, -1]]] = False  # a background that is like some cells, or a neighbour
    found = large.take(np.asarray(labels, int)).astype(np.uint8)

    inside = np.zeros_like(found)
    for level, rows in enumerate(samples.rows):
        if balls:  # all have one shape, of which a level with few colours may show only a part
            fill_hull(inside[rows], np.max([found[other] for other in samples.rows], axis=0))
        elif level < fullest:  # the hulls overlap, to close the gaps at the boundaries
            top = max(0, rows.start - unit // 2)
            fill_hull(inside[top:], found[top : rows.stop + unit // 2])
        else:
            inside[rows.start : rows.stop + unit // 2] = inside[rows.stop + unit // 2]
    return inside


def fill_hull(canvas: Pixels, mask: Pixels) -> None:
    if mask.any():
        cv2.fillConvexPoly(canvas, cv2.convexHull(cv2.findNonZero(mask)), (1,))


def _is_liquid(cells: Pixels, colours: Floats) -> Pixels:
    """For one level of several tubes. The gain is the slope of a regression of each pixel on the colours."""
    near = [
        cv2.inRange(cell, rgb - SAME_COLOUR, rgb + SAME_COLOUR)
        for cell, rgb in zip(cells, colours.astype(float), strict=True)
    ]
    liquid = cv2.morphologyEx((np.mean(near, axis=0) > 127).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    centred = colours - colours.mean(axis=0)
    variance = np.square(centred).sum()
    if len(cells) > 2 and variance > MIN_SPREAD**2:
        covariance = np.tensordot(cells.astype(np.float32), centred, ((0, 3), (0, 1)))
        liquid[covariance > MIN_GAIN * variance] = 1
    return np.asarray(liquid, np.uint8)


def empty_vessel(samples: TubePatches, hollow: Pixels, ground: Rgb) -> Pixels:
    """The empty tube on a flat ground. `hollow` is 1 where it can hold something."""
    tubes, unit = samples.tubes, samples.unit
    tallest = [index for index, tube in enumerate(tubes) if tube.capacity == len(samples.rows)]
    voters = [index for index in tallest if not tubes[index].fixed] or tallest
    nine = samples.patches[[voters[len(voters) * turn // 9] for turn in range(9)]]
    median = _median_of_three(_median_of_three(nine.reshape(3, 3, *nine.shape[1:]))).astype(np.float32)
    flat = np.array(ground, np.float32)
    vessel = flat + _opacity(median, _beside(median)[:, None]) * (median - flat)

    model = min(tallest, key=lambda i: (len(tubes[i].layers), _clutter(samples.patches[i])))
    patch, filled = (
        samples.patches[model].astype(np.float32),
        max(len(tubes[model].layers), tubes[model].fixed),
    )
    lowest = samples.rows[filled].stop - unit // 3 if filled else len(patch)
    # Each column's usual colour keeps the highlights of an upright tube, and none of the scenery behind it.
    air = np.median(patch[samples.rows[-1].start : lowest : 2], axis=0)
    behind = _beside(patch[:lowest]).mean(axis=0)
    tint = float(np.linalg.norm(np.median(air[samples.columns], axis=0) - behind))
    shift = (flat - behind) * float(np.interp(tint, (CLEAR_GLASS, OPAQUE_GLASS), (1, 0)))

    # The other tubes' liquid bleeds into their walls, and its surface rises behind their lips.
    stained = np.asarray(cv2.dilate(hollow, np.ones((7, 7), np.uint8)), np.bool_)
    stained[: -(unit // 3)] |= stained[unit // 3 :].copy()
    stained[lowest:] = False
    # Take those pixels from the emptiest tube only where it is nearer to the air's colour than the median is.
    stained &= _difference(patch, air) < _difference(median, air)
    np.copyto(vessel, air + _opacity(patch, air) * (patch - air) + shift, where=stained[..., None])
    core = cv2.erode(hollow, np.ones((5, 5), np.uint8)) > 0
    core[:-4] = core[:-4] | core[4:]
    core[lowest:] = cv2.dilate(hollow, np.ones((3, 3), np.uint8))[lowest:] > 0
    np.copyto(vessel, air + shift, where=core[..., None])
    return np.asarray(vessel.clip(0, 255).round(), np.uint8)


def _median_of_three(stack: Pixels) -> Pixels:
    """Applied twice, this is Tukey's ninther: nearly the median of nine, and twenty times as fast."""
    return np.asarray(np.minimum(np.maximum(stack[0], stack[1:].min(axis=0)), stack[1:].max(axis=0)))


def _opacity(patch: Floats, background: Floats) -> Floats:
    """A difference matte: 0 where the patch is like this background, and 1 where it plainly is not."""
    return ((_difference(patch, background)[..., None] - SCENERY) / (GLASS - SCENERY)).clip(0, 1)


def _difference(patch: Floats, other: Floats) -> Floats:
    """In the channel where it is largest."""
    return np.asarray(np.maximum.reduce(cv2.split(np.abs(patch - other))), np.float32)


def _beside(patch: Floats) -> Floats:
    """The background's colour at each row: a gradient from the upper half's sides to the lower half's."""
    upper, lower = (np.median(half, axis=(0, 1)) for half in np.array_split(patch[:, [0, -1]], 2))
    return np.asarray(upper + (lower - upper) * np.linspace(-0.5, 1.5, len(patch))[:, None], np.float32)


def _clutter(patch: Pixels) -> float:
    return cv2.norm(patch[1:], patch[:-1], cv2.NORM_L1)
