"""What a picture says about its plan."""

from typing import NamedTuple

from watersort.formats.names import Rgb
from watersort.overlay.paint.theme import BAD, GOOD, WARNING
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.wording import counted, details, headline, move_word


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
    is_sure = plan.status is Status.SOLVED and not plan.assumes
    tone = BAD if plan.status is Status.UNSOLVABLE else GOOD if is_sure else WARNING
    sentences = [sentence(message)] if (message := details(plan)) else []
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
    return Notice(headline(plan).capitalize(), sentences, tone)


def closing(plan: Plan, shown: int) -> Notice:
    """What to do after the last pour shown."""
    if left := len(plan.pours) - shown:
        heading = f"{counted(left, move_word(plan.board))} to go"
        return Notice(heading, ["For the next ones, solve a new screenshot."], WARNING)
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
