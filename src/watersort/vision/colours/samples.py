"""What each cell looks like: its own colour, and the icon or pattern on it."""

from dataclasses import dataclass, replace

import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints, length, median
from watersort.vision.cells.crops import CropOutput
from watersort.vision.cells.fillings import Filling
from watersort.vision.cells.grid import CellGrid
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.light import evenly_lit, glare_at, shows_shade
from watersort.vision.colours.motifs import describe_motifs
from watersort.vision.colours.patches import (
    RADIUS,
    SIDE,
    UNLIKE,
    commonest,
    sample_patches,
    to_lab,
    to_rgb,
)

RING = (RADIUS > 0.6) & (RADIUS < 1)  # clear of an icon's middle, a round foot and a ball's edge
CORNERS = RADIUS > 1.25
MIN_CLEAR_CORNERS = 0.55  # the share of corner pixels; a curved surface alone can account for half
WHITE = np.array([100, 0, 0], np.float32)
REACH = 0.38  # of a cell's width and height, from its middle
SHARED = 0.3  # a spot that varies from cell to cell by less than this share of the usual shows no liquid
MAX_GLINT = 0.25  # the share of a cell that the median ignores by itself
NOISE = 0.4  # the error in a cell's colour, as a share of its unevenness
STONES_NOISE = 3.0  # in Lab: the error in a colour of which only a strip shows above stones
VIVID = 50.0  # the chroma at which a difference counts for half
SHADE = 8.0  # the Lab distance within which samples are shades of a cell's own colour
SHADE_COST = 8.0  # in nats: the prior against shade or, where the picture shows shade, against none
MIN_HIDDEN = 4  # fewer hidden cells do not show the glare
PLAIN_GLARE = 5.0  # in levels of RGB
GLARE_NOISE = 0.15  # the error that is left in Lab, for each level of glare that is taken off


@dataclass(frozen=True)
class Samples:
    """One row for each cell, tube by tube and bottom first."""

    lab: Floats
    points: Floats
    """What is clustered: the colour as it is perceived, then the icon or pattern."""
    noise: Floats
    """How far off a cell's colour may be, in Lab, if it is less even than the others, as under a caption."""
    glared: bool
    cost: float = 0
    """The prior against the light that these colours assume, in nats."""

    @property
    def icons(self) -> Floats:
        """The part of `points` that is not colour. It has no columns in a plain game."""
        return self.points[:, 3:]


def sample_cells(survey: Survey, filling: Filling) -> list[Samples]:
    """The cells whose colour shows."""
    shown, hidden = filling.shown, filling.hidden
    levels = np.broadcast_to(np.arange(shown.shape[1]), shown.shape)
    depths = filling.capacities[:, None] - levels
    places, reaches = cell_places(survey, filling.grid)
    patches = np.zeros((*shown.shape, SIDE, SIDE, 3), np.float32)
    patches[depths > 0] = sample_patches(survey.rgb, places[depths > 0], reaches[depths > 0])
    lightness, air = patches[:, :, RING, 0].mean(axis=2), (depths > 0) & ~filling.filled
    shaded = shows_shade(lightness[air], depths[air], 1) or shows_shade(lightness[shown], depths[shown], 3)
    for tube in np.flatnonzero(shown.sum(axis=1) == filling.capacities):
        if survey.tubes[tube].fact(CropOutput.BALLS) < 0:
            patches[tube, shown[tube]] = _without_badge(patches[tube, shown[tube]])
    stony = survey.behind_stones(shown.shape[1]) & shown
    if stony.any() and (shown & ~stony).any():
        liquids = _own_colours(patches[shown & ~stony])[0]
        patches[stony] = _above_stones(survey, places[stony], reaches[stony], liquids)[:, None, None]
    glare = np.zeros(shown.sum())
    if hidden.sum() >= MIN_HIDDEN:
        places, lab = places / survey.width, _own_colours(patches[hidden])[0]
        glare = glare_at(places[shown], places[hidden], lab, levels[hidden])
    lightings = describe(patches[shown], levels[shown], depths[shown], glare, shaded=shaded)
    return [replace(each, noise=np.hypot(each.noise, STONES_NOISE * stony[shown])) for each in lightings]


def _without_badge(patches: Floats) -> Floats:
    """A full tube's cells, less the badge that marks a finished one.

    A layer of another liquid reaches the walls. A badge leaves the corners of its cell like the others'.
    """
    colours = median(patches[:, RING], axis=1)
    liquid = median(colours)
    (odd,) = np.nonzero(length(colours - liquid) > UNLIKE)
    if len(odd) != 1 or odd[0] in (0, len(patches) - 1):
        return patches
    below, own, above = patches[odd[0] - 1 : odd[0] + 2, CORNERS]
    goes_round = np.minimum(length(own - below), length(own - above)) < SHADE
    # In a narrow neck the corners show the background, which is no sign of a badge.
    is_liquid = length(own - liquid) < np.minimum(length(own - colours[odd]), UNLIKE)
    if (goes_round & is_liquid).mean() > MIN_CLEAR_CORNERS:
        patches[odd] = patches[odd - 1]
    return patches


