"""How a watched level goes on to what is seen: by more pours, or by an undo or a restart and then more."""

from typing import NamedTuple

from watersort.level.deductions import uncovers_without_cause
from watersort.level.level import Level
from watersort.level.sightings import Explanation, Sight, as_seen, explain

# Pours are sought after an undo of this many steps at most, if the undo itself was never seen.
MAX_UNSEEN_UNDO = 2


class Continuation(NamedTuple):
    """An explanation that goes on from the first `kept` steps of `base`. Its later steps were undone."""

    base: Level
    kept: int
    explanation: Explanation
    retells: bool = False
    """The later steps were not undone. The explanation replaces them with the same play under other rules."""

    @property
    def undone(self) -> int:
        return len(self.base.steps) - self.kept

    @property
    def is_simple(self) -> bool:
        """Whether it explains every tube with at most one pour or one undone step."""
        return not self.explanation.unexplained and self.undone + len(self.explanation.pours) <= 1

    def explains_reading(self, *, doubted: bool) -> bool:
        """Whether it explains every tube of a reading.

        A `doubted` reading may not show a hidden layer without a pour, or along with an undo. Nor may it
        win the level, since the counts make a nearly sorted board under a pop-up look like a sorted one.
        """
        is_revision = self.explanation.uncovered and self.undone
        is_win = self.explanation.pours and self.explanation.positions[-1].is_solved
        is_far_fetched = is_revision or is_win or uncovers_without_cause(self.explanation)
        return not (self.explanation.unexplained or (doubted and is_far_fetched))


def match_from_any(
    level: Level, sights: list[Sight], order: list[int], effort: int, *, far: bool
) -> Continuation:
    """The best explanation from the level's position, or from an earlier one that every tube shows.

    With `far`, pours may also have followed an undo or a restart that was never seen at rest.
    """
    starts = [count := len(level.steps)]
    for kept in reversed(range(count) if all(map(all, sights)) else ()):
        is_searched = far and (kept == 0 or kept >= count - MAX_UNSEEN_UNDO)
        if is_searched or all(map(as_seen, level.shown[kept].tubes, sights)):
            starts.append(kept)
    explanation = explain([level.shown[kept] for kept in starts], sights, effort, order)
    return Continuation(level, starts[explanation.start], explanation)
