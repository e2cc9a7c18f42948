"""Follows one level while its tubes stay where one reading found them."""

from dataclasses import dataclass, replace

import numpy as np

from watersort.follow.appearance import NEAR, SAME_LIQUID, Appearance
from watersort.follow.frame import Frame
from watersort.follow.grid import CellSampler, Sample, raised_in_row
from watersort.follow.history import GLANCE_EFFORT, LONGEST_STILL_POUR, QUICKEST_TAPS, STILL_EFFORT, History
from watersort.follow.motion import GLANCE, SETTLED, Motion, Stillness, is_carried_off, is_local
from watersort.follow.rules import RuleFinder
from watersort.level import Level
from watersort.level.continuations import Continuation
from watersort.level.deductions import uncovers_without_cause, with_curtains_postponed
from watersort.level.sightings import Explanation, Sight, arriving_pours, as_seen, explain, labels_of
from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.counts import count_units, counts_add_up, is_finished

# Three pours at once disturb this many tubes. More is a restart, a pop-up or another level.
MAX_BUSY_TUBES = 6
# The most tubes that one pour disturbs: its source, its target, and one that the tilted source hides.
ONE_POUR_TUBES = 3

# In seconds.
LONG_SELECTION = 2.0
"""If one tube has looked selected for this long, the reader checks that nothing else has changed it."""
SURELY_POURED = 6.0
"""A pour is over after this long, even if scenery moves, or one of its tubes has been selected again."""
LONGEST_OPENING = 5.0
"""A curtain that is still closed after this is not going to open."""


