"""The pours of one attempt at a level that was watched, and the one that lost it."""

from dataclasses import dataclass, replace
from itertools import accumulate, takewhile

from watersort.level.level import Level
from watersort.level.state import is_alike, moved
from watersort.level.wayback import first_lost
from watersort.puzzle.board import Board, Pour, Rules
from watersort.puzzle.replay import legal_start, pairs_of


@dataclass(frozen=True)
class Attempt:
    """The pours from a level's first position that were not undone."""

    pours: tuple[Pour, ...]
    times: tuple[float, ...]
    positions: tuple[Board, ...]
    """Before the pours and after each, with all that the recording shows of what was hidden."""
    lost_at: int | None
    """The number of the pour that made the level unsolvable. 0: it was from the start."""
    lost_track: float | None
    """When pours were made that could not be followed. Those after them are left out."""


def attempt_of(ended: Level, final: Level, time_limit: float | None) -> Attempt:
    """The attempt at whose end the level was `ended`, under the rules and with the layers that `final` knows.

    With no `time_limit` there is no verdict.
    """
    is_same_deal = is_alike(ended.first, final.first) and len(ended.first.tubes) <= len(final.first.tubes)
    first = final.first if is_same_deal else ended.first
    timed = _timed_pours(ended, first.rules)
    ordered = _in_order_of_starting(timed)
    pairs = pairs_of(pour for pour, _ in ordered)
    # A pour may need a tube that an earlier one opened, so with obstacles the new order must be legal.
    if not first.has_obstacles or len(legal_start(first, pairs)) == len(pairs):
        timed = ordered
    pours = tuple(pour for pour, _ in timed)
    times = tuple(accumulate((time for _, time in timed), max))  # estimated times must not run backwards
    positions = tuple(accumulate(pours, moved, initial=first))
    lost_track = next((step.time or max(times, default=0) for step in ended.steps if not step.watched), None)
    if ended is final and lost_track is None:  # after a new deal, the replay may lack some colours
        positions = (*positions[:-1], final.board)
    lost_at = None if time_limit is None else first_lost(positions, time_limit)
    return Attempt(pours, times, positions, lost_at, lost_track)


def _timed_pours(level: Level, rules: Rules) -> list[tuple[Pour, float]]:
    """The watched pours. Those from before the rules were known are split or joined to fit them."""
    timed: list[tuple[Pour, float]] = []
    run_was_split = False
    for step, before in zip(takewhile(lambda step: step.watched, level.steps), level.shown, strict=False):
        assert step.pour
        pour, time = step.pour, step.time or 0
        if rules is Rules.BALLS:
            timed += [(replace(pour, units=1, split=False), time)] * pour.units
        elif run_was_split and (timed[-1][0].source, timed[-1][0].target) == (pour.source, pour.target):
            timed[-1] = replace(pour, units=timed[-1][0].units + pour.units), timed[-1][1]
        else:
            timed.append((pour, time))
        run_was_split = rules is Rules.WATER and before.tubes[pour.source - 1].run > pour.units
    return timed


def _in_order_of_starting(timed: list[tuple[Pour, float]]) -> list[tuple[Pour, float]]:
    """Overlapping pours are seen as they end. Sort them by their start, unless one needs the other."""
    ordered: list[tuple[Pour, float]] = []
    for pour, time in timed:
        place = len(ordered)
        for earlier, began in reversed(ordered):
            shared = {pour.source, pour.target} & {earlier.source, earlier.target}
            both_fill = set() if pour.split else {pour.target} & {earlier.target}
            if began <= time or shared - both_fill:
                break
            place -= 1
        ordered.insert(place, (pour, time))
    return ordered
