"""Paints a board, its numbers and its arrows on a stage."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from watersort.board import Board, Cell, Rules
from watersort.overlay import canvas
from watersort.overlay.arrows import STROKE, Arrow
from watersort.overlay.canvas import Pixels
from watersort.overlay.geometry import Rect, trace
from watersort.overlay.lettering import SMALL, text_width
from watersort.overlay.liquids import choose_liquids
from watersort.overlay.stage import FOOT, WALL, WIDTH, Slot, Stage
from watersort.overlay.theme import BLACK, WARNING, Rgb, choose_theme, ink_on, mix
from watersort.reading import Reading


class Painter:
    """Paints the panels of one picture. Most tubes do not change between them, so it keeps each one drawn."""

    def __init__(self, board: Board, reading: Reading | None) -> None:
        self.picture = reading.picture if reading else None
        self.theme = choose_theme(reading)
        self.liquids = choose_liquids(board, self.theme)
        self.balls = board.rules is Rules.BALLS
        self._tubes: dict[tuple[object, ...], Pixels] = {}

    def screenshot(self, crop: Rect, height: int) -> Pixels:
        """This part of the picture, scaled to a panel's width."""
        assert self.picture
        pixels = canvas.blank(WIDTH, height, self.theme.surround)
        scale = WIDTH / crop.width
        whole = Rect(0, 0, *self.picture.size)
        left, top, right, bottom = whole.moved(-crop.left, -crop.top).scaled(scale).rounded()
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, WIDTH), min(bottom, height)
        if left < right and top < bottom:
            part = Rect(left, top, right, bottom).scaled(1 / scale).moved(crop.left, crop.top)
            box = (
                max(part.left, 0),
                max(part.top, 0),
                min(part.right, whole.right),
                min(part.bottom, whole.bottom),
            )
            size = right - left, bottom - top
            pixels[top:bottom, left:right] = self.picture.resize(size, Image.Resampling.BICUBIC, box, 2)
        return pixels

    def board(
        self, stage: Stage, board: Board, *, on_screenshot: bool = False, numbered: bool = True
    ) -> Pixels:
        """The numbered tubes. On the screenshot, only those that it does not show as they are get drawn."""
        crop = stage.crop if on_screenshot and self.picture else None
        pixels = (
            self.screenshot(crop, stage.height)
            if crop
            else canvas.blank(WIDTH, stage.height, self.theme.ground)
        )
        for slot, tube in zip(stage.slots, board.tubes, strict=True):
            if not crop or slot.seen is None:
                sprite = self._tube(slot, tube.layers)
                mask = canvas.rounded(sprite.shape[1], sprite.shape[0], 6, 6)
                canvas.stamp(pixels, mask, slot.cover.left, slot.cover.top, sprite)
        if numbered:
            self.numbers(pixels, stage, tagged=bool(crop))
        return pixels

    def numbers(self, pixels: Pixels, stage: Stage, *, tagged: bool) -> None:
        for number, slot in enumerate(stage.slots, 1):
            if tagged or slot.label.top < slot.glass.bottom:
                tag = Rect.around(slot.label.centre, text_width(str(number)) + 8, slot.label.height)
                canvas.plate(pixels, tag, 7, self.theme.ground)
            canvas.write(pixels, str(number), slot.label.centre, self.theme.tone(0.86))

    def arrows(self, pixels: Pixels, arrows: Sequence[Arrow]) -> None:
        """Each has an outline of ink and another of ground, so that one of them shows on any background."""
        for arrow in arrows:
            line, head = trace(arrow.path), np.array(arrow.head)
            rgb, width = self.liquids[arrow.pour.colour].rgb, STROKE * arrow.weight
            for colour, more in ((self.theme.ground, 8), (self.theme.ink, 4), (rgb, 0)):
                canvas.stroke(pixels, [line], colour, width + more - 1)
                canvas.stroke(pixels, [head], colour, more, closed=True)
                canvas.polygon(pixels, head, colour)
            if arrow.pour.split:
                for dot in trace(arrow.path, 2 * width)[1:-1]:
                    canvas.disc(pixels, dot, width / 2 - 1, ink_on(rgb))
        for arrow in arrows:
            canvas.disc(pixels, arrow.badge, arrow.radius + 2, self.theme.ground)
            self.badge(pixels, arrow, arrow.badge, arrow.weight)

    def badge(self, pixels: Pixels, arrow: Arrow, centre: complex, weight: float = 1) -> None:
        rgb, radius = self.liquids[arrow.pour.colour].rgb, arrow.radius / arrow.weight * weight
        centre = complex(round(centre.real), round(centre.imag))
        canvas.disc(pixels, centre, round(radius), self.theme.ink)
        canvas.disc(pixels, centre, round(radius) - 2, rgb)
        canvas.write(pixels, str(arrow.number), centre, ink_on(rgb), round(SMALL * weight))

    def ring(self, pixels: Pixels, stage: Stage, cell: Cell, *, on_screenshot: bool = False) -> None:
        slot = stage.slots[cell.tube - 1]
        cells = slot.seen if on_screenshot and self.picture and slot.seen else slot.cells
        ring(pixels, cells[cell.level].grown(6), WARNING)

    def _tube(self, slot: Slot, layers: tuple[str, ...]) -> Pixels:
        key = round(slot.cover.width), round(slot.cover.height), slot.capacity, slot.added, layers
        if key not in self._tubes:
            self._tubes[key] = self._draw_tube(slot, layers)
        return self._tubes[key]

    def _draw_tube(self, slot: Slot, layers: tuple[str, ...]) -> Pixels:
        theme, cover = self.theme, slot.cover
        sprite = canvas.blank(round(cover.width) + 1, round(cover.height) + 1, theme.ground)
        left, top, right, bottom = slot.glass.moved(-cover.left, -cover.top).rounded()
        width, height = max(right - left, 2 * WALL + 1), max(bottom - top, WALL + 1)
        glass = WARNING if slot.added else theme.glass
        canvas.stamp(sprite, canvas.rounded(width, height, 0, FOOT), left, top, glass)

        inside = canvas.blank(width - 2 * WALL, height - WALL, theme.empty)
        for level, (name, cell) in enumerate(zip(layers, slot.cells, strict=False)):
            liquid, cell = self.liquids[name], cell.moved(-slot.glass.left - WALL, -slot.glass.top)
            _, upper, _, lower = cell.rounded()
            if self.balls:
                canvas.disc(inside, cell.centre, round(min(cell.width, cell.height) / 2) - 1, liquid.rgb)
            else:
                inside[upper : lower if level else None] = np.full((inside.shape[1], 3), liquid.rgb, np.uint8)
                if level and layers[level - 1] == name:  # a tick, so that units can be counted
                    inside[lower - 1 : lower + 1, : width // 4] = mix(liquid.rgb, ink_on(liquid.rgb), 0.4)
            if liquid.mark:
                canvas.write(inside, liquid.mark, cell.centre, ink_on(liquid.rgb))
        mask = canvas.rounded(width - 2 * WALL, height - WALL, 0, FOOT - WALL)
        canvas.stamp(sprite, mask, left + WALL, top, inside)
        canvas.plate(sprite, Rect(left - 4, top - 1, left + width + 4, top + 3), 2, glass)
        if slot.added and not layers:
            canvas.write(sprite, "+", complex(left + width / 2, top + height / 2), WARNING, 44)
        return sprite


def ring(pixels: Pixels, rect: Rect, rgb: Rgb) -> None:
    """A frame that shows on any background."""
    rect = Rect(*rect.rounded())
    canvas.plate(pixels, rect.grown(2), 12, BLACK, rim=9)
    canvas.plate(pixels, rect, 10, rgb, rim=5)
