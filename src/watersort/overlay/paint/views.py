"""A view shows any position on one stage: a backdrop, and a sprite for each tube that it lacks."""

from collections.abc import Mapping
from functools import cached_property
from math import ceil, floor
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import WIDTH, Slot, Stage
from watersort.overlay.paint import canvas, signs
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.glassware import Glassware
from watersort.overlay.paint.liquids import Liquid
from watersort.overlay.paint.theme import Theme
from watersort.overlay.skin import Skin, learn_skin
from watersort.puzzle.board import Board, Tube
from watersort.puzzle.reading import Reading

DIMMED = 0.42
"""How much of a finished tube's liquid shows."""


class Sprite(NamedTuple):
    left: int
    top: int
    pixels: Pixels
    mask: Pixels
    """Not 0 where it differs from the backdrop."""


class TubeState(NamedTuple):
    """All that decides how a tube is drawn."""

    place: int
    tube: Tube
    locked: bool
    dimmed: bool


def states_of(board: Board, *, dim: bool = True) -> list[TubeState]:
    """Finished tubes are dimmed, unless they are all that is left to look at."""
    dim = dim and not board.is_solved
    return [
        TubeState(index, tube, not board.is_open(index + 1), dim and tube.is_complete)
        for index, tube in enumerate(board.tubes)
    ]


class View:
    """Plain tubes on plain ground."""

    def __init__(self, stage: Stage, board: Board, theme: Theme, liquids: Mapping[str, Liquid]) -> None:
        self.stage, self._board, self._theme, self._liquids = stage, board, theme, liquids
        self._glassware = Glassware(theme, liquids, board.rules)
        self._latest: dict[int, tuple[TubeState, Sprite | None]] = {}

    @cached_property
    def backdrop(self) -> Pixels:
        return canvas.blank(WIDTH, self.stage.height, self._theme.ground)

    def position(self, board: Board, *, dim: bool = True) -> Pixels:
        pixels = self.backdrop.copy()
        for sprite in filter(None, map(self.sprite, states_of(board, dim=dim))):
            canvas.copy(pixels, sprite.pixels, sprite.left, sprite.top, sprite.mask)
        return pixels

    def sprite(self, state: TubeState) -> Sprite | None:
        """None if the backdrop shows the tube so. Few change between panels, so each one's latest is kept."""
        if state.place not in self._latest or self._latest[state.place][0] != state:
            self._latest[state.place] = state, self._drawn(state)
        return self._latest[state.place][1]

    def cells(self, number: int) -> tuple[Rect, ...]:
        """Where a tube's cells are drawn."""
        return self.stage.slots[number - 1].cells

    def _drawn(self, state: TubeState) -> Sprite | None:
        slot, tube = self.stage.slots[state.place], state.tube
        area = slot.glass.grown(signs.REACH if tube.keys else 12).clipped(
            Rect(0, 0, WIDTH, self.stage.height)
        )
        left, top, right, bottom = area.rounded()
        behind = self.backdrop[top:bottom, left:right]
        pixels, glass = behind.copy(), slot.glass.moved(-left, -top)
        self._paint(pixels, left, top, slot, tube)
        if state.dimmed:
            empty = behind.copy()
            self._paint_empty(empty, left, top, slot, tube)
            cv2.addWeighted(pixels, DIMMED, empty, 1 - DIMMED, 0, pixels)
            signs.tick(pixels, glass)
        signs.keys(pixels, glass, tube, self._liquids, locked=state.locked)
        mask = cv2.bitwise_not(cv2.inRange(pixels, behind, behind))
        return Sprite(left, top, pixels, np.asarray(mask, np.uint8)) if mask.any() else None

    def _paint(self, pixels: Pixels, left: int, top: int, slot: Slot, tube: Tube) -> None:
        """Paint a tube on the part of the backdrop that starts at `left` and `top`."""
        drawn = self._glassware.tube(slot, tube.layers)
        mask = canvas.rounded(drawn.shape[1], len(drawn), 8, 8)
        canvas.copy(pixels, drawn, slot.cover.left - left, slot.cover.top - top, mask)
        if tube.covered:
            signs.curtain(pixels, slot.glass.moved(-left, -top))

    def _paint_empty(self, pixels: Pixels, left: int, top: int, slot: Slot, tube: Tube) -> None:
        """What a finished tube fades into."""
        self._paint(pixels, left, top, slot, tube.with_layers(()))


