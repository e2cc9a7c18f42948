"""Reading an input of either kind. The vision libraries are imported only for a picture."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from watersort.board import Board, Rules
from watersort.files import HEAD_BYTES, has_text_suffix, open_input, picture_format
from watersort.reading import Reading
from watersort.textboard import MAX_TEXT_BYTES, decode_text, parse_board


def read(source: str | PathLike[str] | bytes, *, rules: Rules | None = None) -> Reading:
    """Read the board in a picture (a path or the file's bytes) or in a text board (a `.txt` path).

    `rules` overrides what the picture shows or the text says. Raises InputError for a bad file, and
    UnreadableError, which holds the best guess, for a picture with no board that can be trusted.
    """
    rules = rules and Rules(rules)
    if not isinstance(source, bytes):
        source = Path(source)
        if has_text_suffix(source):
            with open_input(source) as file:
                data = file.read(MAX_TEXT_BYTES + 1)
            if not picture_format(data[:HEAD_BYTES]):
                return read_text(data, rules=rules)

    from watersort.picture import load_picture

    picture = load_picture(source)

    from watersort.vision import read_picture

    return read_picture(picture, rules)


def read_text(data: bytes, *, rules: Rules | None = None) -> Reading:
    board = parse_board(decode_text(data))
    return Reading(replace(board, rules=rules) if rules else board)


def correct(reading: Reading, text: str) -> Board:
    """The board in `text` as a correction of `reading`, whose rules, colours and places it keeps."""
    board = parse_board(text, reading.board.rules)
    seen = reading.board
    colours = {name: seen.colours.get(name, colour) for name, colour in board.colours.items()}
    tubes = board.tubes
    if len(tubes) == len(seen.tubes):
        tubes = tuple(replace(tube, box=old.box) for tube, old in zip(tubes, seen.tubes, strict=True))
    return replace(board, tubes=tubes, colours=colours)
