"""List what the tubes may hold, the likeliest first: capacities, levels and hidden cells, but no colours.

A cost is a negative log-probability under the network, in nats.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints
from watersort.vision.cells.crops import CropOutput, RowOutput
from watersort.vision.cells.grid import CellGrid
from watersort.vision.cells.network import Candidate
from watersort.vision.ranking import cheapest_first

INNER = np.linspace(0.25, 0.75, 5)  # the heights in a cell that are clear of a curved surface
MAX_ODDS = 9.0  # the network is never trusted further than this
HEIGHT_ERROR = 0.3  # in units: how well two glasses' heights give the difference of their capacities
MAX_MISFIT = 4.0  # a glass may be measured wrongly, or be of another shape
SAME_WIDTH = 0.1  # glasses whose widths differ by a larger share are of different shapes
MAX_SIZINGS = 6  # ways to give the tubes their capacities, on one grid
LOOKALIKE_COST = 1.0  # for reading every "?" as a colour's icon: paid once, as the errors are correlated
MAX_LOOKALIKES = 0.3  # the share of the cells that may be such a colour's


@dataclass(frozen=True)
class Filling:
    grid: CellGrid
    capacities: Ints
    filled: Flags
    """By tube and level, like `hidden` and `costs`."""
    hidden: Flags
    costs: Floats
    cost: float

    @property
    def shown(self) -> Flags:
        return self.filled & ~self.hidden

    @property
    def usual_capacity(self) -> int:
        return int(np.bincount(self.capacities).argmax())


class CellCosts(NamedTuple):
    """The cost of "no" and of "yes", by tube and level."""

    within: Floats
    """Whether the tube's capacity reaches this level."""
    filled: Floats
    hidden: Floats


def list_fillings(tubes: Sequence[Candidate], grid: CellGrid, cells: CellCosts) -> Iterator[Filling]:
    sizings = _capacities(tubes, float(grid.lines[1] - grid.lines[0]), _by_count(cells.within))
    listed = (_within(capacities, grid, cells, grid.cost + cost) for cost, capacities in sizings)
    return heapq.merge(*listed, key=lambda each: each.cost)


def _within(capacities: Ints, grid: CellGrid, cells: CellCosts, base: float) -> Iterator[Filling]:
    """The fillings of tubes of these capacities."""
    levels, hidden = np.arange(len(grid.lines) - 1), cells.hidden
    filled = np.stack([cells.filled[0], np.where(levels < capacities[:, None], cells.filled[1], np.inf)])
    by_level = _by_count(filled + np.stack([np.zeros_like(hidden[0]), hidden.min(axis=0)]))
    by_level[:, 1:] += hidden[0] - hidden.min(axis=0)  # a tube's top unit is never hidden
    below_top = levels < by_level.argmin(axis=1)[:, None] - 1
    likelier, flip_costs = hidden[1] < hidden[0], np.abs(hidden[1] - hidden[0])

    def fillings(base: float, start: Flags, flippable: Ints) -> Iterator[Filling]:
        flips = [np.array([0, flip_costs[*where]]) for where in flippable]
        for cost, choice in cheapest_first([*by_level, *flips]):
            heights, flipped = np.split(choice, [len(capacities)])
            is_filled, is_hidden = levels < heights[:, None], start.copy()
            is_hidden[*flippable[flipped == 1].T] ^= True
            is_hidden &= levels < heights[:, None] - 1
            costs = np.where(is_filled, filled[1] + np.where(is_hidden, *hidden[::-1]), filled[0])
            yield Filling(grid, capacities, is_filled, is_hidden, costs, base + cost)

    flippable, marked = np.argwhere(below_top), likelier & below_top
    listed = [fillings(base, likelier, flippable)]
    if 1 < marked.sum() <= MAX_LOOKALIKES * below_top.sum():
        cost = min(flip_costs[marked].sum(), LOOKALIKE_COST)
        listed.append(fillings(base + cost, np.zeros_like(marked), flippable[:0]))
    return heapq.merge(*listed, key=lambda each: each.cost)


def cell_costs(tubes: Sequence[Candidate], grid: CellGrid, row: RowOutput) -> Floats:
    """The cost of "no" and of "yes", by tube and level. A cell that is half one thing pays either way."""
    heights = grid.lines[:-1, None] + np.diff(grid.lines)[:, None] * INNER
    odds = np.array([np.interp(tube.foot - heights, tube.ys, tube.rows[row]) for tube in tubes])
    odds = odds.clip(-MAX_ODDS, MAX_ODDS)
    result: Floats = np.logaddexp(0, np.stack([odds, -odds])).mean(axis=3)
    return result


def capacity_margin(tubes: Sequence[Candidate], filling: Filling) -> float:
    """The least log-odds, over the tubes, that the network gives a tube's capacity against any other."""
    costs = _by_count(cell_costs(tubes, filling.grid, RowOutput.CELL))
    chosen = np.arange(costs.shape[1]) == filling.capacities[:, None]
    return float((np.where(chosen, np.inf, costs).min(axis=1) - costs[chosen]).min())


def _by_count(costs: Floats) -> Floats:
    """For each tube, the cost that "yes" holds of its lowest 0, 1, 2... cells, and of no others."""
    steps = np.pad(costs[1] - costs[0], ((0, 0), (1, 0)))
    result: Floats = costs[0].sum(axis=1, keepdims=True) + steps.cumsum(axis=1)
    return result


def _capacities(tubes: Sequence[Candidate], unit: float, by_capacity: Floats) -> list[tuple[float, Ints]]:
    """The likeliest ways to give each tube a capacity, with their costs.

    Tubes of one height have one capacity, and of two that are equally wide, the taller holds as many more
    units as it has room for. The network compares the tubes, so its errors do not add up.
    """
    heights = np.array([np.ptp(tube.glass) for tube in tubes]) / unit
    widths = np.array([tube.fact(CropOutput.GLASS_WIDTH) for tube in tubes])
    order, size = np.argsort(heights, kind="stable"), np.empty(len(tubes), np.intp)
    size[order] = np.r_[0, np.cumsum(np.diff(heights[order]) > 0.45)]
    usual, counts = size == np.bincount(size).argmax(), np.arange(1, by_capacity.shape[1])
    tables = []  # for each size: the cost of each capacity (column), given that of the usual size (row)
    for members in size == np.arange(size.max() + 1)[:, None]:
        misfit = counts - counts[:, None] - np.median(heights[members]) + np.median(heights[usual])
        misfit = np.minimum((misfit / HEIGHT_ERROR) ** 2 / 2, MAX_MISFIT)
        if (members == usual).all():
            misfit[misfit > 0] = np.inf
        elif abs(np.median(widths[members]) / np.median(widths[usual]) - 1) > SAME_WIDTH:
            misfit[:] = 0
        tables.append(misfit + by_capacity[members, 1:].mean(axis=0) / (size.max() + 1) ** 0.5)
    ranked = heapq.merge(*map(cheapest_first, map(list, np.swapaxes(tables, 0, 1))), key=lambda each: each[0])
    best = list(islice(ranked, MAX_SIZINGS))
    return [(cost, counts[choice[size]]) for cost, choice in best if cost < best[0][0] + MAX_ODDS + 1]
