"""Where in the level a picture is, and what that teaches. The picture has the level's names and tubes.

Two pictures do not show what happened between them, so what is learnt depends on how much is certain. In a
position that was expected, on the plan or earlier in the attempt, each unit's history is known. Anywhere
else, the counts tell which colours have come out of hiding, and the shortest explanations suggest which cell
each came from.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from watersort.level.sightings import consensus
from watersort.level.state import Source, State, Step, layers_of, moved, same_tubes_pour, units_in_sight
from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules, Tube
from watersort.puzzle.counts import count_units, counts_add_up
from watersort.solver.hidden.cells import contents, hidden_cells, untouched

EFFORT = 1_500
"""Positions searched for the pours that led to a picture."""

Trail = tuple[Step, ...]


def expected(state: State) -> list[tuple[Trail, Board]]:
    """Where the player may be without having strayed, the likeliest first: here, further on, or back."""
    known = [(state.trail[: index + 1], board) for index, board in enumerate(state.positions)][::-1]
    ahead = []
    for trail, board in known:
        if state.plan and (done := state.place_on_plan(board)) is not None:
            for planned in state.plan.pours[done:]:
                if not (pour := same_tubes_pour(board, planned)):
                    break
                ahead += [((*trail, Step(more)), moved(board, more)) for more in _with_carries(board, pour)]
                trail, board = (*trail, Step(pour)), moved(board, pour)
                ahead.append((trail, board))
            break
    return [known[0], *reversed(ahead), *known[1:]]


def _with_carries(board: Board, pour: Pour) -> Iterator[Pour]:
    """The pour as it comes out in a game that takes hidden units of its colour along."""
    below = board.tubes[pour.source - 1].layers[: -pour.units][::-1]
    hidden = len(list(takewhile(lambda colour: colour in (HIDDEN, pour.colour), below)))
    room = board.tubes[pour.target - 1].room - pour.units
    for carried in range(1, min(hidden, room) + 1) if board.rules is Rules.WATER else ():
        yield replace(pour, units=pour.units + carried)


def at_expected(state: State, shot: Board, *, overrule: bool) -> State | None:
    """The state at the likeliest expected position that fits the picture, which may `overrule` answers."""
    shown = {cell: colour for cell, colour in contents(shot).items() if colour != HIDDEN}
    for trail, board in expected(state):
        if other_heights(board, shot):
            continue
        now, believed = replace(state, trail=trail), contents(board)
        origins, certain = _origins(now), contents(state.deal([Source.SEEN]))
        unseen = {cell: origin for cell, origin in origins.items() if certain.get(origin, HIDDEN) == HIDDEN}
        wrong = {cell for cell, colour in shown.items() if believed.get(cell, HIDDEN) not in (HIDDEN, colour)}
        if wrong - (unseen.keys() if overrule else set()):
            continue
        learnt = {origin: shown[cell] for cell, origin in unseen.items() if cell in shown}
        unmoved = (cell for cell, origin in unseen.items() if cell == origin)
        source = Source.INFERRED if _shows_other_pours(now, shot, unmoved) else Source.SEEN
        now = now.learning(learnt, source)
        for number in newly_open(board, shot):
            now = now.opening(number, shot.tubes[number - 1].layers, Source.SEEN)
        if unplaced_units(now, shot) is not None:
            has_start = state.has_start or (state.needs_start and len(trail) == 1)
            if other_heights(now.position, shot):  # an answer was overruled, and some pours with it
                now = now.stepping([Step()])
            return replace(now, has_start=has_start).showing(shot)
    return None


def _shows_other_pours(state: State, shot: Board, cells: Iterable[Cell]) -> bool:
    """Whether one of these cells has come to show in a tube that the expected pours did not pour from.

    Other pours then led to the same heights, so a unit may not be from where it seems. A tube that a pour
    completes shows all that it hid, and an untouched unit is in its place whatever was poured.
    """
    latest = takewhile(lambda step: step.seen is None, reversed(state.trail))
    pours = [step.pour for step in latest if step.pour]
    completed = {pour.target for pour in pours if shot.tubes[pour.target - 1].is_complete}
    explained = completed | {pour.source for pour in pours}
    showing = {*cells} - hidden_cells(shot) - untouched(shot).keys()
    return any(cell.tube not in explained for cell in showing)


def _origins(state: State) -> dict[Cell, Cell]:
    """For each unit of the position whose history is known, its cell in the first position."""
    seen = [index for index, step in enumerate(state.trail) if index and step.seen is not None]
    since = seen[-1] if seen else 0
    steps, drains = state.trail[since + 1 :], state.dealt.rules is Rules.DRAIN
    if any(step.doubtful for step in steps):
        return {}
    board = state.positions[since]
    in_place = contents(board) if not since else {} if drains else untouched(state.shown[since])
    tubes: list[list[Cell | None]] = [[] for _ in board.tubes]
    for cell in contents(board):
        tubes[cell.tube - 1].append(cell if cell in in_place else None)
    for pour in (step.pour for step in steps if step.pour):
        giver = tubes[pour.source - 1]
        leaving = slice(pour.units) if drains else slice(-pour.units, None)
        tubes[pour.target - 1] += giver[leaving]
        del giver[leaving]
    return {
        Cell(number, level): origin
        for number, tube in enumerate(tubes, 1)
        for level, origin in enumerate(tube)
        if origin
    }


def at_unexpected(state: State, shot: Board) -> State | None:
    """The state after pours of the player's own. None if the picture has other units than the level."""
    state = _with_opened_tubes(state, shot)
    if (colours := unplaced_units(state, shot)) is None:
        return None
    in_sight = units_in_sight(state.deal(), shot)
    unknown = [cell for cell, colour in in_sight.items() if colour == HIDDEN]
    if list(colours.values()) == [len(unknown)]:
        seen = contents(state.deal([Source.SEEN]))
        rests_on_answers = any(seen.get(cell) != colour for cell, colour in in_sight.items())
        source = Source.INFERRED if rests_on_answers else Source.SEEN
        state = state.learning(dict.fromkeys(unknown, min(colours)), source)
    return _after_off_plan_pours(state, shot)


