"""What each tube looks like when it is empty."""

import cv2
import numpy as np

from watersort.overlay.paint.canvas import Pixels, posterized
from watersort.overlay.skin.samples import Floats, Samples

CLEAR_GLASS, OPAQUE_GLASS = 30, 130
"""Glass this near to the background's colour shows all of the background, and this far from it none."""
BANDS = 5
"""The background beside a tube is measured at this many heights."""


class Air:
    """The emptiest tube stands in for the others, tinted as the background changes from it to them."""

    def __init__(self, samples: Samples) -> None:
        self._samples = samples
        sides = samples.patches[:, : samples.shape[0] // BANDS * BANDS, [0, -1]]
        self._sides = np.median(sides.reshape(len(sides), BANDS, -1, 2, 3), axis=2)
        tallest = [i for i, tube in enumerate(samples.tubes) if len(tube.cells) == samples.levels]
        self._model = min(tallest, key=lambda i: (len(samples.tubes[i].layers), _clutter(samples.patches[i])))
        self._empty = samples.patches[self._model].copy()
        fill = len(samples.tubes[self._model].layers)
        self.lowest = samples.rows(fill).stop - round(samples.unit / 3) if fill else samples.shape[0]
        """The model tube shows air above this row. Below it, each column's usual colour is continued."""
        air = self._empty[samples.rows(samples.levels - 1).start : self.lowest]
        self._empty[self.lowest :] = np.median(air, axis=0)
        self.colour = np.median(air[::3, samples.columns], axis=(0, 1))
        tint = self.colour - self._beside(self._model).mean(axis=(0, 1))
        self._tubes: dict[int, Pixels] = {}
        self._transparency = np.interp(np.linalg.norm(tint), (CLEAR_GLASS, OPAQUE_GLASS), (1, 0))

    def in_tube(self, index: int) -> Pixels:
        if index not in self._tubes:
            self._tubes[index] = self._tinted(index)
        return self._tubes[index]

    def _tinted(self, index: int) -> Pixels:
        # The lesser of the changes on the two sides: a neighbour's glass may be in the way on one.
        left, right = (self._beside(index) - self._beside(self._model)).transpose(1, 0, 2)
        change = np.clip(0, np.minimum(left, right), np.maximum(left, right)) * self._transparency
        tint = cv2.resize(change[:, None].astype(np.float32), self._samples.shape[::-1])
        return posterized(np.asarray(cv2.add(self._empty, tint, dtype=cv2.CV_8U), np.uint8))

    def _beside(self, index: int) -> Floats:
        """Band, side, RGB."""
        return np.asarray(self._sides[index], np.float32)


def _clutter(patch: Pixels) -> float:
    return cv2.norm(patch[1:], patch[:-1], cv2.NORM_L1)
