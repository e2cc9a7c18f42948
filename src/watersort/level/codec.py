"""The stored form of a level: its state as JSON, and how the state before each report differed from it.

It holds conclusions, and not the reports to draw them from again, so that a later release opens the very
same level however its reasoning has changed.
"""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, NamedTuple

from watersort.formats.serial import named_colours
from watersort.level.state import ANY_SOURCE, State
from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.counts import check_level
from watersort.puzzle.errors import InputError
from watersort.puzzle.limits import MAX_CAPACITY
from watersort.puzzle.plan import Plan
from watersort.puzzle.schema import Json

VERSION = 3
MAX_REPORTS = 20
"""How many reports can be taken back."""
MAX_STEPS = 2_000
"""A hard level takes about 100 pours an attempt, and 40 answers."""
DAMAGED = "this is not a saved level, or it is damaged"


class LogEntry(NamedTuple):
    kind: str
    before: State


def to_json(state: State, log: Sequence[LogEntry]) -> Json:
    data = later = _state_to_json(state)
    differences = []
    for kind, before in reversed(log):
        earlier = _state_to_json(before)
        changed = {
            key: _shortened(value, later[key]) for key, value in earlier.items() if value != later[key]
        }
        differences.append({"report": kind, "before": changed})
        later = earlier
    return {"version": VERSION, **data, "log": differences[::-1]}


def from_json(data: Json) -> tuple[State, tuple[LogEntry, ...]]:
    """The state and the log in a JSON value from anywhere. A logged state is checked when it is used."""
    if data.get("version") != VERSION:
        raise InputError("this saved level is from a later version of watersort; upgrade, or start it again")
    differences = data.get("log")
    if not isinstance(differences, list) or len(differences) > MAX_REPORTS:
        raise InputError(DAMAGED)
    state = later = _state_from_json(data, {"dealt", "plan"}, None)
    log = []
    for difference in reversed(differences):
        match difference:
            case {"report": str(kind), "before": dict(changed)}:
                data = data | {key: _lengthened(value, data.get(key)) for key, value in changed.items()}
                later = _state_from_json(data, set(changed), later)
                log.append(LogEntry(kind, later))
            case _:
                raise InputError(DAMAGED)
    return checked(state), tuple(reversed(log))


def checked(state: State) -> State:
    """The state, if it refers only to tubes, cells and colours that it has. Raises InputError otherwise."""
    if not _fits_its_tubes(state):
        raise InputError(DAMAGED)
    boards = [state.deal(ANY_SOURCE), *state.positions, *([state.plan.board] if state.plan else [])]
    tubes = [tube for board in boards for tube in board.tubes]
    names = {*named_colours(tubes), *state.pictured, *state.colours(ANY_SOURCE).values()}
    for answer in state.answers:
        names.update(answer.layers, [answer.question.pour.colour] if answer.question.pour else [])
    if any(tube.room < 0 for tube in tubes) or names - {HIDDEN, *state.dealt.colours}:
        raise InputError(DAMAGED)
    check_level(state.dealt)
    return state


def _fits_its_tubes(state: State) -> bool:
    tubes, pours = state.dealt.tubes, [step.pour for step in state.trail if step.pour]
    cells = {(number, level) for number, tube in enumerate(tubes, 1) for level in range(tube.capacity)}
    carries = [step.carried for step in state.trail] + [answer.carried for answer in state.answers]
    return (
        0 <= state.added < len(tubes)
        and 0 < len(state.trail) <= MAX_STEPS
        and not state.trail[0].pour
        and HIDDEN not in state.pictured
        and cells >= {fact.cell for fact in state.facts}
        and all((known.tube, 0) in cells and state.is_covered(known.tube) for known in state.opened)
        and all({(pour.source, 0), (pour.target, pour.units - 1)} <= cells for pour in pours)
        and all(len(step.seen or ()) <= len(tubes) for step in state.trail)
        and all(0 <= carried < MAX_CAPACITY for carried in carries)
        and all(len(a.cells) == len(a.layers) and cells >= {(a.tube, 0), *a.cells} for a in state.answers)
        and all(answer.cells or answer.kind == "contents" for answer in state.answers)
        and [answer.number for answer in state.answers] == list(range(1, len(state.answers) + 1))
        and (not state.plan or len(state.plan.board.tubes) <= len(tubes))
    )


def _state_to_json(state: State) -> Json:
    return {field.name: _plain(getattr(state, field.name)) for field in fields(state)}


def _plain(value: Any) -> Any:
    """A JSON value, without the fields that have their defaults."""
    if isinstance(value, Board | Plan):
        return value.to_json()
    if is_dataclass(value):
        given = (field.name for field in fields(value) if getattr(value, field.name) != field.default)
        return {name: _plain(getattr(value, name)) for name in given}
    if isinstance(value, frozenset):
        value = tuple(sorted(value))
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _shortened(earlier: Any, later: Any) -> Any:
    """Most lists only grow, so an earlier one is stored as its length."""
    is_prefix = isinstance(earlier, list) and earlier == later[: len(earlier)]
    return len(earlier) if is_prefix else earlier


def _lengthened(earlier: Any, later: Any) -> Any:
    return later[:earlier] if isinstance(later, list) and isinstance(earlier, int) else earlier


def _state_from_json(data: Json, changed: set[str], later: State | None) -> State:
    from pydantic import ValidationError  # slow to import

    dealt = later.dealt if later and "dealt" not in changed else Board.from_json(data.get("dealt"))
    if later and "plan" not in changed:
        plan = later.plan
    else:
        plan = Plan.from_json(data["plan"]) if data.get("plan") is not None else None
    if any(isinstance(value, list) and len(value) > MAX_STEPS for value in data.values()):
        raise InputError(DAMAGED)
    try:
        state: State = _validator().validate_python(data | {"dealt": dealt, "plan": plan})
    except ValidationError:
        raise InputError(DAMAGED) from None
    return state


@cache
def _validator() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(State)
