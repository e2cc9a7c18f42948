"""What a player's typed line means to the guide."""

import os
import re
import shlex
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

import watersort
from watersort import Guide, InputError
from watersort.batch.inputs import PICTURE_SUFFIXES
from watersort.formats.names import is_colour_name
from watersort.formats.textboard import cell_name, cell_word

HELP = """\
  red          one unit of red shows on top of the tube
  2 red        two units do
  new [NAME]   a colour that has not shown before; also: 2 new
  carried N    the last pour took N hidden units along, as happens in some games
  PICTURE      the path of a fresh screenshot, in place of an answer
  undo         take back the last answer
  restart      the level was restarted
  tube         you took an extra empty tube, before making the pours shown
  save [FILE]  write the level, with all that was learnt, as a text board
  quit"""

_COUNT_FIRST = re.compile(r"(?P<units>\d{1,3}) *[x*]? +(?:units? +)?(?:of +)?(?P<colour>.+)")
_COUNT_LAST = re.compile(r"(?P<colour>.+?),? +[x*]? *(?P<units>\d{1,3})")


def replied(guide: Guide, line: str) -> Guide:
    """The guide after this line. Raises WatersortError if it makes no sense or cannot be true."""
    if picture := _picture(line):
        return guide.see(watersort.read(picture, rules=guide.board.rules).board)
    match line.casefold().split():
        case ["undo"]:
            return guide.undo()
        case ["tube"]:
            return guide.add_tube()
        case ["restart"]:
            return guide.restart()
        case ["carried", units] if re.fullmatch(r"\d{1,3}", units):
            return guide.carried(int(units))
        case ["carried", *_]:
            raise InputError("say how many units went along, such as: carried 1")
        case words if guide.question and words:
            return guide.answer(*_answer(guide, " ".join(words)))
    raise InputError("type an answer, or help" if guide.question else "no colour is asked for; type help")


def _answer(guide: Guide, text: str) -> tuple[str | None, int]:
    """The colour, which is None for a new one with no name, and its units."""
    known = {cell_word(name): name for name in guide.board.colours}
    if cell_word(text) in known:  # first, as "green 2" may be a name
        return known[cell_word(text)], 1
    if re.fullmatch(r"\d{1,3}", text):
        if guide.question and len(guide.question.colours) == 1 and not guide.question.new_colour:
            return guide.question.colours[0], int(text)
        raise InputError(f"name the colour too, such as: {text} red")
    words = text.split()
    text, units = (words[0], len(words)) if len(set(words)) == 1 else (text, 1)
    if counted := _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
        text, units = counted["colour"], int(counted["units"])
    if cell_word(text) in known:
        return known[cell_word(text)], units
    first, _, name = text.partition(" ")
    if first == "new":
        return (None if name in ("", "colour", "color") else name), units
    if is_colour_name(cell_name(cell_word(text))):
        return text, units
    # Any other word is more likely a slip than a name, and a wrong colour misleads for the rest of the level.
    meant = "".join(f" Did you mean {known[word]}?" for word in get_close_matches(text, known, 1))
    raise InputError(f"{text!r} is not on the board.{meant} For a new colour, type: new {text}")


def _picture(line: str) -> Path | None:
    """A terminal quotes or escapes the path of a file that is dropped on it."""
    spellings = [line, line.strip("\"'")]
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(line)))
    paths = [Path(os.path.expanduser(name)) for name in spellings if "\0" not in name]  # noqa: PTH111 (never raises)
    pictures = [path for path in paths if path.suffix.lower() in PICTURE_SUFFIXES]
    return next(filter(os.path.exists, pictures), pictures[0] if pictures else None)
