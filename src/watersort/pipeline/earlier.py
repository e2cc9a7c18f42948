"""The level that a player has been playing, from its earlier picture, board or sheet."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

from watersort.formats.files import has_text_suffix
from watersort.level import Level
from watersort.level.recovery import recovered
from watersort.pipeline.reading import Source, content_of, read_stream
from watersort.pipeline.stamp import is_own_picture, read_stamp
from watersort.pipeline.steps import Settings, look, plan_for, saved_level, shown_board, under_rules
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading, as_board
from watersort.puzzle.recovery import Recovery

Position: TypeAlias = "Board | Reading | Source"


def recover(
    start: "Plan | Position",
    now: Position,
    *,
    rules: Rules | None = None,
    time_limit: float = 10,
    whole_pours: bool = False,
) -> Recovery:
    """Whether `now` is on the plan of `start`, off it but solvable, or lost, and what to do about it.

    Each is a board, a reading, or anything that `read` takes. `start` may also be a plan, or its PNG sheet;
    those keep their own `rules`. Raises OtherLevelError if `now` is another level.
    """
    settings = Settings(solve=True, rules=rules, time_limit=time_limit, whole_pours=whole_pours)
    level = Level.following(start) if isinstance(start, Plan) else earlier_level(start, settings)
    if isinstance(now, Board | Reading):
        board = as_board(now)
    else:
        seen = look(now, Settings(rules=rules))
        board = shown_board(seen, level) or seen.trusted_board()
    return recovered(level, under_rules(board, settings), time_limit)[0]


def earlier_level(start: Position, settings: Settings) -> Level:
    """The level with the plan that a sheet or a saved text holds, or else the one that the settings give.

    Raises WatersortError.
    """
    if isinstance(start, Board | Reading):
        return Level.following(plan_for(under_rules(as_board(start), settings), settings))
    if hasattr(start, "read"):
        start = BytesIO(read_stream(cast(IO[Any], start)))
    is_text_file = isinstance(start, str | PathLike) and has_text_suffix(Path(start))
    if not is_text_file and is_own_picture(content := content_of(start)):
        return _with_whole_plan(_level_of_sheet(content, settings), settings)
    seen = look(start, settings)
    if saved := saved_level(start, seen, settings):
        return saved if saved.plan else saved.advise(settings.time_limit).guide
    return Level.following(plan_for(seen.trusted_board(), settings))


def _level_of_sheet(content: bytes, settings: Settings) -> Level:
    stamp = read_stamp(content)
    if stamp and stamp.level:
        level = Level.from_json(stamp.level)
    elif stamp and stamp.plan:
        level = Level.following(stamp.plan)
    else:
        raise InputError(
            "of watersort's pictures, only a whole PNG sheet holds its plan; give that, or the screenshot"
        )
    advice = "leave that option out, or give the first screenshot"
    if settings.rules not in (None, level.dealt.rules):
        raise InputError(f"this sheet's plan has {level.dealt.rules} rules, not {settings.rules}; {advice}")
    if settings.extra_tubes not in (0, level.added):
        raise InputError(f"this sheet's plan has {counted(level.added, 'extra tube')}; {advice}")
    if level.added and settings.extra_capacity not in (None, size := level.dealt.tubes[-1].capacity):
        raise InputError(f"this sheet's extra tube holds {counted(size, 'unit')}; {advice}")
    return level


def _with_whole_plan(level: Level, settings: Settings) -> Level:
    """A sheet that shows only some pours holds no more than those, so its plan is made again."""
    if not level.plan or level.plan.status is not Status.READ:
        return level
    again = level.went_back(level.plan.board).holding(None).advise(settings.time_limit)
    return level.holding(again.guide.plan)
