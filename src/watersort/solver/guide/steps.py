"""The steps of a level, as they are saved, and what each does to the memory."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from watersort.formats.serial import board_from_json
from watersort.puzzle.board import HIDDEN, Board, IllegalPourError, Pour
from watersort.puzzle.errors import InputError
from watersort.puzzle.replay import Pair, pours_between
from watersort.puzzle.wording import CHECK_POSITION, dropped_answer
from watersort.solver.guide.answering import (
    answered,
    carried,
    open_question,
    own_names,
    run_of,
    with_colours,
    with_told_contents,
)
from watersort.solver.guide.memory import Memory
from watersort.solver.guide.questions import Answer
from watersort.solver.guide.screenshots import seen
from watersort.solver.hidden.cells import contents

Step = Any
"""A JSON list that begins with the step's name. It may come from anywhere."""


def taken(memory: Memory, step: Step) -> Memory:
    """The memory after any step but a correction. Raises InputError for one that cannot be."""
    match step:
        case ["pour", list(pairs)] if not open_question(memory) and are_pairs(pairs):
            advised = memory.advised(pairs)
            if not open_question(advised):
                raise InputError("the saved pours uncover nothing")
            return advised
        case ["poured", list(pairs)] if are_pairs(pairs):
            return memory.after(list(pours_between(memory.board, pairs)))
    memory = replace(memory, changes=())
    match step:
        case ["answer", str() | None as colour, int(units)]:
            return answered(memory, "colour", run_of(memory, colour, units))
        case ["opened", list(layers)] if _are_names(layers):
            return answered(memory, "contents", own_names(memory, layers))
        case ["carried", int(units)]:
            return carried(memory, units)
        case ["see", board]:
            return seen(memory, board_from_json(board))
        case ["see", board, list(following)] if are_pairs(following):
            return seen(memory, board_from_json(board), following)
        case ["back", board]:
            return _went_back(memory, board_from_json(board))
        case ["restart"]:
            return memory.restarted()
        case ["restart", "same"]:
            return memory.restarted(same=True)
        case ["tube"]:
            return memory.after([]).with_added_tube(None)
        case ["tube", int(capacity)]:
            return memory.after([]).with_added_tube(capacity)
        case ["untube"]:
            return memory.without_added_tube()
    raise InputError("this is not a step that a guide can take")


def amended(start: Memory, steps: Sequence[Step], now: Memory, correction: Step) -> Memory:
    """The memory when all the steps are taken again with one answer corrected.

    The player tipped the same tubes whatever was believed, so later pours may come out otherwise, and the
    game will have refused any that were in truth illegal. Later answers are kept wherever they still fit.
    """
    new = _corrected(now, correction)
    answers = iter([new if answer.number == new.number else answer for answer in now.answers])
    replay = _Replay(start)
    steps = [step for step in steps if step[0] != "amend"]
    for index, step in enumerate(steps):
        if step[0] in ("answer", "opened"):
            answer = next(answers)
            replay.answer(answer, strict=answer is new)
        elif step[0] in ("pour", "poured"):
            replay.pour(step[1], pending=step[0] == "pour")
        elif step[0] != "carried" or _next_report(steps[index:]) != "answer":  # an answer holds its carry
            replay.take(step)
    memory = replay.finished(now)
    if (
        shown := believed(memory, memory.answers[new.number - 1])
    ).layers != new.layers and new.kind == "colour":
        raise InputError(f"a later screenshot showed {shown.layers[-1]} there")
    return memory


def believed(memory: Memory, answer: Answer) -> Answer:
    """An answer as screenshots have since corrected it."""
    first = contents(memory.first)
    if len(answer.cells) != len(answer.layers):
        return answer
    layers = (
        said if said == HIDDEN or first.get(cell, HIDDEN) == HIDDEN else first[cell]
        for cell, said in zip(answer.cells, answer.layers, strict=True)
    )
    return replace(answer, layers=tuple(layers))


