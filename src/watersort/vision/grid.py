"""Fit one grid of cells to all the tubes at once.

At each height above the foot, take how every tube's colour differs from the mean of all tubes. Within
one level of cells that pattern keeps its direction: an icon, a shadow or the gap between two balls only
weakens it. It turns where a new level starts. The grid is the coarsest one with no turn inside a cell.
"""

from dataclasses import dataclass

import numpy as np

from watersort.vision.arrays import Floats, length, middle, stretches
from watersort.vision.canvas import WIDTH, Canvas
from watersort.vision.outline import Outline
from watersort.vision.places import Place

UNITS = (0.34 * WIDTH, 1.7 * WIDTH)  # px: the heights that games give to a unit
MOST_LEVELS = 10  # a margin over the eight that games go to
QUIET = 0.35  # the share of the usual difference below which rows count as glass or air
PRICE = 0.012  # the share of the pattern that a further level must explain
DIFFERENT = 9.0  # the Lab distance from which tubes hold different things
USUAL_CAPACITY = 4
TALL_UNIT = 1.25 * WIDTH  # px: two layers taller than this are four units, poured in pairs


@dataclass(frozen=True)
class Grid:
    """Level n spans `floor + n * unit` to the next, in px above the foot of a tube."""

    floor: float
    unit: float

    def levels_in(self, height: float) -> int:
        """How many cells fit in a glass of this height. The last may lose a little to the rim."""
        return int((height - self.floor) / self.unit + 0.2)


def colour_profiles(canvas: Canvas, outline: Outline, places: list[Place]) -> Floats:
    """Lab by tube and height above the foot. Above a short tube, its mouth's colour goes on."""
    heights = np.arange(max(place.height for place in places))
    widths = outline.silhouette.sum(axis=1)
    xs, ys = [], []
    for place in places:
        up = np.minimum(heights, place.height - 1)
        if place.height < len(heights):
            up = np.minimum(up, place.height - WIDTH // 4)
        reach = np.minimum(widths[outline.rows(place.height)][::-1][up], outline.body)
        xs.append(place.axis + reach[:, None] * np.linspace(-0.33, 0.33, 8))
        ys.append(place.bottom - 1.0 - up[:, None])
    return middle(canvas.lab(np.array(xs), np.array(ys)), axis=2)


def fit_grids(profiles: Floats, most: int) -> list[Grid]:
    """The likeliest grids, best first, no two of about the same unit."""
    differences = (profiles - profiles.mean(axis=0)).transpose(1, 0, 2)
    contents = _contents(length(differences).max(axis=1))
    if contents is None:
        return []
    low, high = contents
    pattern = differences.reshape(len(differences), -1)
    turns = _turns(pattern, float(np.median(length(pattern[low:high]))))

    units = np.geomspace(*UNITS, 130)[:, None, None]
    floors = low + units * np.linspace(-0.45, 0.3, 19)[:, None]
    lines = floors + units * np.arange(MOST_LEVELS + 2)
    lines[..., 0] = low
    lines = np.minimum(np.rint(lines), len(pattern)).astype(np.intp)
    cost = turns[lines[..., :-1], lines[..., 1:]].sum(axis=2) + turns[lines[..., -1], -1]
    cost = cost / (high - low) + PRICE * (high - low) / units[..., 0]
    cost += 0.02 * ((floors - low) / units)[..., 0] ** 2  # the bottom unit is about as tall as the others

    grids: list[Grid] = []
    for index in np.argsort(cost.min(axis=1), kind="stable"):
        unit = float(units[index, 0, 0])
        if all(abs(np.log(unit / grid.unit)) > 0.12 for grid in grids):
            grids.append(Grid(float(floors[index, cost[index].argmin(), 0]), unit))
            if len(grids) == most:
                break
    finished = _finished(profiles, low, high)
    if grids[0].unit > TALL_UNIT and high - low < 2.5 * grids[0].unit:
        grids[0] = Grid(grids[0].floor, grids[0].unit / 2)
    return [finished] if finished else grids


def _contents(spread: Floats) -> tuple[int, int] | None:
    """The heights between which some tubes differ from others."""
    differing = stretches(spread > max(DIFFERENT / 2, QUIET * float(np.percentile(spread, 70))))
    spans = [(start, end) for start, end in differing if end - start > WIDTH / 5]
    return (spans[0][0], spans[-1][1]) if spans else None


def _turns(pattern: Floats, usual: float) -> Floats:
    """For each pair of heights, by how much the rows between them fail to point one way.

    That is the sum of their lengths less the length of their sum.
    """
    rows = np.hstack([pattern / usual, np.full((len(pattern), 1), QUIET)])
    rows /= np.sqrt(length(rows))[:, None]
    sums = np.vstack([np.zeros(rows.shape[1]), np.cumsum(rows, axis=0)])
    lengths = np.concatenate([[0], np.cumsum(length(rows))])
    products = sums @ sums.T
    squares = np.diag(products)
    spans = np.sqrt(np.maximum(0, squares[:, None] + squares - 2 * products))
    result: Floats = np.abs(lengths - lengths[:, None]) - spans
    return result


def _finished(profiles: Floats, low: int, high: int) -> Grid | None:
    """If every tube is one colour throughout, the grid that its balls, icons or seams repeat on.

    Seamless liquid does not show its unit, and is given the capacity that nearly all games use.
    """
    trim = WIDTH // 4
    inside = profiles[:, low + trim : high - trim]
    if inside.shape[1] < trim:
        return None
    window = min(inside.shape[1] // 2, WIDTH // 2)
    starts = np.arange(0, inside.shape[1] - window + 1, 3)
    parts = np.median(np.stack([inside[:, start : start + window] for start in starts]), axis=2)
    if length(parts - np.median(parts, axis=0)).max() > 2 * DIFFERENT:
        return None
    texture = length(inside - np.median(inside, axis=1, keepdims=True)).mean(axis=0)
    texture -= texture.mean()

    def repeats(capacity: int) -> float:
        lag = round((high - low) / capacity)
        if not UNITS[0] <= lag < len(texture) or texture.std() < 1:
            return 0
        return float(texture[lag:] @ texture[:-lag] / (texture @ texture))

    capacity = max(range(2, MOST_LEVELS), key=repeats)
    return Grid(low, (high - low) / (capacity if repeats(capacity) > 0.3 else USUAL_CAPACITY))
