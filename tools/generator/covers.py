"""What games put over a tube: a curtain with a sign, a casing whose rule no picture tells, or a lock."""

from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tools.generator.drawing import lay, padlock, rounded, write
from tools.generator.palette import BLACK, WHITE, any_colour, bright, ink_on, mix
from watersort.puzzle.board import Box

OVERSAMPLE = 3
GOLD = (232, 178, 48)


def hang_curtain(seed, sprite, vessel, rgb):
    """Cover the tube, and return the box of the sign's colour. With no colour, there is no sign."""
    rng, box = Random(seed), vessel.glass
    width, between = box.width, rng.uniform
    cloth = rng.choice((any_colour(rng, (0.03, 0.35), (0.8, 1)), any_colour(rng, (0.3, 1), (0.25, 0.9))))
    trim = rng.choice((GOLD, GOLD, WHITE, mix(cloth, BLACK, 0.5), any_colour(rng)))
    top = box.y - between(-0.02, 0.2) * width
    bottom = box.y + box.height - rng.choice((between(0.05, 0.5), between(0.05, 0.3), -0.05)) * width
    x = (np.arange(vessel.size[0], dtype=np.float32) + 0.5 - vessel.size[0] / 2) / width
    down = (np.arange(vessel.size[1], dtype=np.float32)[:, None] - top) / (bottom - top)

    full = between(0.53, 0.7)
    draped = rng.random() < (0.8 if vessel.shape.neck else 0.25)
    shoulder = between(0.48, full)
    waist = between(shoulder, full) if draped else between(0.5, full)
    halves = (min(0.4, vessel.shape.mouth / 2 + between(0, 0.1)) if draped else full, shoulder, waist, full)
    half = np.interp(down, (0, between(0.15, 0.25), 0.6, 1), halves)
    folds = np.cos(x / half * between(4, 12) + rng.choice((0, between(0, 6))))
    hem = rng.choice((0, between(0.1, 0.5))) * (x / full) ** 2 + between(0, 0.05) * folds
    depth = np.minimum(
        half - np.abs(x), np.minimum(down, 1 - down - hem * width / (bottom - top)) * box.height / width
    )
    opacity = np.clip(depth * width + 0.5, 0, 1)
    lay(sprite, cloth, opacity)
    lay(sprite, WHITE, opacity * rng.choice((0, between(0, 0.3))) * (1 - folds))
    lay(
        sprite,
        mix(cloth, BLACK, 0.7),
        opacity * (rng.triangular(0, 0.2, 0) * (1 + folds) + between(0, 0.4) * (x / full) ** 2),
    )
    if rng.random() < 0.5:
        lay(sprite, rng.choice((trim, mix(cloth, BLACK, 0.4))), opacity * (depth < between(0.03, 0.08)))
    pen, middle = ImageDraw.Draw(sprite), vessel.size[0] / 2
    if not draped and rng.random() < 0.8:
        reach, thick = (full + between(0, 0.06)) * width, between(0.05, 0.22) * width
        rounded(pen, (middle - reach, top, middle + reach, top + thick), thick / 3, trim)
    centre = box.y + box.height * between(0.3, 0.55)
    if rng.random() < 0.4:
        pen.line((middle, top, middle, centre), trim, max(1, width // 25))
    return _sign(rng, sprite, (middle, centre), box, rgb, trim) if rgb else None


def _sign(rng, sprite, middle, box, rgb, trim):
    """A small tube, bottle or disc of the colour that opens the curtain."""
    between, kind = rng.uniform, rng.choice(("tube", "tube", "bottle", "bottle", "disc"))
    across = box.width * (between(0.4, 0.7) if kind == "disc" else between(0.22, 0.5))
    down = min(across * (1 if kind == "disc" else between(1.5, 2.8)), 0.4 * box.height)
    pad = rng.triangular(0.015, 0.1, 0.02) * box.width
    size = [round(side) for side in (across + 4 * pad + 2, down + 4 * pad + across + 2)]
    sign = Image.new("RGBA", [OVERSAMPLE * side for side in size], (*trim, 0))
    pen, (x, y) = ImageDraw.Draw(sign), (side / 2 for side in sign.size)
    w, h, pad = (OVERSAMPLE * length for length in (across / 2, down / 2, pad))
    radius = w * (1 if kind == "disc" else between(0.4, 0.95))
    corners = (kind != "tube", kind != "tube", True, True)
    frame = rng.choice((WHITE, trim, mix(rgb, BLACK, 0.5), (200, 205, 215)))
    for grow, fill in ((2 * pad, trim), (pad, frame), (0, rgb))[rng.random() < 0.5 :]:
        bounds = (x - w - grow, y - h - grow, x + w + grow, y + h + grow)
        if kind == "disc":
            pen.ellipse(bounds, fill)
        else:
            rounded(pen, bounds, min(radius + grow, min(w, h) + grow - 2), fill, corners=corners)
    if kind != "disc":
        reach = w * (0.5 if kind == "bottle" else 1.3)
        pen.rectangle(
            (x - reach, y - h - between(0.3, 1) * w, x + reach, y - h), rng.choice((trim, GOLD, frame))
        )
        if rng.random() < 0.5:
            pen.line((x - 0.7 * w, y - 0.6 * h, x - 0.7 * w, y + 0.4 * h), mix(rgb, WHITE, 0.4), OVERSAMPLE)
    sprite.alpha_composite(
        sign.reduce(OVERSAMPLE), (round(middle[0] - size[0] / 2), max(0, round(middle[1] - size[1] / 2)))
    )
    return Box(*map(round, (middle[0] - across / 2, middle[1] - down / 2, across, down)))


def encase(seed, sprite, vessel):
    """An obstacle that the reader must not guess at: ice, clay, a crate, chains or a cloth with no colour."""
    rng, box = Random(seed), vessel.glass
    kind = rng.choice(("ice", "clay", "clay", "foot", "foot", "foot", "crate", "chains", "cloth", "cloth"))
    between, width = rng.uniform, box.width
    middle = (vessel.size[0] / 2, box.y + box.height * between(0.35, 0.6))
    if kind == "cloth":
        hang_curtain(seed, sprite, vessel, None)
    elif kind == "chains":
        pen, metal = ImageDraw.Draw(sprite), any_colour(rng, (0, 0.5), (0.4, 0.9))
        for side in (-1, 1):
            reach = (0.6 * width, side * between(0.2, 0.8) * width)
            pen.line((*np.subtract(middle, reach), *np.add(middle, reach)), metal, max(2, width // 7))
    else:
        colours = {
            "ice": mix((150, 215, 245), WHITE, rng.random()),
            "crate": mix((150, 95, 50), GOLD, rng.random()),
        }
        colour = colours.get(
            kind, rng.choice((mix((235, 220, 200), (130, 120, 110), rng.random()), any_colour(rng)))
        )
        _casing(rng, sprite, vessel, kind, colour)
    pen, ink = ImageDraw.Draw(sprite), rng.choice((GOLD, WHITE, bright(rng)))
    mark = (
        "padlock" if kind == "chains" else None if kind == "foot" else rng.choice(("padlock", "number", None))
    )
    if mark == "padlock":
        padlock(pen, middle, between(0.2, 0.36) * width, ink, rng.choice((ink, (200,) * 3)))
    elif mark == "number":
        if rng.random() < 0.5:
            pen.circle(middle, 0.36 * width, mix(ink_on(ink), bright(rng), between(0, 0.6)))
        write(pen, middle, str(rng.randint(1, 9)), between(0.5, 0.8) * width, ink)


def _casing(rng, sprite, vessel, kind, colour):
    box, noise = vessel.glass, np.random.default_rng(rng.getrandbits(32))
    lumps = cv2.resize(noise.random((rng.randint(8, 30), rng.randint(5, 12)), np.float32), vessel.size)
    grow = 1 + 2 * round(rng.uniform(0.01, 0.16) * box.width)
    mask = cv2.dilate(vessel.body, np.ones((grow, grow), np.uint8))
    if kind == "crate":
        mask[:] = mask.max(axis=0) * mask.max(axis=1, keepdims=True)
    if kind == "foot" or rng.random() < 0.25:
        tall = rng.uniform(0.25, 0.7) * box.width if kind == "foot" else rng.uniform(0.4, 0.8) * box.height
        rows = np.arange(len(mask))[:, None]
        if rng.random() < 0.5:  # it spreads on the ground
            mask = np.maximum(mask, mask.max(axis=0) * (rows < vessel.base[1]))
        mask = mask * (rows > vessel.base[1] - tall - rng.uniform(0.1, 0.45) * box.width * lumps)
    lay(sprite, colour, mask * (rng.uniform(0.5, 0.85) if kind == "ice" else 1))
    lay(sprite, BLACK, mask * rng.uniform(0, 0.4) * np.linspace(-1, 2, vessel.size[0]).clip(0, 1))
    if kind == "foot":  # stones, each lit from above
        lay(sprite, WHITE, mask * rng.uniform(0, 0.5) * (lumps > 0.5))
    cracks = np.abs(lumps - 0.5) < rng.uniform(0.01, 0.05)
    lay(sprite, WHITE if kind == "ice" else BLACK, mask * (rng.uniform(0.05, 0.35) * lumps + 0.3 * cracks))


def paint_slot(seed, vessel, outline, kind):
    """A place that offers one more tube for an advert or for coins."""
    rng, sprite, box = Random(seed), Image.new("RGBA", vessel.size), vessel.glass
    edge = np.maximum(vessel.outline, vessel.body * (vessel.depth < 1.5 / box.width))
    rows, columns = np.indices(edge.shape)
    x, y, reach = (
        vessel.base[0],
        box.y + box.height * rng.uniform(0.4, 0.6),
        rng.uniform(0.16, 0.32) * box.width,
    )
    if kind == "dashed":
        edge = edge * ((rows + np.abs(columns - x)) // max(2, round(box.width * rng.uniform(0.08, 0.25))) % 2)
    opacity = np.full(edge.shape, rng.uniform(0.25, 1))
    if rng.random() < 0.25:  # only its first unit is on offer
        top = vessel.cells[0].y
        opacity[:top] *= rng.choice((0, 0.2))
        edge[top] = vessel.body[top]
        y = top + vessel.cells[0].height / 2
    lay(sprite, outline, np.maximum(edge, vessel.body * rng.choice((0, 0, 0.2))) * opacity)
    pen, ink = ImageDraw.Draw(sprite), rng.choice((outline, outline, GOLD, bright(rng)))
    mark = "padlock" if kind == "padlocked" else rng.choice(("plus", "plus", "video", "AD", "padlock"))
    if mark == "padlock":
        padlock(pen, (x, y), reach, ink, outline)
    elif mark == "plus":
        if rng.random() < 0.3:
            pen.circle((x, y), 1.4 * reach, ink)
            ink = ink_on(ink)
        for line in ((x - reach, y, x + reach, y), (x, y - reach, x, y + reach)):
            pen.line(line, ink, max(2, round(box.width * 0.09)))
    elif mark == "video":
        rounded(pen, (x - 1.2 * reach, y - reach, x + 1.2 * reach, y + reach), reach / 4, ink)
        pen.regular_polygon((x, y, 0.7 * reach), 3, 270, ink_on(ink))
    else:
        write(pen, (x, y), mark, 2 * reach, ink)
    return sprite
