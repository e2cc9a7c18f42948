"""A plan's geometry, for a client that draws one pour at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from watersort.formats.names import to_hex
from watersort.overlay.layout.arrows import STROKE, Arrow, lone_arrow
from watersort.overlay.layout.geometry import Cubic, Rect, cup
from watersort.overlay.layout.stage import FOOT, WALL, WIDTH, Slot, Stage, set_stage
from watersort.overlay.layout.steps import Step
from watersort.overlay.paint.lettering import SMALL
from watersort.overlay.paint.liquids import Liquid, choose_liquids
from watersort.overlay.paint.theme import Theme, choose_theme, ink_on
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading


@dataclass(frozen=True)
class Scene:
    """Where to draw a plan's tubes and arrows. Only `to_json` is public."""

    _stage: Stage
    _theme: Theme
    _liquids: dict[str, Liquid]
    _arrows: tuple[Arrow, ...]

    def to_json(self) -> dict[str, Any]:
        """Rectangles, SVG paths and colours, under the keys that docs/pictures.md lists."""
        stage, theme = self._stage, self._theme
        return {
            "size": [WIDTH, stage.height],
            "crop": stage.crop and box_json(stage.crop),
            "theme": {
                name: to_hex(getattr(theme, name)) for name in ("surround", "ground", "ink", "glass", "empty")
            },
            "liquids": {
                name: {"fill": to_hex(liquid.rgb), "ink": to_hex(ink_on(liquid.rgb)), "mark": liquid.mark}
                for name, liquid in self._liquids.items()
            },
            "font": SMALL,
            "tubes": [_tube(number, slot) for number, slot in enumerate(stage.slots, 1)],
            "arrows": [_arrow(arrow) for arrow in self._arrows],
        }


def scene(plan: Plan, reading: Reading | None = None, *, background: str | None = None) -> Scene:
    """The geometry of any plan, on the tubes' own boxes where they have them.

    The reading's picture only chooses the colours: a caller that no longer has it can give its `background`.
    """
    stage, theme = set_stage(plan.board, reading, plan.extra_tubes), choose_theme(reading, background)
    arrows = tuple(lone_arrow(stage, Step(number, pour)) for number, pour in enumerate(plan.pours, 1))
    return Scene(stage, theme, choose_liquids(plan.board, theme), arrows)


def _tube(number: int, slot: Slot) -> dict[str, Any]:
    return {
        "number": number,
        "box": box_json(slot.glass),
        "cover": box_json(slot.cover),
        "glass": svg_path(cup(slot.glass.grown(-WALL / 2), FOOT)),
        "wall": WALL,
        "cells": [box_json(cell) for cell in slot.cells],
        "label": box_json(slot.label),
        "added": slot.added,
    }


def _arrow(arrow: Arrow) -> dict[str, Any]:
    return {
        "number": arrow.number,
        "from": arrow.pour.source,
        "to": arrow.pour.target,
        "colour": arrow.pour.colour,
        "split": arrow.pour.split,
        "path": svg_path(arrow.path),
        "width": round(STROKE * arrow.weight, 1),
        "head": [_point(corner) for corner in arrow.head],
        "badge": [*_point(arrow.badge), round(arrow.radius, 1)],
    }


def _point(point: complex) -> list[float]:
    return [round(point.real, 1), round(point.imag, 1)]


def box_json(rect: Rect) -> list[float]:
    return [round(length, 1) for length in (rect.left, rect.top, rect.width, rect.height)]


def svg_path(cubics: Sequence[Cubic]) -> str:
    start, *rest = (f"{p.real:.1f},{p.imag:.1f}" for p in [cubics[0][0], *(p for c in cubics for p in c[1:])])
    return f"M{start} C{' '.join(rest)}"
