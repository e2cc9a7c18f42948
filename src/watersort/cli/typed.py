"""Typed boards: from standard input, from the file that `--board` names, and into the one of `read -o`."""

import json
import sys
from io import BytesIO
from itertools import count, takewhile
from pathlib import Path

from watersort.batch.job import STDIN, Outcome
from watersort.batch.writing import write_whole
from watersort.cli.terminal import ending_on_error, note, prompt
from watersort.pipeline.reading import read_stream

HOW_TO_TYPE = """Type one line a tube, bottom first, such as: red blue red 0
0 is an empty cell and ? a hidden one. A blank line ends the board."""


def standard_input() -> bytes:
    """All of it, up to a byte past the limit for its kind. At a terminal: the tubes, up to a blank line."""
    if sys.stdin is None:
        return b""
    if not sys.stdin.isatty():
        return read_stream(sys.stdin.buffer)
    note(*HOW_TO_TYPE.splitlines())
    lines = takewhile(bool, (prompt(f"tube {number}: ") or "" for number in count(1)))
    return "\n".join(lines).encode()


def source_of(name: str) -> Path | BytesIO:
    return BytesIO(standard_input()) if name == STDIN else Path(name)


def save_board(outcome: Outcome, path: Path) -> None:
    """Write what `read` found, as JSON or as a text board, by the file's name."""
    from watersort.cli import show

    text, board = show.board_text(outcome), outcome.result.board
    if path.suffix.lower() == ".json":  # it has no comments, to say that a board is only a guess
        text = json.dumps(board.to_json()) + "\n" if board else None
    if text:
        with ending_on_error():
            write_whole(path, text.encode())
        note(f"Board: {path}")
