"""Colours that a player can tell from each other and from an empty tube."""

from colorsys import hsv_to_rgb

import cv2
import numpy as np
from PIL import ImageColor

RGB = tuple[int, ...]

LIQUIDS = {
    "red": "#d92b2b",
    "orange": "#f58a1f",
    "yellow": "#f7de3c",
    "lime": "#9be22d",
    "green": "#22a63f",
    "mint": "#6fe6ad",
    "teal": "#128f8b",
    "cyan": "#2fe0ee",
    "sky": "#56a5f0",
    "blue": "#2c3fd6",
    "purple": "#7a2a9e",
    "lilac": "#bf9af2",
    "magenta": "#e52fcf",
    "pink": "#f9a3c0",
    "rose": "#ec5678",
    "brown": "#84501c",
    "olive": "#7e8f19",
    "forest": "#125c2e",
    "maroon": "#7d1435",
    "navy": "#1c3478",
    "peach": "#f3c596",
    "grey": "#85878b",
    "white": "#f1f1ee",
    "slate": "#5f66a6",
    "charcoal": "#34363a",
}
DULL = ("grey", "white", "charcoal")
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
APART = 22
"""The Lab distance at which two liquids, or a liquid and an empty cell, plainly differ."""


def mix(rgb, other, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(rgb, other, strict=True))


def to_lab(rgb):
    return cv2.cvtColor(np.asarray(rgb, np.float32).reshape(1, -1, 3) / 255, cv2.COLOR_RGB2Lab)[0]


def lightness(rgb):
    return float(to_lab(rgb)[0, 0])


def any_colour(rng, saturation=(0, 1), value=(0.1, 1)):
    rgb = hsv_to_rgb(rng.random(), rng.uniform(*saturation), rng.uniform(*value))
    return tuple(round(255 * channel) for channel in rgb)


def bright(rng):
    return any_colour(rng, (0.5, 1), (0.7, 1))


def ink_on(rgb):
    """Black or white, whichever shows on this colour."""
    return BLACK if lightness(rgb) > 66 else WHITE


def choose_liquids(rng, traits, count, empty_rgbs):
    """`count` named colours, as far as possible from `empty_rgbs`: what shows through an empty tube."""
    # In a bare bar, nothing but its colour tells a dull liquid from the empty part.
    names = [name for name in LIQUIDS if not (traits.vessel == "bar" and name in DULL)]
    rng.shuffle(names)
    if rng.random() < 0.6:  # most games keep black and white for last
        names.sort(key=("white", "charcoal").__contains__)
    if rng.random() < 0.45:  # grey is the liquid most like tinted glass, so it often comes first
        names.sort(key="grey".__ne__)
    if rng.random() < 0.25:  # and white is most like an opaque tube's inside
        names.sort(key="white".__ne__)
    rgbs = [_jittered(rng, ImageColor.getrgb(LIQUIDS[name]), 16) for name in names]
    if "grey" in names:
        rgbs[names.index("grey")] = _jittered(rng, (rng.randint(80, 175),) * 3, 5)
    rgbs = list(map(_choose_tone(rng), rgbs)) if count <= 12 else rgbs
    labs = to_lab(rgbs)
    clearance = np.linalg.norm(labs[:, None] - to_lab(empty_rgbs), axis=2).min(axis=1)
    liquids = {}
    for _ in range(count - traits.twins):
        best = int(np.minimum(clearance, APART).argmax())
        liquids[names[best]] = rgbs[best]
        clearance = np.minimum(clearance, np.linalg.norm(labs - labs[best], axis=1))
    if traits.twins:
        name, rgb = next(iter(liquids.items()))
        liquids[f"{name}2"] = mix(rgb, BLACK if lightness(rgb) > 55 else WHITE, rng.uniform(0.05, 0.12))
    return liquids


def _choose_tone(rng):
    """What a game does to all its colours: nothing, or make them pastel, muted, dark or pure."""
    if rng.random() < 0.15:
        return lambda rgb: tuple(min(255, max(0, round(1.45 * (channel - 128) + 128))) for channel in rgb)
    towards = rng.choice((WHITE, WHITE, (128,) * 3, BLACK))
    share = rng.choice((0, 0, rng.uniform(0.05, 0.4 if towards == WHITE else 0.25)))
    return lambda rgb: mix(rgb, towards, share)


def _jittered(rng, rgb, reach):
    return tuple(min(255, max(0, channel + rng.randint(-reach, reach))) for channel in rgb)
