"""What a player's typed line means to the level."""

import os
import re
import shlex
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from watersort import HIDDEN, InputError
from watersort.batch.corrections import corrected, with_correction
from watersort.batch.inputs import PICTURE_SUFFIXES, mistaken_for_input
from watersort.batch.job import Job
from watersort.formats.files import has_text_suffix
from watersort.formats.spelling import colour_meant, match_colour, spelt_out
from watersort.formats.vocabulary import SHADES, is_colour_name
from watersort.formats.words import cell_of, cell_word, is_empty
from watersort.level import Level, Question
from watersort.pipeline.steps import Settings, look, saved_level, shown_board

HELP = """\
  red           one unit of red shows on top of the tube
  2 red         two units do
  r, 2 r        an initial is enough, if only one possible colour has it
  new [NAME]    a colour that has not shown before; also: 2 new
  red ? blue    all that is in a tube that has opened, bottom first; or: empty
  carried N     the last pour took N hidden units along, as happens in some games
  poured 1>4    you made these pours instead of those shown; also: poured 1>4 2>5
  PICTURE       the path of a fresh screenshot or typed board, at any time
  undo          take back the last thing that you told
  board         show every tube
  answers       list the answers so far
  fix N ANSWER  correct answer N, and keep the later ones
  restart       the level was restarted
  back          you undid pours, and the game looks like the position shown
  tube [UNITS]  you took an extra empty tube, before making the pours shown
  save [FILE]   write the level, with all that was learnt, as a text board; leaving does so too
  quit"""

_NUMBER = re.compile(r"[0-9]{1,3}")
_POUR = re.compile(r"([0-9]{1,3}) *(?:-?>|→|-|to) *([0-9]{1,3})[, ]*")
_COUNT_FIRST = re.compile(r"(?P<units>\d{1,3}) *[x*]? +(?:units? +)?(?:of +)?(?P<colour>.+)")
_COUNT_LAST = re.compile(r"(?P<colour>.+?),? +[x*]? *(?P<units>\d{1,3})")


def replied(level: Level, line: str, top_first: bool = False) -> Level:
    """The level after this line. Raises WatersortError if it makes no sense or cannot be true."""
    if path := _dropped_file(line):
        if problem := mistaken_for_input(path):
            raise InputError(problem)
        return _shown(level, path, top_first)
    match line.casefold().split():
        case ["undo"]:
            return level.undo()
        case ["restart"]:
            return level.restart()
        case ["back"] if "back" not in level.board.colours:
            raise InputError("no pours were to be undone; to take back an answer, type undo")
        case ["poured", *words] if words and not _POUR.sub("", text := " ".join(words)):
            return level.poured((int(source), int(target)) for source, target in _POUR.findall(text))
        case ["poured", *_]:
            raise InputError("give each pour's two tubes, such as: poured 1>4 2>5")
        case ["tube"]:
            return level.add_tube()
        case ["tube", units] if _NUMBER.fullmatch(units):
            return level.add_tube(int(units))
        case ["carried", units] if _NUMBER.fullmatch(units):
            return level.carried(int(units))
        case ["carried", *_]:
            raise InputError("say how many units went along, such as: carried 1")
        case ["fix", number, *words] if _NUMBER.fullmatch(number) and words:
            return _fixed(level, int(number), " ".join(words))
        case ["fix", *_]:
            raise InputError("give the answer's number and what it should be, such as: fix 2 red")
        case words if level.question and level.question.kind == "contents" and words:
            return level.opened(_contents(level, " ".join(words)))
        case words if level.question and words:
            return level.answer(*_run(level, level.question, " ".join(words)))
    raise InputError("type an answer, or help" if level.question else "no colour is asked for; type help")


def _shown(level: Level, path: Path, top_first: bool) -> Level:
    job = with_correction(Job(str(path), path))
    settings = corrected(job, Settings(rules=level.dealt.rules, top_first=top_first))
    seen = look(path, settings)
    if saved := saved_level(path, seen, settings):
        return level.merged(saved)
    return level.see(shown_board(seen, level) or seen.trusted_board())


