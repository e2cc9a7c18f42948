"""Tubes written as one word: RRBG, with a letter, digit or emoji a cell, or red/red/blue/green."""

import re
from dataclasses import replace

from watersort.formats.typed.table import Row, Table, usual_length
from watersort.formats.words import EMPTY, NOTHING, cell_of, is_empty, kind_of
from watersort.puzzle.board import HIDDEN

# One character as a reader sees it: with its accents, or with the parts of a joined emoji.
_CHARACTER = re.compile(".(?:[\u0300-\u036f\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d.)*", re.DOTALL)


def unpacked(table: Table) -> Table:
    """The table with words such as RRBG split into a word for each cell. A title among them stays whole."""
    spaced = [cell for row in table.rows if len(row.words) > 1 and row.units for cell in row.cells]
    if table.is_level and any(c == EMPTY or (table.counts[c] > 1 and not c.isdigit()) for c in spaced):
        return table
    table = _one_tube_a_row(table)
    lone_words = [row.words[0] for row in table.rows if len(row.words) == 1]
    tubes = list(map(_cells, filter(_may_be_packed, lone_words)))
    size = usual_length(map(len, tubes))
    letters = [cell for cells in tubes if len(cells) <= size for cell in cells]
    do_repeat = 2 * len(set(letters)) <= len(letters) or HIDDEN in letters
    spaced_rows = sum(len(row.units) > 2 for row in table.rows)
    if len(tubes) <= max(spaced_rows, 1) or not do_repeat:
        return table
    known = {HIDDEN, EMPTY, NOTHING, *(cell_of(c) for cells in tubes if len(cells) == size for c in cells)}

    def unpack(row: Row) -> Row:
        cells = _cells(row.words[0]) if len(row.words) == 1 else ()
        is_familiar = 2 * sum(cell_of(cell) in known for cell in cells) >= len(cells) > 0
        is_empty_word = not row.cells and len(set(cells)) > 1  # "empty", unlike "...."
        return replace(row, words=cells, blanks=()) if is_familiar and not is_empty_word else row

    return table.with_rows(map(unpack, table.rows))


def _one_tube_a_row(table: Table) -> Table:
    """Split a line such as RRBG GBRB BGGR 0000 into tubes. Unlike names, such words seldom repeat."""
    words = [word for row in table.rows for word in row.words]
    packed = [_cells(word) for word in words if _may_be_packed(word) and word.strip("0")]
    size = usual_length(map(len, packed))
    tubes = [cells for cells in packed if len(cells) == size]
    letters = {cell for cells in tubes for cell in cells}
    are_distinct = 2 * len(set(tubes)) > len(tubes) > 1 or HIDDEN in letters
    if not are_distinct or len(letters) > len(tubes) + 2 or size < 3 or HIDDEN in words:
        return table

    def tubes_in(row: Row) -> list[Row]:
        fitting = sum(len(_cells(word)) == size or cell_of(word) == NOTHING for word in row.words)
        is_empty_tube = len(row.words) == size and not row.units
        is_one_tube = row.is_tube or row.has_inner_blank or fitting < 2 or is_empty_tube
        return [row] if is_one_tube else [replace(row, text=w, words=(w,), blanks=()) for w in row.words]

    return table.with_rows(tube for row in table.rows for tube in tubes_in(row))


def _cells(word: str) -> tuple[str, ...]:
    joined = re.fullmatch(r"[^-/:>]+([-/:>])[^-/:>]+(?:\1[^-/:>]+)+", word)
    return tuple(word.split(joined[1]) if joined else _CHARACTER.findall(word))


def _may_be_packed(word: str) -> bool:
    return len(_cells(word)) > 1 and not is_empty(cell_of(word)) and kind_of(cell_of(word)) != "colour"
