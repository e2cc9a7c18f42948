"""Where the tubes stand in a panel. Every panel is WIDTH wide, whatever the size of the screenshot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.places import find_places, find_rows, least_pitch, plain_places, put_down
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.reading import Reading

WIDTH = 720
SIDE = 30
"""Beside the outermost tubes: room for an arrow."""
SKY = 84
"""Above a row: room for three lanes of arrows, and their heads."""
GROUND = 36
"""Below a row: room for the tubes' numbers."""
LABEL_WIDTH, LABEL_HEIGHT = 40, 28
CORRIDOR = 38
"""Between redrawn tubes: room for two arrows."""
MIN_TUBE_WIDTH, MAX_TUBE_WIDTH = 46, 76
MIN_UNIT, MAX_UNIT = 37, 52
"""The height of a redrawn cell. A lower one would not hold a badge."""
LIQUID_HEIGHT = 200
"""Of a redrawn tube, where its cells' limits allow."""
MAX_STRETCH = 1.25
"""How much wider than its game's a redrawn tube of water may look, to keep the panel low."""
MIN_PITCH = 48
"""Between the middles of redrawn tubes. Longer rows than that allows are broken up."""
MAX_BOARD_HEIGHT = 1050
"""The board's greatest height in a screenshot's panel, so that panel and caption fit a phone's screen."""


class TubeShape(NamedTuple):
    """The proportions of a game's tubes."""

    width: float
    unit: float
    """The height of a cell."""
    foot: float
    """Below the bottom cell."""
    neck: float
    """Above the top cell."""
    wall: float

    def height(self, capacity: int) -> float:
        return self.foot + capacity * self.unit + self.neck

    def cells(self, glass: Rect, capacity: int) -> tuple[Rect, ...]:
        """Bottom first, for a tube of this shape that is stretched to fill `glass`."""
        stretch, wall = glass.height / self.height(capacity), self.wall * glass.width / self.width
        edges = [glass.bottom - (self.foot + level * self.unit) * stretch for level in range(capacity + 1)]
        return tuple(Rect(glass.left + wall, top, glass.right - wall, low) for low, top in pairwise(edges))


PLAIN_WATER, PLAIN_BALLS = TubeShape(62, 48, 3, 18, 3), TubeShape(60, 52, 4, 14, 3)


@dataclass(frozen=True)
class Slot:
    """A tube's place."""

    glass: Rect
    cells: tuple[Rect, ...]
    """Bottom first."""
    row: int
    label: Rect
    """Where its number goes."""
    added: bool
    pictured: int | None = None
    """Its index among the screenshot's tubes, if it is one of them."""

    @property
    def cover(self) -> Rect:
        """What must be painted over to hide the screenshot's tube."""
        return self.glass.grown(min(6, self.glass.width / 10) + 1)

    def lowered(self, by: float) -> "Slot":
        cells = tuple(cell.moved(0, by) for cell in self.cells)
        return replace(self, glass=self.glass.moved(0, by), cells=cells, label=self.label.moved(0, by))


@dataclass(frozen=True)
class Stage:
    height: int
    slots: tuple[Slot, ...]
    crop: Rect | None = None
    """The part of the screenshot that fills the panel. It may reach past the screenshot's edges."""
    gaps: tuple[tuple[int, int], ...] = ()
    """Where the screenshot is parted between close rows: at which of its pixel rows, and by how many."""

    @cached_property
    def rows(self) -> list[list[Slot]]:
        """From the top, each from the left."""
        slots = sorted(self.slots, key=lambda slot: slot.glass.x)
        return [[s for s in slots if s.row == row] for row in range(len({s.row for s in slots}))]

    @cached_property
    def bounds(self) -> list[Rect]:
        """Of each row's tubes."""
        return [Rect.bounding(slot.glass for slot in row) for row in self.rows]


def set_stage(
    board: Board, reading: Reading | None, extra_tubes: int = 0, *, keep: Sequence[Rect] = ()
) -> Stage:
    """The tubes as the screenshot has them, or in plain rows if they have no places.

    The crop is close round the tubes and the rectangles in `keep`.
    """
    reading = reading or Reading(board)
    places = find_places(board, reading.board, extra_tubes)
    if places is None:
        return _redrawn(board, plain_places(len(board.tubes), board.rows), extra_tubes, plain_shape(board))
    bounds = Rect.bounding([*places, *keep])
    scale = min(
        (WIDTH - 2 * SIDE) / bounds.width,
        1.2 * MAX_TUBE_WIDTH / median(place.width for place in places),
        MAX_BOARD_HEIGHT / bounds.height,
    )
    half = WIDTH / 2 / scale
    crop = Rect(bounds.x - half, bounds.top - SKY / scale, bounds.x + half, bounds.bottom + GROUND / scale)
    glasses = [place.within(crop, WIDTH) for place in places]
    slots = list(_slots(board, glasses, extra_tubes, pictured_shape(reading) or plain_shape(board)))
    pictured = {(Rect.of(t.box), t.capacity): i for i, t in enumerate(reading.board.tubes) if t.box}
    for index, (place, tube) in enumerate(zip(places, board.tubes, strict=True)):
        if (there := pictured.get((place, tube.capacity))) is not None:
            seen = reading.cells[there] if there < len(reading.cells) else ()
            cells = tuple(Rect.of(cell).within(crop, WIDTH) for cell in seen)
            slots[index] = replace(slots[index], pictured=there, cells=cells or slots[index].cells)
    return Stage(round(crop.height * scale), tuple(slots), crop)


