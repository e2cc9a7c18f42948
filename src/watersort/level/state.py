"""All that is known of a level at one moment. Every position follows from the deal and the steps.

A hidden unit never moves, so a `Cell` names the same unit in every position that still hides it. A position
is therefore kept as the game showed it, and the facts are filled in whenever it is asked for.

The field names here are the keys of the stored form: to change one, add a migration.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from itertools import accumulate, zip_longest
from typing import Literal, NamedTuple

from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules, Tube
from watersort.puzzle.counts import counts_add_up
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan
from watersort.puzzle.replay import legal_start, positions_along
from watersort.solver.hidden.cells import (
    contents,
    filled,
    hidden_cells,
    is_fresh,
    recoloured,
    settled,
    under_top_run,
)

Layers = tuple[tuple[str, ...] | None, ...]
"""A position: each tube's layers, or None for a covered one."""


class Source(StrEnum):
    """Where a fact comes from, the weakest first."""

    INFERRED = auto()
    """The fewest pours between two pictures imply it. No pour is advised that needs it to be true."""
    COUNTED = auto()
    """The counts leave no other colour, if the answers are right."""
    ANSWERED = auto()
    SEEN = auto()


ANY_SOURCE = tuple(Source)
TRUSTED = (Source.COUNTED, Source.ANSWERED, Source.SEEN)


class Fact(NamedTuple):
    cell: Cell
    colour: str
    source: Source


class Contents(NamedTuple):
    """What a covered tube showed when it opened."""

    tube: int
    layers: tuple[str, ...]
    source: Source


@dataclass(frozen=True)
class Step:
    """One pour of an attempt or, with no pour, a jump to a position that no known pours led to."""

    pour: Pour | None = None
    watched: bool = False
    """The pour was watched or reported, and not worked out from two pictures."""
    time: float | None = None
    """When it began, in a recording's seconds."""
    seen: Layers | None = None
    """The position after it, if a picture showed that."""
    doubtful: bool = False
    """Equally few pours explain the pictures without passing through the position after it."""
    carried: int = 0
    """How many of the pour's units were hidden ones that went along."""


@dataclass(frozen=True)
class Question:
    """What is asked after the pours: the colour on top of a tube and how many units of it show or, with the
    `kind` "contents", all that is in a covered tube that has opened."""

    text: str
    tube: int
    colours: tuple[str, ...]
    """The known colours that the counts allow."""
    new_colour: bool
    """Whether they allow a colour that has not been seen."""
    max_units: int
    max_carried: int
    """How many hidden units could have gone along with the last pour: see `Guide.carried`."""
    kind: Literal["colour", "contents"] = "colour"
    pour: Pour | None = None
    """The pour that raised it."""


@dataclass(frozen=True)
class Answer:
    number: int
    """From 1, in the order given. `Guide.amend` takes it."""
    question: Question
    layers: tuple[str, ...]
    """The units that showed, bottom first."""
    carried: int = 0
    cells: tuple[Cell, ...] = ()
    """Where those units are in the first position."""

    @property
    def kind(self) -> Literal["colour", "contents"]:
        return self.question.kind

    @property
    def tube(self) -> int:
        return self.question.tube


