"""What the numbers of units and the tubes' capacities allow."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from watersort.board import HIDDEN, Board
from watersort.errors import InputError

# Both are about twice what the largest levels of real games have.
MAX_TUBES = 60
MAX_CAPACITY = 24


def count_units(board: Board) -> Counter[str]:
    """How many units each colour has, in order of first appearance. Hidden ones count under "?"."""
    return Counter([colour for tube in board.tubes for colour in tube.layers])


def whole_amounts(board: Board) -> dict[int, int]:
    """Each number of units that fills some of the tubes exactly, with the most tubes that it can fill."""
    return _whole_amounts(tuple(sorted(tube.capacity for tube in board.tubes)))


@lru_cache(maxsize=64)
def _whole_amounts(capacities: Iterable[int]) -> dict[int, int]:
    most_tubes = {0: 0}
    for capacity in capacities:
        for amount, tubes in list(most_tubes.items()):
            most_tubes[amount + capacity] = max(most_tubes.get(amount + capacity, 0), tubes + 1)
    return most_tubes


def missing_units(board: Board) -> dict[str, int]:
    """For each colour that does not fill whole tubes, the fewest further units with which it would."""
    amounts = whole_amounts(board)
    return {
        colour: min(amount for amount in amounts if amount > count) - count
        for colour, count in count_units(board).items()
        if colour != HIDDEN and count not in amounts
    }


def check_board(board: Board) -> None:
    """Raise InputError, naming the cause, unless this can be a position of a level within the limits."""
    check_tubes(board)
    for number, tube in enumerate(board.tubes, 1):
        if tube.layers[-1:] == (HIDDEN,):
            raise InputError(f'the top of tube {number} is "?", but games show every top: give its colour')
    check_counts(board)


def check_tubes(board: Board) -> None:
    if not board.tubes:
        raise InputError("the board has no tubes")
    if len(board.tubes) > MAX_TUBES:
        raise InputError(f"the board has {len(board.tubes)} tubes; the limit is {MAX_TUBES}")
    for number, tube in enumerate(board.tubes, 1):
        if not 1 <= tube.capacity <= MAX_CAPACITY:
            raise InputError(f"tube {number} has {tube.capacity} cells; a tube has 1 to {MAX_CAPACITY}")
        if tube.room < 0:
            raise InputError(f"tube {number} has {len(tube.layers)} units but only {tube.capacity} cells")


def check_counts(board: Board) -> None:
    counts, missing = count_units(board), missing_units(board)
    hidden, needed = counts[HIDDEN], sum(missing.values())
    if needed <= hidden and (not hidden or counts.total() in whole_amounts(board)):
        return
    capacities = {tube.capacity for tube in board.tubes}
    tubes = f"whole tubes of {min(capacities)}" if len(capacities) == 1 else "whole tubes"
    if needed <= hidden:
        raise InputError(f"{counts.total()} units, counting the hidden ones, cannot fill {tubes}")
    # A colour with one unit too many lacks the most, and is the likeliest slip: name it first.
    suspects = sorted(missing, key=lambda colour: -missing[colour]) if hidden else missing
    problem = f"{join_words([f'{counts[colour]} {colour}' for colour in suspects])} cannot fill {tubes}"
    if hidden:
        problem += f": that takes {needed} more, and only {hidden} {'is' if hidden == 1 else 'are'} hidden"
    raise InputError(problem)


def join_words(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)
