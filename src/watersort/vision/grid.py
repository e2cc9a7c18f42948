"""Fit one grid of cells to all the tubes at once.

Two heights above the foot are alike if each tube has the same colour at both. The best grid is the coarsest
one whose cells hold only heights that are alike, and on which any icons, seams or balls repeat.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints, length, stretches
from watersort.vision.canvas import WIDTH
from watersort.vision.profiles import Profiles

UNITS = (0.34 * WIDTH, 1.7 * WIDTH)  # px: the heights that games give to a unit
THINNEST = 0.18 * WIDTH  # px: a unit in a round flask or a jar, which is about as wide as it is tall
MOST_LEVELS = 10  # a margin over the eight that games go to
QUIET = 0.35  # the share of the usual difference between tubes below which rows are glass or air
PRICE = 1.0  # the misfit, for each tube, that a further level must remove
SHORT_FOOT = 100.0  # the misfit that is set against a bottom unit whose height is unlike the others'
RHYTHM = 14.0  # the misfit, for each tube, that a texture makes up for by repeating with the grid
TEXTURED = 2.5  # the Lab distance by which a texture must come and go to count in full
BOUNDARY = 18.0  # the Lab distance at which two heights of a tube are half alike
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
    filled: int | None = None
    """If every tube is one colour throughout: the capacity that their texture, or else custom, gives."""

    def line(self, level: Ints) -> Floats:
        result: Floats = np.maximum(self.floor + level * self.unit, self.lowest).astype(np.float32)
        return result

    def levels_in(self, height: float) -> int:
        """How many cells fit in a glass of this height. The last may lose a little to the rim."""
        return int((height - self.floor) / self.unit + 0.2)


def fit_grid(profiles: Profiles, by_marks: bool = False) -> Grid | None:
    """The likeliest grid; None if the tubes all look the same.

    `by_marks` takes in the heights at which only marks, and no colours, tell some tubes from others.
    """
    differences = length(profiles.lab - profiles.lab.mean(axis=0))
    spread = differences.max(axis=0)
    differing = spread > max(DIFFERENT / 2, QUIET * float(np.percentile(spread, 70)))
    contents = _contents(
        profiles.lab, differing | (by_marks & (np.ptp(profiles.texture, axis=0) > TEXTURED)), profiles.stem
    )
    if contents is None:
        return None
    low, high = contents
    variety = differences.mean(axis=0)[low:high]
    # A dip in how much the tubes differ is an icon, a seam or the gap between two balls.
    level = cv2.morphologyEx(variety[None], cv2.MORPH_CLOSE, np.ones((1, WIDTH // 2 + 1), np.uint8))[0]
    rhythm = _rhythm(np.stack([profiles.texture[:, low:high].mean(axis=0), (level - variety) / 2]))
    if high - low > UNITS[1] and _is_sorted(profiles.lab[:, low:high]):
        return _sorted_grid(profiles.lab[:, low:high], rhythm, low)

    lab = profiles.lab[:, : high + WIDTH // 4]
    weights = np.ones(lab.shape[1], np.float32)
    weights[low:high] = ((variety + 1) / (level + 1)) ** 2
    misfit = _misfits(lab, weights)
    finest = np.clip((high - low) / (USUAL_CAPACITY + 0.5), THINNEST, UNITS[0])
    units = np.geomspace(finest, UNITS[1], 130)[:, None]
    offsets = np.linspace(-0.35, 0.25, 19)
    heights = low + units[..., None] * (offsets[:, None] + np.arange(MOST_LEVELS + 2))
    heights[..., 0] = low
    lines = np.minimum(np.rint(heights), len(weights)).astype(np.intp)
    cost = misfit[lines[..., :-1], lines[..., 1:]].sum(axis=2) + misfit[lines[..., -1], -1]
    cost += PRICE * len(lab) * (high - low) / units + SHORT_FOOT * offsets**2
    cost -= RHYTHM * len(lab) * np.interp(units, np.arange(len(rhythm)), rhythm)

    best, offset = np.unravel_index(cost.argmin(), cost.shape)
    unit = float(units[best, 0])
    in_pairs = unit > TALL_UNIT and high - low < 2.5 * unit
    floor = low + unit * float(offsets[offset])
    return Grid(floor, unit / 2 if in_pairs else unit, min(low, max(2, floor)) if by_marks else low)


def _contents(lab: Floats, differing: Flags, stem: int) -> tuple[int, int] | None:
    """The heights between which some tubes differ from others, and any liquid that they all have below."""
    spans = [
        (max(start, stem), end) for start, end in stretches(differing) if end - max(start, stem) > WIDTH / 5
    ]
    if not spans:
        return None
    if len(spans) > 1 and len(differing) - spans[-1][0] < 0.7 * WIDTH and spans[-1][0] - spans[-2][1] > 3:
        spans.pop()  # corks
    low, high = spans[0][0], spans[-1][1]
    if low - stem > UNITS[0]:
        under = low - WIDTH // 3
        like = length(lab - np.median(lab[:, under], axis=0))
        is_air = like[:, min(high + 2, lab.shape[1] - 1)].min() < 2 * DIFFERENT
        if (like[:, low:high] < DIFFERENT).sum() > WIDTH / 4 and not is_air:
            shared = stretches(like[:, : under + 1].mean(axis=0) < BOUNDARY)
            low = next((start for start, end in shared if start >= stem and end - start > WIDTH / 6), low)
    return low, high


def _misfits(lab: Floats, weights: Floats) -> Floats:
    """For each two heights, about twice the rows of all tubes that would be out of place in that cell."""
    squares = np.einsum("tyc,tyc->ty", lab, lab)
    distances = squares[:, :, None] + squares[:, None] - 2 * lab @ lab.transpose(0, 2, 1)
    alike = (1 / (1 + distances / BOUNDARY**2)).sum(axis=0) * weights * weights[:, None]
    sums = np.asarray(cv2.integral(alike.astype(np.float64)))
    inside = np.diag(sums)[:, None] + np.diag(sums) - 2 * sums
    weight = np.concatenate([[0], np.cumsum(weights, dtype=np.float64)])
    spans = np.abs(weight - weight[:, None])
    result: Floats = len(lab) * spans - inside / np.maximum(spans, 1e-3)
    return result


def _rhythm(signals: Floats) -> Floats:
    """For each shift in px, how well these rows repeat after it: from 0 to 1, and less if they are faint."""
    beats = np.tanh((cv2.blur(signals, (3, 1)) - cv2.blur(signals, (WIDTH, 1))) / TEXTURED)
    count = beats.shape[1]
    repeats = np.sum([np.correlate(beat, beat, "full")[count - 1 :] for beat in beats], axis=0)
    repeats /= repeats[0] + 0.2 * count
    repeats[: np.argmax(repeats < 0)] = 0  # a shift too small to reach the next beat
    result: Floats = np.maximum(0, repeats)
    return result


def _is_sorted(lab: Floats) -> bool:
    """Whether every tube is one colour throughout."""
    inside = lab[:, WIDTH // 4 : -WIDTH // 4]
    window = WIDTH // 2
    windows = np.lib.stride_tricks.sliding_window_view(inside, window, axis=1)[:, ::3]
    parts = np.sort(windows, axis=3)[..., window // 2]
    return bool(length(parts - np.median(parts, axis=1, keepdims=True)).max() < 2 * DIFFERENT)


def _sorted_grid(lab: Floats, rhythm: Floats, low: int) -> Grid:
    """Seamless liquid does not show its unit, and is given the capacity that nearly all games use."""
    liquid = (length(lab - np.median(lab, axis=1, keepdims=True)) < BOUNDARY).mean(axis=0) > 0.75
    height = len(liquid) - int(liquid[::-1].argmax())  # without any corks
    capacities = np.arange(2, MOST_LEVELS)
    units = height / capacities
    repeats = np.interp(units, np.arange(len(rhythm)), rhythm) * (units > UNITS[0])
    capacity = int(capacities[repeats.argmax()]) if repeats.max() > 0.35 else USUAL_CAPACITY
    return Grid(low, height / capacity, low, capacity)
