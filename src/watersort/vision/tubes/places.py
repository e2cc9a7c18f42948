"""A place is somewhere that a tube may stand. Its match says how well each part of the glass shows there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from watersort.vision.arrays import Floats
from watersort.vision.tubes.canvas import WIDTH
from watersort.vision.tubes.outline import Outline

STRETCH = WIDTH // 2  # px of wall that are judged together: longer than a fleck of confetti


@dataclass(frozen=True)
class Place:
    """The outline's bounds on the canvas."""

    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def axis(self) -> float:
        return self.left + (self.width - 1) / 2

    def overlaps(self, other: "Place", slack: int = 3) -> bool:
        return (
            slack - other.width < other.left - self.left < self.width - slack
            and slack - other.height < other.top - self.top < self.height - slack
        )


@dataclass(frozen=True)
class Match:
    """Edge weight found and expected, by row and side (left, right). Shares run from about 0 to 1."""

    place: Place
    found: Floats
    expected: Floats
    head: float
    """The share that shows of the edges that close the top: 0 if the glass has none."""
    foot: float

    @cached_property
    def whole(self) -> float:
        return float(self.found.sum() / self.expected.sum())

    @cached_property
    def stretches(self) -> Floats:
        """The share that shows in each stretch of rows from the top down, for each side."""
        count = max(2, round(self.place.height / STRETCH))
        starts = np.arange(count) * self.place.height // count
        result: Floats = np.add.reduceat(self.found, starts) / (np.add.reduceat(self.expected, starts) + 1)
        return result


def measure(field: Floats, outline: Outline, place: Place) -> Match:
    glass = outline.stretched(place.height)
    patch = field[place.top : place.bottom, place.left : place.right]
    halves = (place.height, 2, place.width)  # two components to a pixel, so each side has `width` numbers
    found, expected = (np.vecdot(glass.reshape(halves), other.reshape(halves)) for other in (patch, glass))
    top, bottom = outline.closures
    rows = min(len(top), place.height), min(len(bottom), place.height)
    head, foot = np.vdot(top[: rows[0]], patch[: rows[0]]), np.vdot(bottom[-rows[1] :], patch[-rows[1] :])
    return Match(place, found, expected, float(head), float(foot))


def best_match(field: Floats, glass: Floats, left: int, top: int, shift: tuple[int, int]) -> tuple[int, int]:
    """The corner, within `shift` of this one, at which a piece of the glass matches best."""
    height, width = glass.shape[:2]
    left = int(np.clip(left, shift[0], field.shape[1] - width - shift[0]))
    top = int(np.clip(top, shift[1], field.shape[0] - height - shift[1]))
    around = field[top - shift[1] : top + height + shift[1], left - shift[0] : left + width + shift[0]]
    # For so few shifts this is quicker than cv2.matchTemplate, which takes Fourier transforms.
    windows = sliding_window_view(around.reshape(len(around), -1), (height, 2 * width))[:, ::2]
    scores = np.einsum("yxrc,rc->yx", windows, glass.reshape(height, -1))
    y, x = divmod(int(scores.argmax()), scores.shape[1])
    return left + x - shift[0], top + y - shift[1]
