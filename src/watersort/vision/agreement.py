"""One verdict from several looks at a picture."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, zip_longest

from watersort.puzzle.board import HIDDEN, Board, Box, Cell
from watersort.puzzle.errors import Reason
from watersort.vision import wording
from watersort.vision.cells.crops import Kind
from watersort.vision.verdict import CUT_OFF, Doubt, Verdict

SURE = 3.5  # a score that needs no further look
MAX_LOOKS = 5  # each is another chance for a spoilt board to pass
DISSENT = 0.7  # what a look that reads another board weighs, beyond its own score

Pattern = tuple[tuple[object, ...], ...]


def is_settled(looks: Sequence[Verdict]) -> bool:
    """Whether the board is sure, or two looks are sure of a fault in it, or there are no looks left."""
    faults = [look for look in looks if look.score < -SURE and look.doubt.place and all(look.sure)]
    return agreed(looks).score >= SURE or len(faults) == len(looks) == 2 or len(looks) >= MAX_LOOKS


def agreed(looks: Sequence[Verdict]) -> Verdict:
    """The best look, whose score is lowered by the best case against it.

    That is a look that reads another board, or one that sees a fault in the same vessels. A look that lacks
    a vessel of which another is sure has no say.
    """
    whole = [look for look in looks if not any(missed(look, other) for other in looks)]
    if not whole:
        look = max(looks, key=lambda look: look.vessels)
        place = next(box for other in looks for box in missed(look, other))
        margin = min(look.score, 0)
        doubt = Doubt.at(look.reading.board, place, margin, Reason.UNSURE, wording.KINDS[Kind.TUBE])
        return Verdict(replace(look.reading, suspects=(place,)), margin, doubt, look.sure)
    best = max(whole, key=lambda look: look.score)
    pattern = _pattern(best.reading.board)
    if best.score < CUT_OFF:  # a fault that has a place is the best reason to give
        faults = (look for look in whole if look.score < 0 and look.doubt.place)
        fault = next((look for look in faults if _pattern(look.reading.board) == pattern), best)
        return replace(fault, score=best.score)

    def objection(look: Verdict) -> float:
        if look.score < 0:
            return -look.score if look.doubt.place and look.vessels == best.vessels else 0
        return look.score + DISSENT if _pattern(look.reading.board) != pattern else 0

    rival = max(whole, key=objection)
    score = best.score - objection(rival)
    if score >= CUT_OFF:
        # The earliest, since a photo's straightened look comes first.
        same = (look for look in whole if look.score >= CUT_OFF and _pattern(look.reading.board) == pattern)
        return replace(next(same), score=score)
    if rival.score < CUT_OFF:
        return replace(rival, score=score)
    cells = (_first_difference(best.reading.board, rival.reading.board),)
    doubt = Doubt(score, Reason.UNSURE, wording.unsure(best.reading.board, cells))
    return Verdict(replace(best.reading, doubts=cells), score, doubt, best.sure)


def missed(look: Verdict, other: Verdict) -> list[Box]:
    """The vessels that the other look is sure of, and that this one lacks.

    A smaller look that is mostly of other things, such as the gaps between the tubes, proves nothing.
    """
    mine, theirs = ([tube.box for tube in each.reading.board.tubes if tube.box] for each in (look, other))
    lacking = [
        box
        for box in compress(theirs, other.sure)
        if not any(
            0 < box.x + box.width / 2 - own.x < own.width and -box.height < box.y - own.y < own.height
            for own in mine
        )
    ]
    return lacking if 2 * len(lacking) <= sum(other.sure) or sum(other.sure) > look.vessels else []


def _pattern(board: Board) -> Pattern:
    """Each tube's cells and keys, whatever the colours are called."""
    numbers: dict[str | None, int] = {None: 0, HIDDEN: 1}
    return tuple(
        (
            *(numbers.setdefault(name, len(numbers)) for name in (*tube.layers, *[None] * tube.room)),
            (board.rules, numbers.setdefault(tube.opens_with, len(numbers))),
        )
        for tube in board.tubes
    )


def _first_difference(board: Board, other: Board) -> Cell:
    tubes = zip(board.tubes, _pattern(board), _pattern(other), strict=False)
    for number, (tube, mine, theirs) in enumerate(tubes, 1):
        for level, (one, another) in enumerate(zip_longest(mine, theirs)):
            if one != another:
                return Cell(number, min(level, tube.capacity - 1))
    return Cell(len(board.tubes), 0)
