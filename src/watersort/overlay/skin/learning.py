"""Whether a screenshot gives a skin for a level, and that skin."""

from collections.abc import Mapping
from math import dist

from watersort.formats.names import Rgb, from_hex
from watersort.overlay.layout.stage import Stage
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.skin.samples import SeenTube, take_samples
from watersort.overlay.skin.skin import Skin
from watersort.puzzle.board import HIDDEN, Board, Rules

SAME_LIQUID = 40
"""Two readings of one liquid are no further apart than this, in RGB."""
MAX_SIZE_RATIO = 1.5
"""Tubes whose widths or units differ more are not copies of one drawing."""
MIN_CELL = 12
"""A cell that is fewer pixels high or wide has too little to copy."""


def learn_skin(
    pixels: Pixels, stage: Stage, seen: Board, board: Board, colours: Mapping[str, Rgb]
) -> Skin | None:
    """The skin of `pixels`, which show `seen` on the stage. None unless it can draw `board` cleanly."""
    names = _names_seen(seen, colours)
    tubes = {}
    for slot, tube in zip(stage.slots, board.tubes, strict=True):
        there = None if slot.pictured is None else seen.tubes[slot.pictured]
        if there and there.covered != tube.covered:
            return None
        if there and not there.covered and slot.pictured is not None:
            if len(slot.seen) != slot.capacity or min(slot.seen[0].width, slot.seen[0].height) < MIN_CELL:
                return None
            tubes[slot.pictured] = SeenTube(
                slot.glass, slot.seen, tuple(map(names.__getitem__, there.layers))
            )
    shown = {name for tube in tubes.values() for name in tube.layers}
    if not shown - {HIDDEN} or (board.has_hidden and HIDDEN not in shown):
        return None
    sizes = [(tube.glass.width, tube.cells[-1].height) for tube in tubes.values()]
    if any(max(lengths) > MAX_SIZE_RATIO * min(lengths) for lengths in zip(*sizes, strict=True)):
        return None
    tallest = max(len(tube.cells) for tube in tubes.values())
    if not any(len(tube.layers) < len(tube.cells) == tallest for tube in tubes.values()):
        return None  # there is no air to copy
    balls = seen.rules is Rules.BALLS
    skin = Skin(take_samples(pixels, list(tubes.values()), balls=balls), list(tubes), colours, balls=balls)
    return skin if skin.is_clean() else None


def _names_seen(seen: Board, colours: Mapping[str, Rgb]) -> dict[str, str]:
    """What the level calls each of the screenshot's colours: another screenshot may have named them."""
    pairs = sorted(
        (dist(from_hex(code), rgb) - (own == name) * SAME_LIQUID / 2, own, name)
        for own, code in seen.colours.items()
        for name, rgb in colours.items()
        if name != HIDDEN
    )
    names = {HIDDEN: HIDDEN}
    for distance, own, name in pairs:
        if distance < SAME_LIQUID and own not in names and name not in names.values():
            names[own] = name
    return {own: names.get(own, f"{HIDDEN}{own}") for tube in seen.tubes for own in tube.layers}
