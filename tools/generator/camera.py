"""What a camera does to a screen."""

from math import cos, radians, sin

import cv2
import numpy as np
from PIL import Image

from tools.generator.backgrounds import clouds
from tools.generator.palette import any_colour
from watersort.puzzle.board import Box


def expose(rng, picture):
    """Uneven light, a colour cast, glare, moiré, blur and noise."""
    between, noise = rng.uniform, np.random.default_rng(rng.getrandbits(32))
    size, side = picture.size, min(picture.size)
    light = between(0.8, 1.1) * (1 + between(0, 0.25) * (clouds(noise, 2, 3, (32, 32)) - 0.5))
    x, y = (np.linspace(0, 1, 32) - rng.random() for _ in range(2))
    glare = between(0, 70) * np.exp(-(x**2 + y[:, None] ** 2) / between(0.005, 0.08)) + between(0, 20)
    cast = np.array([between(0.88, 1.05) for _ in range(3)])
    gain, veil = (cv2.resize(each.astype(np.float32), size) for each in (light[..., None] * cast, glare))
    pixels = cv2.GaussianBlur(np.asarray(picture, np.float32), (0, 0), between(0.3, 0.6 + side / 700))
    ripple = np.sin(
        np.arange(size[0]) * between(0.3, 2) + np.arange(size[1])[:, None] * between(0, 1), dtype=np.float32
    )
    grain = noise.standard_normal(size[::-1], np.float32) * between(1, 5)
    pixels *= gain * (1 + between(0, 0.03) * ripple[..., None])
    pixels += (veil + grain)[..., None]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def hold_askew(rng, shot):
    """The shot with its traits' tilt and perspective. Boxes keep their centres and stay upright."""
    (width, height), traits = shot.picture.size, shot.traits
    turn, towards = radians(traits.tilt), rng.uniform(0, 6.28)
    lean = traits.perspective / max(width, height)
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    warp = np.array(
        [[cos(turn), sin(turn), 0], [-sin(turn), cos(turn), 0], [lean * cos(towards), lean * sin(towards), 1]]
    )

    def mapped(*points):
        return cv2.perspectiveTransform(np.array([points], float), warp @ centred)[0]

    corners = mapped((0, 0), (width, 0), (0, height), (width, height))
    left, top = corners.min(axis=0)
    warp = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ warp
    size = np.ptp(corners, axis=0).round().astype(int).tolist()
    table = any_colour(rng, (0, 0.5), (0.05, 0.6))
    pixels = cv2.warpPerspective(np.asarray(shot.picture), warp @ centred, size, borderValue=table)

    def move(box):
        x, y = box.x + box.width / 2, box.y + box.height / 2
        centre, right, foot = mapped((x, y), (box.x + box.width, y), (x, box.y + box.height))
        half = np.linalg.norm([right - centre, foot - centre], axis=1)
        return Box(*(round(length) for length in (*(centre - half), *(2 * half))))

    return shot.moved(Image.fromarray(pixels), move)
