"""The review of one level that was watched, and its words, JSON line and pictures."""

from dataclasses import dataclass, replace

from watersort.formats.forms import Preface
from watersort.formats.video import clock
from watersort.level import Level
from watersort.level.attempts import Attempt
from watersort.overlay import render
from watersort.pipeline.result import Result
from watersort.pipeline.stamp import stamped
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.english import counted
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import move_word

RULES_IN_WORDS = {
    Rules.WATER: "move whole runs",
    Rules.BALLS: "move one unit at a time",
    Rules.DRAIN: "pour from the bottom",
}


@dataclass(frozen=True)
class Review:
    reading: Reading
    level: Level
    """At its end, with all that the recording shows."""
    started: float
    is_late: bool
    """The board could not be read until `started`, so pours may have been made before."""
    attempt: Attempt
    inferred: tuple[int, ...]
    """The numbers of the pours that were not seen one by one. They are the fewest that fit the board."""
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
    def inferred_rules(self) -> Rules | None:
        """The rules that the play showed, if they are not those that the picture suggests."""
        rules = self.attempt.positions[0].rules
        return None if rules is self.reading.board.rules else rules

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
            **_attempt_to_json(attempt),
            "image": image,
            "images": [image] if image else None,
            "shortest": self.won and self.spare == 0,
            "extra_tubes": self.level.added,
            "start": round(self.started, 2),
            "uncovered": self.level.first.to_json() if self.first.has_unknown else None,
            "fewest": self.fewest,
            "over_fewest": self.spare,
            "inferred": list(self.inferred),
            "undone": self.undone,
            "doubt": self.doubt,
            "under_way": self.under_way and round(self.under_way, 2),
            "restarted": [*map(_attempt_to_json, self.restarted)],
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
        return stamped(picture, self.walkthrough, self.start.snapshot().to_json())


def clauses(review: Review, *, spoil: bool = True) -> list[str]:
    """The outcome in words. Without `spoil`, nothing tells how many pours the level takes."""
    attempt, word = review.attempt, move_word(review.first)
    made = counted(len(attempt.pours), word)
    parts = [f"finished in {made}" if review.won else f"{made} made"]
    if review.won and review.spare is not None and spoil:
        parts[0] += f", {review.spare} more than the fewest" if review.spare else ", the fewest possible"
    elif attempt.lost_at == 0:
        parts.append("the level could not be finished from its first position")
    elif attempt.lost_at:
        parts.append(_losing_clause(attempt))
    elif review.under_way is not None:
        parts.append(
            f"another may have been under way when the board was hidden, at {clock(review.under_way)}"
        )
    elif review.to_go and spoil:
        parts.append(f"it can be finished in {review.to_go} more")
        if review.spare:
            parts[-1] += f", which makes {review.spare} more than the fewest"
    elif not review.won and attempt.lost_track is None:
        parts.append("it can still be finished" if review.to_go else "not finished")
    if attempt.lost_track is not None:
        parts.append(f"track was lost after {clock(attempt.lost_track)}, and later {word}s are left out")
    if review.inferred:
        first = clock(attempt.times[review.inferred[0] - 1])
        parts.append(f"{counted(len(review.inferred), word)} from {first} on could only be inferred")
    if review.inferred_rules:
        parts.append(f"the game seems to {RULES_IN_WORDS[review.inferred_rules]}")
    if review.is_late:
        parts.append(f"the board could not be read before {clock(review.started)}, so it counts from there")
    if review.doubt:
        parts.append("the board may be misread, so there is no verdict")
    if review.undone:  # "taken back" covers an undo and a pour straight back, which may look alike
        parts.append(f"not counting {counted(review.undone, word)} taken back")
    if review.restarted:
        parts.append(f"after {counted(len(review.restarted), 'restart')}")
    if (lost := review.last_lost) and lost is not attempt:
        parts.append(f"in an earlier attempt, {_losing_clause(lost)}")
    return parts


def _losing_clause(attempt: Attempt) -> str:
    assert attempt.lost_at
    board, pour = attempt.positions[attempt.lost_at - 1], attempt.pours[attempt.lost_at - 1]
    when = clock(attempt.times[attempt.lost_at - 1])
    doubt = ", unless what is still hidden had lost it before" * board.has_unknown
    which = f"{move_word(board)} {attempt.lost_at} ({pour.source} to {pour.target}, at {when})"
    return f"{which} lost the level{doubt}"


def _attempt_to_json(attempt: Attempt) -> Json:
    return {
        "moves": [pour.to_json() for pour in attempt.pours],
        "times": [round(time, 2) for time in attempt.times],
        "lost_at": attempt.lost_at or None,
        "lost_track": attempt.lost_track and round(attempt.lost_track, 2),
    }
