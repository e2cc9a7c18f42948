"""Describe the icon or pattern on each cell, which tells apart two liquids of nearly one colour."""

import numpy as np

from watersort.vision.arrays import Floats, Ints, length, median
from watersort.vision.colours.patches import RADIUS

TAPER = np.clip(2.5 - 2.5 * RADIUS, 0, 1)  # keeps a ball's edge and a round foot out of the icon
PLAIN = 0.6  # the mean contrast, in Lab, under which a game's cells bear no icon
SHINE = 0.28  # marks are the glass's shine if those of one level differ by less than this share
USUAL_REACH = 55.0  # `_reach` on a liquid of middle lightness; marks are scaled towards that
COMPONENTS = 12
SPREAD = 1.6  # in Lab
JITTER = 0.5  # in samples
MIN_NOISE = 0.35  # keeps exactly repeated icons from being scaled without limit


def describe_motifs(lightness: Floats, lab: Floats, depths: Ints) -> Floats:
    """The main components of each cell's spectrum, scaled to vary within one liquid about as colour does.

    A plain game gets none, since there they would show only a caption or a glint.
    """
    own = lab[:, :1, None]
    marks = (lightness - own) * TAPER
    if len(lab) < 4 or _only_streaks(marks) or _only_shine(marks, own, depths):
        return np.zeros((len(lab), 0))
    # A white icon stands out less on a pale liquid, and a black one on a dark liquid.
    marks = marks * (USUAL_REACH / _reach(marks, own)) ** 0.5
    features = _spectra(marks)
    # A drawn icon may repeat exactly, and still sit a little differently in the next row of tubes.
    jitter = JITTER * (_spectra(np.roll(marks, 1, axis=(1, 2))) - features)
    features -= features.mean(axis=0)
    most_alike = (length(lab[:, None] - lab) + np.diag(np.full(len(lab), np.inf))).argmin(axis=1)
    scatter = np.abs(features - features[most_alike]).mean(axis=0) + np.abs(jitter).mean(axis=0) + 1e-3
    weights = 1.5 / (0.5 + scatter / scatter.mean())  # a feature that is steady counts for more
    axes = weights[:, None] * np.linalg.svd(features * weights, full_matrices=False)[2][:COMPONENTS].T
    components = features @ axes
    noise = max(np.quantile(length(components - components[most_alike]), 0.75), length(jitter @ axes).mean())
    return np.asarray(components * SPREAD / (MIN_NOISE + noise))


def _reach(marks: Floats, own: Floats) -> Floats:
    """The lightness that a mark would add if it were white, or take away if it were black."""
    return np.where(marks > 0, 110 - own, own + 10)


def _spectra(marks: Floats) -> Floats:
    """Fourier features. Magnitudes stay the same when a pattern shifts; coarse phases tell a 6 from a 9."""
    spectrum = np.fft.rfft2(marks) / TAPER.sum()
    fine, coarse = (spectrum[:, np.r_[-n : n + 1], : n + 1].reshape(len(marks), -1) for n in (6, 3))
    return np.asarray(np.c_[np.abs(fine), 0.7 * coarse.real, 0.7 * coarse.imag])


def _only_streaks(marks: Floats) -> bool:
    streaks = marks.mean(axis=1, keepdims=True) * TAPER / TAPER.mean(axis=0).clip(1e-3)
    return bool(median(np.abs(marks - streaks).mean(axis=(1, 2))) < PLAIN)


def _only_shine(marks: Floats, own: Floats, depths: Ints) -> bool:
    """Whether one veil of white and black, the same in every tube, explains the marks."""
    reach = _reach(marks, own)
    levels = [at for depth in np.unique(depths) if (at := depths == depth).sum() > 2]
    rest = [np.abs(marks[at] - median(marks[at] / reach[at]) * reach[at]).mean(axis=(1, 2)) for at in levels]
    contrast = median(np.abs(marks).mean(axis=(1, 2)))
    return bool(rest and np.quantile(np.concatenate(rest), 0.7) < SHINE * contrast)
