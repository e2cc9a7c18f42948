"""A level's verdict as the page shows it, for each amount that the player may want to see.

The words about a plan are `puzzle.wording`'s. This chooses among them, and adds what only the page says.
"""

from collections.abc import Iterable

from watersort.level import Advice, Level, Next
from watersort.puzzle.english import counted, join_words
from watersort.puzzle.notes import Code
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import clauses, headline, move_word, noted, undo_heading, when_saved

SPOILS = ("all", "next", "verdict")
AT_FIRST = "this is the level's first position: restart the level in the game, or give a screenshot"
# Notes that repeat a dead end's title. Beside a position to go back to, a phone has no room for them.
SAID_BY_DEAD_END = (Code.OFF_PLAN, Code.DEAD_END)


def verdicts(advice: Advice) -> Json:
    tone, icon = _mark(advice)
    return {
        spoil: {
            "tone": tone,
            "icon": icon,
            "title": _capital(_title(advice, spoil)),
            "details": sentences([*_clauses(advice, spoil), _added_tubes(advice.plan)]),
        }
        for spoil in SPOILS
    }


def news(before: Level | None, told: Level, advice: Advice, report: str) -> list[str]:
    """What a report showed, as clauses. `told` is the level after it, and `before` is None for a new one."""
    move = move_word(told.board)
    if not before and told.steps:
        return [f"reopened where it was saved, {when_saved(told.watched_pours, told.board)}"]
    if not before:
        return [AT_FIRST] if told.first != told.dealt else []
    found = [] if report in ("again", "undo", "undone") else list(told.changes)
    if told.is_known and not before.is_known and told.dealt.has_unknown and report != "undo":
        found.append("every layer is known now, and the whole walkthrough is ready to download")
    if report != "see" or advice.plan.status is Status.UNSOLVABLE:
        return found
    if told.step is not None and told.plan and told.plan.pours[told.step :]:
        place = f"after {counted(advice.done, move)}" if advice.done else "at its start"
        return [f"you are on the plan, {place}", *found]
    if before.plan and before.plan.status is Status.SOLVED and told.steps and not told.board.is_solved:
        return ["you left the plan, so this is a new one from where you are", *found]
    return found or ["now in step with your screenshot"]


def sentences(parts: Iterable[str]) -> str:
    return " ".join(f"{_capital(clause)}." for clause in parts if clause)


def _title(advice: Advice, spoil: str) -> str:
    plan, move = advice.plan, move_word(advice.plan.board)
    extra = "an extra tube" if plan.extra_tubes == 1 else f"{plan.extra_tubes} extra tubes"
    match advice.next:
        case Next.LOOK:
            return "show the restarted level"
        case Next.RESTART if advice.back_to:
            return f"a dead end: {undo_heading(advice)}"
        case Next.RESTART:
            return "a dead end: restart the level"
        case Next.ANSWER if not plan.pours:
            return "say what the game shows"
        case Next.ANSWER if spoil == "verdict":
            return "too early to tell"
        case Next.DONE if plan.assumes:
            return "perhaps solvable"
        case Next.DONE if plan.pours and spoil != "all":
            return f"solvable with {extra}" if plan.extra_tubes else "still solvable"
        case Next.DONE if plan.pours and (plan.extra_tubes or (advice.done and not plan.shortest)):
            return f"{counted(len(plan.pours), move)} {f'with {extra}' if plan.extra_tubes else 'in all'}"
    return "a dead end" if plan.status is Status.UNSOLVABLE else headline(plan)


def _clauses(advice: Advice, spoil: str) -> list[str]:
    if advice.next is Next.ANSWER and advice.plan.pours and spoil == "verdict":
        return ["not all is in sight yet, but more can still be uncovered"]
    plan = advice.plan
    if advice.back_to and plan.notes:
        plan = noted(plan, *(note for note in plan.notes if note.code not in SAID_BY_DEAD_END))
    return clauses(plan, spoil=spoil == "all")


def _mark(advice: Advice) -> tuple[str, str]:
    plan = advice.plan
    if advice.back_to:
        return "warn", "undo"
    if advice.next in (Next.RESTART, Next.LOOK):
        return "warn", "restart"
    if plan.status is Status.UNSOLVABLE:
        return "bad", "close"
    return ("good", "check") if plan.status is Status.SOLVED and not plan.assumes else ("warn", "question")


def _added_tubes(plan: Plan) -> str:
    added = list(enumerate(plan.board.tubes, 1))[len(plan.board.tubes) - plan.extra_tubes :]
    sizes = [f"tube {number} ({counted(tube.capacity, 'unit')})" for number, tube in added]
    return f"{join_words(sizes)} {'is' if len(sizes) == 1 else 'are'} extra" if sizes else ""


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