def plain_shape(board: Board) -> TubeShape:
    return PLAIN_BALLS if board.rules is Rules.BALLS else PLAIN_WATER


def pictured_shape(reading: Reading) -> TubeShape | None:
    """The median of the screenshot's tubes. None if their cells are not known."""
    shapes = []
    for tube, cells in zip(reading.board.tubes, reading.cells, strict=False):
        if tube.box and cells:
            glass, liquid = Rect.of(tube.box), Rect.bounding(map(Rect.of, cells))
            margins = glass.bottom - liquid.bottom, liquid.top - glass.top, (glass.width - liquid.width) / 2
            shapes.append((glass.width, max(liquid.height / len(cells), 1), *(max(m, 0) for m in margins)))
    return TubeShape(*map(median, zip(*shapes, strict=True))) if shapes else None


def parted(stage: Stage) -> Stage:
    """The screenshot's rows moved apart, where they leave too little room for numbers and arrows."""
    gaps = []
    for upper, lower in pairwise(stage.bounds):
        room = lower.top - upper.bottom
        lacking = max(0, round(GROUND + SKY - 8 - room)) if room >= 0 else 0
        gaps.append((round(upper.bottom + min(room / 2, 4)), lacking))
    drops = [0, *accumulate(lacking for _, lacking in gaps)]
    slots = tuple(slot.lowered(drops[slot.row]) for slot in stage.slots)
    return Stage(stage.height + drops[-1], slots, stage.crop, tuple(gaps))


def levelled(stage: Stage) -> Stage:
    """With any lifted tube put down."""
    glasses = put_down([slot.glass for slot in stage.slots])
    slots = (
        replace(slot.lowered(glass.top - slot.glass.top), label=slot.label)
        for slot, glass in zip(stage.slots, glasses, strict=True)
    )
    return replace(stage, slots=tuple(slots))


def redraw(stage: Stage, board: Board, shape: TubeShape) -> Stage:
    """The same rows and columns with no screenshot behind them, spaced to leave the arrows room."""
    places = put_down([slot.glass for slot in stage.slots])
    return _redrawn(board, places, sum(slot.added for slot in stage.slots), shape)


def _redrawn(board: Board, places: Sequence[Rect], extra_tubes: int, shape: TubeShape) -> Stage:
    if _pitch(places) < MIN_PITCH:
        places = plain_places(len(places))
    pitch = _pitch(places)
    width, unit = _sized(board, shape, pitch)
    spread = pitch / least_pitch(places)
    middle = (min(place.x for place in places) + max(place.x for place in places)) / 2
    heights = [round(shape.height(tube.capacity) * unit / shape.unit) for tube in board.tubes]

    glasses, top = {}, SKY
    for row in find_rows(places):
        floor = max(places[i].bottom for i in row)
        lifts = {i: round((floor - places[i].bottom) / places[i].height * heights[i]) for i in row}
        top += max(heights[i] + lifts[i] for i in row)
        for i in row:
            left = round(WIDTH / 2 + (places[i].x - middle) * spread - width / 2)
            glasses[i] = Rect(left, top - lifts[i] - heights[i], left + width, top - lifts[i])
        top += GROUND + SKY - 8
    slots = _slots(board, [glasses[i] for i in range(len(places))], extra_tubes, shape)
    return Stage(round(max(glass.bottom for glass in glasses.values())) + GROUND + 4, slots)


def _pitch(places: Sequence[Rect]) -> float:
    """Between the middles of the closest neighbours, once the rows are spread across a panel."""
    span = max(place.x for place in places) - min(place.x for place in places)
    return min(150, (WIDTH - SIDE) / (span / least_pitch(places) + 1))


def _sized(board: Board, shape: TubeShape, pitch: float) -> tuple[int, float]:
    """The width of a redrawn tube, and the height of its cells. Balls stay round."""
    aspect = shape.unit / shape.width
    widest = min(MAX_TUBE_WIDTH, max(pitch - CORRIDOR, 0.62 * pitch))
    if board.rules is Rules.BALLS:
        unit = min(widest * aspect, MAX_UNIT)
        return round(unit / aspect), unit
    tallest = min(MAX_UNIT, LIQUID_HEIGHT / board.largest)
    unit = max(MIN_UNIT, min(widest * aspect, tallest))
    return round(min(widest, max(MIN_TUBE_WIDTH, MAX_STRETCH * unit / aspect))), unit


def _slots(board: Board, glasses: Sequence[Rect], extra_tubes: int, shape: TubeShape) -> tuple[Slot, ...]:
    label_width = min(LABEL_WIDTH, least_pitch(glasses))
    slots = {}
    for row, members in enumerate(find_rows(glasses)):
        baseline = max(glasses[i].bottom for i in members) + LABEL_HEIGHT / 2 + 4
        for i in members:
            label = Rect.around(complex(glasses[i].x, baseline), label_width, LABEL_HEIGHT)
            cells = shape.cells(glasses[i], board.tubes[i].capacity)
            slots[i] = Slot(glasses[i], cells, row, label, added=i >= len(glasses) - extra_tubes)
    return tuple(slots[i] for i in range(len(glasses)))
