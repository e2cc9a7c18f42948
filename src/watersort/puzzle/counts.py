"""What the numbers of units and the tubes' capacities allow."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from watersort.puzzle.board import HIDDEN, Board, Rules, Tube
from watersort.puzzle.english import join_words
from watersort.puzzle.errors import InputError
from watersort.puzzle.keys import check_keys
from watersort.puzzle.limits import MAX_CAPACITY, MAX_TUBES

# Sharing out tubes of many sizes is NP-hard. Past this many states, the counts are taken to be sound.
MAX_SHARING_STATES = 20_000


def count_units(board: Board) -> Counter[str]:
    """How many units each colour has, in order of first appearance. Hidden ones count under "?"."""
    return Counter([colour for tube in board.tubes for colour in tube.layers])


def is_finished(board: Board, tube: Tube) -> bool:
    """Whether it is complete for good. A short tube may be full of a colour that has yet to move on."""
    return tube.is_complete and tube.capacity in (board.largest, count_units(board)[tube.layers[0]])


def covered_cells(board: Board) -> int:
    """The most units that the covered tubes can hold. They may also hold fewer, or none."""
    return sum(tube.capacity for tube in board.tubes if tube.covered)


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
    """The homes of colours with these numbers of units: an overestimate, as an admissible bound needs."""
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
    """Raise InputError, naming the cause, unless a game can show this position, within the limits."""
    check_level(board)
    for number, tube in enumerate(board.tubes, 1):
        if tube.layers[-1:] == (HIDDEN,):
            raise InputError(f'the top of tube {number} is "?", but games show every top: give its colour')
        if board.rules is Rules.DRAIN and tube.layers[:1] == (HIDDEN,):
            raise InputError(
                f'the bottom of tube {number} is "?", but under drain rules it leaves first: give its colour'
            )
    for number in board.opened:
        raise InputError(f"tube {number} is covered, but what opens it has happened: give its contents")


def check_level(board: Board) -> None:
    """Like `check_board`, but what has just come to show may still be unknown."""
    if not board.tubes:
        raise InputError("the board has no tubes")
    if len(board.tubes) > MAX_TUBES:
        raise InputError(f"the board has {len(board.tubes)} tubes; the limit is {MAX_TUBES}")
    for number, tube in enumerate(board.tubes, 1):
        if not 1 <= tube.capacity <= MAX_CAPACITY:
            raise InputError(f"tube {number} has {tube.capacity} cells; a tube has 1 to {MAX_CAPACITY}")
        if tube.room < 0:
            raise InputError(f"tube {number} has {len(tube.layers)} units but only {tube.capacity} cells")
    check_keys(board)
    check_counts(board)


def can_fill(counts: Collection[int], capacities: Iterable[int], hidden: int = 0, covered: int = 0) -> bool:
    """Whether colours with these numbers of units, and the hidden units, can all end in full tubes.

    Up to `covered` more units may be out of sight in covered tubes.
    """
    free = tuple(sorted(capacities))
    if covered:
        return any(can_fill(counts, free, hidden + units) for units in range(covered + 1))
    amounts = _whole_amounts(free)
    if sum(counts) + hidden not in amounts or sum(shortfall(count, amounts) for count in counts) > hidden:
        return False
    present = tuple(sorted(filter(None, counts)))
    return len(present) <= len(free) and (bool(hidden) or len(set(free)) < 2 or _can_share(present, free))


def _can_share(counts: tuple[int, ...], capacities: tuple[int, ...]) -> bool:
    """Whether each count can have tubes of its own: a depth-first search that gives out one tube a step."""
    stack, seen = [(counts, capacities)], set[object]()
    while stack and stack[-1][0] and len(seen) < MAX_SHARING_STATES:
        (need, *others), free = stack.pop()
        for size in sorted({size for size in free if size <= need}):
            state = (need - size, *others) if need > size else tuple(others), _without(free, size, 1)
            if state not in seen:
                seen.add(state)
                stack.append(state)
    return bool(stack)


def counts_add_up(board: Board) -> bool:
    counts = count_units(board)
    hidden = counts.pop(HIDDEN, 0)
    return can_fill(counts.values(), [tube.capacity for tube in board.tubes], hidden, covered_cells(board))


def check_counts(board: Board) -> None:
    if counts_add_up(board):
        return
    counts, amounts = count_units(board), whole_amounts(board)
    total, hidden = counts.total(), counts.pop(HIDDEN, 0)
    lacks = {colour: shortfall(count, amounts) for colour, count in counts.items() if count not in amounts}
    capacities = {tube.capacity for tube in board.tubes}
    tubes = f"whole tubes of {min(capacities)}" if len(capacities) == 1 else "whole tubes"
    covered = covered_cells(board)
    if hidden and not covered and total not in amounts:
        raise InputError(f"{total} units, counting the hidden ones, cannot fill {tubes}")
    if not lacks or (len(counts) > len(board.tubes) and sum(lacks.values()) <= hidden + covered):
        raise InputError("the colours cannot all end in full tubes of their own; check the tubes' sizes")
    # A colour with one unit too many lacks the most, and is the likeliest slip: name it first.
    suspects = sorted(lacks, key=lambda colour: -lacks[colour])
    problem = f"{join_words([_amount(counts[colour], colour) for colour in suspects])} cannot fill {tubes}"
    if hidden or covered:
        where = "can be out of sight" if covered else "is hidden" if hidden == 1 else "are hidden"
        problem += f": that takes {sum(lacks.values())} more, and only {hidden + covered} {where}"
    raise InputError(problem)


def _amount(units: int, colour: str) -> str:
    """Says "3 red", but "3 of colour 1" where the name is a number or a letter."""
    is_label = len(colour) == 1 or colour[:1].isdigit()
    return f"{units} of colour {colour}" if is_label else f"{units} {colour}"
