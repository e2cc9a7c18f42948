"""Matching a picture's colours to the level's. Each picture names its colours afresh."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain, count
from math import dist, hypot, inf

from watersort.formats.names import colours_for
from watersort.formats.serial import named_colours
from watersort.formats.vocabulary import is_colour_name
from watersort.level.state import Source, State, is_picture, units_in_sight
from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.errors import OtherLevelError
from watersort.solver.hidden.cells import hidden_cells, possible_colours

SAME_LIQUID = 20
"""An RGB distance above one liquid's variation between screenshots, and below that between two liquids."""
OTHER_LIQUID = 60
"""In RGB: colours further apart are different liquids, if the two pictures share most of their palette."""
MIN_REPEATED_PAIRS = 3
"""Typed names are overruled only if this many units confirm pairs of colours that other units gave."""

# The weight of each kind of evidence for a pair. Any of them outweighs the distance in RGB, which is at most
# 442 and only breaks ties.
SAME_TYPED_NAME = 200_000
SAME_LOOK = 100_000
SAME_READ_NAME = 2_500
SAME_CELL = 1_000
MUST_SHOW = 500
TIE_BREAK = 2
"""For each shared cell, between colours that look alike and differ only by an icon."""

Pair = tuple[str, str]
"""The picture's name for a colour, and the level's."""


def match_colours(costs: Mapping[Pair, float], limit: float) -> dict[str, str]:
    """The one-to-one pairs of least total cost. To leave a colour unpaired costs `limit`."""
    gains = {pair: limit - cost for pair, cost in costs.items() if cost <= limit}
    favourites = dict(sorted(gains, key=gains.__getitem__))
    if len(set(favourites.values())) == len(favourites):  # no contest, so SciPy need not be loaded
        return favourites
    from scipy.optimize import linear_sum_assignment

    theirs, ours = list(favourites), sorted({our for _, our in gains})
    table = [[gains.get((their, our), 0) for our in ours] for their in theirs]
    pairs = ((theirs[row], ours[col]) for row, col in zip(*linear_sum_assignment(table, True), strict=True))
    return dict(pair for pair in pairs if pair in gains)


def unused_name(name: str, taken: Collection[str]) -> str:
    choices = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(choice for choice in choices if choice not in taken)


def renamed(board: Board, names: Mapping[str, str]) -> Board:
    tubes = (
        replace(
            tube,
            layers=tuple(names.get(name, name) for name in tube.layers),
            opens_with=tube.opens_with and names.get(tube.opens_with, tube.opens_with),
            only=tube.only and names.get(tube.only, tube.only),
        )
        for tube in board.tubes
    )
    colours = {names.get(name, name): look for name, look in looks_of(board).items()}
    return replace(board, tubes=tuple(tubes), colours=colours)


def looks_of(board: Board) -> dict[str, str]:
    """The look of each colour that the board uses, made up if it gives none."""
    used = named_colours(board.tubes)
    made_up = colours_for(used) if any(name not in board.colours for name in used) else {}
    return {name: board.colours.get(name) or made_up[name] for name in used}


def in_level_names(
    state: State, shot: Board, sure: Iterable[Pair], likely: Iterable[Pair]
) -> tuple[State, Board]:
    """`shot` in the level's names, and the state with the looks that it shows.

    `sure` and `likely` have a pair for each unit that the two certainly, or probably, share.
    Raises OtherLevelError if the sure pairs disagree.
    """
    match = _Match(state, shot, sure, likely)
    names = match.names | match.assigned()
    unsure = match.unsure_answers(names)
    taken = {*state.dealt.colours, *match.ours}
    for their in match.theirs:
        if their not in names:
            names[their] = unused_name(their, taken)
            taken.add(names[their])
    shot = renamed(shot, names)

    looks, pictured = {**shot.colours, **match.ours, **state.dealt.colours}, state.pictured
    if is_picture(shot):
        looks |= {name: look for name, look in shot.colours.items() if name not in pictured}
        pictured |= {our for their, our in names.items() if match.is_certain(their, our)}
    state = replace(state, dealt=replace(state.dealt, colours=looks), pictured=pictured)
    facts = (fact._replace(source=Source.INFERRED) if fact.colour in unsure else fact for fact in state.facts)
    return state.believing(facts, state.opened), replace(shot, colours=looks)


