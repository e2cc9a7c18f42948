"""The steps from an input to its result: read it, correct it, and plan."""

from dataclasses import dataclass, replace

from watersort.pipeline.reading import Source, correct, read
from watersort.pipeline.result import Result
from watersort.puzzle.board import Rules
from watersort.puzzle.counts import check_board
from watersort.puzzle.errors import UnreadableError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.room import check_room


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
    hint: int | None = None
    gif: bool = False
    correction: str | None = None
    """A text board that replaces the one in the picture."""


def look(source: Source, settings: Settings, name: str = "") -> Result:
    """The board to plan for, or the refusal. Raises InputError for a bad file."""
    try:
        reading, refusal = read(source, rules=settings.rules, top_first=settings.top_first), None
    except UnreadableError as error:
        reading, refusal = error.guess, error
    board, size = reading.board, reading.picture.size if reading.picture else None
    if settings.correction is not None:
        board = correct(reading, settings.correction, top_first=settings.top_first)
        board = replace(board, rules=settings.rules or board.rules)
    elif refusal:
        return Result(name, Status.UNREADABLE, str(refusal), None, None, reading, refusal.reason, size)
    is_typed = settings.correction is not None or not size
    if is_typed and settings.solve and not settings.extra_tubes:
        check_room(board)
    message = f"{len(board.tubes)} tubes, {len(board.colours)} colours"
    return Result(name, Status.READ, message, board, reading=reading, size=size)


def process(source: Source, settings: Settings, name: str = "") -> Result:
    """The result under these settings. Raises InputError for a bad file, or a board that is no level."""
    result = look(source, settings, name)
    if result.board and settings.solve:
        from watersort.solver import solve

        plan = solve(
            result.board,
            time_limit=settings.time_limit,
            whole_pours=settings.whole_pours,
            extra_tubes=settings.extra_tubes,
            extra_capacity=settings.extra_capacity,
        )
        return with_plan(result, plan)
    if result.board and not result.size:  # the reader has checked a picture's counts
        check_board(result.board)
    return result


def with_plan(result: Result, plan: Plan) -> Result:
    return replace(result, status=plan.status, message=plan.message, board=plan.board, plan=plan)
