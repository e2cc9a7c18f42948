"""Find the "?" of hidden cells, and describe the icons and patterns that tell liquids apart."""

from functools import cache

import cv2
import numpy as np

from watersort.vision.arrays import Flags, Floats, length
from watersort.vision.cells import Cells

INK = 16.0  # the Lab distance from its ground at which a glyph shows
SIZE = (10, 14)  # samples across and down, at which glyphs are compared
ALIKE = 0.55  # the correlation from which two glyphs are the same sign
DULL = 25.0  # the chroma below which a ground is dull


def find_hidden(cells: Cells) -> Flags:
    """Which of these filled cells show the game's question mark."""
    inked = ink(cells) > INK
    hidden = np.zeros(len(inked), bool)
    if not inked.any():
        return hidden
    glyphs = np.stack([_framed(marks) for marks in cells.marks[inked]])
    asking = glyphs @ _question_mark()
    dull = length(cells.lab[inked, 1:]) < DULL
    # Where the liquids have icons of their own, one of them may happen to look like a question mark.
    asking -= ~dull & (np.mean(asking > ALIKE / 2) < 0.8)
    best = int(asking.argmax())
    if asking[best] > ALIKE:
        same_ground = length(cells.lab[inked] - cells.lab[inked][best]) < INK
        own = _standardised(glyphs[same_ground & (asking > ALIKE)].mean(axis=0))
        hidden[inked] = same_ground & (glyphs @ own > ALIKE)
    return hidden


def ink(cells: Cells) -> Floats:
    """How strongly each cell's glyph shows, if it has one."""
    marks = np.sort(cells.marks[:, 2:-2, 1:-1].reshape(len(cells.marks), -1), axis=1)
    return marks[:, -marks.shape[1] // 14]


def motifs(cells: Cells) -> Floats:
    """A vector for each cell, as far from another as their icons or patterns differ, in Lab distance.

    It is the spectrum of the lightness, which does not change when the motif is shifted a little.
    """
    window = np.outer(*(np.hanning(side) for side in cells.patches.shape[1:3]))
    lightness = cells.patches[..., 0] - cells.lab[:, :1, None]
    spectra = np.abs(np.fft.rfft2(lightness * window)) / np.sqrt(window.size * (window**2).sum() / 2)
    result: Floats = spectra[:, np.r_[0:7, -6:0], :7].reshape(len(spectra), -1)
    return result


def _framed(marks: Floats) -> Floats:
    """The glyph alone, stretched to a standard size."""
    middle = np.zeros_like(marks)
    middle[:, 1:-1] = marks[:, 1:-1]
    x, y, width, height = cv2.boundingRect((middle > 0.45 * middle.max()).view(np.uint8))
    glyph = cv2.resize(middle[y : y + height, x : x + width], SIZE, interpolation=cv2.INTER_LINEAR)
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
