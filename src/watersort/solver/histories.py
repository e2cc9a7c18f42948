"""The pours that can have led from a plan to a position off it.

A position does not tell how it was reached, so all the likely histories are listed: up to two pours of any
kind after leaving the plan, or one slip after which the player carried on with the plan. Only when there is
no such history are longer ones looked for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import monotonic

from watersort.puzzle.board import Board, IllegalPourError, Pour
from watersort.solver.hidden.cells import untouched

USUAL_STRAYS = 2
MAX_STRAYS = 4
MAX_CARRYING_ON = 12
"""How many of the plan's pours a player may make after a slip without noticing it."""

Layout = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class History:
    done: int
    """How many of the plan's pours were made before leaving it."""
    strayed: tuple[Pour, ...]


def layout(board: Board) -> Layout:
    return tuple(tube.layers for tube in board.tubes)


def histories(path: Sequence[Board], plan: Sequence[Pour], now: Board, deadline: float) -> list[History]:
    """The histories of `now`, the simplest first. `path` is the plan's positions, its first one included."""
    search = _Search(path, plan, now)
    found = {history for done in search.starts for history in search.carrying_on(done)}
    for strays in range(USUAL_STRAYS, MAX_STRAYS + 1):
        for done in search.starts:
            if strays > USUAL_STRAYS and monotonic() >= deadline:
                return []
            found.update(History(done, pours) for pours in search.straying(path[done], strays))
        if found:
            break
    return sorted(found, key=lambda h: (len(h.strayed), -h.done, [(p.source, p.target) for p in h.strayed]))


class _Search:
    def __init__(self, path: Sequence[Board], plan: Sequence[Pour], now: Board) -> None:
        self.path, self.plan, self.goal = path, plan, layout(now)
        self.on_plan = set(map(layout, path))
        # Untouched units only ever get fewer, so a position that lacks one of them cannot lead here.
        needed = untouched(now).keys()
        self.starts = [done for done, board in enumerate(path) if needed <= untouched(board).keys()]

    def straying(self, board: Board, most: int) -> Iterator[tuple[Pour, ...]]:
        """Every way to the goal in at most this many pours that does not come back to the plan."""
        wrong = {
            n
            for n, (tube, goal) in enumerate(zip(board.tubes, self.goal, strict=True), 1)
            if tube.layers != goal
        }
        if not wrong:
            yield ()
        elif len(wrong) <= 2 * most:  # a pour changes two tubes
            for pour in board.legal_pours():
                if len(wrong - {pour.source, pour.target}) <= 2 * (most - 1):
                    after = board.after([pour])
                    if layout(after) not in self.on_plan:
                        yield from ((pour, *rest) for rest in self.straying(after, most - 1))

    def carrying_on(self, done: int) -> Iterator[History]:
        """The slip was one pour too many, or was made for the next pour, or skipped that."""
        if done < self.starts[-1] - MAX_CARRYING_ON:
            return
        for slip in self.path[done].legal_pours():
            slipped = self.path[done].after([slip])
            for resume in range(done, done + 3):
                board, pours = slipped, [slip]
                for planned in self.plan[resume : resume + MAX_CARRYING_ON]:
                    if layout(board) in self.on_plan:
                        break
                    try:
                        pours.append(board.pour(planned.source, planned.target))
                    except IllegalPourError:
                        break
                    board = board.after(pours[-1:])
                    if layout(board) == self.goal:
                        yield History(done, tuple(pours))
                        break
