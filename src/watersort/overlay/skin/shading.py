"""How the game shades a liquid.

Games draw a flat colour under layers that are the same in every tube: shadows, highlights and the glass.
Each pixel is therefore `gain * colour + offset`. A regression across the tubes gives both, for every pixel.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.skin.samples import Floats, Samples
from watersort.puzzle.board import HIDDEN

SAME_COLOUR = 18
"""A pixel within this distance of its cell's colour, in RGB, is liquid."""
MIN_GAIN = 0.2
"""So is one that follows the cell's colour this much, from tube to tube."""
MIN_SPREAD = 90
"""That counts only where the tubes' colours differ this much (root of the sum of squares)."""
PRIOR_SPREAD = 20
"""Ridge regression: where the colours differ less than this, the gain tends to 1 inside and 0 outside."""
OUTLIER = 40
"""Pixels further than this from the first fit, such as confetti or a caption, lose their weight."""
MIN_REACH, SEAM = 5, 0.16
"""Within this many pixels of a boundary, and at most this many units, either unit or a seam may show."""
MIN_PATCH = 0.12
"""A patch of liquid smaller than this share of a cell is noise."""


@dataclass(frozen=True)
class Shading:
    gain: Floats
    """Row, column."""
    offset: Floats
    """RGB, row, column."""
    inside: Pixels
    """1 where a tube can hold liquid, and 0 elsewhere."""
    errors: Floats
    """Tube, row, column: how far the screenshot's coloured pixels are from the fit."""

    def full_of(self, rgb: Floats, rows: slice = slice(None)) -> Pixels:
        """These rows of a tube that is full of this colour."""
        planes = [
            cv2.addWeighted(self.gain[rows], float(level), offset[rows], 1, 0, dtype=cv2.CV_8U)
            for level, offset in zip(rgb, self.offset, strict=True)
        ]
        return np.asarray(cv2.merge(planes), np.uint8)


def fit_shading(samples: Samples, *, balls: bool) -> Shading:
    seen = np.ascontiguousarray(samples.patches.transpose(0, 3, 1, 2)).astype(np.float32)
    shares = np.diff(samples.filled_below, axis=0)
    flat = np.tensordot(samples.colours.transpose(0, 2, 1), shares, 1)
    coloured, hidden = _unit_masks(samples)

    first = _Regression(flat, seen, coloured)
    follows = (first.gain(0) > MIN_GAIN) & (first.variance > MIN_SPREAD**2) & (first.count > 2.5)
    filled = coloured + hidden
    matches = np.einsum("tyx,tyx->yx", filled, _distance(seen, flat) < SAME_COLOUR)
    close = (matches > 0.5 * filled.sum(axis=0)).view(np.uint8)
    inside = _tidied(samples, follows | cv2.morphologyEx(close, cv2.MORPH_OPEN, np.ones((3, 3))), balls)

    errors = _distance(seen, first.predict(flat, inside)) * coloured
    fit = _Regression(flat, seen, coloured / (1 + np.square(np.square(errors / OUTLIER))))
    gain = fit.gain(np.maximum(inside, cv2.dilate(inside, np.ones((5, 5), np.uint8)) * fit.tint()))
    offset = fit.offset(gain)
    unseen = first.count < 0.5
    if unseen[inside > 0].any():
        # Levels that show no colour take each column's usual shading, which suits an upright cylinder.
        rows = (inside * ~unseen).sum(axis=1) > 0.9 * (inside * ~unseen).sum(axis=1).max()
        soft = cv2.GaussianBlur(inside.astype(np.float32), (3, 3), 0.7)
        soft = np.maximum(soft, inside)
        gain = np.where(unseen, soft * np.median(gain[rows], axis=0), gain)
        usual = np.median(offset[:, rows], axis=1, keepdims=True)
        offset = np.where(unseen, soft * usual + (1 - soft) * seen.mean(axis=0), offset)
    if not balls and not _has_seams(samples):
        _bridge_boundaries(samples, _blur_reach(samples, errors), inside, [gain, *offset])
    return Shading(gain, offset, inside, errors)


class _Regression:
    """Weighted least squares of `seen` on `flat` across the tubes, with one gain for the three channels."""

    def __init__(self, flat: Floats, seen: Floats, weights: Floats) -> None:
        self.count = weights.sum(axis=0) + np.float32(1e-6)
        weighted = flat * weights[:, None]
        self.mean_flat = weighted.sum(axis=0) / self.count
        self.mean_seen = np.einsum("tcyx,tyx->cyx", seen, weights) / self.count
        self.variance = np.einsum("tcyx,tcyx->yx", weighted, flat) - self.count * (self.mean_flat**2).sum(
            axis=0
        )
        self._covariance = np.einsum("tcyx,tcyx->yx", weighted, seen)
        self._covariance -= self.count * (self.mean_flat * self.mean_seen).sum(axis=0)

    def gain(self, prior: Floats | Pixels | int) -> Floats:
        ridge = np.float32(PRIOR_SPREAD**2)
        return np.asarray((self._covariance + ridge * prior) / (self.variance + ridge), np.float32).clip(0, 2)

    def tint(self) -> Floats:
        """How much of the liquid's hue each pixel has. At a grey wall's edge, one tube tells the gain so."""
        flat, seen = (mean - mean.mean(axis=0) for mean in (self.mean_flat, self.mean_seen))
        share = (flat * seen).sum(axis=0) / ((flat * flat).sum(axis=0) + np.float32(PRIOR_SPREAD**2))
        return np.asarray(share.clip(0, 1), np.float32)

    def offset(self, gain: Floats) -> Floats:
        return np.asarray(self.mean_seen - gain * self.mean_flat, np.float32)

    def predict(self, flat: Floats, prior: Pixels) -> Floats:
        gain = self.gain(prior)
        predicted = flat * gain
        predicted += self.offset(gain)
        return predicted