@dataclass(frozen=True)
class State:
    dealt: Board
    """The first position as the game shows it, with the rules and the colours' looks."""
    has_start: bool = False
    """Whether `dealt` is taken for the position that a restart gives."""
    needs_start: bool = False
    """The level was restarted, and its true first position has yet to be shown."""
    added: int = 0
    """How many of the last tubes the player has added."""
    facts: tuple[Fact, ...] = ()
    opened: tuple[Contents, ...] = ()
    trail: tuple[Step, ...] = (Step(),)
    """This attempt. The first entry stands for the first position, and has no pour."""
    plan: Plan | None = None
    """The plan in hand. It is kept after a slip, since the player may come back to it."""
    answers: tuple[Answer, ...] = ()
    pictured: frozenset[str] = frozenset()
    """The colours whose looks come from a picture. Those of a typed name are made up."""
    probed: frozenset[Cell] = frozenset()
    """Hidden cells that stayed hidden while the run on them was on top."""
    joins: bool | None = None
    """Whether this game shows a hidden unit together with a top of its colour. None until that is seen."""
    redeals: bool = False
    """Whether this game has been seen to deal other hidden colours after a restart."""
    restarts: int = 0
    changes: tuple[str, ...] = ()
    """What the last report overruled or put in doubt, in words."""

    @classmethod
    def of(cls, board: Board, added: int = 0) -> "State":
        pictured = frozenset(board.colours if is_picture(board) else ())
        return cls(board, is_fresh(board), added=added, pictured=pictured).probing().with_counted_facts()

    @cached_property
    def fact_at(self) -> dict[Cell, Fact]:
        return {fact.cell: fact for fact in self.facts}

    def colours(self, sources: Collection[Source]) -> dict[Cell, str]:
        return {cell: colour for cell, colour, source in self.facts if source in sources}

    def deal(self, sources: Collection[Source] = TRUSTED) -> Board:
        """The first position, with the facts from these sources."""
        board, colours = self.dealt, self.colours(sources)
        for number, layers, source in self.opened:
            if source in sources:
                board = with_tube(board, number, board.tubes[number - 1].with_layers(layers))
        behind_covers = {cell: colour for cell, colour in colours.items() if self.is_covered(cell.tube)}
        return recoloured(filled(board, colours), behind_covers)

    def rests_on(self, source: Source) -> bool:
        return source in [fact.source for fact in self.facts] + [known.source for known in self.opened]

    def is_covered(self, number: int) -> bool:
        return self.dealt.tubes[number - 1].covered

    @cached_property
    def veiled(self) -> frozenset[Cell]:
        """The cells that the game deals as "?", whether or not they have been learnt."""
        cells = set(hidden_cells(self.dealt))
        for number, layers, _ in self.opened:
            cells.update(Cell(number, level) for level, colour in enumerate(layers) if colour == HIDDEN)
        return frozenset(cells)

    @cached_property
    def _trusted_deal(self) -> Board:
        return self.deal()

    def placed(self, layers: Layers) -> Board:
        """A position that the game showed, with the trusted facts."""
        return filled(arranged(self._trusted_deal, layers), self.colours(TRUSTED))

    def after(self, board: Board, step: Step) -> Board:
        if step.seen is not None:
            return self.placed(step.seen)
        return moved(board, step.pour) if step.pour else board

    @cached_property
    def positions(self) -> tuple[Board, ...]:
        """The position after each entry of the trail, with the trusted facts."""
        return tuple(accumulate(self.trail, self.after, initial=self._trusted_deal))[1:]

    @property
    def position(self) -> Board:
        return self.positions[-1]

    def with_inferred(self, board: Board) -> Board:
        """One of `positions`, with the inferred facts too."""
        for number, layers, _ in self.opened:
            if board.tubes[number - 1].covered:
                board = with_tube(board, number, board.tubes[number - 1].with_layers(layers))
        return filled(board, self.colours(ANY_SOURCE)) if board.has_hidden else board

    @cached_property
    def shown(self) -> tuple[Board, ...]:
        """`positions` as the game shows them."""
        boards, veiled = [], self.veiled
        for step, board in zip(self.trail, self.positions, strict=True):
            if step.seen is not None:
                board = arranged(self.dealt, step.seen)
                behind_covers = {cell for cell in self.veiled if board.tubes[cell.tube - 1].covered}
                veiled = hidden_cells(board) | behind_covers
            else:
                veiled = frozenset(c for c in veiled if c.level + 1 < len(board.tubes[c.tube - 1].layers))
                board = recoloured(board, dict.fromkeys(veiled, HIDDEN))
                for number, tube in enumerate(self.dealt.tubes, 1):
                    if tube.covered and not board.is_open(number):
                        board = with_tube(board, number, tube)
            boards.append(board)
        return tuple(boards)

    @cached_property
    def _route(self) -> list[Board]:
        return positions_along(self.plan.board, self.plan.pours) if self.plan else []

    def place_on_plan(self, board: Board) -> int | None:
        """After how many of its pours the plan in hand reaches this position, if it does."""
        return next((done for done, planned in enumerate(self._route) if is_alike(board, planned)), None)

    @cached_property
    def step(self) -> int | None:
        return self.place_on_plan(self.position)

    def stepping(self, steps: Iterable[Step]) -> "State":
        return replace(self, trail=(*self.trail, *steps), needs_start=False)

    def pouring(self, pours: Sequence[Pour]) -> "State":
        """With these pours made, as the player says."""
        return self.stepping(Step(pour, watched=True) for pour in pours) if pours else self

    def back(self, steps: int) -> "State":
        """With only the attempt's first steps. The last is no longer doubtful, as the player is there."""
        return replace(self, trail=(*self.trail[:steps], replace(self.trail[steps], doubtful=False)))

    def showing(self, board: Board) -> "State":
        """With the present position as a picture shows it."""
        last = replace(self.trail[-1], seen=layers_of(board), doubtful=False)
        return replace(self, trail=(*self.trail[:-1], last), needs_start=False).probing()

    def probing(self) -> "State":
        """With the hidden cell under each top run noted as `probed`."""
        board = self.position
        under = (under_top_run(board, number) for number in range(1, len(board.tubes) + 1))
        return replace(self, probed=self.probed.union(filter(None, under)))

    def restarted(self, *, same: bool = False) -> "State":
        """Back at the first position. If that was a screenshot from mid-game, a fresh one is needed."""
        has_start = self.has_start or same
        state = replace(
            self,
            trail=(Step(),),
            has_start=has_start,
            needs_start=not has_start and is_picture(self.dealt),
            restarts=self.restarts + (not self.needs_start),
        )
        return state.forgetting_all() if self.redeals else state

    def forgetting_all(self) -> "State":
        """Forget all that was hidden, and the units that showed at the start only by joining a top run."""
        joined = {
            Cell(number, level): HIDDEN
            for number, tube in enumerate(self.dealt.tubes, 1)
            if self.has_start and under_top_run(self.dealt, number)
            for level in range(len(tube.layers) - tube.run, len(tube.layers) - 1)
        }
        state = replace(self, answers=(), probed=frozenset(), plan=None).believing((), ())
        return replace(state, dealt=recoloured(self.dealt, joined)).replayed()

    def doubting_all(self) -> "State":
        """With all that is known of hidden cells and covered tubes as only inferred."""
        facts = (fact._replace(source=Source.INFERRED) for fact in self.facts)
        return self.believing(facts, (known._replace(source=Source.INFERRED) for known in self.opened))

    def learning(self, colours: Mapping[Cell, str], source: Source) -> "State":
        """With these facts, except for the cells that are known from a stronger source."""
        facts, stronger = dict(self.fact_at), ANY_SOURCE[ANY_SOURCE.index(source) + 1 :]
        for cell, colour in colours.items():
            if colour != HIDDEN and not (cell in facts and facts[cell].source in stronger):
                facts[cell] = Fact(cell, colour, source)
        return self.believing(facts.values(), self.opened)

    def opening(self, number: int, layers: Sequence[str], source: Source) -> "State":
        others = (known for known in self.opened if known.tube != number)
        return self.believing(self.facts, (*others, Contents(number, tuple(layers), source)))

    def hiding(self, facts: Iterable[Fact]) -> "State":
        """With cells that `dealt` gives openly shown as "?", as in the game, and known by these facts."""
        known = {fact.cell: fact for fact in facts}
        dealt = recoloured(self.dealt, dict.fromkeys(known, HIDDEN))
        return replace(self, dealt=dealt, facts=tuple((self.fact_at | known).values()))

    def covering(self, number: int, source: Source) -> "State":
        """Likewise for a whole tube: it is dealt covered, and its contents are known from this source."""
        tube, others = self.dealt.tubes[number - 1], (known for known in self.opened if known.tube != number)
        dealt = with_tube(self.dealt, number, replace(tube, layers=(), covered=True))
        return replace(self, dealt=dealt, opened=(*others, Contents(number, tube.layers, source)))

    def believing(self, facts: Iterable[Fact], opened: Iterable[Contents]) -> "State":
        """With these facts in place of its own. What rested on one that has gone is worked out again."""
        state = replace(self, facts=tuple(facts), opened=tuple(opened))
        if state == self:
            return self
        now = contents(state._trusted_deal)
        if all(colour in (HIDDEN, now.get(cell)) for cell, colour in contents(self._trusted_deal).items()):
            return state
        kept = (fact for fact in state.facts if fact.source is not Source.COUNTED)
        return replace(state, facts=tuple(kept)).replayed()

    def with_counted_facts(self) -> "State":
        """With the hidden cells that the counts settle, and without inferred facts that they refute."""
        found = settled(self._trusted_deal) | settled(self.position)
        state = self.learning(found, Source.COUNTED if self.rests_on(Source.ANSWERED) else Source.SEEN)
        if not state.rests_on(Source.INFERRED):
            return state
        first, board = state.deal(ANY_SOURCE), state.with_inferred(state.position)
        if counts_add_up(first) and counts_add_up(board):
            return state.learning(settled(first) | settled(board), Source.INFERRED)
        facts = (fact for fact in state.facts if fact.source in TRUSTED)
        return state.believing(facts, (known for known in state.opened if known.source in TRUSTED))

    def replayed(self, *, past_refusals: bool = False) -> "State":
        """With the same tubes tipped again, after a change to the deal or the rules.

        A pour that is no longer legal ends the replay until the next position that was seen. With
        `past_refusals`, the game is taken to have refused just that pour.
        """
        trail, board, is_broken = [self.trail[0]], self.after(self._trusted_deal, self.trail[0]), False
        for step in self.trail[1:]:
            if step.seen is not None:
                step, is_broken = replace(step, pour=None, watched=False) if is_broken else step, False
            elif not is_broken and step.pour and (again := same_tubes_pour(board, step.pour)):
                shows_singly = self.joins is False and again.colour == step.pour.colour
                if not (shows_singly and step.pour.units < again.units):
                    step = replace(step, pour=again)
            else:
                is_broken = not past_refusals
                continue
            trail.append(step)
            board = self.after(board, step)
        return replace(self, trail=tuple(trail))


