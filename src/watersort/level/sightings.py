"""The legal pours that explain what the tubes look like. It knows the rules, and no pixels.

label   what a cell holds: a colour's name, "?", AIR or CURTAIN
sight   for each cell of a tube, bottom first, the labels that it may have, the likeliest first
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count, groupby, takewhile

from watersort.level.state import Layers, layers_of
from watersort.puzzle.board import HIDDEN, Board, Cell, IllegalPourError, Pour, Rules, Tube
from watersort.puzzle.counts import count_units, counts_add_up
from watersort.solver.hidden.cells import recoloured

AIR = ""
CURTAIN = "#"
NOT_COLOURS = (AIR, HIDDEN, CURTAIN)

Sight = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Explanation:
    """Pours from some position, after which each tube that they touch looks as it is seen."""

    start: int
    """Which of the positions that were tried they begin at."""
    pours: tuple[Pour, ...]
    positions: tuple[Board, ...]
    """The position before the pours, and after each."""
    unexplained: frozenset[int]
    """The indices of the tubes that still look otherwise."""
    uncovered: Mapping[Cell, str] = field(default_factory=dict)
    covers_gone: frozenset[int] = frozenset()
    """The indices of the tubes whose cover has gone."""

    @property
    def runs_moved(self) -> int:
        """The number of pours, where a run that moves unit by unit counts as one."""
        return len([*groupby((pour.source, pour.target) for pour in self.pours)])

    def cost(self, earlier_pours: int = 0) -> tuple[int, int]:
        """The lower is the better explanation: it fits more tubes or, failing that, needs fewer pours."""
        return len(self.unexplained), earlier_pours + len(self.pours)

    @property
    def is_possible(self) -> bool:
        """False if a pour follows the win, a cover has gone too early, or the counts cannot add up."""
        if any(position.is_solved for position in self.positions[:-1]):
            return False
        if not self.covers_gone:
            return True
        last = self.positions[-1]
        return all(last.is_open(index + 1) for index in self.covers_gone) and counts_add_up(last)


@dataclass(frozen=True)
class Consensus:
    """What all the shortest complete explanations agree on."""

    likeliest: Explanation
    starts: frozenset[int]
    """Where any of them begins."""
    passed: frozenset[Layers]
    """The positions that all of them pass through."""
    uncovered: Mapping[Cell, str]


def labels_of(tube: Tube) -> tuple[str, ...]:
    return (CURTAIN,) * tube.capacity if tube.covered else tube.layers + (AIR,) * tube.room


def sights_of(board: Board) -> list[Sight]:
    """A board as sights that leave no doubt."""
    return [tuple((label,) for label in labels_of(tube)) for tube in board.tubes]


def with_option(sight: Sight, label: str) -> Sight:
    """The sight, with this label as the least likely for each cell."""
    return tuple(options if label in options else (*options, label) for options in sight)


def as_seen(tube: Tube, sight: Sight) -> Tube | None:
    """The tube with whatever the sight uncovers in it, or None if it cannot look so."""
    if tube.covered and all(sight) and not any(CURTAIN in options for options in sight):
        tube = tube.with_layers(options[0] for options in sight if options[0] != AIR)
    labels = list(labels_of(tube))
    for level, (label, options) in enumerate(zip(labels_of(tube), sight, strict=True)):
        if label == HIDDEN and (label not in options or level == len(tube.layers) - 1):
            labels[level] = next((other for other in options if other not in NOT_COLOURS), CURTAIN)
        if labels[level] not in options:
            return None
    return tube.with_layers(labels[: len(tube.layers)]) if HIDDEN in tube.layers else tube


def arriving_pours(position: Board, sights: Sequence[Sight]) -> list[Pour]:
    """The pours whose colour shows in the target's first free cell.

    The cells below may be hidden, but must not show anything else: a tube that is raised looks fuller too.
    Nor may more cells show the colour than can hold it, as under a pop-up of that colour.
    """
    units, shown = count_units(position), Counter(seen[0] for sight in sights for seen in sight if seen)

    def has_arrived(pour: Pour) -> bool:
        layers, sight = position.tubes[pour.target - 1].layers, sights[pour.target - 1]
        below = zip(layers, sight, strict=False)
        is_in_place = all(not seen or layer in (HIDDEN, *seen) for layer, seen in below)
        adds_up = shown[pour.colour] <= units[pour.colour] + units[HIDDEN] + pour.units
        return is_in_place and adds_up and pour.colour in sight[len(layers)]

    unchanged = {index + 1 for index, tube in enumerate(position.tubes) if as_seen(tube, sights[index])}
    changed = (pour for pour in position.legal_pours() if unchanged.isdisjoint((pour.source, pour.target)))
    return list(filter(has_arrived, changed))


def explain(
    starts: Sequence[Board], sights: Sequence[Sight], effort: int, order: Sequence[int] = ()
) -> Explanation:
    """The few pours, from any of `starts`, that explain most of what is seen.

    At most `effort` positions are expanded. Tubes that are in motion stay unexplained. Between equal
    explanations the earlier start wins, and sources are tried in `order`.
    """
    search = _Search(starts, sights, order, frozenset())
    while effort > 0 and search.frontier and search.can_improve:
        effort -= search.expand()
    return _with_what_shows(search.best, sights)


def consensus(
    starts: Sequence[Board], board: Board, effort: int, excluded: Set[tuple[Cell, str]]
) -> Consensus | None:
    """Like `explain` for a whole picture, but it goes on to the other explanations that are as short.

    Here `effort` counts the positions reached, since hidden cells give each one many successors.
    No hidden cell is assumed to have a colour that is `excluded` for it.
    """
    sights = sights_of(board)
    search = _Search(starts, sights, (), excluded)
    while search.frontier and len(search.nodes) < effort:
        search.expand()
    if search.best.unexplained:
        return None
    fewest = len(search.best.pours)
    ends = [key for key, node in search.nodes.items() if not node.unexplained and len(node.pours) == fewest]

    @cache
    def history(key: _Key) -> tuple[frozenset[int], frozenset[Layers]]:
        """The starts of the shortest ways to a position, and the positions on all of them."""
        if not (ways := [history(parent) for parent in search.parents[key]]):
            return frozenset([search.nodes[key].start]), frozenset([key[0]])
        return _union(way[0] for way in ways), frozenset.intersection(*(way[1] for way in ways)) | {key[0]}

    uncovered = (frozenset(_with_what_shows(search.nodes[key], sights).uncovered.items()) for key in ends)
    return Consensus(
        _with_what_shows(search.best, sights),
        _union(history(key)[0] for key in ends),
        frozenset.intersection(*(history(key)[1] for key in ends)),
        dict(sorted(frozenset.intersection(*uncovered))),
    )


_Key = tuple[Layers, frozenset[tuple[Cell, str]]]
"""A position, and the hidden colours that were assumed on the way to it."""


class _Search:
    """Best-first search on the pours so far plus the tubes left to explain. Only changed tubes take part."""

    def __init__(
        self,
        starts: Sequence[Board],
        sights: Sequence[Sight],
        order: Sequence[int],
        excluded: Set[tuple[Cell, str]],
    ) -> None:
        self.sights, self._excluded = sights, excluded
        self.nodes: dict[_Key, Explanation] = {}
        self.parents: dict[_Key, list[_Key]] = {}
        self.frontier: list[tuple[int, int, _Key, Explanation]] = []
        self._tickets = count()
        self._floors = [_untouched_cells(sight) for sight in sights]
        self._most = Counter(label for sight in sights for options in sight for label in options)
        self._is_whole = all(map(all, sights))
        self._active: list[list[int]] = []
        roots = []
        for index, start in enumerate(starts):
            seen = [as_seen(tube, sight) for tube, sight in zip(start.tubes, sights, strict=True)]
            # A tube whose change is in doubt may take part too, as a pour changes two tubes at once.
            self._active.append(
                [
                    i
                    for i in order or range(len(sights))
                    if all(sights[i]) and (seen[i] != start.tubes[i] or max(map(len, sights[i])) > 1)
                ]
            )
            unexplained = frozenset(i for i, tube in enumerate(seen) if tube is None)
            roots.append(Explanation(index, (), (start,), unexplained))
            self._reach(roots[-1], None)
        self.best = min(roots, key=_rank)

    @property
    def can_improve(self) -> bool:
        return not self.best.unexplained.isdisjoint(self._active[self.best.start])

    def expand(self) -> bool:
        """Try the pours from the most promising position. False if that position is stale or pruned."""
        _, _, key, node = heapq.heappop(self.frontier)
        if self.nodes[key] is not node or not node.unexplained or self._is_too_long(node):
            return False
        for child in self._successors(node):
            if self._reach(child, key) and _rank(child) < _rank(self.best):
                touched = {number - 1 for pour in child.pours for number in (pour.source, pour.target)}
                if touched.isdisjoint(child.unexplained):
                    self.best = child
        return True

    def _is_too_long(self, node: Explanation) -> bool:
        fewest = len(node.pours) + (len(node.unexplained) + 1) // 2  # a pour changes two tubes
        return not self.best.unexplained and fewest > len(self.best.pours)

    def _reach(self, node: Explanation, parent: _Key | None) -> bool:
        """Note a way to a position. True if it is the shortest so far."""
        key = layers_of(node.positions[-1]), frozenset(node.uncovered.items())
        known = self.nodes.get(key)
        if known and len(known.pours) <= len(node.pours):
            if parent and len(known.pours) == len(node.pours):
                self.parents[key].append(parent)
            return False
        self.nodes[key], self.parents[key] = node, [parent] if parent else []
        heapq.heappush(
            self.frontier, (len(node.pours) + len(node.unexplained), next(self._tickets), key, node)
        )
        return True

    def _successors(self, node: Explanation) -> Iterator[Explanation]:
        board, active = node.positions[-1], self._active[node.start]
        targets = [index for index in active if board.tubes[index].room]
        # Try first the targets that are seen fuller than they are here; a pour by way of another is rarer.
        targets.sort(key=lambda index: self.sights[index][-board.tubes[index].room][:1] == (AIR,))
        for source in active:
            for target in targets:
                if source == target or node.unexplained.isdisjoint((source, target)):
                    continue
                for pour, after, assumed in self._pours(board, source, target):
                    wrong = {i for i in (source, target) if as_seen(after.tubes[i], self.sights[i]) is None}
                    yield Explanation(
                        node.start,
                        (*node.pours, pour),
                        (*node.positions, after),
                        node.unexplained - {source, target} | wrong,
                        {**node.uncovered, **assumed},
                    )

    def _pours(self, board: Board, source: int, target: int) -> Iterator[tuple[Pour, Board, dict[Cell, str]]]:
        """Each way that tipping one tube into another can come out, with the colours that it assumes."""
        giver, taker = board.tubes[source].layers, board.tubes[target].layers
        drains = board.rules is Rules.DRAIN
        if not giver or (taker and HIDDEN != giver[0 if drains else -1] != taker[-1] != HIDDEN):
            return
        for before, assumed in _assumptions(board, source, target, self.sights[target]):
            if not self._excluded.isdisjoint(assumed.items()):
                continue
            # Only as many units of a colour can have come out of hiding as may be in sight.
            colour = before.tubes[source].layers[-1]
            if assumed and self._is_whole and count_units(before)[colour] > self._most[colour]:
                continue
            with suppress(IllegalPourError):
                pour = before.pour(source + 1, target + 1)
                left = len(giver) - pour.units
                stayed = any(cell.tube == source + 1 and cell.level < left for cell in assumed)
                if (drains or left >= self._floors[source]) and not stayed:
                    yield pour, before.after([pour]), assumed


def _rank(node: Explanation) -> tuple[int, int, int]:
    return *node.cost(), node.start


def _union(sets: Iterator[frozenset[int]]) -> frozenset[int]:
    return frozenset[int]().union(*sets)


def _untouched_cells(sight: Sight) -> int:
    """How many of a tube's lowest units surely never left it: a pour lands only on its own colour."""
    if any(len(options) != 1 for options in sight):
        return 0
    layers = [label for (label,) in sight if label != AIR]
    return max(
        (level + 1 for level in range(1, len(layers)) if layers[level] != layers[level - 1]), default=0
    )


