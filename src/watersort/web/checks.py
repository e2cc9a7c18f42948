"""What the editor shows while a board is being corrected: is it a level, and which colours are off."""

from statistics import mode

from watersort import HIDDEN, Board, InputError
from watersort.puzzle.counts import check_board, count_units, whole_amounts
from watersort.puzzle.limits import MAX_CAPACITY, MAX_TUBES
from watersort.puzzle.schema import Json


def check(board: Board) -> Json:
    counts, message = count_units(board), None
    offs = dict.fromkeys(counts, 0)
    try:
        check_board(board)
    except InputError as error:
        message = str(error)
        if 0 < len(board.tubes) <= MAX_TUBES and all(tube.capacity <= MAX_CAPACITY for tube in board.tubes):
            offs |= _surpluses(board)
    return {
        "legal": message is None,
        "message": message,
        "counts": {name: {"units": units, "off": offs[name]} for name, units in counts.items()},
    }


def _surpluses(board: Board) -> dict[str, int]:
    """How many units each colour has more (or, if negative, fewer) than would fill whole tubes."""
    counts, amounts = count_units(board), sorted(whole_amounts(_without_spares(board)).keys() - {0})
    offs = {name: min((units - amount for amount in amounts), key=abs) for name, units in counts.items()}
    # What a colour lacks may be among the hidden cells.
    return {name: max(off, 0) if HIDDEN in counts else off for name, off in offs.items() if name != HIDDEN}


def _without_spares(board: Board) -> Board:
    """Without the small spare tubes, which are only room to pour into: no colour ends in one."""
    usual = mode(sorted((tube.capacity for tube in board.tubes), reverse=True))
    return Board(
        tuple(t for t in board.tubes if t.capacity >= usual or (t.layers and 2 * t.capacity > usual))
    )
