"""Where the tubes stand in a panel. Every panel is WIDTH wide, whatever the size of the screenshot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.places import find_places, find_rows, least_pitch, plain_places
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.reading import Reading

WIDTH = 720
SIDE = 26
"""Beside the outermost tubes: room for one arrow."""
SKY = 104
"""Above a row: room for three lanes of arrows."""
GROUND = 44
"""Below a row: room for the tubes' numbers."""
LABEL_WIDTH, LABEL_HEIGHT = 40, 28
WALL = 3
"""The thickness of drawn glass."""
FOOT = 40
"""The largest radius of a drawn tube's foot."""
HEADROOM = 20
"""Between a drawn tube's lip and its top cell."""
CORRIDOR = 30
"""Between redrawn tubes: room for an arrow, clear of both."""
MAX_TUBE_WIDTH = 110
MAX_BOARD_HEIGHT = 1400
MAX_HEIGHT = 2400
"""Of a whole screenshot: more than any screen's, but less than a scrolling capture's."""
MIN_PITCH = 56
"""Between the middles of two tubes, to leave room for their numbers and for an arrow."""


@dataclass(frozen=True)
class Slot:
    """A tube's place."""

    glass: Rect
    capacity: int
    row: int
    label: Rect
    """Where its number goes."""
    added: bool
    pictured: int | None = None
    """Its index among the screenshot's tubes, if it is one of them."""
    seen: tuple[Rect, ...] = ()
    """Its cells in the screenshot."""

    @property
    def cover(self) -> Rect:
        """What must be painted over to hide the screenshot's tube."""
        return self.glass.grown(min(6, self.glass.width / 10) + 1)

    @property
    def cells(self) -> tuple[Rect, ...]:
        """Its cells when it is drawn, bottom first."""
        left, top, right, floor = self.glass.grown(-min(WALL, self.glass.width / 4, self.glass.height / 4))
        unit = max(floor - self.glass.top - HEADROOM, 0.7 * (floor - top)) / self.capacity
        return tuple(
            Rect(left, floor - (i + 1) * unit, right, floor - i * unit) for i in range(self.capacity)
        )


@dataclass(frozen=True)
class Stage:
    height: int
    slots: tuple[Slot, ...]
    drains: bool
    """Whether pours leave from the tubes' feet."""
    crop: Rect | None = None
    """The part of the screenshot that fills the panel. It may reach past the screenshot's edges."""
    is_whole: bool = False
    """Whether that is as much of the screenshot as can be shown, and not only the board."""

    @cached_property
    def rows(self) -> list[list[Slot]]:
        """From the top, each from the left."""
        slots = sorted(self.slots, key=lambda slot: slot.glass.x)
        return [[s for s in slots if s.row == row] for row in range(len({s.row for s in slots}))]

    @cached_property
    def outlines(self) -> list[list[Rect]]:
        """Each row's tubes with their numbers: what arrows keep clear of."""
        return [
            [slot.glass._replace(bottom=max(slot.glass.bottom, slot.label.bottom)) for slot in row]
            for row in self.rows
        ]


def set_stage(
    board: Board,
    reading: Reading | None,
    extra_tubes: int = 0,
    *,
    keep: Sequence[Rect] = (),
    whole: bool = False,
) -> Stage:
    """The tubes as the screenshot has them, or in plain rows if they have no places.

    The crop is close round the tubes and the rectangles in `keep`, unless `whole` is set.
    """
    reading = reading or Reading(board)
    places = find_places(board, reading.board, extra_tubes)
    if places is None:
        return _redrawn(board, plain_places(len(board.tubes), board.rows), extra_tubes)
    bounds = Rect.bounding([*places, *keep])
    scale = min(
        (WIDTH - 2 * SIDE) / bounds.width,
        MAX_TUBE_WIDTH / median(place.width for place in places),
        MAX_BOARD_HEIGHT / bounds.height,
    )
    whole = whole and reading.picture is not None
    if whole and reading.picture:
        crop = _whole(Rect(0, 0, *reading.picture.size), bounds, min(scale, MIN_PITCH / least_pitch(places)))
    else:
        crop = _close(bounds, scale)
    slots = list(_slots(board, [place.within(crop, WIDTH) for place in places], extra_tubes))
    pictured = {(Rect.of(t.box), t.capacity): i for i, t in enumerate(reading.board.tubes) if t.box}
    for index, (place, slot) in enumerate(zip(places, slots, strict=True)):
        if (there := pictured.get((place, slot.capacity))) is not None:
            cells = reading.cells[there] if there < len(reading.cells) else ()
            seen = tuple(Rect.of(cell).within(crop, WIDTH) for cell in cells)
            slots[index] = replace(slot, pictured=there, seen=seen)
    return Stage(
        round(crop.height * WIDTH / crop.width), tuple(slots), board.rules is Rules.DRAIN, crop, whole
    )


