"""Find objects on tubes by comparing the tubes with each other.

A game draws every tube from one sprite, and every unit of a colour from another. So the other tubes predict
a tube's pixels, and an object of any kind is left over. The object network tells it from what else is left
over: a caption, a glow, or scenery behind the glass. `tools/training/objects.py` makes its weights.
"""

from dataclasses import replace

import cv2
import numpy as np
from PIL.Image import Image

from watersort.vision.arrays import Bytes, Flags, Floats, Ints, edge_strength
from watersort.vision.cells.crops import SIZE, CropOutput, PlaceKind, cut, window
from watersort.vision.cells.network import Candidate, run

PLANES = 13
SUSPECT = -3.0  # a tube with at least these log-odds of an object is not used as a reference for others
CELL_NETWORK_WEIGHT = 0.75  # of that network's log-odds, when they are added to the object network's
PRIOR_ODDS = -0.5  # added too: objects are rarer in games than in training
MISALIGNMENT = np.ones((3, 3))  # in a crop's pixels
# A residual saturates, and counts for half at 16 levels, so that a faint object looks much like a bold one.
STRENGTH = (127 * np.arange(256) / (np.arange(256) + 16)).astype(np.uint8)
# Rows are matched mostly by what is between the walls.
COLUMN_WEIGHTS = np.hanning(SIZE[0] // 2 + 2)[1:-1].repeat(3).astype(np.float32)


def with_object_odds(picture: Image, vessels: list[Candidate], size: Floats) -> list[Candidate]:
    """With both networks' opinion of each tube. A tube that the others explain is no longer covered."""
    tubes = [each for each in vessels if each.kind in (PlaceKind.TUBE, PlaceKind.COVERED)]
    if len(tubes) < 2:
        return vessels
    alone = np.array([cell_network_odds(tube) for tube in tubes])
    # One kind of object may be on several tubes, which must not explain each other.
    is_clear = np.array([tube.kind is PlaceKind.TUBE and tube.object_odds < SUSPECT for tube in tubes])
    compared = _compare(picture, tubes, size, is_clear | (is_clear.sum() < 2))
    odds = compared + CELL_NETWORK_WEIGHT * alone + PRIOR_ODDS
    # Several tubes that look covered may share a message or a dialog, so only a lone one can be cleared.
    can_clear = is_clear.sum() >= 2 and (alone > 0).sum() <= 1
    combined = dict(zip(tubes, odds if can_clear else np.maximum(odds, alone), strict=True))
    return [_with_odds(each, float(combined[each])) if each in combined else each for each in vessels]


def cell_network_odds(tube: Candidate) -> float:
    """That something is on the tube, by its kind or by its rows."""
    return max(float(tube.facts[PlaceKind.COVERED] - tube.facts[PlaceKind.TUBE]), tube.object_odds)


def _with_odds(tube: Candidate, odds: float) -> Candidate:
    """Its kind never becomes COVERED here, as the tube may turn out to be complete, with a cork or a tick."""
    facts = tube.facts.copy()
    if np.delete(facts[: len(PlaceKind)], PlaceKind.COVERED).argmax() == PlaceKind.TUBE:
        facts[PlaceKind.COVERED] = min(facts[PlaceKind.COVERED], facts[PlaceKind.TUBE] + odds)
    return replace(tube, facts=facts, compared_object_odds=odds)


def _compare(picture: Image, tubes: list[Candidate], size: Floats, is_reference: Flags) -> Floats:
    """For each tube, the log-odds that something is on it, going by its residuals."""
    crops = cut(picture, [window(tube.axis, tube.foot, *size) for tube in tubes])
    has_stones = np.array([tube.fact(CropOutput.STONES) > 0 for tube in tubes])
    planes = residual_planes(crops, has_stones, is_reference).transpose(0, 3, 1, 2)
    _, odds = run("objects.onnx", crops=planes.astype(np.float32, order="C"))
    return odds.ravel()


def residual_planes(crops: Bytes, has_stones: Flags, is_reference: Flags) -> Bytes:
    """By crop, row, column and plane: the pixels, their residuals under two predictions, and the stones.

    A prediction is a range of levels, from the other reference tubes. One is from the same place on all of
    them, which explains the glass. The other is from their most similar row, which explains the liquid.
    """
    explains = is_reference & ~np.eye(len(crops), dtype=bool)  # by tube, and by the tube that may explain it
    # A fourth channel holds the vertical edges, which a layer of liquid does not have in any colour.
    rgb = np.concatenate(list(crops))
    pixels = np.asarray(cv2.merge([rgb, edge_strength(rgb, 1, 0)]), np.uint8)
    low, high = cv2.erode(pixels, MISALIGNMENT), cv2.dilate(pixels, MISALIGNMENT)
    lows, highs = (each.reshape(*crops.shape[:3], -1) for each in (low, high))
    same_place = (
        np.concatenate([lows[others].min(axis=0) for others in explains]),
        np.concatenate([highs[others].max(axis=0) for others in explains]),
    )
    similar = _most_similar_rows(crops, explains)
    planes = [pixels]
    for least, most in (same_place, (low[similar], high[similar])):
        above, below = cv2.subtract(pixels, most), cv2.subtract(least, pixels)
        planes.append(np.asarray(128 + cv2.LUT(above, STRENGTH) - cv2.LUT(below, STRENGTH), np.uint8))
    planes.append(np.repeat(128 * has_stones.astype(np.uint8), SIZE[0] * SIZE[1]).reshape(-1, SIZE[0]))
    return np.asarray(cv2.merge(planes), np.uint8).reshape(*crops.shape[:3], PLANES)


def _most_similar_rows(crops: Bytes, explains: Flags) -> Ints:
    """For each row of the stacked crops, the row of another crop that is nearest by least squares."""
    count, height = crops.shape[:2]
    rows = crops[:, :, ::2].reshape(count * height, -1) * COLUMN_WEIGHTS
    choices = rows[::2].copy()  # the misalignment covers the rows between these
    # Not `@`: BLAS can raise a floating-point flag from the padding that it reads.
    distances = cv2.gemm(rows, choices, -2, np.empty(0), 0, flags=cv2.GEMM_2_T)
    distances += (choices**2).sum(axis=1)
    distances.reshape(count, height, count, -1).swapaxes(1, 2)[~explains] = np.inf
    return np.asarray(2 * distances.argmin(axis=1))
