"""The open question, and what each kind of answer to it teaches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from watersort.formats.names import colours_for
from watersort.formats.serial import check_names
from watersort.formats.textboard import refuse_keys_as_names
from watersort.formats.words import cell_name, cell_word
from watersort.level.state import Answer, Question, Source, State, check_drain, moved, same_tubes_pour
from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules
from watersort.puzzle.counts import check_counts, check_level, count_units
from watersort.puzzle.errors import InputError
from watersort.puzzle.limits import MAX_CAPACITY
from watersort.puzzle.plan import Status
from watersort.puzzle.wording import CHECK_POSITION, dropped_answer
from watersort.solver.hidden.cells import (
    contents,
    filled,
    hidden_cells,
    possible_colours,
    settled,
    under_top_run,
)

LOOK_AGAIN = "look again, or correct an earlier answer"


def until_question(state: State, planned: Iterable[Pour]) -> list[Pour]:
    """The planned pours, replayed on the trusted facts alone, up to the first that raises a question."""
    board, pours = state.position, []
    for wanted in planned:
        if not (pour := same_tubes_pour(board, wanted)):
            break
        pours.append(pour)
        board = moved(board, pour)
        if _is_in_doubt(state, board, pour.source) or board.opened:
            break
    return pours


def at_question(state: State) -> State:
    """The state after the rest of the plan in hand, if that leads to a question. Else the state itself."""
    if question_at(state) or not state.plan or state.step is None or state.plan.status is not Status.PARTIAL:
        return state
    rest = state.plan.pours[state.step :]
    later = state.pouring(rest)
    return later if tuple(until_question(state, rest)) == rest and question_at(later) else state


def question_at(state: State) -> Question | None:
    """The open question: about the tube just poured from, else an unknown top, else an opened cover."""
    board, last = state.position, state.trail[-1].pour
    in_doubt = [last.source] if last and _is_in_doubt(state, board, last.source) else []
    in_doubt += [number for number, tube in enumerate(board.tubes, 1) if tube.layers[-1:] == (HIDDEN,)]
    if not in_doubt and not board.opened:
        return None
    tube, possible = (in_doubt or board.opened)[0], possible_colours(board)
    known, new = tuple(filter(None, possible)), None in possible
    if new:  # then also offer the known colours that have no trusted unit on the board
        counted = {*known, *count_units(board)}
        known += tuple(name for name in state.dealt.colours if name not in counted)
    if not in_doubt:
        capacity = board.tubes[tube - 1].capacity
        return Question(f"What is in tube {tube}?", tube, known, new, capacity, 0, "contents", last)
    if (top := board.tubes[tube - 1].layers[-1]) != HIDDEN:
        text = f"How many units of {top} show on top of tube {tube}?"
        return Question(text, tube, (top,), False, _longest_run(board, tube, top), 0, pour=last)
    units, carried = max((_longest_run(board, tube, colour) for colour in possible), default=1), 0
    if last and last.source == tube and board.rules is Rules.WATER and last.colour in known:
        carried = min(_longest_run(board, tube, last.colour), board.tubes[last.target - 1].room)
    return Question(f"What appeared in tube {tube}?", tube, known, new, units, carried, pour=last)


def answered(state: State, colour: str | None, units: int) -> State:
    state, question = _asked(state, "colour")
    state, (name,) = _with_colours(state, [colour])
    tube, last = question.tube, state.trail[-1]
    layers = state.position.tubes[tube - 1].layers
    _check_run(name, units)
    if layers[-1] not in (HIDDEN, name):
        raise InputError(f"the top of tube {tube} is known to be {layers[-1]}")
    if units > (most := _longest_run(state.position, tube, name)):
        allowed = "only 1 unit" if most == 1 else f"1 to {most} units"
        raise InputError(f"tube {tube} can show {allowed} of {name}, not {units}")

    was_source = last.pour and last.pour.source == tube
    if layers[-1] == HIDDEN and was_source and last.pour and last.pour.colour == name:
        state = replace(state, joins=False)
    elif HIDDEN in layers[-units:-1] and state.joins is None:
        state = replace(state, joins=True)
    cells = tuple(Cell(tube, level) for level in range(len(layers) - units, len(layers)))
    answer = Answer(
        len(state.answers) + 1, question, (name,) * units, last.carried if was_source else 0, cells
    )
    state = _with_answered_cells(
        state, dict.fromkeys(hidden_cells(state.position).intersection(cells), name), name
    )
    return replace(state, answers=(*state.answers, answer)).probing().with_counted_facts()


def opened(state: State, layers: Sequence[str | None]) -> State:
    state, question = _asked(state, "contents")
    state, names = _with_colours(state, layers)
    cells = tuple(Cell(question.tube, level) for level in range(len(names)))
    answer = Answer(len(state.answers) + 1, question, names, 0, cells)
    state = _with_contents(state, question.tube, names)
    return replace(state, answers=(*state.answers, answer)).probing().with_counted_facts()


def carried(state: State, units: int) -> State:
    """The state once the last pour is said to have taken hidden units along."""
    state, question = _asked(state, "colour")
    last, pour = state.trail[-1], question.pour
    if not pour or not 1 <= units <= question.max_carried:
        raise InputError(f"at most {question.max_carried} hidden units can have gone along with that pour")
    height = len(state.position.tubes[pour.source - 1].layers)
    went = {Cell(pour.source, height - depth): pour.colour for depth in range(1, units + 1)}
    state = _with_answered_cells(state, went, pour.colour)
    last = replace(
        last, pour=replace(pour, units=pour.units + units), carried=last.carried + units, seen=None
    )
    return replace(state, trail=(*state.trail[:-1], last), joins=True).with_counted_facts()


def amended(state: State, number: int, colour: str | None, units: int, carry: int) -> State:
    """The state with one answer corrected. Later answers are kept wherever they still fit.

    The player tipped the same tubes whatever was believed, so later pours may come out otherwise, and the
    game will have refused any that were in truth illegal.
    """
    old = _answer(state, number, "colour")
    state, (name,) = _with_colours(state, [colour])
    _check_run(name, units)
    top = old.cells[-1].level + old.carried - carry
    if not 0 <= carry <= old.carried + old.question.max_carried or units > top + 1:
        raise InputError(f"that does not fit what is known of tube {old.tube}")
    cells = tuple(Cell(old.tube, level) for level in range(top + 1 - units, top + 1))
    new = replace(old, layers=(name,) * units, carried=carry, cells=cells)

    later = [answer for answer in state.answers[number:] if _told_cells(state, answer)]
    withdrawn = {cell for answer in (old, *later) for cell in _told_cells(state, answer)}
    facts = (fact for fact in state.facts if fact.cell not in withdrawn and fact.source is not Source.COUNTED)
    # The pours are replayed once, when all the facts are back.
    mended = _with_answer(replace(state, facts=tuple(facts), trail=state.trail[:1]), new)
    answers, changes = [*state.answers[: number - 1], new, *state.answers[number:]], []
    shift = new.cells[0].level - old.cells[0].level
    for answer in later:
        if answer.tube == old.tube:  # it described the units below the amended ones, so it shifts too
            answer = replace(answer, cells=tuple(Cell(tube, level + shift) for tube, level in answer.cells))
        try:
            mended, answers[answer.number - 1] = _with_answer(mended, answer), answer
        except InputError:
            changes.append(dropped_answer(answer.tube))
    return _replayed(
        state, replace(mended, answers=tuple(answers), joins=True if carry else state.joins), changes
    )


def amended_contents(state: State, number: int, layers: Sequence[str | None]) -> State:
    old = _answer(state, number, "contents")
    state, names = _with_colours(state, layers)
    cells = tuple(Cell(old.tube, level) for level in range(len(names)))
    _check_unseen(state, dict(zip(cells, names, strict=True)))
    facts = tuple(fact for fact in state.facts if fact.source is not Source.COUNTED)
    mended = _with_contents(replace(state, facts=facts, trail=state.trail[:1]), old.tube, names)
    answers = (*state.answers[: number - 1], replace(old, layers=names, cells=cells), *state.answers[number:])
    return _replayed(state, replace(mended, answers=answers), [])


def believed(state: State, answer: Answer) -> Answer:
    """An answer as screenshots and edits have since corrected it."""
    deal = {cell: name for cell, name in contents(state.deal()).items() if name != HIDDEN}
    said = zip(answer.cells, answer.layers, strict=True)
    return replace(answer, layers=tuple(name if name == HIDDEN else deal.get(c, name) for c, name in said))


def _replayed(before: State, mended: State, changes: list[str]) -> State:
    """`mended` after the pours of `before`, with a warning if a pour or the pending advice no longer fits."""
    now = replace(mended, trail=before.trail).replayed(past_refusals=True)
    check_counts(now.position)
    now = now.with_counted_facts()
    had_advice, has_advice = (len(at_question(state).trail) > len(state.trail) for state in (before, now))
    in_step = len(now.trail) == len(before.trail) and has_advice >= had_advice
    return replace(now, changes=(*changes, *[CHECK_POSITION] * (not in_step)))


def _answer(state: State, number: int, kind: str) -> Answer:
    if not 1 <= number <= len(state.answers):
        raise InputError(f"there is no answer {number} to correct")
    _check_kind(state.answers[number - 1].question, kind)
    return state.answers[number - 1]


def _said(answer: Answer) -> dict[Cell, str]:
    """The cells that an answer about a colour gave, with those that it said were carried off."""
    said, pour = dict(zip(answer.cells, answer.layers, strict=True)), answer.question.pour
    if pour:
        top = answer.cells[-1].level
        said |= {Cell(answer.tube, top + above): pour.colour for above in range(1, answer.carried + 1)}
    return said


def _told_cells(state: State, answer: Answer) -> set[Cell]:
    """The cells whose colour is still known only from this answer."""
    told = state.colours([Source.ANSWERED])
    return told.keys() & _said(answer).keys() if answer.kind == "colour" else set()


def _with_answer(state: State, answer: Answer) -> State:
    said = _said(answer)
    if answer.cells[0].level < 0:
        raise InputError(f"that does not fit what is known of tube {answer.tube}")
    _check_unseen(state, said)
    dealt = contents(state.deal())
    unknown = {cell: name for cell, name in said.items() if dealt.get(cell, HIDDEN) == HIDDEN}
    return _with_answered_cells(state, unknown, answer.layers[-1])


def _check_unseen(state: State, said: Mapping[Cell, str]) -> None:
    seen = contents(state.deal([Source.SEEN])) | state.colours([Source.SEEN])
    for cell, colour in said.items():
        if HIDDEN != colour != seen.get(cell, HIDDEN) != HIDDEN:
            raise InputError(f"a later screenshot showed {seen[cell]} there")


def _asked(state: State, kind: str) -> tuple[State, Question]:
    state = at_question(state)
    if (question := question_at(state)) is None:
        raise InputError("there is no question to answer")
    _check_kind(question, kind)
    return state, question


def _check_kind(question: Question, kind: str) -> None:
    if question.kind != kind:
        raise InputError(f"that does not answer the question: {question.text}")


def _check_run(colour: str, units: int) -> None:
    if colour == HIDDEN:
        raise InputError("the answer must be a colour")
    if not 1 <= units <= MAX_CAPACITY:
        raise InputError(f"an answer has 1 to {MAX_CAPACITY} units, not {units}")


def _with_colours(state: State, typed: Sequence[str | None]) -> tuple[State, tuple[str, ...]]:
    """The level's own names for colours as the player typed them, and made-up looks for new ones."""
    if isinstance(typed, str):
        raise TypeError("layers are a list of colour names, bottom first")
    palette = state.dealt.colours
    own = {cell_name(cell_word(name)): name for name in (*palette, *count_units(state.position))}
    unnamed = next(name for number in count(1) if (name := f"new-{number}") not in own)
    words = (unnamed if name is None else cell_name(cell_word(name)) for name in typed)
    names = tuple(own.get(word, word) for word in words)
    if new := list(dict.fromkeys(name for name in names if name != HIDDEN and name not in palette)):
        check_names([*palette, *new])
        refuse_keys_as_names(new)
        made_up = colours_for([*palette, *new])
        colours = {**palette, **{name: made_up[name] for name in new}}
        state = replace(state, dealt=replace(state.dealt, colours=colours))
    return state, names


