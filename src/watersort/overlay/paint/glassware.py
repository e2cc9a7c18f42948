"""Drawn tubes. They stand in for the game's own, where there is no screenshot or no clean copy of it."""

from collections.abc import Mapping

from watersort.formats.names import mix
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import FOOT, WALL, Slot
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import LARGE, SMALL
from watersort.overlay.paint.liquids import Liquid
from watersort.overlay.paint.theme import WARNING, Theme, ink_on
from watersort.puzzle.board import Rules


class Glassware:
    def __init__(self, theme: Theme, liquids: Mapping[str, Liquid], rules: Rules) -> None:
        self._theme, self._liquids, self._rules = theme, liquids, rules
        self._solids: dict[tuple[object, ...], Pixels] = {}

    def tube(self, slot: Slot, layers: tuple[str, ...]) -> Pixels:
        """The tube on plain ground, the size of `slot.cover`."""
        shape = _within_cover(slot), slot.added
        if shape not in self._solids:
            self._solids[shape] = self._solid(slot)
        return self._filled(self._solids[shape].copy(), slot, layers)

    def _solid(self, slot: Slot) -> Pixels:
        left, top, width, height = _within_cover(slot)
        glass = WARNING if slot.added else self._theme.glass
        pixels = canvas.blank(width + 2 * left, height + 2 * top, self._theme.ground)
        canvas.stamp(pixels, canvas.rounded(width, height, 0, FOOT), left, top, glass)
        canvas.plate(pixels, Rect(left - 4, top, left + width + 4, top + WALL + 1), 2, glass)
        return pixels

    def _filled(self, pixels: Pixels, slot: Slot, layers: tuple[str, ...]) -> Pixels:
        left, top, width, height = _within_cover(slot)
        inside = canvas.blank(width - 2 * WALL, height - 2 * WALL, self._theme.empty)
        for level, (name, place) in enumerate(zip(layers, slot.cells, strict=False)):
            liquid, cell = self._liquids[name], place.moved(-slot.glass.left - WALL, -slot.glass.top - WALL)
            _, upper, _, lower = cell.rounded()
            if self._rules is Rules.BALLS:
                canvas.disc(inside, cell.centre, round(min(cell.width, cell.height) / 2) - 1, liquid.rgb)
            else:
                inside[upper : lower if level else None] = canvas.blank(inside.shape[1], 1, liquid.rgb)
                if level and layers[level - 1] == name:  # a tick, so that units can be counted
                    inside[lower - 1 : lower + 1, : width // 4] = mix(liquid.rgb, ink_on(liquid.rgb), 0.4)
            if liquid.mark:
                size = round(min(max(0.75 * cell.height, SMALL), LARGE))
                canvas.write(inside, liquid.mark, cell.centre, ink_on(liquid.rgb), size)
        if slot.added and not layers:
            canvas.write(inside, "+", complex(width / 2 - WALL, height / 2), WARNING, 44)
        mask = canvas.rounded(width - 2 * WALL, height - 2 * WALL, 0, FOOT - WALL)
        canvas.stamp(pixels, mask, left + WALL, top + WALL, inside)
        return pixels


def _within_cover(slot: Slot) -> tuple[int, int, int, int]:
    """The glass's left, top, width and height in whole pixels, with at least one pixel inside it."""
    margin, least = round(slot.glass.left - slot.cover.left), 2 * WALL + 1
    return margin, margin, max(round(slot.glass.width), least), max(round(slot.glass.height), least)
