"""What one typed word stands for: a colour's name, an empty cell or a hidden one."""

import re
import unicodedata
from functools import lru_cache

from watersort.formats.vocabulary import is_colour_name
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
_RGB = re.compile(r"\brgb\( *(\d{1,3})[ ,]+(\d{1,3})[ ,]+(\d{1,3}) *\)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_ENUM_PREFIX = re.compile(r"^\w*colou?rs?(?:\.|::)(?=\w)")
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0+")


def normalised(text: str) -> str:
    """NFKC turns full-width and no-break characters into the plain ones."""
    return unicodedata.normalize("NFKC", text)


def with_rgb_as_hex(text: str) -> str:
    """Each rgb(255, 0, 0) as the one word #ff0000."""
    return _RGB.sub(lambda match: "#" + bytes(min(int(v), 255) for v in match.groups()).hex(), text)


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
    if HEX_COLOUR.fullmatch(word):
        digits = word[1:].lower()
        return "#" + ("".join(2 * digit for digit in digits) if len(digits) == 3 else digits)
    name = _ENUM_PREFIX.sub("", cell_word(word))
    if whole := _WHOLE_FLOAT.fullmatch(name):
        name = whole[1]
    if _NOTHING.fullmatch(name):
        return NOTHING
    bare = cell_name(name.removesuffix("."))
    return bare if is_colour_name(bare) else cell_name(name)


def is_empty(cell: str) -> bool:
    return cell in (EMPTY, NOTHING)


def check_name(name: str) -> None:
    """Refuse what cannot be a colour's name."""
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a colour's name has at most {MAX_NAME_LENGTH} characters: {name[:20]!r}...")
    if _CONTROL.search(name):
        raise InputError(f"{name!r} has a control character; a board is plain UTF-8 text")