class GameView(View):
    """The screenshot. A tube with other contents is drawn in the game's skin, or else painted over."""

    def __init__(
        self, stage: Stage, board: Board, theme: Theme, liquids: Mapping[str, Liquid], reading: Reading
    ) -> None:
        super().__init__(stage, board, theme, liquids)
        self._reading = reading

    @cached_property
    def backdrop(self) -> Pixels:
        assert self._reading.picture and self.stage.crop
        return canvas.posterized(
            cut_out(self._reading.picture, self.stage.crop, self.stage.height, self._theme)
        )

    @cached_property
    def skin(self) -> Skin | None:
        """None if the level's positions cannot be drawn cleanly in it."""
        colours = {name: liquid.rgb for name, liquid in self._liquids.items()}
        return learn_skin(self.backdrop, self.stage, self._reading.board, self._board, colours)

    @cached_property
    def _in_skin(self) -> set[int]:
        return set(filter(self.skin.can_paint, range(len(self._reading.board.tubes)))) if self.skin else set()

    def cells(self, number: int) -> tuple[Rect, ...]:
        return self.stage.slots[number - 1].seen or super().cells(number)

    def _shows(self, slot: Slot, tube: Tube) -> bool:
        there = None if slot.pictured is None else self._reading.board.tubes[slot.pictured]
        return there is not None and (there.layers, there.covered) == (tube.layers, tube.covered)

    def _paint(self, pixels: Pixels, left: int, top: int, slot: Slot, tube: Tube) -> None:
        if self._shows(slot, tube):
            return
        if self.skin and slot.pictured is not None and slot.pictured in self._in_skin:
            self.skin.paint(pixels, left, top, slot.pictured, tube.layers)
        else:
            super()._paint(pixels, left, top, slot, tube)

    def _paint_empty(self, pixels: Pixels, left: int, top: int, slot: Slot, tube: Tube) -> None:
        if self.skin or not self._shows(slot, tube):
            super()._paint_empty(pixels, left, top, slot, tube)


def cut_out(picture: Image.Image, crop: Rect, height: int, theme: Theme) -> Pixels:
    """This part of the picture, scaled to a panel's width."""
    pixels = canvas.blank(WIDTH, height, theme.surround)
    whole, scale = Rect(0, 0, *picture.size), WIDTH / crop.width
    shown = Rect(*whole.within(crop, WIDTH).clipped(Rect(0, 0, WIDTH, height)).rounded())
    if shown.width > 0 and shown.height > 0:
        part = shown.scaled(1 / scale).moved(crop.left, crop.top).clipped(whole)
        canvas.paste(pixels, _resized(picture, part, round(shown.width), round(shown.height)), *shown[:2])
    return pixels


def _resized(picture: Image.Image, part: Rect, width: int, height: int) -> Pixels:
    """Averaged down by a whole factor, then interpolated. Pillow's resize takes four times as long."""
    factor = max(1, round(part.width / width))
    box = floor(part.left), floor(part.top), ceil(part.right), ceil(part.bottom)
    source, part = np.asarray(picture.reduce(factor, box)), part.moved(-box[0], -box[1]).scaled(1 / factor)
    across, down = part.width / width, part.height / height
    matrix = np.array([[across, 0, part.left + (across - 1) / 2], [0, down, part.top + (down - 1) / 2]])
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if across * factor < 0.9 else cv2.INTER_LINEAR)
    return np.asarray(
        cv2.warpAffine(source, matrix, (width, height), None, flags, cv2.BORDER_REPLICATE), np.uint8
    )
