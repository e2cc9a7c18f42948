"""Rows that can be read in two ways. The counts decide, or else the error says how to settle it."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from watersort.formats.spelling import spelt_out
from watersort.formats.typed.table import HOW_TO_WRITE, Row, Table
from watersort.formats.typed.words import EMPTY, NOTHING, cell_of, cell_word
from watersort.formats.vocabulary import SHADES, is_colour_name
from watersort.puzzle.board import HIDDEN
from watersort.puzzle.errors import InputError

ZERO_AS_COLOUR = "zero"
# No game's tubes are this tall, so one such line is a whole board.
WHOLE_BOARD_CELLS = 12


def settled(table: Table) -> Table:
    """The table with every colour under a name of its own. Raises InputError if it could mean two boards."""
    table = _with_zero_settled(_with_letter_case(table))
    _refuse_split_names(table)
    _refuse_blank_cells(table)
    _refuse_lone_zeros(table)
    _refuse_end_marks(table)
    _refuse_other_layouts(table)
    return table


def transposed(table: Table) -> Table:
    """Each column as a row, for a text that shows the tubes side by side."""
    for row in table.rows:
        if len(row.words) != len(table.rows[0].words):
            raise row.error("every line needs a cell for each tube; write 0 for each empty cell")
    columns = zip(*(row.words for row in table.rows), strict=True)
    return table.with_rows(Row(f"column {number}", words) for number, words in enumerate(columns, 1))


def _with_letter_case(table: Table) -> Table:
    """Letter case is ignored, unless b and B each fill whole tubes, as blue and brown would."""
    letters = {word for row in table.rows for word in row.words if len(word) == 1}
    capitals = {letter for letter in letters if letter.isupper() and letter.lower() in letters}
    if not capitals or HIDDEN in table.counts:
        return table
    apart = table.renamed(lambda word: f"capital-{word}" if word in capitals else word)
    return apart if apart.is_level else table


def _with_zero_settled(table: Table) -> Table:
    """Programs often number colours from 0, and write empty tubes as [] or with null."""
    zeros = [row for row in table.rows if EMPTY in row.cells]
    has_short_lists = len({len(row.cells) for row in table.rows if row.listed}) > 1
    has_other_room = has_short_lists or any(not row.cells or NOTHING in row.cells for row in table.rows)
    if not (zeros and has_other_room and all(row.units for row in zeros) and has_numbered_colours(table)):
        return table
    as_colour = table.renamed(lambda word: ZERO_AS_COLOUR if cell_of(word) == EMPTY else word)
    if not as_colour.is_level:
        return table
    on_top = all(row.cells[: len(row.units)] == row.units for row in zeros)
    below = all(row.cells[-len(row.units) :] == row.units for row in zeros)
    if table.is_level and (on_top or below):
        raise zeros[0].error(
            "0 may be a colour here, or an empty cell; if it is a colour, give it another number, "
            "and if not, write null in its place"
        )
    return as_colour


def has_numbered_colours(table: Table) -> bool:
    """With one character a cell, the numbers go on from 9 in letters."""
    return all(name.isdigit() or (len(name) == 1 and "9" in table.counts) for name in table.colours)


def _refuse_split_names(table: Table) -> None:
    """A name with a space, such as "dark green", would pass for two cells and make its tube taller."""
    pairs = Counter(pair for row in table.rows for pair in pairwise(row.cells))
    for row in table.rows:
        for first, second in pairwise(row.units):
            shaded = sum(n for (a, b), n in pairs.items() if a == first and is_colour_name(f"{a} {b}"))
            is_shade = first in SHADES and shaded == table.counts[first]
            if is_shade or _is_one_name(first, second, pairs[first, second], table):
                name = f"{first} {second}"
                raise row.error(f"{name!r} would be two cells; write {cell_word(name)}")


def _is_one_name(first: str, second: str, together: int, table: Table) -> bool:
    """Whether one of two words comes only with the other, and each such pair makes a tube one cell taller."""
    if first == second or together < 2 or together not in (table.counts[first], table.counts[second]):
        return False
    rows = [row for row in table.rows if row.cells]
    sizes = {len(row.cells) - sum(pair == (first, second) for pair in pairwise(row.cells)) for row in rows}
    are_two_colours = is_colour_name(first) and is_colour_name(second) and not spelt_out(first + second)
    is_words = all(len(word) > 1 and word.isalpha() for word in (first, second)) and not are_two_colours
    return is_words and sizes == {together} and any(len(row.cells) > together for row in rows)


def _refuse_blank_cells(table: Table) -> None:
    """Beside 0s, a spreadsheet's blank cells are padding, unless they would complete a short tube."""
    size = table.usual_size
    short = [
        row
        for row in table.rows
        if row.cells and not row.has_empty_cell and len(row.cells) < size <= len(row.cells) + row.blanks
    ]
    padded = table.with_rows(replace(row, capacity=size) if row in short else row for row in table.rows)
    if short and table.spells_out_empty_cells and padded.is_level:
        raise blank_cells_error(short[0])


