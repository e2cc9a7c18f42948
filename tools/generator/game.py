"""One game's look, in which any position can be drawn."""

from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw

from tools.generator import clutter, covers, levels, vessels
from tools.generator.backgrounds import paint_background, paint_bold_shapes
from tools.generator.drawing import star
from tools.generator.glassware import Glass
from tools.generator.layout import arrange
from tools.generator.liquids import Liquids, choose_hidden_colour
from tools.generator.palette import bright, choose_liquids
from tools.generator.traits import Traits
from watersort.puzzle.board import HIDDEN, Board, Box
from watersort.puzzle.reading import Reading

RAISE = 0.4
"""How far a selected tube is lifted, in tube widths."""


class Thing(NamedTuple):
    """A tube or a slot as it shows.

    `kind` is "tube", "slot", "curtain", "case", "covered", "cut-off", "moving", or "nothing" for the place
    that a pouring tube has left. `sign` is a curtain's sign, or the foreign object on a covered tube.
    """

    kind: str
    box: Box
    sign: Box | None = None


@dataclass(frozen=True)
class Shot:
    picture: Image.Image
    board: Board
    cells: tuple[tuple[Box, ...], ...]
    traits: Traits
    things: tuple[Thing, ...]
    """One for each of the board's tubes, then any others."""
    game: "Game" = field(compare=False)

    @property
    def reading(self):
        """What a perfect reader would give."""
        return Reading(self.board, self.picture, self.cells)

    @property
    def level(self):
        """The game's first position, with nothing out of sight."""
        return self.game.level

    def moved(self, picture, move):
        """The same on another picture, where `move` gives the new place of each box."""
        tubes = tuple(replace(tube, box=move(tube.box)) for tube in self.board.tubes)
        return replace(
            self,
            picture=picture,
            board=replace(self.board, tubes=tubes),
            cells=tuple(tuple(map(move, boxes)) for boxes in self.cells),
            things=tuple(Thing(kind, move(box), sign and move(sign)) for kind, box, sign in self.things),
        )


