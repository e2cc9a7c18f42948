"""A recording's levels: the pours made in each, how many were spare, and the one that lost it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from os import PathLike
from pathlib import Path

from watersort.follow.follower import Follower
from watersort.follow.history import History
from watersort.formats.forms import Preface
from watersort.formats.video import Shown, clock, frames_of
from watersort.level import Level
from watersort.level.attempts import Attempt, attempt_of, attempt_to_json, losing_clause
from watersort.overlay import render
from watersort.pipeline.result import Result
from watersort.pipeline.stamp import stamped
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError, WatersortError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import move_word
from watersort.solver import solve

# A board with no pour that is on the screen for less than this is part of an animation.
MIN_SECONDS = 1.0
# A board that the reader was unsure of is taken for a level once the rules have explained this many pours.
MIN_POURS_IN_DOUBT = 3


class NoBoardError(WatersortError):
    """A sound recording, in which no board could be read."""


@dataclass(frozen=True)
class Review:
    reading: Reading
    level: Level
    """At its end, with all that the recording shows."""
    started: float
    is_late: bool
    """The board could not be read until `started`, so pours may have been made before."""
    attempt: Attempt
    restarted: tuple[Attempt, ...]
    last_lost: Attempt | None
    undone: int
    fewest: int | None
    """The proven fewest pours for the level."""
    to_go: int | None
    """The proven fewest that finish it from the last position."""
    instead: Plan | None
    """The way on from before the losing pour of `last_lost`."""
    walkthrough: Plan | None
    """The shortest plan from the start of a level with hidden parts, if the recording shows them all."""
    doubt: str | None
    """Why the reader was unsure of the board, or of a layer in it. There is then no verdict on the pours."""
    under_way: float | None
    """When the board was hidden for good, if a pour that is not listed may have been under way."""

    @property
    def first(self) -> Board:
        """As the game showed it, but with the tubes that were added later."""
        return self.level.dealt

    @property
    def start(self) -> Level:
        """The level at its first position, with all that the recording shows."""
        return self.level.back(0).holding(self.walkthrough)

    @property
    def won(self) -> bool:
        return self.attempt.positions[-1].is_solved

    @property
    def spare(self) -> int | None:
        """How many more than the fewest pours were made, or will have been with the best play from here."""
        if self.fewest is None or self.to_go is None:
            return None
        return len(self.attempt.pours) + self.to_go - self.fewest

    @property
    def message(self) -> str:
        return "; ".join(clauses(self))

    def to_json(self, name: str, image: str | None = None) -> Json:
        """The JSON line: that of `solve`, with the pours made as `moves`."""
        status, attempt = Status.SOLVED if self.won else Status.READ, self.attempt
        size = self.reading.picture.size if self.reading.picture else None
        return Result(name, status, self.message, self.first, size=size).to_json() | {
            **attempt_to_json(attempt),
            "image": image,
            "images": [image] if image else None,
            "shortest": self.won and self.spare == 0,
            "extra_tubes": self.level.added,
            "start": round(self.started, 2),
            "uncovered": self.level.first.to_json() if self.first.has_unknown else None,
            "fewest": self.fewest,
            "over_fewest": self.spare,
            "undone": self.undone,
            "doubt": self.doubt,
            "under_way": self.under_way and round(self.under_way, 2),
            "restarted": [*map(attempt_to_json, self.restarted)],
            "instead": self.instead and [pour.to_json() for pour in self.instead.pours],
            "walkthrough": self.walkthrough and self.walkthrough.to_json(),
        }

    def picture(self) -> bytes | None:
        """The losing pour, and what to do instead."""
        lost = self.last_lost
        if not (self.instead and lost and lost.lost_at):
            return None
        word, mistake = move_word(self.first), lost.pours[lost.lost_at - 1]
        preface = Preface(
            f"{word.capitalize()} {lost.lost_at} lost the level",
            f"instead of {mistake.source} to {mistake.target}, play on as below",
            mistake,
        )
        plan = replace(self.instead, extra_tubes=self.level.added)
        (picture,) = render(plan, self.reading, done=lost.lost_at - 1, preface=preface, split=False)
        return stamped(picture, self.instead)

    def walkthrough_picture(self) -> bytes | None:
        """The walkthrough, drawn on the frame in which the level was first read."""
        if not self.walkthrough:
            return None
        (picture,) = render(self.walkthrough, self.reading, split=False)
        return stamped(picture, self.walkthrough, self.start.for_picture().to_json())


def clauses(level: Review, *, spoil: bool = True) -> list[str]:
    """The outcome in words. Without `spoil`, nothing tells how many pours the level takes."""
    attempt, word = level.attempt, move_word(level.first)
    made = counted(len(attempt.pours), word)
    parts = [f"finished in {made}" if level.won else f"{made} made"]
    if level.won and level.spare is not None and spoil:
        parts[0] += f", {level.spare} more than the fewest" if level.spare else ", the fewest possible"
    elif attempt.lost_at == 0:
        parts.append("the level could not be finished from its first position")
    elif attempt.lost_at:
        parts.append(losing_clause(attempt))
    elif level.under_way is not None:
        parts.append(
            f"another may have been under way when the board was hidden, at {clock(level.under_way)}"
        )
    elif level.to_go and spoil:
        parts.append(f"it can be finished in {level.to_go} more")
        if level.spare:
            parts[-1] += f", which makes {level.spare} more than the fewest"
    elif not level.won and attempt.lost_track is None:
        parts.append("it can still be finished" if level.to_go else "not finished")
    if attempt.lost_track is not None:
        parts.append(f"track was lost after {clock(attempt.lost_track)}, and later {word}s are left out")
    if level.is_late:
        parts.append(f"the board could not be read before {clock(level.started)}, so it counts from there")
    if level.doubt:
        parts.append("the board may be misread, so there is no verdict")
    if level.restarted:
        parts.append(f"after {counted(len(level.restarted), 'restart')}")
    if (lost := level.last_lost) and lost is not attempt:
        parts.append(f"in an earlier attempt, {losing_clause(lost)}")
    return parts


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
    return review_frames(frames_of(Path(video)), Rules(rules) if rules else None, time_limit, on_progress)


def review_frames(
    frames: Iterable[Shown],
    rules: Rules | None = None,
    time_limit: float = 10,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Review]:
    follower, found = Follower(rules), False
    for history, following in _levels(follower, frames, on_progress):
        found = True
        if following and not (history.is_won or following.doubt) and following.is_same_game(history):
            _add_winning_pour(history)
        yield _reviewed(history, time_limit)
    if not found:
        why = follower.reader.refusal or "no pour bears out what was read"
        raise NoBoardError(f"the recording shows no board that can be read: at its end, {why}")


def _levels(
    follower: Follower, frames: Iterable[Shown], on_progress: Callable[[float], None]
) -> Iterator[tuple[History, History | None]]:
    """Each level, with the next if there is one, once the follower can no longer come back to it."""
    levels: list[History] = []
    glimpsed: History | None = None
    given = False
    try:
        for rgb, time, progress in frames:
            level = follower.see(rgb, time).history
            on_progress(progress)
            if level is None or level in levels[-1:]:
                continue
            if level in levels:  # the boards since were in an advert
                del levels[levels.index(level) + 1 :]
                continue
            if levels and not _is_played(levels[-1]):
                glimpsed = levels.pop()
            levels.append(level)
            while levels[0] not in (level, follower.previous):
                given = True
                yield levels.pop(0), levels[0]
    except InputError:
        pairs = zip_longest(levels, levels[1:])
        yield from ((one, after) for one, after in pairs if one.is_won or (after and after.level.steps))
        raise
    if levels:  # there are no more frames to confirm it
        levels[-1].count_last_pour()
    played = [(level, after) for level, after in zip_longest(levels, levels[1:]) if _is_played(level)]
    unplayed = [(level, None) for level in (*levels[-1:], glimpsed) if level and not level.doubt]
    yield from played if played or given else unplayed[:1]


def _is_played(history: History) -> bool:
    pours = max(len(level.steps) for level in (history.level, *history.restarted))
    if history.doubt:
        return pours >= MIN_POURS_IN_DOUBT
    return bool(pours) or (history.last_seen - history.started >= MIN_SECONDS and not history.is_won)


def _add_winning_pour(history: History) -> None:
    """The next level has come, so a last pour was made that the game did not draw, if one can be told."""
    winning = history.winning(history.position.legal_pours())
    source = history.under_way.source if history.under_way else history.selected
    history.add_unseen([pour for pour in winning if pour.source == source] or winning)


def _reviewed(history: History, time_limit: float) -> Review:
    doubt = history.doubt or (None if history.is_won else history.layer_doubt)
    level, limit = history.confirmed, None if doubt else time_limit
    *restarted, attempt = (attempt_of(ended, level, limit) for ended in (*history.restarted, level))
    lost = next((each for each in reversed([*restarted, attempt]) if each.lost_at), None)
    whole = level.walkthrough(time_limit) if attempt.lost_at != 0 and not doubt else None
    is_open = attempt.lost_at is None and attempt.lost_track is None and not doubt
    rest = _plan(attempt.positions[-1], time_limit) if is_open else None
    to_go = len(rest.pours) if rest and rest.shortest else None
    # A game may show its dialog in the very frame that would have shown the winning pour.
    is_cut_short = is_open and to_go != 0 and not history.in_sight and (history.under_way or to_go == 1)
    return Review(
        reading=history.reading,
        level=level,
        started=history.started,
        is_late=history.is_late,
        attempt=attempt,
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
