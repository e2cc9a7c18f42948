"""Reviews the recording that is its standard input, for the page: python -m watersort.web.following.watching

It prints a JSON line for each step of progress, and then one with the answer. If the server has gone, the
next line cannot be written, which ends this process and frees the recording's disk space.
"""

import base64
import json
import sys
from contextlib import suppress

from watersort.follow.review import NoBoardError, review_frames
from watersort.formats.video import frames_of
from watersort.level.attempts import Attempt
from watersort.level.stored import level_to_text
from watersort.pipeline.review import Review, clauses
from watersort.puzzle.board import Rules
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading
from watersort.puzzle.replay import legal_start, pairs_of
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import move_word
from watersort.web import drawings
from watersort.web.verdicts import sentences

# Each level's drawings take about 100 kB.
MAX_REVIEWED_LEVELS = 200
PROGRESS_STEP = 0.002


def main(rules: Rules | None) -> None:
    told = 0.0

    def tell(share: float) -> None:
        nonlocal told
        if share - told >= PROGRESS_STEP:
            told = share
            print(json.dumps({"watched": share}), flush=True)

    levels: list[Json] = []
    answer: Json = {"status": Status.READ, "levels": levels}
    try:
        for level in review_frames(frames_of(sys.stdin.buffer, tell), rules):
            if len(levels) == MAX_REVIEWED_LEVELS:
                raise InputError(
                    f"the page shows {MAX_REVIEWED_LEVELS} levels at most. Trim the recording for the rest"
                )
            levels.append(_level(level))
    except (InputError, NoBoardError) as error:
        status = Status.ERROR if isinstance(error, InputError) else Status.UNREADABLE
        answer = {"status": status, "message": str(error), "levels": levels or None}
    print(json.dumps(answer), flush=True)


def _level(review: Review) -> Json:
    """Its JSON line, with the words and drawings for the page."""
    line, level, lost = review.to_json(""), review.level, review.last_lost
    for attempt, told in zip(review.restarted, line["restarted"], strict=True):
        told["frames"] = _frames(review, attempt) if attempt.lost_at else None
    start, before_loss = level.back(0).snapshot(), None
    if lost and lost.lost_at and not review.won:
        with suppress(InputError):  # the game dealt that attempt other hidden layers
            before_loss = level_to_text(start.poured(pairs_of(lost.pours[: lost.lost_at - 1])).snapshot())
    return (
        line
        | _words(review, spoil=True)
        | {
            "without_totals": _words(review, spoil=False),
            "move_word": move_word(level.first),
            "colours": dict(level.first.colours),
            "inks": drawings.inks(level.first.colours.values()),
            "frames": _frames(review, review.attempt),
            "picture": _data_url(review.picture()),
            "walkthrough_picture": _data_url(review.walkthrough_picture()),
            "text": level_to_text(start),
            "text_before_loss": before_loss,
        }
    )


def _words(review: Review, *, spoil: bool) -> Json:
    title, *details = clauses(review, spoil=spoil)
    return {"title": sentences([title]).removesuffix("."), "details": sentences(details)}


def _frames(review: Review, attempt: Attempt) -> Json:
    board = attempt.positions[0]
    pours = tuple(legal_start(board, pairs_of(attempt.pours)))
    plan = Plan(board, Status.READ, "", pours, extra_tubes=review.level.added)
    return drawings.frames(plan, Reading(review.reading.board))


def _data_url(png: bytes | None) -> str | None:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}" if png else None


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        main(Rules(sys.argv[1]) if sys.argv[1] else None)
