"""The steps from an input to its result: read it, correct it, and plan."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from watersort.formats.forms import Layout
from watersort.formats.textboard import LEVEL_NOTES, decode_text, note
from watersort.pipeline.reading import Source, content_of, correct, differs_by_pours, mostly_differs, read
from watersort.pipeline.result import Result
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.counts import check_board
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError, OtherLevelError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import UnreadableError
from watersort.puzzle.room import check_room

if TYPE_CHECKING:
    from watersort.level import Level


@dataclass(frozen=True)
class Settings:
    """The options that change a result. An output made under other settings is not up to date."""

    solve: bool = False
    """False to only read."""
    rules: Rules | None = None
    top_first: bool = False
    time_limit: float = 10
    whole_pours: bool = False
    extra_tubes: int = 0
    extra_capacity: int | None = None
    correction: str | None = None
    """A text board that replaces the one in the picture."""
    stale_correction: str | None = None
    """The error to raise if `correction` is of another position. None skips that check, as `--board` does."""
    correction_is_older: bool = False
    """The picture was saved after the correction, so it may show a later position."""
    since: Level | None = None
    """The level as it was before, with the plan that the player has been following."""
    hint: int | None = None
    layout: Layout = Layout.STRIP
    gif: bool = False
    speed: float = 1


def look(source: Source, settings: Settings, name: str = "") -> Result:
    """The board to plan for, or the refusal. Raises InputError for a bad file."""
    try:
        reading, refusal = read(source, rules=settings.rules, top_first=settings.top_first), None
    except UnreadableError as error:
        reading, refusal = error.guess, error
    board, size = reading.board, reading.picture.size if reading.picture else None
    if settings.correction is not None:
        board = correct(reading, settings.correction, top_first=settings.top_first)
        if settings.stale_correction and _is_stale(board, reading.board, settings, refused=bool(refusal)):
            raise InputError(settings.stale_correction)
    elif refusal:
        return Result(name, Status.UNREADABLE, str(refusal), None, None, reading, refusal.reason, size)
    is_typed = settings.correction is not None or not size
    if is_typed and settings.solve and not settings.extra_tubes:
        check_room(board)
    message = f"{len(board.tubes)} tubes, {counted(len(board.colours), 'colour')}"
    return Result(name, Status.READ, message, under_rules(board, settings), reading=reading, size=size)


def _is_stale(correction: Board, seen: Board, settings: Settings, *, refused: bool) -> bool:
    """A refused picture's guess may be far off, so it counts only against a correction that is older."""
    if settings.correction_is_older:
        return not seen.tubes or mostly_differs(correction, seen) or differs_by_pours(correction, seen)
    return not refused and mostly_differs(correction, seen)


def under_rules(board: Board, settings: Settings) -> Board:
    """The board with the settings' rules, so that no later step needs them beside it."""
    whole_pours = settings.whole_pours or board.whole_pours
    return replace(board, rules=settings.rules or board.rules, whole_pours=whole_pours)


def process(source: Source, settings: Settings, name: str = "") -> Result:
    """The result under these settings. Raises InputError for a bad file, or a board that is no level."""
    result = look(source, settings, name)
    if settings.since:
        return _against(settings.since, result, settings)
    if result.board and settings.solve:
        if saved := saved_level(source, result, settings):
            return _from_its_start(saved.back(0), result.board, result, settings)
        return with_plan(result, plan_for(result.board, settings))
    if result.board and not result.size:  # the reader has checked a picture's counts
        check_board(result.board)
    return result


def plan_for(board: Board, settings: Settings) -> Plan:
    from watersort.solver import solve

    return solve(
        board,
        time_limit=settings.time_limit,
        extra_tubes=settings.extra_tubes,
        extra_capacity=settings.extra_capacity,
    )


def with_plan(result: Result, plan: Plan) -> Result:
    return replace(result, status=plan.status, message=plan.message, board=plan.board, plan=plan)


def saved_level(source: Source, seen: Result, settings: Settings) -> Level | None:
    """The level in play, if the input that gave `seen` is a text board that was saved from one."""
    if seen.size or settings.correction is not None:
        return None
    text = decode_text(content_of(source))
    if not any(note(text, name) for name in LEVEL_NOTES):
        return None
    from watersort.level.stored import level_from_text

    level = level_from_text(text, top_first=settings.top_first, rules=settings.rules)
    for _ in range(settings.extra_tubes):
        level = level.add_tube(settings.extra_capacity)
    return level.with_rules(whole_pours=True) if settings.whole_pours else level


def shown_board(seen: Result, level: Level) -> Board | None:
    """The board that was read, or a refused guess that shows this level finished: see `is_sorted_in`."""
    return seen.guess if seen.guess and level.is_sorted_in(seen.guess) else seen.board


def check_rules(earlier: Level, board: Board, seen: Result, settings: Settings) -> None:
    """Refuse a board that states other rules than its level's."""
    rules = earlier.dealt.rules
    # Water is the default, and a picture only suggests balls, so neither counts as stated.
    defaults = (Rules.WATER, Rules.BALLS) if seen.size else (Rules.WATER,)
    if not settings.rules and board.rules not in (rules, *defaults):
        raise InputError(f"this board has {board.rules} rules, but the earlier one {rules}; give --rules")


def result_in_level(earlier: Level, board: Board, seen: Result, settings: Settings) -> Result:
    """Where a board stands in the level. Raises OtherLevelError for another level."""
    from watersort.level.recovery import recovered

    recovery, advice = recovered(earlier, board, settings.time_limit)
    check_rules(earlier, board, seen, settings)
    result = replace(with_plan(seen, recovery.plan), reason=None, recovery=recovery, done=advice.done)
    result = replace(result, played=advice.guide)
    if earlier.is_known or not (walkthrough := walkthrough_on(board, advice.guide, settings)):
        return result
    return replace(
        result, walkthrough=result.plan if walkthrough.pours == recovery.plan.pours else walkthrough
    )


def walkthrough_on(picture: Board, level: Level, settings: Settings) -> Plan | None:
    """The whole plan for a hidden level that has become fully known, with the boxes of a picture."""
    from watersort.level.recovery import for_sheet

    plan = level.walkthrough(settings.time_limit) if level.dealt.has_unknown else None
    return for_sheet(plan, picture) if plan and plan.status is Status.SOLVED else None


def _from_its_start(level: Level, board: Board, seen: Result, settings: Settings) -> Result:
    """The plan for a saved level, which unlike its bare board knows which layers are only inferred."""
    from watersort.level.recovery import for_sheet

    plan = walkthrough_on(board, level, settings)
    plan = plan or for_sheet(level.holding(None).advise(settings.time_limit).plan, board)
    return replace(with_plan(seen, plan), played=level.holding(plan))


def _against(earlier: Level, seen: Result, settings: Settings) -> Result:
    """Where the input stands in the earlier level. If it is of another level, it is solved afresh."""
    if not (board := shown_board(seen, earlier)):
        return seen
    try:
        return result_in_level(earlier, board, seen, settings)
    except OtherLevelError:
        result = with_plan(seen, plan_for(board, settings))
        cause = "this seems to be another level, so it is planned afresh"
        return replace(result, message=f"{cause}: {result.message}")
