"""Ranking choices by trials on guesses at what is out of sight, with successive halving.

All choices are tried on the same guesses, and the weaker half is dropped after each round, which spends most
of the work on the close calls. Work is counted, not timed, so a board gets the same answer on every machine.
"""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import TypeVar

Choice = TypeVar("Choice")

Trial = Callable[[Choice], tuple[int, int]]
"""Tries a choice on one guess, and gives its score and the work that this took."""


def ranked(
    choices: Sequence[Choice], trials: Iterator[Trial[Choice]], *, work: int, setup: int, deadline: float
) -> list[Choice]:
    """The choices, best first, as far as there is time to tell. Each guess costs `setup` out of `work`."""
    scores, order = [0] * len(choices), list(range(len(choices)))
    rounds, left = (len(choices) - 1).bit_length(), len(choices)
    while left > 1:
        spent = 0
        while spent < work // rounds:
            trial = next(trials)
            results = [trial(choices[index]) for index in order[:left] if monotonic() < deadline]
            if len(results) < left:
                break
            spent += setup + sum(cost for _, cost in results)
            for index, (score, _) in zip(order, results, strict=False):
                scores[index] += score
        order[:left] = sorted(order[:left], key=lambda index: -scores[index])
        left = (left + 1) // 2
    return [choices[index] for index in order]
