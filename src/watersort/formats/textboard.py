"""The text form of a board: one line a tube, one word a cell, bottom first.

Players keep these files, so the form may gain things but never lose or change any.
`parse_board` tries `canonical` first, and leaves every other form to `typed`,
which is imported only then.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from watersort.formats.canonical import HOW_TO_WRITE, canonical_board, split_keys
from watersort.formats.files import open_input
from watersort.formats.packs import MAX_PACK_BYTES, split_pack
from watersort.formats.serial import check_names, named_colours
from watersort.formats.settings import refuse_order_in_words, take_settings
from watersort.formats.words import EMPTY, cell_of, cell_word, is_empty, kind_of, plain_text, words_in
from watersort.puzzle.board import HIDDEN, Board, Rules, Tube
from watersort.puzzle.errors import InputError
from watersort.puzzle.reading import Reading, as_board
from watersort.puzzle.schema import Json, fitting_rows

if TYPE_CHECKING:
    from watersort.formats.typed.table import Table

# The largest board takes under 100 kB; the rest is room for comments.
MAX_TEXT_BYTES = 1_000_000
# How much of a file that does not parse is looked at, to tell a faulty board from other text.
SAMPLE_CHARACTERS = 2_000

MAX_LINES = 10_000
MAX_LINE_LENGTH = 5_000

_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_NUMBERS = r"[0-9]{1,3}(?:[ \t,]+[0-9]{1,3})*"
# The form of each note's value. A comment of the same name and any other form is only a remark.
LEVEL_NOTES = {
    "position": "first",
    "added": _NUMBERS,
    "game hides": r"\d{1,3}:\d.*",
    "made": r"\d{1,3} ?> ?\d.*",
    "state": "e[JN][A-Za-z0-9+/=]{20,}",  # zlib's header and data, in base 64
}
_NOTES = LEVEL_NOTES | {"rows": _NUMBERS}
_TOO_LARGE = (
    f"this is too large for a text board; the limit is {MAX_TEXT_BYTES // 10**6} MB, "
    f"or {MAX_PACK_BYTES // 10**6} MB for a pack of levels in valid JSON"
)


def decode_text(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(_TOO_LARGE)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            "this is not UTF-8 text; save the board again with the encoding UTF-8. If it came from `>` in "
            "Windows PowerShell, which writes UTF-16, use: watersort read shot.png -o fixed.txt"
        ) from None


def parse_board(text: str, rules: Rules = Rules.WATER, *, top_first: bool = False) -> Board:
    """The board in this text: one line a tube, CSV, JSON, or lists from source code.

    `rules` and `top_first` apply unless the text states its own, as `# rules: balls` does.
    Raises InputError naming the line. Whether the counts make a level is for `solve` to say.
    """
    if not isinstance(text, str):
        raise TypeError(f"parse_board() takes text, not {type(text).__name__}; read() takes a file")
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(_TOO_LARGE)
    if top_first and (note(text, "state") or note(text, "position")):
        top_first = False  # watersort saved this level, bottom first
    source, settings = _read(text, top_first)
    if isinstance(source, Board):
        board = source
    else:
        from watersort.formats.typed.parse import board_in

        board = board_in(source, settings, _is_top_first(settings, top_first))
    if not (top_first or "order" in settings):
        refuse_order_in_words(text)
    rows = fitting_rows(noted_numbers(text, "rows"), len(board.tubes))
    rules, whole_pours = Rules(settings.get("rules", rules)), settings.get("whole_pours", False)
    return replace(board, rules=rules, rows=rows or board.rows, whole_pours=whole_pours)


def _read(text: str, top_first: bool) -> tuple["Board | Table", Json]:
    """A board that is final, or else a table that is still to be interpreted, with the text's settings."""
    text = text.removeprefix("\ufeff")
    if text.lstrip().startswith(("[", "{")):
        from watersort.formats.typed.parse import read_json

        if found := read_json(text):
            return found
    settings, lines = take_settings(_lines(text))
    if board := canonical_board(lines, settings, _is_top_first(settings, top_first)):
        return board, settings
    from watersort.formats.typed.parse import read_lines

    return read_lines(lines, settings)


def _lines(text: str) -> list[str]:
    lines = plain_text(text).splitlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"a text board has up to {MAX_LINES:,} lines, and this is not valid JSON")
    for number, line in enumerate(lines, 1):
        before_comment = line.partition("# ")[0]
        if control := _CONTROL.search(before_comment):
            raise InputError(f"line {number}: {control[0]!r} is a control character; a board is plain text")
        if len(before_comment) > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is too long for a tube, and is not valid JSON. {HOW_TO_WRITE}")
    return [line[:MAX_LINE_LENGTH] for line in lines]


