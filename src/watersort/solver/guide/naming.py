"""Matching a screenshot's colours to the level's. Each screenshot names its colours afresh."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from math import dist

from watersort.formats.names import colours_for
from watersort.puzzle.board import HIDDEN, Board, Cell
from watersort.puzzle.counts import count_units
from watersort.puzzle.errors import InputError, OtherLevelError
from watersort.puzzle.keys import key_colours
from watersort.solver.guide.memory import Memory
from watersort.solver.hidden.cells import contents, hidden_cells, possible_colours

SAME_LIQUID = 20
"""In RGB: more than two screenshots of one liquid differ by, and less than a game's two closest liquids."""
OTHER_LIQUID = 60
"""More than one liquid differs by in two pictures that show most liquids alike."""

Pairs = Iterable[tuple[str, str]]
"""The screenshot's name and the level's name, for each unit that both show."""


def in_level_names(memory: Memory, shot: Board, sure: Pairs, likely: Pairs) -> tuple[Memory, Board]:
    """`shot` in the level's names, and the memory with the looks that it shows.

    The evidence, strongest first: the `sure` pairs, the signs on covers, the looks, the `likely` pairs, and
    the names. Raises OtherLevelError if the sure pairs disagree.
    """
    match = _Match(memory, shot, sure)
    for ours, theirs in zip(memory.first.tubes, shot.tubes, strict=True):
        if ours.opens_with and theirs.opens_with:
            match.pair(theirs.opens_with, ours.opens_with)
    match.pair_by_looks()
    for (their, our), _ in Counter(likely).most_common():
        if HIDDEN not in (their, our) and not (match.looks_agree and our in memory.pictured):
            match.pair(their, our)
    for name in match.theirs.keys() & match.ours.keys() - memory.pictured:
        match.pair(name, name)
    match.pair_the_rest()

    names = match.names
    for their in match.theirs:
        if their not in names:
            choices = chain([their], (f"{their}-{number}" for number in count(2)))
            names[their] = next(name for name in choices if name not in (*match.ours, *names.values()))
    palette = match.ours | {names[their]: look for their, look in match.theirs.items()}
    tubes = (
        replace(
            tube,
            layers=tuple(names.get(name, name) for name in tube.layers),
            opens_with=names.get(tube.opens_with or ""),
        )
        for tube in shot.tubes
    )
    memory = replace(memory.with_palette(palette), pictured=memory.pictured.union(names.values()))
    return memory, replace(shot, tubes=tuple(tubes), colours=palette)


def changed_looks(before: Memory, after: Memory) -> int:
    """How many of the level's colours a screenshot has given quite another look."""
    old, new = before.board.colours, after.board.colours
    return sum(_gap(old[name], new[name]) > SAME_LIQUID for name in old.keys() & new.keys() - _typed(before))


def pairs_at(
    theirs: Mapping[Cell, str], ours: Mapping[Cell, str], cells: Iterable[Cell]
) -> list[tuple[str, str]]:
    return [(theirs[cell], ours[cell]) for cell in cells if cell in theirs and cell in ours]


class _Match:
    """`names` gives our name for each of theirs that has been paired."""

    def __init__(self, memory: Memory, shot: Board, sure: Pairs) -> None:
        self.memory, self.shot = memory, shot
        self.ours, self.theirs = _palette(memory.first) | _palette(memory.board), _palette(shot)
        self.gaps = {
            (their, our): _gap(self.theirs[their], self.ours[our])
            for their in self.theirs
            for our in self.ours
        }
        pairs = {pair for pair in sure if HIDDEN not in pair}
        self.names = dict(pairs)
        if not len(pairs) == len(self.names) == len(set(self.names.values())):
            raise OtherLevelError("its layers lie in another order")
        # Typed boards have made-up looks, which may or may not follow the real ones.
        nearest = {their: min(self.ours, key=lambda our: self.gaps[their, our]) for their in self.names}
        others = [their for their, our in pairs if nearest[their] != our]
        self.looks_agree = 2 * len(others) <= len(pairs)
        if shot.tubes[0].box and self._shows_other_liquids():
            raise OtherLevelError("it has other colours in the same places")
        first = contents(memory.first)
        self.trusted = {cell: colour for cell, colour in first.items() if cell not in memory.told}
        self.typed = _typed(memory)

    def _shows_other_liquids(self) -> bool:
        """Whether the two pictures show liquids alike, as two screenshots do, yet a pair is far apart."""
        pictured = self.memory.pictured & self.ours.keys()
        alike = [
            their for their in self.theirs if any(self.gaps[their, our] <= SAME_LIQUID for our in pictured)
        ]
        gaps = [self.gaps[their, our] for their, our in self.names.items() if our in pictured]
        return 2 * len(alike) >= min(len(self.theirs), len(pictured)) and max(gaps, default=0) > OTHER_LIQUID

    def pair(self, their: str, our: str) -> None:
        if their not in self.names and our not in self.names.values():
            self.names[their] = our

    def pair_by_looks(self) -> None:
        """A photo shifts every colour, so allow as much as the pairs so far have shifted."""
        shifts = [self.gaps[pair] for pair in self.names.items() if pair[1] in self.memory.pictured]
        allowed = max([SAME_LIQUID, *shifts])
        for their, our in self._unpaired():
            if self.looks_agree and self.gaps[their, our] <= allowed and our not in self.typed:
                self.pair(their, our)

    def pair_the_rest(self) -> None:
        """By the nearest looks, where the counts leave no room for a new colour or ours is bound to show."""
        memory, hidden = self.memory, hidden_cells(self.shot)
        may_be_new = None in possible_colours(memory.first)
        covered = {number for number, tube in enumerate(self.shot.tubes, 1) if tube.covered}
        showing = {cell for cell in contents(memory.first) if cell not in hidden and cell.tube not in covered}
        bound = {self.trusted[cell] for cell in showing - memory.told if hidden <= memory.first_veiled}
        uncovered = {colour for cell, colour in contents(memory.first).items() if cell in showing}
        unseen = self.typed - uncovered - set(self.names.values())
        for their, our in self._unpaired():
            if our not in self.typed and (our in bound or not (may_be_new or unseen)):
                self.pair(their, our)
        ruled_out = memory.pictured if self.looks_agree else frozenset()
        left = [pair for pair in self._unpaired() if pair[1] not in ruled_out]
        if len(left) == 1 and not may_be_new:
            self.pair(*left.pop())
        for their, our in left:
            if our in unseen:
                raise InputError(
                    f"the screenshot's {their} may or may not be your {our}; give the colour yourself"
                )

    def _unpaired(self) -> Iterator[tuple[str, str]]:
        """The pairs that could still be made, the most alike first."""
        for their, our in sorted(self.gaps, key=lambda pair: (self.gaps[pair], pair)):
            if their not in self.names and our not in self.names.values():
                yield their, our


def _typed(memory: Memory) -> set[str]:
    """The colours that only answers have named."""
    first = contents(memory.first)
    trusted = {colour for cell, colour in first.items() if cell not in memory.told}
    return {first[cell] for cell in memory.told} - trusted - memory.pictured


def _gap(look: str, other: str) -> float:
    return dist(bytes.fromhex(look[1:]), bytes.fromhex(other[1:]))


def _palette(board: Board) -> dict[str, str]:
    used = [name for name in (*count_units(board), *key_colours(board)) if name != HIDDEN]
    made_up = colours_for(used) if any(name not in board.colours for name in used) else {}
    return {name: board.colours.get(name) or made_up[name] for name in used}
