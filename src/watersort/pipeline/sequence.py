"""The captures of one level, in order, to one result."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from watersort.level import Level
from watersort.pipeline.reading import Source
from watersort.pipeline.result import Result
from watersort.pipeline.steps import (
    Settings,
    look,
    result_in_level,
    saved_level,
    shown_board,
    walkthrough_on,
    with_plan,
)
from watersort.puzzle.board import Board
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError, OtherLevelError
from watersort.puzzle.plan import Status


def process_sequence(inputs: Iterable[tuple[str, Source, Settings]], settings: Settings) -> Result:
    """The way on from the last capture, with all that the others showed.

    If they show all of a hidden level, the result is its whole walkthrough, on the first capture. A picture
    that is refused is left out. Each is read under its own settings, which hold its correction.
    Raises InputError, naming the file, for a bad one or another level.
    """
    level, captures, refused = settings.since, list[_Capture](), list[Result]()
    for name, source, own in inputs:
        try:
            seen = look(source, own, name)
            if not (board := shown_board(seen, level) if level else seen.board):
                refused.append(seen.without_picture() if refused else seen)
            elif level:
                captures[1:] = [_Capture(seen, board, level)]  # only the first and the last are drawn on
                level = level.see(board)
            else:
                level = saved_level(source, seen, settings) or _started(board, settings)
                captures.append(_Capture(seen, level.shown[-1], level))
        except OtherLevelError as error:
            raise InputError(f"{name}: {error}; --sequence takes the captures of one level") from None
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if not (level and captures):
        if not refused:
            raise InputError("there are no captures")
        return refused[0]

    result = _from_the_start(level, captures[0], settings) or _from_the_end(captures[-1], settings)
    if not refused:
        return result
    names = ", ".join(Path(each.name).name for each in refused[:3]) + ", …" * (len(refused) > 3)
    return replace(
        result, message=f"{result.message}; {counted(len(refused), 'picture')} could not be read: {names}"
    )


class _Capture(NamedTuple):
    seen: Result
    board: Board
    before: Level
    """What was known until then."""


def _from_the_start(level: Level, first: _Capture, settings: Settings) -> Result | None:
    if not (plan := walkthrough_on(first.board, level, settings)):
        return None
    result = replace(with_plan(first.seen, plan), walkthrough=plan, played=level.holding(plan))
    return replace(result, message=f"every layer is known, so this is the whole level: {plan.message}")


def _from_the_end(last: _Capture, settings: Settings) -> Result:
    result = result_in_level(last.before, last.board, last.seen, settings)
    if result.status is Status.SOLVED and result.played and (unknown := result.played.unknown):
        reason = f"the captures leave {counted(unknown, 'cell')} of the first position open"
        result = replace(
            result,
            message=f"{result.message}, from the last capture; {reason}, so there is no whole walkthrough",
        )
    return result if settings.since or result.back_to else replace(result, recovery=None)


def _started(board: Board, settings: Settings) -> Level:
    return Level.start(board, extra_tubes=settings.extra_tubes, extra_capacity=settings.extra_capacity)
