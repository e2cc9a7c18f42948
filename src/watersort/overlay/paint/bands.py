"""The strips of words above and below the panels."""

from collections.abc import Sequence

import numpy as np

from watersort.formats.names import Rgb
from watersort.overlay.layout.arrows import TIMES, badge_radius
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.layout.steps import Step
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import (
    BOLD,
    LARGE,
    REGULAR,
    SMALL,
    can_letter,
    shorten,
    text_width,
    wrap,
)
from watersort.overlay.paint.painter import Painter, tube_tag
from watersort.overlay.paint.theme import Theme
from watersort.overlay.paint.words import Notice

MARGIN = 24
LINE = 34
MOST_LINES = 16
GUTTER = 16
COLUMNS = 2
TITLE = 40
"""The height of a caption's first line."""


def gutter(theme: Theme) -> Pixels:
    return canvas.blank(WIDTH, GUTTER, theme.gutter)


def notice(theme: Theme, words: Notice, width: int = WIDTH) -> Pixels:
    """A heading and a few sentences, with a stripe whose colour gives the news at a glance."""
    left = MARGIN + 20
    lines = [line for text in words.sentences for line in wrap(text, width - left - MARGIN)][:MOST_LINES]
    pixels = canvas.blank(width, 84 + LINE * len(lines) + 4 * bool(lines), theme.band)
    canvas.plate(pixels, Rect(MARGIN - 2, 20, MARGIN + 6, len(pixels) - 20), 4, words.tone)
    room = width - left - MARGIN
    size = LARGE if text_width(words.heading, LARGE) <= room else SMALL
    canvas.write(
        pixels, shorten(words.heading, room, size, BOLD), complex(left, 42), theme.ink, size, align=0
    )
    for index, line in enumerate(lines):
        canvas.write(pixels, line, complex(left, 84 + LINE * index), theme.tone(0.8), weight=REGULAR, align=0)
    return pixels


def title(theme: Theme, text: str, width: int) -> Pixels:
    pixels = canvas.blank(width, TITLE, theme.band)
    canvas.write(pixels, text, complex(MARGIN - 4, 22), theme.tone(0.8), weight=REGULAR, align=0)
    return pixels


def caption_height(heading: str, steps: Sequence[Step], columns: int = COLUMNS) -> int:
    return (TITLE if heading else 8) + -(-len(steps) // columns) * _pitch(steps) + 8


def _pitch(steps: Sequence[Step]) -> int:
    return 2 * badge_radius(steps[-1].number) + 6


def caption(
    painter: Painter, heading: str, steps: Sequence[Step], columns: int = COLUMNS, width: int = WIDTH
) -> Pixels:
    """Each step's badge, tubes and colour, in reading order."""
    theme, radius = painter.theme, badge_radius(steps[-1].number)
    top, pitch, across = TITLE if heading else 8, _pitch(steps), (width - MARGIN) // min(columns, len(steps))
    pixels = canvas.blank(width, caption_height(heading, steps, columns), theme.band)
    if heading:
        canvas.paste(pixels, title(theme, heading, width), 0, 0)
    for index, step in enumerate(steps):
        pour, left = step.pour, MARGIN - 4 + index % columns * across
        at = complex(left + radius, top + (index // columns + 0.5) * pitch)
        painter.badge(pixels, step, at)
        at += radius + 12
        at += tube_tag(pixels, pour.source, at, align=0) + 5
        at += _pointer(pixels, at, theme.ink) + 6
        at += tube_tag(pixels, pour.target, at, align=0) + 10
        if step.times > 1:
            at += painter.times(pixels, step, at + TIMES) + 8
        if pour.split:
            at += _part(pixels, at, theme) + 8
        room = left + across - 4 - at.real
        if room > 50 and can_letter(pour.colour):
            mark = "" if painter.has_skin else painter.liquids[pour.colour].mark
            name = shorten(f"{pour.colour} {mark}".rstrip(), room)
            canvas.write(pixels, name, at, theme.tone(0.85), weight=REGULAR, align=0)
    return pixels


def _pointer(pixels: Pixels, at: complex, rgb: Rgb) -> int:
    """The typeface has no arrow."""
    length = 22
    tip = at + length
    canvas.stroke(pixels, [np.array([at, tip]), np.array([tip - 7 - 7j, tip, tip - 7 + 7j])], rgb, 2)
    return length


def _part(pixels: Pixels, at: complex, theme: Theme) -> int:
    """The tag of a split pour."""
    width = 66
    canvas.plate(pixels, Rect.around(at + width / 2, width, 34), 17, theme.tone(0.8), rim=2)
    canvas.write(pixels, "part", at + width / 2, theme.ink, weight=REGULAR)
    return width
