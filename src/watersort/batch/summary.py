"""What a run came to: its counts, its problems and its exit status."""

import re
from dataclasses import replace
from enum import IntEnum

from watersort.pipeline.result import DEAD_ENDS, FAILURES, Result
from watersort.puzzle.plan import Status
from watersort.puzzle.wording import counted

# Control characters, those that turn text round, and the stand-ins for bytes that were not text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Exit(IntEnum):
    FINE = 0
    FAILED = 1
    NO_PLAN = 3
    INTERRUPTED = 130


def printable(text: str) -> str:
    """A file's or a colour's name as text that cannot steer a terminal or break a line."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def verdict_word(status: Status) -> str:
    return "failed" if status is Status.ERROR else status.value


class Summary:
    """The latest result for each input. It keeps no boards, so it stays small however long the run."""

    def __init__(self) -> None:
        self.results: dict[str, Result] = {}

    def add(self, result: Result) -> None:
        self.results[result.name] = replace(result, board=None, plan=None, reading=None)

    def having(self, *statuses: Status) -> list[Result]:
        return [result for result in self.results.values() if result.status in statuses]

    @property
    def headline(self) -> str:
        parts = [
            f"{len(found)} {verdict_word(status)}" for status in Status if (found := self.having(status))
        ]
        line = counted(len(self.results), "input") + (f": {', '.join(parts)}" if parts else "")
        skipped = sum(result.skipped for result in self.results.values())
        return line + (f" ({skipped} up to date, and not done again)" if skipped else "")

    @property
    def exit(self) -> Exit:
        if self.having(*FAILURES):
            return Exit.FAILED
        return Exit.NO_PLAN if self.having(*DEAD_ENDS) else Exit.FINE
