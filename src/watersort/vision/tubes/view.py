"""The picture at the sizes that the stages work at."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL.Image import Image

from watersort.puzzle.board import Box
from watersort.vision.arrays import Bytes, Floats

OVERVIEW_PIXELS = 300_000  # a phone's screen, on which the tubes are then 25 to 60 px wide
FLAT = 6  # the spread of levels that compression leaves in a flat colour


@dataclass(frozen=True)
class ScaledPart:
    """A part of the picture: `scale` of its pixels to one of the picture's, starting at `left`, `top`."""

    rgb: Bytes
    scale: float
    left: float = 0
    top: float = 0

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        """A rectangle of this view, in the picture's pixels."""
        x, y = round(self.left + left / self.scale), round(self.top + top / self.scale)
        return Box(x, y, round((right - left) / self.scale), round((bottom - top) / self.scale))

    def points(self, points: Floats) -> Floats:
        """Points of this view (rows of x, y), in the picture's pixels."""
        result: Floats = points.reshape(-1, 2) / self.scale + (self.left, self.top)
        return result

    def locate(self, boxes: Floats, other: "ScaledPart") -> Floats:
        """Where boxes of another view (rows of x, y, width, height) are in this one."""
        shift = np.array([other.left - self.left, other.top - self.top, 0, 0], np.float32)
        result: Floats = (boxes / other.scale + shift) * self.scale
        return result

    def part(self, left: int, top: int, right: int, bottom: int) -> "ScaledPart":
        rgb = self.rgb[top:bottom, left:right]
        return ScaledPart(rgb, self.scale, self.left + left / self.scale, self.top + top / self.scale)


def overview(picture: Image, pixels: int) -> ScaledPart:
    """About that many pixels of the picture, less any flat surround that would waste them."""
    whole = _reduced(picture, Box(0, 0, *picture.size), pixels)
    part = whole.box(*_content(whole.rgb))
    if part.width * part.height > 0.6 * picture.width * picture.height:
        return whole
    return _reduced(picture, part, pixels)


def zoomed(picture: Image, view: ScaledPart, zoom: float) -> ScaledPart:
    """The same part of the picture, `zoom` times as large."""
    if zoom > 1.15 and view.scale < 1:  # the view has lost detail that is now needed
        height, width = view.rgb.shape[:2]
        finer = _shrunk(picture, view.box(0, 0, width, height), max(1, int(1 / (view.scale * zoom))))
        view, zoom = finer, zoom * view.scale / finer.scale
    method = cv2.INTER_AREA if zoom < 0.7 else cv2.INTER_LINEAR
    rgb = np.asarray(cv2.resize(view.rgb, None, fx=zoom, fy=zoom, interpolation=method), np.uint8)
    return ScaledPart(rgb, view.scale * zoom, view.left, view.top)


def _reduced(picture: Image, part: Box, pixels: int) -> ScaledPart:
    factor = max(1, round((part.width * part.height / pixels) ** 0.5))
    return _shrunk(picture, part, factor)


def _shrunk(picture: Image, part: Box, factor: int) -> ScaledPart:
    right, bottom = min(picture.width, part.x + part.width), min(picture.height, part.y + part.height)
    rgb = np.asarray(picture.reduce(factor, (part.x, part.y, right, bottom)))
    return ScaledPart(rgb, 1 / factor, part.x, part.y)


def _content(rgb: Bytes) -> tuple[int, int, int, int]:
    """The bounds of all that is not the colour of the corner, with a margin to see tubes against."""
    corner = rgb[0, 0].astype(float)
    x, y, width, height = cv2.boundingRect(cv2.bitwise_not(cv2.inRange(rgb, corner - FLAT, corner + FLAT)))
    if not width:
        return 0, 0, rgb.shape[1], rgb.shape[0]
    margin = 4 + max(width, height) // 25
    right, bottom = min(rgb.shape[1], x + width + margin), min(rgb.shape[0], y + height + margin)
    return max(0, x - margin), max(0, y - margin), right, bottom
