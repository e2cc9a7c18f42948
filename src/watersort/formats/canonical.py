"""The canonical text board: one line a tube, one word a cell, then the tube's keys.

A valid one is final. Only text that this module does not accept is interpreted, by `typed`.
"""

import re
from collections.abc import Callable

from watersort.formats.names import colours_for
from watersort.formats.serial import named_colours
from watersort.formats.words import EMPTY, WORD, cell_name, cell_of, check_name, has_hex_cells
from watersort.puzzle.board import HIDDEN, Board, Tube
from watersort.puzzle.counts import counts_add_up
from watersort.puzzle.errors import InputError
from watersort.puzzle.limits import MAX_CAPACITY, MAX_TUBES
from watersort.puzzle.schema import KEYS, Json, tube_keys

HOW_TO_WRITE = "A text board has one line a tube, bottom first, with 0 for an empty cell: red blue red 0"
COLOUR_KEYS = ("only", "opens_with")

_KEY = r"(only|opens[_-](?:with|after|beside)|fixed|covered) ?[=:] ?([^\s,;]+(?:, ?\d+)*)"
_KEY_WORD = re.compile("[=:]|fixed|covered", re.IGNORECASE)  # a quick test, which most lines fail
_LAST_KEY = re.compile(rf"(?:(?:^|[\s,;]){_KEY}|[\s,;](fixed|covered))[\s,;]*$", re.IGNORECASE)


def canonical_board(lines: list[str], settings: Json, top_first: bool) -> Board | None:
    """The board, if the lines are a valid level in this form, or are declared to be by `# tubes: lines`."""
    texts = [line.partition("#")[0].strip() for line in lines]
    written = list(filter(None, texts))
    if not 0 < len(written) <= MAX_TUBES or settings.keys() & {"empty", "count", "capacity"}:
        return None
    if has_hex_cells("\n".join(line.partition("# ")[0] for line in lines)):
        return None
    rows = [(cells.split(), keys) for cells, keys in map(split_keys, written)]
    are_words = all(map(WORD.fullmatch, {word for words, _ in rows for word in words}))
    if not are_words or not all(0 < len(words) <= MAX_CAPACITY for words, _ in rows):
        return None
    try:
        tubes = [make_tube(list(map(cell_name, w)), len(w), keys, cell_name, top_first) for w, keys in rows]
    except InputError:
        return None  # it may be another form, and `typed` names the fault if it is not
    board = Board(tuple(tubes), colours=colours_for(named_colours(tubes)))
    if "tubes" in settings:
        return board if settings["tubes"] == "lines" else None
    is_valid = counts_add_up(board) and any(tube.room for tube in tubes)
    return board if is_valid and not _may_be_other_form([words for words, _ in rows], texts) else None


def _may_be_other_form(rows: list[list[str]], texts: list[str]) -> bool:
    """Whether the counts may add up by chance: a header passes for a small tube, or "empty" for a colour."""
    words = {word for row in rows for word in row}
    has_other_spelling = any(cell_of(word) != cell_name(word) or word == "-" for word in words)
    has_both_cases = any(len(word) == 1 and word.isupper() and word.lower() in words for word in words)
    firsts = {row[0] for row in rows}
    may_have_labels = EMPTY not in firsts and len(firsts) in (1, len(rows))
    # A second level would start after a gap that follows the first one's empty tubes.
    has_gap = re.search(r"(?m)^[0 \t]+\n\n+[^0\n]", "\n".join(texts)) is not None
    is_uneven = len({len(row) for row in rows}) > 1 or len(rows[0]) == 1
    return has_other_spelling or has_both_cases or may_have_labels or has_gap or is_uneven


def split_keys(line: str) -> tuple[str, Json]:
    """Split off words such as `only=red` and `fixed` from the end of the line, as their JSON values."""
    keys: Json = {}
    while _KEY_WORD.search(line) and (key := _LAST_KEY.search(line)):
        name, value = (key[1] or key[3]).lower().replace("-", "_"), key[2] or "yes"
        if name in keys:
            break
        keys[name], line = value, line[: key.start()]
        if name in ("fixed", "covered"):
            keys[name] = {"yes": True, "true": True, "no": False, "false": False}.get(value.lower(), value)
        elif name == "opens_after" and re.fullmatch(r"-?\d{1,6}", value):
            keys[name] = int(value)
        elif name == "opens_beside" and re.fullmatch(r"\d{1,3}(?:, ?\d{1,3})*", value):
            keys[name] = list(map(int, value.split(",")))
    return line, keys


def make_tube(
    cells: list[str], capacity: int, keys: Json, read_word: Callable[[str], str], top_first: bool
) -> Tube:
    """`read_word` turns a key's word into a colour's name, as it did the cells. Raises InputError."""
    colours = {}
    if keys:
        colours = {key: read_word(str(keys[key])) for key in COLOUR_KEYS if type(keys.get(key)) in (str, int)}
        keys = tube_keys(keys | colours)
    cells = cells[::-1] if top_first else cells
    layers = [cell for cell in cells if cell != EMPTY]
    for name in (*layers, *colours.values()):
        check_name(name)
        if "=" in name[1:-1]:
            raise InputError(f"{name!r} is neither a colour nor a key; the keys are {', '.join(KEYS)}")
    if len(cells) > capacity:
        raise InputError(f"it has {len(cells)} cells, but a tube here holds {capacity}")
    if cells[: len(layers)] != layers:
        floating = next(cell for cell in cells[cells.index(EMPTY) :] if cell != EMPTY)
        order = "`# order: bottom-first`" if top_first else "`# order: top-first` or give --top-first"
        advice = f"if the tubes are written the other way up, add {order}"
        if floating.isdigit():
            advice += ", and if 0 is a colour, give it another number"
        raise InputError(f"{floating!r} is above an empty cell; {advice}")
    is_covered = keys.get("covered") and set(layers) == {HIDDEN}
    return Tube(capacity, () if is_covered else tuple(layers), **keys)
