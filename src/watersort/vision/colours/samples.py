"""What each cell looks like: its own colour, and the icon or pattern on it."""

from dataclasses import dataclass

import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints, length, median
from watersort.vision.cells.crops import Fact
from watersort.vision.cells.fillings import Filling
from watersort.vision.cells.grid import Grid
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.motifs import describe_motifs
from watersort.vision.colours.patches import RADIUS, sample_patches

RING = (RADIUS > 0.4) & (RADIUS < 1)  # clear of an icon's middle, a round foot and a ball's edge
REACH = 0.38  # of a cell's width and height, from its middle
NOISE = 0.4  # the error in a cell's colour, as a share of its unevenness
VIVID = 50.0  # the chroma at which a difference counts for half
SHADE = 8.0  # the Lab distance within which samples are shades of a cell's own colour
BLACKS = np.array([[-14, 0, 0], [-2, 0, 0]])  # where the shades of a colour may meet, in Lab
GAINS = np.geomspace(1, 2.5, 32)
UNLIKE = 20.0  # the Lab distance past which two cells are no match at all
SHADE_COST = 8.0  # in nats: the prior against shade, so that one pair of cells does not prove it
PLAIN_SHADE = 0.8  # cells that all keep less of their lightness than this do prove it


@dataclass(frozen=True)
class Samples:
    """One row for each cell, tube by tube and bottom first."""

    lab: Floats
    points: Floats
    """What is clustered: the colour as it is perceived, then the icon or pattern."""
    noise: Floats
    """How far off a cell's colour may be, in Lab, if it is less even than the others, as under a caption."""
    cost: float = 0
    """The prior against the light that these colours assume, in nats."""


def sample_cells(survey: Survey, filling: Filling) -> list[Samples]:
    """The cells whose colour shows."""
    depths = filling.capacities[:, None] - np.arange(filling.filled.shape[1])
    air = (depths > 0) & ~filling.filled
    patches = _patches(survey, filling.grid, filling.shown | air)
    is_air = air[filling.shown | air]
    shaded = _shows_shade(patches[is_air], depths[air], 1) or _shows_shade(
        patches[~is_air], depths[filling.shown], 3
    )
    shade_cost = 0 if shaded else SHADE_COST
    return describe(patches[~is_air], np.nonzero(filling.shown)[1], depths[filling.shown], shade_cost)


def _shows_shade(patches: Floats, depths: Ints, fewest: int) -> bool:
    """Whether there are cells at the top of a tube, and all are much darker than the usual one below."""
    if (depths == 1).sum() < fewest or not (depths > 2).any():
        return False
    lightness = patches[:, RING, 0].mean(axis=1) - BLACKS[0, 0]
    return bool(lightness[depths == 1].max() < PLAIN_SHADE * median(lightness[depths > 2]))


def _patches(survey: Survey, grid: Grid, cells: Flags) -> Floats:
    tube, level = np.nonzero(cells)
    axis, foot = np.array([(each.axis, each.foot) for each in survey.tubes])[tube].T
    middle, unit = (grid.lines[level] + grid.lines[level + 1]) / 2, grid.lines[level + 1] - grid.lines[level]
    inner = float(np.median([each.fact(Fact.CELL_WIDTH) for each in survey.tubes]))
    glass = np.interp(middle, np.linspace(0, survey.height, len(survey.profile)), survey.profile)
    width = survey.width * np.clip(glass - 0.15, 0.5 * inner, inner)
    middles, reaches = np.stack([axis, foot - middle], 1), REACH * np.stack([width, unit], 1)
    return sample_patches(survey.rgb, middles, reaches)


def describe(patches: Floats, levels: Ints, depths: Ints, shade_cost: float = SHADE_COST) -> list[Samples]:
    """As they show, and then evenly lit if that may differ. `depths` count down from each tube's top."""
    lab = _own_colour(patches[:, RING])
    uneven = np.quantile(length(patches[:, RING] - lab[:, None]), 0.6, axis=1)
    noise = NOISE * (uneven - 1.5 * median(uneven)).clip(0, 12)
    motifs = describe_motifs(patches[..., 0], lab, depths)
    plain = Samples(lab, np.c_[perceived(lab), motifs], noise)
    lit = _evenly_lit(lab, levels, depths)
    if (lit == lab).all():
        return [plain]
    return [plain, Samples(lit, np.c_[perceived(lit), motifs], noise + length(lit - lab) / 30, shade_cost)]


def perceived(lab: Floats) -> Floats:
    """Lab with its chroma compressed: it overstates the differences between vivid colours."""
    chroma = length(lab[:, 1:])[:, None] + 1e-3
    return np.concatenate([lab[:, :1], lab[:, 1:] * VIVID * np.log1p(chroma / VIVID) / chroma], axis=1)


def _evenly_lit(lab: Floats, levels: Ints, depths: Ints) -> Floats:
    """Undo the shade of a shoulder or a foot, level by level, where a gain makes colours match others."""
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


def _own_colour(samples: Floats) -> Floats:
    """The mode of each cell's samples, by mean shift from their median: steady on grain and highlights."""
    colour = median(samples, axis=1)
    for _ in range(2):
        weights = 1 / (1 + (length(samples - colour[:, None]) / SHADE) ** 4)
        colour = np.einsum("ns,nsc->nc", weights, samples) / weights.sum(axis=1, keepdims=True)
    return colour
