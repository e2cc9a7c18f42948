"""Paints what a tube holds: layers of liquid, or balls."""

from functools import cache
from itertools import groupby
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tools.generator import motifs
from tools.generator.palette import BLACK, WHITE, any_colour, ink_on, mix
from watersort.puzzle.board import HIDDEN

OVERSAMPLE = 2


def choose_hidden_colour(rng):
    return any_colour(
        rng, (0, rng.choice((0.15, 0.15, 0.5))), rng.choice(((0.03, 0.3), (0.15, 0.45), (0.4, 0.8)))
    )


class Liquids:
    """One game's style of liquid. `colours` has the RGB of each name, and of "?"."""

    def __init__(self, rng, traits, colours):
        self.traits, self.colours, self.seed = traits, colours, rng.getrandbits(32)

        def sometimes(share, low, high):
            return rng.uniform(low, high) if rng.random() < share else 0

        rounded = traits.shading == "cylindrical" or (traits.shading != "flat" and rng.random() < 0.4)
        self.roundness, self.light_at = rounded * rng.uniform(0.08, 0.45), rng.uniform(-0.4, 0.3)
        flat = traits.shading == "flat"
        self.cell_fade, self.run_fade, self.tube_fade = (
            0 if flat else sometimes(share, -0.08, 0.24) for share in (0.15, 0.12, 0.12)
        )
        self.seam = sometimes(0.25, 0.12, 0.9) * rng.choice((1, 1, -0.6))
        self.seams_in_runs = rng.random() < 0.6
        self.block_gap = 0 if traits.depth else sometimes(0.5 if traits.tall else 0.08, 0.02, 0.1)
        self.opacity = 1 - (0 if flat else sometimes(0.15, 0.03, 0.2))
        self.surface = rng.choice((rng.uniform(0.1, 0.45), rng.uniform(0.1, 0.45), rng.uniform(-0.25, 0)))
        self.meniscus = sometimes(0.15, 0.04, 0.12)
        self.wave = 0 if traits.depth else sometimes(0.08, 0.02, 0.06)
        self.bubbles = 0 if flat else sometimes(0.18, 1, 6)
        self.tile = cache(self._tile)

    def paint(self, vessel, layers, index):
        """A sprite of the vessel's size. Bubbles and waves differ with the tube's index."""
        sprite = Image.new("RGBA", vessel.size)
        if vessel.shape.ball:
            for unit, cell in zip(layers, vessel.cells, strict=False):
                side = min(cell.width, cell.height)
                ball = Image.fromarray(self.tile(unit, (side, side)))
                sprite.paste(ball, (cell.x + (cell.width - side) // 2, cell.y + (cell.height - side) // 2))
        elif layers:
            sprite = self._column(Random(self.seed + index), vessel, layers)
        return sprite

    def _column(self, rng, vessel, layers):
        x, bottom, width, unit = vessel.cells[0]
        floor, top = bottom + unit, vessel.cells[len(layers) - 1].y
        pixels = np.concatenate([self.tile(name, (width, unit)) for name in reversed(layers)]).astype(
            np.float32
        )
        pixels[..., :3] *= self._light(layers, unit)[:, None, None]
        line = round(self.meniscus * width)
        pixels[:line, :, :3] += (255 - pixels[:line, :, :3]) * abs(self.surface)
        pixels[..., 3] *= self.opacity
        column = pixels.clip(0, 255).astype(np.uint8)
        self._add_bubbles(rng, column, len(layers))
        column = cv2.copyMakeBorder(column, 0, vessel.size[1] - floor, x, x, cv2.BORDER_REPLICATE)
        column = cv2.copyMakeBorder(column, top, 0, 0, 0, cv2.BORDER_CONSTANT)
        column[:top, :, :3] = column[top, :, :3]

        across = np.clip((np.arange(column.shape[1], dtype=np.float32) + 0.5 - x) / width * 2 - 1, -1, 1)
        rows = np.arange(len(column), dtype=np.float32)[:, None]
        sag, arc = vessel.shape.sag * width, np.sqrt(1 - across**2)
        drop = sag * (arc - 0.75) + self.wave * width * np.sin(3 * across + rng.uniform(0, 6))
        if sag or self.wave:
            xs, ys = np.broadcast_arrays(np.arange(len(across), dtype=np.float32), rows - drop)
            column = cv2.remap(
                column, xs.copy(), ys.astype(np.float32), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
        if sag:
            surface = np.abs(rows - top + 0.75 * sag) < sag * arc
            towards = WHITE if self.surface > 0 else BLACK
            column[surface] = (*mix(self.colours[layers[-1]], towards, abs(self.surface)), 255)
        column[..., 3] = column[..., 3] * vessel.inside
        return Image.fromarray(column)

    def _light(self, layers, unit):
        """How bright each row is, from the top of the liquid down."""
        light = 1 - self.tube_fade * np.clip(1 - np.arange(len(layers) * unit)[::-1] / (4 * unit), 0, 1) / 2
        start, thick = 0, max(1, unit // 16)
        for _, run in groupby(reversed(layers)):
            rows = len(list(run)) * unit
            light[start : start + rows] *= 1 + self.run_fade * np.linspace(0.5, -0.5, rows)
            for seam in range(start, start + rows, unit if self.seams_in_runs else rows):
                light[seam : seam + thick] *= 1 - self.seam
            start += rows
        return light

    def _add_bubbles(self, rng, column, units):
        height, width = column.shape[:2]
        for _ in range(round(self.bubbles * units)):
            x, y = rng.randrange(width), rng.randrange(height)
            colour = (*mix(column[y, x, :3].tolist(), WHITE, rng.uniform(0.2, 0.6)), int(column[y, x, 3]))
            cv2.circle(column, (x, y), round(rng.uniform(0.02, 0.09) * width), colour, rng.choice((1, -1)))

    def _tile(self, name, size):
        """One unit, as RGBA. Twins come first and last among the colours, and get unlike motifs."""
        rng, traits, rgb = Random(self.seed), self.traits, self.colours[name]
        large = (size[0] * OVERSAMPLE, size[1] * OVERSAMPLE)
        tile = Image.new("RGB", large, rgb)
        pen, ink = ImageDraw.Draw(tile), ink_on(rgb)
        number = (list(self.colours).index(name) + 1) % (len(self.colours) - 1)
        if name == HIDDEN:
            ink = rng.choice((ink, ink, ink, mix(ink, any_colour(rng, (0.3, 1), (0.8, 1)), 0.6)))
            motifs.question_mark(Random(self.seed + 1), pen, large, mix(rgb, ink, rng.triangular(0.3, 1, 1)))
        elif traits.labels:
            motifs.label(Random(self.seed + 3), pen, large, name, ink)
        elif traits.shading == "icons":
            kind, scale = rng.choice(("shapes", "shapes", "letters", "digits")), rng.uniform(0.35, 0.68)
            ink = rng.choice((ink, ink, WHITE, BLACK)) if not traits.twins else ink
            motifs.icon(pen, large, number, kind, scale, mix(rgb, ink, rng.uniform(0.4, 1)))
        elif traits.shading == "patterns":
            motifs.pattern(
                pen, large, number, rng.choice((2, 3, 3, 4)), mix(rgb, ink, rng.uniform(0.15, 0.4))
            )
        pixels = self._shaded(np.asarray(tile.reduce(OVERSAMPLE), np.float32))
        return np.dstack([pixels.clip(0, 255), 255 * self._opacity(size)]).astype(np.uint8)

    def _shaded(self, pixels):
        rng, (height, width) = Random(self.seed + 2), pixels.shape[:2]
        x, y = np.linspace(-1, 1, width)[None, :, None], np.linspace(-1, 1, height)[:, None, None]
        if self.traits.shading == "grainy":
            coarse = rng.uniform(1, max(1.5, width / 7))
            noise = np.random.default_rng(self.seed).normal(
                0, rng.uniform(5, 20), (int(height / coarse) + 1, int(width / coarse) + 1)
            )
            pixels = pixels + cv2.resize(noise, (width, height), interpolation=cv2.INTER_NEAREST)[..., None]
        if not self.traits.balls:
            return (
                pixels
                * (1.04 - self.roundness * (x - self.light_at) ** 2) ** bool(self.roundness)
                * (1 - self.cell_fade * y / 2)
            )
        if self.traits.shading == "glossy":
            from_light = (x - self.light_at) ** 2 + (y + rng.uniform(0.25, 0.5)) ** 2
            pixels = pixels * (1.05 - rng.uniform(0.05, 0.28) * from_light)
            pixels += (255 - pixels) * rng.uniform(0.3, 0.95) * np.exp(-from_light / rng.uniform(0.02, 0.2))
        if rng.random() < 0.3:
            pixels = np.where(x**2 + y**2 > rng.uniform(0.7, 0.85), pixels * rng.uniform(0.1, 0.8), pixels)
        return pixels

    def _opacity(self, size):
        """A disc, a block with round corners, or the whole tile."""
        if not (self.traits.balls or self.block_gap):
            return np.ones(size[::-1])
        gap = 0 if self.traits.balls else self.block_gap * size[1] / 2
        radius = min(size) * (0.5 if self.traits.balls else 0.15)
        x, y = (np.abs(np.arange(side) + 0.5 - side / 2) for side in size)
        if self.traits.balls and self.seed % 12 == 0:  # pixel art
            x, y = ((each * 6 / size[0]).astype(int) * size[0] / 6 + size[0] / 14 for each in (x, y))
        beyond = np.maximum(0, x - size[0] / 2 + radius), np.maximum(0, y - size[1] / 2 + radius + gap)
        return np.clip(radius + 0.5 - np.hypot(beyond[0], beyond[1][:, None]), 0, 1)