def _blur_reach(samples: Samples, errors: Floats) -> int:
    """How far from a boundary the fit is poor: a few pixels, or the height of the game's waves."""
    reaches = np.arange(MIN_REACH, max(MIN_REACH, round(SEAM * samples.unit)) + 1)
    columns = np.arange(samples.columns.start, samples.columns.stop)
    lines = np.rint(samples.edges[1:-1, None] + samples.sag[columns]).astype(int)
    rows = (lines + np.multiply.outer(reaches, (-1, 1))[..., None, None]).clip(0, samples.shape[0] - 1)
    misfits = errors.mean(axis=0)[rows, columns].sum(axis=(1, 2, 3))
    return int(reaches[np.argmax(misfits <= 1.2 * misfits.min())])


def _has_seams(samples: Samples) -> bool:
    """Whether one row of most boundaries is darker, or lighter, than both units. The fit copies that well."""
    middle, lights = (samples.columns.start + samples.columns.stop) // 2, []
    for level in range(1, samples.levels):
        rows = round(samples.edges[level] + samples.sag[middle]) + np.arange(-MIN_REACH, MIN_REACH + 1)
        filled = [index for index, tube in enumerate(samples.tubes) if len(tube.layers) > level]
        lights += [*samples.patches[:, rows.clip(0, samples.shape[0] - 1), middle][filled].mean(axis=2)]
    beyond = [np.abs(light - light.clip(*sorted(light[[0, -1]]))) for light in lights]
    return bool(beyond and np.median(beyond, axis=0).max() > SAME_COLOUR)


def _bridge_boundaries(samples: Samples, reach: int, inside: Pixels, planes: list[Floats]) -> None:
    """Interpolate across each boundary, where the fit is poor: no two tubes have it on quite one row."""
    columns, steps = np.arange(samples.shape[1]), np.arange(-reach, reach + 1)[:, None]
    weights = ((steps + reach) / (2 * reach)).astype(np.float32)
    for edge in samples.edges[1:-1]:
        rows = (np.rint(edge + samples.sag).astype(int) + steps).clip(0, samples.shape[0] - 1)
        wet = (inside[rows[0], columns] | inside[rows[-1], columns]) > 0
        rows, across = rows[:, wet], columns[wet]
        for plane in planes:
            plane[rows, across] = (1 - weights) * plane[rows[0], across] + weights * plane[rows[-1], across]


def _distance(one: Floats, other: Floats) -> Floats:
    difference = one - other
    return np.asarray(np.sqrt(np.einsum("tcyx,tcyx->tyx", difference, difference)), np.float32)


def _unit_masks(samples: Samples) -> tuple[Floats, Floats]:
    """Where each tube shows colours, and where hidden units. Both keep clear of their edges."""
    clear = 2 + 2 * float(np.abs(samples.sag).max())
    boundaries = range(samples.levels + 1)
    above = [samples.below(boundary, lift=2) for boundary in boundaries]
    under = [samples.below(boundary, lift=-clear) for boundary in boundaries[:-1]] + samples.filled_below[-1:]
    masks = np.zeros((2, len(samples.tubes), *samples.shape), np.float32)
    for index, tube in enumerate(samples.tubes):
        kinds, start = [name == HIDDEN for name in tube.layers], 0
        for end, kind in enumerate(kinds, 1):
            if kinds[end : end + 1] != [kind]:
                masks[int(kind), index] += (under[end] > 0.5) & (above[start] < 0.5)
                start = end
    return masks[0], masks[1]


def fill_hull(canvas: Pixels, mask: Pixels) -> None:
    """Set the mask's convex hull to 1."""
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if contours:
        cv2.fillConvexPoly(canvas, cv2.convexHull(np.concatenate(contours)), (1,))


def _tidied(samples: Samples, liquid: np.ndarray, balls: bool) -> Pixels:
    """The convex hull of each level's liquid, which closes the holes that icons and highlights leave."""
    left, right = samples.columns.start, samples.columns.stop
    slack = (right - left) // 4
    found = np.zeros(samples.shape, np.uint8)
    near = np.s_[:, max(0, left - slack) : right + slack]
    found[near] = liquid[near]
    # What a wall's edge or the scenery adds by chance is short. A strip beside a highlight is thin, but long.
    found[:] = cv2.morphologyEx(found, cv2.MORPH_OPEN, np.ones((5, 1)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(found, connectivity=4)
    large = stats[:, cv2.CC_STAT_AREA] > MIN_PATCH * samples.unit * (right - left)
    large |= stats[:, cv2.CC_STAT_HEIGHT] > samples.unit
    found = (large[labels] & (labels > 0)).astype(np.uint8)

    inside = np.zeros_like(found)
    fullest = max(len(tube.layers) for tube in samples.tubes)
    for level in range(fullest):
        # A liquid's hulls overlap, to close the gaps at boundaries. Balls must stay apart.
        rows, more = samples.rows(level), 0 if balls else round(samples.unit / 2)
        top = max(0, rows.start - more)
        fill_hull(inside[top:], found[top : rows.stop + more])
    if balls:  # all have one shape, of which a level with few colours may show only a part
        height = min(int(samples.unit), samples.shape[0])
        tops = [samples.tile_top(level, height) for level in range(samples.levels)]
        ball = np.max([inside[top : top + height] for top in tops], axis=0)
        for top in tops:
            inside[top : top + height] |= ball
    else:
        for level in range(fullest, samples.levels):  # no tube is filled this high: repeat what is below
            rows = samples.rows(level)
            lowest = rows.stop + round(samples.unit) // 2
            inside[rows.start : lowest] = inside[lowest]
    return np.asarray(inside, np.uint8)
