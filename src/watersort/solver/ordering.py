"""Putting a plan's pours in an order that is easy to follow. Pours that share no tube can change places."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from watersort.puzzle.board import Board, Pour


def easy_order(board: Board, pours: Sequence[Pour]) -> list[Pour]:
    """The same pours, to the same end, with related ones together.

    A pour that opens a tube keeps its place, since later ones may wait for it. So does the last pour on a
    board with unknown contents, which uncovers some.
    """
    ordered, start = [], 0
    for pinned in _pinned(board, pours):
        ordered += [*_reordered(pours[start:pinned]), pours[pinned]]
        start = pinned + 1
    return ordered + _reordered(pours[start:])


def _reordered(pours: Sequence[Pour]) -> list[Pour]:
    return by_colour(by_tube(by_colour(pours)))


def _pinned(board: Board, pours: Sequence[Pour]) -> Iterator[int]:
    closed = {number for number in range(1, len(board.tubes) + 1) if not board.is_open(number)}
    for index, pour in enumerate(pours[:-1] if closed else ()):
        board = board.after([pour])
        if opened := set(filter(board.is_open, closed)):
            closed -= opened
            yield index
    if pours and board.has_unknown:
        yield len(pours) - 1


def by_colour(pours: Sequence[Pour]) -> list[Pour]:
    """The pours grouped by colour where the order allows: one pass moves them earlier, and one later."""
    return _gathered(reversed(_gathered(pours)))[::-1]


def _gathered(pours: Iterable[Pour]) -> list[Pour]:
    done: list[Pour] = []
    for pour in pours:
        place, tubes = len(done), (pour.source, pour.target)
        for index in reversed(range(len(done))):
            other = done[index]
            if other.colour == pour.colour:
                place = index + 1
                break
            if other.source in tubes or other.target in tubes:
                break
        done.insert(place, pour)
    return done


def by_tube(pours: Sequence[Pour]) -> list[Pour]:
    """Reorder whole groups of one colour, so that each starts in a tube of the pour before, if it can."""
    groups = [list(group) for _, group in groupby(pours, lambda pour: pour.colour)]
    waiting = [(group, {tube for pour in group for tube in (pour.source, pour.target)}) for group in groups]
    done: list[Pour] = []
    while waiting:
        choice = 0
        busy: set[int] = set()
        for index, (group, tubes) in enumerate(waiting if done else ()):
            if busy.isdisjoint(tubes) and _are_related(done[-1], group[0]):
                choice = index
                break
            busy |= tubes
        done += waiting.pop(choice)[0]
    return done


def _are_related(pour: Pour, other: Pour) -> bool:
    tubes = pour.source, pour.target
    return pour.colour == other.colour or other.source in tubes or other.target in tubes
