"""Arrows, badges, tubes' numbers and rings, as shapes that can be painted on pixels or written as SVG."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from watersort.formats.names import Rgb, to_hex
from watersort.overlay.layout.arrows import BADGE_HEIGHT, STROKE, Arrow
from watersort.overlay.layout.geometry import Points, Rect, evenly_spaced, ribbons
from watersort.overlay.layout.stage import Stage
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import SMALL
from watersort.overlay.paint.theme import BAD, BLACK, WHITE, Liquid, Theme, ink_on

OUTLINES = (7, 3, -1)
"""How much wider than an arrow its layers are: ground, ink, and the liquid's colour."""


class Polygon(NamedTuple):
    corners: Points
    rgb: Rgb


class Plate(NamedTuple):
    """A rectangle with rounded corners, or only its rim."""

    rect: Rect
    radius: float
    rgb: Rgb
    rim: int = 0


class Number(NamedTuple):
    digits: str
    centre: complex
    rgb: Rgb
    size: int = SMALL


Shape = Polygon | Plate | Number


def draw(pixels: Pixels, shapes: Iterable[Shape]) -> None:
    for shape in shapes:
        if isinstance(shape, Polygon):
            canvas.polygon(pixels, *shape)
        elif isinstance(shape, Plate):
            canvas.plate(pixels, *shape)
        else:
            canvas.write(pixels, shape.digits, shape.centre, shape.rgb, shape.size)


def to_svg(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def svg_points(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _element(shape: Shape) -> str:
    colour = to_hex(shape.rgb)
    if isinstance(shape, Polygon):
        return f'<polygon points="{svg_points(shape.corners)}" fill="{colour}"/>'
    if isinstance(shape, Number):
        place = f'x="{shape.centre.real:.1f}" y="{shape.centre.imag + 0.36 * shape.size:.1f}"'
        style = f'font-size="{shape.size}" font-weight="700" text-anchor="middle" fill="{colour}"'
        return f"<text {place} {style}>{shape.digits}</text>"
    rect = shape.rect.grown(-shape.rim / 2)
    place = f'x="{rect.left:.1f}" y="{rect.top:.1f}" width="{rect.width:.1f}" height="{rect.height:.1f}"'
    paint = f'fill="none" stroke="{colour}" stroke-width="{shape.rim}"' if shape.rim else f'fill="{colour}"'
    return f'<rect {place} rx="{shape.radius:.1f}" {paint}/>'


def arrow_shapes(arrows: Sequence[Arrow], theme: Theme, liquids: Mapping[str, Liquid]) -> Iterator[Shape]:
    """Lines in their liquids' colours, under the badges.

    A line has an outline of ink and another of ground, so that it shows on anything and bridges the lines
    that it crosses. Arrows that join are painted layer by layer together, which leaves no seam.
    """
    for stream in dict.fromkeys(arrow.stream for arrow in arrows):
        joined = [arrow for arrow in arrows if arrow.stream == stream]
        pour, width = joined[0].step.pour, STROKE * joined[0].weight
        rgb = liquids[pour.colour].rgb
        outlines = [ribbons(arrow.line, (width + more for more in OUTLINES)) for arrow in joined]
        for layer, colour in enumerate((theme.ground, theme.ink, rgb)):
            yield from (Polygon(outline[layer], colour) for outline in outlines)
            yield Polygon(_grown(joined[0].head, OUTLINES[layer] / 2), colour)
        for arrow in joined if pour.split else ():
            for dot in evenly_spaced(arrow.line, 2 * width)[1:-1]:
                yield Plate(Rect.around(dot, width - 2, width - 2), width, ink_on(rgb))
    for arrow in arrows:  # a badge would hide a small ball's colour, but for this rim
        rim = Rect.bounding(arrow.badges).grown(4)
        yield Plate(rim, arrow.badges[0].height / 2 + 4, liquids[arrow.step.pour.colour].rgb)
    for arrow in arrows:
        yield from badges(arrow.badges, arrow.step.numbers)


def badges(rects: Sequence[Rect], numbers: Sequence[int | str]) -> Iterator[Shape]:
    """Pours' numbers, always black on white. Those of a repeated move share one long badge."""
    plate, height = Rect.bounding(rects), rects[0].height
    yield Plate(plate.grown(-1), height / 2 - 1, BLACK)
    yield Plate(plate.grown(-2), height / 2 - 2, WHITE)
    for rect, number in zip(rects, numbers, strict=True):
        yield Number(str(number), rect.centre, BLACK, round(SMALL * height / BADGE_HEIGHT))


def tube_numbers(stage: Stage, theme: Theme) -> Iterator[Shape]:
    """In a muted ink, so that they are not taken for the pours' numbers."""
    for number, slot in enumerate(stage.slots, 1):
        if stage.crop:
            yield Plate(slot.label, 8, theme.ground)
        yield Number(str(number), slot.label.centre, theme.tone(0.8))


def rings(rects: Iterable[Rect], rgb: Rgb) -> Iterator[Shape]:
    """A frame round each rectangle, that shows on any background."""
    for rect in rects:
        frame = Rect(*rect.grown(6).rounded())
        yield Plate(frame.grown(2), 12, BLACK, rim=9)
        yield Plate(frame, 10, rgb, rim=5)


def cross(arrow: Arrow) -> Iterator[Shape]:
    """Over the middle of an arrow that must not be followed."""
    along = evenly_spaced(arrow.line, STROKE)
    for rgb, reach, width in ((WHITE, 25, 16), (BAD, 23, 10)):
        for corner in (1 + 1j, 1 - 1j):
            bar = along[len(along) // 2] + reach * np.array([-corner, corner])
            yield Polygon(ribbons(bar, [width])[0], rgb)


def _grown(head: tuple[complex, complex, complex], by: float) -> Points:
    """With each side moved out this far: scaled about the centre of its incircle."""
    left, tip, right = head
    radius = (tip - left).imag * abs(right - left) / (abs(right - left) + 2 * abs(tip - left))
    centre = complex(tip.real, left.imag + radius)
    return np.array([centre + (corner - centre) * (1 + by / radius) for corner in head])
