"""What the numbers of units and the tubes' capacities allow."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.errors import InputError

# Both are about twice what the largest levels of real games have.
MAX_TUBES = 60
MAX_CAPACITY = 24


def count_units(board: Board) -> Counter[str]:
    """How many units each colour has, in order of first appearance. Hidden ones count under "?"."""
    return Counter([colour for tube in board.tubes for colour in tube.layers])


def whole_amounts(board: Board) -> dict[int, int]:
    """Each number of units that fills some of the tubes exactly, with the most tubes that it can fill."""
    return _whole_amounts(tuple(sorted([tube.capacity for tube in board.tubes])))


@lru_cache(maxsize=64)
def _whole_amounts(capacities: tuple[int, ...]) -> dict[int, int]:
    most_tubes = {0: 0}
    for capacity in capacities:
        for amount, tubes in list(most_tubes.items()):
            most_tubes[amount + capacity] = max(most_tubes.get(amount + capacity, 0), tubes + 1)
    return most_tubes


class Homes(NamedTuple):
    """The tubes that a colour can end in."""

    capacities: frozenset[int]
    most: int


def homes_by_amount(board: Board, amounts: Iterable[int]) -> dict[int, Homes]:
    """The homes of colours with these numbers of units. They may be too many, but never too few."""
    homes, free = {}, tuple(sorted([tube.capacity for tube in board.tubes]))
    for amount, colours in sorted(Counter(amounts).items()):
        fitting = {size for size in set(free) if amount - size in _whole_amounts(_without(free, size, 1))}
        homes[amount] = Homes(frozenset(fitting), _whole_amounts(free).get(amount, 1))
        if len(fitting) == 1:  # these colours have no choice, so the larger ones cannot have their tubes
            size = min(fitting)
            free = _without(free, size, colours * amount // size)
    return homes


def _without(capacities: tuple[int, ...], size: int, tubes: int) -> tuple[int, ...]:
    at = capacities.index(size)
    return capacities[:at] + capacities[at + min(tubes, capacities.count(size)) :]


def shortfall(count: int, amounts: dict[int, int]) -> int:
    """The fewest further units with which `count` units of a colour would fill whole tubes."""
    return 0 if count in amounts else min(amount for amount in amounts if amount > count) - count


def check_board(board: Board) -> None:
    """Raise InputError, naming the cause, unless this can be a position of a level within the limits."""
    if not board.tubes:
        raise InputError("the board has no tubes")
    if len(board.tubes) > MAX_TUBES:
        raise InputError(f"the board has {len(board.tubes)} tubes; the limit is {MAX_TUBES}")
    for number, tube in enumerate(board.tubes, 1):
        if not 1 <= tube.capacity <= MAX_CAPACITY:
            raise InputError(f"tube {number} has {tube.capacity} cells; a tube has 1 to {MAX_CAPACITY}")
        if tube.room < 0:
            raise InputError(f"tube {number} has {len(tube.layers)} units but only {tube.capacity} cells")
        if tube.layers[-1:] == (HIDDEN,):
            raise InputError(f'the top of tube {number} is "?", but games show every top: give its colour')
    check_counts(board)


def check_counts(board: Board) -> None:
    counts, amounts = count_units(board), whole_amounts(board)
    total, hidden = counts.total(), counts.pop(HIDDEN, 0)
    lacks = {colour: shortfall(count, amounts) for colour, count in counts.items() if count not in amounts}
    needed = sum(lacks.values())
    if needed <= hidden and (not hidden or total in amounts):
        return
    capacities = {tube.capacity for tube in board.tubes}
    tubes = f"whole tubes of {min(capacities)}" if len(capacities) == 1 else "whole tubes"
    if hidden and total not in amounts:
        raise InputError(f"{total} units, counting the hidden ones, cannot fill {tubes}")
    # A colour with one unit too many lacks the most, and is the likeliest slip: name it first.
    suspects = sorted(lacks, key=lambda colour: -lacks[colour])
    problem = f"{join_words([f'{counts[colour]} {colour}' for colour in suspects])} cannot fill {tubes}"
    if hidden:
        problem += f": that takes {needed} more, and only {hidden} {'is' if hidden == 1 else 'are'} hidden"
    raise InputError(problem)


def join_words(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)
