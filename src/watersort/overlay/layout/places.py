"""Where each tube of a board is in its picture, also when the board was corrected or given more tubes."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from math import ceil
from statistics import median, median_high

from watersort.overlay.layout.geometry import Rect
from watersort.puzzle.board import Board
from watersort.puzzle.reading import Reading
from watersort.puzzle.rows import in_rows

PLAIN_ROWS = ((10, 5), (21, 7), (32, 8), (10_000, 10))
"""With no picture: up to this many tubes, at most this many in a row."""
LONGEST_ROW = 9
"""Added tubes lengthen the last row up to this many."""
NECK = 0.4
"""How much taller than its cells a tube usually is, in cells."""
ZIGZAG = 0.2
"""If several tubes stand this share of their height above their row, they form a zigzag, not lifted tubes."""


def as_pictured(board: Board, reading: Reading, extra_tubes: int) -> Board:
    """The board with the boxes that its tubes have in the reading's upright picture.

    It may have been read from the tilted picture, or from another screenshot of the same level.
    """
    seen, upright = reading.board.tubes, reading.upright.board.tubes
    moved = {tube.box: there.box for tube, there in zip(seen, upright, strict=True) if tube.box}
    own = board.tubes[: len(board.tubes) - extra_tubes]
    if any(tube.box in moved for tube in own):
        boxes = [moved.get(t.box, None if reading.straightened else t.box) if t.box else None for t in own]
    elif moved and [tube.capacity for tube in own] == [tube.capacity for tube in seen]:
        boxes = [tube.box for tube in upright]
    else:
        boxes = [None if moved else tube.box for tube in own]
    tubes = (replace(tube, box=box) for tube, box in zip(own, boxes, strict=True))
    return replace(board, tubes=(*tubes, *board.tubes[len(own) :]))


def find_places(board: Board, seen: Board, extra_tubes: int) -> list[Rect] | None:
    """The glass of each tube of `board`, which corrects `seen`. None if no tube has a place."""
    boxes = [tube.box for tube in board.tubes]
    if not any(boxes):
        own = board.tubes[: len(boxes) - extra_tubes]
        matcher = SequenceMatcher(None, [t.layers for t in own], [t.layers for t in seen.tubes], False)
        for _, first, last, first_seen, last_seen in matcher.get_opcodes():
            for index, tube in zip(range(first, last), seen.tubes[first_seen:last_seen], strict=False):
                boxes[index] = tube.box
    places = {index: Rect.of(box) for index, box in enumerate(boxes) if box}
    if not places:
        return None
    model = max(places, key=lambda index: board.tubes[index].capacity)
    width, unit = places[model].width, places[model].height / (board.tubes[model].capacity + NECK)
    for index, tube in enumerate(board.tubes):
        if index not in places:
            places[index] = _free_place(places, index, width, unit * (tube.capacity + NECK))
    return [places[index] for index in range(len(boxes))]


def _free_place(places: dict[int, Rect], index: int, width: float, height: float) -> Rect:
    """Beside the tube's neighbour by number, or else at the end of the last row, or else in a new row."""
    taken = list(places.values())
    bounds = Rect.bounding(taken)
    rows = [[taken[i] for i in row] for row in find_rows(taken)]

    def beside(neighbour: Rect, side: int) -> Rect:
        row = next(row for row in rows if neighbour in row)
        x = neighbour.x + side * least_pitch(row if len(row) > 2 else taken)
        return Rect(x - width / 2, neighbour.bottom - height, x + width / 2, neighbour.bottom)

    gaps = [beside(places[index - side], side) for side in (1, -1) if index - side in places]
    choices = [place for place in gaps if bounds.spans(place.x, place.x)]
    if index < max(places):  # the end of the last row would be out of reading order
        choices += gaps
    end = beside(rows[-1][-1], 1)
    if end.right - bounds.left < LONGEST_ROW * least_pitch(taken):
        choices.append(end)
    top = bounds.bottom + 1.4 * width
    new_row = Rect(bounds.left, top, bounds.left + width, top + height)
    return next((place for place in choices if not any(map(place.overlaps, taken))), new_row)


def plain_places(count: int, sizes: Sequence[int] = ()) -> list[Rect]:
    """Centred rows of these sizes, with any further tubes in the last.

    By default they are of nearly equal length, the longer ones first, as the games have them.
    """
    if not sizes or sum(sizes) > count:
        rows = ceil(count / next(longest for most, longest in PLAIN_ROWS if count <= most))
        sizes = [count // rows + (row < count % rows) for row in range(rows)]
    return [
        Rect.around(complex(3 * (i - (size - 1) / 2), 10 * row), 2, 7)
        for row, size in enumerate([*sizes[:-1], count - sum(sizes[:-1])])
        for i in range(size)
    ]


def find_rows(places: Sequence[Rect]) -> list[list[int]]:
    """The indices of each row's tubes, from the top and from the left. A zigzag is one row."""
    return in_rows([(place.left, place.top, place.width, place.height) for place in places])


def put_down(places: Sequence[Rect]) -> list[Rect]:
    """The places with any tube that the player has lifted put back in its row. A zigzag is left as it is."""
    level = list(places)
    for row in find_rows(places):
        floor = median_high(places[i].bottom for i in row)
        lifted = [i for i in row if floor - places[i].bottom > ZIGZAG * places[i].height]
        for i in set(row) - set(lifted if len(lifted) > 1 else ()):
            level[i] = places[i].moved(0, floor - places[i].bottom)
    return level


def least_pitch(places: Sequence[Rect]) -> float:
    """The distance between the middles of the closest neighbours in a row."""
    width = median(place.width for place in places)
    steps = (places[b].x - places[a].x for row in find_rows(places) for a, b in pairwise(row))
    return max(min(steps, default=1.6 * width), width / 2)
