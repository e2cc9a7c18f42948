"""Paints a tube, or a slot that only looks like one, as a sprite."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from tools.generator.liquids import BLACK, WHITE
from tools.generator.palette import mix

CORK, CORK_EDGE = (201, 152, 96), (140, 96, 52)
GLOW = (255, 214, 80)


@dataclass(frozen=True)
class Glass:
    outline: tuple[int, int, int]
    tint: tuple[int, int, int]
    opacity: float
    shine: float
    """The opacity of a streak of light down one side."""


def choose_glass(rng, traits):
    plain = WHITE if traits.dark else BLACK
    hue = rng.choice(((150, 150, 150), (150, 150, 150), (90, 160, 230), (170, 130, 220), (200, 160, 100)))
    outline = mix(plain, hue, rng.uniform(0.05, 0.65))
    if traits.vessel == "bar":
        return Glass(outline, mix(plain, (128,) * 3, 0.5), rng.uniform(0.35, 0.55), 0)
    shine = rng.uniform(0.25, 0.5) if traits.shading == "glossy" and not traits.balls else 0
    return Glass(outline, rng.choice((WHITE, WHITE, BLACK)), rng.choice((0, 0, 0.06, 0.12, 0.18)), shine)


def paint_tube(vessel, glass, units, *, corked=False, glowing=False):
    """`units` are tiles, bottom first."""
    sprite = Image.new("RGBA", vessel.body.size)
    box = vessel.glass
    if glowing:
        halo = vessel.body.filter(ImageFilter.GaussianBlur(box.width / 8)).point(
            lambda value: min(255, 2 * value)
        )
        _lay(sprite, GLOW, ImageChops.subtract(halo, vessel.body))
    _lay(sprite, glass.tint, vessel.body, glass.opacity)
    liquid = Image.new("RGBA", sprite.size)
    for tile, cell in zip(units, vessel.cells, strict=False):
        liquid.paste(tile, (cell.x, cell.y))
    liquid.putalpha(ImageChops.multiply(liquid.getchannel("A"), vessel.inside))
    sprite.alpha_composite(liquid)
    if glass.shine:
        streak = Image.new("L", sprite.size)
        top, bottom = vessel.cells[-1], vessel.cells[0]
        corners = (
            box.x + 0.2 * box.width,
            top.y + 2,
            box.x + 0.3 * box.width,
            bottom.y + 0.5 * bottom.height,
        )
        ImageDraw.Draw(streak).rounded_rectangle(corners, box.width / 20, 255)
        _lay(sprite, WHITE, streak, glass.shine)
    if corked:
        middle, reach = vessel.base[0], 0.42 * vessel.mouth
        corners = (middle - reach, box.y - 0.3 * box.width, middle + reach, box.y + 0.06 * box.width)
        ImageDraw.Draw(sprite).rounded_rectangle(
            corners, box.width / 12, CORK, CORK_EDGE, max(1, box.width // 30)
        )
    _lay(sprite, glass.outline, vessel.outline)
    return sprite


def paint_slot(vessel, glass, kind):
    sprite = Image.new("RGBA", vessel.body.size)
    box = vessel.glass
    x, y, reach = vessel.base[0], box.y + box.height / 2, 0.24 * box.width
    thick = max(2, box.width // 12)
    rim = ImageChops.subtract(vessel.body, vessel.body.filter(ImageFilter.MinFilter(5)))
    edge = ImageChops.lighter(vessel.outline, rim)
    if kind == "dashed":
        rows, columns = np.indices((sprite.height, sprite.width))
        dashes = (rows + np.abs(columns - x)) // max(3, box.width // 5) % 2 * 255
        _lay(sprite, glass.outline, ImageChops.multiply(edge, Image.fromarray(dashes.astype(np.uint8))), 0.7)
        pen = ImageDraw.Draw(sprite)
        pen.line((x - reach, y, x + reach, y), glass.outline, thick)
        pen.line((x, y - reach, x, y + reach), glass.outline, thick)
    else:
        _lay(sprite, glass.outline, edge, 0.45)
        pen = ImageDraw.Draw(sprite)
        pen.rounded_rectangle(
            (x - 0.7 * reach, y - 1.4 * reach, x + 0.7 * reach, y + reach / 2),
            0.7 * reach,
            None,
            glass.outline,
            thick,
        )
        pen.rounded_rectangle(
            (x - reach, y - 0.3 * reach, x + reach, y + 1.2 * reach), reach / 4, (232, 178, 48)
        )
        pen.circle((x, y + 0.4 * reach), reach / 4, (70, 50, 20))
    return sprite


def _lay(sprite, rgb, mask, opacity=1):
    if opacity:
        layer = Image.new("RGBA", sprite.size, rgb)
        layer.putalpha(mask if opacity == 1 else mask.point(lambda value: round(value * opacity)))
        sprite.alpha_composite(layer)
