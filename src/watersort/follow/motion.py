"""What moves on the screen: whether the board is at rest, and when each tube left its rest."""

from typing import NamedTuple

import cv2
import numpy as np

from watersort.follow.frame import Frame, Mask, changed_pixels, has_patch
from watersort.follow.grid import UNCHANGED, Colours, Sample, span_of

# In seconds.
GLANCE = 0.05
"""A position must last this long to count, so that one frame of an animation does not."""
CALM = 0.1
"""A board whose pixels have not changed for this long is at rest."""
STEADY = 0.6
"""So is a board whose cell colours have not changed for this long, even if its scenery moves."""
SETTLED = 0.2
"""A cell that has kept its colour for this long is not in the middle of an animation."""
SCENERY_INTERVAL = 2.0
"""Scenery that changes again within this time is animated, so the wait between reads doubles."""

# Of one tube's area.
MAX_MOVING_AREA = 0.01
MIN_STIRRED_AREA = 0.03
# Outside its source's column, a pour changes its target and where the source hangs. A pop-up changes more.
MAX_POUR_AREA = 2
# The most that a colour's area may grow on leaving a tube. A larger gain is another tube being raised.
MAX_GROWTH = 3
# The height and width of the least patch that is liquid and not confetti, as shares of a cell's shorter side.
MIN_BLOB = (0.2, 0.55)
# How far one liquid's pixels may be from its colour, in each of R, G and B.
LIQUID_RANGE = 40


class Stillness(NamedTuple):
    calm_for: float
    """Seconds since any pixel near the tubes changed."""
    steady_for: float
    """Seconds since any cell changed its colour."""
    settled: Mask
    """For each cell, whether it has kept its colour for a while, whatever the others do."""

    @property
    def at_rest(self) -> bool:
        return self.calm_for >= CALM or self.steady_for >= STEADY


class Motion:
    """Tubes are given by index."""

    def __init__(self, sample: Sample, frame: Frame) -> None:
        self.stirred: dict[int, float] = {}
        """For each tube that does not look as it did at rest: since when."""
        self.once_stirred: set[int] = set()
        """The tubes that were stirred in any earlier frame since a pour last changed them."""
        self._moved_at = np.full(len(sample.grid.boxes), frame.time)
        self.rested_at = self._moved_at.copy()
        """The last time at which each tube's own pixels were calm, with no unit in flight anywhere."""
        self._grid = sample.grid
        self._rest, self._unsettled = sample.image.copy(), False
        self._calm = sample.image, frame.time
        self._colours, self._coloured_at = sample.colours.copy(), np.full(len(sample.colours), frame.time)
        self._scenery, self._next_scenery, self._scenery_interval = frame.thumbnail, 0.0, 0.0

    def watch(self, sample: Sample, time: float) -> Stillness:
        self.once_stirred.update(self.stirred)
        windows, moving = self._grid.windows, changed_pixels(self._calm[0], sample.image)
        if moving[self._grid.region].sum() > MAX_MOVING_AREA * moving[windows[0]].size:
            self._calm = sample.image, time
            changed = changed_pixels(self._rest, sample.image)
            stirred = (i for i, window in enumerate(windows) if changed[window].mean() > MIN_STIRRED_AREA)
            self.stirred = {index: self.stirred.get(index, time) for index in stirred}
            is_in_flight = has_patch(moving[self._grid.region], *np.multiply(MIN_BLOB, self._grid.cell_side))
            self._moved_at[[is_in_flight or moving[at].mean() > MAX_MOVING_AREA / 2 for at in windows]] = time
        self.rested_at[time - self._moved_at >= CALM] = time
        recoloured = np.abs(sample.colours - self._colours).max(axis=1) > UNCHANGED
        self._colours[recoloured], self._coloured_at[recoloured] = sample.colours[recoloured], time
        steady_for = time - self._coloured_at
        return Stillness(time - self._calm[1], float(steady_for.min()), steady_for >= SETTLED)

    def order(self, tubes: int = 0) -> list[int]:
        """The tubes in the order in which they first moved. `tubes` is their number, if some were added."""
        return sorted(range(tubes or len(self._moved_at)), key=self.stirred_at)

    def stirred_at(self, index: int) -> float:
        return self.stirred.get(index, np.inf)

    def settle(self, sample: Sample, index: int) -> None:
        """Take this as the look at rest of a tube that a pour has changed."""
        window = self._grid.windows[index]
        self._rest[window], self._unsettled = sample.image[window], True
        self.stirred.pop(index, None)
        self.once_stirred.discard(index)

    def settle_all(self, sample: Sample) -> None:
        """Take this as the look at rest of the whole board, once after each pour, when its animation ends."""
        if self._unsettled:
            self._rest, self.stirred, self._unsettled = sample.image.copy(), {}, False

    def has_new_scenery(self, frame: Frame) -> bool:
        """Whether something as tall as a short tube has appeared beside the tubes."""
        if frame.time < self._next_scenery:
            return False
        changed, halvings = changed_pixels(self._scenery, frame.thumbnail), frame.thumbnail_halvings
        for index, box in enumerate(self._grid.boxes):
            changed[span_of([box], halvings, reach=1.5 if index in self.stirred else 0.7)] = False
        return has_patch(changed, max(self._grid.boxes[0].width >> halvings, 3), 1)

    def accept_scenery(self, frame: Frame) -> None:
        """The reader found no new tube, so compare later frames with this one."""
        again = frame.time < self._next_scenery + SCENERY_INTERVAL
        self._scenery_interval = 2 * self._scenery_interval + SCENERY_INTERVAL / 4 if again else 0
        self._scenery, self._next_scenery = frame.thumbnail, frame.time + self._scenery_interval


def is_local(before: Sample, now: Sample, source: int) -> bool:
    """Whether no more has changed than a pour from this tube would change."""
    changed = changed_pixels(before.image, now.image)
    elsewhere = changed.sum() - changed[now.grid.column(source)].sum()
    return bool(elsewhere <= MAX_POUR_AREA * changed[now.grid.windows[source]].size)


def is_carried_off(before: Sample, now: Sample, source: int, rgb: Colours) -> bool:
    """Whether this colour has left a tube's column and appeared elsewhere.

    That is how every game shows a pour: as a tilted tube, a ball in flight or a rising level.
    """
    grid, changed, column = now.grid, changed_pixels(before.image, now.image), now.grid.column(source)
    tube_area, (height, width) = changed[grid.windows[source]].size, np.multiply(MIN_BLOB, grid.cell_side)

    def coloured(sample: Sample) -> Mask:
        low, high = ((rgb + margin).clip(0, 255).astype(np.uint8) for margin in (-LIQUID_RANGE, LIQUID_RANGE))
        return np.asarray(cv2.inRange(sample.image, low, high) > 0) & changed

    was, has = coloured(before), coloured(now)
    # The column may take in the tube above, so the colour must have left the glass too.
    lost = min(was[at].sum() - has[at].sum() for at in (column, grid.windows[source]))
    come, gone = has & ~was, was & ~has
    come[column] = gone[column] = False  # another tube that only shifts loses as much as it gains
    fits = 2 * gone.sum() < come.sum() < min(tube_area, MAX_GROWTH * lost)
    return bool(lost > height * width and fits and has_patch(come, height, width))
