"""`solve --ask`: being led through hidden layers and covered tubes, as a dialogue."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from rich.text import Text

from watersort import Board, InputError, Status, WatersortError
from watersort.batch.job import Job
from watersort.batch.summary import Exit, printable
from watersort.batch.work import draw, write_learnt, write_walkthrough
from watersort.batch.writing import Writer, write_all
from watersort.cli import show
from watersort.cli.replies import HELP, replied
from watersort.cli.terminal import ending_on_error, note, prompt, say
from watersort.formats.files import has_text_suffix
from watersort.formats.savedlevel import format_level
from watersort.level import Advice, Level, Next, Question
from watersort.level.stored import as_saved, level_to_text
from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings, check_rules, look, saved_level, walkthrough_on, with_plan
from watersort.puzzle.english import counted
from watersort.puzzle.wording import numbered_on, undo_heading, when_saved

PROMPTS = {
    Next.ANSWER: "> ",
    Next.RESTART: "Restart the level in the game, then press Enter. > ",
    Next.STOP: "Type undo, tube (you took an extra one), the path of a fresh screenshot, save or quit. > ",
    Next.LOOK: "Give the path of a fresh screenshot, or press Enter if the level looks as it first did. > ",
}
LEAVING = ("quit", "exit")
UNDO_PROMPT = "Restart the level in the game, then press Enter; or {} there, then type back{}. > "


def guide_through(job: Job, settings: Settings) -> None:
    with ending_on_error(job.name):
        writer = Writer(job)
        seen = look(job.opened(), settings)
        level = _first_level(job, settings, seen)
    sys.exit(Dialogue(writer, settings, seen, level).run())


def _first_level(job: Job, settings: Settings, seen: Result) -> Level:
    board = seen.trusted_board()
    if earlier := settings.since:
        check_rules(earlier, board, seen, settings)
        return (earlier.with_rules(whole_pours=True) if board.whole_pours else earlier).see(board)
    level = saved_level(job.opened(), seen, settings)
    if not level:
        return Level.start(board, extra_tubes=settings.extra_tubes, extra_capacity=settings.extra_capacity)
    if level.steps:
        when = when_saved(level.watched_pours, board)
        asking = f"This level was saved {when}. Press Enter to go on from there, or type restart. > "
        while line := (prompt(asking) or "").casefold():
            if line == "restart":
                return level.restart()
            if line in LEAVING:
                sys.exit(Exit.FINE)
            note(Text("Not taken: press Enter, or type restart or quit", "red"))
    return level


@dataclass
class Dialogue:
    writer: Writer
    settings: Settings
    seen: Result
    level: Level
    expected: Board | None = None
    """The position after the pours that were last printed."""
    saved: set[Path] = field(default_factory=set)
    """The only files that `save` may overwrite."""

    def run(self) -> Exit:
        start, has_news = self.level, False
        try:
            while True:
                has_news |= self._knows_more_than(start)
                if has_news and self.writer.job.image:  # at every turn, as the terminal may be closed
                    with suppress(InputError):  # which is told at the end
                        write_learnt(self.writer, self.level)
                advice = self._advise()
                is_over = advice.next is Next.DONE or (
                    advice.next is Next.STOP and not start.dealt.has_unknown
                )
                if is_over or not self._listen(advice):
                    status = Exit.NO_PLAN if advice.next is Next.STOP else Exit.FINE
                    break
        except KeyboardInterrupt:
            status = Exit.INTERRUPTED
        has_news |= self._knows_more_than(start)
        if has_news and not self._keep_what_was_learnt() and status is not Exit.INTERRUPTED:
            return Exit.FAILED
        return status

    def _knows_more_than(self, start: Level) -> bool:
        has_learnt = self.level.first.tubes != (self.settings.since or start).first.tubes
        return has_learnt or self.level.steps != start.steps

    def _advise(self) -> Advice:
        advice = self.level.advise(self.settings.time_limit)
        self.level, plan = advice.guide, advice.plan
        done = sum(1 for step in self.level.steps if step.pour)
        self._print(plan.board)
        show.pours(plan, done=done)
        message = numbered_on(plan, done).message
        say(Text(printable(message[:1].upper() + message[1:]), "bold"))
        if advice.back_to and not advice.certain:
            say("The position to undo to:")
            show.board(advice.back_to, plan.extra_tubes)
        if advice.next is not Next.DONE and (unknown := self.level.unknown):
            say(f"{counted(unknown, 'cell')} {'is' if unknown == 1 else 'are'} still hidden.")
        self._draw(replace(with_plan(self.seen, plan), done=done, played=self.level))
        self.expected = plan.board.after(plan.pours)
        return advice

    def _print(self, board: Board) -> None:
        """After the first time, only the tubes that differ from what the last pours were to give."""
        if not self.expected or len(self.expected.tubes) != len(board.tubes) or not self.level.steps:
            show.board(board, self.level.added)
            return
        pairs = enumerate(zip(self.expected.tubes, board.tubes, strict=True), 1)
        if changed := [number for number, (old, new) in pairs if old != new]:
            show.board(board, self.level.added, only=changed)

    def _draw(self, result: Result) -> None:
        drawn = draw(self.writer, self.settings, result)
        if drawn.result.status is Status.ERROR:
            note(drawn.result.message)
        if not self.expected:
            show.written(drawn)

    def _keep_what_was_learnt(self) -> bool:
        """Write the text board and any walkthrough, or return False. What no picture holds is printed."""
        level, has_files = self.level, bool(self.writer.job.image)
        try:
            text_board = write_learnt(self.writer, level) if has_files else None
            walkthrough = walkthrough_on(self.seen.trusted_board(), level, self.settings)
            if not (walkthrough and has_files):
                self._print_level()
            if walkthrough:
                say(f"Every layer is known. From its start, the level takes {walkthrough.message}.")
            if walkthrough and has_files:
                result = replace(self.seen, played=level, walkthrough=walkthrough)
                say(f"Walkthrough: {write_walkthrough(self.writer, self.settings, result)}")
        except InputError as error:
            note(str(error))
            with suppress(InputError):
                self._print_level()
            return False
        if text_board:
            say(f"Text board: {text_board}")
        return True

    def _print_level(self) -> None:
        lines = format_level(as_saved(self.level)).split("\n")
        say("", "# The level's first position with all that was learnt. Save it as .txt to go on later.")
        say(*lines)

    def _listen(self, advice: Advice) -> bool:
        """Take lines until one calls for new advice. False if the player leaves."""
        asking = PROMPTS[advice.next]
        if advice.back_to:
            condition = "" if advice.certain else " if it looks like that, or give a fresh screenshot's path"
            asking = UNDO_PROMPT.format(undo_heading(advice), condition)
        while True:
            if question := self.level.question:
                say(f"{question.text} ({_choices(question)})")
            line = prompt(asking)
            if line is None or line.casefold() in LEAVING:
                return False
            try:
                if self._take(line, advice):
                    say()
                    return True
            except WatersortError as error:
                note(Text(printable(f"Not taken: {error}"), "red"))

    def _take(self, line: str, advice: Advice) -> bool:
        word, _, rest = line.partition(" ")
        if line.casefold() in ("help", "?"):
            note(*HELP.splitlines())
            return False
        if line.casefold() == "board":
            show.board(advice.plan.board, self.level.added)
            return False
        if word.casefold() == "save":
            self._save(rest.strip().strip("\"'"))
            return False
        if line.casefold() == "answers":
            self._list_answers()
            return False
        before = self.level
        if not line and advice.next in (Next.RESTART, Next.LOOK):
            self.level = before.restart(same=advice.next is Next.LOOK)
        elif line.casefold() == "back" and advice.back_to:
            self.level = before.went_back(advice.back_to)
        else:
            self.level = replied(before, line, self.settings.top_first)
        for change in self.level.changes:
            say(f"Note: {change}.")
        for name in self.level.board.colours.keys() - before.board.colours.keys():
            say(f"New colour: {name}. If it has shown before under another name, type undo.")
        if word.casefold() == "undo":
            say("Taken back. If you have made the pours below already, do not make them again.")
        # After `carried`, the pours are made and only the question is left.
        return not (word.casefold() == "carried" and self.level.question)

    def _list_answers(self) -> None:
        for answer in self.level.answers:
            said = ", ".join(answer.layers) or "empty"
            say(f"{answer.number:>4}. {answer.question.text} {said}")
        say("To correct one, type: fix N ANSWER" if self.level.answers else "There are no answers yet.")

    def _save(self, name: str) -> None:
        if name:
            path = Path(os.path.expanduser(printable(name)))  # noqa: PTH111 (never raises)
            path = path if has_text_suffix(path) else Path(f"{path}.txt")
            if path not in self.saved and os.path.lexists(path):
                raise InputError(f"{path} exists; give another name")
            write_all([(path, level_to_text(self.level).encode())])
            self.saved.add(path)
        else:
            path = write_learnt(self.writer, self.level)
        say(f"Saved: {path}")


def _choices(question: Question) -> str:
    if question.kind == "contents":
        example = " ".join([*question.colours[:1], "?", "new"][-question.max_units :])
        return f"bottom first, such as: {example}; or empty, the path of a fresh screenshot, or help"
    if len(question.colours) == 1 and not question.new_colour and question.max_units > 1:
        return f"1 to {question.max_units} {question.colours[0]}; or help"
    colours = ", ".join([*question.colours, *["a new colour"] * question.new_colour])
    example = f"; for two units: 2 {(*question.colours, 'new')[0]}" * (question.max_units > 1)
    return f"{colours}{example}; or help"
