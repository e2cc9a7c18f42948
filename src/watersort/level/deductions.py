"""What the rules alone tell of a level that is being watched, from what its game shows or refuses to do."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import eq

from watersort.level.level import Level
from watersort.level.sightings import Explanation, Sight, as_seen, sights_of, with_option
from watersort.level.state import with_tube
from watersort.puzzle.board import HIDDEN, Board, Cell, Pour, Tube
from watersort.puzzle.counts import counts_add_up
from watersort.puzzle.errors import InputError
from watersort.solver.hidden.cells import filled, is_fresh


def complete_tubes(board: Board) -> int:
    return sum(tube.is_complete for tube in board.tubes)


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


def may_be_next_level(seen: Board, level: Level) -> bool:
    """Whether a board with the level's tubes and units may be the next level all the same.

    It may be if this one is nearly won, or if the board looks newly dealt or has fewer complete tubes.
    """
    has_fewer = complete_tubes(seen) < complete_tubes(level.shown[-1])
    return has_fewer or is_ending(level.board) or looks_dealt(seen, level)


def completing_colours(board: Board, tube: Tube) -> list[str]:
    """The colours that one pour could complete this tube with."""
    if tube.covered:
        return []
    if tube.layers:
        shown = {*tube.layers} - {HIDDEN}
        return [*shown] if tube.room and len(shown) == 1 else []
    return sorted({other.layers[-1] for other in board.tubes if other.run >= tube.capacity})


def sights_of_reading(seen: Board, position: Board) -> list[Sight]:
    """A reading as sights. A complete tube that is dimmed may be read in any colour, or as empty."""
    sights = sights_of(seen)
    for index, (theirs, ours) in enumerate(zip(seen.tubes, position.tubes, strict=False)):
        if ours.is_complete and (theirs.is_complete or not theirs.layers):
            sights[index] = with_option(sights[index], ours.layers[0])
        elif theirs.is_complete and not ours.covered:
            sights[index] = reduce(with_option, position.colours, sights[index])
    return sights


def has_same_tubes(seen: Board, position: Board) -> bool:
    """Whether a reading has the position's tubes, whatever they hold."""

    def is_same(theirs: Tube, ours: Tube) -> bool:
        return _as_read(ours, theirs).with_layers(()).keys == ours.with_layers(()).keys

    sizes = [[tube.capacity for tube in board.tubes] for board in (seen, position)]
    return sizes[0] == sizes[1] and all(map(is_same, seen.tubes, position.tubes))


def _as_read(known: Tube, seen: Tube) -> Tube:
    """A known tube with a reading's size and keys. It keeps its lock, which no picture shows once open."""
    return seen if seen.covered else replace(known, capacity=seen.capacity, fixed=seen.fixed)


def shows(seen: Board, position: Board) -> bool:
    """Whether a reading is of this position, and uncovers nothing."""
    fits = has_same_tubes(seen, position)
    return fits and tuple(map(as_seen, position.tubes, sights_of_reading(seen, position))) == position.tubes


def is_near_position(seen: Board, level: Level) -> bool:
    """Whether a board cannot be the next level, and over 2/3 of its tubes are as full as the level's."""
    ours, theirs = ([tube.room for tube in board.tubes] for board in (level.shown[-1], seen))
    if len(ours) != len(theirs) or may_be_next_level(seen, level):
        return False
    return 3 * sum(map(eq, ours, theirs)) > 2 * len(ours)


def located(level: Level, seen: Board) -> Level | None:
    """The level at the position that this board shows, tube for tube. None if it has no such position."""
    for index, (theirs, ours) in enumerate(zip(seen.tubes, level.shown[-1].tubes, strict=False)):
        if theirs.is_complete and ours.is_complete and theirs.layers[0] not in level.dealt.colours:
            seen = with_tube(seen, index + 1, theirs.with_layers(ours.layers))  # it is dimmed
    with suppress(InputError):
        level = level.see(seen)
        if [tube.room for tube in level.shown[-1].tubes] == [tube.room for tube in seen.tubes]:
            return level
    return None


def corrected_by(level: Level, seen: Board, origins: Sequence[int | None]) -> Level | None:
    """The level with a later board's tubes and unmoved units. None unless it has pours, and they stay legal.

    `origins` has the level's number for each of those tubes, or None for one that it lacks.
    """

    def as_dealt(tube: Tube, number: int | None) -> Tube:
        if number is None:
            return tube.with_layers(())
        dealt = _as_read(level.first.tubes[number - 1], tube)
        if dealt.covered:
            return dealt
        heights = [len(position.tubes[number - 1].layers) for position in level.shown]
        if tube.is_complete and not (any(heights) or dealt.has_lock):
            return tube  # it is dimmed, and was taken for empty
        unmoved = tube.layers[: min(heights)]
        return dealt.with_layers(unmoved + dealt.layers[len(unmoved) :])

    tubes = tuple(map(as_dealt, seen.tubes, origins))
    with suppress(InputError):
        corrected = level.corrected(replace(level.first, tubes=tubes, rows=seen.rows, colours=seen.colours))
        if level.made and len(corrected.made or ()) == len(level.made):
            return corrected
    return None


def uncovers_without_cause(explanation: Explanation) -> bool:
    """Whether a hidden layer shows under another colour, with no pour. A tint on the tube looks like that."""
    tubes = explanation.positions[-1].tubes
    buried = (set(tubes[cell.tube - 1].layers[cell.level :]) for cell in explanation.uncovered)
    return not explanation.pours and any(len(colours) > 1 for colours in buried)


def with_curtains_postponed(level: Level) -> Level:
    """Make each overdue curtain wait for one more complete tube, as its sign must have been misread."""
    first, position = level.first, level.shown[-1]
    tubes = list(first.tubes)
    for number in position.opened:
        tubes[number - 1] = replace(
            tubes[number - 1], opens_with=None, opens_beside=(), opens_after=complete_tubes(position) + 1
        )
    return level.corrected(replace(first, tubes=tuple(tubes)))


def with_complete_tube(level: Level, number: int) -> Level | None:
    """The level with this tube taken as complete, as the game will not pour from it. None if impossible."""
    tube = level.board.tubes[number - 1]
    colour, cells = tube.layers[-1], [Cell(number, height) for height in range(tube.capacity)]
    first = filled(level.first, dict.fromkeys(cells, colour))
    is_possible = not tube.room and {*tube.layers} == {HIDDEN, colour} and counts_add_up(first)
    return level.corrected(first) if is_possible else None
