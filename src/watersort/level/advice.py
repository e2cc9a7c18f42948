"""What a player should do next, given all that is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from watersort.level.answers import at_question, question_at, until_question
from watersort.level.state import ANY_SOURCE, TRUSTED, Source, State, is_picture, with_tube
from watersort.level.wayback import WayBack, way_back
from watersort.puzzle.board import HIDDEN, Cell, Pour
from watersort.puzzle.counts import check_counts
from watersort.puzzle.notes import Code, Note
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.replay import legal_start, pairs_of, positions_along
from watersort.puzzle.wording import guess, noted
from watersort.solver.hidden.cells import contents, hidden_cells, recoloured, under_top_run, unveil
from watersort.solver.hidden.planning import last_hope, outlook, plan_any


class Next(StrEnum):
    """What the player does about a piece of advice."""

    ANSWER = "answer"
    """Make the pours, if there are any, then answer the question or show a fresh screenshot."""
    DONE = "done"
    """Make the pours, if there are any: they finish the level."""
    RESTART = "restart"
    """This attempt is lost: undo as advised, or restart the level in the game and call `Guide.restart`."""
    STOP = "stop"
    """There is no plan, and going back would not give one, or time ran out. The message says which."""
    LOOK = "look"
    """The restarted level may not look like the first screenshot: show a fresh one, or say that it does."""


@dataclass(frozen=True)
class Decision:
    plan: Plan
    """From the present position."""
    next: Next
    keeps_plan: bool = False
    """Whether it is the rest of the plan in hand."""
    way_back: WayBack | None = None


def decide(state: State, deadline: float) -> Decision:
    """What to do next. While the player keeps to the plan in hand, that takes no search."""
    decision = _without_search(state) or _searched(state, deadline)
    return replace(decision, plan=_as_guided(state, decision.plan))


def walkthrough(state: State, deadline: float) -> Plan | None:
    """The shortest plan from the first position, once nothing in it is unknown."""
    first = state.deal(ANY_SOURCE)
    if first.has_unknown:
        return None
    plan = plan_any(first, deadline)
    notes = [note for note in plan.notes if note.code is not Code.GO_BACK]
    notes += [Note(Code.RESTS_ON_INFERENCE)] * (first != state.deal(TRUSTED))
    notes += [Note(Code.MAY_NOT_BE_START)] * (not state.has_start and is_picture(first))
    return _with_repeats(state, state.veiled, noted(replace(plan, extra_tubes=state.added), *notes))


def _without_search(state: State) -> Decision | None:
    board = state.with_inferred(state.position)
    later = at_question(state)
    if question_at(later):
        pours = [step.pour for step in later.trail[len(state.trail) :] if step.pour]
        on_plan = state.plan and state.step is not None and state.plan.pours[state.step :] == tuple(pours)
        return Decision(_asking(state, pours), Next.ANSWER, bool(on_plan))
    if state.needs_start:
        return Decision(noted(Plan(board, Status.UNDECIDED, ""), Code.SHOW_START), Next.LOOK)
    held = state.plan
    if not held or state.step is None or held.status is not Status.SOLVED:
        return None
    rest = held.pours[state.step :]
    if held.assumes and rest:
        plan = replace(held, board=held.board.after(held.pours[: state.step]), pours=rest)
        return Decision(noted(plan, Code.RESTS_ON_GUESS), Next.DONE, keeps_plan=True)
    if tuple(legal_start(state.position, pairs_of(rest))) != rest or not state.position.after(rest).is_solved:
        return None
    same_tubes = [tube.capacity for tube in board.tubes] == [tube.capacity for tube in held.board.tubes]
    if state.step == 0 and same_tubes:
        return Decision(replace(held, board=board), Next.DONE, keeps_plan=True)
    shortest = (held.shortest and same_tubes) or not rest
    plan = Plan(board, Status.SOLVED, "", rest, shortest, len(rest) if shortest else None)
    return Decision(noted(plan, Code.LENGTH), Next.DONE, keeps_plan=True)


def _searched(state: State, deadline: float) -> Decision:
    trusted = state.position
    check_counts(trusted)
    # Plan with the inferred facts first, but cut the plan at a question before any pour relies on one.
    for board in dict.fromkeys([state.with_inferred(trusted), trusted]):
        plan = plan_any(board, deadline)
        pours = until_question(state, plan.pours)
        if question_at(state.pouring(pours)):
            return Decision(_asking(state, pours), Next.ANSWER)
    if plan.status is Status.UNSOLVABLE:
        return _at_dead_end(state, plan, deadline)
    return Decision(plan, Next.DONE if plan.status is Status.SOLVED else Next.STOP)


def _asking(state: State, pours: Sequence[Pour]) -> Plan:
    later = state.pouring(pours)
    question, after = question_at(later), later.position
    assert question
    tube, cell = question.tube, under_top_run(after, question.tube)
    # What is asked about shows as unknown, even if it has been inferred.
    asked = filter(None, [cell, *(under_top_run(after, pour.source) for pour in pours[-1:])])
    board = recoloured(state.with_inferred(state.position), dict.fromkeys(asked, HIDDEN))
    for number in after.opened:
        board = with_tube(board, number, after.tubes[number - 1])
    if legal_start(board, pairs_of(pours)) != list(pours):
        board = state.position
    plan = Plan(board, Status.PARTIAL, "", tuple(pours), opens=after.opened)
    if question.kind == "contents":
        return noted(plan, Note(Code.ASK_CONTENTS, tube=tube))
    source = after.tubes[tube - 1]
    code, colour = (Code.ASK_UNITS, source.layers[-1]) if source.run else (Code.ASK_COLOUR, None)
    return noted(replace(plan, reveals=cell), Note(code, colour=colour, tube=tube))


def _at_dead_end(state: State, plan: Plan, deadline: float) -> Decision:
    board, first = plan.board, state.deal()
    hope = last_hope(board, deadline)
    if hope and hope.pours and (board == first or plan_any(first, deadline).status is Status.UNSOLVABLE):
        hope = replace(hope, shortest=False, lower_bound=None, assumes=guess(board))
        return Decision(noted(hope, Code.RESTS_ON_GUESS), Next.DONE)
    cause, _, *extra_tube = plan.notes  # the second is the solver's own advice to go back
    if board != first and outlook(first, deadline) is not False:
        way = way_back(state, deadline)
        notes = _going_back(way)
        notes += [Note(Code.REMEMBERED)] * (state.dealt.has_unknown and not state.redeals)
        notes += [Note(Code.RESTART_MAY_DIFFER)] * (not state.has_start)
        return Decision(
            noted(plan, cause, *notes, *extra_tube * bool(plan.extra_tube_helps)), Next.RESTART, way_back=way
        )
    if not state.has_start:
        plan = noted(plan, cause, Code.RESTART_AND_SHOW, *extra_tube)
    elif state.rests_on(Source.ANSWERED):
        plan = noted(plan, Code.CHECK_ANSWERS, cause, *extra_tube)
    elif board != first:
        plan = noted(plan, cause, Code.LOST_EARLIER, *extra_tube)
    return Decision(plan, Next.STOP)


def _going_back(way: WayBack | None) -> list[Note]:
    if not way:
        return [Note(Code.RESTART)]
    if way.certain:
        return [Note(Code.UNDO, count=way.undo)]
    if way.pours:
        return [Note(Code.UNDO_TO_PICTURE, count=way.undo), Note(Code.MAY_DIFFER, count=way.pours)]
    return [Note(Code.UNDO_UNKNOWN, count=way.undo)]


def _as_guided(state: State, plan: Plan) -> Plan:
    """The plan with what only the level knows: the added tubes, what is inferred, and pours to repeat."""
    shown = state.shown[-1]
    veiled = hidden_cells(shown) | {cell for cell in state.veiled if shown.tubes[cell.tube - 1].covered}
    notes = [*plan.notes, *(Note(Code.MAY_BE_COMPLETE, tube=tube) for tube in _maybe_locked(state, plan))]
    if plan.status in (Status.PARTIAL, Status.UNDECIDED) and _shows_inferred(state, plan):
        notes.append(Note(Code.SHOWS_INFERRED))
    guided = replace(plan, extra_tubes=state.added, guided=True, notes=tuple(dict.fromkeys(notes)))
    return _with_repeats(state, veiled, guided)


def _shows_inferred(state: State, plan: Plan) -> bool:
    """Whether the plan's board gives a colour to a cell that the trusted facts leave unknown."""
    trusted = contents(state.position)
    coloured = (cell for cell, colour in contents(plan.board).items() if colour != HIDDEN)
    return any(trusted.get(cell, HIDDEN) == HIDDEN for cell in coloured)


def _maybe_locked(state: State, plan: Plan) -> Iterator[int]:
    """Tubes that the plan pours from when they may be complete over hidden units, which obstacles forbid."""
    shows_runs = state.joins and not any(answer.carried for answer in state.answers)
    if shows_runs or not (plan.board.has_obstacles and plan.board.has_hidden):
        return
    deal = state.deal(ANY_SOURCE)
    for board, pour in zip(positions_along(plan.board, plan.pours), plan.pours, strict=False):
        tube, dealt = board.tubes[pour.source - 1], deal.tubes[pour.source - 1]
        if not tube.room and {*tube.layers} == {HIDDEN, pour.colour} and tube.layers != dealt.layers:
            yield pour.source


def _with_repeats(state: State, veiled: frozenset[Cell], plan: Plan) -> Plan:
    repeats = [] if state.joins else unveil(plan.board, veiled, plan.pours)[1]
    notes = [note for note in plan.notes if note.code is not Code.REPEAT]
    return noted(replace(plan, repeats=tuple(repeats)), *notes, *[Code.REPEAT] * bool(repeats))
