"""Results as a person reads them. Names and messages are always plain text, never markup."""

import shlex
from collections.abc import Collection
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text

from watersort.batch.corrections import ENDING, GUESS
from watersort.batch.job import STDIN, Outcome
from watersort.batch.summary import printable, verdict_word
from watersort.cli.terminal import note, say
from watersort.formats.textboard import format_board
from watersort.pipeline.result import DEAD_ENDS, FAILURES, Result
from watersort.puzzle.board import HIDDEN, Board, Rules
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.wording import key_words, numbered_on, undo_heading

COLOURS = {Status.PARTIAL: "cyan"} | dict.fromkeys(DEAD_ENDS, "yellow") | dict.fromkeys(FAILURES, "red")


def verdict(result: Result, label: str | None = None) -> Text:
    """One line: shot.png: solved: 38 pours, the fewest possible."""
    word = verdict_word(result.status), f"bold {COLOURS.get(result.status, 'green')}"
    message = result.message
    if result.plan:
        message = message.replace(result.plan.message, numbered_on(result.plan, result.done).message)
    return Text.assemble(printable(label or result.name), ": ", word, ": ", printable(message))


def in_brief(outcome: Outcome) -> None:
    images, correction = outcome.images, outcome.job.correction
    where = f" → {images[0]}" if images else ""
    where += f" and {len(images) - 1} more" * (len(images) > 1) + " (up to date)" * outcome.skipped
    where += f" (corrected by {correction.name})" if correction and images else ""
    say(verdict(outcome.result, outcome.label) + Text(printable(where), "dim"))


def in_full(outcome: Outcome, hint: int | None, titled: bool) -> None:
    result = outcome.result
    if titled:
        say()
    if result.plan:
        if titled:
            say(Text(printable(outcome.label), "bold"))
        if outcome.job.correction:
            say(f"Corrected by {outcome.job.correction}")
        board(result.plan.board, result.plan.extra_tubes)
        pours(result.plan, hint, result.done)
    if result.recovery and result.back_to:
        say(Text(f"{undo_heading(result.recovery).capitalize()}, and go on from here:", "bold"))
        board(result.back_to.board, result.back_to.extra_tubes)
        pours(result.back_to, hint)
    (note if result.status in FAILURES else say)(verdict(result, outcome.label))
    written(outcome)
    if result.status is Status.UNSOLVABLE and not (result.recovery or titled):
        say("To learn how far to undo, add --since with the level's first screenshot, board or sheet")
    if result.plan and result.plan.extra_tube_helps:
        say(f"For the plan with one more tube, solve it {_one_more_tube(result)}")
    elif result.status is Status.PARTIAL and not titled:
        sheet = next((image for image in outcome.images if image.suffix.lower() == ".png"), None)
        if sheet:
            say(f"Then solve the next screenshot with --since {shlex.quote(str(sheet))}")
        say("To be led through the whole level, solve it with --ask")
    if result.status is Status.UNREADABLE and not titled:
        _how_to_correct(result)


def board_text(outcome: Outcome) -> str | None:
    """The board that was read. A guess is given only with --debug, and says that it is one."""
    result = outcome.result
    if result.board:
        return format_board(result.board)
    if result.guess and (outcome.images or outcome.piped):
        return f"{GUESS}: {printable(result.message)}\n" + format_board(result.guess)
    return None


def as_text_board(outcome: Outcome, titled: bool, printed: bool) -> None:
    """Standard output stays a text board. `printed` is false if the board goes to a file instead."""
    result = outcome.result
    if result.status in FAILURES:
        note(verdict(result, outcome.label))
    if printed and (text := board_text(outcome)):
        print(f"# {printable(outcome.label)}\n" * titled + text, end="\n" * titled, flush=True)
    if outcome.images:
        note(f"Image: {outcome.images[0]}")
    elif result.status is Status.UNREADABLE and not titled:
        _how_to_correct(result)


def written(outcome: Outcome) -> None:
    images = list(map(str, outcome.images))
    if images:
        say(f"Image: {images[0]}" + " (up to date; --force does it again)" * outcome.skipped)
    if images[1:]:
        say(f"It goes on in: {', '.join(images[1:])}")
    if outcome.gif:
        say(f"Animation: {outcome.gif}")
    if outcome.walkthrough and outcome.walkthrough not in outcome.images:
        say(f"The level is now fully known. Its whole walkthrough: {outcome.walkthrough}")
    if outcome.learnt:
        say(f"The level as a text board: {outcome.learnt}")


def board(position: Board, extra_tubes: int = 0, only: Collection[int] | None = None) -> None:
    """With `only`, just the tubes of those numbers, and no heading."""
    contents = "water that drains from the bottom" if position.rules is Rules.DRAIN else position.rules
    if only is None:
        say(f"{len(position.tubes)} tubes of {contents}, each from the bottom up:")
    width = max((cell_len(printable(name)) for tube in position.tubes for name in tube.layers), default=1)
    for number, tube in enumerate(position.tubes, 1):
        if only is not None and number not in only:
            continue
        room = Text("▒" if tube.covered else "·", "dim")
        cells = [*(_colour(name, position) for name in tube.layers), *[room] * tube.room]
        line = Text.assemble((f"{number:>4}  ", "bold"))
        for cell in cells:
            line.append(cell).append(" " * (width + 4 - cell.cell_len))
        if remarks := key_words(tube) + ["extra"] * (number > len(position.tubes) - extra_tubes):
            line.append(printable(f"({', '.join(remarks)})"))
        line.rstrip()
        say(line)
    say()


def pours(plan: Plan, hint: int | None = None, done: int = 0) -> None:
    shown = plan.pours[:hint]
    for number, pour in enumerate(shown, done + 1):
        line = Text.assemble((f"{number:>4}.", "dim"), f" {pour.source:>2} → {pour.target:<2}  ")
        line.append(printable(pour.colour))
        if pour.split:
            line.append(f"  (split: only {pour.units} will fit)", "yellow")
        say(line)
    if len(shown) < len(plan.pours):
        say(f"      {len(plan.pours) - len(shown)} not shown")
    if plan.pours:
        say()


def _one_more_tube(result: Result) -> str:
    """The options for the tube that saves a dead end. All extra tubes have one size."""
    assert result.plan
    capacities = [tube.capacity for tube in result.plan.board.tubes]
    extra = 0 if result.recovery else result.plan.extra_tubes  # a later position shows those that were taken
    size = max(result.plan.extra_capacity or max(capacities), capacities[-1] if extra else 0)
    options = f"with --extra-tubes {extra + 1}" + f" --extra-capacity {size}" * (size < max(capacities))
    if not result.recovery:
        return options
    # The earlier sheet may have given the rules. Without it, a picture of balls would have theirs.
    rules, whole_pours = result.plan.board.rules, result.plan.board.whole_pours
    options += f" --rules {rules}" * (rules is not Rules.WATER or bool(result.size))
    return f"without --since, and {options}" + " --whole-pours" * whole_pours


def _colour(name: str, position: Board) -> Text:
    if name == HIDDEN:
        return Text(name)
    return Text.assemble(("■ ", position.colours[name]), printable(name))


def _how_to_correct(result: Result) -> None:
    if result.guess and result.name != STDIN:
        name, text_board = shlex.quote(result.name), shlex.quote(str(Path(result.name).with_suffix(ENDING)))
        note("To correct the best guess, save it and look at what was found, edit it, and solve again:")
        note(f"  watersort read {name} --debug -o {text_board}")
        note(f"  watersort solve {name}")
