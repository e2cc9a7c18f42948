"""One frame of a screen, at the reduced sizes that make following cheap."""

import cv2
import numpy as np
from numpy.typing import NDArray

from watersort.puzzle.board import Box

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Scenery = tuple[Pixels, Pixels]
"""The first and the latest thumbnail of a board at rest, both of one size."""

THUMBNAIL_SIDE = 300
# On a scale of 255: more than video compression moves a pixel of a reduced picture.
PIXEL_NOISE = 24
# The shares of a screen's scenery, and of the edges in it, that two levels of one game have in common.
MIN_SAME_SCENERY = 0.5
MIN_SAME_EDGES = 0.4


class Frame:
    """RGB pixels and their time in seconds, with an image pyramid that is built as far as it is needed."""

    def __init__(self, rgb: Pixels, time: float) -> None:
        self.rgb, self.time = rgb, float(time)
        self._pyramid = [rgb]
        self.thumbnail_halvings = ((max(rgb.shape[:2]) - 1) // THUMBNAIL_SIDE).bit_length()
        self.thumbnail = self.halved(self.thumbnail_halvings)

    def halved(self, times: int) -> Pixels:
        while len(self._pyramid) <= times:
            last = self._pyramid[-1]
            height, width = max(last.shape[0] // 2, 1), max(last.shape[1] // 2, 1)
            half = cv2.resize(last[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
            self._pyramid.append(np.asarray(half, np.uint8))
        return self._pyramid[times]


def has_same_scenery(one: Scenery, other: Scenery, tubes: list[Box], halvings: int) -> bool:
    """Whether what lies round these tubes is alike, as in two levels of one game and not in an advert."""
    if len({thumbnail.shape for thumbnail in (*one, *other)}) > 1:
        return False
    same = ~changed_pixels(one[-1], other[-1])
    outside = np.ones_like(same)
    for box in tubes:
        x, y, width, height = (length >> halvings for length in box)
        outside[max(y - width, 0) : y + height + width, max(x - width, 0) : x + 2 * width] = False
    # Each must have the other's static edges, or any two plain backdrops of one colour would match.
    for first, latest in (one, other):
        edges = changed_pixels(first[1:], first[:-1]) & changed_pixels(latest[1:], latest[:-1]) & outside[1:]
        if (edges & same[1:] & same[:-1]).sum() < MIN_SAME_EDGES * edges.sum():
            return False
    return bool(same[outside].sum() >= MIN_SAME_SCENERY * outside.sum())


def changed_pixels(before: Pixels, after: Pixels, noise: int = PIXEL_NOISE) -> Mask:
    """Where two pictures differ by more than noise. Pictures of two sizes differ everywhere."""
    if before.shape != after.shape:
        return np.ones(after.shape[:2], bool)
    _, by_channel = cv2.threshold(cv2.absdiff(before, after), noise, 255, cv2.THRESH_BINARY)
    return np.asarray(cv2.cvtColor(by_channel, cv2.COLOR_RGB2GRAY) > 0)


def has_patch(mask: Mask, height: float, width: float) -> bool:
    """Whether a rectangle of this size fits somewhere in the mask."""
    rectangle = np.ones((max(round(height), 1), max(round(width), 1)), np.uint8)
    return bool(mask.any() and cv2.erode(mask.astype(np.uint8), rectangle, borderValue=(0,)).any())
