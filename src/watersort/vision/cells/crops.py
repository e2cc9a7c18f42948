"""The network's input and the meaning of its outputs. Training uses this module too."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from watersort.vision.arrays import Bytes, Floats, edge_strength

SIZE = (32, 96)  # px across and down of a crop
ROWS = 48  # the outputs along a crop, from the top
SPAN = 1.6  # a crop's width, in tube widths
ABOVE, BELOW = 0.17, 0.12  # its margins, in heights of the tallest tube


class PlaceKind(IntEnum):
    """What a crop shows."""

    NOTHING = 0
    TUBE = 1
    SLOT = 2  # an offer of one more tube
    CURTAIN = 3
    COVERED = 4  # by anything but a curtain with a sign or a case; also faded or dimmed
    CUT_OFF = 5
    MOVING = 6
    CASE = 7  # of plaster, with no sign


class RowOutput(IntEnum):
    """What is predicted for each row of a crop, as log-odds."""

    FILLED = 0
    HIDDEN = 1
    LINE = 2  # a cell's lower or upper edge
    CELL = 3  # within the tube's capacity
    GLASS = 4
    SIGN = 5
    FOREIGN = 6  # an object on the tube that is no part of a board


class CropOutput(IntEnum):
    """What is predicted for a whole crop, after the log-odds of each PlaceKind."""

    BALLS = len(PlaceKind)  # log-odds
    RIGHT = BALLS + 1  # how far the tube is from where the crop expects it, in tube widths
    DOWN = BALLS + 2  # the same, in quarters of the height
    GLASS_WIDTH = BALLS + 3  # in tube widths
    CELL_WIDTH = BALLS + 4
    STONES = BALLS + 5  # log-odds that stones lie round the foot
    INVERTED = BALLS + 6  # log-odds that the tube is upside down


class Window(NamedTuple):
    """The part of a picture that one crop shows."""

    left: int
    top: int
    right: int
    bottom: int


def window(axis: float, foot: float, width: float, height: float) -> Window:
    """All of a board's windows have one size and start at the foot, so that their rows line up."""
    across, down = round(SPAN * width), round((ABOVE + 1 + BELOW) * height)
    left, bottom = round(axis - across / 2), round(foot + BELOW * height)
    return Window(left, bottom - down, left + across, bottom)


def cut(picture: Image.Image, windows: Sequence[Window]) -> Bytes:
    """Crop, row, column, channel. What lies outside the picture is black."""
    return np.stack(
        [np.asarray(picture.crop(each).resize(SIZE, Image.Resampling.BILINEAR)) for each in windows]
    )


def features(crops: Bytes) -> Floats:
    """Crop, column, row, feature: the colour, its difference from the background, and two edge strengths.

    Differences saturate, so that a faint glass looks much like a bold one. The crops lie on their side,
    since convolutions are much quicker along a long last axis.
    """
    turned = np.stack([cv2.transpose(crop) for crop in crops])
    rgb = turned.astype(np.float32)
    against = rgb - (rgb[:, 3:4] + rgb[:, -4:-3]) / 2
    against /= np.abs(against) + 24
    stacked = turned.reshape(-1, *turned.shape[2:])
    edges = []
    for order in ((0, 1), (1, 0)):
        step = edge_strength(stacked, *order).astype(np.float32)
        step.reshape(turned.shape[:3])[:, [0, -1]] = 0  # these columns border on other crops
        edges.append(2.5 * step / (step + 14) - 0.7)
    planes = [(rgb / 96 - 1.2).reshape(stacked.shape), (1.5 * against).reshape(stacked.shape), *edges]
    return np.asarray(cv2.merge(planes), np.float32).reshape(*turned.shape[:3], -1)
