"""Fitting a fresh screenshot's board to the level in hand.

Each screenshot names its colours afresh, and shows as "?" layers that may be known from an earlier attempt.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from math import dist

from watersort.formats.names import colours_for, from_hex
from watersort.puzzle.board import HIDDEN, Board, Cell, Tube
from watersort.puzzle.counts import check_board, count_units
from watersort.puzzle.errors import InputError
from watersort.solver.hidden.cells import contents, filled, hidden_cells, is_fresh, possible_colours
from watersort.solver.hidden.memory import Memory

SAME_LIQUID = 20
"""In RGB: more than two screenshots of one liquid differ by, and less than a game's two closest liquids."""

OTHER_LEVEL = "this does not fit the level being played"


def seen(memory: Memory, shot: Board) -> Memory:
    """The memory once the game looks like `shot`."""
    shot = _in_place(memory, replace(shot, rules=memory.board.rules))
    check_board(shot)
    # In a position that was to be expected, each cell's history is known, so all that shows is learnt.
    for expected in _expected(memory):
        if _heights(expected.board) != _heights(shot):
            continue
        if (names := _pair_names(contents(expected.board), contents(shot))) is not None:
            expected, renamed = _renamed(expected, shot, names)
            return _learning(replace(expected, veiled=hidden_cells(shot)), contents(renamed))
    return _seen_elsewhere(memory, shot)


def _expected(memory: Memory) -> Iterator[Memory]:
    yield memory.poured()
    yield replace(memory, pours=())
    yield memory.restarted()
    if question := memory.question:
        for units in range(1, question.max_carried + 1):
            with suppress(InputError):
                yield memory.carried(units).poured()


def _seen_elsewhere(memory: Memory, shot: Board) -> Memory:
    """The player went their own way, or restarted a level that was first shown in the middle of a game."""
    veiled, learnt = hidden_cells(shot), memory.original_cells()
    restarted = is_fresh(shot) and not is_fresh(memory.first) and veiled >= memory.dealt_veiled
    # No pour has reached a hidden cell, so it and the unit on it are as they were dealt.
    untouched = {Cell(tube, below) for tube, level in veiled for below in range(level + 2)}
    dealt = {cell: colour for cell, colour in contents(shot).items() if restarted or cell in untouched}
    names = _pair_names(learnt if restarted else contents(memory.first), dealt)
    if names is None or not (restarted or veiled <= contents(memory.first).keys()):
        raise InputError(f"{OTHER_LEVEL}: other colours lie beside its hidden layers")
    memory, shot = _renamed(memory, shot, names)
    board = filled(shot, learnt if restarted else contents(memory.first))
    if restarted:
        memory = replace(memory, first=board, dealt_veiled=veiled).restarted()
    else:
        ours, theirs = count_units(memory.first), count_units(board)
        if ours.total() != theirs.total() or (ours - theirs).keys() - {HIDDEN}:
            raise InputError(f"{OTHER_LEVEL}: it has other amounts of the colours")
        memory = replace(memory, board=board, veiled=veiled, pours=())
    return _learning(memory, {cell: colour for cell, colour in contents(shot).items() if cell in dealt})


def _learning(memory: Memory, cells: Mapping[Cell, str]) -> Memory:
    try:
        return memory.learning(cells)
    except InputError as error:
        raise InputError(f"{OTHER_LEVEL}: with what was seen before, {error}") from None


def _heights(board: Board) -> list[int]:
    return [len(tube.layers) for tube in board.tubes]


def _in_place(memory: Memory, shot: Board) -> Board:
    """`shot` with the places of the level's tubes. Tubes that the game has added since come last."""
    level = memory.first.tubes
    # Tubes that were asked for in planning may be yet to take.
    tubes = shot.tubes + tuple(tube for tube in level[len(shot.tubes) :] if tube == Tube(tube.capacity))
    if [tube.capacity for tube in tubes[: len(level)]] != [tube.capacity for tube in level]:
        raise InputError(f"{OTHER_LEVEL}: its {len(shot.tubes)} tubes differ from the level's {len(level)}")
    boxes = [tube.box for tube in level] + [None] * (len(tubes) - len(level))
    return replace(shot, tubes=tuple(replace(tube, box=box) for tube, box in zip(tubes, boxes, strict=True)))


def _pair_names(ours: Mapping[Cell, str], theirs: Mapping[Cell, str]) -> dict[str, str] | None:
    """Our name for each of theirs, from the cells that both know. None if those disagree."""
    pairs = {(theirs[cell], ours[cell]) for cell in ours.keys() & theirs.keys()}
    pairs = {pair for pair in pairs if HIDDEN not in pair}
    names = dict(pairs)
    return names if len(pairs) == len(names) == len(set(names.values())) else None


def _renamed(memory: Memory, shot: Board, names: dict[str, str]) -> tuple[Memory, Board]:
    """`shot` in the level's names, and the memory with the looks that it shows."""
    ours, theirs = _palette(memory.first) | _palette(memory.board), _palette(shot)
    names = _pair_the_rest(memory, ours, theirs, names)
    for their in theirs:
        if their not in names:
            choices = chain([their], (f"{their}-{number}" for number in count(2)))
            names[their] = next(name for name in choices if name not in (*ours, *names.values()))
    palette = ours | {names[their]: theirs[their] for their in theirs}
    tubes = (
        replace(tube, layers=tuple(names.get(name, name) for name in tube.layers)) for tube in shot.tubes
    )
    memory = replace(memory.with_palette(palette), pictured=memory.pictured.union(names.values()))
    return memory, replace(shot, tubes=tuple(tubes), colours=palette)


def _pair_the_rest(
    memory: Memory, ours: Mapping[str, str], theirs: Mapping[str, str], names: dict[str, str]
) -> dict[str, str]:
    """`names` with the colours that no cell pairs, by their looks. Those left over are new."""
    names, may_be_new = dict(names), None in possible_colours(memory.first)
    gaps = sorted(
        (dist(from_hex(theirs[their]), from_hex(ours[our])), their, our) for their in theirs for our in ours
    )

    def unpaired() -> Iterator[tuple[float, str, str]]:
        return (gap for gap in gaps if gap[1] not in names and gap[2] not in names.values())

    for gap, their, our in unpaired():
        if gap <= SAME_LIQUID or (their == our and our not in memory.pictured):
            names[their] = our
    left = list(unpaired())
    typed = [(their, our) for _, their, our in left if our not in memory.pictured]
    if typed and (may_be_new or len(left) > 1):
        their, our = typed[0]
        raise InputError(f"the screenshot's {their} may or may not be your {our}; give the colour yourself")
    if not may_be_new:
        for _, their, our in unpaired():
            names[their] = our
    return names


def _palette(board: Board) -> dict[str, str]:
    used = [name for name in count_units(board) if name != HIDDEN]
    return {name: board.colours.get(name, made_up) for name, made_up in colours_for(used).items()}
