"""Signs that the grid has the wrong unit or floor, although the counts agree."""

import numpy as np

from watersort.vision.arrays import length, median
from watersort.vision.canvas import WIDTH
from watersort.vision.cells import UNEVEN
from watersort.vision.contents import Contents
from watersort.vision.grid import USUAL_CAPACITY
from watersort.vision.profiles import Profiles

OFF_GRID = 0.09  # units: at 8 to a tube, one unit more would move a surface by 0.11


def shows_no_unit(contents: Contents) -> bool:
    """Whether the capacity rests on a loose fit: to tubes with no boundary, or to surfaces alone."""
    grid, capacity = contents.grid, contents.capacities.max()
    if grid.filled or not ((np.diff(contents.labels) != 0) & ~contents.cells.top[:-1]).any():
        return bool(capacity != (grid.filled or USUAL_CAPACITY))
    loose = capacity != USUAL_CAPACITY and abs(grid.floor - grid.lowest) > 0.1 * grid.unit
    return bool(loose and not contents.under_other.any())


def goes_lower(contents: Contents, profiles: Profiles) -> bool:
    """Whether the bottom layers go on, or hidden ones may lie, well below the grid."""
    cells, height = contents.cells, round(contents.grid.lowest - WIDTH / 4)
    if height < profiles.stem + 4:
        return False
    if contents.hidden.any() and height > profiles.stem + WIDTH:
        return True  # hidden cells can look like air, and there is room for some
    bottom = (cells.level == 0) & ~contents.air
    below = profiles.lab[cells.tube[bottom], height]
    from_air = length(below[:, None] - cells.lab[contents.air]).min(axis=1)
    return bool(np.mean(length(below - cells.lab[bottom]) < np.minimum(UNEVEN, from_air) / 2) > 0.5)


def is_off_grid(contents: Contents, profiles: Profiles) -> bool:
    """Whether a single colour's depths, which alone show an unusual capacity, are no whole units."""
    units = np.bincount(contents.cells.tube, contents.known)
    if len(contents.liquids) > 1 or units.sum() == USUAL_CAPACITY:
        return False
    air = median(contents.cells.lab[contents.air])
    wet = length(profiles.lab - contents.liquids) < length(profiles.lab - air)
    lines = contents.grid.line(units.astype(np.intp))
    near = np.abs(np.arange(wet.shape[1]) + 0.5 - lines[:, None]) < contents.grid.unit / 2
    depths = (near.argmax(axis=1) + (wet & near).sum(axis=1) - contents.grid.lowest) * (units > 0)
    return bool(np.abs(depths / depths.sum() * units.sum() - units).max() > OFF_GRID)
