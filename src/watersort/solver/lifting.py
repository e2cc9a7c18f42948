"""Playing a dig's lifts as real pours, by a greedy heuristic.

With equal tubes and split pours allowed this always works: see `digging`. Otherwise it may get stuck.
"""

from collections.abc import Iterable, Iterator

from watersort.puzzle.board import Board, Pour, Rules


def play_lifts(board: Board, numbers: Iterable[int]) -> list[Pour] | None:
    """The pours that take the top run off each of these tubes in turn, or None if they get stuck."""
    player = _Player(board)
    return player.pours if all(map(player.lift, numbers)) else None


def play_to_the_end(board: Board, numbers: Iterable[int]) -> list[Pour] | None:
    """Likewise for lifts that leave only jars, which are then poured together to finish the board."""
    player = _Player(board)
    if not all(map(player.lift, numbers)):
        return None
    while player.empty_a_jar():
        pass
    return player.pours if player.board.is_solved else None


class _Player:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.pours: list[Pour] = []

    def lift(self, number: int) -> bool:
        tube = self.board.tubes[number - 1]
        floor = len(tube.layers) - tube.run
        while len(self.board.tubes[number - 1].layers) > floor:
            # Prefer a pour that moves the whole run: a split one always costs a further pour.
            alike, empty = list(self._alike(number)), list(self._empty())
            if not (
                self._pour(number, alike + empty, split=False)
                or (not empty and self.empty_a_jar(sparing=number))
                or self._pour(number, alike + empty[::-1], split=True)
            ):
                return False
        return True

    def empty_a_jar(self, sparing: int = 0) -> bool:
        """Empty a part-full jar into other tubes with its colour on top, in one pour if possible."""
        tubes, choices = self.board.tubes, []
        for number, tube in enumerate(tubes, 1):
            if tube.room and 0 < tube.run == len(tube.layers):
                takers = [other for other in self._alike(number) if other != sparing]
                rooms = [tubes[other - 1].room for other in takers]
                if sum(rooms) >= tube.run and not (self.board.whole_pours and max(rooms) < tube.run):
                    choices.append((max(rooms) < tube.run, tube.run, number, takers))
        if not choices:
            return False
        *_, number, takers = min(choices)
        while self.board.tubes[number - 1].layers:
            if not self._pour(number, takers, split=False):
                self._pour(number, takers, split=True)
        return True

    def _alike(self, number: int) -> Iterator[int]:
        """The other tubes that have room and show this one's colour: jars first, where it may stay."""
        top = self.board.tubes[number - 1].layers[-1:]
        tubes = [
            (tube.run < len(tube.layers), tube.room, other)
            for other, tube in enumerate(self.board.tubes, 1)
            if other != number and tube.layers[-1:] == top and tube.room
        ]
        return (other for *_, other in sorted(tubes))

    def _empty(self) -> Iterator[int]:
        """The empty tubes, smallest first."""
        tubes = [(tube.room, number) for number, tube in enumerate(self.board.tubes, 1) if not tube.layers]
        return (number for _, number in sorted(tubes))

    def _pour(self, source: int, targets: list[int], *, split: bool) -> bool:
        """Pour into the first target that can take the whole run or, with `split`, any of it."""
        may_split = split and not (self.board.whole_pours and self.board.rules is Rules.WATER)
        least = 1 if may_split else self.board.tubes[source - 1].run
        for target in targets:
            if self.board.tubes[target - 1].room >= least:
                self.pours.append(self.board.pour(source, target))
                self.board = self.board.after(self.pours[-1:])
                return True
        return False
