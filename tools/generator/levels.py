"""Deals a position whose counts are valid."""

from collections import Counter
from dataclasses import replace
from itertools import permutations
from math import gcd
from random import Random

from tools.generator.traits import MAX_COLOURS
from watersort.puzzle.board import HIDDEN, Board, IllegalPourError, Rules, Tube

MAX_DEALS = 200


def count_colours(rng, traits):
    filled = traits.tubes - traits.spare - bool(traits.short_tube)
    if not traits.repeats:
        return filled
    return max(1, min(filled - rng.randint(1, max(1, filled // 3)), MAX_COLOURS - rng.randint(0, 4)))


def deal(rng, traits, names):
    """A position as the player sees it."""
    return deal_with_truth(rng, traits, names)[0]


def deal_with_truth(rng, traits, names):
    """A position as the player sees it, and the same with nothing out of sight."""
    for _ in range(MAX_DEALS):
        level = _with_stones(rng, _position(rng, traits, names), traits.stones)
        level = _with_cases(rng, _with_curtains(rng, level, traits.curtains), traits.cases)
        tubes = (
            replace(tube, layers=(), covered=True) if tube.opens_with or tube.opens_beside else tube
            for tube in level.tubes
        )
        board = replace(level, tubes=tuple(tubes))
        if traits.hidden:
            board = (_hide_levels if traits.hidden_levels else _hide)(rng, board)
        if board.opened:  # a game would have taken that cover off
            continue
        if traits.moment == "finished" or (_shows_its_unit(board) and board.has_hidden == traits.hidden):
            return board, level
    raise ValueError(f"no readable position has these traits: {traits}")


def _position(rng, traits, names):
    filled = traits.tubes - traits.spare - bool(traits.short_tube)
    colours = [*names, *rng.choices(names, k=filled - len(names))]
    steps = {name: rng.choice((-3, -2, -2, -1, -1, 0, 0, 1, 1, 2)) if traits.stepped else 0 for name in names}
    if traits.stepped:
        steps |= {names[0]: 0, names[-1]: 1}
    tubes = [Tube(size := traits.capacity + steps[name], (name,) * size) for name in colours]
    empties = [Tube(traits.capacity)] * traits.spare
    short = [Tube(traits.short_tube)] if traits.short_tube else []

    if traits.moment == "finished":
        tubes = rng.sample(tubes + empties, len(tubes + empties))
    else:
        most_done = filled - 3 if traits.ticks else filled // 3
        done = rng.randint(1, max(1, most_done)) if traits.corks and filled >= 4 else 0
        rng.shuffle(tubes)
        tubes = _mixed(rng, tubes[done:]) + tubes[:done]
        rng.shuffle(tubes)
        tubes += empties
    board = Board(tuple(tubes + short), Rules.BALLS if traits.balls else Rules.WATER)

    if traits.moment in ("playing", "crowded"):
        board = _played(rng, board, rng.randint(1, 2 * filled))
    if traits.moment == "crowded" or (filled == 1 and traits.moment != "finished"):
        board = _without_empty_tubes(rng, board)
    return _spread(board) if traits.moment == "spread" else board


def _with_stones(rng: Random, board: Board, count: int) -> Board:
    """Empty tubes become fixed ones, anywhere on the board. Each starts with up to two units of a colour."""
    if not count:
        return board
    tubes = [tube for tube in board.tubes if tube.layers]
    empty = [tube for tube in board.tubes if not tube.layers]
    colours = list(dict.fromkeys(unit for tube in tubes for unit in tube.layers))
    complete = [index for index, tube in enumerate(tubes) if tube.is_complete]
    if len(complete) > 1:  # play has begun, and has filled one of the fixed tubes
        tubes[complete[0]], count = replace(tubes[complete[0]], fixed=True), count - 1
        colours = [colour for colour in colours if all(colour not in tubes[n].layers for n in complete)]
    for number, colour in enumerate(rng.sample(colours, min(count, len(empty), len(colours)))):
        moved = 0
        for _ in range(min(rng.choice((0, 0, 1, 1, 1, 2, 2)), empty[number].capacity - 1)):
            givers = [n for n, tube in enumerate(tubes) if colour in tube.layers and len(tube.layers) > 1]
            if givers:
                layers = list(tubes[giver := rng.choice(givers)].layers)
                layers.remove(colour)
                tubes[giver], moved = replace(tubes[giver], layers=tuple(layers)), moved + 1
        empty[number] = replace(empty[number], layers=(colour,) * moved, fixed=True)
    for tube in empty:
        tubes.insert(rng.randint(0, len(tubes)) if tube.fixed else len(tubes), tube)
    return replace(board, tubes=tuple(tubes))


def _with_cases(rng: Random, board: Board, count: int) -> Board:
    """Each opens beside the tubes before and after it. The game drops one that stands in another row."""
    if not count:
        return board
    tubes = list(board.tubes)
    plain = [index for index, tube in enumerate(tubes) if tube.layers and not tube.keys]
    for index in rng.sample(plain, min(count, len(plain) - 2)):
        beside = tuple(number for number in (index, index + 2) if 1 <= number <= len(tubes))
        tubes[index] = replace(tubes[index], opens_beside=beside)
    return replace(board, tubes=tuple(tubes))


def _with_curtains(rng, board, count):
    """Curtains on the first, the last or any filled tubes. The first opens with a colour in plain sight."""
    filled = [index for index, tube in enumerate(board.tubes) if tube.layers and not tube.fixed]
    if not count:
        return board
    chosen = rng.choice((filled[:count], filled[-count:], rng.sample(filled, count)))
    tubes = list(board.tubes)
    colours = list(dict.fromkeys(unit for tube in tubes for unit in tube.layers))
    for place, index in enumerate(chosen):
        behind = Counter(unit for later in chosen[place:] for unit in tubes[later].layers)
        colour = min(rng.sample(colours, len(colours)), key=behind.__getitem__)
        tubes[index] = replace(tubes[index], opens_with=colour)
        if len(colours) > 1 and rng.random() < 0.8:
            colours.remove(colour)
    return replace(board, tubes=tuple(tubes))


def _spread(board):
    """The units shared out evenly over all the tubes."""
    units = [unit for tube in board.tubes for unit in tube.layers]
    layers = [[] for _ in board.tubes]
    for unit in units:
        roomy = (index for index, tube in enumerate(board.tubes) if len(layers[index]) < tube.capacity)
        layers[min(roomy, key=lambda index: len(layers[index]))].append(unit)
    tubes = (replace(tube, layers=tuple(held)) for tube, held in zip(board.tubes, layers, strict=True))
    return replace(board, tubes=tuple(tubes))


def _mixed(rng, tubes):
    units = [unit for tube in tubes for unit in tube.layers]
    rng.shuffle(units)
    return [replace(tube, layers=tuple(units.pop() for _ in range(tube.capacity))) for tube in tubes]


def _played(rng, board, pours):
    pairs = list(permutations(range(1, len(board.tubes) + 1), 2))
    for _ in range(pours):
        rng.shuffle(pairs)
        for source, target in pairs:
            if board.tubes[source - 1].run == board.tubes[source - 1].capacity:
                continue
            try:
                board = board.after([board.pour(source, target)])
                break
            except IllegalPourError:
                continue
    return board


def _without_empty_tubes(rng, board):
    tubes = list(board.tubes)
    for index, tube in enumerate(tubes):
        givers = [number for number, giver in enumerate(tubes) if len(giver.layers) > 1]
        if givers and not tube.layers:
            giver = rng.choice(givers)
            tubes[index] = replace(tube, layers=tubes[giver].layers[-1:])
            tubes[giver] = replace(tubes[giver], layers=tubes[giver].layers[:-1])
    return replace(board, tubes=tuple(tubes))


def _hide(rng, board):
    """Either all that lies under each top run, as most games do, or cells here and there."""
    scattered = rng.random() < 0.35

    def hide(tube):
        covered = len(tube.layers) - tube.run
        below = (unit if scattered and rng.random() < 0.55 else HIDDEN for unit in tube.layers[:covered])
        return replace(tube, layers=(*below, *tube.layers[covered:]))

    return replace(board, tubes=tuple(map(hide, board.tubes)))


def _hide_levels(rng: Random, board: Board) -> Board:
    """The same levels in most tubes, whatever they hold. A top always shows."""
    levels = rng.choice(({1}, {0, 2}, {1, 2}, {0, 1}, {0, 1, 2}, {1, 3}))

    def hide(tube: Tube) -> Tube:
        if tube.fixed or rng.random() < 0.15:
            return tube
        below = (HIDDEN if level in levels else unit for level, unit in enumerate(tube.layers[:-1]))
        return replace(tube, layers=(*below, *tube.layers[-1:]))

    return replace(board, tubes=tuple(map(hide, board.tubes)))


def _shows_its_unit(board):
    """Whether no coarser grid fits the liquids' boundaries. A finer one always does."""
    boundaries = [
        level
        for tube in board.tubes
        for level in range(1, len(tube.layers) + 1)
        if tube.layers[level - 1 : level] != tube.layers[level : level + 1]
    ]
    return gcd(*boundaries, *(tube.capacity for tube in board.tubes)) == 1
