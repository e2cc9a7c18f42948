"""Fitting a fresh screenshot's board to the level in hand.

In a position that was to be expected, each unit's history is known, so all that shows is learnt. In any
other, only the untouched units are, and what the counts then leave no doubt about. Answers are questioned
only when the screenshot fits in neither way, and then the screenshot wins: see `evidence`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import itemgetter

from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules, Tube
from watersort.puzzle.counts import check_board, count_units
from watersort.puzzle.errors import InputError, OtherLevelError
from watersort.puzzle.replay import Pair, legal_start, pairs_of
from watersort.puzzle.wording import corrections
from watersort.solver.guide.answering import carried, open_question
from watersort.solver.guide.evidence import OTHER_AMOUNTS, accepting, as_remembered, overruled
from watersort.solver.guide.memory import Memory, check_drain, in_place, with_tube
from watersort.solver.guide.naming import changed_looks, in_level_names, pairs_at
from watersort.solver.hidden.cells import contents, hidden_cells, is_fresh, untouched

Route = tuple[Memory, Sequence[Pour]]
"""A position that is known, and pours from it that the player may have made."""


def seen(memory: Memory, shot: Board, following: Sequence[Pair] = ()) -> Memory:
    """The memory once the game looks like `shot`. The player may have made some of the pours `following`."""
    shot = replace(shot, rules=memory.board.rules, whole_pours=False)
    check_board(shot)
    check_drain(shot)
    try:
        memory, shot = _with_the_same_tubes(memory, shot)
        now = _fitted(memory, shot, following)
    except OtherLevelError as error:
        raise OtherLevelError(f"this does not fit the level being played: {error}") from None
    ours, theirs = contents(memory.first), contents(now.first)
    changed = {
        cell: (ours[cell], theirs.get(cell, HIDDEN))
        for cell in sorted(memory.told)
        if theirs.get(cell) != ours[cell]
    }
    return replace(now, pours=(), last=None, needs_start=False, changes=corrections(changed))


def _fitted(memory: Memory, shot: Board, following: Sequence[Pair]) -> Memory:
    routes = sorted(
        ((_misfits(route, shot), route) for route in _routes(memory, following)), key=itemgetter(0)
    )
    start, pours = routes[0][1]
    # A screenshot that is not after a restart must not be counted as one.
    nearest = replace(start.after(pours), restarts=memory.restarts, needs_start=memory.needs_start)
    ways = [partial(_at_expected, start.after(pours)) for misfits, (start, pours) in routes if not misfits]
    for doubting in (False, True):
        fits = []
        for way in (*ways, partial(_elsewhere, nearest)):
            try:
                fits.append(way(shot, doubting))
            except OtherLevelError as error:
                refusal = error
            except InputError:  # a colour in doubt matters only if no likelier way fits
                if not fits:
                    raise
        if fits:  # with little in sight, one may fit only by swapping two colours' names
            return min(fits, key=lambda fit: changed_looks(memory, fit))
    if not memory.told_tubes:
        raise refusal
    return _elsewhere(_covered_again(memory), shot, True)


def _routes(memory: Memory, following: Sequence[Pair]) -> Iterator[Route]:
    """The likeliest first: the plan or a part of it, a restart, a carry, an undo, one pour of their own."""
    for plan in (memory.pours, legal_start(memory.board, following)):
        yield from ((memory, plan[:made]) for made in range(len(plan), 0, -1))
    yield replace(memory, sure_of_start=memory.sure_of_start or memory.needs_start), ()
    yield memory.restarted(same=True), ()
    question = open_question(memory)
    for units in range(1, question.max_carried + 1 if question else 0):
        with suppress(InputError):
            yield carried(memory, units), ()
    first, made = memory.at_first(), legal_start(memory.first, pairs_of(memory.made or ()))
    yield from ((first, made[:kept]) for kept in range(len(made) - 1, 0, -1))
    for start in (memory.poured(), memory) if memory.pours else (memory,):
        yield from ((start, [pour]) for pour in start.board.legal_pours())


def _misfits(route: Route, shot: Board) -> int:
    """In how many tubes a route ends at another height than the screenshot shows."""
    tubes = route[0].board.tubes
    heights = [len(tube.layers) for tube in tubes]
    for pour in route[1]:
        heights[pour.source - 1] -= pour.units
        heights[pour.target - 1] += pour.units
    return sum(
        not _is_locked(ours) if theirs.covered else not ours.covered and height != len(theirs.layers)
        for ours, height, theirs in zip(tubes, heights, shot.tubes, strict=True)
    )


def _at_expected(memory: Memory, shot: Board, doubting: bool) -> Memory:
    ours, theirs, origins = contents(memory.board), contents(shot), _origins(memory)
    told = {cell for cell, origin in origins.items() if origin in memory.told}
    memory, shot = in_level_names(
        memory, shot, pairs_at(theirs, ours, ours.keys() - told), pairs_at(theirs, ours, sorted(told))
    )
    shown = contents(shot)
    facts = {origin: shown[cell] for cell, origin in origins.items() if cell in shown}
    for number in _newly_shown(memory.board, shot):
        memory = memory.with_contents(number, shot.tubes[number - 1].layers)
    return accepting(overruled(memory, facts, doubting), _as_the_level_has_it(memory, shot), doubting)


def _elsewhere(memory: Memory, shot: Board, doubting: bool) -> Memory:
    """The player went their own way. `memory` is at the expected position most like the screenshot."""
    first, drains = memory.first, shot.rules is Rules.DRAIN
    whole = memory.sure_of_start and not is_fresh(shot) and not drains
    ours, theirs = contents(first) if whole else untouched(first, memory.first_veiled), untouched(shot)
    expected, shown = contents(memory.board), contents(shot)
    level = {
        cell for cell in shown if len(shot.tubes[cell.tube - 1].layers) == len(memory.origins[cell.tube - 1])
    }
    told = {cell for cell in ours if (cell.tube in memory.told_tubes if drains else cell in memory.told)}
    sure = pairs_at(theirs, ours, ours.keys() - (told if doubting or not drains else set()))
    likely = pairs_at(theirs, ours, sorted(told)) + pairs_at(shown, expected, sorted(level))
    memory, shot = in_level_names(memory, shot, sure, likely)
    _check_covers(memory.first, shot)
    shot, theirs = _as_the_level_has_it(memory, shot), untouched(shot)

    facts = {} if drains else {cell: colour for cell, colour in theirs.items() if cell in ours}
    if doubting:  # a tube that looks just as expected bears out the answers that are in it
        alike = {n for n, tube in enumerate(shot.tubes, 1) if tube.layers == memory.board.tubes[n - 1].layers}
        facts |= {origin: expected[cell] for cell, origin in _origins(memory).items() if cell.tube in alike}
    memory = overruled(memory, facts, doubting)
    if _is_earlier(memory, shot, ours.keys(), theirs.keys()):
        return accepting(_starting_at(memory, shot), shot, doubting)
    origins = (
        tuple(None if drains or cell not in theirs else cell for cell in tube) for tube in in_place(shot)
    )
    return accepting(replace(memory, origins=tuple(origins), made=None), shot, doubting)


def _is_earlier(memory: Memory, shot: Board, ours: Iterable[Cell], theirs: Iterable[Cell]) -> bool:
    """Whether the screenshot is nearer the level's start than the position that was taken for its first."""
    first = memory.first
    in_sight = {
        n
        for n, (a, b) in enumerate(zip(first.tubes, shot.tubes, strict=True), 1)
        if not (a.covered or b.covered)
    }
    ours, theirs = ({cell for cell in cells if cell.tube in in_sight} for cells in (ours, theirs))
    if theirs - ours or any(
        b.covered and not _is_locked(a) for a, b in zip(first.tubes, shot.tubes, strict=True)
    ):
        return True
    now = untouched(as_remembered(first, shot), hidden_cells(shot))
    is_later = any(
        cell.tube in in_sight for cell in untouched(first, memory.first_veiled).keys() - now.keys()
    )
    return not is_later and (memory.needs_start or (is_fresh(shot) and not memory.sure_of_start))