def _after_off_plan_pours(state: State, shot: Board) -> State:
    """With the likeliest pours from an expected position to the picture, or else with a jump."""
    target = state.placed(layers_of(shot))
    starts = [(trail, board) for trail, board in expected(state) if can_lead_to(board, target)]
    boards = [replace(board, whole_pours=False) for _, board in starts]
    found, excluded = None, _unlikely_colours(state)
    if starts:
        found = consensus(boards, target, EFFORT, excluded)
    if starts and excluded and not found:  # this game may hide a unit under its own colour after all
        found = consensus(boards, target, EFFORT // 5, frozenset())
    if not found:
        # The pours are unknown, but they began at or before the last position that can lead here.
        kept = [index for index, board in enumerate(state.positions) if can_lead_to(board, target)]
        trail = (*state.trail[: max(kept, default=0) + 1], Step(seen=layers_of(shot)))
        return replace(state, trail=trail).showing(shot)
    likeliest, trail = found.likeliest, starts[found.likeliest.start][0]
    entries = zip(*(starts[start][0] for start in found.starts), strict=False)
    shared = len(list(takewhile(lambda steps: len(set(steps)) == 1, entries)))
    strays = (
        Step(pour, doubtful=layers_of(board) not in found.passed)
        for pour, board in zip(likeliest.pours, likeliest.positions[1:], strict=True)
    )
    trail = (*trail[:shared], *(replace(step, doubtful=True) for step in trail[shared:]), *strays)
    return replace(state, trail=trail).showing(shot).learning(found.uncovered, Source.INFERRED)


def _unlikely_colours(state: State) -> set[tuple[Cell, str]]:
    """For each probed cell, the colour that it is unlikely to have: that of the run which lay on it.

    Most games show a hidden unit as soon as it touches a top run of its own colour.
    """
    if state.dealt.rules is not Rules.WATER or state.joins is False or any(a.carried for a in state.answers):
        return set()
    deal = contents(state.deal())
    return {(cell, deal.get(Cell(cell.tube, cell.level + 1), HIDDEN)) for cell in state.probed}


def _with_opened_tubes(state: State, shot: Board) -> State:
    """With the tubes that have opened since, if the counts show that no pour has touched them yet."""
    learnt, numbers = state, newly_open(state.deal(), shot)
    if len(numbers) > 1 and any(shot.tubes[number - 1].room for number in numbers):
        return state  # they may have been poured into each other
    # The counts are no proof if an unknown unit has come to show: it could offset one poured out of them.
    is_certain = HIDDEN not in units_in_sight(state.deal([Source.SEEN]), shot).values()
    for number in numbers:
        learnt = learnt.opening(number, shot.tubes[number - 1].layers, Source.SEEN)
    if unplaced_units(learnt, shot) is None:
        return state
    for number in () if is_certain else numbers:
        learnt = learnt.opening(number, shot.tubes[number - 1].layers, Source.INFERRED)
    return learnt


def unplaced_units(state: State, shot: Board) -> Counter[str] | None:
    """The picture's units that no known cell of the deal accounts for. None if the two cannot agree."""
    deal = state.deal()
    dealt, shown = Counter(units_in_sight(deal, shot).values()), count_units(shot)
    del shown[HIDDEN]
    same_total = shown.total() == dealt.total()
    if not (same_total or (newly_open(deal, shot) and shown.total() > dealt.total())):
        return None
    del dealt[HIDDEN]
    if dealt - shown or not (counts_add_up(deal) and counts_add_up(state.placed(layers_of(shot)))):
        return None
    return shown - dealt


def can_lead_to(board: Board, target: Board) -> bool:
    """False if the board lacks one of the target's untouched units: no pour can bring those back."""
    if board.rules is Rules.DRAIN:
        return True
    cells = contents(board)
    return all(
        board.tubes[cell.tube - 1].covered or cells.get(cell) in (HIDDEN, colour)
        for cell, colour in untouched(target).items()
    )


def other_heights(board: Board, shot: Board) -> set[int]:
    """The numbers of the tubes that the picture shows at another height, or covers although they are open."""

    def differs(ours: Tube, theirs: Tube) -> bool:
        if theirs.covered:
            return not ours.has_lock
        return not ours.covered and len(ours.layers) != len(theirs.layers)

    pairs = enumerate(zip(board.tubes, shot.tubes, strict=False), 1)
    return {number for number, (ours, theirs) in pairs if differs(ours, theirs)}


def newly_open(board: Board, shot: Board) -> list[int]:
    pairs = enumerate(zip(board.tubes, shot.tubes, strict=True), 1)
    return [number for number, (ours, theirs) in pairs if ours.covered and not theirs.covered]
