"""Changes to the level itself: its tubes, its rules, and corrections to its first position."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import takewhile

from watersort.level.state import (
    ANY_SOURCE,
    Answer,
    Fact,
    Source,
    State,
    Step,
    arranged,
    check_drain,
    layers_of,
    with_tube,
)
from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules, Tube
from watersort.puzzle.counts import check_board, count_units, counts_add_up
from watersort.puzzle.errors import InputError
from watersort.puzzle.reading import Reading
from watersort.puzzle.wording import pours_kept
from watersort.solver.hidden.cells import contents, is_fresh
from watersort.solver.planning import with_extra_tubes, with_last_row

Origins = Sequence[int | None]
"""For each tube of an edited board, its number before the edit. None for a new one."""


def with_added_tube(state: State, capacity: int | None) -> State:
    return replace(state, dealt=with_extra_tubes(state.dealt, 1, capacity), added=state.added + 1)


def without_added_tube(state: State) -> State:
    number = len(state.dealt.tubes)
    if not state.added:
        raise InputError("no tube has been added")
    if state.position.tubes[-1].layers or state.dealt.tubes[-1].layers:
        raise InputError(f"tube {number} is in use; empty it or restart the level first")
    dealt = with_last_row(state.dealt, state.dealt.tubes[:-1])
    smaller = _renumbered(state.showing(state.shown[-1]), dealt, range(1, number))
    return replace(smaller, added=state.added - 1, needs_start=state.needs_start)


def with_rules(state: State, rules: Rules | None, whole_pours: bool | None) -> State:
    dealt = state.dealt
    whole_pours = dealt.whole_pours if whole_pours is None else whole_pours
    ruled = replace(dealt, rules=rules or dealt.rules, whole_pours=whole_pours)
    if ruled == dealt:
        return state
    check_drain(ruled)
    now = replace(state, dealt=ruled, plan=None)
    return now if ruled.rules is dealt.rules else _noting_dropped_pours(state, now.replayed())


def with_same_tubes(state: State, shot: Board) -> Iterator[tuple[State, Board]]:
    """Each way to give the level and a picture the same tubes, the likeliest first.

    Either may have tubes that the player added. These usually come last, and a game may enlarge them.
    """
    ours, count = state.dealt.tubes, len(shot.tubes)
    spare = tuple(Tube(tube.capacity) for tube in ours[count:] if not (tube.layers or tube.keys))
    theirs = shot.tubes + spare
    if grown := grown_to(state, theirs):
        yield grown, replace(shot, tubes=theirs)
    for index in reversed(range(len(ours) - state.added)) if count == len(ours) + 1 else ():
        # A game may put the new tube at the end of any row. Tubes keep to reading order.
        if _sizes(theirs[:index] + theirs[index + 1 :]) == _sizes(ours):
            origins = [*range(1, index + 1), None, *range(index + 1, count)]
            tubes = _with_neighbours((*ours[:index], Tube(theirs[index].capacity), *ours[index:]), origins)
            yield _renumbered(state, replace(state.dealt, tubes=tubes, rows=()), origins), shot


def reordered(reading: Reading, indices: Sequence[int]) -> Reading:
    """The reading of only these tubes, in this order. A case still opens beside the same tubes."""
    tubes, origins = [reading.board.tubes[index] for index in indices], [index + 1 for index in indices]
    board = replace(reading.board, tubes=_with_neighbours(tubes, origins))
    return Reading(board, reading.picture, tuple(reading.cells[index] for index in indices))


def grown_to(state: State, theirs: Sequence[Tube]) -> State | None:
    """The state with tubes of these sizes. None unless added or enlarged last tubes are all that differs."""
    ours = state.dealt.tubes
    last_is_small = not ours[-1].layers and ours[-1].capacity < max(tube.capacity for tube in ours)
    own = len(ours) - (state.added or last_is_small)
    if len(theirs) < len(ours) or _sizes(theirs[:own]) != _sizes(ours[:own]):
        return None
    for number, tube in enumerate(theirs[own:], own + 1):
        if number > len(ours):
            state = with_added_tube(state, tube.capacity)
        elif tube.capacity != ours[number - 1].capacity:
            dealt = with_tube(state.dealt, number, replace(ours[number - 1], capacity=tube.capacity))
            state = _renumbered(state, dealt, range(1, len(ours) + 1))
    return state


def corrected(state: State, board: Board, origins: Origins | None) -> State:
    """The state for an edited copy of the first position. Each fact that the edit leaves keeps its source."""
    first = state.deal(ANY_SOURCE)
    if origins is None:
        origins = _matched_tubes(first, board)
        board = replace(board, tubes=_with_neighbours(board.tubes, origins, first))
    numbers = [origin for origin in origins if origin is not None]
    are_tubes = set(numbers) <= set(range(1, len(first.tubes) + 1)) and len(set(numbers)) == len(numbers)
    if len(origins) != len(board.tubes) or not are_tubes:
        raise InputError("each tube of the corrected board must be new, or one of the level's own")
    board = replace(board, whole_pours=first.whole_pours, colours={**first.colours, **board.colours})
    check_board(board)
    if board == first:
        return state

    believed = contents(_rearranged(first, board, origins))
    now = _split_into_facts(
        _renumbered(state, _rearranged(state.dealt, board, origins), origins), board, believed
    )
    check_drain(now.dealt)
    own = len(first.tubes) - state.added
    is_added = [
        bool(n and n > own) and not (t.layers or t.keys) for n, t in zip(origins, board.tubes, strict=True)
    ]
    added = len(list(takewhile(bool, reversed(is_added[1:]))))  # a level has at least one tube of its own
    now = replace(now, added=added, has_start=state.has_start or is_fresh(now.dealt))
    if believed != contents(board):
        now = _without_stale_pictures(now)
    return _noting_dropped_pours(state, now.replayed()).probing().with_counted_facts()


def _split_into_facts(state: State, board: Board, believed: Mapping[Cell, str]) -> State:
    """The state with `board` as its deal. Cells that the game hides become facts; edited ones, answers."""
    facts = [fact for fact in state.facts if board.tubes[fact.cell.tube - 1].covered]
    below_tops = {cell: name for cell, name in contents(board).items() if not _is_top(board, cell)}
    for cell in sorted(state.veiled & below_tops.keys()):
        if cell in state.fact_at and believed.get(cell) == below_tops[cell]:
            facts.append(state.fact_at[cell])
        elif below_tops[cell] != HIDDEN:
            facts.append(Fact(cell, below_tops[cell], Source.ANSWERED))
    now = replace(state, dealt=board, facts=(), opened=()).hiding(facts)
    sources = {(known.tube, known.layers): known.source for known in state.opened}
    for number, tube in enumerate(now.dealt.tubes, 1):
        if state.is_covered(number) and tube.has_lock and not tube.covered:
            now = now.covering(number, sources.get((number, tube.layers), Source.ANSWERED))
    return now


def _is_top(board: Board, cell: Cell) -> bool:
    return cell.level + 1 == len(board.tubes[cell.tube - 1].layers)


def _without_stale_pictures(state: State) -> State:
    """Drop the later pictures, which had the old units. A jump keeps its picture while the counts fit."""
    first, trail = state.deal(), [Step()]
    for step in state.trail[1:]:
        if not step.pour:
            board = state.placed(step.seen or ())
            if count_units(board).total() != count_units(first).total() or not counts_add_up(board):
                break
        trail.append(replace(step, seen=None) if step.pour else step)
    return replace(state, trail=tuple(trail))


def _renumbered(state: State, dealt: Board, origins: Origins) -> State:
    """The state with the tubes of `dealt`. Steps that need a tube that has gone, or shrunk, become a jump."""
    numbers = {old: new for new, old in enumerate(origins, 1) if old}

    def cells(old: Sequence[Cell]) -> tuple[Cell, ...]:
        moved = (Cell(numbers[tube], level) for tube, level in old if tube in numbers)
        return tuple(cell for cell in moved if cell.level < dealt.tubes[cell.tube - 1].capacity)

    def pour(old: Pour | None) -> Pour | None:
        if not old or not {old.source, old.target} <= numbers.keys():
            return None
        return replace(old, source=numbers[old.source], target=numbers[old.target])

    def answer(old: Answer, number: int) -> Answer:
        tube, asked = numbers[old.tube], old.question
        text = asked.text.replace(f"tube {old.tube}?", f"tube {tube}?")
        question = replace(asked, text=text, tube=tube, pour=pour(asked.pour))
        return replace(old, number=number, question=question, cells=cells(old.cells))

    trail, is_broken = list[Step](), False
    for step, board in zip(state.trail, state.shown, strict=True):
        position = _rearranged(board, dealt, origins)
        is_lost = any(tube.layers for number, tube in enumerate(board.tubes, 1) if number not in numbers)
        if trail and (is_lost or any(tube.room < 0 for tube in position.tubes)):
            is_broken = True
            continue
        made = None if is_broken else pour(step.pour)
        needs_picture = step.seen is not None or not made
        seen = layers_of(position) if trail and needs_picture else None
        trail.append(replace(step, pour=made, watched=step.watched and bool(made), seen=seen))
        is_broken = False
    kept_answers = [
        old for old in state.answers if old.tube in numbers and len(cells(old.cells)) == len(old.cells)
    ]
    return replace(
        state,
        dealt=dealt,
        facts=tuple(fact._replace(cell=cell) for fact in state.facts for cell in cells([fact.cell])),
        opened=tuple(
            known._replace(tube=numbers[known.tube]) for known in state.opened if known.tube in numbers
        ),
        trail=tuple(trail),
        plan=None,
        answers=tuple(answer(old, number) for number, old in enumerate(kept_answers, 1)),
        probed=frozenset(cells(list(state.probed))),
    )


def _rearranged(old: Board, new: Board, origins: Origins) -> Board:
    """The old board's layers in the new board's tubes. A tube that is new keeps its own."""
    before, fresh = layers_of(old), layers_of(new)
    layers = tuple(before[origin - 1] if origin else own for origin, own in zip(origins, fresh, strict=True))
    board = arranged(new, layers)
    for number, held in enumerate(layers, 1):
        if held is None:
            board = with_tube(board, number, replace(board.tubes[number - 1], layers=(), covered=True))
    return board


def _matched_tubes(old: Board, new: Board) -> Origins:
    if len(old.tubes) == len(new.tubes):
        return range(1, len(new.tubes) + 1)
    before, after = ([(t.layers, t.covered, t.box) for t in board.tubes] for board in (old, new))
    origins: list[int | None] = [None] * len(after)
    for _, old_from, old_to, new_from, new_to in SequenceMatcher(None, before, after).get_opcodes():
        for index, number in zip(range(new_from, new_to), range(old_from + 1, old_to + 1), strict=False):
            origins[index] = number
    return origins


def _with_neighbours(tubes: Sequence[Tube], origins: Origins, old: Board | None = None) -> tuple[Tube, ...]:
    """With `opens_beside` renumbered, except where it differs from `old`, and so was edited on purpose."""
    numbers = {origin: number for number, origin in enumerate(origins, 1)}
    return tuple(
        replace(tube, opens_beside=tuple(numbers[n] for n in tube.opens_beside if n in numbers))
        if origin and (old is None or old.tubes[origin - 1].opens_beside == tube.opens_beside)
        else tube
        for tube, origin in zip(tubes, origins, strict=True)
    )


def _noting_dropped_pours(before: State, now: State) -> State:
    if len(now.trail) == len(before.trail) or now.trail[-1].seen == before.trail[-1].seen is not None:
        return now
    return replace(now, changes=(pours_kept(len(now.trail) - 1, now.dealt),))


def _sizes(tubes: Sequence[Tube]) -> list[int]:
    return [tube.capacity for tube in tubes]
