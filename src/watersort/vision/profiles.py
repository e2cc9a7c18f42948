"""What each tube shows at each height above its foot."""

from dataclasses import dataclass

import numpy as np

from watersort.vision.arrays import Floats, length, middle
from watersort.vision.canvas import WIDTH, Canvas
from watersort.vision.outline import Outline
from watersort.vision.places import Place

BOLD = (
    40.0  # the Lab distance past which a mark is no plainer, so that one bright icon cannot outvote the rest
)


@dataclass(frozen=True)
class Profiles:
    """By tube and height. Above a short tube, what shows at its mouth goes on."""

    lab: Floats
    texture: Floats
    """How much the colour varies across the tube: high at an icon, a "?" or the top of a ball."""
    stem: int
    """The height below which the glass is a stem or a base, and holds nothing."""


def sample_profiles(canvas: Canvas, outline: Outline, places: list[Place]) -> Profiles:
    heights = np.arange(max(place.height for place in places))
    widths = outline.silhouette.sum(axis=1)
    xs, ys = [], []
    for place in places:
        up = np.minimum(heights, place.height - (1 if place.height == len(heights) else WIDTH // 4))
        reach = np.minimum(widths[outline.rows(place.height)][::-1][up], outline.body)
        xs.append(place.axis + reach[:, None] * np.linspace(-0.33, 0.33, 8))
        ys.append(place.bottom - 1.0 - up[:, None])
    lower = widths[::-1][: outline.height // 2]
    waist = np.flatnonzero((lower < outline.body / 2) & (lower < np.maximum.accumulate(lower) - 3))
    samples = canvas.lab(np.array(xs), np.array(ys))
    lab = middle(samples, axis=2)
    return Profiles(
        lab,
        np.minimum(length(samples - lab[:, :, None]), BOLD).mean(axis=2),
        int(waist[-1]) if len(waist) else 0,
    )
