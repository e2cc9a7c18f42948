"""Breadth-first search with no pruning, and small boards of every kind to compare with it."""

from dataclasses import replace
from itertools import permutations
from random import Random

from hypothesis import strategies as st

from watersort import HIDDEN, Board, Rules, Tube


def plain_pours(position, rules, whole_pours):
    """Each (position after, is split), where a position is a sorted tuple of (capacity, layers)."""
    for i, j in permutations(range(len(position)), 2):
        (size, source), (capacity, target) = position[i], position[j]
        top = source[-1:]
        if top in ((), (HIDDEN,)) or target[-1:] not in ((), top) or len(target) == capacity:
            continue
        while source[-1:] == top and len(target) < capacity:
            source, target = source[:-1], target + top
            if rules is Rules.BALLS:
                break
        split = rules is Rules.WATER and source[-1:] == top
        if not (split and whole_pours):
            after = list(position)
            after[i], after[j] = (size, source), (capacity, target)
            yield tuple(sorted(after)), split


def is_finished(position):
    return all(not layers or layers == layers[:1] * capacity for capacity, layers in position)


def is_uncovered(position):
    return any(layers[-1:] == (HIDDEN,) for _, layers in position)


def breadth_first(board, whole_pours=False, goal=is_finished):
    """The fewest pours to the goal and the fewest splits among such plans, or None."""
    start = tuple(sorted((tube.capacity, tube.layers) for tube in board.tubes))
    seen, front, pours = {start}, {start: 0}, 0
    while front:
        if ends := [splits for position, splits in front.items() if goal(position)]:
            return pours, min(ends)
        onward = {}
        for position, splits in front.items():
            for after, split in plain_pours(position, board.rules, whole_pours):
                if after not in seen:
                    onward[after] = min(splits + split, onward.get(after, splits + 1))
        seen.update(onward)
        front, pours = onward, pours + 1
    return None


def shuffled(random, homes, spare, rules):
    """`homes` is each finished tube's (colour, capacity), and `spare` the capacities of the other tubes."""
    units = [colour for colour, capacity in homes for _ in range(capacity)]
    capacities = [capacity for _, capacity in homes] + spare
    cells = [index for index, capacity in enumerate(capacities) for _ in range(capacity)]
    random.shuffle(units)
    if random.random() < 0.6:  # the middle of a game
        random.shuffle(cells)
    layers = [[] for _ in capacities]
    for index, unit in zip(cells, units, strict=False):
        layers[index].append(unit)
    return Board(tuple(map(Tube, capacities, map(tuple, layers))), rules)


@st.composite
def small_boards(draw, *, equal=None, shared=None, rules=None):
    """`equal`: one capacity for all tubes. `shared`: a colour may fill several. None draws either."""
    equal, shared = (draw(st.booleans()) if flag is None else flag for flag in (equal, shared))
    rules = rules or draw(st.sampled_from(Rules))
    random = Random(draw(st.integers(0, 2**32)))
    size = random.choice([2, 3, 3, 4, 4, 5])
    filled = random.randint(2, {2: 5, 3: 4, 4: 3, 5: 3}[size])
    spare = random.choice([1, 1, 2]) if filled * size < 12 else 1
    capacities = [size if equal else random.randint(1, size + 1) for _ in range(filled + spare)]
    colours = ["a", "b", *(random.choice("abc") for _ in range(3))] if shared else "abcde"
    return shuffled(random, list(zip(colours, capacities[:filled], strict=False)), capacities[filled:], rules)


@st.composite
def veiled_boards(draw, **kind):
    """A small board with some cells hidden, also between known ones, and the true board."""
    board, random = draw(small_boards(**kind)), Random(draw(st.integers(0, 2**32)))
    share = random.choice([0.25, 0.5, 1])
    tubes = (
        replace(
            tube,
            layers=(*(HIDDEN if random.random() < share else c for c in tube.layers[:-1]), *tube.layers[-1:]),
        )
        for tube in board.tubes
    )
    return replace(board, tubes=tuple(tubes)), board
