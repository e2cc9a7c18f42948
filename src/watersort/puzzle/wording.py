"""Outcomes in words. Every message and caption about a plan is put together here, from its notes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules, Tube
from watersort.puzzle.english import counted, join_words
from watersort.puzzle.notes import Code, Note
from watersort.puzzle.plan import Plan, Status

REDEALT = (
    "the hidden layers differ from those seen before, so those are forgotten: either this game deals them "
    "afresh at each restart, or a picture was misread"
)
CHECK_POSITION = (
    "the game may now differ from this position: compare them, and if so give a fresh screenshot or restart"
)


def noted(plan: Plan, *notes: Note | Code) -> Plan:
    """The plan with these notes in place of its own, and with their words as its message."""
    given = tuple(Note(note) if isinstance(note, Code) else note for note in notes)
    return replace(plan, notes=given, message="; ".join(_in_words(plan, given)))


def numbered_on(plan: Plan, done: int) -> Plan:
    """The plan as it is worded where its pours are numbered on from `done` earlier ones."""
    if not (done and plan.repeats):
        return plan
    return noted(replace(plan, repeats=tuple(number + done for number in plan.repeats)), *plan.notes)


def headline(plan: Plan, *, spoil: bool = True) -> str:
    """The verdict in a few words. Without `spoil`, it does not give the plan's length away."""
    if plan.status is Status.SOLVED and plan.pours and not spoil:
        extra = f" with {counted(plan.extra_tubes, 'extra tube')}" * bool(plan.extra_tubes)
        return f"this level {'may' if plan.assumes else 'can'} be solved{extra}"
    return {
        Status.UNSOLVABLE: "a dead end" if plan.guided else "this board cannot be solved",
        Status.UNDECIDED: "no plan yet",
        Status.PARTIAL: "open a covered tube first" if plan.opens else "uncover a hidden layer first",
    }.get(plan.status) or _length(plan)


def clauses(plan: Plan, *, spoil: bool = True) -> list[str]:
    """What the message adds to the headline. A message that the caller wrote is given whole."""
    if plan.message != "; ".join(_in_words(plan, plan.notes)):
        return [plan.message] if spoil and plan.message not in ("", headline(plan)) else []
    left_out = {Code.LENGTH} if spoil else {Code.LENGTH, Code.UNPROVEN, Code.REPEAT}
    return _in_words(plan, [note for note in plan.notes if note.code not in left_out], spoil=spoil)


def details(plan: Plan, *, spoil: bool = True) -> str:
    return "; ".join(clauses(plan, spoil=spoil))


class Undoing(Protocol):
    """Advice at a dead end."""

    @property
    def plan(self) -> Plan: ...
    @property
    def undo(self) -> int | None: ...
    @property
    def certain(self) -> bool: ...


def undo_heading(advice: Undoing) -> str:
    """What to do to reach the position that the advice shows."""
    if not advice.undo:
        return "undo to this position"
    return f"undo {'at least ' * (not advice.certain)}{counted(advice.undo, move_word(advice.plan.board))}"


def key_words(tube: Tube) -> list[str]:
    """A phrase for each of a tube's keys."""
    tubes = "a tube is" if tube.opens_after == 1 else f"{tube.opens_after} tubes are"
    words = {
        "covered": "covered",
        "opens_with": f"opens when {tube.opens_with} is complete",
        "opens_after": f"opens when {tubes} complete",
        "opens_beside": f"opens when tube {' or '.join(map(str, tube.opens_beside))} is complete",
        "only": f"takes only {tube.only}",
        "fixed": "cannot be poured from",
    }
    return [phrase for key, phrase in words.items() if key in tube.keys]


def guess(board: Board) -> str:
    """The one case in which a board can be finished with nothing more uncovered."""
    parts = ["each hidden unit has the colour that lies on it"] * board.has_hidden
    return " and ".join(parts + ["the covered tubes are empty"] * board.has_covered)


def corrections(changed: Mapping[Cell, tuple[str, str]]) -> tuple[str, ...]:
    """What a screenshot showed of answered cells. Each has its colour as believed before, and as now."""
    return tuple(
        f"layer {cell.level + 1} from the bottom of tube {cell.tube} "
        + (f"may not be {old}, so it counts as unknown again" if new == HIDDEN else f"is {new}, not {old}")
        for cell, (old, new) in changed.items()
    )


def dropped_answer(tube: int) -> str:
    return f"a later answer about tube {tube} no longer fits, so it is left out"


def pours_kept(count: int, board: Board) -> str:
    made = counted(count, move_word(board))
    return f"only {made} of those that you made can be made on this board, so check the position"


def move_word(board: Board) -> str:
    return "move" if board.rules is Rules.BALLS else "pour"


def when_saved(made: Sequence[Pour] | None, board: Board) -> str:
    """How far a saved level had come. `made` is None if its pours are unknown."""
    return f"after {counted(len(made), move_word(board))}" if made else "in the middle of a game"


def _length(plan: Plan) -> str:
    if not plan.pours:
        return "already finished"
    claim = " that may finish it" if plan.assumes else ", the fewest possible" * plan.shortest
    return counted(len(plan.pours), move_word(plan.board)) + claim


def _in_words(plan: Plan, notes: Sequence[Note], *, spoil: bool = True) -> list[str]:
    board, move, count = plan.board, move_word(plan.board), len(plan.pours)
    these = f"the {move}s" if not spoil else f"this {move}" if count == 1 else f"these {count} {move}s"
    uncovers = ["uncover a hidden layer"] * board.has_hidden + ["open a covered tube"] * board.has_covered
    size = plan.extra_capacity or board.largest
    facts = {
        "move": move,
        "length": _length(plan),
        "pours": counted(count, move) if spoil else these,
        "s": "s" * (spoil and count == 1),
        "make": f"make {these}, then " * bool(count),
        "least": plan.lower_bound,
        "fewest": f"at least {counted(plan.lower_bound or 0, move)}",
        "repeats": _numbered(move, plan.repeats),
        "opens": _numbered("tube", plan.opens),
        "uncovers": " or ".join(uncovers),
        "guess": plan.assumes or guess(board),
        "units": counted(size, "unit"),
        "few_units": f"only {size} units" if size > 1 else "a single unit",
    }
    return [
        note.code.value.format(**facts, **vars(note), counted=counted(note.count or 0, move))
        for note in notes
    ]


def _numbered(noun: str, numbers: Sequence[int]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {join_words(list(map(str, numbers)))}"
