"""Anti-aliased marks on an array of RGB pixels. Whatever falls outside it is clipped."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from watersort.formats.names import Rgb
from watersort.overlay.layout.geometry import Points, Rect
from watersort.overlay.paint.lettering import BOLD, SMALL, lettering

Pixels = NDArray[np.uint8]

SHIFT = 4
"""OpenCV takes subpixel positions in fixed point, with this many fractional bits."""


class Sprite(NamedTuple):
    left: int
    top: int
    pixels: Pixels
    mask: Pixels
    """Not 0 at the pixels that belong to it."""


def blank(width: int, height: int, rgb: Rgb) -> Pixels:
    pixels = np.empty((height, width, 3), np.uint8)
    pixels[:] = np.frombuffer(bytes(rgb) * width, np.uint8).reshape(-1, 3)  # rows copy faster than pixels
    return pixels


def paste(pixels: Pixels, patch: Pixels, left: float, top: float) -> None:
    area, part = _overlap(pixels, patch, left, top)
    area[:] = patch[part]


def copy(pixels: Pixels, sprite: Sprite) -> None:
    area, part = _overlap(pixels, sprite.pixels, sprite.left, sprite.top)
    if area.size:
        cv2.copyTo(sprite.pixels[part], sprite.mask[part], area)


def stamp(pixels: Pixels, mask: Pixels, left: float, top: float, paint: Rgb | Pixels) -> None:
    """Paint through a mask, with a colour or with pixels of the mask's size."""
    area, part = _overlap(pixels, mask, left, top)
    if area.size:
        share = mask[part] * np.float32(1 / 255)
        source = paint[part] if isinstance(paint, np.ndarray) else blank(area.shape[1], len(area), paint)
        cv2.blendLinear(source, area, share, 1 - share, area)


def _overlap(pixels: Pixels, patch: Pixels, left: float, top: float) -> tuple[Pixels, tuple[slice, slice]]:
    """The pixels that a patch covers, and the part of it that covers them."""
    x, y = round(left), round(top)
    area = pixels[max(y, 0) : max(y + patch.shape[0], 0), max(x, 0) : max(x + patch.shape[1], 0)]
    x, y = max(-x, 0), max(-y, 0)
    return area, np.s_[y : y + area.shape[0], x : x + area.shape[1]]


def scaled(pixels: Pixels, by: float) -> Pixels:
    return resized(pixels, (max(1, round(pixels.shape[1] * by)), max(1, round(len(pixels) * by))))


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Interpolation is several times faster than averaging, and as good down to half the size."""
    method = cv2.INTER_LINEAR if 2 * size[0] >= pixels.shape[1] else cv2.INTER_AREA
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)


def write(
    pixels: Pixels,
    text: str,
    at: complex,
    rgb: Rgb,
    size: int = SMALL,
    weight: int = BOLD,
    align: float = 0.5,
) -> int:
    """Write text with its left end (`align` 0), middle or right end (1) at a point. Returns its width."""
    mask = lettering(text, size, weight)
    stamp(pixels, mask, at.real - align * mask.shape[1], at.imag - mask.shape[0] / 2, rgb)
    return int(mask.shape[1])


def stroke(pixels: Pixels, lines: Sequence[Points], rgb: Rgb, width: float) -> None:
    cv2.polylines(
        pixels, [_fixed(line) for line in lines], False, rgb, max(1, round(width)), cv2.LINE_AA, SHIFT
    )


def polygon(pixels: Pixels, corners: Points, rgb: Rgb) -> None:
    cv2.fillPoly(pixels, [_fixed(corners)], rgb, cv2.LINE_AA, SHIFT)


def disc(pixels: Pixels, centre: complex, radius: float, rgb: Rgb) -> None:
    plate(pixels, Rect.around(centre, 2 * radius, 2 * radius), radius, rgb)


def plate(pixels: Pixels, rect: Rect, radius: float, rgb: Rgb, rim: int = 0) -> None:
    """A rectangle with rounded corners, or only its rim."""
    width, height = max(1, round(rect.width)), max(1, round(rect.height))
    stamp(pixels, rounded(width, height, radius, radius, rim), rect.left, rect.top, rgb)


@lru_cache(maxsize=128)
def rounded(width: int, height: int, upper: float, lower: float, rim: int = 0) -> Pixels:
    """The mask of a rectangle whose upper and lower corners have these radii, or of its rim."""
    y, x = np.ogrid[:height, :width]
    radius = np.minimum(np.where(y < height / 2, upper, lower), min(width, height) / 2)
    across = np.abs(x + 0.5 - width / 2) - width / 2 + radius
    down = np.abs(y + 0.5 - height / 2) - height / 2 + radius
    depth = radius - np.hypot(across.clip(0), down.clip(0)) - np.maximum(across, down).clip(None, 0)
    cover = (depth + 0.5).clip(0, 1) - bool(rim) * (depth - rim + 0.5).clip(0, 1)
    mask: Pixels = np.rint(255 * cover).astype(np.uint8)
    return mask


def _fixed(points: Points) -> NDArray[np.int32]:
    """The points in OpenCV's fixed point, where whole numbers are pixels' centres and not their corners."""
    return np.rint((points.view(np.float64).reshape(-1, 2) - 0.5) * (1 << SHIFT)).astype(np.int32)
