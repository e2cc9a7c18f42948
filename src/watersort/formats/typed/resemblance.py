"""Tell a board, even a faulty one, from the notes and data files that lie beside it."""

import re
from contextlib import suppress

from watersort.formats.typed.lines import without_comments, words_in
from watersort.formats.typed.parse import read_syntax
from watersort.formats.typed.table import Table
from watersort.formats.typed.words import cell_of, is_empty
from watersort.formats.vocabulary import is_colour_name
from watersort.puzzle.board import HIDDEN
from watersort.puzzle.errors import InputError

SAMPLE_CHARACTERS = 2_000

_TUBES_FIELD = re.compile(r'"(?:tubes|bottles|flasks)"\s*:\s*\[', re.IGNORECASE)


def resembles_board(text: str, *, leniently: bool) -> bool:
    """`leniently`: any text that repeats its words will do, as prose does not but most tables of data do."""
    with suppress(InputError):
        document = read_syntax(text)
        if document.own_board is not None or _is_nearly_a_level(document.table):
            return True
    sample = text[:SAMPLE_CHARACTERS]
    cells = [cell_of(word) for line in without_comments(sample.splitlines()) for word in words_in(line)]
    colours = sum(cell == HIDDEN or is_colour_name(cell) for cell in cells)
    board_words = colours + sum(map(is_empty, cells))
    if leniently and (2 * board_words >= len(cells) or 2 * len(set(cells)) <= len(cells)):
        return True
    return _TUBES_FIELD.search(sample) is not None or (colours > 1 and 4 * board_words > 3 * len(cells))


def _is_nearly_a_level(table: Table) -> bool:
    """Whether most cells are of colours that have a tube's worth of units, give or take a slip."""
    size = table.usual_size
    exact = [name for name in table.colours if table.counts[name] in (size, 2 * size)]
    near = sum(count for name, count in table.counts.items() if abs(count - size) == 1 or name == HIDDEN)
    has_room = table.spells_out_empty_cells or not all(row.cells for row in table.rows)
    if table.is_level and has_room and size > 1:
        return True
    fitting = sum(table.counts[name] for name in exact) + near * has_room
    return size > 2 and len(table.colours) > 1 and 4 * fitting > 3 * table.counts.total()