def _with_contents(state: State, tube: int, layers: Sequence[str]) -> State:
    capacity = state.dealt.tubes[tube - 1].capacity
    if not state.is_covered(tube):
        raise InputError(f"tube {tube} is no longer a covered one")
    if len(layers) > capacity:
        raise InputError(f"tube {tube} holds {capacity} units, not {len(layers)}")
    if layers and layers[-1] == HIDDEN:
        raise InputError(f"the top of tube {tube} shows, so give its colour")
    state = state.opening(tube, layers, Source.ANSWERED)
    check_drain(state.position)
    try:
        check_counts(state.position)
        check_counts(state.deal())
    except InputError as error:
        raise InputError(f"with that in tube {tube}, {error}; {LOOK_AGAIN}") from None
    return state


def _with_answered_cells(state: State, cells: Mapping[Cell, str], colour: str) -> State:
    told = state.learning(dict(sorted(cells.items())), Source.ANSWERED)
    try:
        check_counts(told.position)
        check_counts(told.deal())
    except InputError:
        total = count_units(filled(state.position, cells))[colour]
        is_new = not count_units(state.position)[colour]
        excess = "with a new colour," if is_new else f"that would make {total} units of {colour}, and"
        raise InputError(f"{excess} the colours could not all fill whole tubes; {LOOK_AGAIN}") from None
    return told


def check_possible(state: State) -> None:
    """Check a new answer with the settled cells filled in, as the counts are lenient while any is hidden.

    The answers of a stored level are replayed without this, so that it always opens.
    """
    try:
        for board in (state.position, state.deal()):
            check_level(filled(board, settled(board)))
    except InputError as error:
        raise InputError(f"with that answer, {error}; {LOOK_AGAIN}") from None


def _is_in_doubt(state: State, board: Board, number: int) -> bool:
    """Whether a tube's top is hidden, or is a run that hidden units may just have joined."""
    cell = under_top_run(board, number)
    may_join = board.rules is Rules.WATER and state.joins is not False and cell not in state.probed
    return cell is not None and (may_join or not board.tubes[number - 1].run)


def _longest_run(board: Board, number: int, colour: str | None) -> int:
    """How many units from the top of a tube down can be of this colour."""
    layers = board.tubes[number - 1].layers[::-1]
    return next((depth for depth, other in enumerate(layers) if other not in (HIDDEN, colour)), len(layers))
