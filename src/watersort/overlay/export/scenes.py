"""A plan's geometry, for a client that draws one pour at a time, and its positions as sprites."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from watersort.formats.names import to_hex
from watersort.overlay.export.encoding import encode
from watersort.overlay.export.story import Story
from watersort.overlay.layout.arrows import STROKE, Arrow
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import WIDTH, Slot, Stage, set_stage
from watersort.overlay.paint import marks
from watersort.overlay.paint.canvas import Pixels, Sprite
from watersort.overlay.paint.glassware import FOOT, WALL
from watersort.overlay.paint.lettering import SMALL
from watersort.overlay.paint.marks import svg_points, to_svg
from watersort.overlay.paint.theme import Liquid, Theme, choose_liquids, choose_theme, ink_on
from watersort.overlay.paint.views import TubeState, states_of
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading

OPTIONS: dict[str, dict[str, object]] = {
    "JPEG": {"quality": 92, "subsampling": 0},
    "WEBP": {"lossless": True, "quality": 0, "method": 0},
}


@dataclass(frozen=True)
class Scene:
    """Where to draw a plan's tubes and arrows. Only `to_json` is public."""

    _stage: Stage
    _theme: Theme
    _liquids: Mapping[str, Liquid]
    _arrows: tuple[Arrow, ...]

    def to_json(self) -> dict[str, Any]:
        """Rectangles, SVG paths and colours, under the keys that docs/api.md lists."""
        stage, theme = self._stage, self._theme
        return {
            "size": [WIDTH, stage.height],
            "crop": stage.crop and _box(stage.crop),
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

    The reading gives the cells' boxes and the colours. Without its picture, give the `background`.
    """
    stage, theme = set_stage(plan.board, reading, plan.extra_tubes), choose_theme(reading, background)
    return Scene(stage, theme, choose_liquids(plan.board, theme), tuple(Story(plan).lone_arrows(stage)))


def _box(rect: Rect) -> list[float]:
    return [round(length, 1) for length in (rect.left, rect.top, rect.width, rect.height)]


def _tube(number: int, slot: Slot) -> dict[str, Any]:
    return {
        "number": number,
        "box": _box(slot.glass),
        "cover": _box(slot.cover),
        "glass": _cup(slot.glass.grown(-WALL / 2)),
        "wall": WALL,
        "cells": [_box(cell) for cell in slot.cells],
        "label": _box(slot.label),
        "added": slot.added,
    }


def _cup(rect: Rect) -> str:
    """The outline of a vessel with a rounded foot, from its left lip to its right one."""
    radius = max(0, min(FOOT, rect.width / 2, rect.height))
    arc = f"a{radius:.1f},{radius:.1f} 0 0 0 {radius:.1f},"
    down = f"M{rect.left:.1f},{rect.top:.1f} V{rect.bottom - radius:.1f} {arc}{radius:.1f}"
    return f"{down} H{rect.right - radius:.1f} {arc}{-radius:.1f} V{rect.top:.1f}"


def _arrow(arrow: Arrow) -> dict[str, Any]:
    pour, badge = arrow.step.pour, arrow.badges[0]
    return {
        "number": arrow.step.number,
        "from": pour.source,
        "to": pour.target,
        "colour": pour.colour,
        "split": pour.split,
        "path": f"M{svg_points(arrow.line[:1])} L{svg_points(arrow.line[1:])}",
        "width": round(STROKE * arrow.weight, 1),
        "head": [_point(corner) for corner in arrow.head],
        "badge": [*_point(badge.centre), round(badge.width / 2, 1)],
    }


def _point(point: complex) -> list[float]:
    return [round(point.real, 1), round(point.imag, 1)]


def pieces(plan: Plan, reading: Reading | None = None, *, done: int = 0) -> dict[str, Any]:
    """The plan's scene with its pictures. Its pours are numbered on from `done`."""
    return pieces_of(Story(plan, reading, done=done))


def pieces_of(story: Story) -> dict[str, Any]:
    painter, board = story.painter, story.plan.board
    view = painter.later_in_place
    sprites: list[dict[str, Any]] = []
    steps: list[list[int]] = []
    if painter.shows_start:
        screenshot = _data_url(painter.screenshot.position(board), "JPEG")
        sprites.append({"image": screenshot, "box": [0, 0, WIDTH, view.stage.height]})
        steps.append([0])
    indices: dict[TubeState, int] = {}
    for position in story.positions[len(steps) :]:
        states = states_of(position)
        for state in states:
            if state not in indices and (sprite := view.sprite(state)):
                indices[state] = len(sprites)
                sprites.append(_sprite_json(sprite))
        steps.append([indices[state] for state in states if state in indices])

    arrows = tuple(story.lone_arrows(view.stage))
    scene = Scene(view.stage, view.theme, view.liquids, arrows).to_json()
    for entry, arrow in zip(scene["arrows"], arrows, strict=True):
        entry["svg"] = to_svg(view.arrows([arrow]))
    return scene | {
        "look": "game" if painter.skin else "plain",
        "backdrop": _data_url(view.backdrop, "WEBP"),
        "sprites": sprites,
        "steps": steps,
        "numbers": to_svg(marks.tube_numbers(view.stage, view.theme)),
    }


def _sprite_json(sprite: Sprite) -> dict[str, Any]:
    """A sprite's picture and box. It is transparent outside its mask, where a neighbour may show."""
    rgba = np.dstack([sprite.pixels, np.where(sprite.mask, np.uint8(255), np.uint8(0))])
    return {"image": _data_url(rgba, "WEBP"), "box": [sprite.left, sprite.top, rgba.shape[1], len(rgba)]}


def _data_url(pixels: Pixels, kind: str) -> str:
    data = encode(Image.fromarray(pixels), kind, **OPTIONS[kind])
    return f"data:image/{kind.lower()};base64,{b64encode(data).decode()}"
