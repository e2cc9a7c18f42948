"""How this game's units move, which its picture does not show: balls may go as runs, and squares singly.

The evidence is what happens to a run of several units. Moving singly, each takes its own taps, so the source
rests with the run split and is selected again. A pour that is drawn gradually splits the run too, but goes
on by itself. So a split run is first recorded as a move of one unit, and merged later if it was one pour.
"""

from dataclasses import replace
from itertools import pairwise
from statistics import median

from watersort.follow.history import GLANCE_EFFORT, QUICKEST_TAPS, History, Split
from watersort.follow.motion import Motion
from watersort.level import Level
from watersort.level.continuations import Continuation
from watersort.level.sightings import Sight, explain
from watersort.puzzle.board import Rules

# In seconds.
USUAL_PAUSE = 0.6
"""A pour seldom pauses for longer between its units."""
LONGEST_PAUSE = 1.5

MIN_PACE_SHARE = 0.8
# Votes for ball rules when another pour or an undo leaves a run split, which water rules never allow.
PROOF = 3


class RuleFinder:
    """`given` rules are kept to. Otherwise the pictured ones hold until the votes say otherwise."""

    def __init__(self, given: Rules | None) -> None:
        self.given = given
        self.votes = 0
        """For moving singly, less those for moving as runs."""
        self._selections = 0
        """Above 0 if the game shows selections: the pours whose source was seen selected, less the rest."""
        self.early_targets = 0
        """Above 0 if most pours stir their target before the result shows, by an animation or a hover."""

    def rules(self, pictured: Rules) -> Rules:
        return self.given or (Rules.BALLS if self.votes > 0 else Rules.WATER if self.votes < 0 else pictured)

    def is_pausing(self, history: History, time: float) -> bool:
        """Whether the board shows a split run that is likely to go on by itself."""
        is_recent = history.split is not None and time - history.split.time < LONGEST_PAUSE
        return is_recent and self.rules(history.reading.board.rules) is Rules.WATER

    def finish_split(self, history: History) -> None:
        """The level has gone from sight for good. If that was in the middle of a pour, count all of it."""
        if (split := history.split) and self.is_pausing(history, history.last_seen):
            history.become(history.confirmed.back(split.kept).with_rules(Rules.WATER))
            history.add_unseen([history.position.pour(split.pour.source, split.pour.target)])

    def under_other_rules(
        self, level: Level, sights: list[Sight], order: list[int], *, at_rest: bool = False
    ) -> Continuation | None:
        """One pour under other rules, if water's do not explain the frame. A third tube may be selected."""
        position, most_selected = level.shown[-1], 1 if at_rest else 0
        may_drain = at_rest and not (self.given or level.steps or position.has_hidden)
        for rules in [Rules.BALLS] + [Rules.DRAIN] * may_drain if position.rules is Rules.WATER else ():
            explanation = explain([replace(position, rules=rules)], sights, GLANCE_EFFORT, order)
            if explanation.runs_moved == 1 and len(explanation.unexplained) <= most_selected:
                return Continuation(level, len(level.steps), explanation)
        return None

    def weighed(
        self, history: History, match: Continuation, sights: list[Sight], motion: Motion, time: float
    ) -> Continuation:
        """Count the votes of a match that is about to be taken. If they favour runs, merge its moves."""
        pours, positions = match.explanation.pours, match.explanation.positions
        goes_on = match.base is history.level and not match.undone
        around = [step.pour for step in match.base.steps[match.kept - 1 : match.kept + 1] if step.pour]
        if match.kept and len(around) == 2 and around[0] == around[1] and positions[0].rules is Rules.BALLS:
            self.votes += PROOF  # an undo has taken back one unit of a run
        if history.split and match.kept < history.split.kept and self.is_pausing(history, time):
            match = match._replace(base=match.base.back(history.split.kept))  # the undo's own first frames
        if goes_on and not pours:
            return match
        if pours and not history.split:
            self._selections += 1 if pours[0].source in history.selected else -1
            self.early_targets += 1 if motion.stirred_at(pours[0].target - 1) < time else -1
        split, history.split = history.split if goes_on else None, None
        moved_as_run = sum(pour.units for pour in pours) > match.explanation.runs_moved
        self.votes -= history.in_sight and moved_as_run
        if not pours or positions[0].rules is not Rules.BALLS:
            return match
        if split and split.pour != pours[0]:
            self.votes, split = self.votes + PROOF, None
        elif split:
            self.votes += self._vote(split, history, motion, time)
        kept = split.kept if split else match.kept
        if self.rules(history.reading.board.rules) is Rules.WATER:
            start = replace(match.base.shown[kept], rules=Rules.WATER)
            runs = explain([start], sights, GLANCE_EFFORT, motion.order())
            if runs.pours and runs.unexplained <= match.explanation.unexplained:
                return Continuation(match.base, kept, runs, retells=bool(split))
        last, before = pours[-1], positions[-2]
        if before.tubes[last.source - 1].run > 1 and before.tubes[last.target - 1].room > 1:
            history.split = Split(last, kept, time)
        return match

    def _vote(self, split: Split, history: History, motion: Motion, time: float) -> int:
        """For the next unit of a split run: 1 if it took taps of its own, -1 if it went by itself, or 0."""
        source, pause = split.pour.source - 1, time - split.time
        has_rested = motion.rested_at[source] > split.time
        was_selected = has_rested and pause >= QUICKEST_TAPS and source in motion.once_stirred
        # A move of its own takes about as long as the player's other moves.
        times = [step.time or 0 for step in history.level.steps[: split.kept + 1]]
        gaps = [later - earlier for earlier, later in pairwise(times)] or [0]
        pace = min(gaps)
        is_paced = pause >= max(USUAL_PAUSE, MIN_PACE_SHARE * pace)
        took_taps = was_selected or pause >= LONGEST_PAUSE
        is_hasty = not has_rested and pause < min(USUAL_PAUSE, median(gaps) / 2)
        if self._selections > 0 or is_hasty:  # a unit with no sign of taps then likely went by itself
            return 1 if took_taps or (is_paced and pace > 0) else -1
        return 1 if took_taps or (is_paced and has_rested) else 0
