"""Colours that a player can tell from each other and from an empty tube."""

import cv2
import numpy as np
from PIL import ImageColor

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
}
DULL = ("grey", "white")
"""These would pass for the ground of a hidden cell, or for the empty part of a bare bar."""
APART = 24
"""The Lab distance at which two liquids, or a liquid and an empty cell, plainly differ."""


def mix(rgb, other, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(rgb, other, strict=True))


def to_lab(rgb):
    return cv2.cvtColor(np.asarray(rgb, np.float32).reshape(1, -1, 3) / 255, cv2.COLOR_RGB2Lab)[0]


def lightness(rgb):
    return float(to_lab(rgb)[0, 0])


def choose_liquids(rng, traits, count, empty_rgbs):
    """`count` named colours, as far as possible from `empty_rgbs`: what shows through an empty tube."""
    names = [name for name in LIQUIDS if not ((traits.hidden or traits.vessel == "bar") and name in DULL)]
    rng.shuffle(names)
    pastel = rng.choice((0, 0, 0, 0.1, 0.2)) if count <= 12 else 0
    rgbs = [mix(_jittered(rng, ImageColor.getrgb(LIQUIDS[name]), 9), (255,) * 3, pastel) for name in names]
    labs = to_lab(rgbs)
    clearance = np.linalg.norm(labs[:, None] - to_lab(empty_rgbs), axis=2).min(axis=1)
    liquids = {}
    for _ in range(count - traits.twins):
        best = int(np.minimum(clearance, APART).argmax())
        liquids[names[best]] = rgbs[best]
        clearance = np.minimum(clearance, np.linalg.norm(labs - labs[best], axis=1))
    if traits.twins:
        name, rgb = next(iter(liquids.items()))
        liquids[f"{name}2"] = mix(
            rgb, (0, 0, 0) if lightness(rgb) > 55 else (255,) * 3, rng.uniform(0.05, 0.12)
        )
    return liquids


def _jittered(rng, rgb, reach):
    return tuple(min(255, max(0, channel + rng.randint(-reach, reach))) for channel in rgb)
