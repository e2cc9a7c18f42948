"""Fitting a fresh screenshot's board to the level.

Its tubes and colours are matched to the level's, and its untouched units are learnt: no pour can have put
them there, so they are the same in every position. It is then either located in the level, or found to be
nearer the level's start than the first picture was. Two such pictures may have almost nothing in common, so
the new one may be of the next level: what was learnt then counts only as inferred.

Answers are doubted only when the picture does not fit otherwise. What earlier pictures showed of hidden
cells is doubted last of all: the game has then dealt them afresh.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from watersort.level.colours import in_level_names
from watersort.level.edits import with_same_tubes
from watersort.level.locating import at_expected, at_unexpected, expected, newly_open, other_heights
from watersort.level.state import ANY_SOURCE, Fact, Source, State, Step, check_drain, layers_of, with_tube
from watersort.puzzle.board import HIDDEN, Board, Cell, Rules, Tube
from watersort.puzzle.counts import check_board, count_units, counts_add_up
from watersort.puzzle.errors import OtherLevelError
from watersort.puzzle.wording import REDEALT, corrections
from watersort.solver.hidden.cells import (
    contents,
    filled,
    hidden_cells,
    is_fresh,
    like_the_unit_above,
    untouched,
)

LONGEST_UNDO = 3
"""A return to the first position from further than this many pours is counted as a restart."""
MIN_SHARED_UNITS = 4
"""With fewer untouched units in common, two levels of five colours agree by chance in over 1 case of 200."""
MAY_BE_NEXT = "that one is finished, and too little shows that this is not the next"
OTHER_AMOUNTS = "it has other amounts of the colours"
FROM_ANSWERS = (Source.ANSWERED, Source.COUNTED)


def sighted(state: State, shot: Board) -> State:
    """The state once the game looks like `shot`. Raises OtherLevelError if it is of another level."""
    shot = replace(_resized_if_sorted(shot, state.dealt), rules=state.dealt.rules)
    check_board(shot)
    check_drain(shot)
    refusals, redealt = [], []
    # Consider a new deal only after a restart, or if units that are never hidden can identify the level.
    face_up = untouched(shot).keys() - state.veiled - hidden_cells(shot)
    if state.dealt.has_unknown and (state.restarts or face_up):
        redealt = [replace(state.forgetting_all(), redeals=True)]
    for believed, may_be_earlier in product([state, *redealt], (False, True)):
        for before, same_tubes in with_same_tubes(believed, shot):
            try:
                now = _fitted(before, same_tubes, may_be_earlier)
            except OtherLevelError as error:
                refusals.append(str(error))
                continue
            now = _learning_from_opened_covers(now, same_tubes).with_counted_facts()
            return replace(now, changes=_overruled_answers(before, now) if believed is state else (REDEALT,))
    theirs, ours = len(shot.tubes), len(state.dealt.tubes)
    if refusals and ours - state.added <= theirs <= ours + 1:  # the player may have added a tube
        cause = MAY_BE_NEXT if MAY_BE_NEXT in refusals else refusals[0]
    elif theirs == ours:
        cause = "its tubes are of other sizes than the level's"
    else:
        cause = f"its {theirs} tubes differ from the level's {ours}"
    raise OtherLevelError(f"this does not fit the level being played: {cause}")


def _named(state: State, shot: Board) -> tuple[State, Board]:
    """`shot` in the level's colour names, and the state with the looks that it shows."""
    ours, theirs = _comparable(state, shot), untouched(shot)
    sure = _pairs(theirs, ours)
    for mine, other in zip(state.dealt.tubes, shot.tubes, strict=False):
        if mine.opens_with and other.opens_with:
            sure.append((other.opens_with, mine.opens_with))
    _, nearest = min(expected(state), key=lambda place: len(other_heights(place[1], shot)))
    changed = other_heights(nearest, shot)
    in_place = {cell: colour for cell, colour in contents(nearest).items() if cell.tube not in changed}
    likely = _pairs(contents(shot), in_place)
    if shot.rules is not Rules.DRAIN:
        likely += _pairs(theirs, contents(state.deal()))
    return in_level_names(state, shot, sure, likely)


