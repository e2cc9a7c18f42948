"""Boards from standard input, piped or typed, and from the file that `--board` names."""

import sys
from itertools import count, takewhile
from pathlib import Path

from watersort.batch.job import STDIN
from watersort.cli.terminal import note, prompt
from watersort.formats.files import MAX_FILE_BYTES, open_input, picture_format
from watersort.formats.textboard import MAX_TEXT_BYTES, decode_text, parse_board

HOW_TO_TYPE = """Type one line a tube, bottom first, such as: red blue red 0
0 is an empty cell and ? a hidden one. A blank line ends the board."""


def standard_input() -> bytes:
    """All of it, up to a byte past the limit for its kind. At a terminal: the tubes, up to a blank line."""
    if sys.stdin is None:
        return b""
    if not sys.stdin.isatty():
        data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES and picture_format(data):
            data += sys.stdin.buffer.read(MAX_FILE_BYTES - MAX_TEXT_BYTES)
        return data
    note(HOW_TO_TYPE)
    lines = takewhile(bool, (prompt(f"tube {number}: ") or "" for number in count(1)))
    return "\n".join(lines).encode()


def board_text(name: str) -> str:
    """The text of a board, checked, so that its faults are told under its own name."""
    if name == STDIN:
        text = decode_text(standard_input())
    else:
        with open_input(Path(name)) as file:
            text = decode_text(file.read(MAX_TEXT_BYTES + 1))
    parse_board(text)
    return text
