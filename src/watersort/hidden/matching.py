"""Fitting a fresh screenshot's board to the level in hand.

Each screenshot names its colours afresh, and shows as "?" layers that may be known from an earlier attempt.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from math import dist

from watersort.board import HIDDEN, Board, Cell, Tube
from watersort.errors import InputError
from watersort.hidden.cells import contents, filled, hidden_cells, possible_colours
from watersort.hidden.memory import Memory
from watersort.names import colours_for
from watersort.solver.counts import check_board, count_units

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


def is_fresh(board: Board) -> bool:
    """Whether this looks like a level's first position: no tube is part full."""
    return all(not tube.layers or not tube.room for tube in board.tubes)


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
    """`shot` in the level's names. A colour that no cell pairs goes by its looks, or else is new."""
    ours, theirs = _palette(memory.board), _palette(shot)
    may_be_new = None in possible_colours(memory.first)
    gaps = ((dist(_rgb(theirs[their]), _rgb(ours[our])), their, our) for their in theirs for our in ours)
    names = dict(names)
    for gap, their, our in sorted(gaps):
        if their not in names and our not in names.values() and (gap <= SAME_LIQUID or not may_be_new):
            names[their] = our
    for their in theirs:
        if their not in names:
            # A colour that the player named has only a made-up look, so its name counts too.
            numbered = (f"{their}-{number}" for number in count(2))
            names[their] = _first_free(chain([their], numbered), {*names.values()})
    palette = ours | {names[their]: theirs[their] for their in theirs}
    tubes = (
        replace(tube, layers=tuple(names.get(name, name) for name in tube.layers)) for tube in shot.tubes
    )
    return memory.with_palette(palette), replace(shot, tubes=tuple(tubes), colours=palette)


def _first_free(names: Iterable[str], taken: set[str]) -> str:
    return next(name for name in names if name not in taken)


def _palette(board: Board) -> dict[str, str]:
    used = [name for name in count_units(board) if name != HIDDEN]
    return {name: board.colours.get(name, made_up) for name, made_up in colours_for(used).items()}


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])