class _Replay:
    """Takes steps that were sound once, and notes where they no longer are."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.dropped: list[str] = []
        self.in_step = True
        """Whether all has gone as it was reported, since the position was last certain."""

    def pour(self, pairs: Iterable[Pair], *, pending: bool) -> None:
        board, pours = self.memory.board, list[Pour]()
        for source, target in pairs:
            try:
                pours.append(board.pour(source, target))
                board = board.after(pours[-1:])
            except IllegalPourError:
                self.in_step = False
        self.memory = replace(self.memory, pours=tuple(pours)) if pending else self.memory.after(pours)

    def take(self, step: Step) -> None:
        try:
            self.memory = taken(self.memory, step)
            self.in_step |= step[0] in ("see", "back", "restart")
        except InputError:
            self.in_step = False

    def answer(self, answer: Answer, *, strict: bool) -> None:
        """As an answer about the same tube if it is asked about now, and else about the same cells."""
        memory = self.memory.poured()
        try:
            question = open_question(memory)
            if question and question.tube == answer.tube:
                memory = carried(memory, answer.carried) if answer.carried else memory
                self.memory = answered(memory, answer.kind, answer.layers)
                return
        except InputError:
            if strict:
                raise
        self.memory = replace(memory, answers=(*memory.answers, replace(answer, cells=())))
        with suppress(InputError):
            self.memory = _in_its_cells(replace(memory, answers=(*memory.answers, answer)), answer)
        if not self.memory.answers[-1].cells and answer.cells:
            if strict:
                raise InputError(f"that does not fit what is known of tube {answer.tube}")
            self.dropped.append(dropped_answer(answer.tube))

    def finished(self, before: Memory) -> Memory:
        """Advice that is still open is kept only if it stands as it was given."""
        memory = self.memory
        if memory.pours != before.pours or not open_question(memory):
            self.in_step &= not before.pours
            memory = memory.after([])
        return replace(memory, changes=(*self.dropped, *[CHECK_POSITION] * (not self.in_step)))


def _in_its_cells(memory: Memory, answer: Answer) -> Memory:
    memory = with_colours(memory, answer.layers)
    if answer.kind == "contents" and memory.first.tubes[answer.tube - 1].covered:
        return with_told_contents(memory, answer.tube, answer.layers)
    said, first = dict(zip(answer.cells, answer.layers, strict=False)), contents(memory.first)
    if any(
        HIDDEN not in (colour, first.get(cell)) and first.get(cell) != colour for cell, colour in said.items()
    ):
        raise InputError("other colours are known to be there")
    return memory.learning(said, told=True)


def _corrected(memory: Memory, correction: Step) -> Answer:
    match correction:
        case ["amend", int(number), *_] if not 1 <= number <= len(memory.answers):
            raise InputError(f"there is no answer {number} to correct")
        case ["amend", int(number), str() | None as colour, int(units), int(carry)]:
            kind, layers = "colour", run_of(memory, colour, units)
        case ["amend", int(number), list(names)] if _are_names(names):
            kind, layers, carry = "contents", own_names(memory, names), 0
        case _:
            raise InputError("this is not a step that a guide can take")
    old = memory.answers[number - 1]
    if old.kind != kind:
        raise InputError(f"that does not answer the question: {old.question.text}")
    return replace(old, layers=tuple(layers), carried=carry)


def _went_back(memory: Memory, board: Board) -> Memory:
    """Like a screenshot, but the board is the guide's own, so it confirms nothing."""
    now = seen(memory, board)
    told = memory.told & contents(now.first).keys()
    return replace(now, told=told, veiled=memory.veiled, pictured=memory.pictured, restarts=memory.restarts)


def _next_report(steps: Sequence[Step]) -> str | None:
    return next((step[0] for step in steps if step[0] != "carried"), None)


def are_pairs(values: list[object]) -> bool:
    return all(isinstance(pair, list) and list(map(type, pair)) == [int, int] for pair in values)


def _are_names(values: list[object]) -> bool:
    return all(isinstance(name, str | None) for name in values)
