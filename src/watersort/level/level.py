"""A level in play, as the library, the command, the page and the follower hold it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self, cast

from watersort.level import answers, codec, edits, migrations, places
from watersort.level.advice import Next, decide, walkthrough
from watersort.level.codec import MAX_REPORTS, MAX_STEPS, LogEntry
from watersort.level.colours import looks_of
from watersort.level.screenshots import sighted
from watersort.level.sightings import Explanation
from watersort.level.state import ANY_SOURCE, Answer, Question, State, Step, check_drain
from watersort.puzzle.board import Board, Pour, Rules
from watersort.puzzle.counts import check_board, check_level, covered_cells
from watersort.puzzle.errors import InputError
from watersort.puzzle.notes import Code
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading, as_board
from watersort.puzzle.replay import Pair, legal_start, pairs_of
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import noted
from watersort.solver.hidden.cells import hidden_cells
from watersort.solver.planning import deadline_after, with_extra_tubes


@dataclass(frozen=True)
class Advice:
    plan: Plan
    """From the present position, ready to print and to draw. Its message says what to do next."""
    next: Next
    guide: "Level"
    """The guide to go on with, of the same class as the one that advised. It has these pours in hand."""
    question: Question | None = None
    """Given when `next` is ANSWER."""
    undo: int | None = None
    """At a dead end: the pours to take back, exactly if `certain` and otherwise at least."""
    back_to: Board | None = None
    """The position to undo to. Call `Guide.went_back` only once the game looks like it."""
    certain: bool = False
    mistake: Pour | None = None
    """The pour from `back_to` that lost the level. Unless `certain`, it is only the likeliest."""
    done: int = 0
    """How many pours of the plan in hand came before these."""


@dataclass(frozen=True)
class Guide:
    """All that is known of one level. It never changes: each method returns a new guide.

        advice = Guide.start(board).advise()
        while advice.next in ("answer", "restart"):
            guide = advice.guide
            guide = guide.answer("red", 2) if advice.question else guide.restart()
            advice = guide.advise()

    Whatever cannot be true raises InputError with the reason, and leaves the old guide as good as before.
    """

    _state: State
    _log: tuple[LogEntry, ...] = field(default=(), repr=False)

    @classmethod
    def start(
        cls,
        board: Board | Reading,
        *,
        whole_pours: bool = False,
        extra_tubes: int = 0,
        extra_capacity: int | None = None,
    ) -> Self:
        """The level that `board` shows. The options are those of `solve`."""
        board = as_board(board)
        check_board(board)
        check_drain(board)
        board = replace(board, whole_pours=whole_pours or board.whole_pours)
        return cls(State.of(_with_looks(with_extra_tubes(board, extra_tubes, extra_capacity)), extra_tubes))

    @property
    def first(self) -> Board:
        """The first position, with all that is known."""
        return self._state.deal(ANY_SOURCE)

    @property
    def board(self) -> Board:
        """The present position, with all that is known. The next advice starts from it."""
        return self._state.with_inferred(self._state.position)

    @property
    def unknown(self) -> int:
        """How many cells of `first` are still hidden or covered."""
        first = self.first
        return len(hidden_cells(first)) + covered_cells(first)

    @property
    def is_known(self) -> bool:
        return not self.unknown

    @property
    def restarts(self) -> int:
        return self._state.restarts

    @property
    def question(self) -> Question | None:
        """What is asked now, or after the rest of the plan in hand."""
        return answers.question_at(answers.at_question(self._state))

    @property
    def answers(self) -> tuple[Answer, ...]:
        """Every answer so far, as it has since been corrected."""
        return tuple(answers.believed(self._state, answer) for answer in self._state.answers)

    @property
    def changes(self) -> tuple[str, ...]:
        """What the last report overruled or put in doubt, as clauses."""
        return self._state.changes

    def advise(self, time_limit: float = 10) -> Advice:
        """What to do now. While the player keeps to the plan in hand, this is the rest of it, at once."""
        check_drain(self._state.dealt)
        decision = decide(self._state, deadline_after(time_limit))
        done = (self._state.step or 0) if decision.keeps_plan else 0
        takes_plan = decision.next in (Next.ANSWER, Next.DONE) and not done
        level = self._with(replace(self._state, plan=decision.plan)) if takes_plan else self
        question = level.question if decision.next is Next.ANSWER else None
        advice = Advice(decision.plan, decision.next, cast("Level", level), question, done=done)
        if way := decision.way_back:
            return replace(advice, undo=way.undo, back_to=way.board, certain=way.certain, mistake=way.mistake)
        return advice

    def walkthrough(self, time_limit: float = 10) -> Plan | None:
        """The shortest plan from `first`. None while some of that is unknown."""
        return walkthrough(self._state, deadline_after(time_limit))

    def answer(self, colour: str | None, units: int = 1) -> Self:
        """After the advised pours, `units` of `colour` show on top of the question's tube.

        A name that the board does not have is a new colour. None is a new colour that the level names.
        """
        return self._answered("answer", answers.answered(self._base, colour, units))

    def opened(self, layers: Sequence[str | None]) -> Self:
        """After the advised pours, the question's tube shows these layers: bottom first, "?" if hidden."""
        return self._answered("opened", answers.opened(self._base, layers))

    def carried(self, units: int) -> Self:
        """The last pour took along this many hidden units of its colour, as happens in some games."""
        return self._answered("carried", answers.carried(self._base, units))

    def amend(self, number: int, colour: str | None, units: int = 1, *, carried: int = 0) -> Self:
        """Correct one of `answers`, keeping the later ones and the pours made since."""
        return self._answered("amend", answers.amended(self._base, number, colour, units, carried))

    def amend_opened(self, number: int, layers: Sequence[str | None]) -> Self:
        """Likewise for an answer that gave a tube's contents."""
        return self._answered("amend", answers.amended_contents(self._base, number, layers))

    def see(self, board: Board | Reading) -> Self:
        """The game now looks like `board`, read from a fresh screenshot, as an answer or at any time.

        It may show any position of the level, and it overrules answers. Its colours are matched to the
        level's whatever their names, and the tubes keep the boxes of the first screenshot.
        Raises OtherLevelError for another level.
        """
        return self._logged("see", sighted(self._base, as_board(board)))

    def poured(self, pairs: Iterable[Pair]) -> Self:
        """The player has made these pours from `board`, each a source and a target, and not those advised."""
        return self._logged("poured", places.poured(self._base, pairs))

    def went_back(self, board: Board) -> Self:
        """The player has undone pours, and the game looks like this position, which some advice gave."""
        return self._logged("back", places.went_back(self._base, board))

    def restart(self, *, same: bool = False) -> Self:
        """The level was restarted: back to the first position, with all that was learnt.

        `same` says that the game then looks like the first screenshot, where the level would doubt it.
        """
        return self._logged("restart", self._base.restarted(same=same))

    def add_tube(self, capacity: int | None = None) -> Self:
        """The player takes one more empty tube, and has it from now on, also after a restart.

        It is as large as the largest by default. Advised pours whose question is open count as not made.
        """
        return self._logged("add_tube", replace(edits.with_added_tube(self._base, capacity), plan=None))

    def remove_tube(self) -> Self:
        """The last added tube was not taken after all. It must be empty."""
        return self._logged("remove_tube", edits.without_added_tube(self._base))

    def with_rules(self, rules: Rules | None = None, whole_pours: bool | None = None) -> Self:
        """Under other rules, with all that was learnt, and the pours made as far as they are legal."""
        state = edits.with_rules(self._base, rules and Rules(rules), whole_pours)
        if self._log and self._log[-1].kind == "rules":  # switching straight back restores the dropped pours
            before = self._log[-1].before
            switched = edits.with_rules(before, self._state.dealt.rules, self._state.dealt.whole_pours)
            if before.dealt == state.dealt and switched.trail == self._state.trail:
                return self.undo()
        return self._logged("rules", state)

    def corrected(self, board: Board, origins: Sequence[int | None] | None = None) -> Self:
        """The first position is really `board`, an edited copy of `first`.

        `origins` has each tube's number before the edit, or None for a new one. By default, tubes are
        matched by their contents.
        """
        return self._logged("correct", edits.corrected(self._base, _with_looks(board), origins))

    @property
    def can_undo(self) -> bool:
        return bool(self._log)

    def undo(self) -> Self:
        """The level as it was before the last report, with the plan and the place of that time."""
        if not self._log:
            raise InputError("there is nothing to undo")
        return type(self)(codec.checked(self._log[-1].before), self._log[:-1])

    def to_json(self) -> Json:
        """A JSON value from which `from_json` makes an equal level."""
        return codec.to_json(self._state, self._log)

    @classmethod
    def from_json(cls, data: object) -> Self:
        """The level in a JSON value from anywhere, also from an earlier release. Raises InputError."""
        if not isinstance(data, dict) or not isinstance(data.get("version"), int):
            raise InputError(codec.DAMAGED)
        is_old = data["version"] == migrations.GUIDE_VERSION
        return cls(*migrations.from_guide(data) if is_old else codec.from_json(data))

    @property
    def _base(self) -> State:
        """The state that a new report starts from: without the last one's `changes`."""
        return replace(self._state, changes=()) if self._state.changes else self._state

    def _with(self, state: State) -> Self:
        if max(len(state.trail), len(state.answers)) > MAX_STEPS:
            raise InputError("this attempt has gone on too long; restart the level")
        return replace(self, _state=state)

    def _answered(self, kind: str, state: State) -> Self:
        answers.check_possible(state)
        return self._logged(kind, state)

    def _logged(self, kind: str, state: State) -> Self:
        log = (*self._log, LogEntry(kind, self._state))
        return replace(self._with(state), _log=log[-MAX_REPORTS:])


