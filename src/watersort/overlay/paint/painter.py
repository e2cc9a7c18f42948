"""Paints a board, its numbers and its arrows on a stage."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from watersort.formats.names import Rgb
from watersort.overlay.layout.arrows import STROKE, Arrow, badge_radius
from watersort.overlay.layout.geometry import Rect, ribbon, trace
from watersort.overlay.layout.stage import WIDTH, Stage
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.glassware import Glassware
from watersort.overlay.paint.lettering import SMALL, text_width
from watersort.overlay.paint.liquids import choose_liquids
from watersort.overlay.paint.theme import BLACK, WARNING, choose_theme, ink_on
from watersort.puzzle.board import Board, Cell
from watersort.puzzle.reading import Reading


class Painter:
    """Paints the panels of one picture, all in one theme."""

    def __init__(self, board: Board, reading: Reading | None) -> None:
        self.picture = reading.picture if reading else None
        self.theme = choose_theme(reading)
        self.liquids = choose_liquids(board, self.theme)
        self._glassware = Glassware(self.theme, self.liquids, board.rules)

    def screenshot(self, crop: Rect, height: int) -> Pixels:
        """This part of the picture, scaled to a panel's width."""
        assert self.picture
        pixels = canvas.blank(WIDTH, height, self.theme.surround)
        whole, scale = Rect(0, 0, *self.picture.size), WIDTH / crop.width
        shown = Rect(*whole.within(crop, WIDTH).clipped(Rect(0, 0, WIDTH, height)).rounded())
        if shown.width > 0 and shown.height > 0:
            part = shown.scaled(1 / scale).moved(crop.left, crop.top).clipped(whole)
            method = Image.Resampling.HAMMING if scale < 1 else Image.Resampling.BICUBIC
            scaled = self.picture.resize((round(shown.width), round(shown.height)), method, part, 2)
            canvas.paste(pixels, np.asarray(scaled), shown.left, shown.top)
        return pixels

    def panel(
        self,
        stage: Stage,
        board: Board,
        arrows: Sequence[Arrow] = (),
        ringed: Sequence[Cell] = (),
        *,
        on_screenshot: bool = False,
    ) -> Pixels:
        """The board with its arrows. On the screenshot, only the tubes that it does not show are drawn."""
        crop = stage.crop if on_screenshot and self.picture else None
        if crop:
            pixels = self.screenshot(crop, stage.height)
        else:
            pixels = canvas.blank(WIDTH, stage.height, self.theme.ground)
        for slot, tube in zip(stage.slots, board.tubes, strict=True):
            if not crop:
                canvas.paste(pixels, self._glassware.tube(slot, tube.layers), *slot.cover[:2])
            elif slot.seen is None:
                drawn = self._glassware.tube(slot, tube.layers)
                canvas.stamp(pixels, canvas.rounded(drawn.shape[1], len(drawn), 8, 8), *slot.cover[:2], drawn)
        for cell in ringed:
            slot = stage.slots[cell.tube - 1]
            ring(pixels, (slot.seen if crop and slot.seen else slot.cells)[cell.level], WARNING)
        self._arrows(pixels, arrows)
        self.numbers(pixels, stage, tagged=bool(crop))
        return pixels

    def numbers(self, pixels: Pixels, stage: Stage, *, tagged: bool) -> None:
        for number, slot in enumerate(stage.slots, 1):
            if tagged or slot.label.top < slot.glass.bottom:
                tag = Rect.around(slot.label.centre, max(text_width(str(number)) + 8, 28), slot.label.height)
                canvas.plate(pixels, tag, 7, self.theme.tone(0.45))
                canvas.plate(pixels, tag.grown(-1), 6, self.theme.ground)
            canvas.write(pixels, str(number), slot.label.centre, self.theme.tone(0.86))

    def _arrows(self, pixels: Pixels, arrows: Sequence[Arrow]) -> None:
        """Each has an outline of ink and another of ground, so that one of them shows on any background."""
        for arrow in arrows:
            line, head = trace(arrow.path), np.array(arrow.head)
            rgb, width = self.liquids[arrow.pour.colour].rgb, STROKE * arrow.weight
            for colour, more in ((self.theme.ground, 8), (self.theme.ink, 4), (rgb, 0)):
                canvas.polygon(pixels, ribbon(line, width + more - 1), colour)
                canvas.stroke(pixels, [head], colour, more, closed=True)
                canvas.polygon(pixels, head, colour)
                if arrow.badge_shift:  # the badge no longer hides the end of the line
                    canvas.disc(pixels, line[0], (width + more) / 2, colour)
            if arrow.pour.split:
                for dot in trace(arrow.path, 2 * width)[1:-1]:
                    canvas.disc(pixels, dot, width / 2 - 1, ink_on(rgb))
        for arrow in arrows:
            self.badge(pixels, arrow, arrow.badge, arrow.weight)

    def badge(self, pixels: Pixels, arrow: Arrow, centre: complex, weight: float = 1) -> None:
        rgb, radius = self.liquids[arrow.pour.colour].rgb, round(badge_radius(arrow.number) * weight)
        centre = complex(round(centre.real), round(centre.imag))
        canvas.disc(pixels, centre, radius, self.theme.ink)
        canvas.disc(pixels, centre, radius - 2, rgb)
        canvas.write(pixels, str(arrow.number), centre, ink_on(rgb), round(SMALL * weight))


def ring(pixels: Pixels, rect: Rect, rgb: Rgb) -> None:
    """A frame round the rectangle, that shows on any background."""
    rect = Rect(*rect.grown(6).rounded())
    canvas.plate(pixels, rect.grown(2), 12, BLACK, rim=9)
    canvas.plate(pixels, rect, 10, rgb, rim=5)
