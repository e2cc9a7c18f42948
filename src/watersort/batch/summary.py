"""What a run came to: its counts, its problems and its exit status."""

import os
import re
from dataclasses import replace
from enum import IntEnum

from watersort.batch.job import Outcome
from watersort.pipeline.result import DEAD_ENDS, FAILURES, Result
from watersort.puzzle.english import counted
from watersort.puzzle.errors import Reason
from watersort.puzzle.plan import Status

# Control characters, line separators, bidirectional controls, and the surrogates for undecodable bytes.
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


def has_no_board(result: Result) -> bool:
    """Most pictures in a camera roll show no level, so those are counted rather than listed."""
    return result.reason is Reason.NO_BOARD


class Summary:
    """The latest outcome for each input. It keeps no boards, so it stays small however long the run."""

    def __init__(self) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._labels: dict[str, set[str]] = {}  # each file's keys in `outcomes`: one for each level

    def add(self, outcome: Outcome) -> None:
        result = outcome.result
        verdict = Result(result.name, result.status, result.message, reason=result.reason)
        # Outcomes come in order, so this is a file's first. If it is watched, drop those of its last version.
        if outcome.job.level in (None, 1):
            for label in self._labels.pop(outcome.job.name, set()) - {outcome.label}:
                self.outcomes.pop(label, None)
        self._labels.setdefault(outcome.job.name, set()).add(outcome.label)
        self.outcomes[outcome.label] = replace(outcome, result=verdict)

    def forget_vanished(self) -> None:
        """Drop the watched files that are no inputs now: renamed, removed, or now a picture's correction."""
        corrections = {outcome.job.correction for outcome in self.outcomes.values()}
        for outcome in list(self.outcomes.values()):
            if outcome.job.path in corrections or not os.path.lexists(outcome.job.name):
                del self.outcomes[outcome.label]

    def having(self, *statuses: Status) -> list[Outcome]:
        """The outcomes with these statuses, apart from the pictures with no board."""
        outcomes = self.outcomes.values()
        return [each for each in outcomes if each.result.status in statuses and not has_no_board(each.result)]

    @property
    def without_board(self) -> list[Outcome]:
        return [each for each in self.outcomes.values() if has_no_board(each.result)]

    @property
    def headline(self) -> str:
        groups = {verdict_word(status): self.having(status) for status in Status}
        groups["with no level"] = self.without_board
        parts = [f"{len(outcomes)} {words}" for words, outcomes in groups.items() if outcomes]
        line = counted(len(self.outcomes), "input") + (f": {', '.join(parts)}" if parts else "")
        skipped = sum(outcome.skipped for outcome in self.outcomes.values())
        return line + (f" ({skipped} up to date, and not done again)" if skipped else "")

    def lines(self, left_out: list[str]) -> list[str]:
        """The headline, each problem, and the names of what was passed over."""
        lines = [self.headline]
        for each in self.having(*FAILURES, *DEAD_ENDS):
            lines.append(f"  {each.label}: {verdict_word(each.result.status)}: {each.result.message}")
        if names := [each.label for each in self.without_board]:
            lines.append(f"No level in {counted(len(names), 'picture')}: {_a_few(names)}")
        return lines + [f"Left out, as neither screenshots nor boards: {_a_few(left_out)}"] * bool(left_out)

    @property
    def exit(self) -> Exit:
        if self.having(*FAILURES) or self.without_board:
            return Exit.FAILED
        return Exit.NO_PLAN if self.having(*DEAD_ENDS) else Exit.FINE


def _a_few(names: list[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
