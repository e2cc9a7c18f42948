"""Check the network against the pixels: a board's empty cells look alike, and so do its hidden ones.

On its own the network can take grey or white liquid for a tinted glass, or a faint "?" for a colour.
"""

import numpy as np

from watersort.vision.arrays import Flags, Floats, length, median
from watersort.vision.cells.crops import RowOutput
from watersort.vision.cells.fillings import CellCosts, Filling, cell_costs
from watersort.vision.cells.grid import CellGrid
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.likelihood import COLOUR_COST
from watersort.vision.colours.patches import sample_patches

FREEDOM = 10  # of the Student's t distribution of such cells
MIN_SPREAD = 2.0  # in Lab
ACROSS = np.array([0, -0.66, 0.66])  # in tube widths from the axis: a cell, and the background beside it
REACHES = np.array([(0.2, 0.2), (0.05, 0.2), (0.05, 0.2)])
AIR_RANGE = (-1.5, 10)  # nats. Liquid can be of the air's colour, and scenery can show through one tube
HIDDEN_RANGE = (-5, 6)  # glare can fall on a hidden cell
SAME_AIR = 5.0  # in Lab: the farthest that an empty tube's cells are from the most similar air in another
TOLERANCE = 0.4  # nats taken off each cell's cost, so that a large board costs no more than a small one


def checked_costs(survey: Survey, grid: CellGrid) -> CellCosts:
    within, filled, hidden = (
        cell_costs(survey.tubes, grid, row) for row in (RowOutput.CELL, RowOutput.FILLED, RowOutput.HIDDEN)
    )
    descriptors = _descriptors(survey, grid)
    is_cell, is_filled, is_hidden = (costs[1] < costs[0] for costs in (within, filled, hidden))
    clear = is_cell & ~survey.behind_stones(is_cell.shape[1])
    unlike_air = _unlikeness(descriptors[:-1], clear & ~is_filled).clip(*AIR_RANGE) * clear
    unlike_hidden = _unlikeness(descriptors, is_filled & is_hidden).clip(*HIDDEN_RANGE)
    # A grey liquid may be of the hidden cells' own colour. That counts only for a cell with their mark.
    unlike_hidden[_lacks_mark(survey, grid, is_filled & is_hidden) & (unlike_hidden < 0)] = 0
    within = within - within.min(axis=0).clip(max=TOLERANCE)
    return CellCosts(within, _weighed(filled, unlike_air), _weighed(hidden, -unlike_hidden))


def _descriptors(survey: Survey, grid: CellGrid) -> list[Floats]:
    """By tube and level: each cell's colour, its difference from the background on either side, and the
    colour of its darker half, which neither a "?", a caption nor the caption's dark outline changes."""
    places = grid.cell_middles(survey.tubes)[:, :, None] + np.outer(survey.width * ACROSS, (1, 0))
    reaches = np.broadcast_to(survey.width * REACHES, places.shape)
    patches = sample_patches(survey.rgb, places.reshape(-1, 2), reaches.reshape(-1, 2), 5)
    patches = patches.reshape(*places.shape[:3], -1, 3)
    inside, *sides = np.moveaxis(median(patches, axis=3), 2, 0)
    by_lightness = patches[:, :, 0, :, :1].argsort(axis=2)
    darker_half = np.array_split(by_lightness, 2, axis=2)[0]
    darker = median(np.take_along_axis(patches[:, :, 0], darker_half, axis=2), axis=2)
    # Such cells are of one colour, as in an opaque glass, or are the background with one tint.
    return [inside, *(inside - side for side in sides), darker]


def _lacks_mark(survey: Survey, grid: CellGrid, is_hidden: Flags) -> Flags:
    """The cells that are plain in the middle, if most of the hidden ones show a "?" there."""
    if is_hidden.sum() < 3:
        return np.zeros_like(is_hidden)
    middles = grid.cell_middles(survey.tubes).reshape(-1, 2)
    reaches = np.full(middles.shape, min(survey.width, grid.lines[1] - grid.lines[0]) / 4)
    contrasts = sample_patches(survey.rgb, middles, reaches)[..., 0].std(axis=(1, 2)).reshape(is_hidden.shape)
    return np.asarray(contrasts + 1 < 0.75 * np.quantile(contrasts[is_hidden], 0.25))


def _weighed(costs: Floats, evidence: Floats) -> Floats:
    """The costs of "no" and "yes", with the pixels' log-odds added.

    Where the pixels contradict the network, up to half of their evidence is taken off the conflict's cost.
    """
    costs = costs + np.stack([evidence, -evidence]).clip(0)
    return np.asarray(costs - np.minimum(costs.min(axis=0), TOLERANCE + np.abs(evidence) / 2))


def unlike_other_air(survey: Survey, filling: Filling) -> Floats:
    """By tube: the evidence in nats that an empty one holds something, as none of the others' air is like it.

    That air may all be just above a liquid, whose bright surface leaves only its darker half unchanged.
    """
    descriptors, levels = np.array(_descriptors(survey, filling.grid)), filling.filled.shape[1]
    air = (np.arange(levels) < filling.capacities[:, None]) & ~filling.filled & ~survey.behind_stones(levels)
    to_other_air = np.zeros(len(survey.tubes))
    for tube in np.flatnonzero(~filling.filled.any(axis=1) & air.any(axis=1)):
        others = air.copy()
        others[tube] = False
        if others.any():
            own = descriptors[:, tube][:, air[tube], None]
            to_other_air[tube] = np.median(length(own - descriptors[:, None, others]).min(axis=(0, 2)))
    return np.asarray((to_other_air - SAME_AIR).clip(0) / 1.5)


def _unlikeness(descriptors: list[Floats], members: Flags) -> Floats:
    """By tube and level, in nats: how much better any colour explains a cell than the members' does."""
    if members.sum() < 3:
        return np.zeros(members.shape)
    distances = _distances(descriptors, members)
    # A shoulder shades one level of every tube. The members there then agree with each other.
    for level in np.flatnonzero(members.sum(axis=0) > 1):
        here = _distances([each[:, level] for each in descriptors], members[:, level])
        if here[members[:, level]].max() < 2 * MIN_SPREAD:
            distances[:, level] = np.minimum(distances[:, level], here)
    return _cost(distances, MIN_SPREAD + float(np.quantile(distances[members], 0.6)))


def _distances(descriptors: list[Floats], members: Flags) -> Floats:
    return np.asarray(np.min([length(each - median(each[members])) for each in descriptors], axis=0))


def _cost(distances: Floats, spread: float) -> Floats:
    costs = (FREEDOM + 3) / 2 * np.log1p((distances / spread) ** 2 / FREEDOM) + 3 * np.log(spread)
    return np.asarray(costs - COLOUR_COST)
