"""Reading an input of either kind. The vision libraries are imported only for a picture."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import replace
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, cast

from watersort.formats.files import MAX_FILE_BYTES, has_text_suffix, open_input, picture_format
from watersort.formats.packs import MAX_PACK_BYTES
from watersort.formats.textboard import decode_text, parse_board
from watersort.puzzle.board import HIDDEN, Board, Rules
from watersort.puzzle.errors import InputError
from watersort.puzzle.reading import Reading, UnreadableError

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

Source: TypeAlias = "str | PathLike[str] | bytes | bytearray | memoryview | IO[Any] | Image | NDArray[Any]"


def read(source: Source, *, rules: Rules | None = None, top_first: bool = False) -> Reading:
    """Read the board in a picture or a typed board.

    `source` is a path, an open file, or a picture as bytes, a Pillow image or an RGB array.
    `rules` overrides what the picture shows or the text says. `top_first` is for a typed board that does not
    state its order. Raises InputError for a bad file, and UnreadableError, which holds the best guess, for a
    picture with no board that can be trusted.
    """
    rules = rules and Rules(rules)
    if isinstance(source, str) and "\n" in source and not os.path.lexists(source):
        raise InputError("there is no such file; for the text of a board, call parse_board")
    if isinstance(source, str | PathLike):
        source = Path(source)
        if has_text_suffix(source):
            with open_input(source) as file:
                return read(file, rules=rules, top_first=top_first)
    elif hasattr(source, "read"):
        source = read_stream(cast(IO[Any], source))
        if not picture_format(source):
            board = parse_board(decode_text(source), top_first=top_first)
            return Reading(replace(board, rules=rules) if rules else board)
    picture = _picture(source)

    from watersort import vision

    try:
        return vision.read_picture(picture, rules)
    except UnreadableError:
        vision.refuse_if_sideways(picture)
        raise


def read_stream(file: IO[Any]) -> bytes:
    """The rest of an open file, up to just past the size limit for its kind."""
    try:
        data: bytes | str = file.read(MAX_PACK_BYTES + 1)
    except UnicodeDecodeError:
        raise InputError('this file is not text in the encoding that it was opened with; use "rb"') from None
    if isinstance(data, str):
        return data.encode(errors="replace")
    return data + file.read(MAX_FILE_BYTES) if picture_format(data) else data


def content_of(source: Source) -> bytes:
    """The bytes of an input that can be read more than once. Empty for any other."""
    if isinstance(source, str | PathLike):
        with open_input(Path(source)) as file:
            return read_stream(file)
    if isinstance(source, BytesIO):
        return source.getvalue()
    return bytes(source) if isinstance(source, bytes | bytearray | memoryview) else b""


def _picture(source: object) -> Image:
    import numpy as np
    from PIL.Image import Image, fromarray

    from watersort.formats.picture import load_picture

    if isinstance(source, bytearray | memoryview):
        source = bytes(source)
    elif isinstance(source, np.ndarray):
        source = fromarray(_rgb_bytes(source))
    if not isinstance(source, Path | bytes | Image):
        raise TypeError(
            "expected a path, an open file, or a picture as bytes, a bytearray, a Pillow image "
            f"or an RGB numpy array, not {type(source).__name__}"
        )
    return load_picture(source)


def _rgb_bytes(array: NDArray[Any]) -> NDArray[Any]:
    """Floats from 0 to 1, as matplotlib and scikit-image give them, are scaled to 255."""
    if array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
        raise InputError(f"an RGB array has the shape (height, width, 3 or 4), not {array.shape}")
    if array.dtype.kind not in "uif" or not 0 <= array.min() <= array.max() <= 255:
        raise InputError("an RGB array holds numbers from 0 to 255, or floats from 0 to 1")
    if array.dtype.kind == "f":
        array = (array * (255 if array.max() <= 1 else 1)).round()
    return array.astype("uint8", copy=False)


def checked_text(source: Path | IO[bytes], top_first: bool) -> str:
    """A correction's text. It is parsed at once, so that its faults can be told under its own name."""
    with open_input(source) if isinstance(source, Path) else source as file:
        text = decode_text(read_stream(file))
    parse_board(text, top_first=top_first)
    return text


def correct(reading: Reading, text: str, *, top_first: bool = False) -> Board:
    """The board in `text` as a correction of `reading`, whose rules, colours and places it keeps.

    A name of the player's own takes the colour of the liquid that it mostly stands for.
    """
    seen = reading.board
    board = parse_board(text, seen.rules, top_first=top_first)
    if len(board.tubes) == len(seen.tubes):
        tubes = (replace(tube, box=old.box) for tube, old in zip(board.tubes, seen.tubes, strict=True))
        board = replace(board, tubes=tuple(tubes))
    kept = {name: seen.colours[old] for name, old in _same_liquids(board, seen).items()}
    return replace(board, colours={**board.colours, **kept})


def mostly_differs(board: Board, seen: Board) -> bool:
    """Whether a correction keeps under half of the visible units in their places.

    It may add or remove a tube, so a unit counts if it is in place with the tubes lined up from either end.
    """
    names = _same_liquids(board, seen)
    theirs = [[names.get(layer) for layer in tube.layers] for tube in board.tubes]
    units = {(n, *cell) for n, tube in enumerate(seen.tubes) for cell in enumerate(tube.layers)}
    units = {unit for unit in units if unit[2] != HIDDEN}
    shifts = (0, len(seen.tubes) - len(theirs))
    kept = {(n + by, *cell) for by in shifts for n, layers in enumerate(theirs) for cell in enumerate(layers)}
    return 2 * len(units & kept) < len(units)


def differs_by_pours(board: Board, seen: Board) -> bool:
    """Whether the same tubes hold as many units in all, but not each as many. A misread seldom does that."""
    theirs, ours = ([len(tube.layers) for tube in each.tubes] for each in (board, seen))
    return len(theirs) == len(ours) and sum(theirs) == sum(ours) and theirs != ours


def _same_liquids(board: Board, seen: Board) -> dict[str, str]:
    """Each colour's name in `seen`. Past an added or removed tube, the boards line up from the end."""
    from watersort.level.colours import match_colours

    kept = {name: name for name in board.colours if name in seen.colours}
    forwards = zip(board.tubes, seen.tubes, strict=False)
    backwards = zip(reversed(board.tubes), reversed(seen.tubes), strict=False)
    shared_cells = Counter(
        names for tube, old in (*forwards, *backwards) for names in zip(tube.layers, old.layers, strict=False)
    )
    costs = {names: -cells for names, cells in shared_cells.items() if not {HIDDEN, *kept} & set(names)}
    return kept | match_colours(costs, 0)