def is_picture(board: Board) -> bool:
    return any(tube.box for tube in board.tubes)


def check_drain(board: Board) -> None:
    """Refuse hidden layers under drain rules: they sink, so a `Cell` would not name one unit."""
    if board.rules is Rules.DRAIN and board.has_hidden:
        raise InputError('the guide cannot follow "?" layers under drain rules: give their colours')


def layers_of(board: Board) -> Layers:
    return tuple(None if tube.covered else tube.layers for tube in board.tubes)


def arranged(board: Board, layers: Layers) -> Board:
    """The board's tubes with these layers. Covered ones stay as they are, and later tubes are empty."""
    padded = (*layers, *[()] * (len(board.tubes) - len(layers)))
    pairs = zip(board.tubes, padded, strict=True)
    return replace(
        board, tubes=tuple(tube if held is None else tube.with_layers(held) for tube, held in pairs)
    )


def units_in_sight(deal: Board, shot: Board) -> dict[Cell, str]:
    """The cells of the deal whose units show somewhere in the picture."""
    hidden = hidden_cells(shot)
    return {
        cell: colour
        for cell, colour in contents(deal).items()
        if cell not in hidden and not shot.tubes[cell.tube - 1].covered
    }


def with_tube(board: Board, number: int, tube: Tube) -> Board:
    return replace(board, tubes=(*board.tubes[: number - 1], tube, *board.tubes[number:]))


def same_tubes_pour(board: Board, pour: Pour) -> Pour | None:
    """The pour between the same tubes on this board. It ignores `whole_pours`: the player has made it."""
    pours = legal_start(replace(board, whole_pours=False), [(pour.source, pour.target)])
    return pours[0] if pours else None


def moved(board: Board, pour: Pour) -> Board:
    """The position after a pour that was made. Games differ in how many hidden units it takes."""
    giver, taker = board.tubes[pour.source - 1], board.tubes[pour.target - 1]
    left = giver.layers[pour.units :] if board.rules is Rules.DRAIN else giver.layers[: -pour.units]
    board = with_tube(board, pour.source, giver.with_layers(left))
    return with_tube(board, pour.target, taker.with_layers(taker.layers + (pour.colour,) * pour.units))


def is_alike(board: Board, other: Board) -> bool:
    """Whether two boards can be the same position, given that either may know more or have added tubes."""
    for ours, theirs in zip_longest(layers_of(board), layers_of(other), fillvalue=()):
        if ours is None or theirs is None or ours == theirs:
            continue
        if len(ours) != len(theirs) or any(
            HIDDEN != a != b != HIDDEN for a, b in zip(ours, theirs, strict=True)
        ):
            return False
    return True
