"""The strips above and below the panels: notices in words, and captions that list the pours."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np

from watersort.overlay.layout.arrows import BADGE_HEIGHT, badge_width
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.layout.steps import DrawnStep
from watersort.overlay.paint import canvas, marks
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import BOLD, LARGE, REGULAR, SMALL, legible, text_width, wrap
from watersort.overlay.paint.theme import Liquid, Theme, ink_on
from watersort.overlay.paint.words import Notice

MARGIN = 24
LINE = 34
MAX_TEXT_LINES = 16
GUTTER = 14
CHIPS = 3
"""In one line of a caption."""
CHIP_HEIGHT, CHIP_GAP = 42, 8
POINTER = np.array([-2j, 12 - 2j, 12 - 8j, 23, 12 + 8j, 12 + 2j, 2j])
"""The outline of the arrow between two tubes' numbers. The typeface has none."""


def gutter(theme: Theme) -> Pixels:
    return canvas.blank(WIDTH, GUTTER, theme.gutter)


def notice(theme: Theme, words: Notice) -> Pixels:
    """A title, a heading and a few sentences, with a stripe whose colour gives the news at a glance."""
    left = MARGIN + 20
    room = WIDTH - left - MARGIN
    lines = [(line, LARGE, BOLD) for line in wrap(words.title, room, 2, LARGE, BOLD)]
    size = SMALL if lines or text_width(legible(words.heading), LARGE) > room else LARGE
    lines += [(line, size, BOLD) for line in wrap(words.heading, room, 2, size, BOLD)]
    sentences = [line for text in words.sentences for line in wrap(text, room, MAX_TEXT_LINES)]
    lines += [(line, SMALL, REGULAR) for line in sentences[:MAX_TEXT_LINES]]

    heights = [LINE * size // SMALL for _, size, _ in lines]
    pixels, top = canvas.blank(WIDTH, sum(heights) + 32, theme.band), 16
    canvas.plate(pixels, Rect(MARGIN - 2, 18, MARGIN + 6, len(pixels) - 18), 4, words.tone)
    for (line, size, weight), height in zip(lines, heights, strict=True):
        ink = theme.ink if weight == BOLD else theme.tone(0.85)
        canvas.write(pixels, line, complex(left, top + height / 2), ink, size, weight, align=0)
        top += height
    return pixels


def caption_height(steps: int) -> int:
    return ceil(steps / CHIPS) * (CHIP_HEIGHT + CHIP_GAP) + CHIP_GAP


def caption(theme: Theme, liquids: Mapping[str, Liquid], steps: Sequence[DrawnStep]) -> Pixels:
    """For each step, in reading order, a chip of its colour with its badge and its tubes' numbers."""
    pixels = canvas.blank(WIDTH, caption_height(len(steps)), theme.band)
    width = (WIDTH - CHIP_GAP) // CHIPS - CHIP_GAP
    for index, step in enumerate(steps):
        row, column = divmod(index, CHIPS)
        left, top = CHIP_GAP + 1 + column * (width + CHIP_GAP), CHIP_GAP + row * (CHIP_HEIGHT + CHIP_GAP)
        chip = Rect(left, top, left + width, top + CHIP_HEIGHT)
        _chip(pixels, chip, step, liquids[step.pour.colour], theme)
    return pixels


def _chip(pixels: Pixels, chip: Rect, step: DrawnStep, liquid: Liquid, theme: Theme) -> None:
    canvas.plate(pixels, chip.grown(1), CHIP_HEIGHT, theme.tone(0.4))
    canvas.plate(pixels, chip, CHIP_HEIGHT, liquid.rgb)
    numbers = str(step.number) + f"\N{EN DASH}{step.numbers[-1]}" * (step.times > 1)
    width = max(badge_width(numbers), text_width(numbers) + 10)
    badge = Rect.around(complex(chip.left + 3 + width / 2, chip.y), width, BADGE_HEIGHT)
    marks.draw(pixels, marks.badges([badge], [numbers]))
    ink, middle = ink_on(liquid.rgb), complex((badge.right + chip.right - 8) // 2, chip.y)
    canvas.write(pixels, str(step.pour.source), middle - 17, ink, align=1)
    canvas.polygon(pixels, middle - 12 + POINTER, ink)
    canvas.write(pixels, str(step.pour.target), middle + 16, ink, align=0)
