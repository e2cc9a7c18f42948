"""Set aside what stands around the tubes, and refuse a row that is neither that nor a tube."""

import re
from collections import Counter
from dataclasses import replace
from string import ascii_lowercase

from watersort.formats.settings import STATE_ORDER
from watersort.formats.typed.table import Row, Table
from watersort.formats.words import cell_of, kind_of
from watersort.puzzle.errors import InputError

MAX_HEADER_LINES = 4
AS_A_TUBE = "if it is a tube, add the line `# tubes: lines`"

_NUMBERS = re.compile(r"(?:n ?= ?)?[1-9]\d{0,5}(?:(?:[\s,;]+\d{1,6})*| ?[x\xd7] ?\d{1,6})[\s,;]*")


def without_framing(table: Table, empty_tubes: int, knows_order: bool) -> Table:
    """The tubes alone, with the empty ones that the file only counts."""
    title = None
    while _is_title(table.rows[0], table):
        title, table = table.rows[0], table.without(table.rows[0])
        numbers = [int(number) for number in re.findall(r"\d{1,3}", title.text)]
        is_unsorted = len(numbers) > 2 and numbers != sorted(numbers) and max(numbers) <= len(numbers)
        if is_unsorted and numbers != sorted(numbers, reverse=True):
            raise title.error(f"the columns {title} are out of order; put them in order, bottom first")
        if not knows_order and (is_unsorted or re.search(r"(?i)\btop\b.*\bbottom\b", title.text)):
            raise title.error(f"{title} suggests that the tubes are top first; {STATE_ORDER}")
    table = _without_header(_with_empty_tubes(table, empty_tubes))
    could_be_tube = title and len(title.cells) == table.usual_size and len({*map(kind_of, title.cells)}) == 1
    if title and could_be_tube and table.with_rows([title, *table.rows]).is_level:
        raise title.error(f"if {title} names the columns, remove it; {AS_A_TUBE}")
    _refuse_strays(table)
    return table


def without_labels(table: Table) -> Table:
    """Drop a first column of bullets, or one that counts the rows or each row's cells."""
    for start in range(min(MAX_HEADER_LINES, len(table.rows) - 2)):
        rows = table.rows[start:]
        firsts = [re.sub(r"^\D*(?=\d)", "", cell_of("".join(row.words[:1]))) for row in rows]
        sequences = (list(ascii_lowercase[: len(rows)]), [str(len(row.words) - 1) for row in rows])
        is_counted = _counts_up(firsts) or firsts in sequences
        if (is_counted or set(firsts) <= set("-*•")) and not any(row.listed or row.is_tube for row in rows):
            rest = table.with_rows(replace(row, words=row.words[1:]) for row in rows)
            # With hidden cells the counts may add up even with the labels, so check their kind of name too.
            are_foreign = is_counted and rest.empty_tubes and kind_of(rows[-1].words[0]) not in _kinds(rest)
            is_needed = rest.is_level and not (table.is_level or table.with_rows(rows).is_level)
            is_even = rest.counts and (not start or len(set(rest.capacities)) == 1)
            if is_even and (is_needed or (are_foreign and (table.has_unknown or not table.is_level))):
                return table.with_rows([*table.rows[:start], *rest.rows])
    return table


def _counts_up(words: list[str]) -> bool:
    numbers = [str(number) for number in range(len(words) + 1)]
    return len(words) > 2 and words in (numbers[1:], numbers[:-1])


def _kinds(table: Table) -> set[str]:
    return set(map(kind_of, table.counts))


def _is_title(row: Row, table: Table) -> bool:
    """Whether a first row is words such as "Level 12", or a spreadsheet's column names."""
    kinds = _kinds(table.without(row))
    if _counts_up(row.cells) and not row.is_tube:
        return bool(kinds) and "number" not in kinds
    stands_out = row.text.istitle() and not any(other.text.istitle() for other in table.rows[1:])
    is_named_alike = kinds | {"letter"} >= set(map(kind_of, row.units)) and not stands_out
    may_be_tube = is_named_alike and (table.is_level or table.has_unknown)
    return bool(kinds) and _is_foreign(row, table) and not (may_be_tube or _NUMBERS.fullmatch(row.text))


