"""A coarse view of a level that keeps only how deep each tube has been dug.

floor     the lowest cell of a tube's top run, when another colour lies under it
jar       a tube with no floor: it is empty, or holds one colour
loose     the units above floors and in jars; pours can move them about without changing any floor
spare     for a colour, the cells above its floors less its loose units. Any deficit must go in jars
lift      emptying a tube down to its floor, which lays bare the next run
dig       the floors, with the spare of each colour and the number of jars that no colour needs

A lift needs enough jars for every colour's deficit once the tube's own cells are given up. Every play that
finishes a board lifts all its floors in some order, so when no order works, the board is unsolvable. That
holds under all rules, as each jar counts as the largest tube. With equal tubes and split pours allowed, any
order that works can also be played. Digs are cheap, but say nothing of how many pours a plan takes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.counts import count_units

UNKNOWN = -1
"""The colour of a hidden cell."""

JAR_WORTH = 3
"""In choosing a lift, a free jar counts for as much as digging this many cells deeper."""


@dataclass(slots=True)
class Dig:
    floors: tuple[int, ...]
    """As cell numbers, in the order of the tubes. They determine `spare` and `free`, so they are the key."""
    spare: list[int]
    free: int
    before: "Dig | None" = None
    lifted: int = 0
    """The floor whose lift led here from `before`."""


class DigSpace:
    """The digs of one board. Its cells are numbered tube by tube, bottom first."""

    def __init__(self, board: Board) -> None:
        counts = count_units(board)
        counts.pop(HIDDEN, 0)
        numbers = {name: number for number, name in enumerate(counts)}
        self.colours = [numbers.get(name, UNKNOWN) for tube in board.tubes for name in tube.layers]
        """Each cell's colour. A caller may fill in the unknown ones, up to one colour a tube."""
        self.tubes = [number for number, tube in enumerate(board.tubes, 1) for _ in tube.layers]
        self.levels = [level for tube in board.tubes for level in range(len(tube.layers))]
        self.spans = [tube.capacity - level for tube in board.tubes for level in range(len(tube.layers))]
        """For each cell, how many there are from it to the tube's mouth."""
        cells, jar = sum(tube.capacity for tube in board.tubes), board.largest
        self.jars = [0] * (cells + 1) + [-(spare // jar) for spare in range(-cells, 0)]
        """The jars that a colour needs, by its spare. A negative spare counts from the end."""

        floors, spare, free, end = [], [0] * len(board.tubes), len(board.tubes), 0
        for tube in board.tubes:
            end += len(tube.layers)
            if tube.run < len(tube.layers):
                floors.append(end - tube.run)
                spare[self.colours[end - 1]] += tube.room
                free -= 1
            elif tube.layers:
                spare[self.colours[end - 1]] -= tube.run
        self.start = Dig(tuple(floors), spare, free - sum(self.jars[units] for units in spare))

    def lifts(self, dig: Dig) -> list[int]:
        """The floors that can be lifted."""
        spare, free, colours, spans, jars = dig.spare, dig.free, self.colours, self.spans, self.jars
        return [
            floor
            for floor in dig.floors
            if jars[(units := spare[colours[floor]]) - spans[floor]] - jars[units] <= free
        ]

    def lift(self, dig: Dig, floor: int) -> Dig:
        """The dig after a lift. If that lays bare an unknown cell, the tube takes no further part."""
        colours, levels, jars = self.colours, self.levels, self.jars
        floors, spare, colour = list(dig.floors), dig.spare[:], colours[floor]
        free = dig.free + jars[spare[colour]]
        spare[colour] -= self.spans[floor]
        free -= jars[spare[colour]]

        foot = floor - 1
        colour = colours[foot]
        if colour == UNKNOWN:
            floors.remove(floor)
            return Dig(tuple(floors), spare, free, dig, floor)
        while levels[foot] and colours[foot - 1] == colour:
            foot -= 1
        free += jars[spare[colour]]
        if levels[foot]:
            floors[floors.index(floor)] = foot
            spare[colour] += self.spans[floor]
        else:
            floors.remove(floor)
            spare[colour] -= floor - foot
            free += 1
        return Dig(tuple(floors), spare, free - jars[spare[colour]], dig, floor)

    def descend(self, start: Dig) -> Iterator[Dig]:
        """Every dig that can be reached, depth-first, taking first the lifts that free jars and dig deep."""
        seen, stack = {start.floors}, [start]
        while stack:
            dig = stack.pop()
            yield dig
            onward = [self.lift(dig, floor) for floor in self.lifts(dig)]
            onward.sort(key=self.promise)
            for after in onward:
                if after.floors not in seen:
                    seen.add(after.floors)
                    stack.append(after)

    def promise(self, dig: Dig) -> int:
        """How good the last lift looks. A deep one leaves much room, and is near to freeing its tube."""
        return JAR_WORTH * dig.free - self.levels[dig.lifted]

    def tubes_lifted(self, dig: Dig) -> list[int]:
        """The number of the tube of each lift on the way to this dig."""
        tubes = []
        while dig.before:
            tubes.append(self.tubes[dig.lifted])
            dig = dig.before
        return tubes[::-1]
