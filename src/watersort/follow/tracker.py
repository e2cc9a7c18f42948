"""Follows one level while its tubes stay where one reading found them."""

from dataclasses import dataclass, replace

import numpy as np

from watersort.follow.appearance import Appearance
from watersort.follow.frame import Frame
from watersort.follow.grid import Grid, Sample, raised_in_row
from watersort.follow.inference import Explanation, Sight, as_seen, explain
from watersort.follow.level import Level, Match
from watersort.follow.motion import GLANCE, Motion, Stillness
from watersort.puzzle.board import Pour, Rules

# Positions searched in a passing frame, and in a still one.
GLANCE_EFFORT = 12
STILL_EFFORT = 80
# Three pours at once disturb this many tubes. More is a restart, a pop-up or another level.
MAX_BUSY_TUBES = 6
# Seconds after which the reader is asked about one tube that looks odd.
LONG_SELECTION = 2.0
# Seconds after which a pour is over, though one of its tubes looks odd: that one has been selected again.
SURELY_POURED = 6.0
# Seconds after which a curtain that is still closed is not going to open.
LONGEST_OPENING = 5.0


@dataclass(frozen=True)
class Look:
    """How one frame stands to the level's position. Tubes are given by index."""

    sample: Sample
    stillness: Stillness
    unexplained: frozenset[int] = frozenset()
    unexplained_for: float = 0
    odd: int | None = None
    """The only tube that does not show the position. A pour changes two, so this one is likely selected."""
    odd_is_read: bool = False
    """The reader has seen that tube so, and nothing covers it."""
    raised: int | None = None
    """A tube that stood above its row when it was read, and has not moved since."""
    dimmed: bool = False
    holds: bool = False
    """The position is confirmed, and every tube but the odd one shows it."""
    layout_in_doubt: bool = False
    """The cells agree, but a tube may have been added, or stand elsewhere than it was read."""