def _is_foreign(row: Row, table: Table) -> bool:
    """Whether nothing marks this row as a tube, and none of its words is known to be a colour."""
    words = [unit for unit in row.units if not unit.isdigit()] or row.units  # "Level 2" has no colour 2
    return not row.is_marked and all(kind_of(w) != "colour" and table.counts[w] == 1 for w in words)


def _with_empty_tubes(table: Table, stated: int) -> Table:
    # "empty": 9 may instead tell which number stands for an empty cell.
    is_symbol = any(set(row.cells) == {str(stated)} and len(row.cells) > 1 for row in table.rows)
    if not 0 < stated <= 10 or stated == table.empty_tubes or is_symbol:
        return table
    if table.has_room:
        raise InputError(f"it states {stated} empty tubes, but lists {table.empty_tubes}; list each, as []")
    return table.with_rows([*table.rows, *(Row("an empty tube", "", (), listed=True) for _ in range(stated))])


def _without_header(table: Table) -> Table:
    """Drop leading numbers, such as "5 4", that state the board's own tubes, capacity or colours."""
    for count in range(min(MAX_HEADER_LINES, len(table.rows) - 1), 0, -1):
        header, rest = table.rows[:count], table.with_rows(table.rows[count:])
        if not all(_NUMBERS.fullmatch(row.text) and not row.is_tube for row in header):
            continue
        is_odd = all(len(row.cells) != rest.usual_size for row in header)
        first, may_be_tube = header[0].cells, False
        if "number" in _kinds(rest) or not rest.counts:  # the numbers may be colours
            may_be_tube = len(first) > 1 and table.counts[first[0]] > 1 and table.is_level
            is_finished_tube = may_be_tube and first[0] not in (*rest.counts, str(rest.usual_size))
            is_plain = is_odd and rest.is_level and len(set(rest.capacities)) == 1
            if (is_finished_tube and not table.has_unknown) or not is_plain:
                continue
        tubes, empty, size = len(rest.rows), rest.empty_tubes, max(rest.capacities)
        numbers = Counter(int(number) for row in header for number in re.findall(r"\d+", row.text))
        agrees = numbers <= Counter([tubes, empty, tubes - empty, len(rest.counts), size])
        if agrees and not may_be_tube:
            return rest
        if is_odd and (agrees or not may_be_tube):
            cause = f"does not clearly count the {tubes} tubes of {size} cells below it"
            raise header[0].error(f"{header[0]} {cause}, so remove it, or add any missing tube; {AS_A_TUBE}")
    return table


def _refuse_strays(table: Table) -> None:
    """As a tube of its own, a stray word, a legend or a pour would make a level that nobody meant."""

    def is_stray(row: Row) -> bool:
        kinds, size = set(map(kind_of, row.units)), len(row.cells)
        is_odd = size != table.usual_size and not row.is_marked
        if _is_foreign(row, table):
            is_named_alike = table.has_unknown and _kinds(table.without(row)) >= kinds
            return not is_named_alike or (is_odd and ("word" in kinds or size > 1))
        if size == 1:  # "1: red" is a legend, and "x" may be meant as an empty tube
            return is_odd and bool(re.search("[:=>]", row.text) or not (table.is_level and table.has_room))
        return is_odd and (not table.is_level or (table.has_unknown and kinds == {"number"}))

    strays = list(filter(is_stray, table.rows))
    rest = table.without(*strays)
    # Where the tubes are of many sizes anyway, one more is no sign of a mistake.
    if strays and rest.is_level and (len(set(rest.capacities)) == 1 or not table.is_level):
        raise strays[0].error(f"{strays[0]} is no part of the level, so remove it; {AS_A_TUBE}")