class Game:
    """`start` is its first position as the player sees it, and `backdrop` its screen with no tubes."""

    def __init__(self, seed, traits):
        self.seed, self.traits = seed, traits
        self.backdrop = paint_background(self.stream("background"), traits)
        small = self.backdrop.resize((4, 6), Image.Resampling.NEAREST)
        behind = [small.getpixel((x, y)) for y in range(small.height) for x in range(small.width)]
        average = tuple(sum(channel) // len(behind) for channel in zip(*behind, strict=True))
        self.glass = Glass(self.stream("glass"), traits, average)
        self.shape = vessels.choose_shape(self.stream("shape"), traits)
        hidden_rgb = choose_hidden_colour(self.stream("hidden"))
        rng = self.stream("level")
        colours = choose_liquids(
            rng, traits, levels.count_colours(rng, traits), [*map(self.glass.over, behind)]
        )
        self.liquids = Liquids(self.stream("liquids"), traits, colours | {HIDDEN: hidden_rgb})
        if traits.scraps:
            clutter.throw_confetti(self.stream("scraps"), self.backdrop, min(traits.screen) / 7)
        if traits.bold:
            paint_bold_shapes(self.stream("bold"), self.backdrop)
        self.area = clutter.furnish(self.stream("clutter"), traits, self.backdrop)
        self._layout, self._parts = cache(self._arranged), cache(self._built)
        dealt = levels.deal_with_truth(rng, traits, list(colours))
        self.start, self.level = (self._coloured(self._within_rows(board)) for board in dealt)

    def stream(self, purpose):
        """Each purpose has its own random numbers, so that forcing one trait leaves the rest alone."""
        return Random(self.seed_for(purpose))

    def seed_for(self, purpose: str) -> str:
        """Unlike the seed of the trait of that name, whose first draws would otherwise decide the look."""
        return f"{self.seed} for {purpose}"

    def draw(self, board, raised=None, *, glowing=None, without=None):
        """A screenshot of this position. The options are indexes of tubes."""
        picture, tubes, cells, things = self.backdrop.copy(), [], [], []
        width, bases = self.layout(board)
        clutter.set_stage(self.stream("stage"), picture, width, bases, self.glass.outline)
        for index, tube in enumerate(board.tubes):
            sprite, vessel, sign = self._paint(board, index, index == glowing)
            corner = _corner(vessel, bases[index], round(RAISE * width) * (index == raised))
            if index != without:
                picture.paste(sprite, corner, sprite)
            tubes.append(replace(tube, box=shifted(vessel.glass, *corner)))
            cells.append(tuple(shifted(cell, *corner) for cell in vessel.cells))
            kind = "curtain" if sign else "case" if tube.covered else "tube"
            things.append(Thing(kind, tubes[-1].box, sign and shifted(sign, *corner)))
        if self.traits.slot:
            things.append(Thing("slot", self.put_slot(picture, board)))
        board = self._coloured(replace(board, tubes=tuple(tubes)))
        return Shot(picture, board, tuple(cells), self.traits, tuple(things), self)

    def put_slot(self, picture: Image.Image, board: Board) -> Box:
        """Draw the place that offers a tube for an advert, and give its box."""
        width, (*_, (x, y)) = self.layout(board)
        vessel, back, front = self._parts(self.traits.capacity, width, False)
        seed, outline = self.seed_for("slot"), self.glass.outline
        if self.traits.slot == "advert":
            sprite = Image.alpha_composite(back, front)
            behind = self.backdrop.getpixel((x, y - vessel.glass.height // 2))
            covers.put_advert(seed, sprite, vessel, outline, self.glass.over(behind))
        else:
            sprite = covers.paint_slot(seed, vessel, outline, self.traits.slot)
        picture.paste(sprite, corner := _corner(vessel, (x, y)), sprite)
        return shifted(vessel.glass, *corner)

    def sprite(self, board, index):
        """One tube as an RGBA picture, and where its top left corner is on the screen."""
        sprite, vessel, _ = self._paint(board, index)
        return sprite, _corner(vessel, self.layout(board)[1][index])

    def vessel(self, board, index):
        return self._parts_of(board, index)[0]

    def layout(self, board):
        """The tubes' width, and the middle of each one's base. A slot comes last."""
        return self._layout(tuple(tube.capacity for tube in board.tubes))

    def _arranged(self, capacities):
        slot = [self.traits.capacity] * bool(self.traits.slot)
        return arrange(self.stream("layout"), self.traits, [*capacities, *slot], self.area, self.shape.height)

    def _parts_of(self, board, index):
        odd = self.traits.odd_vessel and index == self.traits.tubes - 1
        return self._parts(board.tubes[index].capacity, self.layout(board)[0], odd)

    def _built(self, capacity, width, odd):
        """The vessel, and its glass behind and in front of the liquid."""
        rng = self.stream("vessel")
        shape = vessels.other_shape(rng, self.traits, self.shape) if odd else self.shape
        vessel = vessels.build(rng, shape, capacity, width)
        back = self.glass.back(vessel)
        if odd and rng.random() < 0.4:  # a prize vessel has an ornament in it
            middle = (vessel.base[0], vessel.cells[0].y + vessel.cells[0].height - 0.22 * width)
            ImageDraw.Draw(back).polygon(star(middle, 0.2 * width, rng.randrange(8)), bright(rng), "#555555")
        return vessel, back, self.glass.front(vessel)

    def _paint(self, board, index, glowing=False):
        tube = board.tubes[index]
        vessel, back, front = self._parts_of(board, index)
        layers = self.level.tubes[index].layers if tube.covered else tube.layers
        sprite = Image.alpha_composite(back, self.liquids.paint(vessel, layers, index))
        sprite.alpha_composite(front)
        if not (tube.layers or tube.covered) and self.stream("faint when empty").random() < 0.08:
            sprite.putalpha(sprite.getchannel("A").point(lambda alpha: 0.7 * alpha))
        if glowing:
            self.glass.put_glow(sprite, vessel)
        if self.traits.corks and tube.run == tube.capacity:
            (self.glass.put_tick if self.traits.ticks else self.glass.put_cork)(sprite, vessel)
        if tube.fixed:
            covers.heap_stones(self.seed_for("stones"), sprite, vessel)
        if tube.covered and tube.opens_beside:
            covers.encase(f"{self.seed} case", sprite, vessel)
        if not (tube.covered and tube.opens_with):
            return sprite, vessel, None
        rgb = self.liquids.colours[tube.opens_with]
        return sprite, vessel, covers.hang_curtain(f"{self.seed} curtain", sprite, vessel, rgb)

    def _within_rows(self, board: Board) -> Board:
        """A case opens only beside the tubes of its own row."""
        xs, tubes = [x for x, _ in self.layout(board)[1]], []
        for number, tube in enumerate(board.tubes, 1):
            beside = [n for n in tube.opens_beside if (xs[n - 1] - xs[number - 1]) * (n - number) > 0]
            tubes.append(replace(tube, opens_beside=tuple(beside) or tube.opens_beside))
        return replace(board, tubes=tuple(tubes))

    def _coloured(self, board):
        seen = {unit for tube in board.tubes for unit in (*tube.layers, tube.opens_with)} - {HIDDEN}
        codes = {name: "#{:02x}{:02x}{:02x}".format(*rgb) for name, rgb in self.liquids.colours.items()}
        return replace(board, colours={name: code for name, code in codes.items() if name in seen})


def shifted(box, right, down):
    return box._replace(x=box.x + right, y=box.y + down)


def _corner(vessel, base, lift=0):
    return base[0] - vessel.base[0], base[1] - vessel.base[1] - lift
