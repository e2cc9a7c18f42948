"""One unit of each colour, as a tile that fills a cell."""

from math import cos, pi, sin

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tools.generator.palette import lightness, mix
from watersort.puzzle.board import HIDDEN

OVERSAMPLE = 2
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
ICONS = [(3, 1), (5, 0.45), (24, 1), (4, 1), (4, 0.35), (6, 1), (8, 0.6), (3, 0.3)]
"""Polygons and stars, as (points, inner radius). Each comes solid and hollow."""
PATTERNS = ["rising", "dots", "upright", "checks", "falling", "rings"]


def paint_tiles(rng, traits, liquids, hidden_rgb, size):
    """A tile for each colour name and for "?". Twins come first and last, and get unlike motifs."""
    large = (size[0] * OVERSAMPLE, size[1] * OVERSAMPLE)
    contrast = rng.uniform(0.45, 0.8)
    tiles = {}
    for index, (name, rgb) in enumerate([*liquids.items(), (HIDDEN, hidden_rgb)]):
        tile = Image.new("RGB", large, rgb)
        pen = ImageDraw.Draw(tile)
        ink = BLACK if lightness(rgb) > 72 else WHITE
        motif = (index + 1) % len(liquids)
        if name == HIDDEN:
            font = ImageFont.load_default(0.7 * min(large))
            bold = max(1, min(large) // 45)
            pen.text((large[0] / 2, large[1] / 2), "?", mix(rgb, ink, 0.9), font, "mm", stroke_width=bold)
        elif traits.shading == "icons":
            _icon(pen, large, motif, mix(rgb, ink, contrast))
        elif traits.shading == "patterns":
            _pattern(pen, large, PATTERNS[motif % len(PATTERNS)], mix(rgb, ink, 0.24))
        tile = _shaded(rng, tile, traits)
        if traits.balls:
            tile.putalpha(_disc(large))
        tiles[name] = tile.reduce(OVERSAMPLE).convert("RGBA")
    return tiles


def _icon(pen, size, motif, ink):
    points, inner = ICONS[motif % len(ICONS)]
    radius = 0.27 * min(size)
    corners = [
        (size[0] / 2 + reach * sin(pi * step / points), size[1] / 2 - reach * cos(pi * step / points))
        for step in range(2 * points)
        for reach in [radius * (inner * cos(pi / points) ** (inner == 1) if step % 2 else 1)]
    ]
    if motif < len(ICONS):
        pen.polygon(corners, ink)
    else:
        pen.line(corners + corners[:2], ink, max(2, round(radius / 5)), "curve")


def _pattern(pen, size, kind, ink):
    step = size[1] / 3
    thick = max(1, round(step / 5))
    for row in range(3):
        for column in range(int(size[0] / step) + 1):
            x, y = column * step, row * step
            spot = (x + 0.27 * step, y + 0.27 * step, x + 0.73 * step, y + 0.73 * step)
            if kind == "dots":
                pen.ellipse(spot, ink)
            elif kind == "rings":
                pen.ellipse(spot, None, ink, max(1, thick // 2))
            elif kind == "checks":
                pen.rectangle(spot, ink if (row + column) % 2 else None, width=0)
            else:
                top, bottom = {"rising": (step, 0), "falling": (0, step), "upright": (step / 2, step / 2)}[
                    kind
                ]
                pen.line((x + top, y, x + bottom, y + step), ink, thick)


def _shaded(rng, tile, traits):
    pixels = np.asarray(tile, np.float32)
    x, y = np.linspace(-1, 1, tile.width)[None, :, None], np.linspace(-1, 1, tile.height)[:, None, None]
    if traits.balls and traits.shading == "glossy":
        from_light = (x + 0.35) ** 2 + (y + 0.4) ** 2
        pixels = pixels * (1.05 - 0.16 * from_light)
        pixels += (255 - pixels) * 0.8 * np.exp(-from_light / 0.04)
    elif traits.shading == "cylindrical":
        pixels = pixels * (1.04 - 0.3 * (x + 0.15) ** 2)
    elif traits.shading == "grainy":
        grain = np.random.default_rng(rng.getrandbits(32)).normal(
            0, 11, (tile.height // 3 + 1, tile.width // 3 + 1, 1)
        )
        pixels = pixels + grain.repeat(3, 0).repeat(3, 1)[: tile.height, : tile.width]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _disc(size):
    disc = Image.new("L", size)
    ImageDraw.Draw(disc).circle((size[0] / 2, size[1] / 2), min(size) / 2 - 1, 255)
    return disc
