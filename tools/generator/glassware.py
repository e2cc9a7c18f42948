"""Paints the glass: what lies behind the liquid, what lies in front, and a cork."""

from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tools.generator.drawing import lay, rounded, star
from tools.generator.palette import BLACK, WHITE, any_colour, bright, ink_on, mix
from tools.generator.vessels import Vessel


class Glass:
    """One game's style of glass, which suits a background of the colour `behind`."""

    def __init__(self, rng, traits, behind):
        self.traits, self.seed = traits, rng.getrandbits(32)
        plain, faint = ink_on(behind), traits.glass == "faint"
        if (
            plain == BLACK
            and max(behind) - min(behind) + 2 * (255 - min(behind)) > 110
            and rng.random() < 0.5
        ):
            plain = WHITE  # a light background that is not near white often has white glass
        self.outline = mix(
            plain, rng.choice(((140,) * 3, any_colour(rng, (0.3, 1), (0.5, 1)))), rng.uniform(0, 0.7)
        )
        self.strength = rng.uniform(0.1, 0.45) if faint else rng.choice((1, 1, rng.uniform(0.5, 1)))
        self.tint = rng.choice((WHITE, WHITE, BLACK, self.outline, any_colour(rng, (0, 0.6))))
        opacities = {"tinted": rng.uniform(0.06, 0.4), "faint": rng.uniform(0, 0.12), "opaque": 1}
        self.opacity = opacities.get(traits.glass, 0)
        if traits.glass == "opaque":
            self.tint = any_colour(rng, (0, 0.25), rng.choice(((0.85, 1), (0.05, 0.4), (0, 0.75))))
        if traits.vessel == "bar":
            self.tint, self.opacity = mix(ink_on(behind), (128,) * 3, rng.random() / 2), rng.uniform(0.2, 1)
        self.cork = rng.choice(((201, 152, 96), (150, 95, 50), bright(rng), self.outline))
        self.all_corked = rng.random() < 0.06

    def over(self, rgb):
        """What an empty tube shows of this colour behind it."""
        return mix(rgb, self.tint, self.opacity)

    def back(self, vessel):
        rng, sprite = Random(self.seed), Image.new("RGBA", vessel.size)
        width, between = vessel.glass.width, rng.uniform
        if rng.random() < 0.25:
            glow = rng.random() < 0.4
            shift = np.array([[1, 0, between(-0.1, 0.15) * width], [0, 1, between(0, 0.2) * width]])
            halo = vessel.body if glow else cv2.warpAffine(vessel.body, shift, vessel.size)
            halo = cv2.blur(halo, (1 + round(between(0.05, 0.35) * width),) * 2)
            lay(sprite, self.outline if glow else BLACK, halo * (1 - vessel.body) * between(0.15, 0.7))
        if rng.random() < 0.12:  # a shadow or a stand under the foot
            x, y = vessel.base
            reach, rise = between(0.4, 0.58) * width, between(0.05, 0.14) * width
            fill = rng.choice(((0, 0, 0, 70), (0, 0, 0, 70), any_colour(rng)))
            ImageDraw.Draw(sprite).ellipse((x - reach, y - rise, x + reach, y + rise), fill)
        across, down = _coordinates(vessel)
        uneven = 1 if self.opacity == 1 else 1 + rng.choice((0, between(-0.8, 0.8))) * (2 * down - 1)
        lay(sprite, self.tint, vessel.body * self.opacity * uneven)
        if rng.random() < 0.2:
            lay(
                sprite,
                WHITE,
                vessel.body * between(0.1, 0.4) * np.exp(-(((across - between(-0.3, 0.3)) / 0.15) ** 2)),
            )
        if rng.random() < 0.1:
            self._sockets(rng, sprite, vessel)
        return sprite

    def front(self, vessel):
        rng, sprite = Random(self.seed + 1), Image.new("RGBA", vessel.size)
        across, down = _coordinates(vessel)
        between, glossy = rng.uniform, self.traits.shading == "glossy"
        if rng.random() < 0.35:  # glass is denser where it is seen edge on
            rim = np.exp(-vessel.depth / between(0.04, 0.16)) * vessel.body
            lay(sprite, rng.choice((self.outline, WHITE, BLACK)), rim * between(0.15, 0.6))
        if rng.random() < 0.1:
            lay(sprite, self.tint, vessel.body * between(0.03, 0.14))
        for _ in range(rng.choice((1, 1, 2, 3)) if glossy or rng.random() < 0.2 else 0):
            at, half = rng.choice((-1, -1, 1)) * between(0.12, 0.36), between(0.02, 0.09)
            start = between(0.02, 0.3)
            end = rng.choice((between(0.8, 0.97), start + between(0.08, 0.5)))
            streak = np.exp(-np.minimum(np.abs((across - at) / half) ** rng.choice((2, 6)), 20))
            length = np.clip(np.minimum(down - start, end - down) * rng.choice((6, 60)), 0, 1)
            lay(sprite, WHITE, streak * length * vessel.inside * between(0.12, 0.75 if half < 0.05 else 0.45))
        if rng.random() < 0.1:  # the shoulder is in shade
            shadow = np.clip((between(0.3, 0.5) - down) * between(3, 8), 0, 1)
            lay(sprite, BLACK, shadow * vessel.body * between(0.2, 0.6))
        if rng.random() < 0.08:  # a collar and a foot of metal
            bands = (down < between(0.03, 0.1)) | (down > rng.choice((1, between(0.94, 0.98))))
            lay(sprite, self.cork, bands * vessel.body)
        if rng.random() < 0.1:
            self._graduations(rng, sprite, vessel)
        shade = 1 - rng.choice((0, 0, between(0.2, 0.6))) * rng.choice((down, 1 - down, 0.5 + across))
        if self.traits.dashed:
            dash = vessel.cells[0].height / rng.choice((1, 2, 3))
            rows = np.arange(vessel.size[1])[:, None] - vessel.cells[0].y
            shade = (rows % dash < between(0.6, 0.85) * dash) * (np.abs(across) > 0.44 - vessel.shape.wall)
        lay(sprite, self.outline, vessel.outline * self.strength * shade)
        if rng.random() < 0.15 and vessel.shape.wall > 0.05:  # a wall drawn as two lines
            core = np.clip(1.5 - np.abs(vessel.depth / vessel.shape.wall - 0.5) * 6, 0, 1) * vessel.outline
            lay(sprite, rng.choice((BLACK, WHITE, self.tint)), core * between(0.3, 0.9))
        if self.all_corked:
            self.put_cork(sprite, vessel)
        return sprite

    def put_cork(self, sprite, vessel):
        rng, box, pen = Random(self.seed + 2), vessel.glass, ImageDraw.Draw(sprite)
        x, reach = vessel.base[0], rng.uniform(0.36, 0.58) * max(0.4, vessel.shape.mouth) * box.width
        top, bottom = box.y - rng.uniform(0.1, 0.4) * box.width, box.y + rng.uniform(0.04, 0.2) * box.width
        if rng.random() < 0.15:
            pen.polygon(star((x, box.y - 0.15 * box.width), 0.3 * box.width, 1), (255, 214, 80))
        else:
            edge, thick = mix(self.cork, BLACK, 0.3), max(1, box.width // 30)
            rounded(pen, (x - reach, top, x + reach, bottom), box.width / 16, self.cork, edge, thick)

    def put_tick(self, sprite: Image.Image, vessel: Vessel) -> None:
        """Dim a complete tube, and tick it."""
        rng, box, pen = Random(self.seed + 4), vessel.glass, ImageDraw.Draw(sprite)
        if rng.random() < 0.5:
            opacity = rng.uniform(0.3, 0.8)
            sprite.putalpha(sprite.getchannel("A").point(lambda alpha: opacity * alpha))
        else:
            lay(sprite, rng.choice((BLACK, BLACK, (128,) * 3)), vessel.body * rng.uniform(0.1, 0.4))
        x, y = vessel.base[0], box.y + rng.choice((-0.25 * box.width, 0.1 * box.width, *[box.height / 2] * 2))
        reach, ink = rng.uniform(0.15, 0.26) * box.width, rng.choice((WHITE, (60, 200, 90)))
        if rng.random() < 0.5:
            pen.circle((x, y), 1.3 * reach, ink)
            ink = ink_on(ink)
        points = (x - reach, y, x - reach / 3, y + 0.7 * reach, x + reach, y - 0.7 * reach)
        pen.line(points, ink, max(1, round(box.width * rng.uniform(0.03, 0.11))))

    def put_glow(self, sprite, vessel):
        rng, width = Random(self.seed + 3), vessel.glass.width
        colour = rng.choice(((255, 214, 80), WHITE, bright(rng)))
        if self.traits.selected == "lit":
            halo = cv2.GaussianBlur(vessel.body, (0, 0), width * rng.uniform(0.05, 0.25))
            lay(sprite, colour, halo * (1 - vessel.body) * rng.uniform(0.8, 2.5))
            lay(sprite, colour, vessel.outline * (rng.random() < 0.75))
        else:
            halo = cv2.blur(vessel.body, (width // 3 + 1,) * 2) * 2
            lay(sprite, colour, rng.choice((np.minimum(halo, 1) - vessel.body, vessel.outline)))

    def _sockets(self, rng, sprite, vessel):
        """Empty cells that the game marks out."""
        marks = Image.new("L", vessel.size)
        pen, filled = ImageDraw.Draw(marks), rng.random() < 0.5
        for x, y, width, height in vessel.cells:
            radius = min(width, height) * (0.45 if vessel.shape.ball else 0.1)
            rounded(pen, (x + 1, y + 1, x + width - 2, y + height - 2), radius, 255 * filled, 255)
        lay(
            sprite,
            self.outline,
            np.asarray(marks) / 255 * vessel.inside * rng.uniform(0.06, 0.18 if filled else 0.5),
        )

    def _graduations(self, rng, sprite, vessel):
        marks, box, unit = np.zeros_like(vessel.body), vessel.glass, vessel.cells[0].height
        step = max(3, unit * rng.choice((1, 1, 0.5, rng.uniform(0.25, 0.8))))
        reach = round(rng.choice((1, rng.uniform(0.2, 0.45))) * box.width) if step == unit else box.width // 3
        for y in np.arange(vessel.cells[0].y, vessel.cells[-1].y - 1, -step).astype(int):
            marks[y : y + max(1, box.width // 30), box.x + box.width - reach : box.x + box.width] = 1
        lay(sprite, self.outline, marks * vessel.body * rng.uniform(0.25, 0.8))


def _coordinates(vessel):
    """For each column, tube widths from the axis; for each row, the share of the height from the mouth."""
    box = vessel.glass
    across = (np.arange(vessel.size[0], dtype=np.float32) + 0.5 - vessel.size[0] / 2) / box.width
    return across, np.clip((np.arange(vessel.size[1], dtype=np.float32)[:, None] - box.y) / box.height, 0, 1)
