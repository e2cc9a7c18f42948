"""Boards from standard input, piped or typed, and from the file that `--board` names."""

import sys
from itertools import count, takewhile
from pathlib import Path

from watersort.batch.job import STDIN
from watersort.cli.terminal import note, prompt
from watersort.formats.files import open_input
from watersort.formats.textboard import decode_text, parse_board
from watersort.pipeline.reading import read_stream

HOW_TO_TYPE = """Type one line a tube, bottom first, such as: red blue red 0
0 is an empty cell and ? a hidden one. A blank line ends the board."""


def standard_input() -> bytes:
    """All of it, up to a byte past the limit for its kind. At a terminal: the tubes, up to a blank line."""
    if sys.stdin is None:
        return b""
    if not sys.stdin.isatty():
        return read_stream(sys.stdin.buffer)
    note(HOW_TO_TYPE)
    lines = takewhile(bool, (prompt(f"tube {number}: ") or "" for number in count(1)))
    return "\n".join(lines).encode()


def board_text(name: str) -> str:
    """The text of a board, checked, so that its faults are told under its own name."""
    if name == STDIN:
        text = decode_text(standard_input())
    else:
        with open_input(Path(name)) as file:
            text = decode_text(read_stream(file))
    parse_board(text)
    return text
