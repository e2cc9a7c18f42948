"""Read what the tubes hold: propose a grid, a capacity and the air, and keep what explains the pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from watersort.vision.air import Air, possible_air
from watersort.vision.arrays import Flags, Floats, Ints, length, middle
from watersort.vision.canvas import Canvas
from watersort.vision.cells import Cells, sample_cells
from watersort.vision.colours import (
    Groups,
    can_fill,
    evenly_lit,
    group_colours,
    nearest_groups,
    perceived,
    settled,
)
from watersort.vision.glyphs import find_hidden, motifs, out_of_line
from watersort.vision.grid import Grid, fit_grid
from watersort.vision.outline import Outline
from watersort.vision.places import Place
from watersort.vision.profiles import sample_profiles

MOST_SPARE = 2  # levels that a neck or headroom may take above the last cell
UNEVEN = 24.0  # the Lab distance between a cell's halves from which it holds two things
PLAIN = 9.0  # the Lab distance within which two samples are of one colour
CLUTTER = 0.25  # the share of an air cell that confetti or a background's pattern may take
DIMMED = 30.0  # the Lab distance from black within which all liquids lie only under a dialog's shade
SURE_STEP = 13.0  # the distance from air at which a tube of one colour cannot be an empty one


class Fault(Enum):
    COUNTS = auto()
    UNEVEN = auto()
    AIR = auto()
    CAPACITY = auto()
    DIMMED = auto()
    NO_ROOM = auto()


@dataclass(frozen=True)
class Contents:
    """One hypothesis. `groups` covers the cells that are neither air nor hidden."""

    grid: Grid
    cells: Cells
    air: Flags
    hidden: Flags
    groups: Groups | None
    fault: Fault | None = None
    doubts: tuple[int, ...] = ()

    @property
    def known(self) -> Flags:
        return ~self.air & ~self.hidden

    @cached_property
    def liquids(self) -> Floats:
        """The Lab colour of each group."""
        lab, labels = self.cells.lab[self.known], self.groups.labels if self.groups else np.zeros(0, np.intp)
        return np.array([middle(lab[labels == label]) for label in np.unique(labels)], np.float32)

    @property
    def capacities(self) -> Ints:
        return np.bincount(self.cells.tube)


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
        if len(sound) > 1 and _full_tubes(best) < 2:
            return replace(best, fault=Fault.CAPACITY)
        return replace(best, groups=best.groups and settled(best.groups))
    guess = max(found, key=lambda each: (bool(each.groups), _full_tubes(each) > 0))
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
        top = cells.level == levels[cells.tube] - spare - 1
        in_use = False
        for air in possible_air(cells, _headroom(grid, levels - spare, profiles, places)):
            if (~cells.roomy & top).any() and air.cells[top].all():
                break
            if _spills(cells, air.cells, above):
                continue
            contents = _judged(grid, cells, air)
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
    return bool((liquid | truer_air).any())


def _judged(grid: Grid, cells: Cells, air: Air) -> Contents:
    hidden = np.zeros_like(air.cells)
    hidden[~air.cells] = find_hidden(cells.only(~air.cells))
    contents = Contents(grid, cells, air.cells, hidden, None, Fault.COUNTS)
    if not contents.known.any():
        return replace(contents, hidden=np.zeros_like(hidden))
    groups = _group(cells.only(contents.known), contents.capacities.tolist(), int(hidden.sum()))
    if groups is None or (not hidden.any() and _fills_lone_short_tube(groups, contents.capacities)):
        return contents
    if find_hidden(cells.only(air.cells)).any():
        return contents
    contents = replace(contents, groups=groups, fault=None)

    surface = ~air.cells & (np.append(air.cells[1:], True) | (np.diff(cells.tube, append=-1) != 0))
    uneven = (cells.unevenness(_labels(contents)) > UNEVEN) | (surface & hidden)
    uneven[hidden] |= out_of_line(cells.only(hidden))
    uneven[air.cells] |= cells.only(air.cells).clutter() > CLUTTER
    if uneven.any():
        return replace(contents, fault=Fault.UNEVEN, doubts=tuple(np.flatnonzero(uneven)))
    if length(cells.lab[contents.known]).max() < DIMMED:
        return replace(contents, fault=Fault.DIMMED)
    faint = _like_air(contents, air.step) & surface
    if faint.any():
        return replace(contents, fault=Fault.AIR, doubts=tuple(np.flatnonzero(faint)))
    return contents


def _like_air(contents: Contents, step: float) -> Flags:
    """Filled cells that may be empty ones, although the counts agree."""
    cells, air = contents.cells, contents.air
    uncounted = _unmixed(contents)
    distances = length(cells.lab[:, None] - cells.lab[air]).min(axis=1)
    faint: Flags = (distances < SURE_STEP) & (step < SURE_STEP) & (uncounted | contents.hidden.any())
    if len(set(cells.tube[air])) == 1:
        # The one tinted glass that shows air may be a faded one, and a tube of that tint the true empty one.
        tint, shades = np.median((cells.lab - cells.behind)[air], axis=0), cells.lab - cells.behind
        stronger = (shades @ tint > 0.95 * length(shades) * length(tint)) & (length(tint) > PLAIN / 3)
        faint |= uncounted & (stronger | (distances < 1.5 * SURE_STEP))
    return faint


def _group(cells: Cells, capacities: list[int], hidden: int) -> Groups | None:
    """By colour alone where each colour fills one tube. Otherwise icons and patterns must agree too."""
    colours = perceived(cells.lab)
    plain = group_colours(colours, cells.level, capacities, hidden)
    if plain and not hidden and plain.counts.max() <= max(capacities):
        return plain
    detailed = group_colours(np.hstack([colours, motifs(cells)]), cells.level, capacities, hidden)
    if detailed or hidden or not can_fill([], capacities, len(colours)):
        return detailed
    lit = group_colours(perceived(evenly_lit(cells.vivid, cells.level)), cells.level, capacities, 0)
    return lit if lit and len(lit.counts) > 2 and lit.counts.max() <= max(capacities) else None


def _fills_lone_short_tube(groups: Groups, capacities: Ints) -> bool:
    """A single short tube is a spare. If a colour just fills it, the rest of both is out of sight."""
    short = capacities[capacities < capacities.max()]
    return len(short) == 1 and len(capacities) > 4 and short[0] in groups.counts


def _labels(contents: Contents) -> Ints:
    labels = np.where(contents.air, -1, -2 - np.arange(len(contents.air)))
    if contents.groups:
        labels[contents.known] = contents.groups.labels
    return labels


def _unmixed(contents: Contents) -> Flags:
    """Cells of colours that share a tube with no other. The counts agree whether they are liquid or air."""
    labels, tube = _labels(contents), contents.cells.tube
    under_other = np.flatnonzero((np.diff(tube) == 0) & (np.diff(labels) != 0) & (labels[1:] != -1))
    mixed = np.isin(tube, tube[under_other])
    finished = ~mixed & ~np.isin(tube, tube[contents.air])
    return finished | ~np.isin(labels, labels[mixed])


def _full_tubes(contents: Contents) -> int:
    return int((~contents.air[np.diff(contents.cells.tube, append=-1) != 0]).sum())
