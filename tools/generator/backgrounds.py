"""What lies behind the tubes."""

from colorsys import hsv_to_rgb

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tools.generator.palette import mix


def paint_background(rng, traits):
    hue = rng.random()
    first, second = _tone(rng, hue, traits.dark), _tone(rng, hue + rng.uniform(-0.15, 0.15), traits.dark)
    noise = np.random.default_rng(rng.getrandbits(32))
    if traits.background == "gradient":
        return _blend(np.linspace(0, 1, 256)[:, None], first, second, traits.screen)
    if traits.background == "wood":
        ends = ((58, 30, 20), (112, 64, 38)) if traits.dark else ((205, 168, 120), (238, 212, 170))
        grain = 0.55 * _clouds(noise, 14, 3) + 0.45 * _clouds(noise, 130, 7)
        return _blend(grain if rng.random() < 0.7 else grain.T, *ends, traits.screen)
    if traits.background == "photo":
        haze = 0.6 * _clouds(noise, 3, 5) + 0.28 * _clouds(noise, 9, 20) + 0.12 * _clouds(noise, 60, 130)
        ridge = 0.6 + 0.2 * _clouds(noise, 7, 1)
        haze = np.where(np.linspace(0, 1, len(haze))[:, None] > ridge, haze * 0.6, haze)
        return _blend(haze, first, mix(second, (150, 170, 190), 0.45), traits.screen)
    picture = Image.new("RGB", traits.screen, first)
    if traits.background == "wallpaper":
        _doodle(rng, picture, mix(first, (255,) * 3 if traits.dark else (0,) * 3, rng.uniform(0.06, 0.16)))
    return picture


def _tone(rng, hue, dark):
    saturation, value = (
        (rng.uniform(0, 0.65), rng.uniform(0.07, 0.3))
        if dark
        else (rng.uniform(0, 0.22), rng.uniform(0.88, 1))
    )
    return tuple(round(255 * channel) for channel in hsv_to_rgb(hue % 1, saturation, value))


def _clouds(noise, across, down):
    return cv2.resize(noise.random((down, across), np.float32), (360, 480), interpolation=cv2.INTER_CUBIC)


def _blend(shares, first, second, size):
    ramp = np.linspace(first, second, 256).round().astype(np.uint8)
    return Image.fromarray(cv2.resize(ramp[(shares.clip(0, 1) * 255).astype(np.uint8)], size))


def _doodle(rng, picture, ink):
    pen = ImageDraw.Draw(picture)
    step = round(min(picture.size) * rng.uniform(0.06, 0.13))
    kind = rng.choice(("doodles", "doodles", "dots", "grid", "stripes"))
    for y in range(0, picture.height + step, step):
        for x in range(0, picture.width + step, step):
            if kind == "doodles":
                circle = (
                    x + rng.uniform(0, step / 3),
                    y + rng.uniform(0, step / 3),
                    step * rng.uniform(0.15, 0.3),
                )
                pen.regular_polygon(circle, rng.choice((3, 4, 5, 16)), rng.randrange(90), None, ink, 2)
            elif kind == "dots":
                pen.circle((x + y // step % 2 * step / 2, y), step / 7, ink)
            elif kind == "grid":
                pen.line((x, y + step, x, y, x + step, y), ink)
            else:
                pen.line((x, y + step, x + step, y), ink, step // 5)