@dataclass(frozen=True)
class FrameState:
    """One frame, compared with the level's position. Tubes are given by index."""

    sample: Sample
    stillness: Stillness
    unexplained: frozenset[int] = frozenset()
    odd: int | None = None
    """The only tube that does not show the position. A pour changes two, so this one is likely selected."""
    odd_is_read: bool = False
    """The reader has accepted this picture, so the odd tube is not under a pop-up."""
    raised: int | None = None
    """A tube that stood above its row when it was read, and has not moved since."""
    dimmed: bool = False
    pouring: bool = False  # the frame shows the middle of a pour
    holds: bool = False
    """The position is confirmed, and every tube but the odd one shows it."""
    layout_in_doubt: bool = False
    """The cells agree, but a tube may have been added, or stand elsewhere than it was read."""

    @property
    def is_partly_in_sight(self) -> bool:
        return len(self.unexplained) <= max(ONE_POUR_TUBES, len(self.sample.grid.boxes) // 2)


class Tracker:
    def __init__(
        self, history: History, grid: CellSampler, frame: Frame, rules: RuleFinder, earlier: Appearance | None
    ) -> None:
        """`earlier` has the colour examples from this level's previous tracker, if it had one."""
        sample = grid.sample(frame)
        self.history, self.grid, self._rules = history, grid, rules
        self.appearance = Appearance(sample, history.position, earlier)
        self.motion = Motion(sample, frame)
        self._unexplained_at = np.full(len(grid.boxes), -np.inf)
        self._raised = raised_in_row(grid.boxes)
        self._before_pour: Sample | None = sample
        """The present position, when it was last seen with no pour under way."""
        self._odd_since: float | None = None
        self._odd_is_read = self.was_at_rest = False
        self._answered: tuple[object, Level, frozenset[int]] | None = None

    def look(self, frame: Frame) -> FrameState | None:
        """Follow one frame. None if it has another size than the one that was read."""
        if frame.rgb.shape != self.grid.shape:
            return None
        history, sample, time = self.history, self.grid.sample(frame), frame.time
        stillness = self.motion.watch(sample, time)
        self.was_at_rest = stillness.at_rest
        if sights := self.appearance.sights_under_veil(sample):
            arriving = arriving_pours(history.position, sights)
            history.under_way = [*filter(history.fits_selection, arriving)] or history.under_way
            return FrameState(sample, stillness, frozenset(range(len(self.grid.boxes))), dimmed=True)
        sights = self.appearance.sights(sample, history.position, stillness.settled)
        history.settle(time)
        history.retract_unseen(sights, time)
        unexplained = self._follow(sights, time, stillness)
        self._unexplained_at[[*unexplained]] = time
        # A source may come back unchanged for a moment, just before the game shows the result.
        resting = {*np.flatnonzero(time - self._unexplained_at >= SETTLED).tolist()}
        history.held_at |= dict.fromkeys(resting - history.pending_tubes, time)
        odd = self._odd(unexplained, sights)
        is_clear = odd is not None or not unexplained  # a pop-up in a liquid's colour may look like a pour
        history.saw_all_but(unexplained)
        patience = GLANCE if unexplained.isdisjoint(history.pending_tubes) else SURELY_POURED
        if is_clear and time - history.changed_at >= patience:
            history.confirm()
        if not history.pending and stillness.steady_for >= GLANCE:
            self._learn(sample, sights, unexplained, stillness.at_rest)
        if history.position.opened and not unexplained and time - history.changed_at > LONGEST_OPENING:
            history.become(with_curtains_postponed(history.level))
        # If nothing moves and every tube is in its place, the pour has ended, though it is unexplained.
        is_over = stillness.at_rest and not is_clear and all(map(any, sights))
        pouring = self._notices_pour(sample, sights, unexplained) and not is_over
        lasted = time - max(history.last_seen, history.changed_at)
        may_go_on = stillness.steady_for < LONGEST_STILL_POUR and lasted < SURELY_POURED
        if self._rules.is_pausing(history, time) or (pouring and may_go_on):
            return FrameState(sample, stillness, unexplained, pouring=True)
        if not is_clear:
            return FrameState(sample, stillness, unexplained)
        return self._clear_look(frame, FrameState(sample, stillness, odd=odd, holds=not history.pending))

    def lose_sight(self) -> None:
        self.history.count_last_pour()
        self.history.in_sight, self._before_pour = False, None

    def keep_layout(self, frame: Frame, look: FrameState, *, was_read: bool) -> FrameState:
        """Clear the doubt about the layout: the reader refused this frame, or found the same tubes."""
        self.motion.accept_scenery(frame)
        self._raised = None if look.stillness.at_rest else self._raised  # only a read at rest corrects it
        if look.odd is not None:
            self._odd_since, self._odd_is_read = np.inf if was_read else frame.time, was_read
        return replace(look, odd_is_read=self._odd_is_read, raised=None, layout_in_doubt=False)

    def adopt(self, before: Board, grid: CellSampler, frame: Frame) -> bool:
        """Keep tracking after a reading advanced the level from `before`. False if it needs a new tracker.

        A new tracker learns every tube where the reading has it, which is wrong for one that is raised or
        in motion.
        """
        now, is_moving = self.history.position, not self.was_at_rest
        has_opened = [tube.covered for tube in before.tubes] != [tube.covered for tube in now.tubes]
        if has_opened or grid.is_better_than(self.grid, is_moving=is_moving):
            return False
        if is_moving and now.colours.keys() <= before.colours.keys():
            return True
        if displaced := grid.displaced_from(self.grid):
            sample = self.grid.sample(frame)
            for index in {*range(len(now.tubes))} - displaced:
                self.take_as_rest(sample, index)
            self.appearance.learn_colours(now)
        return bool(displaced)

    def guess(self, frame: Frame, look: FrameState | None) -> FrameState | None:
        """Follow a still frame that the reader cannot help with, by guessing at what was uncovered."""
        if not (look and look.stillness.at_rest):
            return None
        history, position = self.history, self.history.position
        for limit in (SAME_LIQUID, NEAR):  # the counts may leave no room for a new colour
            sights = self.appearance.guesses(look.sample, position, limit)
            match = history.onward(explain([position], sights, STILL_EFFORT, self.motion.order()))
            after = match.explanation.positions[-1]
            if adds_up := counts_add_up(after):
                break
        # A pop-up over one-colour tubes looks like corks on complete ones. So never guess a win, nor
        # that several tubes have been corked at once.
        ends = [(after.tubes[index], position.tubes[index]) for index in look.unexplained]
        corked = sum(tube.is_complete or tube == before for tube, before in ends)
        may_be_pop_up = after.is_solved or corked > 1
        fits = adds_up and not match.explanation.unexplained
        if may_be_pop_up or not fits or not history.had_time_for(match, frame.time):
            return None
        self._take(match, sights, frame.time)
        history.confirm()
        if match.explanation.uncovered or match.explanation.covers_gone:
            history.layer_doubt = "the colour of an uncovered layer was guessed"
        self._learn(look.sample, sights, frozenset(), at_rest=True)
        return self.look(frame)

    def _clear_look(self, frame: Frame, look: FrameState) -> FrameState:
        """Note the selection and any doubt about the layout, in a frame with one odd tube at most."""
        history, time, odd, at_rest = self.history, frame.time, look.odd, look.stillness.at_rest
        # A tipped tube may come back unchanged, just before the game shows the result.
        is_returning = history.under_way and not at_rest
        if look.holds and not is_returning:
            history.under_way = ()
            may_be_flowing = self._before_pour and len(self.motion.stirred) == 2
            if (odd is None or at_rest) and not may_be_flowing:
                self._before_pour = look.sample
            standing_out = [*self.motion.stirred] if odd is None else [odd]
            if len(standing_out) == 1 and history.position.tubes[standing_out[0]].run:
                history.selected = list(dict.fromkeys([standing_out[0] + 1, *history.selected]))
        if odd is None:
            self._odd_since, self._odd_is_read = None, False
        elif self._odd_since is None:
            self._odd_since = time
        in_doubt = at_rest and (
            self._raised in self.motion.stirred
            or (self._odd_since is not None and time - self._odd_since >= LONG_SELECTION)
            or (odd is None and self.motion.has_new_scenery(frame))
        )
        return replace(look, odd_is_read=self._odd_is_read, raised=self._raised, layout_in_doubt=in_doubt)

    def _follow(self, sights: list[Sight], time: float, stillness: Stillness) -> frozenset[int]:
        """Bring the level up to date, and give the tubes that it still does not explain."""
        history, order = self.history, self.motion.order()
        at_rest, is_passing = stillness.at_rest, stillness.steady_for < GLANCE
        question = sights, at_rest, is_passing, history.in_sight
        if self._answered and self._answered[:2] == (question, history.level):
            return self._answered[2]
        tubes = zip(history.position.tubes, sights, strict=True)
        busy = sum(as_seen(tube, sight) is None for tube, sight in tubes)
        effort = STILL_EFFORT if at_rest else GLANCE_EFFORT * (busy <= MAX_BUSY_TUBES)
        match = history.match(sights, order, effort, far=at_rest and busy > 1)
        if match.undone:
            match = self._poured_back(sights, order, time) or match
        if len(match.explanation.unexplained) > 1 and busy <= MAX_BUSY_TUBES:
            match = self._rules.under_other_rules(history.level, sights, order, at_rest=at_rest) or match
        explanation = match.explanation
        is_news = explanation.pours or match.base is not history.level or match.undone
        shows_more = explanation.positions[-1] != history.position
        is_tentative = is_passing or explanation.positions[0].rules is not history.position.rules
        is_credible = _is_credible(explanation, history, is_tentative=is_tentative)
        had_time = history.had_time_for(match, time)
        if not (is_credible and had_time):
            explanation = explain([history.position], sights, 0)
            explanation = replace(explanation, unexplained=explanation.unexplained | explanation.covers_gone)
        elif is_news or (at_rest and shows_more and not uncovers_without_cause(explanation)):
            self._take(match, sights, time)
        self._answered = (question, history.level, explanation.unexplained) if had_time else None
        return explanation.unexplained

    def _take(self, match: Continuation, sights: list[Sight], time: float) -> None:
        history, last = self.history, match.explanation.positions[-1]
        codes = self.appearance.codes_of(count_units(last).keys() - {HIDDEN, *last.colours})
        match = self._rules.weighed(history, match, sights, self.motion, time)
        history.take(match, time, codes)
        self.appearance.learn_colours(history.position)
        self._before_pour = None

    def _poured_back(self, sights: list[Sight], order: list[int], time: float) -> Continuation | None:
        """The pour that reverses the last one, if it was that and no undo. A pour takes two taps.

        So its source was seen lifted, or stirred well before its target. A pointer that leaves for the undo
        button stirs it too, so the target must also stir before the result, if it does in the other pours.
        """
        explanation = explain([self.history.position], sights, 1, order)
        if explanation.unexplained or len(explanation.pours) != 1:
            return None
        source, target = explanation.pours[0].source - 1, explanation.pours[0].target - 1
        last_change, stirred_at = self.history.changed_at, self.motion.stirred_at
        stirred_first = last_change < stirred_at(source) <= stirred_at(target) - QUICKEST_TAPS
        was_lifted = self._unexplained_at[source] > max(last_change, self._unexplained_at[target])
        is_like_others = stirred_at(target) < time or self._rules.early_targets <= 0
        return self.history.onward(explanation) if (stirred_first or was_lifted) and is_like_others else None

    def _notices_pour(self, now: Sample, sights: list[Sight], unexplained: frozenset[int]) -> bool:
        """Whether a pour has begun and not ended. The history is told which pours it can be."""
        history, before, position = self.history, self._before_pour, self.history.position
        if not before or len(unexplained) > ONE_POUR_TUBES:
            return False
        unfinished = {index for index, tube in enumerate(position.tubes) if not is_finished(position, tube)}
        unexplained, stirred = unexplained & unfinished, unfinished.intersection(self.motion.stirred)
        disturbed = stirred if len(stirred) == 2 and unexplained <= stirred else unexplained
        begun, legal = history.under_way, position.legal_pours()
        goes_on = bool(begun) and begun[0].source - 1 in unexplained
        for source in [begun[0].source - 1] if goes_on else sorted(disturbed, key=self.motion.stirred_at):
            pours = [pour for pour in legal if pour.source == source + 1]
            if not pours or not is_local(before, now, source):
                continue
            # Only the selected tube and one that it can pour into are disturbed, and that one is in place.
            paired = [pour for pour in pours if disturbed == {source, pour.target - 1}]
            have_both_changed = len(unexplained) == 2 and self._odd(unexplained, sights) is None
            is_lifted = history.selected[:1] == [source + 1] or not any(sights[source])
            is_paired = paired and have_both_changed and is_lifted and any(sights[paired[0].target - 1])
            if is_paired or is_carried_off(before, now, source, self.appearance.colour_of(pours[0].colour)):
                arriving = [pour for pour in arriving_pours(position, sights) if pour in pours]
                # A source that has left its place disturbs any tube that it passes.
                stirring = paired if all(sights[source]) else []
                still_seen = [pour for pour in pours if pour in begun and pour.target - 1 in unexplained]
                history.under_way = arriving or stirring or still_seen or pours
                return True
        return goes_on and len(unexplained) < ONE_POUR_TUBES

    def _odd(self, unexplained: frozenset[int], sights: list[Sight]) -> int | None:
        """The one unexplained tube, not counting a tube above whose lowest cell it reaches into."""
        tubes = self.history.position.tubes
        fits_above_foot = {i for i in unexplained if as_seen(tubes[i], (labels_of(tubes[i]), *sights[i][1:]))}
        for index in unexplained:
            reached = {other for other in fits_above_foot if self.grid.is_above(other, index)}
            if tubes[index].run and unexplained - reached == {index}:
                return index
        return None

    def _learn(self, sample: Sample, sights: list[Sight], unexplained: frozenset[int], at_rest: bool) -> None:
        """Take the look of the tubes that have changed their contents as their look at rest."""
        for index, tube in enumerate(self.history.position.tubes):
            # A game may dim, cork or remove a finished tube a little later. A pop-up changes others too.
            has_changed = index in {*self.motion.stirred, *unexplained} and len(unexplained) <= 1
            is_marked = has_changed and is_finished(self.history.position, tube)
            if self.appearance.has_learnt(index, tube) and not is_marked:
                continue
            if as_seen(tube, sights[index]) == tube or (is_marked and at_rest and unexplained == {index}):
                self.take_as_rest(sample, index)
        if at_rest and not unexplained:
            self.motion.settle_all(sample)

    def take_as_rest(self, sample: Sample, index: int) -> None:
        self.appearance.learn(sample, index, self.history.position.tubes[index])
        self.motion.settle(sample, index)


def _is_credible(explanation: Explanation, history: History, *, is_tentative: bool) -> bool:
    """False if it is impossible or explains too little, or is tentative and fills the selected tube."""
    backwards = is_tentative and explanation.pours and not history.fits_selection(explanation.pours[0])
    most_unexplained = MAX_BUSY_TUBES - 2 if history.in_sight else 1  # with more, a pop-up hides the board
    return explanation.is_possible and not backwards and len(explanation.unexplained) <= most_unexplained
