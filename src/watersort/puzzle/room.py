"""Refusing a typed board with no empty cell, which is a typing mistake and not a dead end."""

from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.counts import count_units
from watersort.puzzle.errors import InputError


def check_room(board: Board, advice: str | None = None) -> None:
    """Raise InputError, with the likely cause, unless there is liquid and, if it is unfinished, room.

    `advice` says how to add the empty tubes, where that is not done in the text or with a flag.
    """
    if not any(tube.layers or tube.covered for tube in board.tubes):
        raise InputError("no tube holds any liquid, so this is not a level")
    if board.is_solved or any(tube.room for tube in board.tubes):
        return
    empty_tube = " ".join("0" * board.largest)
    advice = advice or f"add its empty tubes, each as {empty_tube}, or give their number with --extra-tubes"
    if len({tube.capacity for tube in board.tubes}) > 1:
        advice = f"write 0 for each empty cell of the shorter tubes, or {advice}"
    elif name := _stand_in_for_empty(board):
        advice = f"if {name!r} means an empty cell, write 0 in its place; otherwise {advice}"
    raise InputError(f"the board has no empty cell, so nothing can be poured; {advice}")


def _stand_in_for_empty(board: Board) -> str | None:
    """The commonest "colour" that lies where empty cells would: always on top, or always below."""

    def is_at_one_end(name: str, end: int) -> bool:
        tubes = (tube.layers[::end] for tube in board.tubes)
        return all(name not in layers[layers.count(name) :] for layers in tubes)

    counts = count_units(board)
    names = (name for name, count in counts.most_common() if name != HIDDEN and count >= board.largest)
    return next((name for name in names if is_at_one_end(name, 1) or is_at_one_end(name, -1)), None)
