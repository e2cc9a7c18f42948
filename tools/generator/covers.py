"""What games put over a tube: a curtain with a sign, stones, a plaster case, a lock or an advert."""

from math import dist
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tools.generator.drawing import lay, padlock, rounded, write
from tools.generator.palette import BLACK, RGB, WHITE, any_colour, bright, ink_on, mix
from tools.generator.vessels import Vessel
from watersort.puzzle.board import Box

OVERSAMPLE = 3
MIN_CONTRAST = 40
"""The distance in RGB from which a mark shows."""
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


def heap_stones(seed: str, sprite: Image.Image, vessel: Vessel) -> None:
    """A few stones or lumps of clay round the foot. The top of the bottom unit still shows."""
    rng, box, cell = Random(seed), vessel.glass, vessel.cells[0]
    between, rgb = rng.uniform, _mineral(rng)
    heap = Image.new("RGBA", [OVERSAMPLE * side for side in vessel.size], (*rgb, 0))
    pen, count, reach = ImageDraw.Draw(heap), rng.randint(3, 5), between(0.54, 0.68) * box.width
    ground = vessel.base[1] + between(0, 0.12) * box.width
    tallest = ground - cell.y - between(0.15, 0.45) * cell.height
    edge, angular = mix(rgb, BLACK, between(0.2, 0.6)), rng.random() < 0.7
    for place in sorted(np.linspace(-1, 1, count), key=abs, reverse=True):  # the middle one is in front
        half = reach / count * between(1.05, 1.5)
        x, foot = vessel.base[0] + place * (reach - half), ground - abs(place) * between(0, 0.12) * box.width
        top, peak = ground - tallest * between(0.7 + 0.2 * abs(place), 1), between(0.2, 0.7) * half
        top = min(top, foot - 0.2 * box.width)
        lean, waist = place * between(0, 0.5) * half, foot - between(0.15, 0.5) * (foot - top)
        corners = [(x - 0.8 * half, foot), (x - half, waist), (x + lean - peak, top + between(0, 0.3) * half)]
        corners += [(x + lean + peak, top), (x + half, waist), (x + 0.8 * half, foot)]
        corners, fill = np.multiply(corners, OVERSAMPLE), mix(rgb, BLACK, between(0, 0.2))
        if angular:
            pen.polygon(corners.ravel().tolist(), fill, edge, 2)
            facet = [*corners[rng.choice((slice(0, 3), slice(3, 6)))].ravel(), OVERSAMPLE * x, corners[0, 1]]
            pen.polygon(facet, mix(fill, rng.choice((BLACK, WHITE)), between(0.1, 0.3)))
        else:
            pen.ellipse((*corners.min(axis=0), *corners.max(axis=0)), fill, edge, 2)
    sprite.alpha_composite(heap.reduce(OVERSAMPLE))


def encase(seed, sprite, vessel):
    """An opaque, cracked case of the vessel's shape, with no sign."""
    rng, box = Random(seed), vessel.glass
    between, noise, rgb = rng.uniform, np.random.default_rng(rng.getrandbits(32)), _mineral(rng)
    lumps = cv2.resize(noise.random((rng.randint(10, 30), rng.randint(5, 12)), np.float32), vessel.size)
    outside = np.maximum(vessel.body, vessel.outline) < 0.5
    beyond = cv2.distanceTransform(outside.view(np.uint8), cv2.DIST_L2, 3)
    mask = np.clip((between(0.02, 0.1) + between(0, 0.08) * lumps) * box.width - beyond + 0.5, 0, 1)
    across = (np.arange(vessel.size[0]) - vessel.size[0] / 2) / box.width
    lay(sprite, rgb, mask)
    shade = between(0.3, 1.2) * (across - between(-0.25, 0.25)) ** 2 + between(0.03, 0.25) * lumps
    lay(sprite, mix(rgb, any_colour(rng, (0, 0.5), (0, 0.55)), 0.7), mask * shade.clip(0, 0.6))
    shine = np.exp(-(((across - between(-0.25, 0.25)) / 0.2) ** 2)) * (0.5 + lumps / 2)
    lay(sprite, WHITE, mask * shine * rng.choice((0, between(0.2, 0.8))))
    cracks = np.zeros(mask.shape, np.uint8)
    for _ in range(rng.randint(5, 16)):
        start = (box.x + rng.random() * box.width, box.y + rng.random() * box.height)
        steps = noise.normal((rng.choice((-0.12, 0.12)), 0), 0.09, (rng.randint(3, 6), 2)) * box.width
        cv2.polylines(cracks, [(start + steps.cumsum(axis=0)).astype(np.int32)], False, 255, 1, cv2.LINE_AA)
    lay(sprite, mix(rgb, BLACK, 0.7), mask * cracks / 255 * rng.triangular(0.1, 0.7, 0.2))


