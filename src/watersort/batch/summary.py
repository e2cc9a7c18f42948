"""What a run came to: its counts, its problems and its exit status."""

import re
from collections import Counter
from enum import IntEnum

from watersort.batch.result import DEAD_ENDS, FAILURES, Result
from watersort.puzzle.plan import Status

# In the order of a summary.
VERDICTS = {
    Status.READ: "read",
    Status.SOLVED: "solved",
    Status.PARTIAL: "partial",
    Status.UNSOLVABLE: "unsolvable",
    Status.UNDECIDED: "undecided",
    Status.UNREADABLE: "unreadable",
    Status.ERROR: "failed",
}
# Control characters, those that turn text round, and the stand-ins for bytes that were not text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Exit(IntEnum):
    FINE = 0
    FAILED = 1
    USAGE = 2
    NO_PLAN = 3
    INTERRUPTED = 130


def printable(text: str) -> str:
    """A file's or a colour's name as text that cannot steer a terminal or break a line."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


class Summary:
    """It keeps no boards, so it stays small however long the run."""

    def __init__(self) -> None:
        self.counts: Counter[Status] = Counter()
        self.skipped = 0
        self.problems: list[Result] = []

    def add(self, result: Result) -> None:
        self.counts[result.status] += 1
        self.skipped += result.skipped
        if result.status in FAILURES + DEAD_ENDS:
            self.problems.append(Result(result.name, result.status, result.message))

    @property
    def headline(self) -> str:
        total = self.counts.total()
        parts = [f"{self.counts[status]} {word}" for status, word in VERDICTS.items() if self.counts[status]]
        line = f"{total} input{'s' * (total != 1)}" + (f": {', '.join(parts)}" if parts else "")
        return line + (f" ({self.skipped} up to date, and not done again)" if self.skipped else "")

    @property
    def exit(self) -> Exit:
        if any(self.counts[status] for status in FAILURES):
            return Exit.FAILED
        return Exit.NO_PLAN if any(self.counts[status] for status in DEAD_ENDS) else Exit.FINE