class Tracker:
    def __init__(
        self, level: Level, grid: Grid, frame: Frame, earlier: Appearance | None, *, fixed_rules: bool
    ) -> None:
        """`earlier` is how this level looked before the reading that gave `grid`."""
        sample = grid.sample(frame)
        self.level, self.grid, self._fixed_rules = level, grid, fixed_rules
        self.appearance = Appearance(sample, level.position, earlier)
        self.motion = Motion(sample, frame)
        self._raised = raised_in_row(grid.boxes)
        self._decorated: set[int] = set()
        """Complete tubes that the game has corked or taken away."""
        self._changed_at, self._explained_at = frame.time, -np.inf
        self._odd_since: float | None = None
        self._odd_is_read = False
        self._answered: tuple[list[Sight], bool, frozenset[int]] | None = None

    def look(self, frame: Frame) -> Look | None:
        """Follow one frame. None if it has another size than the one that was read."""
        if frame.rgb.shape != self.grid.shape:
            return None
        level, sample, time = self.level, self.grid.sample(frame), frame.time
        stillness = self.motion.watch(sample, time)
        if self.appearance.is_dimmed(sample):
            return Look(sample, stillness, frozenset(range(len(self.grid.boxes))), dimmed=True)
        sights = self._undecorated(self.appearance.sights(sample))
        unexplained = self._follow(sights, time, stillness.at_rest)
        odd = self._odd(unexplained)
        is_clear = odd is not None or not unexplained  # a pop-up in a liquid's colour may look like a pour
        patience = GLANCE if level.can_confirm(unexplained) else SURELY_POURED
        if is_clear and time - self._changed_at >= patience:
            level.confirm()
        confirmed = level.confirmed == len(level.steps)
        if confirmed and stillness.steady_for >= GLANCE:
            self._learn(sample, sights, unexplained, stillness.at_rest)
        if (
            confirmed
            and not unexplained
            and time - self._changed_at > LONGEST_OPENING
            and level.position.opened
        ):
            level.postpone_curtains()
        if is_clear:
            unexplained, self._explained_at = frozenset(), time
        if odd is None:
            self._odd_since, self._odd_is_read = None, False
        elif self._odd_since is None:
            self._odd_since = time
        in_doubt = (
            self._raised in self.motion.stirred
            or (self._odd_since is not None and time - self._odd_since >= LONG_SELECTION)
            or (odd is None and self.motion.has_new_scenery(frame))
        )
        return Look(
            sample,
            stillness,
            unexplained,
            time - self._explained_at,
            odd,
            self._odd_is_read,
            self._raised,
            holds=confirmed and not unexplained,
            layout_in_doubt=stillness.at_rest and not unexplained and in_doubt,
        )

    def keep_layout(self, frame: Frame, look: Look, *, was_read: bool) -> Look:
        """The reader has refused this frame or brought no news, so what was in doubt is settled."""
        self.motion.accept_scenery(frame)
        self._raised = None
        if look.odd is not None:
            self._odd_since, self._odd_is_read = np.inf if was_read else frame.time, was_read
        return replace(look, odd_is_read=self._odd_is_read, raised=None, layout_in_doubt=False)

    def guess(self, frame: Frame, look: Look) -> Look | None:
        """Follow a still frame that the reader cannot help with, by guessing at what was uncovered."""
        level = self.level
        sights, colours = self.appearance.guesses(look.sample, level.position)
        variant = level.variant(colours=colours)
        match = variant.match(self._undecorated(sights), self.motion.order(), STILL_EFFORT)
        if match.explanation.unexplained or not level.had_time_for(match, frame.time):
            return None
        variant.take(match, self.motion.stirred, frame.time)
        variant.confirm()
        level.become(variant)
        self._answered = None
        self._learn(look.sample, sights, frozenset(), at_rest=True)
        return self.look(frame)

    def _follow(self, sights: list[Sight], time: float, at_rest: bool) -> frozenset[int]:
        """Bring the level up to date, and give the tubes that it still does not explain."""
        if self._answered and self._answered[:2] == (sights, at_rest):
            return self._answered[2]
        level, order = self.level, self.motion.order()
        tubes = zip(level.position.tubes, sights, strict=True)
        busy = sum(as_seen(tube, sight) is None for tube, sight in tubes)
        effort = STILL_EFFORT if at_rest else GLANCE_EFFORT * (busy <= MAX_BUSY_TUBES)
        match = level.match(sights, order, effort, far=at_rest and busy > 1)
        if match.kept < level.confirmed:
            match = self._poured_back(sights, order) or match
        if level.before_surprise and match.explanation.pours:
            match = self._one_slow_pour(sights, order) or match
        if at_rest and len(match.explanation.unexplained) == 2 and not self._fixed_rules:
            match = self._under_other_rules(sights, order) or match
        explanation = match.explanation
        is_news = explanation.pours or match.kept < len(level.steps)
        if not (_is_credible(explanation) and level.had_time_for(match, time)):
            explanation = explain(level.position, sights, order, 0)
            explanation = replace(explanation, unexplained=explanation.unexplained | _opened(explanation))
        elif is_news or (at_rest and explanation.positions[-1] != level.position):
            level.take(match, self.motion.stirred, time)
            self._changed_at = time
        self._answered = sights, at_rest, explanation.unexplained
        return explanation.unexplained

    def _poured_back(self, sights: list[Sight], order: list[int]) -> Match | None:
        """An undo changes both its tubes at once. If the source was selected first, it was a pour."""
        explanation = explain(self.level.position, sights, order, 1)
        if explanation.unexplained or len(explanation.pours) != 1:
            return None
        return Match(len(self.level.steps), explanation) if self._was_selected(explanation.pours[0]) else None

    def _one_slow_pour(self, sights: list[Sight], order: list[int]) -> Match | None:
        """A pause within a pour looks like a ball's move, or like none. Then the pour goes on, untapped."""
        level, earlier = self.level, self.level.before_surprise
        assert earlier
        explanation = explain(earlier.position, sights, order, 1)
        if explanation.unexplained or len(explanation.pours) != 1:
            return None
        if level.position.rules is not earlier.position.rules and self._was_selected(explanation.pours[0]):
            level.before_surprise = None
            return None
        level.become(earlier)
        return Match(len(level.steps), explanation)

    def _was_selected(self, pour: Pour) -> bool:
        source, target = (self.motion.stirred.get(n - 1, np.inf) for n in (pour.source, pour.target))
        return self._changed_at < source < target

    def _under_other_rules(self, sights: list[Sight], order: list[int]) -> Match | None:
        """A picture may not show that units move singly, and never shows that they leave from the bottom."""
        for rules in (Rules.BALLS,) if self.level.steps else (Rules.BALLS, Rules.DRAIN):
            variant = self.level.variant(rules)
            explanation = explain(variant.position, sights, order, 1)
            if not explanation.unexplained:
                variant.before_surprise = self.level.variant()
                self.level.become(variant)
                return Match(len(variant.steps), explanation)
        return None

    def _odd(self, unexplained: frozenset[int]) -> int | None:
        """What is lifted from it may reach into the tube above."""
        for index in unexplained:
            tube, above = self.level.position.tubes[index], unexplained - {index}
            if tube.run and all(self.grid.is_above(other, index) for other in above):
                return index
        return None

    def _undecorated(self, sights: list[Sight]) -> list[Sight]:
        tubes = self.level.position.tubes
        self._decorated = {index for index in self._decorated if tubes[index].is_complete}
        return [
            tuple((*options, tubes[index].layers[0]) for options in sight)
            if index in self._decorated
            else sight
            for index, sight in enumerate(sights)
        ]

    def _learn(self, sample: Sample, sights: list[Sight], unexplained: frozenset[int], at_rest: bool) -> None:
        """Take the look of the tubes that have changed their contents as their look at rest."""
        tubes = self.level.position.tubes
        for index, tube in enumerate(tubes):
            if not self.appearance.has_learnt(index, tube) and as_seen(tube, sights[index]) == tube:
                self.appearance.learn(sample, index, tube)
                self.motion.settle(sample, index)
        if at_rest and len(unexplained) == 1 and tubes[min(unexplained)].is_complete:
            self._decorated |= unexplained
        if at_rest and not unexplained:
            self.motion.settle_all(sample)


def _is_credible(explanation: Explanation) -> bool:
    """Only the reader is believed that a curtain opened early, or that a pour was made in a turmoil."""
    position = explanation.positions[-1]
    early = any(not position.is_open(index + 1) for index in _opened(explanation))
    return not early and len(explanation.unexplained) <= MAX_BUSY_TUBES - 2


def _opened(explanation: Explanation) -> set[int]:
    pairs = zip(explanation.positions[0].tubes, explanation.positions[-1].tubes, strict=True)
    return {index for index, (old, new) in enumerate(pairs) if old.covered and not new.covered}
