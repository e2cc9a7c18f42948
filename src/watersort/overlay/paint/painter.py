"""Chooses how a level is shown: on its screenshot, in the game's tubes on a flat ground, or plainly."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import dist

from watersort.formats.names import from_hex
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.places import as_pictured
from watersort.overlay.layout.stage import (
    WIDTH,
    Slot,
    Stage,
    levelled,
    parted,
    pictured_shape,
    plain_shape,
    redraw,
    set_stage,
)
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels, Sprite
from watersort.overlay.paint.glassware import plain_tube
from watersort.overlay.paint.screenshot import cut_out, with_gaps
from watersort.overlay.paint.theme import Liquid, choose_liquids, choose_theme, theme_on
from watersort.overlay.paint.views import View
from watersort.overlay.skin.skin import Skin, learn_skin
from watersort.puzzle.board import HIDDEN, Board, Rules, Tube
from watersort.puzzle.reading import Reading

SAME_LIQUID = 40
"""Two readings of one liquid are no further apart than this, in RGB."""
MIN_LIFT = 12
"""A tube that stands this many pixels above its row has been lifted."""


class Painter:
    """The views of one level, whose plan starts at `board`. `keep` is what else of the picture to show."""

    def __init__(
        self, board: Board, reading: Reading | None, extra_tubes: int = 0, keep: Sequence[Rect] = ()
    ) -> None:
        self._board = as_pictured(board, reading, extra_tubes) if reading else board
        self._reading, self._keep = reading.upright if reading else Reading(board), keep
        self.stage = set_stage(self._board, self._reading, extra_tubes, keep=keep)
        self.theme = choose_theme(self._reading)
        self.liquids = choose_liquids(board, self.theme)
        self._has_picture = bool(self.stage.crop and self._reading.picture)

    @cached_property
    def shows_start(self) -> bool:
        """Whether the screenshot shows the plan's first position, but for colours and for what it hides.

        Otherwise liquid may be in flight in it, or a tube tilted, and no repainting would hide that.
        """
        own = [n for n, slot in enumerate(self.stage.slots, 1) if not slot.added]
        has_same_tubes = own == list(self._seen) and len(own) == len(self._reading.board.tubes)
        if not self._has_picture or self._reading.suspects or not has_same_tubes:
            return False
        pairs = [(self._seen[number], self._board.tubes[number - 1]) for number in own]
        is_corrected = self._reading.doubts or any(differ(*pair) for pair in pairs)
        if not is_corrected:
            return True
        slots = zip(levelled(self.stage).slots, self.stage.slots, strict=True)
        is_lifted = any(down.glass.top - up.glass.top >= MIN_LIFT for down, up in slots)
        return not is_lifted and all(seen.covered or seen.room == tube.room for seen, tube in pairs)

    @cached_property
    def first(self) -> View:
        """For a sheet's first panel: the screenshot, with room for many arrows."""
        if not self.shows_start:
            return self.later
        stage = parted(self.stage)
        return self._on_screenshot(stage, with_gaps(self._cut_out, stage, self.theme.surround))

    @cached_property
    def later(self) -> View:
        """For its other panels: the tubes alone, evenly spaced."""
        if not self.skin:
            return self.plain
        shape = pictured_shape(self._reading)
        assert shape
        return self._on_flat_ground(redraw(self.stage, self._board, shape))

    @cached_property
    def first_in_place(self) -> View:
        """For an animation's first frame: the screenshot as it is."""
        return self.screenshot if self.shows_start else self.later_in_place

    @cached_property
    def later_in_place(self) -> View:
        """For its other frames: the tubes alone, where the screenshot has them."""
        if not self._has_picture:
            return self.plain
        return self._on_flat_ground(self.stage if self.shows_start else levelled(self.stage))

    @cached_property
    def screenshot(self) -> View:
        return self._on_screenshot(self.stage, self._cut_out) if self._has_picture else self.plain

    @cached_property
    def plain(self) -> View:
        """Plain tubes in the screenshot's rows and columns."""
        stage = redraw(self.stage, self._board, plain_shape(self._board))
        backdrop = canvas.blank(WIDTH, stage.height, self.theme.ground)
        return View(stage, self.theme, self.liquids, backdrop, self._plain_tube)

    @cached_property
    def skin(self) -> Skin | None:
        """None if the game's tubes cannot be copied cleanly."""
        if not (self._has_picture and self._reading.cells):
            return None
        seen = [(self.stage.slots[number - 1], tube) for number, tube in self._seen.items()]
        return learn_skin(self._cut_out, seen, self._board, self.liquids, self.theme.surround)

    def _on_flat_ground(self, stage: Stage) -> View:
        theme = theme_on(self.theme.surround) if self.skin else self.theme
        return View(stage, theme, self.liquids, canvas.blank(WIDTH, stage.height, theme.ground), self._tube)

    def _on_screenshot(self, stage: Stage, pixels: Pixels) -> View:
        return View(stage, self.theme, self.liquids, pixels, self._tube, self._seen)

    def _tube(self, slot: Slot, layers: Sequence[str]) -> Sprite:
        return self.skin.tube(slot, layers) if self.skin else self._plain_tube(slot, layers)

    def _plain_tube(self, slot: Slot, layers: Sequence[str]) -> Sprite:
        return plain_tube(slot, layers, self.theme, self.liquids, balls=self._board.rules is Rules.BALLS)

    @cached_property
    def _cut_out(self) -> Pixels:
        assert self._reading.picture
        return cut_out(self._reading.picture, self.stage, self.theme.surround, self._keep)

    @cached_property
    def _seen(self) -> dict[int, Tube]:
        """The tubes as the screenshot shows them, with the plan's numbers and colour names."""
        seen = self._reading.board
        names = _names_in_plan(seen, self.liquids)
        places = ((number, slot.pictured) for number, slot in enumerate(self.stage.slots, 1))
        tubes = {number: seen.tubes[index] for number, index in places if index is not None}
        return {
            n: replace(tube, layers=tuple(names[own] for own in tube.layers)) for n, tube in tubes.items()
        }


def differ(one: Tube, other: Tube) -> bool:
    """Whether two tubes hold other units. What one hides and the other shows is no difference."""
    if one.covered or other.covered:
        return False
    pairs = zip(one.layers, other.layers, strict=False)
    return len(one.layers) != len(other.layers) or any(a != b and HIDDEN not in (a, b) for a, b in pairs)


def _names_in_plan(seen: Board, liquids: Mapping[str, Liquid]) -> dict[str, str]:
    """What the plan calls each of the screenshot's colours: another screenshot may have named them."""
    pairs = sorted(
        (dist(from_hex(code), liquid.rgb) - (own == name) * SAME_LIQUID / 2, own, name)
        for own, code in seen.colours.items()
        for name, liquid in liquids.items()
        if name != HIDDEN
    )
    names = {HIDDEN: HIDDEN}
    for distance, own, name in pairs:
        if distance < SAME_LIQUID and own not in names and name not in names.values():
            names[own] = name
    return {own: names.get(own, f"{HIDDEN}{own}") for tube in seen.tubes for own in tube.layers}
