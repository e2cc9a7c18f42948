"""Find a tube that is much fainter than the others, which is how games show a locked one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from watersort.puzzle.board import HIDDEN, Tube
from watersort.vision.arrays import Flags, Floats, length, median
from watersort.vision.canvas import WIDTH, Canvas
from watersort.vision.grid import Grid
from watersort.vision.places import Place

FADED = 0.5  # the share of the others' contrast below which a tube is faded
FADED_RIM = 0.6  # the same for its rim alone, which no liquid makes bolder


def faded_tubes(canvas: Canvas, places: list[Place], tubes: Sequence[Tube], grid: Grid) -> Flags:
    """Only two kinds of tube can be faded without upsetting the counts.

    An empty one is compared with the bare glass of the others. One whose colours are in no other tube is
    compared with the other filled ones, liquid and all, and with their rims.
    """
    feet = np.array([[place.bottom] for place in places])
    empty = np.array([not tube.layers for tube in tubes])
    unfilled = np.array([tube.room > 0 for tube in tubes])
    if unfilled.sum() > 1:
        in_top_cell = np.array([tube.capacity - np.linspace(0.3, 0.6, 5) for tube in tubes])
        bare = median(_contrasts(canvas, places, feet - grid.floor - grid.unit * in_top_cell), axis=1)
        faded = empty & (bare < FADED * median(bare[unfilled]))
    else:
        headroom = np.array([place.height for place in places]) - grid.line(
            np.array([t.capacity for t in tubes])
        )
        mouths = _contrasts(
            canvas,
            places,
            np.array([place.top + np.arange(np.clip(headroom.min() - 2, 1, WIDTH // 2)) for place in places]),
        ).max(axis=1)
        faded = empty & (headroom > 5) & (mouths < FADED * np.sort(mouths)[1])

    spread = Counter(colour for tube in tubes for colour in set(tube.layers) - {HIDDEN})
    alone = np.array([{spread[colour] for colour in set(tube.layers) - {HIDDEN}} == {1} for tube in tubes])
    if alone.any() and (~empty).sum() > 1:
        boldest = _contrasts(
            canvas, places, np.array([np.linspace(p.top, p.bottom, 12)[1:-1] for p in places])
        )
        boldest = np.sort(boldest, axis=1)[:, -2]
        faded |= alone & (boldest < FADED * np.sort(boldest[~empty])[1])
        ys = np.array([place.top + np.arange(WIDTH // 3) for place in places], np.float32)
        rims = _contrasts(canvas, places, ys).max(axis=1)
        faded |= alone & (rims < FADED_RIM * np.sort(rims)[1]) & (len(places) > 3)
    result: Flags = faded
    return result


def _contrasts(canvas: Canvas, places: list[Place], ys: Floats) -> Floats:
    """By tube and row, how far its walls stand out from the background beside them."""
    inward = np.arange(-1, WIDTH // 2)
    xs = np.array([(place.left + inward, place.right - 1 - inward) for place in places])
    lab = canvas.lab(xs[:, None], ys[..., None, None])
    result: Floats = length(lab - lab[..., :1, :]).max(axis=(2, 3))
    return result
