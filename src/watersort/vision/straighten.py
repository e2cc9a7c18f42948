"""Undo the tilt and the perspective of a photo, from the two vanishing points of its straight edges."""

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from watersort.puzzle.board import Board, Box
from watersort.puzzle.reading import Reading
from watersort.vision.arrays import Floats

EDGE_PIXELS = 400_000  # the size at which edges are looked for
MAX_STRAIGHTENED_PIXELS = 2_500_000  # of the straightened picture
SLOPES = np.linspace(-0.36, 0.36, 145)  # to 20 degrees: a tilt of 15, and what perspective adds
FANS = np.linspace(-0.3, 0.3, 61)  # how much the slope changes from the picture's middle to its corner
SLOPE_NOISE = 0.008
NEGLIGIBLE = 0.012  # a slope or a fan that the later stages do not notice
NOISY = 0.8  # the share of pixels that differ from the next


def may_be_tilted(picture: Image.Image, board: Board) -> bool:
    """Whether the rows of a board that was read unstraightened slope, or the picture has a camera's noise."""
    feet = np.array([(tube.box.x, tube.box.y + tube.box.height) for tube in board.tubes if tube.box])
    across, down = np.diff(feet, axis=0).T
    slopes = down[across > 0] / across[across > 0]
    first_foot = int(feet[0, 1])  # Pillow 13.1's crop rejects NumPy integers
    row = np.asarray(picture.crop((0, first_foot, picture.width, first_foot + 1)), np.int16)
    is_noisy = np.diff(row, axis=1).any(axis=2).mean() > NOISY
    return bool(is_noisy or (len(slopes) and abs(np.median(slopes)) >= 1.5 * NEGLIGIBLE))


def find_warp(picture: Image.Image) -> Floats | None:
    """The homography from the picture's pixels to upright ones; None if it is upright already."""
    factor = max(1, round((picture.width * picture.height / EDGE_PIXELS) ** 0.5))
    grey = np.asarray(picture.reduce(factor).convert("L"))
    found = cv2.createLineSegmentDetector().detect(grey)[0]
    if found is None:
        return None
    middle, reach = np.array(picture.size) / 2, float(np.hypot(*picture.size)) / 2
    ends = (np.reshape(found, (-1, 2, 2)) * factor - middle) / reach
    lean, fan = _vanishing_point(ends, 0)
    rise, spread = _vanishing_point(ends[..., ::-1], -lean)
    if max(map(abs, (lean, fan, rise, spread))) < NEGLIGIBLE:
        return None
    scale = min(1.0, (MAX_STRAIGHTENED_PIXELS / (picture.width * picture.height)) ** 0.5)
    axes = np.array([[1, lean, 0], [rise, 1, 0], [-spread, -fan, 1]]) / np.hypot(1, (rise, lean, 0))
    centred = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, reach]])
    warp: Floats = np.diag([scale, scale, 1 / reach]) @ np.linalg.inv(axes) @ centred
    left, top = _corners(picture, warp).min(axis=0)
    return np.asarray(np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ warp)


def warped(picture: Image.Image, warp: Floats) -> Image.Image:
    width, height = _corners(picture, warp).max(axis=0).round().astype(int).tolist()
    factor = max(1, int((picture.width * picture.height / (width * height)) ** 0.5))  # against aliasing
    source = np.asarray(picture.reduce(factor))
    return Image.fromarray(cv2.warpPerspective(source, warp * (factor, factor, 1), (width, height)))


def unwarped(reading: Reading, picture: Image.Image, warp: Floats) -> Reading:
    """A reading of the straightened picture, with its boxes in the pixels of the original one."""
    back = np.linalg.inv(warp)

    def move(box: Box) -> Box:
        x, y = box.x + box.width / 2, box.y + box.height / 2
        centre, *edges = _mapped([(x, y), (box.x, y), (x, box.y)], back)
        half = np.linalg.norm(edges - centre, axis=1)
        return Box(*(round(length) for length in (*(centre - half), *(2 * half))))

    tubes = tuple(replace(tube, box=tube.box and move(tube.box)) for tube in reading.board.tubes)
    return Reading(
        replace(reading.board, tubes=tubes),
        picture,
        tuple(tuple(map(move, cells)) for cells in reading.cells),
        reading.doubts,
        tuple(map(move, reading.suspects)),
        straightened=reading,
    )


def _vanishing_point(ends: Floats, expected: float) -> tuple[float, float]:
    """Where the near-vertical segments meet: their slope at the picture's middle, and its change across it.

    A Hough vote, in which long segments count for more, then a weighted fit to those that agree.
    """
    (dx, dy), (x, y) = (ends[:, 1] - ends[:, 0]).T, ends.mean(axis=1).T
    steep = np.abs(dx) < 0.5 * np.abs(dy)
    if steep.sum() < 4:
        return expected, 0
    slopes, weights = dx[steep] / dy[steep], np.abs(dy[steep]) ** 1.5
    across = x[steep] - slopes * y[steep]
    step = SLOPES[1] - SLOPES[0]
    bins = np.rint((slopes - FANS[:, None] * across - SLOPES[0]) / step).astype(int).clip(-1, len(SLOPES))
    votes = np.array([np.bincount(row + 1, weights, len(SLOPES) + 2)[1:-1] for row in bins])
    smooth = cv2.GaussianBlur(votes, (0, 0), SLOPE_NOISE / step)
    likely = smooth / (1 + np.abs(SLOPES - expected) + np.abs(FANS[:, None]))
    row, column = np.unravel_index(likely.argmax(), likely.shape)
    fit, terms = np.array([SLOPES[column], FANS[row]]), np.stack([np.ones_like(across), across])
    for _ in range(3):
        agreeing = terms * weights * np.exp(-(((slopes - fit @ terms) / (2 * SLOPE_NOISE)) ** 2))
        # The ridge keeps a fan small when all the segments are close together.
        ridge = np.diag([1e-6, 1e-3]) * weights.sum()
        fit = np.linalg.solve(agreeing @ terms.T + ridge, agreeing @ slopes)
    return float(fit[0]), float(fit[1])


def _corners(picture: Image.Image, warp: Floats) -> Floats:
    return _mapped([(x, y) for x in (0, picture.width) for y in (0, picture.height)], warp)


def _mapped(points: list[tuple[float, float]], warp: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(np.array([points], float), warp)[0], float)
