"""What a player draws on a screenshot with the phone's pen, most often to note a hidden cell's colour.

The reader must refuse these, or read through them: the pen's colour need not be the liquid's.
"""

from collections.abc import Sequence
from functools import partial
from random import Random

import numpy as np
from PIL import Image, ImageStat

from tools.generator.obstacles import Sketch, obstruct
from tools.generator.palette import RGB, bright
from watersort.puzzle.board import HIDDEN, Box, Tube


def mark_a_cell(rng: Random, picture: Image.Image, tube: Tube, box: Box, cells: Sequence[Box]) -> Box:
    """Draw on one of the tube's cells, a hidden one if it has any, and return the mark's box."""
    hidden = [cell for cell, unit in zip(cells, tube.layers, strict=False) if unit == HIDDEN]
    cell = rng.choice(hidden or cells)
    top, bottom = (cell.y - box.y) / box.width, (cell.y + cell.height - box.y) / box.width
    # The hardest mark to notice has the colour of a liquid.
    shown = [cell for cell, unit in zip(cells, tube.layers, strict=False) if unit != HIDDEN]
    liquids = [_colour_of(picture, each) for each in shown]
    return obstruct(rng, picture, box, [partial(_mark, top=top, bottom=bottom, liquids=liquids)])


def _colour_of(picture: Image.Image, cell: Box) -> RGB:
    patch = picture.crop((cell.x, cell.y, cell.x + cell.width, cell.y + cell.height))
    return tuple(ImageStat.Stat(patch).median)


def _mark(rng: Random, sketch: Sketch, top: float, bottom: float, liquids: Sequence[RGB]) -> None:
    """One stroke that fills most of the cell between these heights, as a finger would place it."""
    path = rng.choice((_zigzag, _zigzag, _zigzag, _spiral))(rng)
    reach = rng.uniform(0.2, 0.42), (bottom - top) * rng.uniform(0.22, 0.45)
    middle = rng.gauss(0, 0.04), (top + bottom) / 2 + rng.gauss(0, 0.07)
    ink = rng.choice(liquids) if liquids and rng.random() < 0.4 else rng.choice((bright(rng), sketch.colour))
    pixels = [sketch.at(*point) for point in path * reach + middle]
    sketch.pen.line(pixels, ink, sketch.thick(rng.uniform(0.07, 0.24)), joint="curve")


def _zigzag(rng: Random) -> np.ndarray:
    """Points from -1 to 1 each way: to and fro, across or up and down."""
    count = rng.randint(4, 11)
    sides, progress = np.resize((-1, 1), count), np.linspace(-1, 1, count)
    path = np.c_[sides, progress] if rng.random() < 0.7 else np.c_[progress, sides]
    wobble, slant = rng.uniform(0.02, 0.2), rng.choice((0, rng.uniform(-0.3, 0.3)))
    return path + [(rng.gauss(0, wobble), rng.gauss(slant * x, wobble)) for x, _ in path]


def _spiral(rng: Random) -> np.ndarray:
    """Points from -1 to 1 each way: circles that fill a blot."""
    turns = np.linspace(0, rng.uniform(8, 22), 40)
    return np.c_[np.cos(turns), np.sin(turns)] * np.linspace(1, 0.1, 40)[:, None]
