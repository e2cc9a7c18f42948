"""Where tubes stand, and where more could. Feet are rows of x and y; `size` is a tube's width and height."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from watersort.puzzle.rows import MIN_OVERLAP, in_rows
from watersort.vision.arrays import Flags, Floats

ROW_DEPTH = 0.55  # in heights: the feet of one row, raised or staggered, are nearer than this
LEVEL = 0.04  # the same, for feet that stand on one line
LOW = 0.2  # a foot that is this far below such a line is not of that row
SAME_PLACE = np.array([0.75, 0.5])  # in tube widths across and heights down: no two vessels are nearer

Spot = tuple[float, float]


def rows_of(feet: Floats, size: Floats) -> list[list[int]]:
    """Indexes by row from the top, and each row from the left. Staggered rows may overlap a good deal."""
    width, height = size[0], size[1] * ROW_DEPTH / (1 - MIN_OVERLAP)
    return in_rows([(x - width / 2, y - height, width, height) for x, y in feet.tolist()])


def row_lines(feet: Floats, heights: Floats, size: Floats) -> Floats:
    """The points to group into rows: the feet, or one height below the mouths if those line up better."""
    hung = np.c_[feet[:, 0], feet[:, 1] - heights + size[1]]
    return min((feet, hung), key=lambda each: (np.diff(np.sort(each[:, 1])) > LOW * size[1] / 2).sum())


def levelled(feet: Floats, size: Floats, *, lowering: bool) -> Floats:
    """Snap feet below a level row, which are false matches, to its line; with `lowering`, those above too."""
    feet = feet.copy()
    for row in rows_of(feet, size):
        if (line := _line(feet[row], size, 0.7)) is not None:
            feet[row, 1] = line if lowering else np.minimum(feet[row, 1], line)
    return feet


def unhung(feet: Floats, tops: Floats, size: Floats) -> Floats:
    """With a lone foot put on its row's line, if it is above that line while its top is level with the rest.

    Games seldom hang just one short tube by its mouth. More often a caption or a boundary passed for a foot.
    """
    feet = feet.copy()
    for row in (row for row in rows_of(feet, size) if len(row) > 3):
        line, mouths = np.median(feet[row, 1]), np.median(tops[row])
        off = [index for index in row if abs(feet[index, 1] - line) > size[0] / 4]
        if len(off) == 1 and feet[off[0], 1] < line and abs(tops[off[0]] - mouths) < size[0] / 4:
            feet[off[0], 1] = line
    return feet


def headroom(feet: Floats, size: Floats) -> float:
    """The height past which most tubes would run into one above. A short one may hang under a long one."""
    across, down = (feet[:, None] - feet).T
    is_above = (np.abs(across) < 0.8 * size[0]) & (down > ROW_DEPTH * size[1])
    rooms = np.where(is_above, down, np.inf).min(axis=0)
    return float(np.median(rooms[np.isfinite(rooms)])) if np.isfinite(rooms).any() else np.inf


def neighbours(feet: Floats, size: Floats) -> Iterator[Spot]:
    """Where more vessels could stand: in the rows' gaps, past their ends, and in a row above or below.

    The finder may match every other tube, so any two that have room for a third have a gap.
    """
    rows = [feet[row] for row in rows_of(feet, size)]
    pitch = _pitch(rows, size)
    levels = [float(np.median(row[:, 1])) for row in rows]
    for row, level in zip(rows, levels, strict=True):
        yield from _between(row, pitch)
        yield from ((row[0, 0] - pitch, level), (row[-1, 0] + pitch, level))
    steps = [min(np.diff(levels))] if len(rows) > 1 else [1.25 * size[1], 1.65 * size[1]]
    skipped = [(upper + lower) / 2 for upper, lower in pairwise(levels) if lower - upper > 2.1 * size[1]]
    left, middle = feet[:, 0].min(), (feet[:, 0].min() + feet[:, 0].max()) / 2
    for level in [*skipped, *(levels[0] - step for step in steps), *(levels[-1] + step for step in steps)]:
        yield from ((x, level) for x in (middle, middle - pitch / 2, left))
    for one, other in (pair for row in rows for pair in pairwise(row)):
        if other[0] - one[0] > 2 * size[0]:
            yield (one[0] + other[0]) / 2, (one[1] + other[1]) / 2


def gaps(feet: Floats, size: Floats) -> Iterator[Spot]:
    """Where a row lacks a tube, as when one is lifted away to pour. A symmetric gap is part of the layout."""
    rows = [feet[row] for row in rows_of(feet, size)]
    for row in rows:
        steps = np.diff(row[:, 0])
        if np.abs(steps - steps[::-1]).max(initial=0) > size[0] / 2:
            yield from _between(row, _pitch(rows, size))


def beside_centred_row(spots: Floats, feet: Floats, size: Floats, width: int) -> Flags:
    """Whether each spot is past the end of a row that looks whole: it is centred in a picture this wide, or
    on another row, and no row reaches farther."""
    rows = [feet[row] for row in rows_of(feet, size)]
    middles = np.array([width / 2, *((row[0, 0] + row[-1, 0]) / 2 for row in rows)])
    centred = (np.abs(middles[1:, None] - middles) < size[0] / 3).sum(axis=1) > 1
    nearest = np.abs(spots[:, 1:] - [np.median(row[:, 1]) for row in rows]).argmin(axis=1)
    outside = np.abs(spots[:, 0] - spots[:, 0].clip(feet[:, 0].min(), feet[:, 0].max())) > size[0]
    return np.asarray(centred[nearest] & outside)


def below_level_row(spots: Floats, feet: Floats, size: Floats) -> Flags:
    """Whether each spot is past the end of a level row, and lower than it, but too near for another row."""
    result = np.zeros(len(spots), bool)
    for row in (feet[row] for row in rows_of(feet, size) if len(row) > 2):
        if (line := _line(row, size, 0.5)) is not None:
            xs, drop = row[np.abs(row[:, 1] - line) < LOW * size[1], 0], (spots[:, 1] - line) / size[1]
            result |= (drop > LOW) & (drop < ROW_DEPTH) & (np.abs(spots[:, 0] - xs.mean()) > np.ptp(xs) / 2)
    return result


def apart(spots: Floats, others: Floats, reach: Floats) -> Flags:
    """For each spot, whether none of the others is within `reach` both across and down."""
    return np.asarray(np.all(np.any(np.abs(spots[:, None] - others) > reach, axis=2), axis=1))


def overlapping(spots: Floats, feet: Floats, size: Floats) -> Flags:
    """Whether each spot is within a tube's width of a foot, but too far from it to be the same vessel's."""
    return apart(spots, feet, SAME_PLACE * size) & ~apart(spots, feet, size * (1, SAME_PLACE[1]))


def _line(row: Floats, size: Floats, share: float) -> float | None:
    """The y on which more than this share of a row's feet stand, if any."""
    line = float(np.median(row[:, 1]))
    return line if np.mean(np.abs(row[:, 1] - line) < LEVEL * size[1]) > share else None


def _between(row: Floats, pitch: float) -> Iterator[Spot]:
    for (left, _), (right, _) in pairwise(row):
        for x in np.linspace(left, right, round((right - left) / pitch) + 1)[1:-1]:
            yield x, float(np.median(row[:, 1]))


def _pitch(rows: Sequence[Floats], size: Floats) -> float:
    """The usual distance between neighbours."""
    steps = np.concatenate([np.diff(row[:, 0]) for row in rows])
    return float(max(size[0], np.quantile(steps, 0.4, method="lower")) if len(steps) else 1.6 * size[0])