def blank_cells_error(row: Row) -> InputError:
    return InputError(f"{row.place} has blank cells; write 0 for each empty cell")


def _refuse_lone_zeros(table: Table) -> None:
    """A game may add one tube of one cell, but no level has only such tubes to pour into."""
    roomy = [row for row in table.rows if row.has_empty_cell or not row.cells]
    sizes = {len(row.cells) for row in table.rows if row not in roomy}
    are_lone_zeros = all(row.cells == (EMPTY,) and not row.labelled for row in roomy)
    if len(roomy) > 1 and are_lone_zeros and len(sizes) == 1 and min(sizes) > 2:
        tube = " ".join(EMPTY * min(sizes))
        raise roomy[0].error(f"a lone 0 is a tube of one cell; for an empty tube, write {tube}")


def _refuse_end_marks(table: Table) -> None:
    """Beside an empty tube that is written out, one line such as -1 or ... may only end the list."""
    marks = [row for row in table.rows if not (row.cells or row.listed or row.labelled or row.keys)]
    is_written_out = any(row.cells and not row.units for row in table.rows)
    if is_written_out and len(marks) == 1 and re.fullmatch(r"-1|[-_.]{2,}", marks[0].text):
        tube = " ".join(EMPTY * table.usual_size)
        raise marks[0].error(f"if {marks[0].quoted} is an empty tube, write {tube}; if not, remove it")


def refuse_several_levels(table: Table) -> None:
    """Together they would pass for one level, whose colours fill several tubes."""
    parts: list[list[Row]] = [[]]
    for row in table.rows:
        is_tube = len(row.cells) in (0, table.usual_size) or row.listed
        if row.after_gap or not is_tube:
            parts.append([])
        parts[-1] += [row] * is_tube
    levels = [table.with_rows(part) for part in parts if part]
    if len(levels) > 1 and all(map(_is_whole_level, levels)):
        raise (
            levels[1]
            .rows[0]
            .error(
                "a second level seems to start here; keep one level in a file, "
                "or, if it is all one level, remove what stands between its tubes"
            )
        )


def _is_whole_level(table: Table) -> bool:
    is_mixed = any(len(set(row.units)) > 1 for row in table.rows)
    has_empty_tube = not all(row.units for row in table.rows)
    return is_mixed and has_empty_tube and HIDDEN not in table.counts and table.is_level


def _refuse_other_layouts(table: Table) -> None:
    if table.is_level:
        return
    first = table.rows[0]
    if len(table.rows) == 1 and len(first.text.split()) >= WHOLE_BOARD_CELLS:
        raise first.error(f"the whole board seems to be on this line; {HOW_TO_WRITE}")
    is_grid = len({len(row.words) for row in table.rows}) == 1 and 2 < len(table.rows) < len(first.words)
    if is_grid and _is_dealt(transposed(table)):
        raise first.error(
            "the lines make no level, but the columns do; "
            "if the tubes stand side by side as in the game, add the line: # tubes: columns"
        )


def _is_dealt(table: Table) -> bool:
    """Whether this is a level with several colours and mixed tubes, which seldom comes by chance."""
    mixed = sum(len(set(row.units)) > 1 for row in table.rows)
    return table.is_level and min(mixed, len(table.colours)) > 2
