"""The screenshot's tubes, cut out and aligned, so that a pixel is the same part of the glass in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.paint.canvas import Pixels

Floats = NDArray[np.float32]

MARGIN = 4
"""Pixels of background round the glass in a patch."""
SIDE_MARGIN = 0.1
"""The same at the sides, in tube widths: the edge of a highlight may have been taken for the wall."""
MAX_SHIFT = 5
"""How far a tube's box may be from its glass, in pixels."""
STRONG_EDGE = 40
"""Edges count no more than this in aligning, so that every tube's walls weigh alike, whatever it holds."""
MAX_SAG = 0.25
"""How far the boundary between two units may curve, in tube widths."""
BALL_RADII = 0.38, 0.48
"""In units: balls that float apart, and balls that touch."""
SEARCH = 0.25
"""How far that boundary may be from the edge of the cells' boxes, in units."""


class SeenTube(NamedTuple):
    """A tube as the screenshot shows it."""

    glass: Rect
    cells: tuple[Rect, ...]
    layers: tuple[str, ...]


@dataclass(frozen=True)
class Samples:
    tubes: Sequence[SeenTube]
    patches: Pixels
    """Tube, row, column, RGB. The tubes' feet are aligned."""
    origins: list[tuple[int, int]]
    """Each patch's left and top in the picture."""
    columns: slice
    """The columns that the cells span."""
    edges: Floats
    """The row of each boundary at the walls: from the floor to the top of the tallest tube's cells."""
    sag: Floats
    """How much lower a boundary is in each column than at the walls."""
    colours: Floats
    """Tube, level, RGB: the median colour of each cell."""

    @property
    def levels(self) -> int:
        return len(self.edges) - 1

    @property
    def unit(self) -> float:
        return float(self.edges[0] - self.edges[-1]) / self.levels

    @property
    def shape(self) -> tuple[int, int]:
        return self.patches.shape[1], self.patches.shape[2]

    def rows(self, level: int) -> slice:
        """The rows of a level, in the middle of the tube."""
        bottom, top = self.edges[level : level + 2] + self.sag.mean() * np.array([level > 0, 1])
        return slice(max(0, round(top)), round(bottom))

    def tile_top(self, level: int, height: int) -> int:
        """The first of this many rows round the middle of a level."""
        rows = self.rows(level)
        return min(max(round((rows.start + rows.stop - height) / 2), 0), self.shape[0] - height)

    def band(self, boundary: int, lift: float = 0) -> slice:
        """The rows that a boundary crosses, and `lift` more above. The top one reaches the patch's top."""
        edge = self.edges[boundary]
        start = 0 if boundary == self.levels else max(0, int(edge + self.sag.min() - lift) - 1)
        return slice(start, max(1, int(edge + self.sag.max()) + 2))

    def below(self, boundary: int, lift: float | Floats = 0) -> Floats:
        """How much of each pixel lies below this boundary, once it is raised by `lift` pixels."""
        if boundary == 0:
            return np.zeros(self.shape, np.float32)
        depth = np.arange(1, self.shape[0] + 1, dtype=np.float32)[:, None] - self.sag
        return np.asarray(np.clip(depth - self.edges[boundary] + lift, 0, 1), np.float32)

    @cached_property
    def filled_below(self) -> list[Floats]:
        """For each number of units, how much of each pixel they may cover.

        If the picture shows a full tube, the top unit has no upper limit: the shading knows where it ends.
        """
        shares = [self.below(boundary) for boundary in range(self.levels + 1)]
        if any(len(tube.layers) == self.levels for tube in self.tubes):
            shares[-1] = self.below(self.levels, lift=self.unit / 2)
        return shares

    def cells_of(self, name: str) -> list[tuple[int, int]]:
        """The tube and level of each unit with this name."""
        return [(i, k) for i, t in enumerate(self.tubes) for k, layer in enumerate(t.layers) if layer == name]


def alike(one: Pixels, other: Pixels, tolerance: int) -> NDArray[np.bool_]:
    """Where no channel differs by more than the tolerance."""
    return np.asarray(cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, tolerance, float))) > 0


