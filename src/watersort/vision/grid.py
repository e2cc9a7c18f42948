"""Fit one grid of cells to all the tubes at once.

Two heights above the foot are alike if each tube has the same colour at both. The grid is the coarsest one
whose cells hold only heights that are alike. Heights at which all tubes look the same (an icon, a seam, the
gap between two balls) say little about where a unit ends, and count less.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from watersort.vision.arrays import Floats, Ints, length, middle, stretches
from watersort.vision.canvas import WIDTH, Canvas
from watersort.vision.outline import Outline
from watersort.vision.places import Place

UNITS = (0.34 * WIDTH, 1.7 * WIDTH)  # px: the heights that games give to a unit
MOST_LEVELS = 10  # a margin over the eight that games go to
QUIET = 0.35  # the share of the usual difference below which rows count as glass or air
PRICE = (2.0, 0.8)  # the misfit that a further level must remove: in all, and for each tube
SHORT_FOOT = 20.0  # the misfit that is set against a bottom unit whose height is unlike the others'
BOUNDARY = 18.0  # the Lab distance at which two heights of a tube are half alike
POWER=2
DIFFERENT = 9.0  # the Lab distance from which tubes hold different things
USUAL_CAPACITY = 4
TALL_UNIT = 1.25 * WIDTH  # px: two layers taller than this are four units, poured in pairs


@dataclass(frozen=True)
class Grid:
    """Level n spans `floor + n * unit` to the next, in px above the foot of a tube."""

    floor: float
    unit: float
    lowest: float
    """Where the contents start. A round foot may make the bottom cell shorter than the others."""

    def line(self, level: Ints) -> Floats:
        result: Floats = np.maximum(self.floor + level * self.unit, self.lowest).astype(np.float32)
        return result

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
    differences = length(profiles - profiles.mean(axis=0))
    contents = _contents(differences.max(axis=0))
    if contents is None:
        return []
    low, high = contents
    profiles = profiles[:, : high + WIDTH // 4]
    weights = np.ones(profiles.shape[1], np.float32)
    variety = differences.mean(axis=0)[low:high]
    nearby = cv2.dilate(variety[None], np.ones((1, WIDTH // 2), np.uint8))[0]
    weights[low:high] = (variety / (nearby + 1e-3)) ** POWER
    misfit = _misfits(profiles, weights)

    units = np.geomspace(*UNITS, 130)[:, None, None]
    floors = low + units * np.linspace(-0.35, 0.25, 19)[:, None]
    lines = floors + units * np.arange(MOST_LEVELS + 2)
    lines[..., 0] = low
    lines = np.minimum(np.rint(lines), len(weights)).astype(np.intp)
    cost = misfit[lines[..., :-1], lines[..., 1:]].sum(axis=2) + misfit[lines[..., -1], -1]
    cost += (PRICE[0] + PRICE[1] * len(profiles)) * (high - low) / units[..., 0]
    cost += SHORT_FOOT * ((floors - low) / units)[..., 0] ** 2

    grids: list[Grid] = []
    for index in np.argsort(cost.min(axis=1), kind="stable"):
        unit = float(units[index, 0, 0])
        if all(abs(np.log(unit / grid.unit)) > 0.12 for grid in grids):
            grids.append(Grid(float(floors[index, cost[index].argmin(), 0]), unit, low))
            if len(grids) == most:
                break
    finished = _finished(profiles, low, high)
    if grids[0].unit > TALL_UNIT and high - low < 2.5 * grids[0].unit:
        grids[0] = Grid(grids[0].floor, grids[0].unit / 2, low)
    return [finished] if finished else grids


def _contents(spread: Floats) -> tuple[int, int] | None:
    """The heights between which some tubes differ from others."""
    differing = stretches(spread > max(DIFFERENT / 2, QUIET * float(np.percentile(spread, 70))))
    spans = [(start, end) for start, end in differing if end - start > WIDTH / 5]
    return (spans[0][0], spans[-1][1]) if spans else None


def _misfits(profiles: Floats, weights: Floats) -> Floats:
    """For each two heights, about twice the rows of all tubes that would be out of place in that cell."""
    squares = np.einsum("tyc,tyc->ty", profiles, profiles)
    distances = squares[:, :, None] + squares[:, None] - 2 * profiles @ profiles.transpose(0, 2, 1)
    alike = (1 / (1 + distances / BOUNDARY**2)).sum(axis=0) * weights * weights[:, None]
    sums = np.asarray(cv2.integral(alike.astype(np.float64)))
    inside = np.diag(sums)[:, None] + np.diag(sums) - 2 * sums
    weight = np.concatenate([[0], np.cumsum(weights, dtype=np.float64)])
    spans = np.abs(weight - weight[:, None])
    result: Floats = len(profiles) * spans - inside / np.maximum(spans, 1e-3)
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
    return Grid(low, (high - low) / (capacity if repeats(capacity) > 0.3 else USUAL_CAPACITY), low)