def _is_top_first(settings: Json, default: bool) -> bool:
    return settings["order"] == "top" if "order" in settings else default


def note(text: str, name: str) -> str:
    """What follows the colon in a comment line such as `# rows: 5 6 5`, or "" if there is none."""
    if name not in text.lower():
        return ""
    found = re.findall(rf"(?im)^[ \t]*# ?{name}:(.*)", text.removeprefix("\ufeff").replace("\r", "\n"))
    return next(filter(re.compile(_NOTES[name]).fullmatch, (value.strip(" \t,;") for value in found)), "")


def noted_numbers(text: str, name: str) -> list[int]:
    return list(map(int, note(text, name).replace(",", " ").split()))


def format_board(board: Board | Reading) -> str:
    """The text that `parse_board` turns back into this board, in aligned columns.

    Raises InputError for colours that text cannot keep apart, such as one named "0".
    """
    board = as_board(board)
    check_names(names := named_colours(board.tubes))
    refuse_keys_as_names(names)
    text = _tube_lines(board.tubes)
    comments = {
        "# pours: whole\n": board.whole_pours,
        f"# rules: {board.rules}\n": board.rules is not Rules.WATER,
        "# tubes: lines\n": not _is_read_back(text, board),
    }
    return "".join(comment for comment, is_needed in comments.items() if is_needed) + text


def refuse_keys_as_names(names: Iterable[str]) -> None:
    for name in names:
        if "=" in name[1:-1] or split_keys(f"{EMPTY} {cell_word(name)}")[1]:
            raise InputError(f"{name!r} cannot be a colour's name in a text board, where it is a tube's key")


def _is_read_back(text: str, board: Board) -> bool:
    """False for the rare board that looks like something else: a first tube "5" may be a header."""
    try:
        return _tube_lines(parse_board(text).tubes) == text
    except InputError:
        return not board.tubes


def _tube_lines(tubes: tuple[Tube, ...]) -> str:
    rows = [_cell_words(tube) for tube in tubes]
    width = max((len(word) for row in rows for word in row), default=0)
    lines = [
        " ".join([*(word.ljust(width) for word in row), *_key_words(tube)]).rstrip()
        for row, tube in zip(rows, tubes, strict=True)
    ]
    return "".join(f"{line}\n" for line in lines)


def _cell_words(tube: Tube) -> list[str]:
    return [*map(cell_word, tube.layers), *[HIDDEN if tube.covered else EMPTY] * tube.room]


def _key_words(tube: Tube) -> list[str]:
    return [key if value is True else f"{key}={_key_value(value)}" for key, value in tube.keys.items()]


def _key_value(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else cell_word(str(value))


def may_be_board(path: Path) -> bool:
    """Whether a text file in a folder is a board or a pack, or a faulty one that should get an error."""
    is_txt = path.suffix.lower() == ".txt"
    with suppress(InputError), open_input(path) as file:
        data = file.read(MAX_PACK_BYTES)
        # Without its zero bytes, a board saved as UTF-16 still looks like one, and gets its error.
        text = data[:MAX_TEXT_BYTES].replace(b"\0", b"").decode("utf-8-sig", errors="ignore")
        return (
            _has_board_words(text[:SAMPLE_CHARACTERS], is_txt)
            or _has_board_counts(text)
            or bool(split_pack(data))
        )
    return is_txt


def _has_board_words(sample: str, is_txt: bool) -> bool:
    """Whether the words are mostly a board's. In a .txt file any will do if they repeat, unlike prose."""
    words = words_in(re.sub("# .*", "", sample))
    cells = list(map(cell_of, words))
    colours = sum(cell == HIDDEN or kind_of(cell) == "colour" for cell in cells)
    board_words = colours + sum(map(is_empty, cells))
    if is_txt and (2 * board_words >= len(cells) or 2 * len(set(cells)) <= len(cells)):
        return True
    has_tubes_field = re.search(r'"(?:tubes|bottles|flasks)"\s*:\s*\[', sample, re.IGNORECASE) is not None
    return has_tubes_field or (colours > 1 and 4 * board_words > 3 * len(cells))


def _has_board_counts(text: str) -> bool:
    """Whether most cells are of colours that have a tube's worth of units, give or take a slip."""
    try:
        table, _ = _read(text, top_first=False)
    except InputError:
        return False
    if isinstance(table, Board):
        return True
    size, counts = table.usual_size, table.counts
    if table.is_level and table.has_room and size > 1:
        return True
    amounts = (size, 2 * size, size - 1, size + 1) if table.has_room else (size, 2 * size)
    fitting = sum(count for count in counts.values() if count in amounts)
    return size > 2 and len(counts) > 1 and 4 * fitting > 3 * counts.total()
