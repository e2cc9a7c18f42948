"""Rows that can be read in two ways. The counts decide, or else the error says how to settle it."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from watersort.formats.spelling import spelt_out
from watersort.formats.typed.table import Row, Table
from watersort.formats.words import EMPTY, NOTHING, cell_of, cell_word, kind_of

BLANK_CELLS = "blank cells may be empty ones or padding, so write 0 in each empty cell and remove any others"
_LABEL_NUMBER = re.compile(r"(?:tube|bottle|flask) ?#?(\d{1,3})\b|(\d{1,3}): ", re.IGNORECASE)


def disambiguated(table: Table) -> Table:
    """The table with every colour under a name of its own. Raises InputError if it could mean two boards."""
    table = _with_zero_settled(_with_letter_case(table))
    rows, size = table.rows, table.usual_size
    roomy = [row for row in rows if row.units != row.cells or not row.cells]
    # A game may add one tube of one cell, but no level has only such tubes to pour into.
    if len(roomy) > 1 and size > 2 and all(row.cells == [EMPTY] and not row.is_tube for row in roomy):
        advice = f"for an empty tube, write{' 0' * size}; if one cell is meant, add `# tubes: lines`"
        raise roomy[0].error(f"a lone 0 is a tube of one cell; {advice}")
    has_spelt_empty_tube = any(len(row.cells) > 1 and not row.units for row in rows)
    padded = table.with_rows(replace(row, capacity=size) if row.blanks else row for row in rows)
    for row in rows:
        is_short = row.blanks and row not in roomy and len(row.cells) < size and all(r.cells for r in rows)
        if row.has_inner_blank or (is_short and padded.is_level):
            raise row.error(BLANK_CELLS)
        if re.fullmatch(r"(-1|[-_.]+)[,;\t]*", row.text) and not row.cells and has_spelt_empty_tube:
            raise row.error(f"{row} may be an empty tube or only a mark; write it out or remove it")
        is_tall = any(1 < len(other.cells) < len(row.cells) for other in roomy)
        if is_tall and (name := _split_name(row, table)):
            raise row.error(f"{name!r} would be two cells; write {cell_word(name)}")
    labels = [(at, _LABEL_NUMBER.match(row.text)) for at, row in enumerate(rows) if not row.listed]
    if {int(label[1] or label[2]) - at for at, label in labels if label} not in (set(), {0}, {1}):
        raise rows[0].error("the labels must count the tubes in order, each with a colon after it")
    is_grid = len({len(row.words) for row in rows}) == 1 and 2 < len(rows) < size
    if is_grid and len(table.counts) > 2 and not table.is_level and transposed(table).is_level:
        raise rows[0].error("the lines make no level, but the columns do, so add the line `# tubes: columns`")
    if max(table.capacities) == 1 or (len(rows) == 1 and not table.is_level and (size > 11 or not roomy)):
        raise rows[0].error("this is not a board, or its tubes are not on lines of their own")
    return table


def transposed(table: Table) -> Table:
    """Each column as a row, for a text that shows the tubes side by side."""
    for row in table.rows:
        if not row.words or len(row.words) != len(table.rows[0].words):
            raise row.error("with the tubes in columns, every line needs a cell for each tube")
        if row.keys:
            raise row.error("a key follows its tube's cells, so these tubes cannot be written in columns")
    columns = zip(*(row.words for row in table.rows), strict=True)
    return table.with_rows(Row(f"column {n}", " ".join(words), words) for n, words in enumerate(columns, 1))


def refuse_several_levels(table: Table) -> None:
    """Refuse two levels in one text. They would pass for one whose colours fill several tubes."""
    parts: list[list[Row]] = [[]]
    for row in table.rows:
        is_tube = len(row.cells) in (0, table.usual_size) or row.listed
        if row.after_gap or not is_tube:
            parts.append([])
        parts[-1] += [row] * is_tube
    mixed = [table.with_rows(part) for part in parts if any(len(set(row.units)) > 1 for row in part)]
    levels = [part for part in mixed if part.empty_tubes and not part.has_unknown and part.is_level]
    if len(levels) > 1:
        raise levels[1].rows[0].error("a second level seems to start here; keep one, or close the gap")


def _split_name(row: Row, table: Table) -> str | None:
    """Two neighbouring cells that seem to be one name, as in "azul claro": one never occurs alone."""
    pairs = Counter(pair for other in table.rows for pair in pairwise(other.units))
    for first, second in pairwise(row.units if table.has_unknown or not table.is_level else ()):
        together, joined = pairs[first, second], first + second
        is_name = spelt_out(joined) or (together > 1 and "word" in (kind_of(first), kind_of(second)))
        are_inseparable = together in (table.counts[first], table.counts[second])
        if is_name and are_inseparable and first != second and joined.isalpha():
            return f"{first} {second}"
    return None


def _with_letter_case(table: Table) -> Table:
    """Letter case is ignored, unless b and B each fill whole tubes, as blue and brown would."""
    letters = {word for row in table.rows for word in row.words if len(word) == 1}
    capitals = {letter for letter in letters if letter.isupper() and letter.lower() in letters}
    apart = table.reading(lambda word: cell_of(f"capital-{word}" if word in capitals else word))
    return apart if capitals and not table.has_unknown and apart.is_level else table


def _with_zero_settled(table: Table) -> Table:
    """Programs often number colours from 0, and write empty tubes as [] or with null."""
    zeros = [row for row in table.rows if EMPTY in row.cells]
    has_short_lists = len({len(row.cells) for row in table.rows if row.listed}) > 1
    omits_cells = (has_short_lists or not all(r.cells for r in table.rows)) and all(r.units for r in zeros)
    has_other_room = omits_cells or any(NOTHING in row.cells for row in table.rows)
    # With one character a cell, the numbers go on from 9 in letters.
    are_numbers = all(name.isdigit() or (len(name) == 1 and "9" in table.counts) for name in table.counts)
    as_colour = table.reading(lambda word: "zero" if cell_of(word) == EMPTY else cell_of(word))
    if not (zeros and has_other_room and are_numbers and as_colour.is_level):
        return table
    are_on_top = all(row.cells[: len(row.units)] == row.units for row in zeros)
    are_below = all(row.cells[-len(row.units) :] == row.units for row in zeros)
    if table.is_level and (are_on_top or are_below):
        raise zeros[0].error("0 may be a colour or an empty cell here; give it another number, or write null")
    return as_colour
