"""The text form of a board: one line a tube, one word a cell, bottom first.

Players keep these files, so the form may gain things but never lose or change any.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from watersort.formats.names import SHADES, colours_for, is_colour_name
from watersort.puzzle.board import HIDDEN, Board, Rules, Tube
from watersort.puzzle.errors import InputError

EMPTY = "0"
# The largest board takes under 10 kB; the rest is room for comments.
MAX_TEXT_BYTES = 1_000_000
MAX_NAME_LENGTH = 40

# Text is matched after NFKC, which turns full-width and no-break characters into the plain ones.
_FIELD_BREAK = re.compile(r"[,;|\t、]")
_WORD = re.compile(r"""[^\s,;|、#"“”\[\]\u200b\ufeff]+""")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_TUBE_LABEL = re.compile(r"^\s*(?:tube\s*)?\d+\s*[:.)](?:\s|$)")
# What people type, and what the terminal shows, for an empty cell. As a colour it would fake a dead end.
_PLACEHOLDER = re.compile(r"[-_.·\u2013\u2014]+")
_RULED_LINE = re.compile(r"\s*(?:```\w*|[-=_~*]{3,})\s*")
_RULES_COMMENT = re.compile(r"^\s*#\s*rules\s*:\s*(water|balls)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]


def decode_text(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"this is too large for a text board; the limit is {MAX_TEXT_BYTES // 1_000_000} MB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save the board again with the encoding UTF-8") from None


def parse_board(text: str, rules: Rules = Rules.WATER) -> Board:
    """The board in this text, under `rules` unless it has a line `# rules: balls` (or `water`).

    Raises InputError naming the line. Whether the counts make a level is for `solve` to say.
    """
    lines = _plain(text).splitlines()
    rows = _rows(lines)
    if not rows:
        raise InputError("the text has no tubes; write one line a tube, such as: red blue red 0")
    _refuse_bare_labels(lines)
    _refuse_blank_cells(lines, rows)
    _refuse_split_names(rows)
    tubes = tuple(_tube(row) for row in _without_title(rows))
    if stated := _RULES_COMMENT.search("\n".join(lines)):
        rules = Rules(stated[1])
    names = (name for tube in tubes for name in tube.layers if name != HIDDEN)
    return Board(tubes, Rules(rules), colours_for(names))


def format_board(board: Board) -> str:
    """The text that `parse_board` turns back into this board, in aligned columns."""
    rows = [[*map(cell_word, tube.layers), *[EMPTY] * tube.room] for tube in board.tubes]
    width = max((len(word) for row in rows for word in row), default=0)
    lines = [" ".join(word.ljust(width) for word in row).rstrip() for row in rows]
    if board.rules is not Rules.WATER:
        lines.insert(0, f"# rules: {board.rules}")
    return "".join(f"{line}\n" for line in lines)


def cell_word(name: str) -> str:
    """A colour's name as the one word that stands for it in a text board: "dark-green"."""
    return "-".join(_WORD.findall(_plain(name)))


@lru_cache(maxsize=256)
def cell_name(word: str) -> str:
    """The name that a typed word stands for: "Dark-Green" is "dark green", and "A-1" is "a-1"."""
    word = _plain(word)
    spaced = word.replace("-", " ").replace("_", " ")
    return spaced if spaced != word and is_colour_name(spaced) else word


def check_name(name: str) -> None:
    """Refuse what cannot be a colour's name."""
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a colour's name has at most {MAX_NAME_LENGTH} characters: {name[:20]!r}...")
    if _CONTROL.search(name):
        raise InputError(f"{name!r} has a control character; a board is plain UTF-8 text")


def is_prose(text: str) -> bool:
    """Whether this is some other text than a board, even a faulty one: a board repeats its words."""
    words = [cell for row in _rows(_plain(text).splitlines()) for cell in row.cells]
    board_words = sum(word in (EMPTY, HIDDEN) or is_colour_name(word) for word in words)
    return 2 * board_words < len(words) < 2 * len(set(words))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _rows(lines: list[str]) -> list[_Row]:
    rows = (
        _Row(number, _cells(line)) for number, line in enumerate(lines, 1) if not _RULED_LINE.fullmatch(line)
    )
    return [row for row in rows if row.cells]


def _cells(line: str) -> list[str]:
    fields = _FIELD_BREAK.split(_TUBE_LABEL.sub("", line.partition("#")[0]))
    cells: list[str] = []
    for field in fields:
        words = _WORD.findall(field)
        if len(fields) > 1 and len(words) > 1 and is_colour_name(" ".join(words)) and words[0] in SHADES:
            words = [" ".join(words)]  # between commas, "dark green" can only be one cell
        cells += map(cell_name, words)
    return cells


def _tube(row: _Row) -> Tube:
    layers = row.cells[: row.cells.index(EMPTY)] if EMPTY in row.cells else row.cells
    try:
        for name in layers:
            check_name(name)
            if _PLACEHOLDER.fullmatch(name):
                raise InputError(f"{name!r} is no colour; write one 0 for each empty cell, as in: red 0 0 0")
    except InputError as error:
        raise InputError(f"line {row.line}: {error}") from None
    for name in row.cells[len(layers) :]:
        if name != EMPTY:
            raise InputError(
                f"line {row.line}: {name!r} is above an empty cell; "
                "write each tube bottom first, with its 0s last"
            )
    return Tube(len(row.cells), tuple(layers))


def _without_title(rows: list[_Row]) -> list[_Row]:
    """Drop leading lines such as "Level 12", whose words are no colours and are in no tube."""
    seen = Counter(cell for row in rows for cell in row.cells)

    def is_title(row: _Row) -> bool:
        words = [cell for cell in row.cells if cell == EMPTY or not cell.isdigit()]  # 12 may be a colour too
        strange = all(seen[w] == 1 and w not in (EMPTY, HIDDEN) and not is_colour_name(w) for w in words)
        return strange and any(len(word) > 2 for word in words)

    start = next((i for i, row in enumerate(rows) if not is_title(row)), len(rows))
    if start == len(rows):
        raise InputError(
            f"line {rows[0].line}: this is not a board; write one line a tube, such as: red blue red 0"
        )
    return rows[start:]


def _refuse_bare_labels(lines: list[str]) -> None:
    """A line such as "Tube 3:" means an empty tube, but does not give its capacity."""
    for number, line in enumerate(lines, 1):
        if _TUBE_LABEL.match(line.partition("#")[0]) and not _cells(line):
            raise InputError(f"line {number} has a tube with no cells; write 0 for each empty cell")


def _refuse_blank_cells(lines: list[str], rows: list[_Row]) -> None:
    """A spreadsheet's blank cells may be padding or empty cells. Only a 0 somewhere settles it."""
    if any(EMPTY in row.cells for row in rows):
        return
    for number, line in enumerate(lines, 1):
        if re.search(r"[,;\t] *[,;\t]", line.partition("#")[0]):
            raise InputError(f"line {number} has blank cells; write 0 for each empty cell")


def _refuse_split_names(rows: list[_Row]) -> None:
    """ "dark green" with a space would pass for two cells, and make its tube taller."""
    for shade in SHADES:
        uses = [
            (row.line, b)
            for row in rows
            if shade in row.cells
            for a, b in pairwise([*row.cells, ""])
            if a == shade
        ]
        if uses and all(is_colour_name(f"{shade} {word}") for _, word in uses):
            line, word = uses[0]
            raise InputError(f"line {line}: '{shade} {word}' would be two cells; write {shade}-{word}")