def _starting_at(memory: Memory, shot: Board) -> Memory:
    """The memory with this as the first position, and with what still holds of the one before."""
    first = as_remembered(memory.first, shot, untouched(memory.first, memory.first_veiled))
    if not (first.has_covered or memory.first.has_covered) and _total(first) != _total(memory.first):
        raise OtherLevelError(OTHER_AMOUNTS)
    behind = {cell for cell in contents(first) if shot.tubes[cell.tube - 1].covered}
    known = (hidden_cells(shot) | behind) - hidden_cells(first)
    memory = replace(
        memory,
        first=first,
        first_veiled=hidden_cells(shot) | memory.first_veiled & behind,
        told=memory.told & known,
        told_tubes=frozenset(number for number in memory.told_tubes if shot.tubes[number - 1].covered),
        sure_of_start=memory.needs_start or is_fresh(shot),
        has_new_start=True,
        restarts=memory.restarts + (not memory.needs_start),
    )
    return memory.at_first()


def _check_covers(first: Board, shot: Board) -> None:
    """A tube that only one of them covers must have opened in the other, and two covers need one sign."""
    for one, other in ((first, shot), (shot, first)):
        for number, (tube, same) in enumerate(zip(one.tubes, other.tubes, strict=True), 1):
            if tube.covered and _key(tube) != _key(same):
                opened = with_tube(other, number, replace(tube, layers=same.layers, covered=False))
                if same.covered or not opened.is_open(number):
                    raise OtherLevelError(f"tube {number} has another cover")


