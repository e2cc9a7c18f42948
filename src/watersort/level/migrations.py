"""Levels as earlier releases stored them. Format 1 is release 0.1.0, and format 2 is release 0.2.0.

guide state    the first board and a list of steps, which are taken again here. Both formats say "version": 1
page level     a plan, the player's step in it, and perhaps a guide state
text board     the first position, and comment lines. These are still written, for people to read and edit
sheet          a plan and nothing else, so `Level.following` opens it
"""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from watersort.formats.savedlevel import SavedLevel
from watersort.formats.serial import board_from_json, plan_from_json
from watersort.level import answers, edits, places
from watersort.level.codec import DAMAGED, MAX_REPORTS, MAX_STEPS, LogEntry
from watersort.level.screenshots import sighted
from watersort.level.state import Fact, Source, State, check_drain
from watersort.puzzle.board import HIDDEN, Board, Cell
from watersort.puzzle.counts import check_board
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.replay import legal_start, pairs_of
from watersort.puzzle.schema import Json
from watersort.solver.hidden.cells import contents
from watersort.solver.planning import with_extra_tubes

GUIDE_VERSION = 1
MAX_SCREENSHOTS = 200
"""Each one in a guide state may take a search."""
REPORT_KINDS = {"tube": "add_tube", "untube": "remove_tube"}

History = tuple[State, tuple[LogEntry, ...]]


def from_saved(saved: SavedLevel) -> State:
    """The state in a text board. It does not say how hidden layers were learnt, so they count as answers."""
    board, units = saved.board, contents(saved.board)
    check_board(board)
    added = sum(1 for _ in takewhile(saved.added.__contains__, range(len(board.tubes), 1, -1)))
    veiled = [cell for cell in sorted(saved.veiled) if Cell(cell.tube, cell.level + 1) in units]
    facts = (Fact(cell, units[cell], Source.ANSWERED) for cell in veiled if units.get(cell, HIDDEN) != HIDDEN)
    state = State.of(board, added).hiding(facts)
    for number, tube in enumerate(board.tubes, 1):
        if saved.is_first and tube.layers and not state.dealt.is_open(number):
            state = state.covering(number, Source.ANSWERED)
    check_drain(state.dealt)
    return state.pouring(legal_start(replace(state.position, whole_pours=False), saved.made[: MAX_STEPS - 1]))


def from_guide(data: Json) -> History:
    defaults: Json = {"extra_capacity": None, "veiled": [], "added": 0}
    match defaults | data:
        case {
            "board": board,
            "whole_pours": bool(whole_pours),
            "extra_tubes": int(extra_tubes),
            "extra_capacity": int() | None as capacity,
            "veiled": list(veiled),
            "added": int(added),
            "steps": list(steps),
        } if _are_pairs(veiled) and len(steps) <= MAX_STEPS and _screenshots(steps) <= MAX_SCREENSHOTS:
            first = board_from_json(board)
            first = with_extra_tubes(first, extra_tubes, capacity)
            first = replace(first, whole_pours=whole_pours or first.whole_pours)
            count = len(first.tubes)
            spare = tuple(range(max(count - added - extra_tubes, 0) + 1, count + 1))
            state = from_saved(
                SavedLevel(first, spare, frozenset(Cell(*cell) for cell in veiled), is_first=False)
            )
        case _:
            raise InputError(DAMAGED)
    log = []
    for step in steps:
        before, state = state, _taken(replace(state, changes=()), step)
        if step[0] not in ("pour", "poured"):
            log.append(LogEntry(REPORT_KINDS.get(step[0], step[0]), before))
        if len(state.trail) > MAX_STEPS:
            raise InputError(DAMAGED)
    return state, tuple(log[-MAX_REPORTS:])


def from_page(data: Json, step: int, whole_pours: bool) -> History:
    """`data` is what `/api/level` gave or, in format 1, `/api/solve` or `/api/guide`."""
    plan, guide = plan_from_json(data), data.get("guide")
    if not guide:
        whole_pours = plan.board.whole_pours or (whole_pours and not any(pour.split for pour in plan.pours))
        check_board(plan.board)
        state = State.of(replace(plan.board, whole_pours=whole_pours), plan.extra_tubes)
        return places.at_step(_holding(state, plan), step), ()
    if not isinstance(guide, dict) or not isinstance(guide.get("state"), dict):
        raise InputError(DAMAGED)
    state, log = from_guide(guide["state"])
    if guide.get("left"):  # a dead end, and the plan that the player strayed from
        return _holding(state, plan_from_json(guide["left"])), log
    return places.at_step(_holding(state, plan), step), log


def _taken(state: State, step: Any) -> State:
    match step:
        case ["pour", list(pairs)] if pairs and _are_pairs(pairs):
            state = _planning(state, pairs)
            if not answers.question_at(answers.at_question(state)):
                raise InputError("the saved pours uncover nothing")
            return state
        case ["poured", list(pairs)] if _are_pairs(pairs) and len(pairs) <= MAX_STEPS:
            return places.poured(state, pairs)
        case ["answer", str() | None as colour, int(units)]:
            return answers.answered(state, colour, units)
        case ["opened", list(layers)] if _are_names(layers):
            return answers.opened(state, layers)
        case ["carried", int(units)]:
            return answers.carried(state, units)
        case ["amend", int(number), str() | None as colour, int(units), int(carry)]:
            return answers.amended(state, number, colour, units, carry)
        case ["amend", int(number), list(layers)] if _are_names(layers):
            return answers.amended_contents(state, number, layers)
        case ["see", board]:
            return sighted(state, board_from_json(board))
        case ["see", board, list(following)] if _are_pairs(following):
            return sighted(_planning(state, following), board_from_json(board))
        case ["back", board]:
            return places.went_back(state, board_from_json(board))
        case ["restart"] | ["restart", "same"]:
            return state.restarted(same="same" in step)
        case ["tube"]:
            return replace(edits.with_added_tube(state, None), plan=None)
        case ["tube", int(capacity)]:
            return replace(edits.with_added_tube(state, capacity), plan=None)
        case ["untube"]:
            return edits.without_added_tube(state)
    raise InputError(DAMAGED)


def _planning(state: State, pairs: list[list[int]]) -> State:
    board = replace(state.position, whole_pours=False)
    pours = tuple(legal_start(board, pairs[:MAX_STEPS]))
    return replace(state, plan=Plan(board, Status.PARTIAL, "", pours, extra_tubes=state.added))


def _holding(state: State, plan: Plan) -> State:
    """With this plan in hand, if it is legal. Older plans do not say whether pours must be whole."""
    board: Board = replace(plan.board, whole_pours=state.dealt.whole_pours)
    is_legal = tuple(legal_start(board, pairs_of(plan.pours))) == plan.pours
    fits = is_legal and len(board.tubes) <= len(state.dealt.tubes)
    return replace(state, plan=replace(plan, board=board)) if fits else state


def _screenshots(steps: list[Any]) -> int:
    return sum(isinstance(step, list) and step[:1] in (["see"], ["back"]) for step in steps)


def _are_pairs(values: list[Any]) -> bool:
    return all(isinstance(pair, list) and list(map(type, pair)) == [int, int] for pair in values)


def _are_names(values: list[Any]) -> bool:
    return all(isinstance(name, str | None) for name in values)