def _fitted(before: State, shot: Board, may_be_earlier: bool) -> State:
    state, shot = _named(before, shot)
    _check_covers(state, shot)
    shot = _with_level_keys(state.dealt, shot)
    if state.redeals:  # the level may have been restarted since
        state = state.believing((f for f in state.facts if f.cell not in hidden_cells(shot)), state.opened)
    if shot.rules is not Rules.DRAIN:
        hidden = hidden_cells(state.dealt)
        shown = untouched(shot).items()
        learnt = {cell: colour for cell, colour in shown if cell in hidden or state.is_covered(cell.tube)}
        state = state.learning(learnt, Source.SEEN)
    hiding = _hiding(state, shot)
    if now := at_expected(hiding, shot, overrule=False):
        now = _with_restart_counted(before, now)
    elif _is_earlier(state, shot):
        now = _starting_at(state, shot) if may_be_earlier else None
        if now and not _is_surely_restarted(before, shot):
            if before.position.is_solved:
                raise OtherLevelError(MAY_BE_NEXT)
            now = now.doubting_all()
    elif now := at_unexpected(hiding, shot) or _overruling(hiding, shot):
        now = _with_restart_counted(before, now)
    if not now:
        raise OtherLevelError(OTHER_AMOUNTS)
    return hiding.stepping([Step()]).showing(shot) if _infers_a_finished_tube(now, shot) else now


def _infers_a_finished_tube(state: State, shot: Board) -> bool:
    """Whether a tube is inferred to have been dealt complete. Unseen pours more likely refilled it."""
    tubes = zip(shot.tubes, state.deal(ANY_SOURCE).tubes, state.deal().tubes, strict=True)
    return any(
        now.is_complete and guess.is_complete and HIDDEN in known.layers for now, guess, known in tubes
    )


def _learning_from_opened_covers(state: State, shot: Board) -> State:
    """If a cover has gone, and only one tube with "?" in it can have opened it, that tube is complete."""
    position = state.position
    for number, tube in enumerate(shot.tubes, 1):
        if state.is_covered(number) and not (tube.covered or tube.has_lock or position.is_open(number)):
            by_tube: dict[int, dict[Cell, str]] = {}
            for cell, colour in like_the_unit_above(position).items():
                by_tube.setdefault(cell.tube, {})[cell] = colour
            openers = [cells for cells in by_tube.values() if filled(position, cells).is_open(number)]
            if len(openers) == 1 and counts_add_up(filled(position, openers[0])):
                return state.learning(openers[0], Source.SEEN)
    return state


def _overruling(state: State, shot: Board) -> State | None:
    """The state at the picture's position, with the answers that contradict it dropped."""
    located = (at_unexpected(doubted, shot) for doubted in _with_fewer_answers(state))
    return at_expected(state, shot, overrule=True) or next(filter(None, located), None)


def _with_fewer_answers(state: State) -> Iterator[State]:
    """The state with ever more answers dropped: one colour's, all colours', then also tubes' contents."""
    told = [fact for fact in state.facts if fact.source in FROM_ANSWERS]
    colours = dict.fromkeys(fact.colour for fact in told)
    seen_tubes = [known for known in state.opened if known.source not in FROM_ANSWERS]
    suspects: list[Sequence[Fact]] = [[fact for fact in told if fact.colour == name] for name in colours]
    for opened in (state.opened, seen_tubes):
        for dropped in ([], *suspects, told):
            kept = (fact for fact in state.facts if fact not in dropped and fact.source is not Source.COUNTED)
            yield state.believing(kept, opened)


def _comparable(state: State, shot: Board) -> dict[Cell, str]:
    """The cells of the first position that the picture's untouched units must agree with."""
    first = state.deal([Source.SEEN])
    is_later = state.has_start and not is_fresh(shot) and shot.rules is not Rules.DRAIN
    return contents(first) if is_later else untouched(first, state.veiled)


def _is_earlier(state: State, shot: Board) -> bool:
    """Whether the picture is nearer the level's start than the position that was taken for its first."""
    first = state.deal([Source.SEEN])
    tubes = list(enumerate(zip(first.tubes, shot.tubes, strict=True), 1))
    in_both = {number for number, (ours, theirs) in tubes if not (ours.covered or theirs.covered)}
    more_untouched = untouched(shot).keys() - _comparable(state, shot).keys()
    if any(cell.tube in in_both for cell in more_untouched):
        return True
    if any(theirs.covered and not ours.has_lock for _, (ours, theirs) in tubes):
        return True
    still = untouched(state.placed(layers_of(shot)), hidden_cells(shot))
    is_later = any(cell.tube in in_both for cell in untouched(first, state.veiled).keys() - still.keys())
    return not is_later and (state.needs_start or (is_fresh(shot) and not state.has_start))


def _is_surely_restarted(state: State, shot: Board) -> bool:
    """Whether an earlier position is of this level, and not of the next, which may have the same colours."""
    shared = sum(HIDDEN not in pair for pair in _pairs(untouched(shot), _comparable(state, shot)))
    return state.needs_start or shared >= MIN_SHARED_UNITS


