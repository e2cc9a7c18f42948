"""Reading an input of either kind. The vision libraries are imported only for a picture."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias

from watersort.formats.files import MAX_FILE_BYTES, has_text_suffix, open_input, picture_format
from watersort.formats.textboard import MAX_TEXT_BYTES, decode_text, parse_board
from watersort.puzzle.board import HIDDEN, Board, Rules
from watersort.puzzle.reading import Reading

if TYPE_CHECKING:
    from PIL.Image import Image

Source: TypeAlias = "str | PathLike[str] | bytes | IO[bytes] | Image"


def read(source: Source, *, rules: Rules | None = None) -> Reading:
    """Read the board in a picture (a path, its bytes or a Pillow image) or a text board (a `.txt` path).

    An open file may hold either. `rules` overrides what the picture shows or the text says.
    Raises InputError for a bad file, and UnreadableError, which holds the best guess, for a picture
    with no board that can be trusted.
    """
    rules = rules and Rules(rules)
    if isinstance(source, str | PathLike):
        source = Path(source)
        if has_text_suffix(source):
            with open_input(source) as file:
                return read(file, rules=rules)
    elif hasattr(source, "read"):
        data = source.read(MAX_TEXT_BYTES + 1)
        if not picture_format(data):
            board = parse_board(decode_text(data))
            return Reading(replace(board, rules=rules) if rules else board)
        source = data + source.read(MAX_FILE_BYTES)

    from watersort.formats.picture import load_picture

    picture = load_picture(source)

    from watersort.vision import read_picture

    return read_picture(picture, rules)


def correct(reading: Reading, text: str) -> Board:
    """The board in `text` as a correction of `reading`, whose rules, colours and places it keeps.

    A name of the player's own takes the colour of the liquid that it mostly stands for.
    """
    seen = reading.board
    board = parse_board(text, seen.rules)
    if len(board.tubes) == len(seen.tubes):
        tubes = (replace(tube, box=old.box) for tube, old in zip(board.tubes, seen.tubes, strict=True))
        board = replace(board, tubes=tuple(tubes))
    kept = {name: seen.colours[old] for name, old in _same_liquids(board, seen).items()}
    return replace(board, colours={**board.colours, **kept})


def _same_liquids(board: Board, seen: Board) -> dict[str, str]:
    """Each colour's name in `seen`. Past an added or removed tube, the boards line up from the end."""
    matches = {name: name for name in board.colours if name in seen.colours}
    forwards = zip(board.tubes, seen.tubes, strict=False)
    backwards = zip(reversed(board.tubes), reversed(seen.tubes), strict=False)
    votes = Counter(
        names for tube, old in (*forwards, *backwards) for names in zip(tube.layers, old.layers, strict=False)
    )
    for (name, old_name), _ in votes.most_common():
        if HIDDEN not in (name, old_name) and name not in matches and old_name not in matches.values():
            matches[name] = old_name
    return matches