def _mineral(rng: Random) -> RGB:
    """The colour of chalk, clay or rock."""
    pale = mix((248, 242, 230), (205, 185, 160), rng.random())
    dark = rng.choice(((130, 125, 120), (170, 115, 80), (150, 155, 165)))
    return mix(mix(pale, dark, rng.choice((0, 0, rng.random()))), any_colour(rng), rng.uniform(0, 0.1))


def put_advert(seed: str, sprite: Image.Image, vessel: Vessel, outline: RGB, behind: RGB) -> None:
    """A play badge or an "AD" tag on an empty glass of the colour `behind`: it is had for an advert."""
    rng, box = Random(seed), vessel.glass
    badge = Image.new("RGBA", [OVERSAMPLE * side for side in vessel.size])
    pen, between = ImageDraw.Draw(badge), rng.uniform
    x, y = OVERSAMPLE * vessel.base[0], OVERSAMPLE * _mark_level(rng, box)
    reach = OVERSAMPLE * box.width * between(0.17, 0.3)
    plate = rng.choice((BLACK, (25, 28, 40), WHITE, bright(rng)))
    ink, worded = ink_on(plate), rng.random() < 0.5
    if rng.random() < 0.2:
        sprite.putalpha(sprite.getchannel("A").point(lambda alpha: alpha // 2))
    if rng.random() < 0.2:
        bounds = (x - 1.3 * reach, y - 0.85 * reach, x + 1.3 * reach, y + 0.85 * reach)
        rounded(pen, bounds, reach / 3, bright(rng), WHITE, OVERSAMPLE)
        write(pen, (x, y), "AD", 1.4 * reach, WHITE, bold=0.06)
        sprite.alpha_composite(badge.reduce(OVERSAMPLE))
        return
    if rng.random() < 0.6:
        bounds = (x - 1.4 * reach, y - 1.3 * reach, x + 1.4 * reach, y + (1.3 + 0.9 * worded) * reach)
        rounded(pen, bounds, reach / 2, plate, rng.choice((None, mix(plate, ink, 0.5))), OVERSAMPLE)
    else:
        ink = outline if dist(outline, behind) > MIN_CONTRAST else ink_on(behind)
        plate = ink_on(ink)
    if worded:
        write(pen, (x, y + 1.6 * reach), rng.choice(("Watch ad", "AD", "FREE", "+1")), 0.6 * reach, ink)
    filled = rng.random() < 0.7
    radius = reach * rng.choice((1, 1, 0.3))
    rounded(pen, (x - reach, y - reach, x + reach, y + reach), radius, ink if filled else None, ink, 4)
    pen.regular_polygon((x, y, between(0.55, 0.75) * reach), 3, 270, plate if filled else ink)
    sprite.alpha_composite(badge.reduce(OVERSAMPLE))


def _mark_level(rng: Random, glass: Box) -> float:
    """The y of an offer's mark: most often near the middle. Lower down it would resemble a caption."""
    return glass.y + glass.height * rng.choice((rng.uniform(0.4, 0.62), rng.uniform(0.18, 0.7)))


def paint_slot(seed, vessel, outline, kind):
    """A place that offers one more tube for an advert or for coins."""
    rng, sprite, box = Random(seed), Image.new("RGBA", vessel.size), vessel.glass
    edge = np.maximum(vessel.outline, vessel.body * (vessel.depth < 1.5 / box.width))
    rows, columns = np.indices(edge.shape)
    x, y, reach = vessel.base[0], _mark_level(rng, box), rng.uniform(0.16, 0.32) * box.width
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
