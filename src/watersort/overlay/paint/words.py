"""What a picture says about its plan."""

import re
from typing import NamedTuple

from watersort.overlay.paint.theme import BAD, GOOD, WARNING, Rgb
from watersort.puzzle.board import Rules
from watersort.puzzle.plan import Plan, Status


class Notice(NamedTuple):
    heading: str
    sentences: list[str]
    tone: Rgb


def to_check(plan: Plan) -> Notice:
    """Above the redrawn board at a dead end, which a misread or a wrong answer would fake."""
    if plan.guided:
        return Notice("The board as known", ["If your game differs, undo or give a new screenshot."], WARNING)
    return Notice("The board as read", ["If your game differs, correct it and solve again."], WARNING)


def opening(plan: Plan, shown: int) -> Notice:
    """The verdict, above the first panel. `shown` is the number of pours that the picture has."""
    heading, tone = _verdict(plan)
    # The message often starts with the heading's own words, which need not be read twice.
    repeated = re.fullmatch(rf"{re.escape(heading)}(?:[;:,] (.*)| \((.*)\)|)", plan.message, re.IGNORECASE)
    message = (repeated[1] or repeated[2]) if repeated else plan.message
    sentences = [sentence(message)] if message else []
    if plan.extra_tubes:
        last = len(plan.board.tubes)
        first = last - plan.extra_tubes + 1
        which = (
            f"tube {last}"
            if first == last
            else f"tubes {first} {'and' if first + 1 == last else 'to'} {last}"
        )
        to_add = plan.pours and not plan.guided  # a guide's player may have had them for many pours
        sentences.append(f"First add {which}, drawn in yellow." if to_add else f"This is with {which} added.")
    if any(pour.split for pour in plan.pours[:shown]):
        sentences.append("A dotted arrow is a split pour: only part of the colour fits, and the rest stays.")
    return Notice(heading, sentences, tone)


def _verdict(plan: Plan) -> tuple[str, Rgb]:
    pours = _count(plan, len(plan.pours))
    if plan.status is Status.UNSOLVABLE:
        return "A dead end" if plan.guided else "This board cannot be solved", BAD
    if plan.status is Status.UNDECIDED:
        return "No plan yet", WARNING
    if plan.status is Status.PARTIAL:
        return "Uncover a hidden layer first", WARNING
    if not plan.pours:
        return "Already finished", GOOD
    if plan.assumes:
        return f"{pours} that may finish it", WARNING
    return f"{pours}, the fewest possible" if plan.shortest else pours, GOOD


def closing(plan: Plan, shown: int) -> Notice:
    """What to do after the last pour shown."""
    if left := len(plan.pours) - shown:
        return Notice(f"{_count(plan, left)} to go", ["For the next ones, solve a new screenshot."], WARNING)
    if plan.assumes:
        return Notice("That may finish the level", [f"It does if {plan.assumes}."], WARNING)
    if plan.status is Status.SOLVED:
        return Notice("That finishes the level", [], GOOD)
    heading = f"See what appears in tube {plan.reveals.tube}" if plan.reveals else "See what appears"
    then = "Then answer the question." if plan.guided else "Then take a new screenshot and solve it."
    advice = "The ringed layer will show its colour. " * bool(plan.reveals) + then
    return Notice(heading, [advice], WARNING)


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:] + "." * message[-1:].isalnum()


def _count(plan: Plan, count: int) -> str:
    return f"{count} {'move' if plan.board.rules is Rules.BALLS else 'pour'}{'s' * (count != 1)}"