def _covered_again(memory: Memory) -> Memory:
    """The memory at the first position, without the answers about covered tubes."""
    first, tubes = memory.first, memory.told_tubes
    for number in tubes:
        first = with_tube(first, number, replace(first.tubes[number - 1], layers=(), covered=True))
    told, veiled = (
        frozenset(cell for cell in cells if cell.tube not in tubes)
        for cells in (memory.told, memory.first_veiled)
    )
    return replace(memory, first=first, told=told, first_veiled=veiled, told_tubes=frozenset()).at_first()


def _with_the_same_tubes(memory: Memory, shot: Board) -> tuple[Memory, Board]:
    """Both with the tubes that either has added. These come last, and a game may have enlarged them."""
    level, count = memory.first.tubes, len(shot.tubes)
    tubes = shot.tubes + tuple(
        Tube(tube.capacity) for tube in level[count:] if not (tube.layers or tube.keys)
    )
    is_spare = not level[-1].layers and level[-1].capacity < max(tube.capacity for tube in level)
    own = len(level) - (memory.added or is_spare)
    if len(tubes) < len(level) or [t.capacity for t in tubes[:own]] != [t.capacity for t in level[:own]]:
        raise OtherLevelError(f"its {count} tubes differ from the level's {len(level)}")
    for number, tube in enumerate(tubes[own:], own + 1):
        if number > len(level):
            memory = memory.with_added_tube(tube.capacity)
        elif tube.capacity != level[number - 1].capacity:
            memory = memory.with_capacity(number, tube.capacity)
    return memory, replace(shot, tubes=tubes)


def _as_the_level_has_it(memory: Memory, shot: Board) -> Board:
    """`shot` with the level's places and keys, which a picture no longer shows once a tube has opened."""
    tubes = (
        replace(theirs, box=ours.box)
        if theirs.covered and not _is_locked(ours)
        else replace(ours, layers=theirs.layers, covered=theirs.covered)
        for ours, theirs in zip(memory.first.tubes, shot.tubes, strict=True)
    )
    return replace(memory.first, tubes=tuple(tubes))


def _newly_shown(board: Board, shot: Board) -> list[int]:
    return [n for n, tube in enumerate(board.tubes, 1) if tube.covered and not shot.tubes[n - 1].covered]


def _origins(memory: Memory) -> dict[Cell, Cell]:
    """For each cell of the board whose unit's history is known, that unit's cell in the first position."""
    return {
        Cell(number, level): origin
        for number, tube in enumerate(memory.origins, 1)
        for level, origin in enumerate(tube)
        if origin
    }


def _key(tube: Tube) -> tuple[str | None, int]:
    return tube.opens_with, tube.opens_after


def _is_locked(tube: Tube) -> bool:
    return any(_key(tube))


def _total(board: Board) -> int:
    return count_units(board).total()