def _starting_at(state: State, shot: Board) -> State | None:
    """The state with this as its first position, if the counts allow. The old one's untouched units stay."""
    old = state.deal([Source.SEEN])
    if not (old.has_covered or shot.has_covered) and count_units(old).total() != count_units(shot).total():
        return None
    moved_on = replace(
        state,
        dealt=shot,
        trail=(Step(),),
        opened=tuple(known for known in state.opened if shot.tubes[known.tube - 1].covered),
        has_start=state.needs_start or is_fresh(shot),
        needs_start=False,
        restarts=state.restarts + (not state.needs_start and is_fresh(shot)),
    )
    if shot.rules is not Rules.DRAIN:
        moved_on = moved_on.learning(untouched(old, state.veiled), Source.SEEN)
    for doubted in (moved_on, *_with_fewer_answers(moved_on)):
        if counts_add_up(doubted.deal()):
            return doubted.probing()
    return None


def _hiding(state: State, shot: Board) -> State:
    """With the cells and tubes that the picture hides as facts. A typed board may have given them openly."""
    dealt = contents(state.dealt)
    given = (cell for cell in hidden_cells(shot) if dealt.get(cell, HIDDEN) != HIDDEN)
    state = state.hiding(Fact(cell, dealt[cell], Source.SEEN) for cell in given)
    for number, (ours, theirs) in enumerate(zip(state.dealt.tubes, shot.tubes, strict=True), 1):
        if theirs.covered and ours.has_lock and not ours.covered:
            state = state.covering(number, Source.SEEN)
    return state


def _with_restart_counted(before: State, now: State) -> State:
    """Count a return to the start as a restart if it was far, or hid a cell again. Else it was an undo."""
    steps = len(before.trail) - 1
    if not steps or (len(now.trail) > 1 and now.trail[1].pour == before.trail[1].pour):
        return now
    was, is_now = before.shown[-1], now.shown[-1]
    hides_more = hidden_cells(is_now) - hidden_cells(was) or newly_open(is_now, was)
    return replace(now, restarts=now.restarts + bool(hides_more or steps > LONGEST_UNDO))


def _check_covers(state: State, shot: Board) -> None:
    """Raise OtherLevelError unless each cover has the same sign in both, or has opened in one of them."""
    first = state.deal()
    for one, other in ((first, shot), (shot, first)):
        for number, (tube, same) in enumerate(zip(one.tubes, other.tubes, strict=True), 1):
            if tube.covered and _lock(tube) != _lock(same):
                # A tube may be complete although some of its units still show as "?".
                hoped = filled(other, like_the_unit_above(other))
                opened = with_tube(hoped, number, tube.with_layers(same.layers))
                if same.covered or not opened.is_open(number):
                    raise OtherLevelError(f"tube {number} has another cover")


def _with_level_keys(dealt: Board, shot: Board) -> Board:
    """`shot` with the level's places and keys, which a picture no longer shows once a tube has opened."""
    tubes = (
        replace(theirs, box=ours.box)
        if theirs.covered and not ours.has_lock
        else replace(ours, layers=theirs.layers, covered=theirs.covered)
        for ours, theirs in zip(dealt.tubes, shot.tubes, strict=True)
    )
    return replace(dealt, tubes=tuple(tubes))


def _resized_if_sorted(shot: Board, dealt: Board) -> Board:
    """A sorted board with the level's capacities: with no colour boundary, the reader cannot tell them."""
    sizes = [tube.capacity for tube in dealt.tubes]
    is_sorted = all(tube.run == len(tube.layers) and not tube.covered for tube in shot.tubes)
    if not is_sorted or len(shot.tubes) != len(sizes) or [tube.capacity for tube in shot.tubes] == sizes:
        return shot
    pairs = zip(shot.tubes, sizes, strict=True)
    return replace(shot, tubes=tuple(Tube(size, tube.layers[:1] * size, tube.box) for tube, size in pairs))


def _overruled_answers(before: State, now: State) -> tuple[str, ...]:
    seen, believed = contents(before.deal([Source.SEEN])), contents(now.with_inferred(now.deal()))
    changed = {
        cell: (colour, believed.get(cell, HIDDEN))
        for cell, colour in contents(before.deal()).items()
        if colour not in (HIDDEN, seen.get(cell), believed.get(cell))
    }
    return corrections(changed)


def _pairs(theirs: Mapping[Cell, str], ours: Mapping[Cell, str]) -> list[tuple[str, str]]:
    return [(colour, ours[cell]) for cell, colour in theirs.items() if cell in ours]


def _lock(tube: Tube) -> tuple[object, ...]:
    return tube.opens_with, tube.opens_after, tube.opens_beside
