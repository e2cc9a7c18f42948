"""Every position of a plan as a backdrop and sprites, for a page that steps through it."""

from base64 import b64encode
from typing import Any

import cv2
import numpy as np
from PIL import Image

from watersort.overlay.export.encoding import JPEG_QUALITY, encode
from watersort.overlay.export.scenes import Scene, box_json
from watersort.overlay.export.story import Story
from watersort.overlay.layout.arrows import lone_arrow
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.layout.steps import Step
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.views import Sprite, TubeState, states_of
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading
from watersort.puzzle.replay import positions_along

OPTIONS: dict[str, dict[str, object]] = {
    "JPEG": {"quality": JPEG_QUALITY, "subsampling": 0},
    "WEBP": {"lossless": True, "quality": 0, "method": 0},
}


def pieces(plan: Plan, reading: Reading | None = None) -> dict[str, Any]:
    """The plan's scene with its pictures, under the keys that docs/pictures.md lists."""
    return pieces_of(Story(plan, reading))


def pieces_of(story: Story) -> dict[str, Any]:
    painter, board = story.painter, story.plan.board
    view = painter.later_in_place
    sprites: list[dict[str, Any]] = []
    indices: dict[TubeState, int | None] = {}
    steps = []
    for position in positions_along(board, story.pours):
        states = states_of(position)
        for state in states:
            if state not in indices:
                sprite = view.sprite(state)
                indices[state] = sprite and len(sprites)
                sprites += [_sprite_json(sprite)] if sprite else []
        steps.append([indices[state] for state in states if indices[state] is not None])
    if view is not painter.close and view.stage.crop and not story.is_elsewhere:
        steps[0] = [len(sprites)]  # with plain tubes, only the first position is on the screenshot
        sprites.append(
            {
                "image": _data_url(painter.close.position(board), "JPEG"),
                "box": [0, 0, WIDTH, view.stage.height],
            }
        )

    numbered = enumerate(story.pours, story.done + 1)
    arrows = tuple(lone_arrow(view.stage, Step(number, pour)) for number, pour in numbered)
    scene = Scene(view.stage, painter.theme, painter.liquids, arrows).to_json()
    for tube in scene["tubes"]:
        tube["cells"] = [*map(box_json, view.cells(tube["number"]))]
    backdrop = _data_url(view.backdrop, "JPEG" if painter.has_skin else "WEBP")
    look = "game" if painter.has_skin else "plain"
    return scene | {"look": look, "backdrop": backdrop, "sprites": sprites, "steps": steps}


def _sprite_json(sprite: Sprite) -> dict[str, Any]:
    """It is transparent away from its changes, where a neighbour's may show."""
    mask = cv2.dilate(sprite.mask, np.ones((5, 5), np.uint8))
    left, top, width, height = cv2.boundingRect(mask)
    rgba = np.dstack([sprite.pixels, mask])[top : top + height, left : left + width]
    return {"image": _data_url(rgba, "WEBP"), "box": [sprite.left + left, sprite.top + top, width, height]}


def _data_url(pixels: Pixels, kind: str) -> str:
    data = encode(Image.fromarray(pixels), kind, **OPTIONS[kind])
    return f"data:image/{kind.lower()};base64,{b64encode(data).decode()}"