def redraw(stage: Stage, board: Board) -> Stage:
    """The same rows and columns with no screenshot behind them, spaced to leave the arrows room."""
    if stage.crop is None:
        return stage
    return _redrawn(board, [slot.glass for slot in stage.slots], sum(slot.added for slot in stage.slots))


def _close(bounds: Rect, scale: float) -> Rect:
    half = WIDTH / 2 / scale
    return Rect(bounds.x - half, bounds.top - SKY / scale, bounds.x + half, bounds.bottom + GROUND / scale)


def _whole(picture: Rect, bounds: Rect, least_scale: float) -> Rect:
    """All of the picture, or as much as can be shown without making the tubes too small."""
    picture = Rect.bounding([picture, bounds.grown(bounds.width / 100)])
    width = min(picture.width, WIDTH / least_scale)
    scale = WIDTH / width
    left = min(max(bounds.x - width / 2, picture.left), picture.right - width)
    close = _close(bounds, scale)
    spare = max(0, MAX_HEIGHT / scale - close.height)
    top = min(close.top, max(picture.top, close.top - spare / 2))
    return Rect(left, top, left + width, max(close.bottom, min(picture.bottom, top + MAX_HEIGHT / scale)))


def _redrawn(board: Board, places: Sequence[Rect], extra_tubes: int) -> Stage:
    left, right = min(place.x for place in places), max(place.x for place in places)
    step = least_pitch(places)
    pitch = min(180, (WIDTH - SIDE) / ((right - left) / step + 1))
    width = round(min(76, max(pitch - CORRIDOR, 0.62 * pitch)))
    unit = min(46, max(0.8 * width, 30), max(24, 340 / max(tube.capacity for tube in board.tubes)))
    if board.rules is Rules.BALLS:
        unit = min(unit, width - 2 * WALL)
        width = round(unit) + 2 * WALL + 4
    heights = [round(unit) * tube.capacity + HEADROOM + WALL for tube in board.tubes]

    glasses, top = {}, SKY
    for row in find_rows(places):
        floor, tallest = max(places[i].bottom for i in row), max(heights[i] for i in row)
        shares = {i: (floor - places[i].bottom) / max(places[j].height for j in row) for i in row}
        # A tube that the player has lifted is put down again, but a zigzag stays one.
        lifts = {i: round(share * tallest) * (share > 0.25) for i, share in shares.items()}
        top += max(heights[i] + lifts[i] for i in row)
        for i in row:
            x = round(WIDTH / 2 + (places[i].x - (left + right) / 2) * pitch / step - width / 2)
            glasses[i] = Rect(x, top - lifts[i] - heights[i], x + width, top - lifts[i])
        top += GROUND + SKY - 12
    slots = _slots(board, [glasses[i] for i in range(len(places))], extra_tubes)
    return Stage(round(max(slot.label.bottom for slot in slots)) + 12, slots, board.rules is Rules.DRAIN)


def _slots(board: Board, glasses: Sequence[Rect], extra_tubes: int) -> tuple[Slot, ...]:
    rows = find_rows(glasses)
    gaps = (min(glasses[i].top for i in b) - max(glasses[i].bottom for i in a) for a, b in pairwise(rows))
    # Between close rows the arrows need the gap, so the numbers move up onto the tubes' feet.
    drop = min(max((min(gaps, default=SKY + GROUND) - 76) / 2, -10), LABEL_HEIGHT / 2 + 4)
    crowded = least_pitch(glasses) < LABEL_WIDTH + 2
    slots = {}
    for row, members in enumerate(rows):
        for column, i in enumerate(members):
            y = glasses[i].bottom + drop - crowded * (column % 2) * (LABEL_HEIGHT + 2)
            label = Rect.around(complex(glasses[i].x, y), LABEL_WIDTH, LABEL_HEIGHT)
            added = i >= len(glasses) - extra_tubes
            slots[i] = Slot(glasses[i], board.tubes[i].capacity, row, label, added)
    return tuple(slots[i] for i in range(len(glasses)))
