"""The legal pours that explain what the tubes look like. It knows the rules, and no pixels.

label   what a cell holds: a colour's name, "?", AIR or CURTAIN
sight   for each cell of a tube, bottom first, the labels that it may have, the likeliest first
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from watersort.puzzle.board import HIDDEN, Board, Cell, IllegalPourError, Pour, Rules, Tube

AIR = ""
CURTAIN = "#"

Sight = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Explanation:
    """Pours from some position, after which each tube that they touch looks as it is seen."""

    pours: tuple[Pour, ...]
    positions: tuple[Board, ...]
    """The position before the pours, and after each."""
    unexplained: frozenset[int]
    """The indices of the tubes that still look otherwise."""
    uncovered: Mapping[Cell, str] = field(default_factory=dict)


def labels_of(tube: Tube) -> tuple[str, ...]:
    return (CURTAIN,) * tube.capacity if tube.covered else tube.layers + (AIR,) * tube.room


def sights_of(board: Board) -> list[Sight]:
    """A board as sights that leave no doubt."""
    return [tuple((label,) for label in labels_of(tube)) for tube in board.tubes]


def as_seen(tube: Tube, sight: Sight) -> Tube | None:
    """The tube with whatever the sight uncovers in it, or None if it cannot look so."""
    if tube.covered and all(sight) and not any(CURTAIN in options for options in sight):
        labels = [options[0] for options in sight]
        tube = replace(tube, covered=False, layers=tuple(label for label in labels if label != AIR))
    labels = list(labels_of(tube))
    for level, (label, options) in enumerate(zip(labels_of(tube), sight, strict=True)):
        if label == HIDDEN and (label not in options or level == len(tube.layers) - 1):
            labels[level] = next((other for other in options if other not in (AIR, HIDDEN, CURTAIN)), CURTAIN)
        if labels[level] not in options:
            return None
    return tube.with_layers(tuple(labels[: len(tube.layers)])) if HIDDEN in tube.layers else tube


def explain(start: Board, sights: Sequence[Sight], order: Sequence[int], effort: int) -> Explanation:
    """The few pours that explain most of what is seen, by best-first search over `effort` positions.

    Tubes that are in motion stay unexplained. Between equal explanations, sources are tried in `order`.
    """
    seen = [as_seen(tube, sight) for tube, sight in zip(start.tubes, sights, strict=True)]
    best = Explanation((), (start,), frozenset(index for index, tube in enumerate(seen) if tube is None))
    # A tube whose change is in doubt may take part too, as a pour changes two tubes at once.
    active = [
        index
        for index in order
        if all(sights[index]) and (seen[index] != start.tubes[index] or max(map(len, sights[index])) > 1)
    ]
    ticket = count()
    frontier, visited = [(0, next(ticket), best)], {start.tubes}
    while frontier and effort and best.unexplained.intersection(active):
        effort -= 1
        for node in _successors(heapq.heappop(frontier)[2], sights, active):
            if node.positions[-1].tubes in visited:
                continue
            visited.add(node.positions[-1].tubes)
            heapq.heappush(frontier, (len(node.pours) + len(node.unexplained), next(ticket), node))
            touched = {number - 1 for pour in node.pours for number in (pour.source, pour.target)}
            if not touched & node.unexplained and len(node.unexplained) < len(best.unexplained):
                best = node
    return _with_what_shows(best, sights)


def _successors(node: Explanation, sights: Sequence[Sight], active: list[int]) -> Iterator[Explanation]:
    for source in active:
        for target in active:
            if source == target or node.unexplained.isdisjoint((source, target)):
                continue
            for before, assumed in _assumptions(node.positions[-1], source, target, sights[target]):
                with suppress(IllegalPourError):
                    pour = before.pour(source + 1, target + 1)
                    after = before.after([pour])
                    if any(cell.level < len(after.tubes[source].layers) for cell in assumed):
                        continue
                    wrong = {i for i in (source, target) if as_seen(after.tubes[i], sights[i]) is None}
                    yield Explanation(
                        (*node.pours, pour),
                        (*node.positions, after),
                        node.unexplained - {source, target} | wrong,
                        {**node.uncovered, **assumed},
                    )


def _assumptions(
    board: Board, source: int, target: int, sight: Sight
) -> Iterator[tuple[Board, dict[Cell, str]]]:
    """The board as it is, and then with colours in the hidden cells that could go along with this pour."""
    yield board, {}
    giver, height = board.tubes[source], len(board.tubes[target].layers)
    if HIDDEN not in giver.layers or height == len(sight) or board.rules is Rules.DRAIN:
        return
    colours = giver.layers[-1:] if giver.run else board.tubes[target].layers[-1:] or sight[height]
    for colour in (colour for colour in colours if colour not in (AIR, HIDDEN, CURTAIN)):
        assumed: dict[Cell, str] = {}
        for level in reversed(range(len(giver.layers) - giver.run)):
            if giver.layers[level] != HIDDEN:
                break
            assumed = {**assumed, Cell(source + 1, level): colour}
            tube = giver.with_layers(giver.layers[:level] + (colour,) * (len(giver.layers) - level))
            yield replace(board, tubes=(*board.tubes[:source], tube, *board.tubes[source + 1 :])), assumed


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
    positions = (*node.positions[:-1], replace(last, tubes=tubes))
    return replace(node, positions=positions, uncovered={**node.uncovered, **uncovered})
