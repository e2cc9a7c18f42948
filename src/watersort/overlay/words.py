"""What a picture says about its plan."""

from typing import NamedTuple

from watersort.board import Rules
from watersort.overlay.theme import BAD, GOOD, WARNING, Rgb
from watersort.plan import Plan, Status


class Notice(NamedTuple):
    heading: str
    sentences: list[str]
    tone: Rgb


def opening(plan: Plan, shown: int) -> Notice:
    """The verdict, above the first panel. `shown` is the number of pours that the picture has."""
    added = _added_tubes(plan)
    if plan.status is Status.UNSOLVABLE:
        return Notice("No way to finish from here", [sentence(plan.message), *added], BAD)
    if plan.status is Status.UNDECIDED:
        return Notice("No plan found in time", [sentence(plan.message), *added], WARNING)
    if not plan.pours:
        heading = "Already finished" if plan.status is Status.SOLVED else "A hidden layer is on top"
        return Notice(heading, [] if plan.status is Status.SOLVED else [sentence(plan.message)], GOOD)
    pours = _count(plan, len(plan.pours))
    if any(pour.split for pour in plan.pours[:shown]):
        added.append(
            "A dotted arrow is a split pour: only part of the colour fits, and the rest stays behind."
        )
    if plan.status is Status.PARTIAL:
        return Notice(f"{pours} to uncover a layer", [sentence(plan.message), *added], WARNING)
    if plan.shortest:
        return Notice(f"{pours}, the fewest possible", added, GOOD)
    bound = f" At least {plan.lower_bound} are needed." if plan.lower_bound else ""
    return Notice(f"{pours} to finish", [f"There may be a shorter way.{bound}", *added], GOOD)


def closing(plan: Plan, shown: int) -> Notice:
    """What to do after the last pour shown."""
    if left := len(plan.pours) - shown:
        return Notice(f"{_count(plan, left)} to go", ["For the next ones, solve a new screenshot."], WARNING)
    if plan.status is Status.SOLVED:
        return Notice("That finishes the level", [], GOOD)
    heading = f"See what appears in tube {plan.reveals.tube}" if plan.reveals else "See what appears"
    advice = (
        "The ringed layer is now uncovered. " * bool(plan.reveals) + "Take a new screenshot and solve it."
    )
    return Notice(heading, [advice], WARNING)


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:] + "." * message[-1:].isalnum()


def _count(plan: Plan, count: int) -> str:
    return f"{count} {'move' if plan.board.rules is Rules.BALLS else 'pour'}{'s' * (count != 1)}"


def _added_tubes(plan: Plan) -> list[str]:
    last = len(plan.board.tubes)
    if not plan.extra_tubes:
        return []
    which = f"tube {last}" if plan.extra_tubes == 1 else f"tubes {last - plan.extra_tubes + 1} to {last}"
    return [f"First add {which} in the game, drawn here in yellow." if plan.pours else f"With {which} added."]
