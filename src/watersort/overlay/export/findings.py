"""A picture of what the reader found, or of why there is no level."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil

import numpy as np
from PIL import Image

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.paint import bands, canvas, marks
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import REGULAR, wrap
from watersort.overlay.paint.marks import Shape
from watersort.overlay.paint.painter import Painter
from watersort.overlay.paint.theme import (
    BAD,
    BLACK,
    GOOD,
    WARNING,
    WHITE,
    Liquid,
    Theme,
    choose_theme,
    ink_on,
)
from watersort.overlay.paint.views import BARE_SKY, View
from watersort.overlay.paint.words import Notice, key_sentences, sentence
from watersort.puzzle.board import HIDDEN
from watersort.puzzle.counts import count_units
from watersort.puzzle.english import counted
from watersort.puzzle.reading import Reading

KEY_COLUMNS, KEY_LINE = 2, 42


def explain(reading: Reading | None, message: str | None = None, *, title: str | None = None) -> Image.Image:
    """The tubes and cells found, each cell with its colour's letter, and below them the board as read.

    For a refusal, pass the error's `guess` and its message: doubtful cells and suspect places are ringed.
    Only the board is shown, so with no tubes, or no reading, there are only words.
    """
    sentences = [sentence(message)] if message else []
    if reading is None or not reading.board.tubes:
        words = Notice("No level found", sentences, BAD, title or "")
        return Image.fromarray(bands.notice(choose_theme(None), words))
    reading = replace(reading, straightened=None)  # the boxes to check are those in the picture as given
    painter = Painter(reading.board, reading, keep=[Rect.of(box) for box in reading.suspects])
    counts = count_units(reading.board)
    for index, name in enumerate(sorted(set(counts) - {HIDDEN})):
        letter = chr(ord("A") + index % 26) + "'" * (index // 26)
        painter.liquids[name] = replace(painter.liquids[name], mark=letter)

    strips = [bands.notice(painter.theme, _verdict(reading, sentences)._replace(title=title or ""))]
    if reading.picture and painter.stage.crop:
        strips.append(_found(painter.screenshot, reading))
    as_read = painter.plain.panel(reading.board, more=_doubts(painter.plain, reading))
    strips += [bands.gutter(painter.theme), _key(painter.theme, painter.liquids, counts), as_read]
    return Image.fromarray(np.concatenate(strips))


def _verdict(reading: Reading, causes: list[str]) -> Notice:
    sentences = causes + ["Yellow rings mark the cells to check."] * bool(reading.doubts)
    sentences += ["Red rings mark where a tube may be cut off, covered or missed."] * bool(reading.suspects)
    heading = f"{counted(len(reading.board.tubes), 'tube')} found"
    return Notice(heading, sentences + key_sentences(reading.board), WARNING if sentences else GOOD)


def _found(view: View, reading: Reading) -> Pixels:
    pixels, stage = view.position(reading.board), view.stage
    assert stage.crop
    for slot, tube in zip(stage.slots, reading.board.tubes, strict=True):
        glass = Rect(*slot.glass.grown(2).rounded())
        canvas.plate(pixels, glass.grown(1), 4, BLACK, rim=5)
        canvas.plate(pixels, glass, 3, GOOD, rim=3)
        for cell in () if tube.covered else slot.cells:
            canvas.plate(pixels, cell, 0, BLACK, rim=2)
            canvas.plate(pixels, cell, 0, WHITE, rim=1)
        for name, cell in zip(tube.layers, slot.cells, strict=False):
            _swatch(pixels, view.liquids[name], cell.centre)
    suspects = (Rect.of(box).within(stage.crop, WIDTH) for box in reading.suspects)
    rings = [*marks.rings(suspects, BAD), *_doubts(view, reading)]
    marks.draw(pixels, [*rings, *marks.tube_numbers(stage, view.theme)])
    return pixels[BARE_SKY:]


def _doubts(view: View, reading: Reading) -> Iterator[Shape]:
    cells = (view.stage.slots[doubt.tube - 1].cells[doubt.level] for doubt in reading.doubts)
    return marks.rings(cells, WARNING)


def _key(theme: Theme, liquids: Mapping[str, Liquid], counts: Counter[str]) -> Pixels:
    """Each letter's colour and its number of units."""
    width = (WIDTH - bands.MARGIN) // KEY_COLUMNS
    pixels = canvas.blank(WIDTH, ceil(len(counts) / KEY_COLUMNS) * KEY_LINE + 20, theme.band)
    for index, name in enumerate(sorted(counts)):
        row, column = divmod(index, KEY_COLUMNS)
        at = complex(bands.MARGIN + 16 + column * width, 10 + (row + 0.5) * KEY_LINE)
        _swatch(pixels, liquids[name], at)
        at += 28 + canvas.write(pixels, str(counts[name]), at + 28, theme.ink, align=0) + 10
        for label in wrap("hidden" if name == HIDDEN else name, width - 110, 1):
            canvas.write(pixels, label, at, theme.tone(0.8), weight=REGULAR, align=0)
    return pixels


def _swatch(pixels: Pixels, liquid: Liquid, at: complex) -> None:
    at = complex(round(at.real), round(at.imag))
    canvas.disc(pixels, at, 17, ink_on(liquid.rgb))
    canvas.disc(pixels, at, 16, liquid.rgb)
    canvas.write(pixels, liquid.mark, at, ink_on(liquid.rgb))