def _above_stones(survey: Survey, places: Floats, reaches: Floats, liquids: Floats) -> Floats:
    """The colours of bottom cells of which only the top shows.

    The liquid's surface is lighter than its side, so pixels that match another cell count for most.
    """
    middles = (places - reaches * (0, rise) for rise in (-0.6, 0.95))
    strips = (sample_patches(survey.rgb, each, reaches * (1, 0.4)) for each in middles)
    stones, tops = (strip.reshape(len(places), -1, 3) for strip in strips)
    colours = []
    for stone, top in zip(median(stones, axis=1), tops, strict=True):
        unlike_stone = (length(perceived(top) - perceived(stone[None])) / UNLIKE).clip(0, 1) ** 4
        nearest = length(top[:, None] - liquids).min(axis=1, initial=UNLIKE)
        colours.append(commonest(top, unlike_stone / (1 + nearest)))
    return np.array(colours)


def cell_places(survey: Survey, grid: CellGrid) -> tuple[Floats, Floats]:
    """By tube and level: the middle of each cell, and how far from it the cell is sampled."""
    inner = float(np.median([each.fact(CropOutput.CELL_WIDTH) for each in survey.tubes]))
    glass = np.interp(grid.middles, np.linspace(0, survey.height, len(survey.profile)), survey.profile)
    width = survey.width * np.clip(glass - 0.15, 0.5 * inner, inner)
    places = grid.cell_middles(survey.tubes)
    return places, np.broadcast_to(REACH * np.stack([width, np.diff(grid.lines)], 1), places.shape)


def describe(patches: Floats, levels: Ints, depths: Ints, glare: Floats, *, shaded: bool) -> list[Samples]:
    """The samples as seen, then with shading corrected if that differs. `depths` is 1 at a tube's top."""
    lab, noise = _own_colours(patches, _clear_of_widgets(patches))
    motifs, glared = describe_motifs(patches[..., 0], lab, depths), bool(np.ptp(glare) > PLAIN_GLARE)
    if glared:
        lab, noise = to_lab(to_rgb(lab) - glare[:, None]), np.hypot(noise, GLARE_NOISE * glare)
    plain = Samples(lab, np.c_[perceived(lab), motifs], noise, glared)
    lit = evenly_lit(lab, levels, depths)
    if (lit == lab).all():
        return [plain]
    noise = noise + length(lit - lab) / 30
    unshaded = Samples(lit, np.c_[perceived(lit), motifs], noise, glared)
    if shaded:
        return [replace(plain, cost=SHADE_COST), unshaded]
    return [plain, replace(unshaded, cost=SHADE_COST)]


def perceived(lab: Floats) -> Floats:
    """Lab with its chroma compressed: it overstates the differences between vivid colours."""
    chroma = length(lab[:, 1:])[:, None] + 1e-3
    return np.concatenate([lab[:, :1], lab[:, 1:] * VIVID * np.log1p(chroma / VIVID) / chroma], axis=1)


def _clear_of_widgets(patches: Floats) -> Flags:
    """The spots to sample. A large part that is the same on every cell is a widget, and not its colour."""
    variation = length(patches - median(patches)).mean(axis=0)
    is_shared = RING & (variation < SHARED * np.quantile(variation[RING], 0.75))
    return RING & ~is_shared if is_shared.sum() > MAX_GLINT * RING.sum() else RING


def _own_colours(patches: Floats, spots: Flags = RING) -> tuple[Floats, Floats]:
    """Each cell's colour, by mean shift from the median, which is steady on grain and stripes; and its noise.

    A cell that is much less even than the others has something over it, such as a caption. It
    gets its commonest colour, with little weight on white.
    """
    samples = patches[:, spots]
    colours = median(samples, axis=1)
    for _ in range(2):
        weights = 1 / (1 + (length(samples - colours[:, None]) / SHADE) ** 4)
        colours = np.einsum("ns,nsc->nc", weights, samples) / weights.sum(axis=1, keepdims=True)
    uneven = median(length(samples - colours[:, None]), axis=1)
    usual = 1.5 * median(uneven)
    for cell in np.flatnonzero(uneven > usual + 2):
        pixels = patches[cell].reshape(-1, 3)
        colours[cell] = commonest(pixels, (length(pixels - WHITE) / UNLIKE).clip(0.3, 1))
        uneven[cell] = np.quantile(length(pixels - colours[cell]), 0.3)
    return colours, NOISE * (uneven - usual).clip(0, UNLIKE)
