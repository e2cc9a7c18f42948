"""What each cell of the grid looks like."""

from dataclasses import dataclass, fields
from functools import cached_property

import cv2
import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints, length, median
from watersort.vision.canvas import Canvas
from watersort.vision.grid import Grid
from watersort.vision.outline import Outline
from watersort.vision.places import Place

SIDE = 20  # samples across and down a cell
ACROSS = np.linspace(-0.42, 0.42, SIDE, dtype=np.float32)  # in tube widths from the axis
DOWN = np.linspace(-0.475, 0.475, SIDE, dtype=np.float32)  # in units from the cell's centre
RADIUS = np.hypot(ACROSS / 0.36, DOWN[:, None] / 0.39)
RING = (RADIUS > 0.45) & (RADIUS < 1)  # clear of an icon's middle, a round foot and a ball's edge
UPPER, LOWER = slice(6, 8), slice(12, 14)  # rows clear of a surface seen from above, and of a ball's edge
UNEVEN = 24.0  # the Lab distance between a cell's parts from which it holds two things
SHADE = 10.0  # the Lab distance within which samples are shades of a cell's own colour


@dataclass(frozen=True)
class Cells:
    """One row per cell, tube by tube and bottom first."""

    tube: Ints
    level: Ints
    patches: Floats
    lab: Floats
    """The cell's own colour, without its icon or highlight."""
    behind: Floats
    """The background beside the cell."""
    roomy: Flags
    """The cell is in the body of the glass, not in a neck."""

    @property
    def top(self) -> Flags:
        """The last cell of each tube."""
        result: Flags = np.diff(self.tube, append=-1) != 0
        return result

    def only(self, keep: Flags) -> "Cells":
        return Cells(*(getattr(self, field.name)[keep] for field in fields(self)))

    def unevenness(self, colour: Ints) -> Floats:
        """How far each cell is from being one colour from wall to wall, in Lab distance.

        `colour` is the same number for the cells of one liquid. An icon that they all have does not count.
        """
        slopes = self.patches[:, UPPER, 4:-4].mean(axis=1) - self.patches[:, LOWER, 4:-4].mean(axis=1)
        slope = _least_third(slopes)
        for cell in np.flatnonzero(slope > SHADE):
            fellows = (colour == colour[cell]) & (np.arange(len(colour)) != cell)
            if fellows.sum() > 1:
                slope[cell] = min(slope[cell], np.median(_least_third(slopes[fellows] - slopes[cell])))
        nearness = length(self.patches[:, 4:-4:2] - self.lab[:, None, None]).min(axis=1)
        sides = np.maximum(nearness[:, :7].min(axis=1), nearness[:, -7:].min(axis=1))
        result: Floats = np.maximum(slope, sides)
        return result

    def clutter(self) -> Floats:
        """The share of each cell that is plainly unlike both its own colour and the usual cell."""
        inside = self.patches[:, 4:-4:2, 2:-2]
        unlike = np.minimum(length(inside - self.lab[:, None, None]), length(inside - median(inside)))
        result: Floats = (unlike > 3 * SHADE).mean(axis=(1, 2))
        return result

    @cached_property
    def vivid(self) -> Floats:
        """The colour of each cell's most saturated part, which is the least lost in shade or glare."""
        samples = self.patches[:, 2:-2, 3:-3].reshape(len(self.lab), -1, 3)
        order = np.argsort(length(samples[..., 1:]), axis=1)[:, -samples.shape[1] // 5 :]
        result: Floats = np.take_along_axis(samples, order[..., None], axis=1).mean(axis=1)
        return result

    @cached_property
    def marks(self) -> Floats:
        """How much each sample stands out as a stroke. A streak of light runs through; a gleam is wider."""
        distances = length(self.patches[:, 1:-1, 3:-3] - self.lab[:, None, None])
        marks = np.maximum(0, distances - np.sort(distances, axis=1)[:, 2:3])
        strokes = cv2.morphologyEx(
            marks.reshape(-1, marks.shape[2]), cv2.MORPH_TOPHAT, np.ones((5, 5), np.uint8)
        )
        return np.asarray(strokes, np.float32).reshape(marks.shape)


def sample_cells(canvas: Canvas, outline: Outline, places: list[Place], grid: Grid) -> Cells:
    """Every cell that fits in the glass."""
    usual = grid.levels_in(outline.height)
    counts = [max(1, usual + round((place.height - outline.height) / grid.unit)) for place in places]
    tube = np.repeat(np.arange(len(places)), counts)
    level = np.concatenate([np.arange(count) for count in counts])
    axis, foot = np.array([(place.axis, place.bottom - 0.5) for place in places]).T[:, tube]
    low, high = grid.line(level), grid.line(level + 1)
    centre = (low + high) / 2
    widths = outline.silhouette.sum(axis=1)
    width = np.concatenate(
        [
            widths[outline.rows(place.height)][::-1].take(centre[tube == index].astype(int), mode="clip")
            for index, place in enumerate(places)
        ]
    )
    width = np.minimum(width, 1.2 * outline.body)
    roomy = width > 0.7 * outline.body
    ys = (foot - centre)[:, None] + (high - low)[:, None] * DOWN
    patches = canvas.lab((axis[:, None] + width[:, None] * ACROSS)[:, None], ys[..., None])
    beside = axis[:, None] + (outline.width / 2 + 1) * np.array([-1, 1])
    sides = median(canvas.lab(beside[:, None], ys[:, 3:-3:3, None]), axis=1)
    usual_side = length(sides - median(sides.reshape(-1, 3))).argmin(axis=1)  # the other may be a frame
    behind = sides[np.arange(len(tube)), usual_side]
    # What lies beside one tube and no other is its glow, which may have the colour of a liquid.
    glowing = (length(behind[:, None] - behind) > UNEVEN).all(axis=1, where=tube[:, None] != tube)
    behind[glowing & (len(places) > 2)] = median(behind)
    return Cells(tube, level, patches, _own_colour(patches[:, RING]), behind, roomy)


def are_balls(filled: Cells, air: Cells) -> bool:
    """Whether the filled cells narrow towards both the top and the bottom."""
    cells = filled.only(filled.level > 0) if filled.level.any() else filled  # a round foot narrows liquid too
    empty = median(air.patches) if len(air.lab) else median(filled.behind)
    own = length(cells.patches - cells.lab[:, None, None]) < length(cells.patches - empty) * 0.8
    between = (
        np.logical_or.accumulate(own, axis=2) & np.logical_or.accumulate(own[..., ::-1], axis=2)[..., ::-1]
    )
    widths = between.sum(axis=2)
    narrowed = (widths > 0) & (widths < 0.85 * widths.max(axis=1, keepdims=True))
    upper, lower = (np.median(half.mean(axis=1)) for half in np.split(narrowed, 2, axis=1))
    return bool(min(upper, lower) >= max(0.1, max(upper, lower) / 4) and upper + lower > 0.45)


def _least_third(slopes: Floats) -> Floats:
    """A boundary runs from wall to wall, so it shows on the left, in the middle and on the right."""
    result: Floats = length(slopes).reshape(len(slopes), 3, -1).mean(axis=2).min(axis=1)
    return result


def _own_colour(samples: Floats) -> Floats:
    """The median, then the mean of the samples near it, which is steadier on grain and stripes."""
    distances = length(samples - median(samples, axis=1)[:, None])
    weights = 1 / (1 + (distances / SHADE) ** 4)
    result: Floats = np.einsum("ns,nsc->nc", weights, samples) / weights.sum(axis=1, keepdims=True)
    return result
