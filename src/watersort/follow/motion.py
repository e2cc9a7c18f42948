"""What moves on the screen: whether the board is at rest, and when each tube left its rest."""

from typing import NamedTuple

import cv2
import numpy as np

from watersort.follow.frame import Frame, changed_pixels
from watersort.follow.grid import UNCHANGED, Sample

# In seconds.
GLANCE = 0.05
"""What is seen in two frames this far apart is no accident of an animation."""
CALM = 0.1
"""A board whose pixels have not changed for this long is at rest."""
STEADY = 0.6
"""So is one whose cells have not, though bubbles rise or the scenery moves."""
SCENERY_INTERVAL = 2.0
"""Scenery that keeps changing is looked into no more often, and half as often each time."""

# Of one tube's area.
MAX_MOVING_AREA = 0.01
MIN_STIRRED_AREA = 0.03
BAND = (0.5, 3)
"""The height and the width, in tube widths, of a change that no pour makes."""


class Stillness(NamedTuple):
    calm_for: float
    """Seconds since any pixel near the tubes changed."""
    steady_for: float
    """Seconds since any cell changed its colour."""

    @property
    def at_rest(self) -> bool:
        return self.calm_for >= CALM or self.steady_for >= STEADY


class Motion:
    def __init__(self, sample: Sample, frame: Frame) -> None:
        self.stirred: dict[int, float] = {}
        """For each tube, by index, that does not look as it did at rest: since when."""
        self._grid = sample.grid
        self._rest = list(sample.patches)
        self._unsettled = False
        self._calm, self._steady = (sample.region, frame.time), (sample.colours, frame.time)
        self._scenery, self._next_scenery, self._scenery_interval = frame.thumbnail, 0.0, 0.0

    def watch(self, sample: Sample, time: float) -> Stillness:
        moving = changed_pixels(self._calm[0], sample.region).sum()
        if moving > MAX_MOVING_AREA * self._rest[0][..., 0].size:
            self._calm = sample.region, time
            self.stirred = {
                index: self.stirred.get(index, time)
                for index, (rest, patch) in enumerate(zip(self._rest, sample.patches, strict=True))
                if changed_pixels(rest, patch).mean() > MIN_STIRRED_AREA
            }
        if np.abs(sample.colours - self._steady[0]).max() > UNCHANGED:
            self._steady = sample.colours, time
        return Stillness(time - self._calm[1], time - self._steady[1])

    def order(self, tubes: int = 0) -> list[int]:
        """The tubes, with any more up to this number, in the order in which they stirred and so poured."""
        return sorted(range(tubes or len(self._rest)), key=lambda index: self.stirred.get(index, np.inf))

    def settle(self, sample: Sample, index: int) -> None:
        """A pour has changed this tube, and it looks so now."""
        self._rest[index], self._unsettled = sample.patches[index], True
        self.stirred.pop(index, None)

    def settle_all(self, sample: Sample) -> None:
        """The board is at rest. The first time after a pour, all that is left of its animation has gone."""
        if self._unsettled:
            self._rest, self.stirred, self._unsettled = list(sample.patches), {}, False

    def has_new_scenery(self, frame: Frame) -> bool:
        """Whether something as tall as a short tube has appeared beside the tubes."""
        if frame.time < self._next_scenery:
            return False
        changed, level = changed_pixels(self._scenery, frame.thumbnail), frame.thumbnail_level
        for index in range(len(self._rest)):
            changed[self._grid.window(index, level, 1.5 if index in self.stirred else 0.7)] = False
        upright = np.ones((max(self._grid.boxes[0].width >> level, 3), 1), np.uint8)
        return bool(changed.any() and cv2.erode(changed.view(np.uint8), upright).any())

    def accept_scenery(self, frame: Frame) -> None:
        """It holds no new tube."""
        again = frame.time < self._next_scenery + SCENERY_INTERVAL
        self._scenery_interval = 2 * self._scenery_interval + SCENERY_INTERVAL / 4 if again else 0
        self._scenery, self._next_scenery = frame.thumbnail, frame.time + self._scenery_interval


def has_band(before: Sample, after: Sample) -> bool:
    """Whether something wide, such as a message, has come to lie among the tubes."""
    if before.region.shape != after.region.shape:
        return False
    width = after.grid.boxes[0].width >> after.grid.level
    band = np.ones([round(side * width) for side in BAND], np.uint8)
    return bool(cv2.erode(changed_pixels(before.region, after.region).view(np.uint8), band).any())
