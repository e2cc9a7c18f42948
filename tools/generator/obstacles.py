"""Foreign objects on a tube, whose rule no picture tells. The reader must notice them and refuse.

Both networks learn the TAUGHT kinds, and the one for objects also the SLIGHT ones. The UNTAUGHT kinds are
kept out of training, to measure what the reader does with a kind that it has never seen. Lengths are in tube
widths, from the middle of the tube's mouth.
"""

from collections.abc import Callable, Iterable, Sequence
from math import cos, pi, sin
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from tools.generator.drawing import padlock, rounded, star, write
from tools.generator.palette import BLACK, RGB, WHITE, any_colour, bright, ink_on, mix
from watersort.puzzle.board import Box

Points = Iterable[Sequence[float]]

OVERSAMPLE = 2
MARGIN = 0.8
MATERIALS = ((150, 95, 50), (154, 160, 170), (60, 140, 60), (170, 225, 250), (225, 180, 50), (240, 238, 230))
PLAIN_CHANGE = 28
"""The change in level from which a pixel of an object shows."""
LEAST_AREA = 0.09
"""How much of an object must show, in square tube widths."""


class Sketch:
    """A pen on a clear sheet round one tube, with the object's two colours."""

    def __init__(self, rng: Random, box: Box) -> None:
        self.rng, self.scale, self.tall = rng, OVERSAMPLE * box.width, box.height / box.width
        self.margin = round(MARGIN * box.width)
        size = [OVERSAMPLE * (side + 2 * self.margin) for side in box[2:]]
        material = mix(rng.choice(MATERIALS), any_colour(rng), rng.uniform(0, 0.25))
        self.colour = rng.choice((material, material, any_colour(rng), bright(rng)))
        self.trim = rng.choice((mix(self.colour, BLACK, 0.5), mix(self.colour, WHITE, 0.7), any_colour(rng)))
        self.edge = rng.choice((None, self.trim))
        self.sheet = Image.new("RGBA", size, (*self.colour, 0))
        self.pen = ImageDraw.Draw(self.sheet)

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self.sheet.width / 2 + x * self.scale, OVERSAMPLE * self.margin + y * self.scale

    def thick(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def anywhere(self) -> float:
        return self.tall * self.rng.uniform(0.08, 0.95)

    def polygon(self, points: Points, fill: RGB) -> None:
        self.pen.polygon([self.at(*point) for point in points], fill, self.edge, self.thick(0.04))

    def line(self, points: Points, thick: float, ink: RGB | None = None) -> None:
        self.pen.line([self.at(*point) for point in points], ink or self.colour, self.thick(thick))

    def oval(
        self,
        x: float,
        y: float,
        across: float,
        down: float,
        fill: RGB | None,
        edge: RGB | None = None,
        thick: float = 0.04,
    ) -> None:
        bounds = (*self.at(x - across, y - down), *self.at(x + across, y + down))
        self.pen.ellipse(bounds, fill, edge or self.edge, self.thick(thick))

    def block(self, x: float, y: float, across: float, down: float, fill: RGB) -> None:
        bounds = (*self.at(x - across, y - down), *self.at(x + across, y + down))
        radius = self.rng.choice((0, self.rng.uniform(0, 0.2))) * self.scale
        rounded(self.pen, bounds, radius, fill, self.edge, self.thick(0.04))

    def mark(self, x: float, y: float, reach: float) -> None:
        """A number, a word, a lock, a shape or nothing."""
        rng, middle, size = self.rng, self.at(x, y), reach * self.scale
        ink = rng.choice((ink_on(self.colour), self.trim, bright(rng)))
        kind = rng.choice(("number", "number", "word", "lock", "shape", "disc", "lines", None))
        if kind in ("number", "word"):
            text = str(rng.randint(1, 12)) if kind == "number" else rng.choice(("x2", "!", "KEY", "0:30"))
            write(self.pen, middle, text, size * (1.7 if len(text) < 3 else 1), ink)
        elif kind == "lock":
            padlock(self.pen, middle, 0.55 * size, ink, ink)
        elif kind == "shape":
            self.pen.polygon(star(middle, 0.8 * size, rng.choice((1, 3, 4, 5, 6))), ink)
        elif kind == "disc":
            self.pen.circle(middle, 0.6 * size, ink)
        elif kind == "lines":
            for row in (-0.4, 0.4):
                self.line([(x - reach, y + row * reach), (x + reach, y + row * reach)], 0.04, ink)


def _slab(rng: Random, sketch: Sketch) -> None:
    """Ice, jelly or fog over a part of the tube, or all of it."""
    between, tall = rng.uniform, sketch.tall
    top = rng.choice((between(-0.2, 0), between(0.1, 0.7) * tall))
    bottom = rng.choice((tall + between(0, 0.2), tall + between(0, 0.2), top + between(0.25, 0.6) * tall))
    reach, rough = between(0.52, 0.72), rng.choice((0, between(0.05, 0.3)))
    ridge = [(x, top + rough * rng.random()) for x in np.linspace(-reach, reach, rng.randint(3, 8))]
    fill = (*sketch.colour, rng.choice((255, rng.randint(80, 200), rng.randint(80, 200))))
    sketch.polygon([*ridge, (reach, bottom), (-reach, bottom)], fill)
    for _ in range(rng.choice((0, 0, 3))):
        sketch.line([(between(-0.5, 0.5), between(top, bottom)) for _ in range(2)], 0.03, sketch.trim)
    if rng.random() < 0.3:
        sketch.mark(0, (top + bottom) / 2, 0.3)


def _plate(rng: Random, sketch: Sketch) -> None:
    """A label, a badge or a tag, on the glass or hanging at its side."""
    between, y = rng.uniform, rng.choice((sketch.anywhere(), sketch.tall * rng.uniform(0.3, 0.6)))
    x, across = rng.choice((0, 0, 0, between(-0.45, 0.45))), between(0.24, 0.68)
    down = rng.choice((across, between(0.16, 0.55)))
    if rng.random() < 0.25:
        sketch.line([(x, y), (between(-0.4, 0.4), y - between(0.5, 1))], 0.04, sketch.trim)
    rng.choice((sketch.block, sketch.block, sketch.oval))(x, y, across, down, sketch.colour)
    sketch.mark(x, y, min(across, down))


def _bars(rng: Random, sketch: Sketch) -> None:
    """Planks, straps or tape, level or slanting."""
    between, slant = rng.uniform, rng.choice((0, rng.uniform(0.05, 0.4), rng.uniform(0.3, 1.2)))
    reach, half, crossed = between(0.55, 0.75), between(0.05, 0.2), rng.random() < 0.3
    y = sketch.anywhere()
    for number in range(rng.randint(1 + crossed, 4)):
        y, rise = y if crossed and number % 2 else sketch.anywhere(), slant * (-1) ** number
        ends = [(-reach, y - rise), (reach, y + rise)]
        corners = [(x, y - half) for x, y in ends] + [(x, y + half) for x, y in ends[::-1]]
        sketch.polygon(corners, sketch.colour)
        for x, end in ends if rng.random() < 0.3 else ():
            sketch.oval(0.8 * x, end, 0.03, 0.03, sketch.trim)


def _strand(rng: Random, sketch: Sketch) -> None:
    """A rope, a chain or a creeper that winds up the tube or crosses it."""
    between, steps = rng.uniform, np.linspace(0, 1, 30)
    beads, size, thick = (
        rng.choice((None, "links", "leaves", "leaves")),
        between(0.07, 0.18),
        between(0.04, 0.14),
    )
    if rng.random() < 0.55:
        top, bottom = sketch.tall * between(0, 0.5), sketch.tall * between(0.75, 1)
        sway = between(0.25, 0.58) * np.sin(steps * between(4, 20) + between(0, 6))
        paths = [np.c_[sway, top + (bottom - top) * steps]]
    else:
        y, rise = sketch.tall * between(0.25, 0.75), between(0.1, 1.2)
        sides = rng.choice(((1, -1), (1, -1), (1,)))
        paths = [np.c_[1.15 * (steps - 0.5), y + side * rise * (steps - 0.5)] for side in sides]
    for path in paths:
        if beads != "links":
            sketch.line(path.tolist(), thick)
        for x, y in path[:: rng.randint(2, 5)].tolist() if beads else ():
            if beads == "links":
                sketch.oval(x, y, size, size, None, sketch.colour, 0.6 * thick + 0.02)
            else:
                sketch.oval(x + between(-size, size), y, size, size * between(0.5, 1), sketch.colour)
    if rng.random() < 0.35:
        x, y = paths[0][15]
        sketch.block(x, y, between(0.15, 0.3), between(0.15, 0.3), sketch.trim)


def _stand(rng: Random, sketch: Sketch) -> None:
    """A pedestal, a tray or a holder. It has straight edges, which stones have not."""
    between, foot = rng.uniform, sketch.tall
    top, bottom = foot - between(0, 0.55), foot + between(0.12, 0.4)
    upper, lower = between(0.35, 0.7), between(0.55, 0.78)
    if rng.random() < 0.2:
        sketch.oval(0, (top + bottom) / 2, lower, (bottom - top) / 2, sketch.colour)
    else:
        sketch.polygon([(-upper, top), (upper, top), (lower, bottom), (-lower, bottom)], sketch.colour)
    for x in (-0.58, 0.58) if rng.random() < 0.3 else ():
        sketch.line([(x, bottom), (x, foot - 0.35 * sketch.tall)], 0.1)
    if rng.random() < 0.3:
        sketch.mark(0, (top + bottom) / 2, 0.2)


def _lid(rng: Random, sketch: Sketch) -> None:
    """On one tube that is not complete. A cork would be on a complete tube, or on all."""
    y, down = rng.uniform(-0.1, 0.15), rng.uniform(0.16, 0.36)
    rng.choice((sketch.block, sketch.oval))(0, y, rng.uniform(0.4, 0.68), down, sketch.colour)
    sketch.mark(0, y, down)


def _cage(rng: Random, sketch: Sketch) -> None:
    top, reach = rng.choice((-0.05, sketch.tall * rng.uniform(0, 0.6))), rng.uniform(0.5, 0.66)
    thick = rng.uniform(0.04, 0.11)
    for x in np.linspace(-reach, reach, rng.randint(3, 5)):
        sketch.line([(x, top), (x, sketch.tall)], thick)
    for y in np.linspace(top, sketch.tall, rng.randint(2, 7)):
        sketch.line([(-reach, y), (reach, y)], thick)


def _clump(rng: Random, sketch: Sketch) -> None:
    """Random shapes close together, which stand for anything else."""
    between, y, spread = rng.uniform, sketch.tall * rng.uniform(0.1, 0.75), rng.uniform(0.1, 0.9)
    count = rng.choice((1, 2, 3, 5, 9))
    for _ in range(count):
        x, down = between(-0.4, 0.4) * (count > 1), y + between(-spread, spread)
        size, fill = between(0.3, 0.6) / count**0.35, rng.choice((sketch.colour, sketch.colour, sketch.trim))
        turns = np.linspace(0, 2 * pi, rng.randint(3, 14), endpoint=False) + between(0, 6)
        reaches = [size * between(0.6, 1.2) for _ in turns]
        points = [(x + r * cos(turn), down + r * sin(turn)) for turn, r in zip(turns, reaches, strict=True)]
        if rng.random() < 0.2:
            sketch.line(points + points[:1], between(0.05, 0.12), fill)
        else:
            sketch.polygon(points, fill)


def _scribble(rng: Random, sketch: Sketch) -> None:
    """Random strokes, straight or curved, which stand for anything that is drawn in lines."""
    between, y, spread = rng.uniform, sketch.anywhere(), rng.uniform(0.3, 1.1)
    thick = between(0.03, 0.13)
    for _ in range(rng.randint(1, 7)):
        start, bend, end = (np.array([between(-0.65, 0.65), y + between(-spread, spread)]) for _ in range(3))
        share = np.linspace(0, 1, rng.choice((2, 3, 12)))[:, None]
        curve = (1 - share) ** 2 * start + 2 * share * (1 - share) * bend + share**2 * end
        sketch.line(curve.tolist(), thick)


def _pattern(rng: Random, sketch: Sketch) -> None:
    """One random shape, repeated across or along the tube."""
    between, y = rng.uniform, sketch.tall * rng.uniform(0, 1)
    across, down = between(0.08, 0.3), between(0.1, 0.7)
    turns = np.linspace(0, 2 * pi, rng.randint(3, 9), endpoint=False) + between(0, 6)
    shape = np.c_[across * np.cos(turns), down * np.sin(turns)]
    step, count = rng.choice(((2 * across, 0), (between(-0.2, 0.2), between(0.3, 0.6)))), rng.randint(2, 5)
    for place in np.arange(count) - (count - 1) / 2:
        sketch.polygon((shape * between(0.7, 1.2) + (0, y) + place * np.array(step)).tolist(), sketch.colour)


def _veil(rng: Random, sketch: Sketch) -> None:
    """Frost or a shadow over the glass, which changes its colours and adds no edge."""
    between, tall = rng.uniform, sketch.tall
    top, bottom = rng.choice(
        ((0, tall), (0, tall), (between(0, 0.6) * tall, tall), (0, between(0.3, 0.7) * tall))
    )
    colour = rng.choice((mix(sketch.colour, WHITE, between(0.6, 1)), sketch.colour))
    fill = (*colour, rng.randint(70, 170))
    sketch.block(0, (top + bottom) / 2, between(0.48, 0.62), (bottom - top) / 2 + between(0, 0.1), fill)


def _badge(rng: Random, sketch: Sketch) -> None:
    """A small counter or tag, most often at the mouth."""
    between = rng.uniform
    x = rng.choice((0, between(-0.5, 0.5), between(-0.5, 0.5)))
    y = rng.choice((between(-0.05, 0.45), between(0, 1) * sketch.tall))
    across = between(0.2, 0.38)
    down = across * rng.choice((1, between(0.6, 1.2)))
    rng.choice((sketch.block, sketch.oval))(x, y, across, down, sketch.colour)
    sketch.mark(x, y, min(across, down))


def _emblem(rng: Random, sketch: Sketch) -> None:
    """A lock or another sign straight on the glass."""
    middle, reach = sketch.at(0, sketch.anywhere()), rng.uniform(0.2, 0.4) * sketch.scale
    if rng.random() < 0.4:
        padlock(sketch.pen, middle, 0.8 * reach, sketch.colour, sketch.trim)
    else:
        sketch.pen.polygon(star(middle, 1.2 * reach, rng.randrange(8)), sketch.colour, sketch.edge)


def _icon(rng: Random, sketch: Sketch) -> None:
    """A small picture in several colours, as an emoji is."""
    between, reach = rng.uniform, rng.uniform(0.22, 0.42)
    y = rng.choice((between(-0.05, 0.3), sketch.anywhere(), sketch.anywhere()))
    inks = (sketch.colour, sketch.colour, sketch.trim, rng.choice(MATERIALS), mix(BLACK, WHITE, rng.random()))
    for part in range(rng.randint(2, 5)):
        size = reach * between(0.7, 1) / (1 + part / 2)
        x, down = between(size - reach, reach - size), y + 1.5 * between(size - reach, reach - size)
        fill, edge = rng.choice(((rng.choice(inks), None),) * 3 + ((None, rng.choice(inks)),))
        shape = star(sketch.at(x, down), 1.2 * size * sketch.scale, rng.randrange(8))
        sketch.pen.polygon(shape, fill, edge, sketch.thick(0.06))


def _etching(rng: Random, sketch: Sketch) -> None:
    """A symmetric figure of fine lines, most often in grey."""
    between, y, reach = rng.uniform, sketch.anywhere(), rng.uniform(0.3, 0.55)
    ink, thick = rng.choice((sketch.colour, *[mix(BLACK, WHITE, rng.random())] * 2)), between(0.02, 0.05)
    for _ in range(rng.randint(3, 9)):
        points = [(between(0, reach), y + between(-reach, reach)) for _ in range(rng.randint(2, 4))]
        for side in (-1, 1):
            sketch.line([(side * x, down) for x, down in points], thick, ink)


def _hoop(rng: Random, sketch: Sketch) -> None:
    """A band round the tube, level or seen from above."""
    y, reach, thick = sketch.anywhere(), rng.uniform(0.52, 0.72), rng.uniform(0.07, 0.25)
    if rng.random() < 0.5:
        sketch.line([(-reach, y), (reach, y)], thick)
    else:
        sketch.oval(0, y, reach, rng.uniform(0.15, 0.8), None, sketch.colour, thick / 2)


def _bubble(rng: Random, sketch: Sketch) -> None:
    middle, reach = sketch.tall / 2, sketch.tall / 2 + 0.2
    sketch.oval(0, middle, rng.uniform(0.62, 0.75), reach, (*sketch.colour, 70), sketch.colour, 0.07)


def _cobweb(rng: Random, sketch: Sketch) -> None:
    y, turns = sketch.tall * rng.uniform(0.25, 0.75), np.linspace(0, 2 * pi, 9)
    for turn in turns:
        sketch.line([(0, y), (0.7 * cos(turn), y + 0.9 * sin(turn))], 0.04)
    for reach in (0.3, 0.6):
        sketch.line([(reach * cos(turn), y + 1.3 * reach * sin(turn)) for turn in turns], 0.04)


def _flames(rng: Random, sketch: Sketch) -> None:
    for x in np.linspace(-0.4, 0.4, 4):
        tip = (x + rng.uniform(-0.2, 0.2), sketch.tall * rng.uniform(0.35, 0.65))
        sketch.polygon([(x - 0.2, sketch.tall), tip, (x + 0.2, sketch.tall)], (255, rng.randint(60, 190), 20))


def _bow(rng: Random, sketch: Sketch) -> None:
    y = sketch.tall * rng.uniform(0.2, 0.7)
    for side in (-1, 1):
        sketch.polygon([(0, y), (0.6 * side, y - 0.3), (0.6 * side, y + 0.3)], sketch.colour)
        sketch.line([(0, y), (0.3 * side, y + 0.8)], 0.1)


def _key(rng: Random, sketch: Sketch) -> None:
    y = sketch.tall * rng.uniform(0.2, 0.5)
    sketch.oval(0, y, 0.26, 0.26, None, sketch.colour, 0.1)
    sketch.line([(0, y + 0.2), (0, y + 1), (0.25, y + 1), (0, y + 1), (0, y + 0.75), (0.2, y + 0.75)], 0.1)


def _drips(rng: Random, sketch: Sketch) -> None:
    for x in np.linspace(-0.44, 0.44, 5):
        end = rng.uniform(0.3, 0.45 * sketch.tall + 0.3)
        sketch.line([(x, 0), (x, end)], 0.23)
        sketch.oval(x, end, 0.12, 0.12, sketch.colour)


def _gear(rng: Random, sketch: Sketch) -> None:
    y, turns = sketch.tall * rng.uniform(0.2, 0.8), np.linspace(0, 2 * pi, 32, endpoint=False)
    reaches = np.resize((0.45, 0.45, 0.33, 0.33), len(turns))
    sketch.polygon(np.c_[reaches * np.cos(turns), y + reaches * np.sin(turns)].tolist(), sketch.colour)
    sketch.oval(0, y, 0.13, 0.13, sketch.trim)


def _eyes(rng: Random, sketch: Sketch) -> None:
    y = sketch.tall * rng.uniform(0.15, 0.85)
    for x in (-0.24, 0.24):
        sketch.oval(x, y, 0.22, 0.28, WHITE, BLACK)
        sketch.oval(x + 0.05, y + 0.08, 0.1, 0.1, BLACK)


def _hourglass(rng: Random, sketch: Sketch) -> None:
    y = sketch.tall * rng.uniform(0.2, 0.8)
    sketch.polygon([(-0.3, y - 0.45), (0.3, y - 0.45), (-0.3, y + 0.45), (0.3, y + 0.45)], sketch.colour)


def _snow_cap(rng: Random, sketch: Sketch) -> None:
    sketch.oval(0, -0.05, 0.62, 0.22, WHITE)
    for x in (-0.4, -0.1, 0.2, 0.45):
        sketch.polygon([(x - 0.12, 0), (x + 0.12, 0), (x, rng.uniform(0.4, 0.9))], (215, 240, 255))


Kind = Callable[[Random, Sketch], None]

TAUGHT = (_bars, _stand, _lid, _cage, *2 * (_slab, _plate, _strand, _clump, _scribble, _pattern))
SLIGHT = (_hoop, _bubble, _etching, *2 * (_veil, _emblem, _icon), *3 * (_badge,))
"""Kinds that only a comparison with the other tubes tells from a game's own style."""
UNTAUGHT = (_cobweb, _flames, _bow, _key, _drips, _gear, _eyes, _hourglass, _snow_cap)


def obstruct(rng: Random, picture: Image.Image, box: Box, kinds: Sequence[Kind] = TAUGHT) -> Box:
    """Paint an object on the tube in this box, and return the object's box. It is drawn until it shows."""
    while True:
        sketch = Sketch(rng, box)
        rng.choice(kinds)(rng, sketch)
        sprite = _textured(rng, sketch.sheet.reduce(OVERSAMPLE))
        left, top = box.x - sketch.margin, box.y - sketch.margin
        before = picture.crop((left, top, left + sprite.width, top + sprite.height))
        after = Image.composite(sprite.convert("RGB"), before, sprite)
        changed = np.abs(np.asarray(after, np.int16) - np.asarray(before)) > PLAIN_CHANGE
        if (changed[..., 0] | changed[..., 1] | changed[..., 2]).sum() > LEAST_AREA * box.width**2:
            picture.paste(after, (left, top))
            x, y, right, bottom = sprite.getbbox()
            return Box(left + x, top + y, right - x, bottom - y)


def _textured(rng: Random, sprite: Image.Image) -> Image.Image:
    """Half of all objects are flat, and the rest are shaded or mottled."""
    if rng.random() < 0.5:
        return sprite
    noise = np.random.default_rng(rng.getrandbits(32))
    shade = Image.fromarray(noise.integers(0, rng.randint(30, 130), noise.integers(2, 30, 2), np.uint8))
    opacity = sprite.getchannel("A")
    sprite.paste(rng.choice(("black", "white")), shade.resize(sprite.size, Image.Resampling.BILINEAR))
    sprite.putalpha(opacity)
    return sprite