class _Match:
    """The evidence for each pair of colours. `names` has the pairs that are beyond doubt."""

    def __init__(self, state: State, shot: Board, sure: Iterable[Pair], likely: Iterable[Pair]) -> None:
        deal, self.theirs = state.deal(), looks_of(shot)
        self.is_typed = self.theirs == colours_for(self.theirs)
        self.ours = looks_of(state.with_inferred(deal)) | looks_of(state.position)
        self.ours |= {name: state.dealt.colours[name] for name in sorted(state.pictured)}
        self.gaps = {
            (their, our): dist(bytes.fromhex(look[1:]), bytes.fromhex(other[1:]))
            for their, look in self.theirs.items()
            for our, other in self.ours.items()
        }
        units = [pair for pair in sure if HIDDEN not in pair]
        pairs = set(units)
        self.names = dict(sorted(pairs))
        if not len(pairs) == len(self.names) == len(set(self.names.values())):
            raise OtherLevelError("its layers lie in another order")
        self.votes = Counter(likely)

        self.pictured = state.pictured if is_picture(shot) else frozenset()
        near = (pair for pair, gap in self.gaps.items() if gap <= SAME_LIQUID)
        self.alike = {their for their, our in near if our in self.pictured}
        self.same_palette = 2 * len(self.alike) >= max(min(len(self.theirs), len(self.pictured)), 1)
        # With few repeated pairs another level may match by chance, so no typed name may stand for another.
        may_be_chance = self.is_typed and not state.pictured and len(units) - len(pairs) < MIN_REPEATED_PAIRS
        if any(self._is_ruled_out(pair) or (may_be_chance and self._is_swapped(pair)) for pair in pairs):
            raise OtherLevelError("it has other colours in the same places")
        # Typed boards have made-up looks and read names vary: trust each only if most sure pairs agree.
        self.looks_agree = _at_least_half([our == self._nearest(their) for their, our in pairs])
        self.names_agree = _at_least_half([their == our for their, our in pairs])
        # A photo shifts every colour, so allow as much as the sure pairs have shifted.
        shifts = [self.gaps[pair] for pair in pairs if pair[1] in self.pictured]
        self.tolerance = min(max([SAME_LIQUID, *shifts]), OTHER_LIQUID if self.same_palette else inf)

        seen = {*named_colours(state.deal([Source.SEEN]).tubes), *state.colours([Source.SEEN]).values()}
        self.only_typed = {answer for answer in self.ours if answer not in seen | state.pictured}
        hides_only_veiled = hidden_cells(shot) <= state.veiled
        self.must_show = set(units_in_sight(deal, shot).values() if hides_only_veiled else ())
        self.allows_new = None in possible_colours(deal)

    def assigned(self) -> dict[str, str]:
        costs = {}
        for pair, gap in self.gaps.items():
            if pair[0] in self.names or pair[1] in self.names.values() or self._is_ruled_out(pair):
                continue
            must_pair = pair[1] in self.must_show or not self.allows_new
            costs[pair] = gap - self._evidence(pair) - MUST_SHOW * must_pair
        return match_colours({pair: cost for pair, cost in costs.items() if cost < 0}, 0)

    def is_certain(self, their: str, our: str) -> bool:
        return (
            their in self.names
            or our not in self.ours
            or our in self.only_typed
            or self._is_same_look((their, our))
        )

    def unsure_answers(self, names: Mapping[str, str]) -> Collection[str]:
        """The colours that only the player has named, and that may or may not be one of the picture's."""
        proven = {
            their: our for their, our in names.items() if their in self.names or self._evidence((their, our))
        }
        strangers = self.theirs.keys() - proven.keys()
        unsure = self.only_typed - set(proven.values())
        is_forced = len(strangers) == len(unsure) == 1 and not self.allows_new and strangers <= names.keys()
        return unsure if strangers and not is_forced else ()

    def _evidence(self, pair: Pair) -> int:
        their, our = pair
        evidence = (SAME_LOOK + TIE_BREAK * self.votes[pair]) * self._is_same_look(pair)
        if not (self.looks_agree and our in self.pictured):
            evidence += SAME_CELL * self.votes[pair]
            if their == our and self.names_agree:
                evidence += SAME_TYPED_NAME if self.is_typed else SAME_READ_NAME
        return evidence

    def _is_same_look(self, pair: Pair) -> bool:
        return self.looks_agree and self.gaps[pair] <= self.tolerance and pair[1] not in self.only_typed

    def _is_ruled_out(self, pair: Pair) -> bool:
        """Whether the looks are too far apart. Shading excuses that, unless another known colour matches."""
        their, our = pair
        if not (self.same_palette and our in self.pictured and self.gaps[pair] > OTHER_LIQUID):
            return False
        return their in self.alike or _gap_in_same_light(self.theirs[their], self.ours[our]) > SAME_LIQUID

    def _is_swapped(self, pair: Pair) -> bool:
        """Whether a typed colour would have to be another, although the level has one of its own name."""
        their, our = pair
        return their != our and their in self.ours and is_colour_name(their) and is_colour_name(our)

    def _nearest(self, their: str) -> str:
        return min(self.ours, key=lambda our: self.gaps[their, our])


def _gap_in_same_light(look: str, other: str) -> float:
    """The distance in RGB once the darker colour is made as bright as the other."""
    dark, bright = sorted((bytes.fromhex(look[1:]), bytes.fromhex(other[1:])), key=sum)
    gain = hypot(*bright) / (hypot(*dark) or 1)
    return dist([gain * value for value in dark], bright)


def _at_least_half(findings: Collection[bool]) -> bool:
    return 2 * sum(findings) >= len(findings)
