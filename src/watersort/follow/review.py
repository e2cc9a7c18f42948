"""A recording's levels: the pours made in each, how many were spare, and the one that lost it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from os import PathLike
from pathlib import Path

from watersort.follow.follower import Follower
from watersort.follow.history import POURS_AS_PROOF, History
from watersort.formats.video import Shown, frames_of
from watersort.level.attempts import attempt_of
from watersort.pipeline.review import Review
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.errors import InputError, WatersortError
from watersort.puzzle.plan import Plan, Status
from watersort.solver import solve
from watersort.solver.hidden.cells import is_fresh

# A board with no pour that is on the screen for less than this is part of an animation.
MIN_SECONDS = 1.0


class NoBoardError(WatersortError):
    """A sound recording, in which no board could be read."""


def review(
    video: str | PathLike[str],
    *,
    rules: Rules | str | None = None,
    time_limit: float = 10,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Review]:
    """A review of each level in a screen recording (MP4, MOV, WebM or GIF), soon after that level ends.

    `time_limit` is in seconds, for each search. `on_progress` is given the share that has been watched.
    Raises NoBoardError if it shows no level, and InputError for a file that is past a limit or damaged.
    The levels that ended before the damage come first.
    """
    return review_frames(frames_of(Path(video), on_progress), Rules(rules) if rules else None, time_limit)


def review_frames(
    frames: Iterable[Shown], rules: Rules | None = None, time_limit: float = 10
) -> Iterator[Review]:
    follower, history = Follower(rules), None
    for history, following in _levels(follower, frames):
        follower.rule_finder.finish_split(history)
        if following and not (history.is_won or following.doubt) and following.is_same_game(history):
            history.count_winning_pour()
        yield _reviewed(history, time_limit)
    if history is None:
        why = follower.reader.refusal or "no pour bears out what was read"
        raise NoBoardError(f"the recording shows no board that can be read: at its end, {why}")


def _levels(follower: Follower, frames: Iterable[Shown]) -> Iterator[tuple[History, History | None]]:
    """Each level, with the next if there is one, once the follower can no longer come back to it."""
    levels: list[History] = []
    latest: list[History] = []  # the last two, of which one is reviewed if none was played
    given = False
    try:
        for rgb, time, _ in frames:
            level = follower.see(rgb, time).history
            if level is None or level in levels[-1:]:
                continue
            if level in levels:  # the boards since were in an advert
                del levels[levels.index(level) + 1 :]
                continue
            latest = [level, *latest[:1]]
            levels = [*(each for each in levels if _is_played(each) or each is follower.previous), level]
            while levels[0] not in (level, follower.previous):
                given = True
                yield levels.pop(0), levels[0]
    except InputError:
        played = _played_with_next(levels)
        yield from ((one, after) for one, after in played if one.is_won or (after and after.level.steps))
        raise
    if levels:  # there are no more frames to confirm it
        levels[-1].count_last_pour()
    played, unplayed = _played_with_next(levels), [(level, None) for level in latest if not level.doubt]
    yield from played if played or given else unplayed[:1]


def _played_with_next(levels: list[History]) -> list[tuple[History, History | None]]:
    return [(level, after) for level, after in zip_longest(levels, levels[1:]) if _is_played(level)]


def _is_played(history: History) -> bool:
    pours = max(len(level.steps) for level in (history.level, *history.restarted))
    if history.doubt:
        return pours >= POURS_AS_PROOF
    return bool(pours) or (history.last_seen - history.started >= MIN_SECONDS and not history.is_won)


def _reviewed(history: History, time_limit: float) -> Review:
    doubt = history.doubt or (None if history.is_won else history.layer_doubt)
    level, limit = history.confirmed, None if doubt else time_limit
    *restarted, attempt = (attempt_of(ended, level, limit) for ended in (*history.restarted, level))
    lost = next((each for each in reversed([*restarted, attempt]) if each.lost_at), None)
    whole = level.walkthrough(time_limit) if attempt.lost_at != 0 and not doubt else None
    is_open = attempt.lost_at is None and attempt.lost_track is None and not doubt
    rest = _plan(attempt.positions[-1], time_limit) if is_open else None
    to_go = len(rest.pours) if rest and rest.shortest else None
    is_unsettled = history.changed_at > history.last_seen and not history.was_clear  # half a pour has shown
    # A game may show its dialog in the very frame that would have shown the winning pour.
    may_be_pouring = history.under_way or history.selected or is_unsettled or to_go == 1
    is_cut_short = is_open and to_go != 0 and not history.in_sight and may_be_pouring
    return Review(
        reading=history.reading,
        level=level,
        started=history.started,
        is_late=history.is_late and not (level.steps and is_fresh(level.dealt)),
        attempt=attempt,
        inferred=tuple(number for number, time in enumerate(attempt.times, 1) if time in history.inferred),
        restarted=tuple(restarted),
        last_lost=lost,
        undone=history.undone,
        fewest=len(whole.pours) if whole and whole.shortest else None,
        to_go=None if is_cut_short else to_go,
        instead=_plan(lost.positions[lost.lost_at - 1], time_limit) if lost and lost.lost_at else None,
        walkthrough=whole if whole and whole.pours and level.dealt.has_unknown else None,
        doubt=doubt,
        under_way=history.last_seen if is_cut_short else None,
    )


def _plan(board: Board, time_limit: float) -> Plan | None:
    with suppress(InputError):
        plan = solve(board, time_limit=time_limit)
        return plan if plan.pours or plan.status is Status.SOLVED else None
    return None
