"""Leading a player through a level with hidden layers, over as many attempts as it takes."""

import json
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from watersort.formats.serial import Json, board_from_json, board_to_json
from watersort.puzzle.board import Board
from watersort.puzzle.counts import check_board
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Code, Note, Plan, Status
from watersort.puzzle.reading import Reading, as_board
from watersort.puzzle.wording import guess, noted
from watersort.solver.hidden.cells import is_fresh, under_top_run, unveil
from watersort.solver.hidden.matching import seen
from watersort.solver.hidden.memory import Memory, Question
from watersort.solver.hidden.planning import last_hope, plan_any
from watersort.solver.planning import deadline_after, with_extra_tubes

VERSION = 1
# A hard level takes about 100 steps and 300 pours.
MAX_STEPS = 2_000
MAX_POURS = 20_000


class Next(StrEnum):
    """What the player does about a piece of advice."""

    ANSWER = "answer"
    """Make the pours, then answer the question or show a fresh screenshot."""
    DONE = "done"
    """Make the pours, if there are any: they finish the level."""
    RESTART = "restart"
    """This attempt is lost: restart the level in the game, and call `Guide.restart`."""
    STOP = "stop"
    """There is no plan, and going back would not give one, or time ran out. The message says which."""


@dataclass(frozen=True)
class Advice:
    plan: Plan
    """Ready to print and to draw. Its message says what to do next."""
    next: Next
    guide: "Guide"
    """The guide to keep and to go on with: it remembers that these pours were advised."""
    question: Question | None = None
    """Given when `next` is ANSWER."""


