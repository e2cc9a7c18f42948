"""Fit one grid of cells to all the tubes at once, from the lines that the network draws."""

from dataclasses import dataclass

import numpy as np

from watersort.vision.arrays import Floats
from watersort.vision.cells.crops import ROWS, RowOutput
from watersort.vision.cells.network import Candidate, feet_of

UNITS = np.geomspace(2.6, 26, 120)  # in rows of a crop: from 14 cells to a tube, to 1.5
LEVELS = np.arange(15)
LINE_AREA = np.pi**0.5  # the sum over the rows of one certain line, as the network is trained to draw it
LINE_WEIGHT = 0.8  # a grid's lines are not independent evidence
MIN_PROBABILITY = 0.015  # the floor on the probability that a line is present, or absent
MAX_GRIDS = 4


@dataclass(frozen=True)
class CellGrid:
    """Level n spans `lines[n]` to `lines[n + 1]`, in pixels above a tube's foot."""

    lines: Floats
    cost: float
    """In nats, against the best grid."""

    @property
    def middles(self) -> Floats:
        return (self.lines[:-1] + self.lines[1:]) / 2

    def cell_middles(self, tubes: list[Candidate]) -> Floats:
        """By tube and level: x and y in the picture."""
        return np.asarray(feet_of(tubes)[:, None] - np.outer(self.middles, (0, 1)))


def fit_grids(tubes: list[Candidate]) -> list[CellGrid]:
    """The best grids of clearly different units, the best first.

    A grid goes on above the last cell; how many cells a tube has is decided later.
    """
    step = float(tubes[0].ys[1] - tubes[0].ys[0])
    lowest = float(np.mean([tube.foot - tube.ys[-1] for tube in tubes]))
    cell = np.array([tube.chances(RowOutput.CELL)[::-1] for tube in tubes])
    # A tube votes on the lines up to its own last one.
    votes = np.clip(cell + np.roll(cell, 2, axis=1) + np.roll(cell, -2, axis=1), 0, 1) ** 2
    voted = (votes * [tube.chances(RowOutput.LINE)[::-1] for tube in tubes]).sum(axis=0)
    line = voted / (votes.sum(axis=0) + 0.02)

    # The grids to try, by unit, by the floor's offset and by level. Rows are counted from the foot.
    floor = float(np.median((1 - np.maximum.accumulate(cell, axis=1)).sum(axis=1))) - 0.5
    lines = floor + np.linspace(-1, 1, 5)[:, None] + UNITS[:, None, None] * LEVELS
    reach = np.minimum(0.3 * UNITS, 1.1 + 0.04 * UNITS)[:, None, None]
    costs = _misfit(lines, reach, line, cell.max(axis=0))

    grids, left = [], costs.min(axis=1)
    for _ in range(MAX_GRIDS):
        size = left.argmin()
        fitted = _refined(lines[size, costs[size].argmin()], line, 1.4 * float(reach[size, 0, 0]))
        grids.append(CellGrid(lowest + step * fitted[fitted < ROWS], float(left[size] - costs.min())))
        left[np.abs(np.log(UNITS / UNITS[size])) < 0.12] = np.inf
    return [grid for grid in grids if len(grid.lines) > 2]


def _misfit(lines: Floats, reach: Floats, drawn: Floats, in_tube: Floats) -> Floats:
    """Each grid's cost: for its lines that are not `drawn` within `reach`, and for those drawn between them.

    `in_tube` is each row's chance of being in a cell. No line is expected above the highest such row.
    """
    below, edges = np.r_[0, drawn.cumsum()] / LINE_AREA, np.arange(ROWS + 1) - 0.5

    def lines_between(low: Floats, high: Floats) -> Floats:
        return np.asarray(np.interp(high, edges, below) - np.interp(low, edges, below))

    below_top = np.maximum.accumulate(in_tube[::-1])[::-1]
    expected = np.interp(lines + 0.5 - reach, np.arange(ROWS), below_top, right=0)
    missing = -np.log(lines_between(lines - reach, lines + reach).clip(MIN_PROBABILITY, 1)) * expected
    others = lines_between(lines[..., :-1] + reach, lines[..., 1:] - reach)
    stray = -np.log((1 - others).clip(MIN_PROBABILITY)) * others.clip(1)
    return np.asarray(LINE_WEIGHT * (missing.sum(axis=2) + stray.sum(axis=2)))


def _refined(lines: Floats, drawn: Floats, reach: float) -> Floats:
    """Evenly spaced lines through the centroids of those that are drawn near these, by least squares."""
    near = drawn * (np.abs(np.arange(ROWS) - lines[:, None]) < reach)
    weights = near.sum(axis=1) + 0.002
    centroids = (near @ np.arange(ROWS) + 0.002 * lines) / weights
    unit, floor = np.polyfit(LEVELS, centroids, 1, w=weights**0.5)
    return np.asarray(floor + unit * LEVELS)
