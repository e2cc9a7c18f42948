"""Undo uneven light: the glare on a photo, and the shade of a shoulder or a foot."""

import numpy as np

from watersort.vision.arrays import Floats, Ints, length, median
from watersort.vision.colours.patches import UNLIKE, to_rgb

BLACKS = np.array([[-14, 0, 0], [-2, 0, 0]])  # candidate black points in Lab: shading scales towards one
GAINS = np.geomspace(1, 2.5, 32)
PLAIN_SHADE = 0.8  # top cells that all keep less of their lightness than this prove a shade


def glare_at(places: Floats, hidden: Floats, lab: Floats, levels: Ints) -> Floats:
    """How much more light than usual falls on these places, in levels of RGB.

    Hidden cells tell, as all are drawn alike. They are given by their places in tube widths, their colours
    and their levels. A board that has none needs no such help, since its counts rule out a false shade.
    """
    light = to_rgb(lab).mean(axis=1)
    for level in np.unique(levels):
        light[levels == level] -= np.median(light[levels == level])
    weights = (1 + length(places[:, None] - hidden) ** 2) ** -2
    return np.asarray(weights @ light / weights.sum(axis=1))


def shows_shade(lightness: Floats, depths: Ints, fewest: int) -> bool:
    """Whether at least `fewest` cells are at the top of a tube, and all are much darker than lower ones."""
    if (depths == 1).sum() < fewest or not (depths > 2).any():
        return False
    lightness = lightness - BLACKS[0, 0]
    return bool(lightness[depths == 1].max() < PLAIN_SHADE * median(lightness[depths > 2]))


def evenly_lit(lab: Floats, levels: Ints, depths: Ints) -> Floats:
    """Undo the shade level by level, where a gain makes colours match others."""
    lit = lab.copy()
    steps = [(depths == depth, depths > depth) for depth in np.unique(depths)[-2::-1]]
    for here, others in [*steps, (levels == 0, levels > 0)]:
        if here.any() and others.any():
            trials = np.concatenate([(lit[here] - black) * GAINS[:, None, None] + black for black in BLACKS])
            misses = np.log(2 + length(trials[:, :, None] - lit[others]).clip(0, UNLIKE))
            costs = min((misses.min(axis=axis).sum(axis=1) for axis in (1, 2)), key=lambda each: each[0])
            if costs.min() < costs[0] - 1.2:  # about what one close match gains
                lit[here] = trials[costs.argmin()]
    return lit
