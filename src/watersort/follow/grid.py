"""Where a level's tubes and cells are, and what a frame shows in those places."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from watersort.follow.frame import Frame, Pixels
from watersort.puzzle.board import Box
from watersort.puzzle.reading import Reading
from watersort.puzzle.rows import in_rows
from watersort.vision.arrays import length

Colours = NDArray[np.float32]
Window = tuple[slice, slice]

UNCHANGED = 14
"""A distance in RGB: what compression and dither do to one cell's colour."""
# Frames are halved until a cell is less than twice this many pixels across.
MIN_CELL_PIXELS = 12
# Where a cell is sampled, as shares of its width and height: clear of the glass and of the next cell.
ACROSS = np.linspace(0.18, 0.82, 7)
ALONG = np.linspace(0.25, 0.75, 6)
ABOVE_STONES = 0.3  # the share of a fixed tube's lowest cell that shows
# In tube widths.
SIDE_MARGIN = 0.15
MIN_LIFT = 0.1
MAX_LIFT = 2.0


class CellSampler:
    """The places of one reading. Cells are indexed tube by tube, each bottom first."""

    def __init__(self, reading: Reading, frame: Frame) -> None:
        self.shape = frame.rgb.shape
        self.boxes = [tube.box for tube in reading.board.tubes if tube.box]
        self._feet = np.array([(box.x + box.width / 2, box.y + box.height) for box in self.boxes])
        self._least_lift = MIN_LIFT * self.boxes[0].width
        ends = accumulate(map(len, reading.cells), initial=0)
        self.spans = [slice(start, end) for start, end in pairwise(ends)]
        self.depths = [len(tube) - level for tube in reading.cells for level in range(len(tube))]
        """Each cell's place in its tube, counted from the top."""
        cells = np.array([cell for tube in reading.cells for cell in tube], float)
        self.halvings = max(int(np.log2(np.median(cells[:, 2:].min(axis=1)) / MIN_CELL_PIXELS)), 0)
        """How often a frame is halved for a sample. The sizes and windows below are in a sample's pixels."""
        x, y, width, height = (column[:, None] for column in cells.T / 2**self.halvings)
        self.cell_side = float(np.median(np.minimum(height, width)))
        for tube, span in zip(reading.board.tubes, self.spans, strict=True):
            height[span.start] *= ABOVE_STONES if tube.fixed else 1
        self.windows = [self.window(index) for index in range(len(self.boxes))]
        self.region = span_of(self.boxes, self.halvings, reach=1)
        """All the tubes, with the space in which they are lifted."""
        rows, columns = frame.halved(self.halvings).shape[:2]
        self._rows = (y + height * ALONG).astype(int).clip(0, rows - 1)[:, :, None]
        self._columns = (x + width * ACROSS).astype(int).clip(0, columns - 1)[:, None, :]

    def sample(self, frame: Frame) -> "Sample":
        image = frame.halved(self.halvings)
        points = np.sort(image[self._rows, self._columns].reshape(len(self._rows), -1, 3), axis=1)
        # A trimmed mean ignores an icon, a highlight or the pointer, and still averages a GIF's dither.
        third = points.shape[1] // 3
        return Sample(self, image, points[:, third:-third].mean(axis=1, dtype=np.float32))

    def window(self, index: int, reach: float = 0) -> Window:
        return span_of([self.boxes[index]], self.halvings, reach)

    def column(self, index: int) -> Window:
        """A tube, with the space into which it or its top ball is lifted."""
        rows, columns = self.window(index, MAX_LIFT)
        return slice(rows.start, self.windows[index][0].stop), columns

    def is_above(self, index: int, other: int) -> bool:
        """Whether what is lifted from the other tube may reach into this one."""
        box, below = self.boxes[index], self.boxes[other]
        gap = below.y - box.y - box.height
        return abs(box.x - below.x) < box.width and box.y < below.y and gap < MAX_LIFT * box.width

    def is_better_than(self, other: "CellSampler", *, is_moving: bool = False) -> bool:
        """Whether this later grid differs by more than one tube that is raised or in motion."""
        if self.shape != other.shape or self.spans != other.spans:
            return True
        has_come_down = (self._feet - other._feet)[:, 1].max() > self._least_lift
        return len(self.displaced_from(other)) > 1 or (bool(has_come_down) and not is_moving)

    def displaced_from(self, other: "CellSampler") -> set[int]:
        """The tubes that stand elsewhere in the other grid."""
        return {*np.flatnonzero(length(self._feet - other._feet) > self._least_lift).tolist()}


@dataclass(frozen=True)
class Sample:
    """One frame, seen through a grid."""

    grid: CellSampler
    image: Pixels
    colours: Colours
    """The RGB of each cell."""

    def wall_strength(self, index: int) -> float:
        """The contrast of the fainter wall, which is low while the tube is away, even beside a glow."""
        patch = self.image[self.grid.windows[index]].astype(np.int16)
        sides = np.array_split(np.abs(patch[:, 2:] - patch[:, :-2]), 2, axis=1)
        return min(float(np.median(side.max(axis=(1, 2), initial=0))) for side in sides)

    def backdrop(self, index: int) -> Colours:
        """The colour beside a tube."""
        sides = self.image[self.grid.windows[index]][:, [0, -1]]
        return np.asarray(np.median(sides, axis=(0, 1)), np.float32)


def span_of(boxes: list[Box], halvings: int, reach: float = 0) -> Window:
    """The rows and columns of these tubes in a halved frame, with `reach` tube widths above and below."""
    top = min(box.y - reach * box.width for box in boxes)
    bottom = max(box.y + box.height + reach * box.width for box in boxes)
    left = min(box.x - SIDE_MARGIN * box.width for box in boxes)
    right = max(box.x + (1 + SIDE_MARGIN) * box.width for box in boxes)

    def halved(start: float, end: float) -> slice:
        return slice(max(int(start) >> halvings, 0), (int(end) >> halvings) + 1)

    return halved(top, bottom), halved(left, right)


def is_at(box: Box, place: Box) -> bool:
    return abs(box.x - place.x) < box.width / 2 and abs(box.y - place.y) < box.height / 2


def raised_in_row(boxes: list[Box]) -> int | None:
    """The one tube that stands higher than the rest of its otherwise level row, if there is one."""
    found, least = [], MIN_LIFT * boxes[0].width
    for row in (row for row in in_rows(boxes) if len(row) > 1):
        tops, feet = np.array([(boxes[index].y, boxes[index].y + boxes[index].height) for index in row]).T
        highest, others = feet.argmin(), np.sort(feet)[1:]
        if np.ptp(others) <= least < min(others[0] - feet[highest], tops.max() - tops[highest]):
            found.append(row[highest])
    return found[0] if len(found) == 1 else None
