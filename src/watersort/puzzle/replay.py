"""Sequences of pours as a player reports them: only the tubes that were tipped."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from watersort.puzzle.board import Board, IllegalPourError, Pour
from watersort.puzzle.errors import InputError

Pair = Sequence[int]
"""The numbers of a pour's source and target."""


def pours_between(board: Board, pairs: Iterable[Pair]) -> Iterator[Pour]:
    """The pours that tipping these tubes in turn makes. Raises InputError at one that the rules refuse."""
    for source, target in pairs:
        try:
            pour = board.pour(source, target)
        except IllegalPourError as error:
            raise InputError(str(error)) from None
        yield pour
        board = board.after([pour])


def legal_start(board: Board, pairs: Iterable[Pair]) -> list[Pour]:
    """The same, as far as the rules allow."""
    pours: list[Pour] = []
    with suppress(InputError):
        pours.extend(pours_between(board, pairs))
    return pours


def positions_along(board: Board, pours: Iterable[Pour]) -> list[Board]:
    """The board, and the position after each pour."""
    return list(accumulate(pours, lambda before, pour: before.after([pour]), initial=board))


def pairs_of(pours: Iterable[Pour]) -> list[tuple[int, int]]:
    return [(pour.source, pour.target) for pour in pours]
