"""Outcomes in words. The solver gives codes, and every message and caption about a plan is worded here."""

from collections.abc import Sequence
from dataclasses import replace

from watersort.puzzle.board import Board, Rules
from watersort.puzzle.plan import Code, Note, Plan, Status

GUESS = "each hidden unit has the colour that lies on it"

CLAUSES = {
    Code.LENGTH: "{length}",
    Code.UNPROVEN: "at least {least} are needed, and the {limit} limit came before a shorter plan or a proof",
    Code.NO_PLAN_YET: "the {limit} limit came before a plan was found or ruled out; any plan takes {fewest}",
    Code.DEAD_END: "no play from here finishes the board",
    Code.DEAD_END_WITH_WHOLE_POURS: "no play from here finishes the board with whole pours",
    Code.TUBE_UNSETTLED: "whether one more empty tube would save it could not be settled within the limits",
    Code.TUBE_SAVES: "one more empty tube would save it",
    Code.SMALL_TUBE_SAVES: "one more empty tube would save it, even one that holds a single unit",
    Code.TUBE_FAILS: "one more empty tube would not save it",
    Code.TWO_TUBES_SAVE: "one more empty tube would not save it, but two would",
    Code.UNCOVERS: "{pours} uncover{s} a hidden layer in tube {tube}; then solve again with what appeared",
    Code.NO_REVEAL_YET: "the {limit} limit came before a way to a hidden layer was found or ruled out",
    Code.NO_REVEAL: "no play from here uncovers a hidden layer",
    Code.TUBE_LETS_PLAY_ON: "one more empty tube would let play go on",
    Code.CAN_STILL_UNCOVER: "a layer can still be uncovered",
    Code.SETTLED_BY_COUNTS: "by the counts, all that is hidden is {colour}",
    Code.WRITE_IN_GUESS: f"the board can be finished only if {GUESS}: write that in to get a plan",
    Code.RESTS_ON_GUESS: f"no more can be uncovered; these {{move}}s finish the level only if {GUESS}",
    Code.REPEAT: "if your game shows hidden units one at a time, repeat {repeats} until all have moved",
    Code.ASK_COLOUR: "make {these}, then say what appeared in tube {tube}",
    Code.ASK_UNITS: "make {these}, then see whether more {colour} shows in tube {tube}",
    Code.RESTART: "this attempt is lost, so restart the level",
    Code.REMEMBERED: "every layer seen so far is remembered",
    Code.RESTART_MAY_DIFFER: "if it then looks different from the first screenshot, give a fresh one",
    Code.RESTART_AND_SHOW: "or restart the level and give a fresh screenshot",
    Code.CHECK_ANSWERS: "a restart would not help, so check the answers",
}


def noted(plan: Plan, *notes: Note | Code) -> Plan:
    """The plan with these notes in place of its own, and with their words as its message."""
    plan = replace(plan, notes=tuple(Note(note) if isinstance(note, Code) else note for note in notes))
    return replace(plan, message=_in_words(plan, plan.notes))


def headline(plan: Plan) -> str:
    """The verdict in a few words."""
    return {
        Status.UNSOLVABLE: "a dead end" if plan.guided else "this board cannot be solved",
        Status.UNDECIDED: "no plan yet",
        Status.PARTIAL: "uncover a hidden layer first",
    }.get(plan.status) or _length(plan)


def details(plan: Plan) -> str:
    """What the message adds to the headline. A message that the caller wrote is given whole."""
    if plan.message != _in_words(plan, plan.notes):
        return "" if plan.message == headline(plan) else plan.message
    return _in_words(plan, [note for note in plan.notes if note.code is not Code.LENGTH])


def move_word(board: Board) -> str:
    return "move" if board.rules is Rules.BALLS else "pour"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def join_words(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def _length(plan: Plan) -> str:
    if not plan.pours:
        return "already finished"
    claim = " that may finish it" if plan.assumes else ", the fewest possible" * plan.shortest
    return counted(len(plan.pours), move_word(plan.board)) + claim


def _in_words(plan: Plan, notes: Sequence[Note]) -> str:
    move, count = move_word(plan.board), len(plan.pours)
    facts = {
        "move": move,
        "length": _length(plan),
        "pours": counted(count, move),
        "s": "s" * (count == 1),
        "these": f"this {move}" if count == 1 else f"these {count} {move}s",
        "least": plan.lower_bound,
        "fewest": f"at least {counted(plan.lower_bound or 0, move)}",
        "repeats": f"{move}{'s' * (len(plan.repeats) > 1)} {join_words(list(map(str, plan.repeats)))}",
    }
    return "; ".join(CLAUSES[note.code].format(**facts, **vars(note)) for note in notes)