@dataclass(frozen=True)
class Guide:
    """All that has been learnt of one level. It never changes: each method returns a new guide.

        advice = Guide.start(board).advise()
        while advice.next in ("answer", "restart"):
            guide = advice.guide
            guide = guide.answer("red", 2) if advice.question else guide.restart()
            advice = guide.advise()

    Whatever cannot be true raises InputError with the reason, and leaves the old guide as good as before.
    """

    _start: Board
    _whole_pours: bool
    _extra_tubes: int
    _steps: tuple[str, ...]
    """What has happened, each as JSON text. Everything else follows from these."""
    _memories: tuple[Memory, ...] = field(repr=False, compare=False)
    """The memory at the start and after each step."""

    @classmethod
    def start(cls, board: Board | Reading, *, whole_pours: bool = False, extra_tubes: int = 0) -> "Guide":
        """A guide for the level that `board` shows. The options are those of `solve`."""
        board = as_board(board)
        check_board(board)
        memory = Memory.of(with_extra_tubes(board, extra_tubes))
        return cls(board, whole_pours, extra_tubes, (), (memory,))

    @property
    def board(self) -> Board:
        """The position from which the next advice starts, with every layer learnt so far."""
        return self._memories[-1].board

    @property
    def first(self) -> Board:
        """The level's first position with every layer learnt so far: the board to save as text."""
        return self._memories[-1].first

    @property
    def question(self) -> Question | None:
        """The open question, in a guide that came with advice to answer one."""
        return self._memories[-1].question

    @property
    def restarts(self) -> int:
        return self._memories[-1].restarts

    @property
    def can_undo(self) -> bool:
        return self._last_report() is not None

    def advise(self, time_limit: float = 10) -> Advice:
        """What to do now. While a question is open, this is the same advice again, at once."""
        deadline, memory = deadline_after(time_limit), self._memories[-1]
        if memory.pours:
            return self._asking()
        plan = plan_any(self._ruled(memory.board), deadline)
        if plan.status is Status.PARTIAL:
            return self._after(["pour", [[pour.source, pour.target] for pour in plan.pours]])._asking()
        if plan.status is not Status.UNSOLVABLE:
            return self._advice(plan, Next.DONE if plan.status is Status.SOLVED else Next.STOP)
        return self._at_dead_end(plan, deadline)

    def answer(self, colour: str | None, units: int = 1) -> "Guide":
        """After the advised pours, `units` of `colour` show on top of the question's tube.

        A name that the board does not have is a new colour. None is a new colour that the guide names.
        """
        return self._after(["answer", colour, units])

    def carried(self, units: int) -> "Guide":
        """The last advised pour took along this many hidden units of its colour, as happens in some games.

        If that uncovered yet another hidden cell, the question stays open.
        """
        return self._after(["carried", units])

    def see(self, board: Board) -> "Guide":
        """The game now looks like `board`, read from a fresh screenshot, as an answer or at any time.

        It may show any position of the level, also the first one after a restart. Its colours are matched
        to the level's whatever their names, and the tubes keep the boxes of the first screenshot.
        """
        return self._after(["see", board_to_json(board)])

    def restart(self) -> "Guide":
        """The level was restarted: back to the first position, with all that was learnt."""
        return self._after(["restart"])

    def add_tube(self) -> "Guide":
        """The player takes one more empty tube, and has it from now on, also after a restart.

        Pours whose question is open count as not made.
        """
        return self._after(["tube"])

    def undo(self) -> "Guide":
        """The guide as it was before the last answer, screenshot, restart or added tube."""
        last = self._last_report()
        if last is None:
            raise InputError("there is nothing to undo")
        return replace(self, _steps=self._steps[:last], _memories=self._memories[: last + 1])

    def to_json(self) -> Json:
        """A JSON value, of a few kilobytes, from which `from_json` makes this guide again."""
        return {
            "version": VERSION,
            "board": board_to_json(self._start),
            "whole_pours": self._whole_pours,
            "extra_tubes": self._extra_tubes,
            "steps": [json.loads(step) for step in self._steps],
        }

    @classmethod
    def from_json(cls, data: object) -> "Guide":
        """The guide in a JSON value from anywhere. Every step is checked by playing it again."""
        match data:
            case {"version": int(version)} if version != VERSION:
                raise InputError("this saved level is from another version of watersort; start it again")
            case {
                "version": int(),
                "board": board,
                "whole_pours": bool(whole_pours),
                "extra_tubes": int(extra_tubes),
                "steps": list(steps),
            }:
                guide = cls.start(board_from_json(board), whole_pours=whole_pours, extra_tubes=extra_tubes)
                for step in steps:
                    guide = guide._after(step)
                return guide
        raise InputError("this is not a saved level")

    def _after(self, step: Any) -> "Guide":
        memory = self._memories[-1]
        match step:
            case ["pour", list(pairs)] if not memory.pours and all(map(_is_pair, pairs)):
                memory = memory.advised(pairs)
                if not memory.question:
                    raise InputError("the saved pours uncover nothing")
                step = ["pour", pairs[: len(memory.pours)]]
            case ["answer", str() | None as colour, int(units)]:
                memory = memory.answered(colour, units)
            case ["carried", int(units)]:
                memory = memory.carried(units)
            case ["see", board]:
                shot = board_from_json(board)
                memory, step = seen(memory, shot), ["see", board_to_json(shot)]
            case ["restart"]:
                memory = memory.restarted()
            case ["tube"]:
                first, board = with_extra_tubes(memory.first, 1), with_extra_tubes(memory.board, 1)
                memory = replace(memory, first=first, board=board, pours=())
            case _:
                raise InputError("this is not a step that a guide can take")
        memories = (*self._memories, memory)
        if len(self._steps) >= MAX_STEPS or sum(len(past.pours) for past in memories) > MAX_POURS:
            raise InputError("this level has gone on too long; save it as text, and start from that")
        return replace(self, _steps=(*self._steps, json.dumps(step)), _memories=memories)

    def _last_report(self) -> int | None:
        """The index of the last step that came from the player, not from advice."""
        indices = reversed(range(len(self._steps)))
        return next((index for index in indices if json.loads(self._steps[index])[0] != "pour"), None)

    def _ruled(self, board: Board) -> Board:
        """The board to plan on. The remembered ones allow split pours, which the player may still make."""
        return replace(board, whole_pours=True) if self._whole_pours else board

    def _at_dead_end(self, plan: Plan, deadline: float) -> Advice:
        first, board = self._ruled(self.first), self._ruled(self.board)
        moved = board != first
        lost = (plan_any(first, deadline) if moved else plan).status is Status.UNSOLVABLE
        if lost and (hope := last_hope(board, deadline)) and hope.pours:
            hope = replace(hope, shortest=False, lower_bound=None, assumes=guess(board))
            return self._advice(noted(hope, Code.RESTS_ON_GUESS), Next.DONE)
        if not lost or (moved and last_hope(first, deadline)):
            codes = [Code.RESTART, Code.REMEMBERED, *[Code.RESTART_MAY_DIFFER] * (not is_fresh(first))]
            return self._advice(
                noted(plan, *codes, *[Code.TUBE_SAVES] * bool(plan.extra_tube_helps)), Next.RESTART
            )
        if not is_fresh(first):
            plan = noted(plan, *plan.notes, Code.RESTART_AND_SHOW)
        elif moved:
            plan = noted(plan, Code.CHECK_ANSWERS, *plan.notes)
        return self._advice(plan, Next.STOP)

    def _asking(self) -> Advice:
        memory = self._memories[-1]
        after, tube = memory.poured().board, memory.pours[-1].source
        plan = Plan(memory.board, Status.PARTIAL, "", memory.pours, reveals=under_top_run(after, tube))
        source = after.tubes[tube - 1]
        code, colour = (Code.ASK_UNITS, source.layers[-1]) if source.run else (Code.ASK_COLOUR, None)
        return self._advice(noted(plan, Note(code, colour=colour, tube=tube)), Next.ANSWER)

    def _advice(self, plan: Plan, then: Next) -> Advice:
        memory = self._memories[-1]
        repeats = [] if memory.joins else unveil(memory.board, memory.veiled, plan.pours)[1]
        board = replace(plan.board, whole_pours=self._start.whole_pours)
        extra_tubes = len(board.tubes) - len(self._start.tubes)
        plan = replace(plan, board=board, extra_tubes=extra_tubes, repeats=tuple(repeats), guided=True)
        return Advice(noted(plan, *plan.notes, *[Code.REPEAT] * bool(repeats)), then, self, memory.question)


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(type(number) is int for number in value)
