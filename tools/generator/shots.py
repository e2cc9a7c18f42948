"""Puts a screenshot together, and keeps the truth about it."""

from dataclasses import dataclass, replace
from io import BytesIO
from random import Random

from PIL import Image

from tools.generator import clutter, glassware, levels, vessels
from tools.generator.backgrounds import paint_background
from tools.generator.layout import arrange
from tools.generator.liquids import paint_tiles
from tools.generator.palette import choose_liquids, mix
from tools.generator.spoiling import SPOILS, spoil
from tools.generator.traits import Traits, choose_traits
from watersort.puzzle.board import Board, Box
from watersort.puzzle.reading import Reading

RAISE = 0.4
"""How far a selected tube is lifted, in tube widths."""


@dataclass(frozen=True)
class Shot:
    picture: Image.Image
    board: Board
    cells: tuple[tuple[Box, ...], ...]
    traits: Traits

    @property
    def reading(self):
        """What a perfect reader would give."""
        return Reading(self.board, self.picture, self.cells)


def screenshot(seed, **overrides):
    """A random game's screenshot. Any field of `Traits` can be forced by name."""
    traits = choose_traits(seed, overrides)

    def stream(purpose):
        return Random(f"{seed} for {purpose}")

    backdrop = paint_background(stream("background"), traits)
    glass = glassware.choose_glass(stream("glass"), traits)
    hidden_rgb = mix((58, 60, 66), (140, 140, 146), stream("hidden").random())
    behind = backdrop.resize((4, 6), Image.Resampling.NEAREST).get_flattened_data()
    not_liquid = [mix(rgb, glass.tint, glass.opacity) for rgb in behind] + [hidden_rgb] * traits.hidden
    rng = stream("level")
    liquids = choose_liquids(rng, traits, levels.count_colours(rng, traits), not_liquid)
    colours = {name: "#{:02x}{:02x}{:02x}".format(*rgb) for name, rgb in liquids.items()}
    board = levels.deal(rng, traits, list(liquids))
    seen = {unit for tube in board.tubes for unit in tube.layers}
    board = replace(board, colours={name: code for name, code in colours.items() if name in seen})

    area = clutter.furnish(stream("clutter"), traits, backdrop)
    shot = Shot(backdrop.copy(), board, (), traits)
    shot = _with_tubes(stream("tubes"), shot, area, glass, liquids, hidden_rgb)
    if traits.confetti:
        clutter.throw_confetti(stream("confetti"), shot.picture, shot.board.tubes[0].box.width)
    if traits.spoil:
        shot = replace(
            shot, picture=spoil(stream("spoil"), traits.spoil, shot.picture, backdrop, shot.board.tubes)
        )
    if traits.window:
        picture, corner = clutter.in_window(stream("window"), shot.picture)
        shot = _moved(shot, picture, lambda box: _shifted(box, *corner))
    return _as_sent(shot)


def spoiled(seed, **overrides):
    """`screenshot(seed)` with one tube covered, faded or cut. The board is still the unspoiled one."""
    return screenshot(seed, **({"spoil": Random(f"{seed} spoil").choice(SPOILS)} | overrides))


def _with_tubes(rng, shot, area, glass, liquids, hidden_rgb):
    traits, tubes = shot.traits, shot.board.tubes
    shape = vessels.choose_shape(rng, traits)
    capacities = [tube.capacity for tube in tubes] + [traits.capacity] * bool(traits.slot)
    width, bases = arrange(rng, traits, capacities, area, shape.height)
    by_capacity = {capacity: vessels.build(shape, capacity, width) for capacity in set(capacities)}
    tiles = paint_tiles(rng, traits, liquids, hidden_rgb, by_capacity[capacities[0]].cells[0][2:])
    selected = rng.choice([index for index, tube in enumerate(tubes) if tube.layers])

    def stand(sprite, vessel, base, lift=0):
        corner = (base[0] - vessel.base[0], base[1] - vessel.base[1] - lift)
        shot.picture.paste(sprite, corner, sprite)
        return corner

    placed, cells = [], []
    for index, tube in enumerate(tubes):
        vessel = by_capacity[tube.capacity]
        state = traits.selected if index == selected else None
        corked = traits.corks and tube.run == tube.capacity
        units = [tiles[unit] for unit in tube.layers]
        sprite = glassware.paint_tube(vessel, glass, units, corked=corked, glowing=state == "glowing")
        corner = stand(sprite, vessel, bases[index], round(RAISE * width) if state == "raised" else 0)
        placed.append(replace(tube, box=_shifted(vessel.glass, *corner)))
        cells.append(tuple(_shifted(cell, *corner) for cell in vessel.cells))
    if traits.slot:
        vessel = by_capacity[traits.capacity]
        stand(glassware.paint_slot(vessel, glass, traits.slot), vessel, bases[-1])
    return replace(shot, board=replace(shot.board, tubes=tuple(placed)), cells=tuple(cells))


def _as_sent(shot):
    """Resized and compressed, as a chat app would."""
    scale, quality = shot.traits.scale, shot.traits.jpeg
    if scale != 1:
        picture = shot.picture.resize(
            [round(side * scale) for side in shot.picture.size], Image.Resampling.BILINEAR
        )
        shot = _moved(shot, picture, lambda box: Box(*(round(length * scale) for length in box)))
    if quality:
        file = BytesIO()
        shot.picture.save(file, "JPEG", quality=quality)
        shot = replace(shot, picture=Image.open(file).convert("RGB"))
    return shot


def _shifted(box, right, down):
    return box._replace(x=box.x + right, y=box.y + down)


def _moved(shot, picture, move):
    tubes = tuple(replace(tube, box=move(tube.box)) for tube in shot.board.tubes)
    cells = tuple(tuple(map(move, boxes)) for boxes in shot.cells)
    return replace(shot, picture=picture, board=replace(shot.board, tubes=tubes), cells=cells)
