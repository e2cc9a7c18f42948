"""What each cell looks like: its own colour, and the icon or pattern on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from watersort.vision.arrays import Bytes, Flags, Floats, Ints, length, median
from watersort.vision.cells.crops import Fact
from watersort.vision.cells.grid import Grid
from watersort.vision.cells.survey import Survey

SIDE = 16  # samples across and down a cell
SPREAD = np.linspace(-1, 1, SIDE, dtype=np.float32)
RADIUS = np.hypot(SPREAD, SPREAD[:, None])
RING = (RADIUS > 0.4) & (RADIUS < 1)  # clear of an icon's middle, a round foot and a ball's edge
REACH = 0.38  # of a cell's width and height, from its middle
TAPER = np.clip(2.5 - 2.5 * RADIUS, 0, 1)  # keeps a ball's edge and a round foot out of the icon
PLAIN = 0.6  # the mean contrast, in Lab, under which a game's cells bear no icon
MOTIF_SPREAD = 1.2  # in Lab
NOISE = 0.4  # the error in a cell's colour, as a share of its unevenness
MOTIF_FLOOR = 0.35  # keeps exactly repeated icons from being scaled without limit
VIVID = 50.0  # the chroma at which a difference counts for half
GAINS = np.geomspace(1, 2.2, 20)
BLACK = np.array([-8, 0, 0])  # about where the shades of a colour meet, in Lab
SHADE = 8.0  # the Lab distance within which samples are shades of a cell's own colour


@dataclass(frozen=True)
class Samples:
    """One row for each cell, tube by tube and bottom first."""

    lab: Floats
    points: Floats
    """What is clustered: the colour as it is perceived, then the icon or pattern."""
    noise: Floats
    """How far off a cell's colour may be, in Lab, if it is less even than the others, as under a caption."""


def sample_cells(survey: Survey, grid: Grid, cells: Flags) -> Samples:
    """`cells` says which to take, by tube and level."""
    tube, level = np.nonzero(cells)
    axis, foot = np.array([(each.axis, each.foot) for each in survey.tubes])[tube].T
    middle, unit = (grid.lines[level] + grid.lines[level + 1]) / 2, grid.lines[level + 1] - grid.lines[level]
    inner = float(np.median([each.fact(Fact.CELL_WIDTH) for each in survey.tubes]))
    glass = np.interp(middle, np.linspace(0, survey.height, len(survey.profile)), survey.profile)
    width = survey.width * np.clip(glass - 0.15, 0.5 * inner, inner)
    patches = sample_patches(survey, np.stack([axis, foot - middle], 1), REACH * np.stack([width, unit], 1))
    return describe(patches, level)


def describe(patches: Floats, levels: Ints) -> Samples:
    lab = _own_colour(patches[:, RING])
    uneven = np.quantile(length(patches[:, RING] - lab[:, None]), 0.6, axis=1)
    noise = NOISE * (uneven - 1.5 * median(uneven)).clip(0, 12)
    lit = _evenly_lit(lab, levels)
    noise += length(lit - lab) / 8
    return Samples(lit, np.concatenate([perceived(lit), _motifs(patches, lab)], axis=1), noise)


def _evenly_lit(lab: Floats, levels: Ints) -> Floats:
    """Undo the shade of a shoulder or a foot, if one gain makes a level's colours match the others'."""
    lit = lab.copy()
    for level in {levels.min(), levels.max()}:
        here = levels == level
        if min(here.sum(), (~here).sum()) >= 3:
            trials = (lab[here] - BLACK) * GAINS[:, None, None] + BLACK
            misses = np.log(2 + length(trials[:, :, None] - lab[~here]).min(axis=2)).mean(axis=1)
            if misses.min() < misses[0] - 0.45:
                lit[here] = trials[misses.argmin()]
    return lit


def perceived(lab: Floats) -> Floats:
    """Lab with its chroma compressed: it overstates the differences between vivid colours."""
    chroma = length(lab[:, 1:])[:, None] + 1e-3
    return np.concatenate([lab[:, :1], lab[:, 1:] * VIVID * np.log1p(chroma / VIVID) / chroma], axis=1)


def _motifs(patches: Floats, lab: Floats) -> Floats:
    """The main components of each cell's low-frequency spectrum, which stays the same when an icon shifts.

    They are scaled to vary as little within one liquid as its colour does, and are zero in a plain game,
    where they would show only a caption or a glint.
    """
    marks = (patches[..., 0] - lab[:, :1, None]) * TAPER
    streaks = marks.mean(axis=1, keepdims=True) * TAPER / TAPER.mean(axis=0).clip(1e-3)  # the glass's shine
    if median(np.abs(marks - streaks).mean(axis=(1, 2))) < PLAIN or len(lab) < 4:
        return np.zeros((len(lab), 0))
    spectrum = np.abs(np.fft.rfft2(marks))[:, [0, 1, 2, 3, -3, -2, -1], :4].reshape(len(lab), -1)
    features = np.c_[spectrum[:, 1:], marks.sum(axis=(1, 2))] / TAPER.sum()
    features -= features.mean(axis=0)
    components = features @ np.linalg.svd(features, full_matrices=False)[2][:5].T
    most_alike = (length(lab[:, None] - lab) + np.diag(np.full(len(lab), np.inf))).argmin(axis=1)
    noise = np.quantile(length(components - components[most_alike]), 0.6)
    return np.asarray(components * MOTIF_SPREAD / (MOTIF_FLOOR + noise))


def sample_patches(survey: Survey, middles: Floats, reaches: Floats, side: int = SIDE) -> Floats:
    """Lab colours by patch, row and column."""
    xs, ys = (middles.T - 0.5)[..., None] + reaches.T[..., None] * np.linspace(-1, 1, side)
    map_x, map_y = (
        each.reshape(len(xs), -1).astype(np.float32)
        for each in np.broadcast_arrays(xs[:, None], ys[..., None])
    )
    rgb = cv2.remap(survey.rgb, map_x, map_y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return _to_lab(np.asarray(rgb, np.uint8)).reshape(len(xs), side, side, 3)


def _to_lab(rgb: Bytes) -> Floats:
    lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).astype(np.float32)
    result: Floats = (lab - np.array([0, 128, 128], np.float32)) * np.array([100 / 255, 1, 1], np.float32)
    return result


def _own_colour(samples: Floats) -> Floats:
    """The mode of each cell's samples, by mean shift from their median: steady on grain and highlights."""
    colour = median(samples, axis=1)
    for _ in range(2):
        weights = 1 / (1 + (length(samples - colour[:, None]) / SHADE) ** 4)
        colour = np.einsum("ns,nsc->nc", weights, samples) / weights.sum(axis=1, keepdims=True)
    return colour
