"""What lies behind the tubes."""

from colorsys import hsv_to_rgb
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tools.generator.drawing import star, sticker
from tools.generator.palette import BLACK, WHITE, any_colour, mix


def paint_background(rng, traits):
    hue = rng.random()
    first, second = _tone(rng, hue, traits.dark), _tone(rng, hue + rng.uniform(-0.15, 0.15), traits.dark)
    noise = np.random.default_rng(rng.getrandbits(32))
    if traits.background in ("gradient", "scenery"):
        ramp = np.linspace(0, 1, 64)
        shares = rng.choice((ramp[:, None], ramp[:, None], np.hypot(ramp - 0.5, ramp[:, None] - 0.5) * 1.5))
        picture = _blend(shares, first, second, traits.screen)
        if traits.background == "scenery":
            _landscape(rng, picture, first)
        return picture
    if traits.background == "wood":
        ends = ((58, 30, 20), (112, 64, 38)) if traits.dark else ((205, 168, 120), (238, 212, 170))
        grain = 0.55 * clouds(noise, 14, 3) + 0.45 * clouds(noise, 130, 7)
        return _blend(grain if rng.random() < 0.7 else grain.T, *ends, traits.screen)
    if traits.background == "photo":
        haze = 0.6 * clouds(noise, 3, 5) + 0.28 * clouds(noise, 9, 20) + 0.12 * clouds(noise, 60, 130)
        ridge = 0.6 + 0.2 * clouds(noise, 7, 1)
        haze = np.where(np.linspace(0, 1, len(haze))[:, None] > ridge, haze * 0.6, haze)
        return _blend(haze, first, mix(second, (150, 170, 190), 0.45), traits.screen)
    picture = Image.new("RGB", traits.screen, first)
    if traits.background == "wallpaper" and rng.random() < 0.35:
        for _ in range(rng.randint(12, 45)):
            spot = (rng.uniform(0, picture.width), rng.uniform(0, picture.height))
            sticker(rng, ImageDraw.Draw(picture), spot, min(picture.size) * rng.uniform(0.03, 0.09), first)
    elif traits.background == "wallpaper":
        _doodle(rng, picture, mix(first, WHITE if traits.dark else BLACK, rng.triangular(0.04, 0.35, 0.08)))
    return picture


def paint_bold_shapes(rng: Random, picture: Image.Image) -> None:
    """Discs, peaks and streaks, which are larger than anything that a game puts on one tube."""
    pen, (width, height), between = ImageDraw.Draw(picture, "RGBA"), picture.size, rng.uniform
    kind, side = rng.choice(("discs", "peaks", "streaks")), min(picture.size)
    for _ in range(rng.randint(3, 7)):
        x, y, reach = between(0, width), between(0, height), side * between(0.09, 0.22)
        fill = (*rng.choice((WHITE, any_colour(rng), any_colour(rng))), rng.randint(110, 255))
        if kind == "discs":
            pen.circle((x, y), reach, fill)
        elif kind == "peaks":
            slopes = [(x + reach * n / 2, y + reach * abs(n) * between(0.5, 0.9)) for n in range(-3, 4)]
            pen.polygon(slopes, fill)
        else:
            end = (x + 3 * reach, y + between(-4, 4) * reach)
            pen.line((x, y, *end), fill, 1 + round(side * between(0, 0.012)))


def _tone(rng, hue, dark):
    if dark:
        saturation, value = rng.uniform(0, 0.9), rng.triangular(0, 0.55, 0.12)
    else:
        saturation, value = rng.triangular(0, 0.7, 0), rng.triangular(0.6, 1, 1)
    return tuple(round(255 * channel) for channel in hsv_to_rgb(hue % 1, saturation, value))


def clouds(noise, across, down, size=(180, 240)):
    """Smooth noise from about 0 to 1, with this many bumps each way."""
    return cv2.resize(noise.random((down, across), np.float32), size, interpolation=cv2.INTER_CUBIC)


def _blend(shares, first, second, size):
    ramp = np.linspace(first, second, 256).round().astype(np.uint8)
    return Image.fromarray(cv2.resize(ramp[(shares.clip(0, 1) * 255).astype(np.uint8)], size))


def _landscape(rng, picture, sky):
    """Stars or clouds, then ridges with trees or houses on them."""
    pen, (width, height), between = ImageDraw.Draw(picture, "RGBA"), picture.size, rng.uniform
    for _ in range(rng.choice((0, 20, 70))):
        spot = (between(0, width), between(0, height))
        pen.polygon(star(spot, width * between(0.003, 0.014), 4), (*WHITE, rng.randint(80, 255)))
    for _ in range(rng.randint(0, 6)):
        fill = (*rng.choice((WHITE, any_colour(rng))), rng.randint(15, 110))
        pen.circle((between(0, width), between(0, height)), width * between(0.03, 0.22), fill)
    land, kind = any_colour(rng), rng.choice(("bare", "bare", "trees", "houses"))
    for depth in sorted(between(0.3, 0.95) for _ in range(rng.randint(1, 3))):
        colour = mix(sky, land, between(0.15, 0.55))
        ridge = [
            (x, height * (depth + between(-0.08, 0.08))) for x in np.linspace(0, width, rng.randint(3, 12))
        ]
        pen.polygon([*ridge, (width, height), (0, height)], colour)
        for x, y in ridge if kind != "bare" else ():
            reach, tall = width * between(0.02, 0.07), height * between(0.04, 0.18)
            roof = reach * (kind == "houses")
            pen.polygon(
                [(x - reach, y + 9), (x - roof, y - tall), (x + roof, y - tall), (x + reach, y + 9)], colour
            )


def _doodle(rng, picture, ink):
    pen = ImageDraw.Draw(picture)
    step = round(min(picture.size) * rng.uniform(0.06, 0.13))
    kind = rng.choice(("doodles", "doodles", "dots", "grid", "grid", "stripes", "planks"))
    for y in range(0, picture.height + step, step):
        for x in range(0, picture.width + step, step):
            if kind == "doodles":
                circle = (
                    x + rng.uniform(0, step / 3),
                    y + rng.uniform(0, step / 3),
                    step * rng.uniform(0.15, 0.3),
                )
                pen.regular_polygon(
                    circle, rng.choice((3, 4, 5, 16)), rng.randrange(90), None, ink, 1 + step // 45
                )
            elif kind == "dots":
                pen.circle((x + y // step % 2 * step / 2, y), step / 7, ink)
            elif kind == "planks":
                pen.line((x, y, x, y + step), ink, 1 + step // 20)
            elif kind == "grid":
                pen.line((x, y + step, x, y, x + step, y), ink)
            else:
                pen.line((x, y + step, x + step, y), ink, step // 5)
