"""From the other forms' syntax to a table, and from the table to a board."""

import re
from collections import Counter
from collections.abc import Sequence

from watersort.formats.canonical import HOW_TO_WRITE, make_tube
from watersort.formats.names import colours_for, from_hex, name_colours
from watersort.formats.serial import board_from_json, named_colours
from watersort.formats.settings import KEYS_BY_PLAIN_KEY, plain_key, settings_in
from watersort.formats.typed.ambiguity import BLANK_CELLS, disambiguated, refuse_several_levels, transposed
from watersort.formats.typed.brackets import DECLARATION, NESTING, as_json, as_literal
from watersort.formats.typed.framing import without_framing, without_labels
from watersort.formats.typed.lines import rows_in_lines, without_comments
from watersort.formats.typed.lists import HARMLESS_FIELDS, Listing, find_tubes, is_flat
from watersort.formats.typed.packed import unpacked
from watersort.formats.typed.table import MAX_WORDS, TOO_LONG, Row, Table
from watersort.formats.words import EMPTY, NOTHING, cell_of, is_empty
from watersort.puzzle.board import Board
from watersort.puzzle.errors import InputError
from watersort.puzzle.schema import BOARD_FIELDS, Json

Parsed = tuple[Board | Table, Json]
"""A board that is final, or else a table that is still to be interpreted, with the text's settings."""


def read_json(text: str) -> Parsed | None:
    """None unless the whole text is JSON."""
    return None if (value := as_json(text)) is None else _read_listing(find_tubes(value), {})


def read_lines(lines: list[str], settings: Json) -> Parsed:
    """The rows are the lines or, where brackets tell the tubes apart, the inner lists."""
    lines = [DECLARATION.sub("", line) for line in without_comments(lines)]
    if len(re.findall(r"\w+|[^ \n]", code := "\n".join(lines))) > 5 * MAX_WORDS:
        raise InputError(TOO_LONG)
    if NESTING.search(code):
        bracketed = [at for at, line in enumerate(lines) if re.search(r"[\[\](){}]", line)]
        start, end = bracketed[0], bracketed[-1] + 1
        code = "\n".join(lines[start:end])
        before, after = ([*rows_in_lines(lines[:start])], [*rows_in_lines(lines[end:], end + 1)])
        listing = find_tubes(as_json(code) or as_literal(code, start + 1))
        return _read_listing(listing, settings, before, after)
    rows = list(rows_in_lines(lines))
    if not (written := [row for row in rows if row.words or row.listed or row.is_tube or row.keys]):
        raise InputError(f"the text has no tubes. {HOW_TO_WRITE}")
    table = without_labels(unpacked(Table(written, settings.get("capacity"))))
    if not table.has_room and (blank := next((row for row in rows if len(row.blanks) > 1), None)):
        raise blank.error(BLANK_CELLS)
    return table, settings


def _read_listing(
    listing: Listing, settings: Json, before: Sequence[Row] = (), after: Sequence[Row] = ()
) -> Parsed:
    """`before` and `after` are the lines around its brackets."""
    settings = settings | settings_in(dict(listing.fields))
    if settings.get("order") != "top" and (board := _own_board(listing)):
        return board, {"order": "bottom"} | settings
    capacity = settings.get("capacity")
    rows = [*before, *listing.rows(capacity), *after]
    return unpacked(Table(rows, capacity if isinstance(capacity, int) else None)), settings


def _own_board(listing: Listing) -> Board | None:
    """The board, if this is watersort's own JSON, where each layer is a colour's exact name."""
    if not all(isinstance(t, dict) and "capacity" in t and is_flat(t.get("layers")) for t in listing.tubes):
        return None
    fields = {key: listing.fields.get(plain_key(key)) for key in BOARD_FIELDS}
    drawn = fields["colours"] if isinstance(fields["colours"], dict) else {}
    layers = [name for tube in listing.tubes for name in tube["layers"]]
    if not all(isinstance(name, str) for name in layers):
        return None
    # A name that was typed in by hand may mean an empty cell, or be another spelling of a colour.
    meanings = Counter(map(cell_of, set(layers)))
    if any(is_empty(cell) or meanings[cell] > 1 for cell in map(cell_of, set(layers) - set(drawn))):
        return None
    return board_from_json(fields | {"tubes": list(map(_own_tube, listing.tubes)), "rules": None})


def _own_tube(fields: Json) -> Json:
    """With its keys as watersort spells them, and without fields that only name or place it."""
    kept = (key for key in fields if key == "box" or not HARMLESS_FIELDS.fullmatch(plain_key(key)))
    return {KEYS_BY_PLAIN_KEY.get(plain_key(key), key): fields[key] for key in kept}


def board_in(table: Table, settings: Json, top_first: bool) -> Board:
    refuse_several_levels(table)
    if settings.get("tubes") != "lines":
        table = without_framing(table, settings.get("empty", 0), top_first or "order" in settings)
    if settings.get("tubes") == "columns":
        table, top_first = transposed(table), settings.get("order") != "bottom"
    table = disambiguated(table)
    listed, stated = len(table.rows), settings.get("count")
    if stated not in (None, listed, listed - table.empty_tubes):
        raise InputError(f"it states {stated} tubes, but lists {listed}; add any that is missing, as []")
    if table.stated_capacity not in (None, *table.capacities):
        raise table.rows[0].error(f"this tube does not have the stated capacity, {table.stated_capacity}")
    if not all(table.capacities):
        raise InputError("no tube holds any liquid, so this is not a level")
    # Colours such as #ff0000 are named as a picture's are.
    codes = [name for name in table.counts if name.startswith("#")]
    names = dict(zip(codes, name_colours([from_hex(c[:7]) for c in codes], taken=table.counts), strict=True))

    def read_word(word: str) -> str:
        name = table.rows[0].read_word(word)
        return EMPTY if name == NOTHING else names.get(name, name)

    tubes = []
    for row, capacity in zip(table.rows, table.capacities, strict=True):
        try:
            tubes.append(make_tube([*map(read_word, row.words)], capacity, row.keys, read_word, top_first))
        except InputError as error:
            raise row.error(str(error)) from None
    given = {name: code[:7] for code, name in names.items()}
    return Board(tuple(tubes), colours=colours_for(named_colours(tubes)) | given)
