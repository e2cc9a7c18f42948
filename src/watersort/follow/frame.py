"""One frame of a screen, at the reduced sizes that make following cheap."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

THUMBNAIL_SIDE = 300
# On a scale of 255: more than video compression moves a pixel of a reduced picture.
PIXEL_NOISE = 24


class Frame:
    """RGB pixels and their time in seconds, with an image pyramid that is built as far as it is needed."""

    def __init__(self, rgb: Pixels, time: float) -> None:
        self.rgb, self.time = rgb, time
        self._pyramid = [rgb]
        self.thumbnail_level = ((max(rgb.shape[:2]) - 1) // THUMBNAIL_SIDE).bit_length()
        self.thumbnail = self.halved(self.thumbnail_level)

    def halved(self, times: int) -> Pixels:
        while len(self._pyramid) <= times:
            last = self._pyramid[-1]
            height, width = max(last.shape[0] // 2, 1), max(last.shape[1] // 2, 1)
            half = cv2.resize(last[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
            self._pyramid.append(np.asarray(half, np.uint8))
        return self._pyramid[times]


def changed_pixels(before: Pixels, after: Pixels) -> NDArray[np.bool_]:
    """Where two pictures differ by more than noise. Pictures of two sizes differ everywhere."""
    if before.shape != after.shape:
        return np.ones(after.shape[:2], bool)
    gap = cv2.absdiff(before, after)
    return np.asarray(np.maximum(np.maximum(gap[..., 0], gap[..., 1]), gap[..., 2]) > PIXEL_NOISE)
