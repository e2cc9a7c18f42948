"""The shape of the glass. Lengths are in tube widths until `build` turns them into masks."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from watersort.puzzle.board import Box

OVERSAMPLE = 2
MARGIN = 0.6
"""Room round the glass in its sprite, for a lip, a cork, a glow or a curtain."""
NECKED = ("bottle", "jar", "flask", "oval", "vase")


@dataclass(frozen=True)
class Shape:
    kind: str
    unit: float
    wall: float
    gap: float
    """Between the wall and the liquid."""
    sump: float
    """How far the bottom unit goes on below its cell: games deepen it to make up for a round foot."""
    headroom: float
    """Above a full tube's liquid."""
    corner: float
    mouth: float
    neck: float
    stem: float
    lip: float
    """How far the rim stands out."""
    open_top: bool
    belly: tuple[float, ...]
    """The body's width at even steps from the shoulder to the foot."""
    sag: float
    """How far a circle round the tube curves down, when seen from above."""
    ball: float
    """A ball's diameter, or 0 for liquid."""

    def height(self, capacity):
        return self.stem + self.wall + self.gap + self.sump + capacity * self.unit + self.headroom + self.neck


@dataclass(frozen=True)
class Vessel:
    """Arrays of one size, with values from 0 to 1, and places within them."""

    shape: Shape
    body: np.ndarray
    inside: np.ndarray
    outline: np.ndarray
    depth: np.ndarray
    """The distance from the outside, in tube widths."""
    glass: Box
    cells: tuple[Box, ...]
    base: tuple[int, int]

    @property
    def size(self):
        return self.body.shape[::-1]

    @property
    def girth(self):
        """The usual width of the body."""
        widths = self.body.sum(axis=1)
        return float(np.median(widths[widths > 0]))


def choose_shape(rng, traits):
    kind, between = traits.vessel, rng.uniform
    wall = 0 if kind == "bar" else rng.triangular(0.01, 0.13, 0.04)
    gap = rng.choice((0, 0, between(0.02, 0.1))) if wall else rng.choice((0, 0, 0.06))
    unit = rng.triangular(0.4, 1.3, 0.8) * (0.8 if traits.capacity > 5 or kind in NECKED else 1)
    unit = max(0.32, 1.2 / traits.capacity, unit * (0.6 if kind in ("jar", "oval") else 1))
    spare = rng.triangular(0, 0.75, 0.3) * (0.5 if kind in NECKED else 1)
    ball = 0
    if traits.balls:
        gap = between(0.01, 0.08) if rng.random() < 0.7 else between(0.08, 0.2)
        ball = 1 - 2 * (wall + gap)
        unit = ball * (1 if rng.random() < 0.5 else between(1, 1.35))
        spare = between(0, 0.8)
    if traits.moment == "start" and not (traits.hidden or traits.curtains or kind == "bar"):
        # Room for a whole further unit, which only the counts show to be no cell.
        spare = between(0.8, 1.6) if rng.random() < (0.16 if traits.balls else 0.03) else spare
    if traits.tall and kind != "bar":
        spare = between(1.2, 2.6)
        if not traits.balls and rng.random() < 0.4:  # flat units, in a glass of a fixed height
            unit, spare = between(0.3, 0.45), between(3, 8.5)
    corners = {
        "box": between(0, 0.15),
        "bar": rng.choice((0, 0.1, 0.25)),
        "cup": between(0.05, 0.3),
        **dict.fromkeys(NECKED, rng.choice((0.5, between(0.1, 0.4), between(0.1, 0.4)))),
    }
    bellies = {
        "flask": rng.choice(((between(0.45, 0.8), 1), (0.65, 0.65, 0.7, 1), (0.6, 0.6, 0.95, 1))),
        "cup": rng.choice(((1, between(0.65, 0.9)), (1, between(0.8, 0.9), between(0.9, 1)))),
        "oval": (between(0.55, 0.85), 1, between(0.9, 1), between(0.6, 0.85)),
        "vase": rng.choice(
            (
                rng.sample((1, between(0.55, 0.8), between(0.7, 1), between(0.6, 0.9)), 4),
                (between(0.5, 0.8), between(0.45, 0.6), between(0.7, 1), 1, between(0.6, 0.9)),
            )
        ),
    }
    necks = {"jar": between(0.15, 0.35), "capsule": between(0.2, 0.45)}
    neck = necks.get(kind, between(0.3, 0.95) if kind in NECKED else 0)
    headroom = rng.choice((0, 0, spare * unit)) if kind == "bar" else wall + unit * spare
    if kind in NECKED and not ball and rng.random() < 0.25:  # full to the shoulder
        headroom = -between(0, 0.3) * min(neck, unit)
    if kind in NECKED and not ball and rng.random() < 0.22:  # or well into the neck
        neck *= between(1, 1.7)
        headroom = -between(0.4, 1.1) * min(0.8 * neck, unit)
    mouths = {"jar": between(0.6, 0.88), "capsule": 0}
    lipped = kind in ("lipped", "goblet") or (kind in NECKED and rng.random() < 0.85)
    return Shape(
        kind=kind,
        unit=unit,
        wall=wall,
        gap=gap,
        sump=0 if traits.balls else unit * rng.choice((0, 0, between(-0.15, 0.3))),
        headroom=headroom,
        corner=corners.get(kind, rng.choice((0.5, 0.5, 0.5, between(0.2, 0.45)))),
        mouth=mouths.get(kind, between(0.3, 0.65) if kind in NECKED else 1),
        neck=neck,
        stem=between(0.3, 0.75) if kind == "goblet" else 0,
        lip=between(0.03, 0.16) if lipped else 0,
        open_top=kind in ("tube", "box", "lipped") and rng.random() < 0.35,
        belly=tuple(bellies.get(kind, (1, 1))),
        sag=between(0.04, 0.17) if traits.depth else 0,
        ball=ball,
    )