def _assumptions(
    board: Board, source: int, target: int, sight: Sight
) -> Iterator[tuple[Board, dict[Cell, str]]]:
    """The board with a colour in the hidden cells that a pour lands on or takes along, the fewest first."""
    giver, taker = board.tubes[source], board.tubes[target]
    lands_on_hidden = taker.layers[-1:] == (HIDDEN,)
    if board.rules is Rules.DRAIN or not (lands_on_hidden or HIDDEN in giver.layers):
        yield board, {}
        return
    colours = giver.layers[-1:] if giver.run else taker.layers[-1:] if taker.run else sight[len(taker.layers)]
    under = [Cell(source + 1, level) for level in reversed(range(len(giver.layers) - giver.run))]
    hidden = list(takewhile(lambda cell: giver.layers[cell.level] == HIDDEN, under))
    landing = [Cell(target + 1, len(taker.layers) - 1)] * lands_on_hidden
    for colour in (colour for colour in colours if colour not in NOT_COLOURS):
        for units in range(not giver.run, len(hidden) + 1):
            assumed = dict.fromkeys(landing + hidden[:units], colour)
            yield (recoloured(board, assumed) if assumed else board), assumed


def _with_what_shows(node: Explanation, sights: Sequence[Sight]) -> Explanation:
    """With the cells that have come into sight filled in, in the last position."""
    last = node.positions[-1]
    tubes = tuple(as_seen(tube, sight) or tube for tube, sight in zip(last.tubes, sights, strict=True))
    uncovered = {
        Cell(number, level): now
        for number, (old, new) in enumerate(zip(last.tubes, tubes, strict=True), 1)
        for level, (was, now) in enumerate(zip(old.layers, new.layers, strict=False))
        if was != now
    }
    gone = frozenset(index for index, tube in enumerate(tubes) if tube.covered != last.tubes[index].covered)
    positions = (*node.positions[:-1], replace(last, tubes=tubes))
    return replace(node, positions=positions, uncovered={**node.uncovered, **uncovered}, covers_gone=gone)
