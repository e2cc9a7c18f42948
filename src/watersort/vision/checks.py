"""Test a hypothesis: its colours must fill whole tubes, and its cells must explain the pixels."""

from dataclasses import replace

import numpy as np

from watersort.vision.air import Air
from watersort.vision.arrays import Flags, Ints, length, median
from watersort.vision.cells import UNEVEN, Cells
from watersort.vision.colours import STEADY, Groups, can_fill, evenly_lit, group_colours, perceived
from watersort.vision.contents import Contents, Fault
from watersort.vision.glyphs import DULL, find_hidden, motifs, odd_glyphs
from watersort.vision.grid import Grid
from watersort.vision.units import shows_no_unit

CLUTTER = 0.25  # the share of an air cell that confetti or a background's pattern may take
DIMMED = 30.0  # the Lab distance from black within which all liquids lie only under a dialog's shade
SURE_STEP = 13.0  # the Lab distance from air at which a colour needs no count to bear it out
TINTED = 3.0  # the Lab distance from the background at which a glass has a tint of its own


def judge(grid: Grid, cells: Cells, air: Air) -> Contents:
    """The contents if this is the air, with their first fault. They have groups if the counts agree."""
    hidden = np.zeros_like(air.cells)
    hidden[~air.cells] = find_hidden(cells.only(~air.cells))
    contents = Contents(grid, cells, air.cells, hidden, None, Fault.COUNTS)
    if not contents.known.any():
        return replace(contents, hidden=np.zeros_like(hidden))
    groups = _group(cells.only(contents.known), contents.capacities.tolist(), int(hidden.sum()))
    if groups is None or (not hidden.any() and _is_no_level(groups, contents.capacities)):
        return contents
    if find_hidden(cells.only(air.cells)).any():
        return contents
    contents = replace(contents, groups=groups, fault=None)

    uneven = (cells.unevenness(contents.labels) > UNEVEN) | (contents.surface & hidden) | _cluttered(contents)
    uneven[hidden] |= odd_glyphs(cells.only(hidden))
    if len(groups.counts) == 1:  # only the surfaces show the unit, so they must lie on its lines
        uneven |= length(cells.patches[:, 3, 8:12] - cells.patches[:, -4, 8:12]).min(axis=1) > air.step / 2
    if uneven.any():
        return replace(contents, fault=Fault.UNEVEN, doubts=tuple(np.flatnonzero(uneven).tolist()))
    if shows_no_unit(contents):
        return replace(contents, fault=Fault.CAPACITY)
    buried = _buried(contents)
    if buried.any():
        return replace(contents, fault=Fault.BURIED, doubts=tuple(np.flatnonzero(buried).tolist()))
    if length(cells.lab[contents.known]).max() < DIMMED:
        return replace(contents, fault=Fault.DIMMED)
    faint = (_like_air(contents, air.step) & contents.surface) | _like_liquid(contents)
    if faint.any():
        return replace(contents, fault=Fault.AIR, doubts=tuple(np.flatnonzero(faint).tolist()))
    return contents


def _cluttered(contents: Contents) -> Flags:
    """Empty cells with more in them than confetti or the background explains."""
    cells, air = contents.cells, contents.air
    clutter = np.zeros(len(air))
    clutter[air] = cells.only(air).clutter()
    clutter[:-1] += np.minimum(clutter[:-1], clutter[1:]) * ~cells.top[:-1]  # a sign may straddle two cells
    # Where heights differ, no count bears out an empty top cell, which may be a neck.
    unbound = cells.top * (len(set(contents.capacities)) > 2) * 1.5
    result: Flags = clutter > CLUTTER / (1 + unbound)
    return result


def _buried(contents: Contents) -> Flags:
    """Cells of a dull colour that fills several tubes and tops none: hidden ones, with an unknown mark."""
    labels, known = contents.labels, contents.known
    plenty = np.bincount(labels[known]) > contents.capacities.max()
    plenty[labels[contents.surface & known]] = False
    result: Flags = np.isin(labels, np.flatnonzero(plenty & (length(contents.liquids[:, 1:]) < DULL / 2)))
    return result


def _like_air(contents: Contents, step: float) -> Flags:
    """Filled cells that may be empty ones, although the counts agree."""
    cells, air = contents.cells, contents.air
    uncounted = _unmixed(contents)
    distances = length(cells.lab[:, None] - cells.lab[air]).min(axis=1)
    faint: Flags = (distances < SURE_STEP) & (step < SURE_STEP) & (uncounted | contents.hidden.any())
    shades = cells.lab - cells.behind
    tint = np.median(shades[air], axis=0)
    faint |= uncounted & (length(shades) < min(SURE_STEP, float(length(tint))))
    if len(set(cells.tube[air])) == 1:
        # What looks most like the background and lies under nothing may be the true air.
        on_top = ~np.isin(contents.labels, contents.labels[contents.under_other])
        faint |= on_top & (length(shades) < length(tint) / 2)
        # The one tinted glass that shows air may be a faded one, and a tube of that tint the true empty one.
        stronger = (shades @ tint > 0.95 * length(shades) * length(tint)) & (length(tint) > TINTED)
        faint |= uncounted & (stronger | (distances < 1.5 * SURE_STEP))
    return faint


def _like_liquid(contents: Contents) -> Flags:
    """Empty cells that are of one colour, unlike the other air, and as many as would fill a tube."""
    cells, air = contents.cells, contents.air
    looks = np.stack([cells.lab, cells.lab - cells.behind])
    odd: Flags = air & (length(looks - median(looks[:, air], axis=1)[:, None]).min(axis=0) > SURE_STEP)
    alike = odd.sum() in contents.capacities and length(np.ptp(cells.lab[odd], axis=0)) < STEADY
    return odd & alike


def _group(cells: Cells, capacities: list[int], hidden: int) -> Groups | None:
    """By colour alone where each colour fills one tube. Otherwise icons and patterns must agree too.

    Failing both, the levels' shade is undone, which only counts of one tube to a colour can bear out.
    """
    colours = perceived(cells.lab)
    plain = group_colours(colours, cells.tube, cells.level, capacities, hidden)
    if plain and not hidden and plain.counts.max() <= max(capacities):
        return plain
    detailed = group_colours(np.hstack([colours, motifs(cells)]), cells.tube, cells.level, capacities, hidden)
    if detailed or hidden or not can_fill([], capacities, len(colours)):
        return detailed
    lit = group_colours(
        perceived(evenly_lit(cells.vivid, cells.level)), cells.tube, cells.level, capacities, 0
    )
    return lit if lit and len(lit.counts) > 2 and lit.counts.max() <= max(capacities) else None


def _is_no_level(groups: Groups, capacities: Ints) -> bool:
    """Counts that fill whole tubes, but that no game deals."""
    if len(groups.counts) == 1:
        return bool(groups.counts[0] > capacities.max())
    # A single short tube is a spare. If a colour just fills it, the rest of both is out of sight.
    short = capacities[capacities < capacities.max()]
    return len(short) == 1 and len(capacities) > 4 and short[0] in groups.counts


def _unmixed(contents: Contents) -> Flags:
    """Cells of colours that share a tube with no other. The counts agree whether they are liquid or air."""
    labels, tube = contents.labels, contents.cells.tube
    mixed = np.isin(tube, tube[contents.under_other])
    finished = ~mixed & ~np.isin(tube, tube[contents.air])
    return finished | ~np.isin(labels, labels[mixed])
