"""What is known of a level at one moment, and how pours, restarts and new knowledge change it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Rules, Tube
from watersort.puzzle.counts import check_counts
from watersort.puzzle.errors import InputError
from watersort.puzzle.replay import Pair, legal_start, pairs_of, pours_between
from watersort.solver.guide.questions import Answer
from watersort.solver.hidden.cells import (
    contents,
    filled,
    hidden_cells,
    is_fresh,
    recoloured,
    settled,
    under_top_run,
    unveil,
)
from watersort.solver.planning import with_extra_tubes, with_last_row

Origins = tuple[tuple[Cell | None, ...], ...]


@dataclass(frozen=True)
class Memory:
    first: Board
    """The level's first position, with all that has been learnt."""
    board: Board
    """The position before `pours`, likewise."""
    origins: Origins
    """For each unit of `board`, its cell in `first`. None where a screenshot left that unknown."""
    first_veiled: frozenset[Cell]
    """The cells that the game shows as "?" in the first position, whether or not they have been learnt."""
    veiled: frozenset[Cell]
    """Those that it still shows so in `board`."""
    sure_of_start: bool
    """Whether `first` is taken for the position that a restart gives."""
    added: int = 0
    """How many of the last tubes the player has added."""
    pours: tuple[Pour, ...] = ()
    """Advised pours whose question is open."""
    made: tuple[Pour, ...] | None = ()
    """The pours from `first` to `board`. None if a screenshot left them unknown."""
    last: Pour | None = None
    """The pour that was just made, until what it uncovered is known."""
    carried: int = 0
    """How many hidden units were reported to have gone along with it."""
    probed: frozenset[Cell] = frozenset()
    """Hidden cells that stayed hidden while the run on them was on top."""
    joins: bool | None = None
    """Whether this game shows a hidden unit together with a top of its colour. None until that is seen."""
    restarts: int = 0
    needs_start: bool = False
    """Whether the level was restarted, and its true first position has yet to be shown."""
    has_new_start: bool = False
    """Whether a screenshot has shown an earlier position than the one that the memory began with."""
    pictured: frozenset[str] = frozenset()
    """The colours whose looks come from a screenshot. Those of a typed name are made up."""
    told: frozenset[Cell] = frozenset()
    """The cells of `first` that rest on answers. A screenshot may overrule them, and no others."""
    told_tubes: frozenset[int] = frozenset()
    """The covered tubes whose contents rest on answers."""
    answers: tuple[Answer, ...] = ()
    changes: tuple[str, ...] = ()
    """What the last report changed in what was believed."""

    @classmethod
    def of(cls, board: Board, *, veiled: frozenset[Cell] = frozenset(), added: int = 0) -> "Memory":
        """The pours that a player reports are taken as made, so split ones are not refused here."""
        board = replace(board, whole_pours=False)
        check_drain(board)
        below_tops = {
            cell for cell in veiled & contents(board).keys() if cell.level + 1 < _height(board, cell)
        }
        veiled = hidden_cells(board) | below_tops
        pictured = frozenset(board.colours if board.tubes[0].box else ())
        memory = cls(board, board, in_place(board), veiled, veiled, is_fresh(board), added, pictured=pictured)
        return memory.learning({})

    def learning(self, colours: Mapping[Cell, str], *, told: bool = False) -> "Memory":
        """With these colours in hidden cells, and all that follows. Raises InputError if they cannot be."""
        first, board = filled(self.first, colours), filled(self.board, colours)
        check_counts(board)
        check_counts(first)
        if rest := settled(board) | settled(first):
            first, board = filled(first, rest), filled(board, rest)
        # What the counts settle is only as sure as the answers that went into them.
        learnt = hidden_cells(self.first) & {*(colours if told else ()), *(rest if told or self.told else ())}
        under = (under_top_run(board, number) for number in range(1, len(board.tubes) + 1))
        probed = self.probed.union(filter(None, under))
        return replace(self, first=first, board=board, probed=probed, told=self.told | learnt)

    def forgetting(self, cells: Iterable[Cell]) -> "Memory":
        """With these cells of `first` unknown again. The board is left as it is."""
        unknown = dict.fromkeys(cells, HIDDEN)
        return replace(self, first=recoloured(self.first, unknown), told=self.told.difference(unknown))

    def with_contents(self, number: int, layers: Sequence[str]) -> "Memory":
        """With these layers in a tube that has been covered until now."""
        tube, cells = self.first.tubes[number - 1].with_layers(layers), _cells(number, len(layers))
        hidden = {cell for cell in cells if layers[cell.level] == HIDDEN}
        return replace(
            self,
            first=with_tube(self.first, number, tube),
            board=with_tube(self.board, number, tube),
            origins=(*self.origins[: number - 1], cells, *self.origins[number:]),
            first_veiled=self.first_veiled | hidden,
            veiled=self.veiled | hidden,
        )

    def with_palette(self, colours: Mapping[str, str]) -> "Memory":
        first, board = replace(self.first, colours=colours), replace(self.board, colours=colours)
        return replace(self, first=first, board=board)

    def with_added_tube(self, capacity: int | None) -> "Memory":
        first, board = with_extra_tubes(self.first, 1, capacity), with_extra_tubes(self.board, 1, capacity)
        return replace(self, first=first, board=board, origins=(*self.origins, ()), added=self.added + 1)

    def with_capacity(self, number: int, capacity: int) -> "Memory":
        """With an added tube of another size, which the pours so far may not fit."""
        first = with_tube(self.first, number, replace(self.first.tubes[number - 1], capacity=capacity))
        if len(self.board.tubes[number - 1].layers) > capacity:
            return replace(self, first=first).at_first()
        board = with_tube(self.board, number, replace(self.board.tubes[number - 1], capacity=capacity))
        used = any(pour.target == number for pour in self.made or ())
        pours = tuple(legal_start(board, pairs_of(self.pours)))
        return replace(self, first=first, board=board, pours=pours, made=None if used else self.made)

    def without_added_tube(self) -> "Memory":
        number = len(self.board.tubes)
        if not self.added:
            raise InputError("no tube has been added")
        if self.board.tubes[-1].layers or self.first.tubes[-1].layers:
            raise InputError(f"tube {number} is in use; empty it or restart the level first")
        first, board = (with_last_row(board, board.tubes[:-1]) for board in (self.first, self.board))
        made = None if any(pour.target == number for pour in self.made or ()) else self.made
        memory = replace(self, first=first, board=board, origins=self.origins[:-1], added=self.added - 1)
        return replace(memory, pours=(), made=made, last=None)

    def at_first(self) -> "Memory":
        memory = replace(self, board=self.first, origins=in_place(self.first), veiled=self.first_veiled)
        return replace(memory, pours=(), made=(), last=None, carried=0)

    def restarted(self, *, same: bool = False) -> "Memory":
        """A typed board is taken to be a level's start. A screenshot must look like one, or be said to be."""
        sure = self.sure_of_start or same
        needs_start = not sure and self.first.tubes[0].box is not None
        restarts = self.restarts + (not self.needs_start)
        return replace(self.at_first(), restarts=restarts, sure_of_start=sure, needs_start=needs_start)

    def after(self, pours: Sequence[Pour]) -> "Memory":
        """With these pours made, in place of any that were advised."""
        if not pours:
            return replace(self, pours=())
        origins = list(self.origins)
        for pour in pours:
            units, giver = pour.units, origins[pour.source - 1]
            drains = self.board.rules is Rules.DRAIN
            left, moved = (giver[units:], giver[:units]) if drains else (giver[:-units], giver[-units:])
            origins[pour.source - 1] = left
            origins[pour.target - 1] += moved
        return replace(
            self,
            board=self.board.after(pours),
            origins=tuple(origins),
            veiled=unveil(self.board, self.veiled, pours)[0],
            pours=(),
            made=None if self.made is None else (*self.made, *pours),
            last=pours[-1],
            carried=0,
            needs_start=False,
        )

    def poured(self) -> "Memory":
        """With the advised pours made."""
        return self.after(self.pours) if self.pours else self

    def advised(self, pairs: Iterable[Pair]) -> "Memory":
        """With the pours between these tubes pending, as far as the first that raises a question."""
        board, pours = self.board, []
        for pour in pours_between(board, pairs):
            pours.append(pour)
            board = board.after([pour])
            if self.is_in_doubt(board, pour.source) or board.opened:
                break
        return replace(self, pours=tuple(pours), needs_start=False)

    def is_in_doubt(self, board: Board, number: int) -> bool:
        """Whether a tube's top is hidden, or is a run that hidden units may just have joined."""
        cell = under_top_run(board, number)
        may_join = board.rules is Rules.WATER and self.joins is not False and cell not in self.probed
        return cell is not None and (may_join or not board.tubes[number - 1].run)


def check_drain(board: Board) -> None:
    if board.rules is Rules.DRAIN and board.has_hidden:
        raise InputError('the guide cannot follow "?" layers under drain rules: give their colours')


def in_place(board: Board) -> Origins:
    return tuple(_cells(number, len(tube.layers)) for number, tube in enumerate(board.tubes, 1))


def with_tube(board: Board, number: int, tube: Tube) -> Board:
    return replace(board, tubes=(*board.tubes[: number - 1], tube, *board.tubes[number:]))


def _cells(number: int, height: int) -> tuple[Cell, ...]:
    return tuple(Cell(number, level) for level in range(height))


def _height(board: Board, cell: Cell) -> int:
    return len(board.tubes[cell.tube - 1].layers)
