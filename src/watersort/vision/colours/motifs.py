"""Describe the icon or pattern on each cell, which tells apart two liquids of nearly one colour."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from watersort.vision.arrays import Floats, Ints, length, median
from watersort.vision.colours.patches import RADIUS, SIDE

TAPER = np.clip(2.5 - 2.5 * RADIUS, 0, 1)  # keeps a ball's edge and a round foot out of the icon
PLAIN = 0.6  # the mean contrast, in Lab, under which a game's cells bear no icon
SHINE = 0.28  # marks are the glass's shine if those of one level differ by less than this share
MAX_SHIFT = 2  # in samples: how differently one icon may sit in two cells
FAINT = 10.0  # the norm, in Lab, under which a cell's marks are mostly noise
COMPONENTS = 20
SPREAD = 2.4  # in Lab
MIN_NOISE = 0.25  # keeps exactly repeated icons from being scaled without limit


def describe_motifs(lightness: Floats, lab: Floats, depths: Ints) -> Floats:
    """A point for each cell's icon, scaled to vary within one liquid about as colour does.

    The points are the principal components of the icons' correlations (kernel PCA). A plain game gets none,
    since there they would show only a caption or a glint.
    """
    own = lab[:, :1, None]
    marks = (lightness - own) * TAPER
    if len(lab) < 4 or _only_streaks(marks) or _only_shine(marks, own, depths):
        return np.zeros((len(lab), 0))
    variances, axes = np.linalg.eigh(_correlations(lightness))
    points = (axes * variances.clip(0) ** 0.5)[:, -COMPONENTS:]
    most_alike = (length(lab[:, None] - lab) + np.diag(np.full(len(lab), np.inf))).argmin(axis=1)
    noise = np.median(length(points - points[most_alike]))
    return np.asarray(points * SPREAD / (MIN_NOISE + noise))


def _correlations(lightness: Floats) -> Floats:
    """For each two cells, the normalised cross-correlation of their detail, at the shift that fits best."""
    shifted = np.array([_shifted_detail(cell) for cell in lightness]) * TAPER
    shifted = shifted.reshape(len(lightness), -1, SIDE * SIDE)  # by cell, shift and sample
    shifted /= np.hypot(length(shifted), FAINT)[..., None]
    unshifted = shifted[:, shifted.shape[1] // 2]
    # Not `@`: BLAS can raise a floating-point flag from the padding that it reads.
    best = np.einsum("ap,bsp->abs", unshifted, shifted).max(axis=2)
    return np.asarray(np.maximum(best, best.T))


def _shifted_detail(cell: Floats) -> Floats:
    """A cell without its smooth shading, moved by each half sample down and across."""
    detail = np.pad(cell - cv2.GaussianBlur(cell, (0, 0), SIDE / 8), MAX_SHIFT, "edge")
    doubled = np.asarray(cv2.resize(detail, None, fx=2, fy=2), np.float32)
    return sliding_window_view(doubled, (2 * SIDE, 2 * SIDE))[:, :, ::2, ::2]


def _only_streaks(marks: Floats) -> bool:
    streaks = marks.mean(axis=1, keepdims=True) * TAPER / TAPER.mean(axis=0).clip(1e-3)
    return bool(median(np.abs(marks - streaks).mean(axis=(1, 2))) < PLAIN)


def _only_shine(marks: Floats, own: Floats, depths: Ints) -> bool:
    """Whether one veil of white and black, the same in every tube, explains the marks."""
    # The lightness that a mark would add if it were white, or take away if it were black.
    reach = np.where(marks > 0, 110 - own, own + 10)
    levels = [at for depth in np.unique(depths) if (at := depths == depth).sum() > 2]
    rest = [np.abs(marks[at] - median(marks[at] / reach[at]) * reach[at]).mean(axis=(1, 2)) for at in levels]
    contrast = median(np.abs(marks).mean(axis=(1, 2)))
    return bool(rest and np.quantile(np.concatenate(rest), 0.7) < SHINE * contrast)
