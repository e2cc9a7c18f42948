"""Tell air from liquid. Air grows down the tubes from the top cell that is most like the background."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from watersort.vision.arrays import Flags, Floats, length
from watersort.vision.cells import Cells

CLEAR = 6.0  # the Lab distance within which a cell plainly shows what is behind or above it
STEP = 10.0  # the least distance from air to a liquid
DRIFT = 22.0  # the most that air changes from one cell to the next most like it
SEEN_THROUGH = (0.0, 0.5, 0.8, 1.0)  # the shares of the background that a glass may let through


@dataclass(frozen=True)
class Air:
    cells: Flags
    step: float
    """The distance to the liquid that is most like it."""


def possible_air(cells: Cells, headroom: Floats) -> Iterator[Air]:
    """Each way to split the cells into air above and liquid below, the likeliest first.

    `headroom` is each tube's colour above its last cell, or NaN where it has none.
    """
    tops = np.flatnonzero(cells.top)
    over = np.nan_to_num(length(cells.lab - headroom[cells.tube]), nan=np.inf)
    beside = cells.lab - cells.behind
    # Some games paint air in an opaque black, white or grey.
    dull = np.minimum(length(cells.lab[:, 1:]), length(beside[:, 1:])) + 0.1 * np.abs(beside[:, 0])
    unlike = np.minimum.reduce([over, length(beside), CLEAR + dull])
    looks = np.stack([cells.lab - share * cells.behind for share in SEEN_THROUGH])
    tried = np.zeros(len(cells.tube), bool)
    limit = CLEAR if unlike[tops].min() < CLEAR else CLEAR + DRIFT
    for seed in tops[np.argsort(unlike[tops], kind="stable")]:
        if tried[seed] or unlike[seed] > limit:
            continue
        plain = np.where(over < CLEAR, over, np.inf) if over[seed] < CLEAR else np.full(len(over), np.inf)
        for air in _grown(int(seed), set(tops.tolist()), cells, looks, plain):
            tried |= air.cells
            yield air
            yield from _reclaimed(cells, air)


def _grown(seed: int, frontier: set[int], cells: Cells, looks: Floats, links: Floats) -> Iterator[Air]:
    """Take in the nearest cell that has only air above it, and stop over wherever the next is a leap."""
    air = np.zeros(len(links), bool)
    cell, widest = seed, 0.0
    while widest < DRIFT:
        air[cell] = True
        frontier.remove(cell)
        if cells.level[cell] > 0:
            frontier.add(cell - 1)
        if not frontier:
            return
        links = np.minimum(links, length(looks - looks[:, cell, None]).min(axis=0))
        cell = min(sorted(frontier), key=links.__getitem__)
        if links[cell] > max(STEP, 1.25 * widest):
            yield Air(air.copy(), float(links[cell]))
        widest = max(widest, float(links[cell]))


def _reclaimed(cells: Cells, air: Air) -> Iterator[Air]:
    """The same, less any cells that have the very colour of a liquid, as white does on a pale sky."""
    liquid = (length(cells.lab[:, None] - cells.lab[~air.cells]).min(axis=1) < CLEAR / 2) | ~air.cells
    standing = np.concatenate(
        [np.logical_and.accumulate(part) for part in np.split(liquid, np.flatnonzero(cells.top)[:-1] + 1)]
    )
    if (standing & air.cells).any() and not standing.all():
        yield Air(~standing, float(length(cells.lab[standing, None] - cells.lab[~standing]).min()))