class Level(Guide):
    """A guide with what the command, the page and the follower need too: the attempt and the plan in hand."""

    @classmethod
    def following(cls, plan: Plan) -> Self:
        """The level at a plan's first position, with that plan in hand."""
        check_level(plan.board)
        return cls(State.of(_with_looks(plan.board), plan.extra_tubes)).holding(plan)

    @property
    def dealt(self) -> Board:
        """The first position as the game shows it."""
        return self._state.dealt

    @property
    def steps(self) -> tuple[Step, ...]:
        """What has happened since the last restart."""
        return self._state.trail[1:]

    @property
    def shown(self) -> tuple[Board, ...]:
        """The first position and the one after each step, as the game shows them."""
        return self._state.shown

    @property
    def made(self) -> tuple[Pour, ...] | None:
        """The likeliest pours from `first` to `board`. None if no pours explain a picture."""
        pours = tuple(step.pour for step in self.steps if step.pour)
        return pours if len(pours) == len(self.steps) else None

    @property
    def watched_pours(self) -> tuple[Pour, ...] | None:
        """`made`, if every pour was watched or reported."""
        return self.made if all(step.watched for step in self.steps) else None

    @property
    def added(self) -> int:
        """How many of the last tubes the player has added."""
        return self._state.added

    @property
    def has_start(self) -> bool:
        """False if the level may have been first seen in the middle of a game."""
        return self._state.has_start

    @property
    def last_report(self) -> str | None:
        return self._log[-1].kind if self._log else None

    @property
    def plan(self) -> Plan | None:
        """The plan in hand, whole. It is kept after a slip, since the player may come back to it."""
        return self._state.plan

    @property
    def step(self) -> int | None:
        """How many of its pours have been made. None if the player is not on it."""
        return self._state.step

    @property
    def whole_plan(self) -> Plan | None:
        """The plan in hand. If it finishes the level, the pours before it come first, if they are known."""
        plan, step, made = self.plan, self.step, self.made
        if not plan or plan.status is not Status.SOLVED or step is None or not made or len(made) <= step:
            return plan
        if not all(each.watched for each in self.steps[: len(made) - step]):
            return plan
        pours = made + plan.pours[step:]
        if tuple(legal_start(self.first, pairs_of(pours))) != pours or not self.first.after(pours).is_solved:
            return plan
        repeats = tuple(number + len(made) - step for number in plan.repeats)
        whole = replace(
            plan, board=self.first, pours=pours, repeats=repeats, shortest=False, lower_bound=None
        )
        return noted(whole, *(note for note in plan.notes if note.code is not Code.UNPROVEN))

    def holding(self, plan: Plan | None) -> Self:
        """With another plan of this level in hand."""
        return self._with(replace(self._state, plan=plan))

    def at(self, step: int) -> Self:
        """The player has made exactly this many pours of the plan in hand."""
        return self._with(places.at_step(self._state, step))

    def is_sorted_in(self, board: Board) -> bool:
        """Whether this board shows the level finished, whatever capacities it was read with."""
        if all(tube.run == len(tube.layers) for tube in board.tubes):
            with suppress(InputError):
                return self.see(board).board.is_solved
        return False

    def merged(self, other: "Level") -> Self:
        """With all that a saved copy of this level knows. Raises OtherLevelError for another level."""
        return self._logged("see", places.merged(self._base, other._state))

    def watched(self, explanation: Explanation, kept: int | None = None, times: Sequence[float] = ()) -> Self:
        """After pours that were watched at these times, from `shown[kept]` or the present position."""
        state = self._state if kept is None else self._state.back(kept)
        return self._with(places.watched(state, explanation, times))

    def grown_to(self, board: Board) -> Self | None:
        """With the tubes that the player has added or enlarged on this board. None if other tubes differ."""
        state = edits.grown_to(self._state, board.tubes)
        if state is None:
            return None
        return self if state is self._state else self._with(replace(state, plan=None))

    def back(self, steps: int) -> Self:
        """At the position after this many steps: the later ones were undone."""
        return self._with(self._state.back(steps))

    def snapshot(self, pours: int | None = None) -> Self:
        """The level with nothing to undo. With `pours`, the plan is cut to those shown, to spoil no more."""
        plan = self.plan
        if plan and pours is not None:
            shown = plan.pours[: (self.step or 0) + pours]
            plan = Plan(plan.board, Status.READ, "", shown, extra_tubes=plan.extra_tubes)
        return type(self)(replace(self._base, plan=plan))


def _with_looks(board: Board) -> Board:
    return replace(board, colours={**looks_of(board), **board.colours})
