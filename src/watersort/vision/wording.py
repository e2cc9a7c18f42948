"""Why a picture is refused, and what to try, in a player's words."""

from collections.abc import Sequence
from math import dist

from watersort.puzzle.board import HIDDEN, Board, Box, Cell, Rules
from watersort.puzzle.counts import count_units
from watersort.puzzle.english import join_words
from watersort.vision.cells.crops import PlaceKind

NO_BOARD = (
    "no tubes found: if this is a menu, a win screen or a board dimmed under a dialog, "
    "take the screenshot while the whole level is in view"
)
GAP = (
    "there is a gap near {tube} where a tube may be missing: "
    "take the screenshot when the tubes are still and nothing covers them"
)
SIGN = "the colour of the sign on {tube} is not clear: check which colour opens it"
UNIT = "nothing shows how many units a tube holds: check the capacities"
MIXED_ICONS = "two liquids may have one colour and differ only by their icons: check the colours"
STONES = "something may lie round the foot of {tube}: check whether it can be poured from"
UPSIDE_DOWN = "the picture seems to be upside down: turn it the right way up"
SIDEWAYS = "the picture seems to be on its side: turn it the right way up"
DIALOG = "the board is dimmed, and a dialog may cover some of it: close it and take the screenshot again"
DOUBLED = "the picture seems to show two boards side by side: crop it to one"
COLOURLESS = (
    "the picture is grey or deeply tinted, so its colours cannot be told apart: "
    "turn off bedtime mode or the colour filter, and take the screenshot again"
)
AIR = "it is not clear whether {tube} is empty: check it"
SHORT_COVER = "{tube} is covered, and seems shorter than the others: check how many units it holds"
RULES = "it is not clear whether these are balls or liquid: choose the rules"
KINDS = {
    PlaceKind.NOTHING: "{tube} may not be a tube: check it",
    PlaceKind.TUBE: "there may be another tube at or near {tube}: check the number of tubes",
    PlaceKind.SLOT: "{tube} may be locked: check whether it can be used",
    PlaceKind.CURTAIN: "a curtain may hide a tube at or near {tube}: check it",
    PlaceKind.CASE: "a case may hide a tube at or near {tube}: check it",
    PlaceKind.COVERED: (
        "something covers a tube at or near {tube}, or it is dimmed and may be locked: close any dialog or "
        "ad and take the screenshot again; if it is part of the level, such as ice, add it to the board"
    ),
    PlaceKind.CUT_OFF: (
        "a tube near {tube} is cut off by the picture's edge: take the screenshot with all in view"
    ),
    PlaceKind.MOVING: "a pour is in progress near {tube}: take the screenshot when the tubes are still",
}
ORDINALS = ("top", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
MAX_LISTED = 4


def near(text: str, board: Board, box: Box) -> str:
    """The text, with the name of the tube that is nearest to the box."""
    distances = [dist(tube.box[:2], box[:2]) for tube in board.tubes if tube.box]
    return text.format(tube=f"tube {distances.index(min(distances)) + 1}")


def unsure(board: Board, doubts: Sequence[Cell]) -> str:
    return f"the picture can be read in more than one way: check {_cell(board, doubts[0])}"


def bad_counts(board: Board, doubts: Sequence[Cell]) -> str:
    if not any(tube.room and not tube.covered for tube in board.tubes):
        return "every tube that was found is full: take the screenshot with the empty ones in view too"
    counts, capacities = count_units(board), {tube.capacity for tube in board.tubes}
    if board.rules is Rules.BALLS and len(capacities) == 1 and (counts.total() + 1) % max(capacities) == 0:
        return "one ball is missing: if it is lifted out of its tube, put it back and take another screenshot"
    counts.pop(HIDDEN, 0)
    odd = [
        f"{count} {name}"
        for name, count in counts.most_common()
        if (count > max(capacities) if board.has_unknown else all(count % size for size in capacities))
    ]
    if not 0 < len(odd) <= MAX_LISTED:
        return (
            "the colours do not add up to whole tubes: take the screenshot with every tube still and in view"
        )
    return f"{join_words(odd)} cannot be a level: check {_cell(board, doubts[0])}"


def _cell(board: Board, cell: Cell) -> str:
    depth = len(board.tubes[cell.tube - 1].layers) - 1 - cell.level
    if not 0 <= depth < len(ORDINALS):
        return f"tube {cell.tube}"
    return f"tube {cell.tube}, " + (f"{ORDINALS[depth]} from the top" if depth else "top layer")
