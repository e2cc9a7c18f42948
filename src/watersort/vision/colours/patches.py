"""Sample small squares of the picture in Lab."""

import cv2
import numpy as np

from watersort.vision.arrays import Bytes, Floats, length

SIDE = 16  # samples across and down a cell
UNLIKE = 20.0  # the Lab distance past which two colours are no match at all
BANDWIDTH = 9.0  # in Lab
RADIUS = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, SIDE, dtype=np.float32)] * 2))


def sample_patches(rgb: Bytes, middles: Floats, reaches: Floats, side: int = SIDE) -> Floats:
    """Lab colours by patch, row and column."""
    xs, ys = (middles.T - 0.5)[..., None] + reaches.T[..., None] * np.linspace(-1, 1, side)
    map_x, map_y = (
        each.reshape(len(xs), -1).astype(np.float32)
        for each in np.broadcast_arrays(xs[:, None], ys[..., None])
    )
    patches = cv2.remap(rgb, map_x, map_y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    lab = cv2.cvtColor(patches, cv2.COLOR_RGB2Lab).astype(np.float32).reshape(len(xs), side, side, 3)
    result: Floats = (lab - np.array([0, 128, 128], np.float32)) * np.array([100 / 255, 1, 1], np.float32)
    return result


def commonest(lab: Floats, weights: Floats) -> Floats:
    """The weighted mode of these colours, by a kernel density estimate."""
    candidates = lab[::3, None]  # a mode is near many samples, so a third of them are enough to try
    near = (weights + 1e-6) / (1 + (length(candidates - lab) / BANDWIDTH) ** 2) ** 3
    return np.asarray(np.average(lab, axis=0, weights=near[near.sum(axis=1).argmax()]))


def to_rgb(lab: Floats) -> Floats:
    """Rows of colours, with levels from 0 to 255."""
    return np.asarray(255 * cv2.cvtColor(lab[None].astype(np.float32), cv2.COLOR_Lab2RGB)[0])


def to_lab(rgb: Floats) -> Floats:
    return np.asarray(cv2.cvtColor((rgb[None] / 255).clip(0, 1).astype(np.float32), cv2.COLOR_RGB2Lab)[0])
