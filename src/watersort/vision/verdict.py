"""Turn what was found into a board, and say in a player's words why it cannot be trusted."""

from collections import Counter

import cv2
import numpy as np
from PIL.Image import Image

from watersort.formats.names import name_colours
from watersort.puzzle.board import HIDDEN, Board, Box, Cell, Rules, Tube
from watersort.puzzle.reading import Reading
from watersort.vision.arrays import length
from watersort.vision.canvas import Canvas
from watersort.vision.cells import are_balls
from watersort.vision.colours import can_fill
from watersort.vision.contents import Contents, Fault
from watersort.vision.places import Place
from watersort.vision.suspects import Sign, Suspect

NO_BOARD = (
    "no tubes found: if this is a menu, a win screen or a dialog, "
    "take the screenshot while the whole level is in view"
)
SIGNS = {
    Sign.POURING: "a pour is in progress at {near}: take the screenshot when the tubes are still",
    Sign.CUT: "a tube near {near} is cut off by the picture's edge: take the screenshot with all in view",
    Sign.COVERED: (
        "something covers a tube near {near}: close any dialog or ad and take the screenshot again "
        "(curtained tubes cannot be read)"
    ),
    Sign.GAP: (
        "there is a gap near {near} where a tube may be missing: "
        "take the screenshot when the tubes are still and nothing covers them"
    ),
    Sign.FADED: "{near} is fainter than the others, so it may be locked: check whether it can be used",
}
FAULTS = {
    Fault.UNEVEN: "{cell} is not of one colour: take the screenshot when the tubes are still and uncovered",
    Fault.AIR: "{cell} is too like an empty cell to be sure of: check it",
    Fault.DIMMED: "the tubes are dimmed, as under a dialog: close it and take the screenshot again",
    Fault.NO_ROOM: "every tube that was found is full: take the screenshot with the empty ones in view too",
    Fault.BURIED: '{cell} and the cells like it may be hidden layers: if so, correct them to "?"',
    Fault.CAPACITY: "nothing in the picture shows for sure how many units a tube holds: check the capacity",
}
ORDINALS = ("top", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
MOST_DOUBTS = 4


def to_reading(
    picture: Image, canvas: Canvas, places: list[Place], body: int, contents: Contents, rules: Rules | None
) -> Reading:
    """`body` is the width of the glass without its lip."""
    cells, grid, groups = contents.cells, contents.grid, contents.groups
    assert groups is not None
    rgbs = np.rint(255 * cv2.cvtColor(contents.liquids[None], cv2.COLOR_Lab2RGB)[0]).astype(int)
    names = name_colours(rgbs.tolist())
    words = np.full(len(cells.tube), HIDDEN, object)
    words[contents.known] = [names[label] for label in groups.labels]

    tubes, boxes = [], []
    for index, (place, capacity) in enumerate(zip(places, contents.capacities.tolist(), strict=True)):
        left, right = place.axis + 0.5 - body / 2, place.axis + 0.5 + body / 2
        layers = tuple(words[(cells.tube == index) & ~contents.air])
        tubes.append(Tube(capacity, layers, canvas.view.box(left, place.top, right, place.bottom)))
        lines = place.bottom - grid.line(np.arange(capacity + 1))
        inset = 0.07 * body
        boxes.append(
            tuple(
                canvas.view.box(left + inset, lines[n + 1], right - inset, lines[n]) for n in range(capacity)
            )
        )
    if rules is None:
        balls = are_balls(cells.only(contents.known), cells.only(contents.air))
        rules = Rules.BALLS if balls else Rules.WATER
    codes = {name: "#{:02x}{:02x}{:02x}".format(*rgb) for name, rgb in zip(names, rgbs, strict=True)}
    colours = {name: codes[name] for name in words[contents.known]}
    return Reading(Board(tuple(tubes), rules, colours), picture, tuple(boxes), _doubts(contents))


def box_of(canvas: Canvas, place: Place) -> Box:
    return canvas.view.box(place.left, place.top, place.right, place.bottom)


def describe_suspect(suspect: Suspect, places: list[Place]) -> str:
    centres = np.array([(place.axis, place.bottom) for place in places])
    nearest = length(centres - (suspect.place.axis, suspect.place.bottom)).argmin()
    return SIGNS[suspect.sign].format(near=f"tube {nearest + 1}")


def describe_fault(fault: Fault, reading: Reading) -> str:
    board = reading.board
    cell = _describe_cell(board, reading.doubts[0]) if reading.doubts else "a cell"
    if fault is not Fault.COUNTS:
        return FAULTS[fault].format(cell=cell)
    counts = Counter(colour for tube in board.tubes for colour in tube.layers)
    hidden, capacities = counts.pop(HIDDEN, 0), [tube.capacity for tube in board.tubes]
    if can_fill(list(counts.values()), capacities, hidden):
        return f"some colours are too alike to tell apart for sure: check {cell}"
    odd = [f"{count} {name}" for name, count in counts.most_common() if _is_odd(count, capacities, hidden)]
    if not odd or len(odd) > MOST_DOUBTS:
        return (
            "the colours do not add up to whole tubes: take the screenshot with every tube still and in view"
        )
    listed = " and ".join([", ".join(odd[:-1]), odd[-1]] if len(odd) > 1 else odd)
    return f"{listed} cannot be a level: check {cell}"


def _is_odd(count: int, capacities: list[int], hidden: int) -> bool:
    return count > max(capacities) if hidden else all(count % capacity for capacity in set(capacities))


def _doubts(contents: Contents) -> tuple[Cell, ...]:
    """The faulty cells, or those least like their own colour, from colours with a unit too many first."""
    indices, groups = list(contents.doubts), contents.groups
    if contents.fault is Fault.COUNTS and groups:
        capacities, hidden = contents.capacities.tolist(), int(contents.hidden.sum())
        odd = np.array([_is_odd(count, capacities, hidden) for count in groups.counts])
        surplus = odd & (groups.counts % max(capacities) == 1)
        doubt = groups.doubts + odd[groups.labels] + surplus[groups.labels]
        indices = np.flatnonzero(contents.known)[np.argsort(-doubt, kind="stable")].tolist()
    cells = contents.cells
    return tuple(Cell(int(cells.tube[i]) + 1, int(cells.level[i])) for i in indices[:MOST_DOUBTS])


def _describe_cell(board: Board, cell: Cell) -> str:
    depth = len(board.tubes[cell.tube - 1].layers) - 1 - cell.level
    if not 0 <= depth < len(ORDINALS):
        return f"tube {cell.tube}"
    return f"tube {cell.tube}, " + (f"{ORDINALS[depth]} from the top" if depth else "top layer")
