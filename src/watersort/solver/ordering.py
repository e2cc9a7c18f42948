"""Putting a plan's pours in an order that is easy to follow."""

from collections.abc import Iterable, Sequence

from watersort.puzzle.board import Pour


def by_colour(pours: Sequence[Pour]) -> list[Pour]:
    """The same pours, to the same end, with those of one colour together where they can be.

    Pours that share no tube can change places. First each is moved earlier to join its colour, then later.
    """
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
