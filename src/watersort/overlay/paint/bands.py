"""The strips of words above and below the panels."""

from collections.abc import Sequence

import numpy as np

from watersort.formats.names import Rgb
from watersort.overlay.layout.arrows import Arrow, badge_radius
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import LARGE, REGULAR, can_letter, shorten, wrap
from watersort.overlay.paint.painter import Painter
from watersort.overlay.paint.theme import Theme
from watersort.overlay.paint.words import Notice

MARGIN = 24
LINE = 34
MOST_LINES = 12
GUTTER = 16
COLUMNS = 2


def gutter(theme: Theme) -> Pixels:
    return canvas.blank(WIDTH, GUTTER, theme.gutter)


def notice(theme: Theme, words: Notice) -> Pixels:
    """A heading and a few sentences, with a stripe whose colour gives the news at a glance."""
    left = MARGIN + 20
    lines = [line for text in words.sentences for line in wrap(text, WIDTH - left - MARGIN)][:MOST_LINES]
    pixels = canvas.blank(WIDTH, 84 + LINE * len(lines) + 4 * bool(lines), theme.band)
    canvas.plate(pixels, Rect(MARGIN - 2, 20, MARGIN + 6, len(pixels) - 20), 4, words.tone)
    canvas.write(pixels, words.heading, complex(left, 42), theme.ink, LARGE, align=0)
    for index, line in enumerate(lines):
        canvas.write(pixels, line, complex(left, 84 + LINE * index), theme.tone(0.8), weight=REGULAR, align=0)
    return pixels


def caption(painter: Painter, arrows: Sequence[Arrow]) -> Pixels:
    """Each pour's badge, tubes and colour, in reading order."""
    theme, radius = painter.theme, badge_radius(arrows[-1].number)
    pitch, width = 2 * radius + 6, (WIDTH - MARGIN) // min(COLUMNS, len(arrows))
    pixels = canvas.blank(WIDTH, -(-len(arrows) // COLUMNS) * pitch + 16, theme.band)
    for index, arrow in enumerate(arrows):
        pour, left = arrow.pour, MARGIN - 4 + index % COLUMNS * width
        at = complex(left + radius, 8 + (index // COLUMNS + 0.5) * pitch)
        painter.badge(pixels, arrow, at)
        at += radius + 12
        at += canvas.write(pixels, str(pour.source), at, theme.ink, 28, align=0) + 6
        at += _pointer(pixels, at, theme.tone(0.8)) + 7
        at += canvas.write(pixels, str(pour.target), at, theme.ink, 28, align=0) + 12
        if pour.split:
            at += _tag(pixels, "split", at, theme) + 8
        room = left + width - 10 - at.real
        if room > 50 and can_letter(pour.colour):
            name = shorten(f"{pour.colour} {painter.liquids[pour.colour].mark}".rstrip(), room)
            canvas.write(pixels, name, at, theme.tone(0.72), weight=REGULAR, align=0)
    return pixels


def _pointer(pixels: Pixels, at: complex, rgb: Rgb) -> int:
    """The typeface has no arrow."""
    length = 22
    tip = at + length
    canvas.stroke(pixels, [np.array([at, tip]), np.array([tip - 7 - 7j, tip, tip - 7 + 7j])], rgb, 2)
    return length


def _tag(pixels: Pixels, text: str, at: complex, theme: Theme) -> int:
    width = 72
    canvas.plate(pixels, Rect.around(at + width / 2, width, 34), 8, theme.ink)
    canvas.write(pixels, text, at + width / 2, theme.ground)
    return width
