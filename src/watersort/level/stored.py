"""A level as a text board, and as the page stored it in earlier releases."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from watersort.formats.savedlevel import SavedLevel, format_level, pack_state, parse_level, unpack_state
from watersort.level import migrations
from watersort.level.codec import MAX_REPORTS, LogEntry
from watersort.level.level import Level
from watersort.level.state import is_picture, layers_of
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.errors import InputError
from watersort.puzzle.replay import legal_start, pairs_of
from watersort.puzzle.schema import Json
from watersort.solver.hidden.cells import hidden_cells


def level_to_text(level: Level) -> str:
    """The first position with all that was learnt. Comment lines keep the rest."""
    return format_level(replace(as_saved(level), state=pack_state(level.to_json())))


def level_from_text(text: str, *, top_first: bool = False, rules: Rules | None = None) -> Level:
    """The level in a typed board of any form."""
    saved = parse_level(text, top_first=top_first)
    return level_from_saved(replace(saved, board=replace(saved.board, rules=rules or saved.board.rules)))


def level_from_saved(saved: SavedLevel) -> Level:
    """People edit these files, so the tubes, the rules and the pours made overrule the packed state."""
    if saved.state:
        with suppress(InputError):
            level = Level.from_json(unpack_state(saved.state))
            stored = parse_level(format_level(as_saved(level)))
            if stored.board.whole_pours != saved.board.whole_pours:
                level = level.with_rules(whole_pours=saved.board.whole_pours)
            if _as_typed(stored.board) != _as_typed(saved.board):
                level = level.corrected(_placed_like(level.first, saved.board))
            return level if stored.made == saved.made else level.back(0).poured(saved.made)
    return Level(migrations.from_saved(saved))


def level_from_page(plan: Json, step: int, whole_pours: bool, past: Sequence[tuple[Json, int]] = ()) -> Level:
    """The level that the browser stored as a plan, in format 1 or 2. `past` is that page's undo stack."""
    state, log = migrations.from_page(plan, step, whole_pours)
    earlier = (migrations.from_page(*place, whole_pours)[0] for place in past[-MAX_REPORTS:])
    return Level(state, tuple(LogEntry("correct", before) for before in earlier) or log)


def as_saved(level: Level) -> SavedLevel:
    """The part of a level that people can read and edit. An inferred layer stays "?", as it is no fact."""
    first, made = level._state.deal(), tuple(pairs_of(level.made or ()))
    tubes = len(first.tubes)
    needs_inferred = len(legal_start(replace(first, whole_pours=False), made)) < len(made)
    return SavedLevel(
        first,
        added=tuple(range(tubes - level.added + 1, tubes + 1)),
        veiled=level._state.veiled - hidden_cells(first),
        made=() if needs_inferred else made,
        is_first=level.has_start or not is_picture(first),
    )


def _as_typed(board: Board) -> object:
    return board.rules, layers_of(board), [(tube.capacity, tube.keys) for tube in board.tubes]


def _placed_like(first: Board, edited: Board) -> Board:
    """The edited board with the level's looks and, if it has the same tubes, their places."""
    tubes = edited.tubes
    if len(tubes) == len(first.tubes):
        tubes = tuple(replace(tube, box=old.box) for tube, old in zip(tubes, first.tubes, strict=True))
    return replace(edited, tubes=tubes, colours={**edited.colours, **first.colours})
