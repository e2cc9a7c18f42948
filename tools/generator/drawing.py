"""Small drawing operations that the painters share."""

from functools import lru_cache
from math import cos, pi, sin

import numpy as np
from PIL import Image, ImageFont

from tools.generator.palette import any_colour, mix

STARS = [(3, 1), (5, 0.45), (24, 1), (4, 1), (4, 0.35), (6, 1), (8, 0.6), (3, 0.3)]
"""Polygons and stars, as (points, inner radius)."""


def lay(sprite, rgb, alpha):
    """Paint one colour over an RGBA sprite, through an array of opacities from 0 to 1."""
    layer = Image.new("RGBA", sprite.size, rgb)
    layer.putalpha(Image.fromarray((np.clip(alpha, 0, 1) * 255).astype(np.uint8)))
    sprite.alpha_composite(layer)


def rounded(pen, bounds, radius, *style, **options):
    """Pillow's rounded rectangle, which raises for some fractional bounds with a large radius."""
    left, top, right, bottom = (round(each) for each in bounds)
    radius = max(0, min(int(radius), min(right - left, bottom - top) // 2 - 1))
    pen.rounded_rectangle((left, top, right, bottom), radius, *style, **options)


@lru_cache(maxsize=256)
def _font(size):
    return ImageFont.load_default(size)


def write(pen, middle, text, size, ink, bold=0.03, outline=None):
    font = _font(max(6, round(size)))
    pen.text(middle, text, ink, font, "mm", stroke_width=int(size * bold), stroke_fill=outline)


def star(middle, radius, number):
    """The corners of one of STARS."""
    points, inner = STARS[number % len(STARS)]
    inner = cos(pi / points) if inner == 1 else inner
    return [
        (middle[0] + reach * sin(pi * step / points), middle[1] - reach * cos(pi * step / points))
        for step in range(2 * points)
        for reach in [radius * (inner if step % 2 else 1)]
    ]


def padlock(pen, middle, reach, body, shackle):
    x, y = middle
    thick = max(1, round(reach / 3))
    corners = (x - 0.7 * reach, y - 1.4 * reach, x + 0.7 * reach, y + reach / 2)
    rounded(pen, corners, 0.6 * reach, None, shackle, thick)
    rounded(pen, (x - reach, y - 0.3 * reach, x + reach, y + 1.2 * reach), reach / 4, body)
    pen.circle((x, y + 0.4 * reach), reach / 4, (60, 50, 40))


def sticker(rng, pen, middle, reach, behind):
    """A toy, a leaf or a cloud, in colours that are partly the background's."""
    share = rng.uniform(0.25, 0.7)
    fill, edge = (mix(behind, any_colour(rng), share) for _ in range(2))
    for _ in range(rng.randint(1, 3)):
        spot = [each + rng.uniform(-0.6, 0.6) * reach for each in middle]
        outline = star(spot, reach * rng.uniform(0.4, 1), rng.randrange(8))
        pen.polygon(outline, rng.choice((fill, fill, edge, None)), edge, 1 + round(reach / 16))
