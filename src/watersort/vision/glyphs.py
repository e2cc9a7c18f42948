"""Find the "?" of hidden cells, and describe the icons and patterns that tell liquids apart."""

from functools import cache

import cv2
import numpy as np

from watersort.vision.arrays import Flags, Floats, length, median
from watersort.vision.cells import Cells

INK = 16.0  # the Lab distance from its ground at which a glyph shows plainly; a thin one shows at half of it
SIZE = (10, 14)  # samples across and down, at which glyphs are compared
STROKE = 8  # the fewest samples that make a glyph
CUTS = (0.45, 0.7)  # the shares of its boldest at which a glyph is cut out: whole, and clear of a highlight
ALIKE = 0.68  # the correlation with a question mark from which a glyph is one
MOTIF = 1.2  # the difference from the usual cell from which one has a motif of its own
DULL = 25.0  # the chroma below which a ground is dull


def find_hidden(cells: Cells) -> Flags:
    """Which of these filled cells are hidden: the clearest "?", and every glyph on the same ground."""
    inks = _inks(cells)
    inked = np.flatnonzero(inks > INK / 2)
    if not len(inked):
        return np.zeros(len(inks), bool)
    asking = (
        np.array([[_framed(marks, cut) for cut in CUTS] for marks in cells.marks[inked]]) @ _question_mark()
    )
    asking = asking.max(axis=1) - 0.1 * (inks[inked] < INK)
    # Where the liquids have icons of their own, one of them may happen to look like a question mark.
    asking -= (length(cells.lab[inked, 1:]) > DULL) & (np.mean(asking > ALIKE / 2) < 0.8)
    best = inked[asking.argmax()]
    same_ground = length(cells.lab - cells.lab[best]) < INK
    hidden: Flags = same_ground & (inks > inks[best] / 3) & (asking.max() > ALIKE)
    if hidden.sum() < 3 and (length(cells.lab[~hidden] - cells.lab[best]) < INK / 4).any():
        return np.zeros_like(hidden)  # a fleck on a liquid
    return hidden


def odd_glyphs(hidden: Cells) -> Flags:
    """Which hidden cells have a much fainter glyph than the rest, or one at another height."""
    if not len(hidden.lab):
        return np.zeros(0, bool)
    rows = np.maximum(0, hidden.marks[:, :, 3:-3] - INK / 4).sum(axis=2) + 1e-3
    heights, inks = rows @ np.linspace(0, 1, rows.shape[1]) / rows.sum(axis=1), _inks(hidden)
    # A grid line through a glyph leaves ink in the middle of a cell's edge, and none beside it.
    edges = hidden.marks[:, [0, -1]]
    cut = (edges[..., 4:-4].max(axis=2) - edges[..., [1, -2]].max(axis=2)).max(axis=1) > 0.7 * inks
    result: Flags = (
        (np.abs(heights - median(heights)) > 0.2) | (inks < 0.55 * median(inks)) | (cut & (cut.mean() > 0.4))
    )
    return result


def motifs(cells: Cells) -> Floats:
    """A vector for each cell, as far from another as their icons or patterns differ, in Lab distance.

    It is the spectrum of the lightness, which does not change when the motif is shifted a little.
    In a game without motifs the vectors are empty, so that a fleck of confetti makes no new colour.
    """
    lightness = cells.patches[:, 3:-3, 3:-3, 0]
    lightness = lightness - lightness.mean(axis=1, keepdims=True)  # shading and streaks run straight down
    window = np.outer(*(np.hanning(side + 2)[1:-1] for side in lightness.shape[1:]))
    spectra = np.abs(np.fft.rfft2(lightness * window)) / np.sqrt(window.size * (window**2).sum() / 2)
    result: Floats = spectra[:, np.r_[1:6, -5:0], :6].reshape(len(spectra), -1)
    decorated = length(result - np.median(result, axis=0)) > MOTIF
    return result if decorated.mean() > 0.25 else result[:, :0]


def _inks(cells: Cells) -> Floats:
    """How boldly each cell's glyph stands out."""
    result: Floats = np.sort(cells.marks[:, 2:-2, 2:-2].reshape(len(cells.marks), -1), axis=1)[:, -STROKE]
    return result


def _framed(marks: Floats, cut: float) -> Floats:
    """The glyph alone, stretched to a standard size."""
    count, labels = cv2.connectedComponents((marks > cut * marks[2:-2, 2:-2].max()).view(np.uint8))
    central = np.bincount(labels[2:-2, 3:-3].ravel(), minlength=count) > np.bincount(labels.ravel()) / 4
    central[0] = False
    x, y, width, height = cv2.boundingRect(central[labels].view(np.uint8))
    glyph = cv2.resize(marks[y : y + height, x : x + width] if width else marks, SIZE)
    return _standardised(np.asarray(cv2.GaussianBlur(glyph, (3, 3), 0), np.float32).ravel())


def _standardised(vector: Floats) -> Floats:
    centred = vector - vector.mean()
    result: Floats = centred / (np.linalg.norm(centred) + 1e-6)
    return result


@cache
def _question_mark() -> Floats:
    drawing = np.zeros((70, 50), np.uint8)
    hook = np.array([(7, 12), (15, 6), (30, 5), (41, 12), (41, 22), (33, 31), (24, 38), (23, 44)], np.int32)
    cv2.polylines(drawing, [hook], False, [255], 13)
    cv2.circle(drawing, (23, 62), 8, [255], -1)
    small = cv2.resize(drawing.astype(np.float32), SIZE, interpolation=cv2.INTER_AREA)
    return _standardised(np.asarray(cv2.GaussianBlur(small, (3, 3), 0), np.float32).ravel())
