"""What the rules alone tell of a level that is being watched, from what its game shows or refuses to do."""

from contextlib import suppress
from dataclasses import replace

from watersort.level.level import Level
from watersort.level.sightings import Explanation, Sight, as_seen, sights_of, with_option
from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Tube
from watersort.puzzle.counts import count_units, counts_add_up
from watersort.puzzle.errors import InputError
from watersort.solver.hidden.cells import filled, is_fresh


def complete_tubes(board: Board) -> int:
    return sum(tube.is_complete for tube in board.tubes)


def is_finished(board: Board, tube: Tube) -> bool:
    """Whether it is complete for good. A short tube may be full of a colour that has yet to move on."""
    sizes = (max(each.capacity for each in board.tubes), tube.run and count_units(board)[tube.layers[0]])
    return tube.is_complete and tube.capacity in sizes


def looks_dealt(board: Board, level: Level) -> bool:
    """Whether this looks like the first position of a level, and not like one in the middle of a game."""
    heights = [[len(tube.layers) for tube in each.tubes] for each in (board, level.dealt)]
    return (is_fresh(board) or heights[0] == heights[1]) and not complete_tubes(board)


def may_finish(board: Board, pour: Pour) -> bool:
    """Whether tipping this pour's source could win the level, whatever is hidden and however units move."""
    tubes = list(board.tubes)
    giver, taker = tubes[pour.source - 1], tubes[pour.target - 1]
    # A full tube that could finish the level in an empty one would have finished it where it stands.
    if len(giver.layers) != taker.room or not (giver.room or taker.layers):
        return False
    tubes[pour.source - 1] = giver.with_layers(())
    tubes[pour.target - 1] = taker.with_layers(taker.layers + giver.layers)
    return all(not tube.layers or (not tube.room and len({*tube.layers} - {HIDDEN}) == 1) for tube in tubes)


def is_ending(board: Board) -> bool:
    return board.is_solved or any(may_finish(board, pour) for pour in board.legal_pours())


def sights_of_reading(seen: Board, position: Board) -> list[Sight]:
    """A reading as sights. A dimmed complete tube is read in a colour of its own, or as empty: allow that."""
    sights = sights_of(seen)
    for index, (theirs, ours) in enumerate(zip(seen.tubes, position.tubes, strict=False)):
        is_dimmed = theirs.is_complete and theirs.layers[0] not in position.colours
        if is_dimmed and not (ours.covered or ours.is_complete):
            for colour in position.colours:
                sights[index] = with_option(sights[index], colour)
        elif ours.is_complete and (is_dimmed or not theirs.layers):
            sights[index] = with_option(sights[index], ours.layers[0])
    return sights


def shows(seen: Board, position: Board) -> bool:
    """Whether a reading is of this position, and uncovers nothing."""
    fits = [tube.capacity for tube in seen.tubes] == [tube.capacity for tube in position.tubes]
    return fits and tuple(map(as_seen, position.tubes, sights_of_reading(seen, position))) == position.tubes


def located(level: Level, seen: Board) -> Level | None:
    """The level once it looks like this board, if it can, with the same tubes in the same order."""
    with suppress(InputError):
        level = level.see(seen)
        if [tube.room for tube in level.shown[-1].tubes] == [tube.room for tube in seen.tubes]:
            return level
    return None


def uncovers_without_cause(explanation: Explanation) -> bool:
    """Whether a hidden layer shows under another colour, with no pour. A tint on the tube looks like that."""
    tubes = explanation.positions[-1].tubes
    buried = (set(tubes[cell.tube - 1].layers[cell.level :]) for cell in explanation.uncovered)
    return not explanation.pours and any(len(colours) > 1 for colours in buried)


def with_curtains_postponed(level: Level) -> Level:
    """Curtains that should have opened have not, so their signs were misread. They may open next time."""
    first, position = level.first, level.shown[-1]
    tubes = list(first.tubes)
    for number in position.opened:
        tubes[number - 1] = replace(
            tubes[number - 1], opens_with=None, opens_beside=(), opens_after=complete_tubes(position) + 1
        )
    return level.corrected(replace(first, tubes=tuple(tubes)))


def with_complete_tube(level: Level, number: int) -> Level | None:
    """The game refuses to pour from this tube, so it may be complete. None if that cannot be."""
    tube = level.board.tubes[number - 1]
    colour, cells = tube.layers[-1], [Cell(number, height) for height in range(tube.capacity)]
    first = filled(level.first, dict.fromkeys(cells, colour))
    is_possible = not tube.room and {*tube.layers} == {HIDDEN, colour} and counts_add_up(first)
    return level.corrected(first) if is_possible else None
