"""The board's rows and the background that they stand on."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from watersort.vision.arrays import Flags, Floats, length
from watersort.vision.canvas import MARGIN, Canvas
from watersort.vision.outline import Outline
from watersort.vision.places import Fit, Place, measure, settle
from watersort.vision.tubes import NEAR

FOREIGN = 12.0  # the Lab distance from the background at which something lies on it
COMMON = 6  # of ten samples beside each tube, how many make a colour the background's and not a cover's


@dataclass(frozen=True)
class Surroundings:
    canvas: Canvas
    outline: Outline
    rows: list[list[Place]]
    """Tubes and whole slots."""

    @cached_property
    def taken(self) -> list[Place]:
        return [place for row in self.rows for place in row]

    @cached_property
    def background(self) -> Floats:
        xs = np.array([(place.left - 1, place.right) for place in self.taken])
        ys = np.array([np.linspace(place.top, place.bottom, 5) for place in self.taken])
        return self.canvas.lab(xs[:, None], ys[..., None]).reshape(-1, 3)

    @cached_property
    def closest(self) -> int:
        """The least distance from a tube to the next in any row."""
        return min([NEAR, *(right.left - left.left for row in self.rows for left, right in pairwise(row))])

    def pitch(self, row: list[Place]) -> int:
        return min((right.left - left.left for left, right in pairwise(row)), default=self.closest)

    def ends(self, row: list[Place]) -> tuple[Place, Place]:
        """Where the row would go on, to the left and to the right."""
        feet = np.array([place.bottom for place in row])
        zigzag = len(row) > 2 and np.abs(feet[2:] - feet[:-2]).max() < 3
        first, last = (row[1], row[-2]) if zigzag else (row[0], row[-1])
        left, right = row[0].left - self.pitch(row), row[-1].left + self.pitch(row)
        return self.shifted(first, left - first.left), self.shifted(last, right - last.left)

    def shifted(self, place: Place, across: int) -> Place:
        """The place of a usual tube that far from this one."""
        height = self.outline.height
        return Place(place.left + across, place.bottom - height, place.width, height)

    def fit(self, place: Place, sway: tuple[int, int] = (2, 2)) -> Fit:
        """The best fit of a usual tube near this place."""
        left, top = settle(self.canvas.field, self.outline.field, place.left, place.top, sway)
        return measure(self.canvas.field, self.outline, replace(place, left=left, top=top))

    def touches(self, place: Place, slack: int = 3) -> bool:
        return any(place.overlaps(other, slack) for other in self.taken)

    def overhang(self, place: Place) -> int:
        """How far the place reaches past the picture's edge."""
        height, width = self.canvas.field.shape[:2]
        return MARGIN - min(place.left, place.top, width - place.right, height - place.bottom)

    def is_cut(self, place: Place) -> bool:
        return self.overhang(place) > 2

    def beyond(self, place: Place, count: int) -> Flags:
        """For each of `count` stretches of rows, whether the picture has ended."""
        ys = _heights(place, count)
        return (ys < MARGIN) | (ys > len(self.canvas.field) - MARGIN)

    def covered(self, place: Place, count: int = 8) -> Flags:
        """For each of `count` stretches of rows, whether something lies on the background."""
        xs = np.clip(
            place.axis + self.outline.body * np.array([-0.5, 0.5]),
            MARGIN,
            self.canvas.field.shape[1] - MARGIN,
        )
        xs = np.linspace(xs[0], xs[1], 5)
        lab = self.canvas.lab(xs[None], _heights(place, count)[:, None])
        foreign = (length(lab[:, :, None] - self.background) < FOREIGN).sum(axis=2) < COMMON
        result: Flags = foreign.mean(axis=1) > 0.5
        return result


def _heights(place: Place, count: int) -> Floats:
    return (place.top + (np.arange(count) + 0.5) * place.height / count).astype(np.float32)