def other_shape(rng, traits, usual):
    """A vessel of another kind that is as tall as the usual one and has the same cells."""
    kind = rng.choice(
        [kind for kind in ("vase", "vase", "flask", "oval", "cup", "tube") if kind != usual.kind]
    )
    other = choose_shape(rng, replace(traits, vessel=kind))
    neck = min(other.neck, usual.neck + usual.headroom) if other.neck else 0
    return replace(
        usual,
        **{name: getattr(other, name) for name in ("kind", "corner", "mouth", "lip")},
        belly=tuple(share * rng.uniform(1, 1.25) for share in other.belly),
        neck=neck,
        headroom=usual.neck + usual.headroom - neck,
    )


def build(rng, shape, capacity, width):
    """`rng` decides details of the rim, so give the same stream for each capacity."""
    margin, unit = round(MARGIN * width), round(shape.unit * width)
    inset = round((shape.wall + shape.gap) * width)
    floor = margin + round((shape.neck + shape.headroom) * width) + capacity * unit
    foot = floor + inset + round(shape.sump * width)
    base = foot + round(shape.stem * width)
    size = (width + 2 * margin, base + margin)
    height, scale = (foot - margin) / width, OVERSAMPLE * width

    # Each sample's distance from the axis and from the mouth.
    x = np.abs(np.arange(OVERSAMPLE * size[0], dtype=np.float32) + 0.5 - OVERSAMPLE * size[0] / 2) / scale
    y = (np.arange(OVERSAMPLE * size[1], dtype=np.float32) + 0.5 - OVERSAMPLE * margin)[:, None] / scale
    body = x < _half_widths(rng, shape, height, y)
    depth = cv2.distanceTransform(body.view(np.uint8), cv2.DIST_L2, 3) / scale
    wall = max(1 / width, shape.wall) if shape.wall else 0
    outline = body & (depth <= wall)
    if shape.open_top:
        outline &= (x > 0.5 - wall) | (y > 2 * wall)
    outline |= _rim(rng, shape, wall, x, y)
    if shape.stem:
        waist, plate = rng.uniform(0.05, 0.22), rng.uniform(0.3, 0.48)
        steps = height + np.array([-0.05, 0.3 * shape.stem, rng.uniform(0.4, 0.8) * shape.stem, shape.stem])
        outline |= x < np.interp(y, steps, (0.25, waist, waist, plate), 0, 0)

    def reduced(samples):
        return cv2.resize(samples.astype(np.float32), size, interpolation=cv2.INTER_AREA)

    masks = map(reduced, (body, depth > max(1e-3, shape.wall + shape.gap - 0.5 / width), outline, depth))
    cells = (
        Box(margin + inset, floor - (level + 1) * unit, width - 2 * inset, unit) for level in range(capacity)
    )
    glass = Box(margin, margin, width, base - margin)
    return Vessel(shape, *masks, glass, tuple(cells), (size[0] // 2, base))


def _half_widths(rng, shape, height, y):
    """The glass's distance from the axis at each depth below the mouth."""
    along = np.clip((y - shape.neck) / (height - shape.neck), 0, 1) * (len(shape.belly) - 1)
    eased = along - np.sin(2 * np.pi * along) / (2 * np.pi) * (0.6 if len(shape.belly) > 2 else 0)
    half = 0.5 * np.interp(eased, range(len(shape.belly)), shape.belly)
    if shape.neck:
        straight = rng.uniform(0.25, 0.6) if shape.mouth else 0
        turn = np.clip((y / shape.neck - straight) / (1 - straight), 0, 1)
        round_shoulder = rng.random() < 0.6 or not shape.mouth
        flare = np.sqrt(1 - (1 - turn) ** 2) if round_shoulder else (1 - np.cos(np.pi * turn)) / 2
        mouth = min(shape.mouth, shape.belly[0]) / 2
        half = mouth + (half - mouth) * flare
    radius = min(shape.corner, shape.belly[-1] / 2)
    if radius > 0.01:
        turn = np.clip((y - height) / (radius * rng.choice((1, 1, rng.uniform(0.6, 1.2)))) + 1, 0, 1)
        half = half - radius * (0.85 * turn if shape.kind == "pointed" else 1 - np.sqrt(1 - turn**2))
    return np.where((y > 0) & (y < height), half, 0)


def _rim(rng, shape, wall, x, y):
    """A ring seen from above, or a bar, solid or hollow, across the mouth."""
    reach = (min(shape.mouth, shape.belly[0]) / 2 if shape.neck else shape.belly[0] / 2) + shape.lip
    thick, hollow = rng.uniform(0.06, 0.22), rng.random() < 0.45
    if shape.sag and shape.mouth and wall:
        rise = max(2 * shape.sag * reach, 1.2 * wall)
        outer = (x / reach) ** 2 + ((y - rise / 2) / (rise + wall / 2)) ** 2 < 1
        return outer & ((x / (reach - wall)) ** 2 + ((y - rise / 2) / (rise - wall / 2)) ** 2 > 1)
    if not shape.lip:
        return np.zeros((len(y), len(x)), bool)
    if shape.open_top:
        return (x < reach) & (x > 0.5 - wall) & (y > 0) & (y < wall)
    within = thick / 2 - np.hypot(np.maximum(0, x - reach + thick / 2), y - thick / 2)
    return (within > 0) & (within < (wall if hollow else 1))
