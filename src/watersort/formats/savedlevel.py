"""A level in play as a text board. Comment lines keep what the tubes alone do not tell.

    # position: first              the tubes are as after a restart, whatever was poured since
    # rows: 3 2                    how many tubes stand in each row
    # added: 5                     the tubes that the player added
    # game hides: 1:1,2,3 2:1      by tube, the cells (from 1, bottom first) that are known but show as "?"
    # made: 1>4 2>4                the pours of this attempt
    # pours: whole                 split pours are forbidden
    # state: eNqVk…                the level's whole stored form, as JSON, compressed with zlib, in base 64

People edit these files, so a line that no longer fits the board is dropped.
"""

import base64
import json
import re
import zlib
from dataclasses import dataclass
from itertools import groupby

from watersort.formats.textboard import format_board, note, noted_numbers, parse_board
from watersort.puzzle.board import Board, Cell
from watersort.puzzle.errors import InputError
from watersort.puzzle.rows import in_rows

MAX_STATE_BYTES = 4_000_000


@dataclass(frozen=True)
class SavedLevel:
    board: Board
    """The first position, with all that was learnt, and with its `rows` and `whole_pours`."""
    added: tuple[int, ...] = ()
    veiled: frozenset[Cell] = frozenset()
    made: tuple[tuple[int, int], ...] = ()
    """Source and target. The tubes exist; whether the pours are legal shows when they are replayed."""
    is_first: bool = True
    """False for a text that does not say which position of the level it holds."""
    state: str = ""
    """The whole level, packed. The other fields are the part of it that people can read and edit."""


def format_level(level: SavedLevel) -> str:
    by_tube = groupby(sorted(level.veiled), key=lambda cell: cell.tube)
    notes = {
        "position": ["first"] * level.is_first,
        "rows": list(map(str, row_sizes(level.board))),
        "added": list(map(str, level.added)),
        "game hides": [f"{tube}:{','.join(str(c.level + 1) for c in cells)}" for tube, cells in by_tube],
        "made": [f"{source}>{target}" for source, target in level.made],
    }
    comments = "".join(f"# {name}: {' '.join(words)}\n" for name, words in notes.items() if words)
    return comments + format_board(level.board) + f"# state: {level.state}\n" * bool(level.state)


def parse_level(text: str, *, top_first: bool = False) -> SavedLevel:
    """The level in any typed form. Raises InputError for a faulty board, and never for a note."""
    board = parse_board(text, top_first=top_first)
    numbers = set(range(1, len(board.tubes) + 1))
    added = noted_numbers(text, "added")
    made = [(int(a), int(b)) for a, b in re.findall(r"\b(\d{1,3}) ?> ?(\d{1,3})\b", note(text, "made"))]
    veiled = {
        Cell(int(tube), int(height) - 1)
        for tube, heights in re.findall(r"\b(\d{1,3}):([\d,]+)", note(text, "game hides"))
        for height in re.findall(r"\d{1,3}", heights)
    }
    below_tops = {Cell(n, level) for n, t in enumerate(board.tubes, 1) for level in range(len(t.layers) - 1)}
    return SavedLevel(
        board,
        tuple(sorted(set(added))) if numbers > set(added) else (),
        frozenset(veiled & below_tops),
        tuple(made) if numbers >= {number for pair in made for number in pair} else (),
        bool(note(text, "position")),
        note(text, "state"),
    )


def pack_state(data: object) -> str:
    return base64.b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()


def unpack_state(text: str) -> object:
    try:
        return json.loads(zlib.decompressobj().decompress(base64.b64decode(text), MAX_STATE_BYTES))
    except (ValueError, zlib.error, RecursionError):
        raise InputError("the saved state is damaged") from None


def row_sizes(board: Board) -> list[int]:
    """How many tubes stand in each row, if that is known. Tubes with no box join the last row."""
    boxes = [tube.box for tube in board.tubes if tube.box]
    if board.rows or not boxes:
        return list(board.rows)
    *upper, _ = map(len, in_rows(boxes))
    return [*upper, len(board.tubes) - sum(upper)]
