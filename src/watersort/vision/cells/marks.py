"""Find a small mark on an empty tube, which both networks may overlook, such as an advert's "AD" tag.

Empty tubes of one size are drawn alike. Scenery behind the glass differs in many places, but a mark is one
spot on the tube's axis. Lengths are in a crop's pixels.
"""

import cv2
import numpy as np

from watersort.vision.arrays import Bytes
from watersort.vision.cells.objects import MISALIGNMENT

GLASS_ROWS, AXIS_COLUMNS, INSIDE_COLUMNS = slice(14, 88), slice(12, 20), slice(7, 25)
MARK_RADIUS = 9
MIN_MARK = 12  # in levels of RGB
STANDS_OUT = 3  # how many times stronger a mark is than any other difference between the tubes


def has_mark(crop: Bytes, other: Bytes) -> bool:
    """Whether an empty tube has a mark that another one lacks."""
    low, high = cv2.erode(other, MISALIGNMENT), cv2.dilate(other, MISALIGNMENT)
    residual = np.maximum(cv2.subtract(crop, high), cv2.subtract(low, crop)).max(axis=2)[GLASS_ROWS]
    residual = cv2.blur(residual, (3, 3))
    on_axis = np.minimum(residual, residual[:, ::-1])[:, AXIS_COLUMNS].mean(axis=1)
    row = int(on_axis.argmax())
    spot = np.zeros(residual.shape, bool)
    spot[max(row - MARK_RADIUS, 0) : row + MARK_RADIUS + 1, INSIDE_COLUMNS] = True
    if on_axis[row] <= max(MIN_MARK, STANDS_OUT * float(residual[~spot].max())):
        return False
    # The other tube may be the marked one, or each may bear its number. Then it has as many edges there.
    weights = np.where(spot, residual, 0)
    return _edges(crop, weights) > 2 * _edges(other, weights)


def _edges(crop: Bytes, weights: Bytes) -> float:
    gradient = cv2.morphologyEx(crop, cv2.MORPH_GRADIENT, MISALIGNMENT).max(axis=2)
    return float(np.average(gradient[GLASS_ROWS], weights=weights))
