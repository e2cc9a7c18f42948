"""Propose where tubes are: sets of congruent, upright shapes whose contents differ in colour.

A family need not hold every tube. A few are enough to learn the outline that finds the rest.
"""

from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np

from watersort.vision.arrays import Bytes, Floats, Ints, edge_strength, median

CONTRASTS = (10, 36)  # steps in level that count as an edge: a faint glass, and one on a busy ground
MIN_WIDTH = 11  # px; the cells of a narrower tube cannot be told apart
ASPECTS = (1.1, 14.0)  # height over width, from a box of two units to a slim tube of eight
SIZE_TOLERANCE = 0.06  # congruent shapes differ by less than this share of their size
MAX_WALLS = 300  # the longest vertical edges that are paired; thirty glossy tubes have fewer
MAX_BOXES = 1200  # the tallest outlines that are kept as shapes
MAX_SHAPES = 400  # the most promising shapes that are sorted into families
MAX_SIZES = 24  # sizes that are looked at, the best supported first
VIVID = 70.0  # a difference in level past which two colours are plainly different


@dataclass(frozen=True, eq=False)
class Family:
    """Boxes as rows of x, y, width, height, ordered by area times colour variety, the highest first."""

    boxes: Floats
    score: float

    @cached_property
    def size(self) -> Floats:
        """The interquartile mean. SciPy's `trim_mean` would add 3% to a read."""
        sizes, quarter = np.sort(self.boxes[:, 2:], axis=0), len(self.boxes) // 4
        return np.asarray(sizes[quarter : len(sizes) - quarter].mean(axis=0))


def find_families(rgb: Bytes, boxes: Floats, most: int) -> list[Family]:
    """The likeliest families among the shapes, best first, no two of one size."""
    if not len(boxes):
        return []
    samples = _samples(rgb, boxes)
    own_colours = median(samples[:, :, 0], axis=1)[:, None, None]
    priority = boxes[:, 2] * boxes[:, 3] * (0.03 + _variety(samples, own_colours))
    likely = np.argsort(-priority, kind="stable")[:MAX_SHAPES]
    boxes, samples, priority = boxes[likely], samples[likely], priority[likely]
    sizes = boxes[:, 2:]
    alike = np.logical_and(
        *(np.abs(side[:, None] - side) <= 1 + SIZE_TOLERANCE * side[:, None] for side in sizes.T)
    )
    # How much a box's colour changes from top to bottom, which tells a tube from the gap beside it.
    layering = _largest(np.ptp(np.minimum(samples[:, 1:-1, 0], samples[:, 1:-1, -1]), axis=1))
    support = (alike * priority).sum(axis=1)  # not `@`: see `centres_of`
    families: list[Family] = []
    for _ in range(MAX_SIZES):
        members = np.flatnonzero(alike[support.argmax()])
        if support.max() <= 0 or (len(families) >= most and support.max() < families[most - 1].score / 2):
            break
        support[members] = 0
        members = _apart(boxes, layering, members)
        variety = _variety(samples[members], median(samples[members].reshape(-1, 3)))
        score = float(sizes[members].prod(axis=1) @ variety) * (1 - 0.8 / len(members))
        found = Family(boxes[members], score)
        rivals = [
            other for other in families if (abs(other.size - found.size) < SIZE_TOLERANCE * found.size).all()
        ]
        if all(score > other.score for other in rivals):
            families = [other for other in families if other not in rivals] + [found]
            families.sort(key=lambda family: -family.score)
    return families[:most]


