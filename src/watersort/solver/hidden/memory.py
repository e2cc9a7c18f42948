"""What is known of a level at one moment, and how each thing that the player reports changes it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count

from watersort.formats.names import colours_for
from watersort.formats.serial import board_from_json, board_to_json
from watersort.formats.textboard import cell_name, cell_word
from watersort.puzzle.board import HIDDEN, Board, Cell, IllegalPourError, Pour, Rules
from watersort.puzzle.counts import check_counts, count_units
from watersort.puzzle.errors import InputError
from watersort.solver.hidden.cells import (
    contents,
    filled,
    hidden_cells,
    possible_colours,
    settled,
    under_top_run,
    unveil,
)


@dataclass(frozen=True)
class Question:
    """What is asked after the pours: the colour on top of a tube, and how many units of it show."""

    text: str
    tube: int
    colours: tuple[str, ...]
    """The known colours that the counts allow."""
    new_colour: bool
    """Whether they allow a colour that has not been seen."""
    max_units: int
    max_carried: int
    """How many hidden units could have gone along with the last pour: see `Guide.carried`."""


@dataclass(frozen=True)
class Memory:
    first: Board
    """The level's first position, with every layer learnt so far."""
    board: Board
    """The position before `pours`, likewise."""
    dealt_veiled: frozenset[Cell]
    """The cells that the game shows as "?" in the first position, whether or not they have been learnt."""
    veiled: frozenset[Cell]
    """Those that it still shows so in `board`."""
    pours: tuple[Pour, ...] = ()
    """Advised pours whose question is open."""
    probed: frozenset[Cell] = frozenset()
    """Hidden cells that stayed hidden while the run on them was on top."""
    joins: bool | None = None
    """Whether this game shows a hidden unit together with a top of its colour. None until that is seen."""
    restarts: int = 0
    pictured: frozenset[str] = frozenset()
    """The colours whose looks come from a screenshot. Those of a typed name are made up."""

    @classmethod
    def of(cls, board: Board) -> "Memory":
        veiled, pictured = hidden_cells(board), frozenset(board.colours if board.tubes[0].box else ())
        return cls(board, board, veiled, veiled, pictured=pictured).learning({})

    def learning(self, colours: Mapping[Cell, str]) -> "Memory":
        """With these colours in hidden cells, and all that follows. Raises InputError if they cannot be."""
        first, board = filled(self.first, colours), filled(self.board, colours)
        check_counts(board)
        check_counts(first)
        if rest := settled(board) | settled(first):
            first, board = filled(first, rest), filled(board, rest)
        under = (under_top_run(board, number) for number in range(1, len(board.tubes) + 1))
        return replace(self, first=first, board=board, probed=self.probed.union(filter(None, under)))

    def with_palette(self, colours: Mapping[str, str]) -> "Memory":
        first, board = replace(self.first, colours=colours), replace(self.board, colours=colours)
        return replace(self, first=first, board=board)

    def restarted(self) -> "Memory":
        return replace(self, board=self.first, veiled=self.dealt_veiled, pours=(), restarts=self.restarts + 1)

    def advised(self, pairs: Iterable[tuple[int, int]]) -> "Memory":
        """With the pours between these tubes pending, as far as the first that raises a question."""
        board, pours = self.board, []
        for source, target in pairs:
            try:
                pours.append(board.pour(source, target))
            except IllegalPourError as error:
                raise InputError(str(error)) from None
            board = board.after(pours[-1:])
            if self._is_in_doubt(board, source):
                break
        return replace(self, pours=tuple(pours))

    def _is_in_doubt(self, board: Board, number: int) -> bool:
        """Whether a tube's top is hidden, or is a run that hidden units may just have joined."""
        cell = under_top_run(board, number)
        may_join = board.rules is Rules.WATER and self.joins is not False and cell not in self.probed
        return cell is not None and (may_join or not board.tubes[number - 1].run)

    def poured(self) -> "Memory":
        """With the pending pours made."""
        veiled, _ = unveil(self.board, self.veiled, self.pours)
        return replace(self, board=self.board.after(self.pours), veiled=veiled, pours=())

    @property
    def question(self) -> Question | None:
        if not self.pours:
            return None
        last, board = self.pours[-1], self.board.after(self.pours)
        if not self._is_in_doubt(board, last.source):
            return None
        tube, top = last.source, board.tubes[last.source - 1].layers[-1]
        if top != HIDDEN:
            text = f"How many units of {top} show on top of tube {tube}?"
            return Question(text, tube, (top,), False, _reach(board, tube, top), 0)
        possible = possible_colours(board)
        known = tuple(colour for colour in possible if colour is not None)
        units = max(_reach(board, tube, colour) for colour in possible)
        carries = board.rules is Rules.WATER and last.colour in known
        carried = min(_reach(board, tube, last.colour), board.tubes[last.target - 1].room) if carries else 0
        return Question(f"What appeared in tube {tube}?", tube, known, None in possible, units, carried)

    def answered(self, typed: str | None, units: int) -> "Memory":
        question, now = self._open_question(), self.poured()
        colour, layers = self._name(typed), now.board.tubes[question.tube - 1].layers
        if layers[-1] not in (HIDDEN, colour):
            raise InputError(f"the top of tube {question.tube} is known to be {layers[-1]}")
        most = _reach(now.board, question.tube, colour)
        if not 1 <= units <= most:
            allowed = "only 1 unit" if most == 1 else f"1 to {most} units"
            raise InputError(f"tube {question.tube} can show {allowed} of {colour}, not {units}")
        shown = {Cell(question.tube, len(layers) - depth): colour for depth in range(1, units + 1)}
        if layers[-1] == HIDDEN and colour == self.pours[-1].colour:
            now = replace(now, joins=False)
        elif HIDDEN in layers[-units:-1] and self.joins is None:
            now = replace(now, joins=True)
        now = replace(now, veiled=now.veiled.difference(shown)).with_palette(self._palette_with(colour))
        return now._told(shown, colour)

    def carried(self, units: int) -> "Memory":
        question, last = self._open_question(), self.pours[-1]
        if not 1 <= units <= question.max_carried:
            raise InputError(
                f"at most {question.max_carried} hidden units can have gone along with that pour"
            )
        height = len(self.poured().board.tubes[last.source - 1].layers)
        went = {Cell(last.source, height - depth): last.colour for depth in range(1, units + 1)}
        now = replace(self._told(went, last.colour), joins=True)
        longer = now.board.after(self.pours[:-1]).pour(last.source, last.target)
        now = replace(now, pours=(*self.pours[:-1], longer))
        return now if now.question else now.poured()

    def _open_question(self) -> Question:
        if question := self.question:
            return question
        raise InputError("there is no question to answer")

    def _told(self, cells: Mapping[Cell, str], colour: str) -> "Memory":
        try:
            return self.learning(cells)
        except InputError:
            before = count_units(self.board)
            after = count_units(filled(self.board, cells))[colour]
            excess = f"that would make {after} units of {colour}" if before[colour] else "with a new colour"
            reason = f"{excess}, {'and ' if before[colour] else ''}the colours could not all fill whole tubes"
            raise InputError(f"{reason}; look again, or undo an earlier answer") from None

    def _name(self, typed: str | None) -> str:
        """The board's own name for a colour as the player typed it, or the name of a new one."""
        names = {cell_name(cell_word(name)): name for name in (*self.board.colours, *count_units(self.board))}
        if typed is None:
            return next(name for number in count(1) if (name := f"new-{number}") not in names)
        word = cell_name(cell_word(typed))
        if word == HIDDEN:
            raise InputError("the answer must be a colour")
        return names.get(word, word)

    def _palette_with(self, colour: str) -> Mapping[str, str]:
        palette = self.board.colours
        if colour in palette:
            return palette
        palette = {**palette, colour: colours_for([*palette, colour])[colour]}
        # The checks on a board from outside are the checks on a name from outside.
        return board_from_json(board_to_json(replace(self.board, colours=palette))).colours

    def original_cells(self) -> dict[Cell, str]:
        """The learnt cells that no pour can have changed, even if `first` is from the middle of a game."""
        veiled = self.dealt_veiled
        return {
            cell: colour
            for cell, colour in contents(self.first).items()
            if colour != HIDDEN and (cell in veiled or Cell(cell.tube, cell.level - 1) in veiled)
        }


def _reach(board: Board, number: int, colour: str | None) -> int:
    """How many units from the top of a tube down can be of this colour."""
    layers = board.tubes[number - 1].layers[::-1]
    return next((depth for depth, other in enumerate(layers) if other not in (HIDDEN, colour)), len(layers))