def near(pixels: Pixels, rgb: Floats, tolerance: int) -> NDArray[np.bool_]:
    """Where they are alike to one colour."""
    return np.asarray(cv2.inRange(pixels, rgb.astype(float) - tolerance, rgb.astype(float) + tolerance)) > 0


def take_samples(pixels: Pixels, tubes: Sequence[SeenTube], *, balls: bool) -> Samples:
    glass = float(np.median([tube.glass.width for tube in tubes]))
    width = round(glass + 2 * max(MARGIN, SIDE_MARGIN * glass))
    # The cells' floor is found more exactly than the glass, whose box a shadow or a caption may stretch.
    foot = float(np.median([tube.glass.bottom - tube.cells[0].bottom for tube in tubes]))
    height = round(max(tube.cells[0].bottom - tube.glass.top for tube in tubes) + foot) + 2 * MARGIN
    rough = [(round(t.glass.x - width / 2), round(t.cells[0].bottom + foot) + MARGIN - height) for t in tubes]
    origins = _aligned(pixels, rough, width, height)
    patches = np.stack([_cut(pixels, x, y, width, height) for x, y in origins])

    cells = [[cell.moved(-x, -y) for cell in t.cells] for t, (x, y) in zip(tubes, origins, strict=True)]
    levels = range(max(map(len, cells)))
    tops = [np.median([own[level].top for own in cells if level < len(own)]) for level in levels]
    left, _, right, floor = np.median([own[0] for own in cells], axis=0)
    edges = np.array([floor, *tops], np.float32).clip(0, height)
    columns = slice(max(0, round(left)), min(width, round(right)))
    if balls:
        filled = patches[[index for index, tube in enumerate(tubes) if tube.layers]]
        edges, sag = _gaps_between_balls(filled, edges, columns), np.zeros(width, np.float32)
    else:
        edges, sag = _boundaries(patches, tubes, _cell_colours(patches, edges, columns), edges, columns)
    return Samples(tubes, patches, origins, columns, edges, sag, _cell_colours(patches, edges, columns))


def _cut(pixels: Pixels, left: int, top: int, width: int, height: int) -> Pixels:
    """Past the picture's sides, its last pixels are repeated."""
    if 0 <= left <= pixels.shape[1] - width and 0 <= top <= len(pixels) - height:
        return pixels[top : top + height, left : left + width]
    centre = left + (width - 1) / 2, top + (height - 1) / 2
    return np.asarray(cv2.getRectSubPix(pixels, (width, height), centre), np.uint8)


def _aligned(
    pixels: Pixels, origins: list[tuple[int, int]], width: int, height: int
) -> list[tuple[int, int]]:
    """Move each patch to where its edges best match those of the mean tube."""
    reach = MAX_SHIFT
    profiles = []
    for x, y in origins:
        patch = _cut(pixels, x - reach, y - reach, width + 2 * reach + 1, height + 2 * reach + 1)
        steps = cv2.absdiff(patch[1:, 1:], patch[1:, :-1]), cv2.absdiff(patch[1:, 1:], patch[:-1, 1:])
        across, down = (np.minimum(cv2.cvtColor(step, cv2.COLOR_RGB2GRAY), STRONG_EDGE) for step in steps)
        profiles.append((across.mean(axis=0, dtype=np.float32), down.mean(axis=1, dtype=np.float32)))
    dx, dy = (_shifts(np.array(axis)) for axis in zip(*profiles, strict=True))
    return [(x + right, y + down) for (x, y), right, down in zip(origins, dx, dy, strict=True)]


def _shifts(profiles: Floats) -> list[int]:
    """The shift of each profile that best matches the mean. A second round matches a sharper mean."""
    windows = np.lib.stride_tricks.sliding_window_view(profiles, profiles.shape[1] - 2 * MAX_SHIFT, axis=1)
    best = np.full(len(profiles), MAX_SHIFT)
    for _ in range(2):
        mean = windows[np.arange(len(best)), best].mean(axis=0)
        best = (windows @ (mean - mean.mean())).argmax(axis=1)
    return [int(shift - median_low(best)) for shift in best]  # all may have drifted together


