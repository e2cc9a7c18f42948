"""From text in any of the typed forms to a board."""

import re
from dataclasses import dataclass, replace

from watersort.formats.serial import Json, board_from_json
from watersort.formats.typed.ambiguity import blank_cells_error, settled, transposed
from watersort.formats.typed.brackets import as_json, as_literal, is_nested
from watersort.formats.typed.framing import without_framing
from watersort.formats.typed.lines import rows_in_lines, without_comments
from watersort.formats.typed.lists import find_tubes
from watersort.formats.typed.packed import unpacked
from watersort.formats.typed.settings import Settings, settings_from, take_settings
from watersort.formats.typed.table import HOW_TO_WRITE, Row, Table
from watersort.formats.typed.tubes import board_of
from watersort.formats.typed.words import normalised
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.errors import InputError

_TOP_BEFORE_BOTTOM = re.compile(r"\btop\b(?:.*\bbottom\b|[- ]first)", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    """A text whose syntax has been read."""

    table: Table
    settings: Settings
    own_board: Json | None = None
    """The board, if it is in watersort's own JSON, where nothing needs interpreting."""


def parse(text: str, rules: Rules, top_first: bool) -> Board:
    document = read_syntax(text)
    stated = document.settings
    rules = stated.rules or rules
    if document.own_board is not None:
        return board_from_json(document.own_board | {"rules": rules})
    table, titles = without_framing(document.table)
    if stated.in_columns:
        table, top_first = transposed(table), True
    if stated.top_first is not None:
        top_first = stated.top_first
    elif not top_first:
        _refuse_order_in_words(titles)
    return board_of(settled(table), rules, top_first)


def read_syntax(text: str) -> Document:
    text = text.removeprefix("\ufeff")
    if (value := as_json(text)) is not None:
        return _from_value(value, Settings())
    settings, lines = take_settings(normalised(text).splitlines())
    lines = without_comments(lines)
    if is_nested(code := "\n".join(lines)):
        return _from_value(as_json(code) or as_literal(code), settings)
    rows = rows_in_lines(lines)
    table = Table(tuple(row for row in rows if row.words or row.listed or row.labelled or row.keys))
    if not table.rows:
        raise InputError(f"the text has no tubes; {HOW_TO_WRITE}")
    table = unpacked(replace(table, stated_capacity=settings.capacity))
    # A spreadsheet's blank cells may be padding or empty cells. Only some other room settles it.
    blank = next((row for row in rows if row.blanks > 1), None)
    if blank and all(row.cells and not row.has_empty_cell for row in table.rows):
        raise blank_cells_error(blank)
    return Document(table, settings)


def _from_value(value: object, outer: Settings) -> Document:
    listing = find_tubes(value)
    inner = settings_from(listing.fields)
    settings = Settings(
        inner.rules or outer.rules, outer.top_first if inner.top_first is None else inner.top_first
    )
    if listing.is_own_format:
        return Document(Table(()), settings, listing.own_board)
    return Document(unpacked(Table(listing.rows(), listing.capacity or outer.capacity)), settings)


def _refuse_order_in_words(titles: tuple[Row, ...]) -> None:
    for title in titles:
        if _TOP_BEFORE_BOTTOM.search(title.text):
            raise title.error(
                f"{title.quoted} suggests that the tubes are written top first; "
                "add the line `# order: top-first`, or `# order: bottom-first` if they are not"
            )
