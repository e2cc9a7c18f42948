"""The shape of the glass. Lengths are in tube widths until `build` turns them into masks."""

from dataclasses import dataclass
from math import cos, pi, sin

import cv2
import numpy as np
from PIL import Image, ImageDraw

from watersort.puzzle.board import Box

OVERSAMPLE = 3
MARGIN = 0.6
"""Room round the glass in its sprite, for a lip, a cork or a glow."""


@dataclass(frozen=True)
class Shape:
    kind: str
    unit: float
    wall: float
    gap: float
    """Between the wall and the liquid."""
    headroom: float
    """Above a full tube's liquid. Always well under a unit, so that a full tube looks full."""
    corner: float
    mouth: float
    neck: float
    stem: float
    open_top: bool

    def height(self, capacity):
        return self.stem + self.wall + self.gap + capacity * self.unit + self.headroom + self.neck


@dataclass(frozen=True)
class Vessel:
    """Masks of one size, and places within them."""

    body: Image.Image
    inside: Image.Image
    outline: Image.Image
    glass: Box
    cells: tuple[Box, ...]
    base: tuple[int, int]
    mouth: int


def choose_shape(rng, traits):
    kind = traits.vessel
    wall = 0 if kind == "bar" else rng.uniform(0.035, 0.085)
    gap = rng.uniform(0.03, 0.07) if traits.balls else rng.choice((0, 0, 0.04)) if wall else 0
    unit = rng.uniform(0.6, 1.0) * (0.8 if traits.capacity > 5 or kind in ("flask", "bottle") else 1)
    if traits.balls:
        unit = 1 - 2 * (wall + gap)
    corners = {"box": 0.03, "bar": rng.choice((0, 0.1)), "bottle": rng.uniform(0.15, 0.4), "flask": 0.18}
    return Shape(
        kind=kind,
        unit=unit,
        wall=wall,
        gap=gap,
        headroom=0
        if kind == "bar"
        else wall + unit * rng.uniform(0.1, 0.2 if kind in ("bottle", "flask") else 0.55),
        corner=corners.get(kind, rng.choice((0.5, 0.5, 0.5, 0.33))),
        mouth={"bottle": rng.uniform(0.4, 0.6), "flask": 0.5}.get(kind, 1),
        neck={"bottle": rng.uniform(0.5, 0.8), "flask": 0.45}.get(kind, 0),
        stem=rng.uniform(0.45, 0.65) if kind == "goblet" else 0,
        open_top=kind in ("tube", "box") and rng.random() < 0.4,
    )


def build(shape, capacity, width):
    margin, unit = round(MARGIN * width), round(shape.unit * width)
    inset = round((shape.wall + shape.gap) * width)
    floor = margin + round((shape.neck + shape.headroom) * width) + capacity * unit
    foot = floor + inset
    base = foot + round(shape.stem * width)
    size = (width + 2 * margin, base + margin)
    middle = size[0] / 2

    def scaled(points):
        return [(OVERSAMPLE * (middle + x * width), OVERSAMPLE * (margin + y * width)) for x, y in points]

    def mirrored(points):
        return scaled(points + [(-x, y) for x, y in reversed(points)])

    height = (foot - margin) / width
    body = Image.new("L", (size[0] * OVERSAMPLE, size[1] * OVERSAMPLE))
    ImageDraw.Draw(body).polygon(mirrored(_right_side(shape, height)), 255)
    depth = cv2.distanceTransform(np.asarray(body), cv2.DIST_L2, 5) / OVERSAMPLE
    wall = max(1.4, shape.wall * width) if shape.wall else 0
    outline = _mask((depth > 0) & (depth <= wall))
    pen = ImageDraw.Draw(outline)
    if shape.open_top:
        reach = 0.5 - wall / width
        pen.rectangle(scaled([(-reach, -0.1), (reach, 1.5 * wall / width)]), 0)
    if shape.kind in ("lipped", "bottle", "flask", "goblet"):
        reach = shape.mouth / 2 + 0.09
        pen.rounded_rectangle(scaled([(-reach, 0), (reach, 0.11)]), 0.055 * width * OVERSAMPLE, 255)
    if shape.stem:
        ground = height + shape.stem
        pen.polygon(
            mirrored([(0.2, height - 0.04), (0.09, height + 0.15), (0.11, ground - 0.2), (0.38, ground)]), 255
        )

    masks = [mask.reduce(OVERSAMPLE) for mask in (body, _mask(depth > wall + shape.gap * width), outline)]
    cells = (
        Box(margin + inset, floor - (level + 1) * unit, width - 2 * inset, unit) for level in range(capacity)
    )
    glass = Box(margin, margin, width, base - margin)
    return Vessel(*masks, glass, tuple(cells), (size[0] // 2, base), round(shape.mouth * width))


def _right_side(shape, height):
    """The glass from the mouth down to the foot, as (distance from the axis, depth)."""
    turns = [step / 12 for step in range(13)]
    shoulder, half_mouth = 0.37 if shape.kind == "flask" else 0.5, shape.mouth / 2
    points = [(half_mouth, 0)]
    if shape.neck:
        flare = shoulder - half_mouth
        points += [(half_mouth + flare * (1 - cos(pi * t)) / 2, shape.neck * (0.4 + 0.6 * t)) for t in turns]
    radius = shape.corner
    return points + [
        (0.5 - radius + radius * cos(t * pi / 2), height - radius + radius * sin(t * pi / 2)) for t in turns
    ]


def _mask(where):
    return Image.fromarray(where.astype(np.uint8) * 255)
