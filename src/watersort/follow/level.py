"""One level as it has been played: its pours, and all that has been seen of what it hides."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, repeat, takewhile

from watersort.follow.inference import Explanation, Sight, as_seen, explain
from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules, Tube
from watersort.puzzle.reading import Reading
from watersort.puzzle.replay import pairs_of

MAX_POURS_AT_ONCE = 2
MAX_POURS_A_SECOND = 2


@dataclass(frozen=True)
class Step:
    """A pour and the position after it. With no pour, track was lost and this position was read afresh."""

    pour: Pour | None
    position: Board
    time: float
    """When the source first stirred, in seconds."""
    uncovered: Mapping[Cell, str] = field(default_factory=dict)

    @property
    def tubes(self) -> set[int]:
        """The indices of its two tubes."""
        return {self.pour.source - 1, self.pour.target - 1} if self.pour else set()


@dataclass(frozen=True)
class Match:
    """An explanation that starts after the first `kept` steps. The later steps were undone, or misseen."""

    kept: int
    explanation: Explanation


class Level:
    """Positions are as the game shows them, with "?" and curtains. `known` fills in what has been learnt.

    The latest steps are provisional until `confirm`: one frame of an animation may look like another pour.
    """

    def __init__(self, reading: Reading, time: float, doubt: str | None = None) -> None:
        self.doubt = doubt
        """Why the reader was unsure of the first position, until it is sure of one that follows from it."""
        self.reading = self.layout = reading
        """The first reading, and the latest."""
        self.first = self.position = reading.board
        self.steps: list[Step] = []
        self.confirmed = 0
        self.abandoned: list[list[Step]] = []
        """The attempts that were restarted."""
        self.undone = 0
        self.before_surprise: Level | None = None
        """The level before a picture that took other rules or a jump. That may be the middle of a pour."""
        self.started = self.last_seen = time
        self._layers: dict[Cell, str] = {}
        self._behind_curtains: dict[int, Tube] = {}

    @property
    def is_won(self) -> bool:
        return self.confirmed == len(self.steps) and self.known(self.position).is_solved

    def after(self, steps: int) -> Board:
        return self.steps[steps - 1].position if steps else self.first

    def known(self, position: Board) -> Board:
        """A position of this level, with every hidden layer and curtained tube that has ever been seen."""
        tubes = []
        for number, tube in enumerate(position.tubes, 1):
            if tube.covered and number in self._behind_curtains:
                tube = replace(tube, covered=False, layers=self._behind_curtains[number].layers)
            layers = (
                self._layers.get(Cell(number, level), HIDDEN) if layer == HIDDEN else layer
                for level, layer in enumerate(tube.layers)
            )
            tubes.append(replace(tube, layers=tuple(layers)))
        return replace(position, tubes=tuple(tubes), rules=self.position.rules, colours=self.position.colours)

    def placed(self, position: Board) -> Reading:
        """A position of this level, with its tubes where they were last read."""
        pairs = zip(position.tubes, self.layout.board.tubes, strict=True)
        tubes = tuple(replace(tube, box=seen.box) for tube, seen in pairs)
        return Reading(replace(position, tubes=tubes), cells=self.layout.cells)

    def match(
        self, sights: Sequence[Sight], order: Sequence[int], effort: int, *, far: bool = False
    ) -> Match:
        """The best account of what is seen: more pours, a correction, an undo or a restart.

        With `far`, pours may also have followed an undo or a restart that was never seen at rest.
        """
        count = len(self.steps)
        present = Match(count, explain(self.position, sights, order, effort))
        if self.is_won or not (present.explanation.unexplained or present.explanation.pours):
            return present
        matches = [present]
        if self.confirmed < count:
            other = explain(self._resumed(self.confirmed), sights, order, effort)
            if self.can_confirm(other.unexplained):
                matches.append(Match(self.confirmed, other))
        if all(map(all, sights)):
            for kept in reversed(range(count + 1)):
                searching = far and kept < count and (kept == 0 or kept >= count - 2)
                if searching or all(map(as_seen, self.after(kept).tubes, sights)):
                    other = explain(self._resumed(kept), sights, order, effort // 8)
                    matches += [Match(kept, other)] * (not other.unexplained)

        def cost(match: Match) -> tuple[int, int, bool]:
            withdrawn = count - max(match.kept, self.confirmed)
            explanation = match.explanation
            return len(explanation.unexplained), len(explanation.pours) - withdrawn, match is not present

        return min(matches, key=cost)

    def had_time_for(self, match: Match, time: float) -> bool:
        """Enough pours lead almost anywhere, so no more are believed than a player could have made unseen."""
        tipped = len(list(groupby(pairs_of(match.explanation.pours))))
        return tipped <= MAX_POURS_AT_ONCE + MAX_POURS_A_SECOND * (time - self.last_seen)

    def take(self, match: Match, stirred: Mapping[int, float], time: float) -> None:
        """Go on from a match. `stirred` gives the time at which each tube, by index, left its rest."""
        explanation = match.explanation
        if match.kept == len(self.steps):
            self.confirm()
        elif match.kept == 0 and self.confirmed > 1:
            self.abandoned = [*self.abandoned, self.steps[: self.confirmed]]
        else:
            self.undone += max(self.confirmed - match.kept, 0)
        self.steps = self.steps[: match.kept] + [
            Step(pour, position, stirred.get(pour.source - 1, time), explanation.uncovered)
            for pour, position in zip(explanation.pours, explanation.positions[1:], strict=True)
        ]
        if (earlier := self.before_surprise) and not _is_one_pour(self.steps[len(earlier.steps) :]):
            self.before_surprise = None
        self.confirmed = match.kept
        before, self.position = self._resumed(match.kept), _without_stale_keys(explanation.positions[-1])
        if not explanation.pours:
            self._learn(explanation.uncovered, before)
        if self.steps and before.opened:  # left covered there, the tube would match any sight
            self.steps[-1] = replace(self.steps[-1], position=self.position)

    def confirm(self) -> None:
        for index in range(self.confirmed, len(self.steps)):
            self._learn(self.steps[index].uncovered, self.after(index))
        self.confirmed = len(self.steps)

    def can_confirm(self, unexplained: frozenset[int]) -> bool:
        return all(step.tubes.isdisjoint(unexplained) for step in self.steps[self.confirmed :])

    def jump(self, seen: Board, time: float) -> None:
        """Go on from a position to which no pours were found."""
        self.confirm()
        if not (self.steps and self.steps[-1].pour is None):
            self.before_surprise = self.variant()
        tubes = zip(self.position.tubes, seen.tubes, strict=True)
        moved = (replace(old, layers=new.layers, covered=new.covered) for old, new in tubes)
        self.position = _without_stale_keys(replace(self.position, tubes=tuple(moved)))
        self.steps = [*self.steps, Step(None, self.position, time)]
        self.confirmed = len(self.steps)

    def postpone_curtains(self) -> None:
        """Curtains that should have opened have not, so their signs were misread. They may open next time."""
        position = self.position
        later = sum(tube.is_complete for tube in position.tubes) + 1
        tubes = (
            replace(tube, opens_with=None, opens_after=later) if number in position.opened else tube
            for number, tube in enumerate(position.tubes, 1)
        )
        self.position = replace(position, tubes=tuple(tubes))

    def variant(self, rules: Rules | None = None, colours: Mapping[str, str] | None = None) -> "Level":
        """A copy under other rules, or with more colours."""
        rules, colours = rules or self.position.rules, {**(colours or {}), **self.position.colours}
        return self._mapped(lambda board: replace(board, rules=rules, colours=colours), len(self.steps))

    def with_tubes_of(self, seen: Board) -> "Level":
        """A copy with the colours and the added tubes of a reading. Steps that need other tubes are gone."""
        dealt = len(self.reading.board.tubes)
        sizes = [tube.capacity for tube in seen.tubes[dealt:]]

        def resized(board: Board) -> Board:
            held = [tube.layers for tube in board.tubes[dealt:]] + [()] * len(sizes)
            return replace(board, tubes=board.tubes[:dealt] + tuple(map(Tube, sizes, held)))

        def fits(step: Step) -> bool:
            added = zip(step.position.tubes[dealt:], chain(sizes, repeat(0)), strict=False)
            return all(len(tube.layers) <= size for tube, size in added)

        level = self.variant(colours=seen.colours)._mapped(resized, len(list(takewhile(fits, self.steps))))
        if len(seen.tubes) != len(self.position.tubes):
            level.before_surprise = None
        return level

    def become(self, variant: "Level") -> None:
        """Callers know a level by its identity, so a variant that proves right is copied back."""
        vars(self).update(vars(variant))

    def inherit(self, earlier: "Level") -> None:
        """This is the true start of a level that was first seen in the middle of a game."""
        self._layers, self._behind_curtains = dict(earlier._layers), dict(earlier._behind_curtains)
        self.position = replace(self.position, colours={**earlier.position.colours, **self.position.colours})

    def _mapped(self, change: Callable[[Board], Board], kept: int) -> "Level":
        level = copy(self)
        level.steps = [replace(step, position=change(step.position)) for step in self.steps[:kept]]
        level.first, level.confirmed = change(self.first), min(self.confirmed, kept)
        level.position = change(self.position) if kept == len(self.steps) else level.after(kept)
        return level

    def _resumed(self, steps: int) -> Board:
        return replace(self.after(steps), colours=self.position.colours)

    def _learn(self, uncovered: Mapping[Cell, str], before: Board) -> None:
        if any(self._layers.get(cell, colour) != colour for cell, colour in uncovered.items()):
            self._layers = {}  # this game deals its hidden layers anew at each restart
        self._layers = {**self._layers, **uncovered}
        for number, (old, new) in enumerate(zip(before.tubes, self.position.tubes, strict=True), 1):
            if old.covered and not new.covered:
                self._behind_curtains = {number: new, **self._behind_curtains}


def _is_one_pour(steps: Sequence[Step]) -> bool:
    """Whether these could all be parts of one."""
    return bool(steps) and len(set(pairs_of(step.pour for step in steps if step.pour))) <= 1


def _without_stale_keys(position: Board) -> Board:
    """A curtain that is seen to be gone stays open, whatever its sign was read as."""
    tubes = (
        tube if tube.covered or position.is_open(number) else replace(tube, opens_with=None, opens_after=0)
        for number, tube in enumerate(position.tubes, 1)
    )
    return replace(position, tubes=tuple(tubes))