def _fixed(level: Level, number: int, text: str) -> Level:
    if not 1 <= number <= len(level.answers):
        raise InputError(f"there is no answer {number}; type answers to list them")
    answer = level.answers[number - 1]
    if answer.kind == "contents":
        return level.amend_opened(number, _contents(level, text))
    return level.amend(number, *_run(level, answer.question, text), carried=answer.carried)


def _run(level: Level, question: Question, text: str) -> tuple[str | None, int]:
    """The colour on top of a tube, and its units."""
    known = {cell_word(name): name for name in level.board.colours}
    if cell_word(text) in known:  # first, as "green 2" may be a name
        return known[cell_word(text)], 1
    if _NUMBER.fullmatch(text):
        if len(question.colours) == 1 and not question.new_colour:
            return question.colours[0], int(text)
        raise InputError(f"name the colour too, such as: {text} red")
    words = text.split()
    text, units = (words[0], len(words)) if len(set(words)) == 1 else (text, 1)
    if counted := _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
        text, units = counted["colour"], int(counted["units"])
    return _colour(level, text, question.colours), units


def _contents(level: Level, text: str) -> list[str | None]:
    """A whole tube, bottom first. Commas, if there are any, separate its cells."""
    cells = [cell.strip() for cell in text.split(",")] if "," in text else _cells(text, level.board.colours)
    while cells and is_empty(cell_of(cells[-1])):
        cells.pop()
    if any(is_empty(cell_of(cell)) for cell in cells):
        raise InputError("give the tube bottom first, with its empty cells last or left out")
    return [cell if cell == HIDDEN else _colour(level, cell) for cell in cells]


def _cells(text: str, colours: Collection[str]) -> list[str]:
    """One word a cell, but for names such as "dark blue", "green 2" and "new mauve"."""
    cells: list[str] = []
    for word in text.split():
        last = cells[-1] if cells else ""
        is_cell = word in (HIDDEN, "new") or is_empty(cell_of(word)) or match_colour(word, colours)
        if last in SHADES or f"{last} {word}" in colours or (last == "new" and not is_cell):
            cells[-1] += f" {word}"
        else:
            cells.append(word)
    return cells


def _colour(level: Level, text: str, possible: Collection[str] = ()) -> str | None:
    """The board's colour that the words mean, or a new one, which is None if it is given no name."""
    first, _, name = text.partition(" ")
    if first == "new" and text not in level.board.colours:
        return None if name in ("", "colour", "color") else name
    if known := _by_initials(text, possible, level.board.colours) or match_colour(text, level.board.colours):
        return known
    if is_colour_name(cell_of(text)) or spelt_out(text.replace(" ", "")):
        return text
    if len(text) == 1 and (meant_by_initial := colour_meant(text)):
        return meant_by_initial
    # Any other word is more likely a slip than a name, and a wrong colour misleads for the rest of the level.
    meant = "".join(f" Did you mean {name}?" for name in get_close_matches(text, level.board.colours, 1))
    raise InputError(f"{text!r} is not on the board.{meant} For a new colour, type: new {text}")


def _by_initials(text: str, possible: Collection[str], colours: Collection[str]) -> str | None:
    """The colour that "r" or "dg" stands for: one that the counts allow, or else any on the board."""
    if text in colours:
        return None
    for names in (possible, colours):
        initials = {name: "".join(word[0] for word in name.casefold().split()) for name in names}
        meant = [name for name in names if text in (initials[name], initials[name][0])]
        if len(meant) > 1:
            raise InputError(f"{text} could be {' or '.join(meant)}; type more of the name")
        if meant:
            return meant[0]
    return None


def _dropped_file(line: str) -> Path | None:
    """A terminal quotes or escapes the path of a file that is dropped on it."""
    spellings = [line, line.strip("\"'")]
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(line)))
    paths = [Path(os.path.expanduser(name)) for name in spellings if "\0" not in name]  # noqa: PTH111 (never raises)
    files = [path for path in paths if path.suffix.lower() in PICTURE_SUFFIXES or has_text_suffix(path)]
    return next(filter(os.path.exists, files), files[0] if files else None)
