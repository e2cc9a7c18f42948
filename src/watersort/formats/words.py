"""What one typed word stands for: a colour's name, an empty cell or a hidden one."""

import re
import unicodedata
from functools import lru_cache

from watersort.formats.spelling import spelt_out
from watersort.formats.vocabulary import SHADES, TYPICAL, is_colour_name
from watersort.puzzle.board import HIDDEN
from watersort.puzzle.errors import InputError

EMPTY = "0"
# Every other spelling of an empty cell. Unlike 0 it is never a colour, and alone it is a whole empty tube.
NOTHING = "-"
MAX_NAME_LENGTH = 40

HEX_COLOUR = re.compile(r"#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3})(?![\w-])", re.IGNORECASE)
WORD = re.compile(r"""[^\s,;|、#"“”\[\]\u200b\ufeff]+""")
_NOTHING = re.compile(
    r"<?(?:empty|null|none|nil|nan|undefined|blank|false|n/a)>?|-1|[-_.·\u2013\u2014]*"
    r"|vac[ií]o|vazio|vide|vuoto|leer|пусто"
)
_QUESTION_EMOJI = re.compile("[❓❔]\ufe0f?")
# Normalising takes quadratic time on a long run of accents, so it is done in pieces.
_NON_ASCII_PIECE = re.compile(r"[\0-\x7f]?[^\0-\x7f]{1,100}")
_RGB = re.compile(r"\brgb\( *(\d{1,3})[ ,]+(\d{1,3})[ ,]+(\d{1,3}) *\)", re.IGNORECASE)
_SHADED = rf"(?:{'|'.join(SHADES)}) (?:{'|'.join(TYPICAL)})\b"
_CELL = re.compile(f"{_SHADED}|{HEX_COLOUR.pattern}|{WORD.pattern}", re.IGNORECASE)
_KINDS = {
    "number": r"\d+",
    "letter": r"\w",
    "word": r"[^\W\d]+(?:[- ][^\W\d]+)*",
    "label": r"[-\w ]+",
    "symbol": r"\W+",
}


def normalised(text: str) -> str:
    """NFKC turns full-width and no-break characters into the plain ones."""
    if text.isascii():
        return text
    return _NON_ASCII_PIECE.sub(lambda piece: unicodedata.normalize("NFKC", piece[0]), text)


def plain_text(text: str) -> str:
    """Normalised, with straight quotes, and with each rgb(255, 0, 0) as the one word #ff0000."""
    text = re.sub("[\u2018\u2019]", "'", re.sub("[“”]", '"', normalised(text)))
    return _RGB.sub(lambda match: "#" + bytes(min(int(value), 255) for value in match.groups()).hex(), text)


def words_in(text: str) -> list[str]:
    """The words, without any brackets around them. A shade such as "dark green" is one word."""
    words = (
        word if re.fullmatch(r"[^(]+\(.+\)", word) else word.strip("(){}") for word in _CELL.findall(text)
    )
    return list(filter(None, words))


def cells_in_field(field: str) -> list[str]:
    """Between commas, "azul claro" is one colour, but "red blue" and "1 2" only lack a comma."""
    words = words_in(field)
    cells = list(map(cell_of, words))
    is_one_name = (len(set(cells)) > 1 and spelt_out("".join(cells))) or any(
        kind_of(cell) == "word" for cell in cells
    )
    is_numbered = (
        len(cells) == 2 and kind_of(cells[0]) == "colour" and cells[1].isdigit() and cells[1] != EMPTY
    )
    return [" ".join(words)] if is_one_name or is_numbered else words


def cell_word(name: str) -> str:
    """A colour's name as the one word that stands for it in a text board: "dark-green"."""
    return "-".join(WORD.findall(normalised(name).casefold()))


@lru_cache(maxsize=256)
def cell_name(word: str) -> str:
    """The name that a typed word stands for: "Dark-Green" is "dark green", and "A-1" is "a-1"."""
    word = normalised(word).casefold()
    spaced = word.replace("-", " ").replace("_", " ")
    return spaced if spaced != word and is_colour_name(spaced) else word


@lru_cache(maxsize=256)
def cell_of(word: str) -> str:
    """The cell that a word or phrase from any source fills: EMPTY, NOTHING, "?" or a colour's name."""
    if HEX_COLOUR.fullmatch(word := plain_text(word)):
        digits = word[1:].lower()
        return "#" + ("".join(2 * digit for digit in digits) if len(digits) == 3 else digits)
    # Programs write Color.RED for red, and 1.0 for 1.
    name = re.sub(r"^\w*colou?rs?(?:\.|::)(?=\w)|(?<=\d)\.0+$", "", cell_word(word))
    if _NOTHING.fullmatch(name):
        return NOTHING
    if _QUESTION_EMOJI.fullmatch(name):
        return HIDDEN
    bare = cell_name(name.removesuffix("."))
    return bare if is_colour_name(bare) else cell_name(name)


def is_empty(cell: str) -> bool:
    return cell in (EMPTY, NOTHING)


def kind_of(name: str) -> str:
    """How a colour is named: as a known "colour", or by a "letter", a "word", a "number" and so on."""
    if is_colour_name(name) or name.startswith("#") or spelt_out(name):
        return "colour"
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, name)), "other")


def has_hex_cells(text: str) -> bool:
    """Whether words such as #ff0000 are colours here, and do not just start comments, as #123 may."""
    found = HEX_COLOUR.findall(text)
    return sum(len(word) > len("#f00") for word in found) > 1 or len(set(found)) < len(found)


@lru_cache(maxsize=256)
def check_name(name: str) -> None:
    """Refuse what cannot be a colour's name."""
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a colour's name has at most {MAX_NAME_LENGTH} characters: {name[:20]!r}...")
    if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", name):
        raise InputError(f"{name!r} has a control character or half a character; a board is plain UTF-8 text")
