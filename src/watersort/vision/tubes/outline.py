"""Learn the outline of the glass from a family of tubes.

In the median of the edge field over the family, the liquids and the background cancel, and the glass remains.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints, length, stretches
from watersort.vision.tubes.canvas import WIDTH

MIN_EDGE = 0.5  # the median edge strength (of 1) from which a pixel belongs to the glass
BAND = 4  # px inside the silhouette that belong to the glass; farther in, the contents differ
MAX_SHIFT = (3, 8)  # px across and down by which a proposed box may be off
REACH = round(1.8 * WIDTH)  # how far a neck or a stem may go on past the straight walls
MAX_MEMBERS = 7  # more add time, and nothing to a median


class Reach(NamedTuple):
    """How far the glass may go on past a proposed box, in px."""

    across: int
    down: int


WIDE = Reach(5, REACH)
NARROW = Reach(2, 2 * WIDTH // 3)  # keeps out close neighbours, and background lines that meet the walls


@dataclass(frozen=True)
class Outline:
    """The edge field of the glass, zero elsewhere, with the tube's axis down its middle."""

    field: Floats
    silhouette: Flags

    @property
    def height(self) -> int:
        return int(self.field.shape[0])

    @property
    def width(self) -> int:
        return int(self.field.shape[1])

    @cached_property
    def ends(self) -> tuple[int, int]:
        """How many rows the head and the foot take: as far as the walls are not yet straight."""
        widths = self.silhouette.sum(axis=1)
        straight = np.flatnonzero(np.abs(widths - np.median(widths)) <= 2)
        head, foot = (straight[0], self.height - straight[-1]) if len(straight) else (WIDTH, WIDTH)
        return min(int(head) + WIDTH // 3, self.height // 2), min(int(foot) + WIDTH // 3, self.height // 2)

    @cached_property
    def body(self) -> int:
        """The width between the outsides of the walls."""
        return int(np.median(self.silhouette.sum(axis=1)))

    @cached_property
    def wall(self) -> Floats:
        """The field of an average row between the head and the foot."""
        head, foot = self.ends
        result: Floats = self.field[head : max(head + 1, self.height - foot)].mean(axis=0)
        return result

    @cached_property
    def closures(self) -> tuple[Floats, Floats]:
        """The head's and the foot's edges that are nearer level than upright, weighted to give 1 in all."""
        level = self.field * (self.field[..., 0] < 0.3 * length(self.field))[..., None]

        def weighted(edges: Floats) -> Floats:
            weight = float(np.vdot(edges, edges))
            return edges / weight if weight > WIDTH / 3 else np.zeros_like(edges)

        return weighted(level[: self.ends[0]]), weighted(level[-self.ends[1] :])

    def rows(self, height: int) -> Ints:
        """Which of the outline's rows make a tube of another height: its middle stretches or shrinks."""
        if height == self.height:
            return np.arange(height)
        head, foot = (min(end, height // 2) for end in self.ends)
        between = np.linspace(head, self.height - foot - 1, height - head - foot).astype(np.intp)
        return np.concatenate([np.arange(head), between, np.arange(self.height - foot, self.height)])

    def stretched(self, height: int) -> Floats:
        return self.field if height == self.height else self.field[self.rows(height)]


def learn_outline(field: Floats, boxes: Floats, reach: Reach) -> Outline | None:
    """The outline that these boxes share, if any. The field has a margin of at least REACH + MAX_SHIFT."""
    ordered = np.sort(_aligned(field, boxes[:MAX_MEMBERS]), axis=0)  # quicker than np.median
    shared = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    half = _half_width(boxes, reach.across)
    shared[: REACH - reach.down] = shared[len(shared) - REACH + reach.down :] = 0
    axis = _axis(shared, half)
    shared = shared[:, axis - half : axis + half]
    # Glass is symmetric, and stripes that run the same way behind every tube are not.
    shared[np.vecdot(shared, _mirrored(np.asarray(cv2.blur(shared, (3, 3)), np.float32))) < -0.05] = 0
    silhouette = _silhouette(shared)
    if silhouette is None:
        return None
    inner = cv2.erode(silhouette.view(np.uint8), np.ones((2 * BAND + 1,) * 2, np.uint8), borderValue=[0])
    glass = shared * (silhouette & (inner == 0) & (length(shared) > MIN_EDGE / 2))[..., None]
    x, y, width, height = cv2.boundingRect(silhouette.view(np.uint8))
    part = np.s_[y : y + height, x : x + width]
    return Outline(np.ascontiguousarray(glass[part]), silhouette[part])


def _aligned(field: Floats, boxes: Floats) -> list[Floats]:
    """A patch around each box, shifted to where it best matches their average."""
    half, tall = WIDTH, round(float(np.median(boxes[:, 3])) / 2) + REACH
    centres = np.rint(boxes[:, :2] + boxes[:, 2:] / 2).astype(int)

    def patch(x: int, y: int, across: int, down: int) -> Floats:
        return field[y - down : y + down, x - across : x + across]

    core = (WIDTH // 2 + 2, tall - REACH + WIDTH // 2)
    # With three boxes or fewer the template is the first: their mean would match each without a shift.
    model = np.mean([patch(x, y, *core) for x, y in centres[: None if len(centres) > 3 else 1]], axis=0)
    for centre in centres:
        around = patch(centre[0], centre[1], core[0] + MAX_SHIFT[0], core[1] + MAX_SHIFT[1])
        centre += np.subtract(cv2.minMaxLoc(cv2.matchTemplate(around, model, cv2.TM_CCORR))[3], MAX_SHIFT)
    return [patch(x, y, half, tall) for x, y in centres]


def _half_width(boxes: Floats, lip: int) -> int:
    """How far from its axis a tube may reach: a lip's worth past its wall, but short of its neighbour."""
    apart = np.abs(boxes[:, None, :2] - boxes[:, :2])
    pitches = apart[..., 0][(apart[..., 1] < WIDTH) & (apart[..., 0] > WIDTH / 2)]
    return int(min(WIDTH / 2 + lip, pitches.min(initial=2 * WIDTH) / 2))


def _mirrored(field: Floats) -> Floats:
    return field[:, ::-1] * np.array([1, -1], np.float32)


def _axis(shared: Floats, half: int) -> int:
    """The column about which the glass is most nearly symmetric."""

    def symmetry(axis: int) -> float:
        part = shared[::2, axis - half : axis + half]
        return float((part * _mirrored(part)).sum())

    return max(range(WIDTH - 4, WIDTH + 5), key=symmetry)


def _silhouette(shared: Floats) -> Flags | None:
    """The mask between the outermost symmetric edges, of components that span 40% of the box's height."""
    strong = length(shared) > MIN_EDGE
    near = cv2.dilate(strong.view(np.uint8), np.ones((3, 3), np.uint8)).view(np.bool_)
    paired = strong & near[:, ::-1]
    paired |= paired[:, ::-1]
    count, labels = cv2.connectedComponents(cv2.dilate(paired.view(np.uint8), np.ones((2, 2), np.uint8)))
    waist = labels[REACH : len(shared) - REACH]
    lengths = np.array([(waist == label).any(axis=1).mean() for label in range(1, count)])
    glass = paired & np.isin(labels, 1 + np.flatnonzero(lengths > 0.4))
    silhouette = (
        np.logical_or.accumulate(glass, axis=1) & np.logical_or.accumulate(glass[:, ::-1], axis=1)[:, ::-1]
    )
    for start, end in stretches(silhouette.sum(axis=1) == 0)[1:-1]:
        silhouette[start:end] = silhouette[start - 1]
    return silhouette if silhouette.sum() > WIDTH * WIDTH / 2 else None
