"""Names for the arrays that the stages pass on, and the few operations that they all need."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]


def length(vectors: Floats) -> Floats:
    """Euclidean length along the last axis; for a difference of Lab colours, their distance."""
    result: Floats = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return result


def edge_strength(rgb: Bytes, dx: int, dy: int, *, smoothed: bool = False) -> Bytes:
    """The largest step in any channel, so that an edge between equally bright colours counts."""
    steps = cv2.Sobel(rgb, cv2.CV_16S, dx, dy, ksize=3 if smoothed else 1)
    red, green, blue = cv2.split(cv2.convertScaleAbs(steps, alpha=0.25 if smoothed else 1))
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def median(values: Floats, axis: int = 0) -> Floats:
    """The middle value, or the upper of two. On small arrays it is five times as quick as NumPy's."""
    result: Floats = np.sort(values, axis=axis).take(values.shape[axis] // 2, axis=axis)
    return result


def stretches(flags: Flags) -> list[tuple[int, int]]:
    """The start and the end (exclusive) of each unbroken stretch of true values."""
    ends = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))
