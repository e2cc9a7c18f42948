"""Read what the tubes hold: propose a grid, a capacity and the air, and keep what passes the checks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from watersort.vision.air import possible_air
from watersort.vision.arrays import Flags, Floats, Ints, length
from watersort.vision.canvas import Canvas
from watersort.vision.cells import UNEVEN, Cells, sample_cells
from watersort.vision.checks import judge
from watersort.vision.colours import nearest_groups, perceived, settled
from watersort.vision.contents import Contents, Fault
from watersort.vision.glyphs import find_hidden
from watersort.vision.grid import Grid, fit_grid
from watersort.vision.outline import Outline
from watersort.vision.places import Place
from watersort.vision.profiles import sample_profiles
from watersort.vision.units import goes_lower, is_off_grid

MOST_SPARE = 2  # levels that a neck or headroom may take above the last cell
PLAIN = 9.0  # the Lab distance within which two samples are of one colour


def read_contents(canvas: Canvas, outline: Outline, places: list[Place]) -> Contents | None:
    """The hypothesis with no fault, or else the likeliest, with a guess at its colours."""
    profiles = sample_profiles(canvas, outline, places)
    grid = fit_grid(profiles)
    if grid and _hidden_below(canvas, outline, places, grid):
        grid = fit_grid(profiles, by_marks=True)
    if not grid or not grid.levels_in(outline.height) or _hidden_below(canvas, outline, places, grid):
        return None
    cells = sample_cells(canvas, outline, places, grid)
    if _overflows(canvas, places, profiles.lab):
        return None
    found = list(_hypotheses(grid, cells, profiles.lab, places))
    if not found:
        nowhere = np.zeros(len(cells.tube), bool)
        found = [Contents(grid, cells, nowhere, find_hidden(cells), None, Fault.NO_ROOM)]
    sound = [each for each in found if not each.fault]
    sound = [each for each in sound if (~each.air).sum() == (~sound[0].air).sum()]
    if sound:
        # Where the counts allow several capacities, it is the one that the fullest tubes reach.
        best = sound[-1]
        unsure = len(sound) > 1 and best.full_tubes < 2
        if unsure or goes_lower(best, profiles) or is_off_grid(best, profiles):
            return replace(best, fault=Fault.CAPACITY)
        return replace(best, groups=best.groups and settled(best.groups))
    guess = max(found, key=lambda each: (bool(each.groups), each.full_tubes > 0))
    if not guess.known.any():
        return None
    return replace(guess, groups=guess.groups or nearest_groups(perceived(guess.cells.lab[guess.known])))


def _overflows(canvas: Canvas, places: list[Place], profiles: Floats) -> bool:
    """Whether the liquids go on above or below the outline, which is then not all of the glass."""
    xs = np.array([[place.axis] for place in places])
    ys = np.array([(place.top - 4, place.bottom + 3) for place in places])
    beyond = canvas.lab(xs, ys)
    within = np.array(
        [profile[[place.height - 4, 3]] for place, profile in zip(places, profiles, strict=True)]
    )
    unusual = length(beyond - np.median(beyond, axis=0)) > UNEVEN
    return bool(((length(beyond - within) < PLAIN) & unusual).mean(axis=0).max() > 0.3)


def _hidden_below(canvas: Canvas, outline: Outline, places: list[Place], grid: Grid) -> bool:
    """Hidden cells may have the colour of air, and the grid then starts above them."""
    if grid.floor < 0.7 * grid.unit:
        return False
    floor = grid.floor - grid.unit
    cells = sample_cells(canvas, outline, places, Grid(floor, grid.unit, max(2, floor)))
    return bool(find_hidden(cells.only(cells.level == 0)).any())


def _hypotheses(grid: Grid, fitting: Cells, profiles: Floats, places: list[Place]) -> Iterator[Contents]:
    """For each capacity that the glass allows, largest first, the readings up to the first that counts."""
    levels = np.bincount(fitting.tube)
    for spare in range(min(MOST_SPARE + 1, levels.min(), levels.max() - 1)):
        inside = fitting.level < levels[fitting.tube] - spare
        cells, above = fitting.only(inside), fitting.only(~inside)
        top = cells.top
        in_use = False
        for air in possible_air(cells, _headroom(grid, levels - spare, profiles, places)):
            if (~cells.roomy & top).any() and air.cells[top].all():
                break
            if _spills(cells, air.cells, above):
                continue
            contents = judge(grid, cells, air)
            yield contents
            if contents.groups:
                in_use = not air.cells[top].all()
                break
        if in_use:
            return


def _headroom(grid: Grid, levels: Ints, profiles: Floats, places: list[Place]) -> Floats:
    """The colour above each tube's last cell, where there is room and the tubes agree on it."""
    colours = np.full((len(places), 3), np.nan, np.float32)
    for index, place in enumerate(places):
        start = round(grid.floor + levels[index] * grid.unit) + 1
        rows = profiles[index, start : min(place.height - 3, start + round(grid.unit / 2))]
        if len(rows) >= 2:
            colours[index] = np.sort(rows, axis=0)[len(rows) // 2]
    seen = ~np.isnan(colours[:, 0])
    if seen.any():
        strays = length(colours - np.median(colours[seen], axis=0))
        colours[(strays > UNEVEN) | (np.median(strays[seen]) > PLAIN)] = np.nan
    return colours


def _spills(cells: Cells, air: Flags, above: Cells) -> bool:
    """Whether the glass above the last cell holds liquid, or shows that what was taken for air is not."""
    above = above.only(above.roomy)
    distances, tint = length(above.lab[:, None] - cells.lab), length(above.lab - above.behind)
    liquid = (distances[:, ~air].min(axis=1) < PLAIN) & (tint > UNEVEN)
    truer_air = (distances[:, air].min(axis=1) > UNEVEN) & (tint < PLAIN)
    foreign = above.lab[(distances[:, air].min(axis=1) > UNEVEN) & (tint > UNEVEN)]  # corks are all alike
    return bool((liquid | truer_air).any() or (length(foreign - foreign[:1]) > 2 * UNEVEN).any())