def find_shapes(rgb: Bytes) -> Floats:
    """Everything upright that could be a tube, as rows of x, y, width, height."""
    across, down = (edge_strength(rgb, *order, smoothed=True) for order in ((1, 0), (0, 1)))
    ridges = (across >= cv2.dilate(across, np.ones((1, 3), np.uint8))) & (across > down // 2)
    found = [_wall_pairs((ridges & (across > contrast)).view(np.uint8)) for contrast in CONTRASTS]
    found += [_closed_shapes((cv2.max(across, down) > contrast).view(np.uint8)) for contrast in CONTRASTS]
    boxes = np.concatenate(found).astype(np.float32)
    width, height = boxes[:, 2], boxes[:, 3]
    boxes = boxes[(width >= MIN_WIDTH) & (height >= ASPECTS[0] * width) & (height <= ASPECTS[1] * width)]
    return boxes[np.argsort(-boxes[:, 3], kind="stable")[:MAX_BOXES]]


def _wall_pairs(ridges: Bytes) -> Floats:
    """The space between any two long vertical edges that start and end together."""
    walls = cv2.dilate(ridges, np.ones((3, 2), np.uint8))  # bridge a wobble, or the meeting with a layer
    walls = cv2.morphologyEx(walls, cv2.MORPH_OPEN, np.ones((MIN_WIDTH + 2, 1), np.uint8))
    x, top, width, height = _bounds(np.asarray(walls, np.uint8), cv2.RETR_EXTERNAL).T
    longest = np.argsort(-height, kind="stable")[:MAX_WALLS]
    x, top, height = (x + width / 2)[longest], top[longest], height[longest]
    slack = 2 + SIZE_TOLERANCE * height
    level = (np.abs(top[:, None] - top) < slack) & (np.abs((top + height)[:, None] - top - height) < slack)
    left, right = np.nonzero(level & (x[:, None] < x))
    pairs = x[left], (top[left] + top[right]) / 2, x[right] - x[left], (height[left] + height[right]) / 2
    return np.stack(pairs, axis=1)


def _closed_shapes(edges: Bytes) -> Floats:
    """The bounds of each closed edge, which finds vessels with no straight wall."""
    return _bounds(edges, cv2.RETR_LIST) + np.array([1, 1, -2, -2], np.float32)


def _bounds(mask: Bytes, mode: int) -> Floats:
    contours, _ = cv2.findContours(mask, mode, cv2.CHAIN_APPROX_SIMPLE)
    return np.array(
        [cv2.boundingRect(contour) for contour in contours if len(contour) > 3], np.float32
    ).reshape(-1, 4)


def _samples(rgb: Bytes, boxes: Floats) -> Floats:
    """Colours on a grid inside each box: box, row, column, channel."""
    ys = boxes[:, 1, None] + boxes[:, 3, None] * np.linspace(0.06, 0.94, 11)
    xs = boxes[:, 0, None] + boxes[:, 2, None] * np.array([0.27, 0.38, 0.5, 0.62, 0.73])
    return np.asarray(rgb[ys.astype(int)[:, :, None], xs.astype(int)[:, None, :]], np.float32)


def _variety(samples: Floats, usual: Floats) -> Floats:
    """For each box, the share of rows that hold one unusual colour from side to side.

    That is true of liquid, and false of the gap between two tubes or of a box that spans several.
    """
    unusual = reduce(np.minimum, np.moveaxis(_largest(samples - usual), 2, 0))
    uneven = _largest(samples[:, :, 0] - samples[:, :, -1])
    result: Floats = np.clip((unusual - uneven / 2) / VIVID, 0, 1).mean(axis=1)
    return result


def _largest(differences: Floats) -> Floats:
    """The largest difference in any channel."""
    result: Floats = reduce(np.maximum, np.moveaxis(np.abs(differences), -1, 0))
    return result


def _apart(boxes: Floats, layering: Floats, order: Ints) -> Ints:
    """Those boxes that touch none earlier in the order, and are not the blank gap beside a layered one."""
    centres = boxes[order, :2] + boxes[order, 2:] / 2
    apart = np.abs(centres[:, None] - centres) / (boxes[order[0], 2:] + 1)
    beside = (apart < (1.5, 0.5)).all(axis=2)
    is_plainer = (layering[order] > VIVID / 2) & (layering[order, None] < 0.3 * layering[order])
    gaps = (beside & is_plainer).any(axis=1)
    overlap = apart.max(axis=2) < 1
    free = np.logical_not(gaps)
    for index in range(len(order)):
        if free[index]:
            free[index + 1 :] &= ~overlap[index, index + 1 :]
    return order[free]
