"""Bringing what is believed into line with a screenshot.

Each function raises OtherLevelError when they cannot agree. When `doubting`, answers give way first: one that
the screenshot contradicts is corrected, and where it is unclear which of several is wrong, all are forgotten
and will be asked again.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from watersort.puzzle.board import HIDDEN, Board, Cell
from watersort.puzzle.counts import count_units, counts_add_up
from watersort.puzzle.errors import InputError, OtherLevelError
from watersort.solver.guide.memory import Memory, in_place, with_tube
from watersort.solver.hidden.cells import contents, filled, hidden_cells, recoloured

OTHER_AMOUNTS = "it has other amounts of the colours"


def overruled(memory: Memory, facts: Mapping[Cell, str], doubting: bool) -> Memory:
    """The memory with these cells of the first position as the screenshot shows them."""
    believed = contents(memory.first)
    facts = {cell: colour for cell, colour in facts.items() if colour != HIDDEN}
    wrong = {cell for cell, colour in facts.items() if believed.get(cell, HIDDEN) not in (HIDDEN, colour)}
    if wrong - (memory.told if doubting else frozenset()):
        raise OtherLevelError("its layers lie in another order")
    first, board = recoloured(memory.first, facts), filled(memory.board, facts)
    return replace(memory, first=first, board=board, told=memory.told.difference(facts))


def accepting(memory: Memory, shot: Board, doubting: bool) -> Memory:
    """The memory at the screenshot's position, with all that follows from the counts."""
    before, veiled = memory.board, hidden_cells(shot)
    memory = _with_opened_tubes(memory, shot)
    if doubting:
        memory = _without_wrong_answers(memory, shot)
    board = as_remembered(memory.first, shot)
    covers_differ = [t.covered for t in memory.first.tubes] != [t.covered for t in board.tubes]
    if _surplus(memory.first, board) or not (covers_differ or _same_total(memory.first, board)):
        raise OtherLevelError(OTHER_AMOUNTS)
    facts = _uncovered(memory.first, board) or ({} if doubting else _uncovered(before, board))
    behind = {cell for cell in memory.first_veiled if shot.tubes[cell.tube - 1].covered}
    origins = (
        ours if theirs.covered else traced
        for ours, traced, theirs in zip(in_place(board), memory.origins, shot.tubes, strict=True)
    )
    memory = replace(
        memory,
        board=board,
        origins=tuple(origins),
        first_veiled=memory.first_veiled | veiled,
        veiled=veiled | behind,
    )
    try:
        return memory.learning(facts, told=bool(memory.told))
    except InputError as error:
        raise OtherLevelError(f"with what was seen before, {error}") from None


def as_remembered(first: Board, shot: Board, known: Mapping[Cell, str] | None = None) -> Board:
    """`shot` with what is known of the cells that it hides, and of the tubes that it covers."""
    board = filled(shot, contents(first) if known is None else known)
    for number, (ours, theirs) in enumerate(zip(first.tubes, shot.tubes, strict=True), 1):
        if theirs.covered and (ours.opens_with or ours.opens_after):
            board = with_tube(board, number, ours)
    return board


def _with_opened_tubes(memory: Memory, shot: Board) -> Memory:
    """Learn the tubes that have opened since, if the counts show that they have not been poured since."""
    opened = [
        n for n, tube in enumerate(memory.first.tubes, 1) if tube.covered and not shot.tubes[n - 1].covered
    ]
    if len(opened) > 1 and any(shot.tubes[number - 1].room for number in opened):
        return memory  # they may have been poured into each other
    learnt = memory
    for number in opened:
        learnt = learnt.with_contents(number, shot.tubes[number - 1].layers)
    board = as_remembered(learnt.first, shot)
    return (
        learnt
        if opened and _same_total(learnt.first, board) and not _surplus(learnt.first, board)
        else memory
    )


def _without_wrong_answers(memory: Memory, shot: Board) -> Memory:
    believed, hidden = contents(memory.first), hidden_cells(shot)
    unseen = {cell for cell in memory.told if cell in hidden or shot.tubes[cell.tube - 1].covered}
    # Among the units that are still out of sight, suspect none, then one colour's, then all.
    by_colour = [{cell for cell in unseen if believed[cell] == name} for name in count_units(memory.first)]
    for suspects in (set(), *by_colour, unseen):
        if counts_add_up(as_remembered((without := memory.forgetting(suspects)).first, shot)):
            break
    surplus = _surplus(without.first, as_remembered(without.first, shot))
    return without.forgetting(cell for cell in without.told - unseen if believed[cell] in surplus)


def _uncovered(before: Board, after: Board) -> dict[Cell, str]:
    """The cells that came to show between two positions, if the counts give them all one colour."""
    cells, gained = hidden_cells(before) - hidden_cells(after), _surplus(after, before)
    comparable = _same_total(before, after) and hidden_cells(after) <= hidden_cells(before)
    if comparable and not _surplus(before, after) and list(gained.values()) == [len(cells)]:
        return dict.fromkeys(cells, min(gained))
    return {}


def _surplus(board: Board, other: Board) -> Counter[str]:
    """The known units that one board has and the other lacks."""
    units = count_units(board) - count_units(other)
    del units[HIDDEN]
    return units


def _same_total(board: Board, other: Board) -> bool:
    return count_units(board).total() == count_units(other).total()
