"""Chooses the views of a level, and paints numbers and arrows on them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from watersort.formats.names import Rgb
from watersort.overlay.layout.arrows import STROKE, TIMES, Arrow, badge_radius
from watersort.overlay.layout.geometry import Rect, ribbon, trace
from watersort.overlay.layout.places import as_pictured
from watersort.overlay.layout.stage import LABEL_HEIGHT, Stage, redraw, set_stage
from watersort.overlay.layout.steps import Step
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import SMALL, text_width
from watersort.overlay.paint.liquids import choose_liquids
from watersort.overlay.paint.theme import BAD, BLACK, WARNING, WHITE, choose_theme, ink_on
from watersort.overlay.paint.views import GameView, View
from watersort.puzzle.board import Board
from watersort.puzzle.reading import Reading

TIMES_SIGN = "\N{MULTIPLICATION SIGN}"


class Painter:
    """Paints positions of one level, all in one theme. `board` is any of them."""

    def __init__(self, board: Board, reading: Reading | None, extra_tubes: int = 0) -> None:
        self._board = as_pictured(board, reading, extra_tubes) if reading else board
        self._reading, self._extra_tubes = reading and reading.upright, extra_tubes
        self.theme = choose_theme(self._reading)
        self.liquids = choose_liquids(board, self.theme)

    @cached_property
    def close(self) -> View:
        """The screenshot, cropped to the board. With no screenshot, plain tubes."""
        return self.view(set_stage(self._board, self._reading, self._extra_tubes))

    @cached_property
    def whole(self) -> View:
        """The same, uncropped."""
        return self.view(set_stage(self._board, self._reading, self._extra_tubes, whole=True))

    @cached_property
    def plain(self) -> View:
        """Plain tubes in the screenshot's rows and columns."""
        return self.view(redraw(self.close.stage, self._board))

    @property
    def later(self) -> View:
        """For positions that the screenshot does not show."""
        return self.close if self.has_skin else self.plain

    @cached_property
    def later_in_place(self) -> View:
        """The same with the tubes where `close` has them, as an animation needs."""
        return self.close if self.has_skin else View(self.close.stage, self._board, self.theme, self.liquids)

    @property
    def has_skin(self) -> bool:
        return isinstance(self.close, GameView) and self.close.skin is not None

    def view(self, stage: Stage) -> View:
        if stage.crop and self._reading and self._reading.picture:
            return GameView(stage, self._board, self.theme, self.liquids, self._reading)
        return View(redraw(stage, self._board), self._board, self.theme, self.liquids)

    def panel(
        self, view: View, board: Board, arrows: Sequence[Arrow] = (), rings: Sequence[Rect] = ()
    ) -> Pixels:
        pixels = view.position(board)
        for rect in rings:
            ring(pixels, rect, WARNING)
        for arrow in arrows:
            self._line(pixels, arrow)
        for arrow in arrows:
            self.badge(pixels, arrow.step, arrow.badge, arrow.weight)
            if arrow.tag:
                self.times(pixels, arrow.step, arrow.tag)
        number_tubes(pixels, view.stage)
        return pixels

    def badge(self, pixels: Pixels, step: Step, centre: complex, weight: float = 1) -> None:
        """A pour's number, always on a disc of its colour."""
        rgb, radius = self.liquids[step.pour.colour].rgb, round(badge_radius(step.number) * weight)
        centre = complex(round(centre.real), round(centre.imag))
        canvas.disc(pixels, centre, radius, self.theme.ink)
        canvas.disc(pixels, centre, radius - 2, rgb)
        canvas.write(pixels, str(step.number), centre, ink_on(rgb), round(SMALL * weight))

    def times(self, pixels: Pixels, step: Step, centre: complex) -> int:
        """The tag of a repeated move. Returns its width."""
        text = f"{TIMES_SIGN}{step.times}"
        plate = Rect.around(centre, max(2 * TIMES, text_width(text) + 6), 30)
        canvas.plate(pixels, plate.grown(2), 14, BLACK)
        canvas.plate(pixels, plate, 12, WARNING)
        canvas.write(pixels, text, centre, BLACK)
        return round(plate.width)

    def _line(self, pixels: Pixels, arrow: Arrow) -> None:
        """It has an outline of ink and another of ground, so that one of them shows on any background."""
        line, head = trace(arrow.path), np.array(arrow.head)
        rgb, width = self.liquids[arrow.pour.colour].rgb, STROKE * arrow.weight
        middle, side = ribbon(line)
        for colour, more in ((self.theme.ground, 8), (self.theme.ink, 4), (rgb, 0)):
            canvas.polygon(pixels, middle + side * (width + more - 1), colour)
            canvas.stroke(pixels, [head], colour, more, closed=True)
            canvas.polygon(pixels, head, colour)
            if arrow.badge_shift:  # the badge no longer hides the end of the line
                canvas.disc(pixels, line[0], (width + more) / 2, colour)
        if arrow.pour.split:
            for dot in trace(arrow.path, 2 * width)[1:-1]:
                canvas.disc(pixels, dot, width / 2 - 1, ink_on(rgb))


def number_tubes(pixels: Pixels, stage: Stage, scale: float = 1) -> None:
    """`scale` is that of the picture. The numbers keep their size."""
    for number, slot in enumerate(stage.slots, 1):
        tube_tag(pixels, number, slot.label.centre * scale)


def tube_tag(pixels: Pixels, number: int, at: complex, align: float = 0.5) -> int:
    """A tube's number, always black on a white square, unlike a pour's. Returns its width."""
    tag = _tag(number)
    canvas.paste(pixels, tag, at.real - align * tag.shape[1], at.imag - len(tag) / 2)
    return int(tag.shape[1])


@lru_cache(maxsize=256)
def _tag(number: int) -> Pixels:
    width = max(text_width(str(number)) + 6, LABEL_HEIGHT)
    tag = canvas.blank(width, LABEL_HEIGHT, BLACK)
    tag[1:-1, 1:-1] = WHITE
    canvas.write(tag, str(number), complex(width, LABEL_HEIGHT) / 2, BLACK)
    return tag


def ring(pixels: Pixels, rect: Rect, rgb: Rgb) -> None:
    """A frame round the rectangle, that shows on any background."""
    rect = Rect(*rect.grown(6).rounded())
    canvas.plate(pixels, rect.grown(2), 12, BLACK, rim=9)
    canvas.plate(pixels, rect, 10, rgb, rim=5)


def cross_out(pixels: Pixels, arrow: Arrow) -> None:
    at = arrow.curve[len(arrow.curve) // 2]
    bars = [at + 22 * np.array([-corner, corner]) for corner in (1 + 1j, 1 - 1j)]
    canvas.stroke(pixels, bars, WHITE, 16)
    canvas.stroke(pixels, bars, BAD, 10)
