"""Tubes written as one word, with a letter, digit or emoji a cell: RRBG."""

import re

from watersort.formats.typed.table import Row, Table, usual_length
from watersort.formats.typed.words import HEX_COLOUR, NOTHING, cell_of, is_empty
from watersort.formats.vocabulary import is_colour_name
from watersort.puzzle.board import HIDDEN

# One character as a reader sees it: with its accents, or with the parts of a joined emoji.
_CHARACTER = re.compile(".(?:[\u0300-\u036f\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d.)*", re.DOTALL)


def unpacked(table: Table) -> Table:
    """With a word for each cell, if the rows are packed. A title among them stays whole."""
    packed = [_CHARACTER.findall(row.words[0]) for row in table.rows if _may_be_packed(row)]
    size = usual_length(map(len, packed))
    spaced_units = sum(len(row.units) for row in table.rows if len(row.words) > 1 and _repeats(row, table))
    if len(packed) < 2 or size < 2 or sum(map(len, packed)) <= spaced_units:
        return table
    known = {cell_of(character) for word in packed if len(word) == size for character in word}

    def unpack(words: tuple[str, ...]) -> list[str] | tuple[str, ...]:
        if len(words) != 1 or (cell_of(words[0]) == NOTHING and len(set(words[0])) > 1):
            return words
        characters = _CHARACTER.findall(words[0])
        cells = [cell_of(character) for character in characters]
        familiar = sum(cell in known or cell == HIDDEN or is_empty(cell) for cell in cells)
        return characters if 2 * familiar >= len(cells) else words

    return table.with_words(unpack)


def _may_be_packed(row: Row) -> bool:
    return len(row.units) == len(row.words) == 1 and not (
        is_colour_name(row.units[0]) or HEX_COLOUR.fullmatch(row.words[0])
    )


def _repeats(row: Row, table: Table) -> bool:
    return not all(map(table.is_stranger, row.units))
