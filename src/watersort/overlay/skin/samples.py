"""The screenshot's tubes, cut out and aligned, so that a pixel is the same part of the glass in each."""

from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import Slot
from watersort.overlay.paint.canvas import Pixels
from watersort.puzzle.board import Tube

Floats = NDArray[np.float32]

MARGIN = 6
"""Pixels of background above and below the glass in a patch."""
SIDE_MARGIN = 0.22
"""The same at the sides, in tube widths, if the neighbours leave that much: lips are wider than tubes."""
MAX_MISALIGNMENT = 5
"""How far a tube's box may be from its glass, in pixels."""
STRONG_EDGE = 40
"""Gradients are clipped to this for alignment, so that every tube's walls weigh alike, whatever it holds."""


class TubePatches(NamedTuple):
    tubes: Sequence[Tube]
    patches: Pixels
    """Tube, row, column, RGB. The tubes' feet are aligned."""
    anchor: Rect
    """In a patch: the glass from side to side, and the reader's bottom cell from top to bottom."""
    columns: slice
    """The columns that the cells span."""
    rows: list[slice]
    """The rows of each level of the tallest tube, bottom first. All are equally many."""
    colours: Floats
    """Tube, level, RGB: the median colour of each cell."""

    @property
    def unit(self) -> int:
        return int(self.rows[0].stop - self.rows[0].start)


def take_samples(pixels: Pixels, seen: Sequence[tuple[Slot, Tube]], pitch: float) -> TubePatches:
    """`pitch` is the least distance between the middles of any two neighbours, covered ones included."""
    slots, tubes = zip(*seen, strict=True)
    glass = float(np.median([slot.glass.width for slot in slots]))
    width = round(glass + 2 * max(2, min(SIDE_MARGIN * glass, (pitch - glass) / 2)))
    # The cells' floor is found more exactly than the glass, whose box a shadow or a caption may stretch.
    foot = MARGIN + max(0, float(np.median([slot.glass.bottom - slot.cells[0].bottom for slot in slots])))
    height = (
        round(max(slot.cells[0].bottom - min(slot.glass.top, slot.cells[-1].top) for slot in slots) + foot)
        + MARGIN
    )
    rough = [(round(slot.glass.x - width / 2), round(slot.cells[0].bottom + foot) - height) for slot in slots]
    origins = _aligned(pixels, rough, width, height)
    patches = np.stack([_cut(pixels, x, y, width, height) for x, y in origins])

    liquids = [Rect.bounding(slot.cells).moved(-x, -y) for slot, (x, y) in zip(slots, origins, strict=True)]
    left, _, right, floor = np.median(liquids, axis=0)
    unit = np.median([liquid.height / tube.capacity for liquid, tube in zip(liquids, tubes, strict=True)])
    anchor = Rect((width - glass) / 2, floor - unit, (width + glass) / 2, floor)
    columns, levels = slice(max(0, round(left)), min(width, round(right))), max(t.capacity for t in tubes)
    tops = (floor - unit * np.arange(1, levels + 1)).clip(0, height - round(unit))
    rows = [slice(round(top), round(top) + round(unit)) for top in tops]
    return TubePatches(tubes, patches, anchor, columns, rows, _cell_colours(patches, rows, columns))


def _cut(pixels: Pixels, left: int, top: int, width: int, height: int) -> Pixels:
    """Past the picture's sides, its last pixels are repeated."""
    centre = left + (width - 1) / 2, top + (height - 1) / 2
    return np.asarray(cv2.getRectSubPix(pixels, (width, height), centre), np.uint8)


def _aligned(
    pixels: Pixels, origins: list[tuple[int, int]], width: int, height: int
) -> list[tuple[int, int]]:
    """Move each patch to where its edges best match those of the mean tube."""
    reach = MAX_MISALIGNMENT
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
    windows = np.lib.stride_tricks.sliding_window_view(
        profiles, profiles.shape[1] - 2 * MAX_MISALIGNMENT, axis=1
    )
    best = np.full(len(profiles), MAX_MISALIGNMENT)
    for _ in range(2):
        mean = windows[np.arange(len(best)), best].mean(axis=0)
        best = (windows @ (mean - mean.mean())).argmax(axis=1)
    return [int(shift - median_low(best)) for shift in best]  # all may have drifted together


def _cell_colours(patches: Pixels, rows: Sequence[slice], columns: slice) -> Floats:
    """Medians over a grid of points, which an icon or a highlight covers only in part."""
    x, *y = (
        (span.start + np.linspace(0.2, 0.8, 7) * (span.stop - span.start)).astype(int)
        for span in (columns, *rows)
    )
    return np.asarray(np.median(patches[:, np.array(y)[:, :, None], x], axis=(2, 3)), np.float32)