def _cell_colours(patches: Pixels, edges: Floats, columns: slice) -> Floats:
    """Medians over a grid of points, which an icon or a highlight covers only in part."""
    spread = np.linspace(0.2, 0.8, 7)
    x = (columns.start + spread * (columns.stop - columns.start)).astype(int)
    y = (edges[1:, None] + spread * (edges[:-1] - edges[1:])[:, None]).astype(int)
    points = patches[:, y[:, :, None].clip(0, patches.shape[1] - 1), x]
    return np.asarray(np.median(points, axis=(2, 3)), np.float32)


def _gaps_between_balls(patches: Pixels, edges: Floats, columns: slice) -> Floats:
    """The tubes differ most across the balls' middles and least between them: fit discs to that."""
    levels = len(edges) - 1
    unit = (edges[0] - edges[-1]) / levels
    spread = patches[:, :, columns].std(axis=0, dtype=np.float32).mean(axis=(1, 2))
    shifts, stretches = np.meshgrid(np.linspace(-SEARCH, SEARCH, 25), np.linspace(0.88, 1.12, 25))
    units = (unit * stretches).reshape(-1, 1)
    floors = (edges[0] + edges[-1]) / 2 + unit * shifts.reshape(-1, 1) + units * levels / 2
    heights = (floors - np.arange(len(spread)) - 0.5) / units
    depths = (heights % 1 - 0.5) ** 2 + ((heights < 0) | (heights > levels))
    chords = np.sqrt((np.reshape(BALL_RADII, (-1, 1, 1)) ** 2 - depths).clip(0))
    best = int((chords @ spread / (np.linalg.norm(chords, axis=2) + 1e-6)).max(axis=0).argmax())
    return np.asarray(floors[best] - units[best] * np.arange(levels + 1), np.float32).clip(0, len(spread))


def _boundaries(
    patches: Pixels, tubes: Sequence[SeenTube], colours: Floats, edges: Floats, columns: slice
) -> tuple[Floats, Floats]:
    """Fit an arc to the places where two different units meet. All levels share its curve."""
    height, width = patches.shape[1:3]
    span, unit = columns.stop - columns.start, float(edges[0] - edges[1])
    across = (np.arange(width) + 0.5 - (columns.start + columns.stop) / 2) / (span / 2)
    arc = np.sqrt(1 - np.minimum(across**2, 1))
    sags = np.arange(-round(MAX_SAG * span), round(MAX_SAG * span) + 1)
    reach = max(2, round(SEARCH * unit))
    # Candidates are indexed by sag, offset and column. The offset is that of the arc's mean height.
    curves = np.rint(sags[:, None] * (arc[columns] - arc[columns].mean())).astype(int)
    offsets = np.arange(-reach, reach + 1)[:, None] + curves[:, None]
    scores = {}
    for level in range(1, len(edges) - 1):
        meeting = [i for i, t in enumerate(tubes) if len(set(t.layers[level - 1 : level + 1])) == 2]
        if meeting:
            rows = round(edges[level]) + np.arange(offsets.min() - 1, offsets.max() + 1)
            zone = patches[meeting][:, rows.clip(0, height - 1), columns].astype(np.float32)
            change = colours[meeting, level - 1] - colours[meeting, level]
            change /= (change**2).sum(axis=1, keepdims=True) + STRONG_EDGE**2
            steps = np.diff((zone @ change[:, None, :, None]).sum(axis=0)[..., 0], axis=0)
            scores[level] = steps[offsets - offsets.min(), np.arange(span)].mean(axis=2).clip(0)
    if not scores:
        return edges, np.zeros(width, np.float32)
    fit = sum(score.max(axis=1) for score in scores.values()) * (1 - np.abs(sags) / (4 * span))
    best = int(np.argmax(fit))
    sag = (sags[best] * arc).astype(np.float32)
    found = edges.copy()
    for level, score in scores.items():
        peak = score[best] * (np.abs(np.arange(2 * reach + 1) - score[best].argmax()) <= 1) + 1e-6
        found[level] = round(edges[level]) + np.average(np.arange(-reach, reach + 1), weights=peak)
    found[1:] -= sag[columns].mean()
    return found, sag
