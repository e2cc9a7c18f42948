"""List what the tubes may hold, the likeliest first: capacities, levels and hidden cells, but no colours.

A cost is a negative log-probability under the network, in nats.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints
from watersort.vision.cells.crops import Row
from watersort.vision.cells.grid import Grid
from watersort.vision.cells.network import Candidate
from watersort.vision.ranking import cheapest_first

INNER = np.linspace(0.25, 0.75, 5)  # the heights in a cell that are clear of a curved surface
MAX_ODDS = 9.0  # the network is never trusted further than this


@dataclass(frozen=True)
class Filling:
    grid: Grid
    capacities: Ints
    filled: Flags
    """By tube and level, like `hidden` and `costs`."""
    hidden: Flags
    costs: Floats
    cost: float

    @property
    def shown(self) -> Flags:
        return self.filled & ~self.hidden


class CellCosts(NamedTuple):
    """Each holds the cost of "no" and of "yes", by tube and level."""

    within: Floats
    """Whether the tube's capacity reaches this level."""
    filled: Floats
    hidden: Floats


def list_fillings(tubes: Sequence[Candidate], grid: Grid, cells: CellCosts) -> Iterator[Filling]:
    within, filled, hidden = cells
    levels = np.arange(len(grid.lines) - 1)
    # Tubes of one height have one capacity. The network compares them, so their errors do not add up.
    size = _sizes(tubes, float(grid.lines[1] - grid.lines[0]))
    by_capacity = [_by_count(within)[size == each].mean(axis=0)[1:] for each in range(size.max() + 1)]
    by_level = _by_count(filled + np.stack([np.zeros_like(hidden[0]), hidden.min(axis=0)]))
    by_level[:, 1:] += hidden[0] - hidden.min(axis=0)  # a top always shows
    likelier, flip_costs = hidden[1] < hidden[0], np.abs(hidden[1] - hidden[0])
    below_top = levels < by_level.argmin(axis=1)[:, None] - 1
    flippable = np.argwhere(below_top)
    flips = [np.array([0, flip_costs[*where]]) for where in flippable]

    for cost, choice in cheapest_first([*by_capacity, *by_level, *flips]):
        capacities, heights, flipped = np.split(choice, np.cumsum([len(by_capacity), len(tubes)]))
        capacities = capacities[size] + 1
        is_filled, is_hidden = levels < heights[:, None], likelier.copy()
        is_hidden[*flippable[flipped == 1].T] ^= True
        is_hidden &= levels < heights[:, None] - 1
        costs = np.where(is_filled, filled[1] + np.where(is_hidden, *hidden[::-1]), filled[0])
        yield Filling(grid, capacities, is_filled, is_hidden, costs, grid.cost + cost)


def cell_costs(tubes: Sequence[Candidate], grid: Grid, row: Row) -> Floats:
    """The cost of "no" and of "yes", by tube and level. A cell that is half one thing pays either way."""
    heights = grid.lines[:-1, None] + np.diff(grid.lines)[:, None] * INNER
    odds = np.array([np.interp(tube.foot - heights, tube.ys, tube.rows[row]) for tube in tubes])
    odds = odds.clip(-MAX_ODDS, MAX_ODDS)
    result: Floats = np.logaddexp(0, np.stack([odds, -odds])).mean(axis=3)
    return result


def _by_count(costs: Floats) -> Floats:
    """For each tube, the cost that "yes" holds of its lowest 0, 1, 2... cells, and of no others."""
    steps = np.pad(costs[1] - costs[0], ((0, 0), (1, 0)))
    result: Floats = costs[0].sum(axis=1, keepdims=True) + steps.cumsum(axis=1)
    return result


def _sizes(tubes: Sequence[Candidate], unit: float) -> Ints:
    """The same number for tubes whose glasses are about equally tall."""
    tops = np.array([np.ptp(tube.glass) for tube in tubes])
    order = np.argsort(tops, kind="stable")
    sizes = np.empty(len(tubes), np.intp)
    sizes[order] = np.r_[0, np.cumsum(np.diff(tops[order]) > 0.45 * unit)]
    return sizes
