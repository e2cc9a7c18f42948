"""What a file says about its board as a whole, in lines such as `# rules: balls` or in JSON fields."""

import re

from watersort.puzzle.errors import InputError
from watersort.puzzle.schema import KEYS, Json, whole_pours_flag

# The # may be left out, and a spreadsheet adds separators or quotes.
_SETTING = re.compile(r'\s*+"?(?:#|//)? *+(rules|order|capacity|tubes|pours) *[:=]([^#\[{]*)(?:#.*)?', re.I)
# "empty tubes: 2", "empty x2" or "+2 empty"
_NUMBER = re.compile(r"([a-z_ ]+?) ?(?:[:=]|(?<=empty) ?[x\xd7]?) ?(\d\d?)|\+?(\d\d?) ?x? ([a-z ]+)", re.I)
_MAY_BE_SETTING = re.compile("[:=]|empt|extra|spare|tubes|bottles|flasks", re.IGNORECASE)
_TUBES = "(?:tube|bottle|flask)s?"
_NUMBER_NAMES = {
    "capacity": f"(?:{_TUBES}|max)?(?:capacity|capacities|height|volume)|{_TUBES}size",
    "empty": f"(?:num|n|numberof)?(?:empty|empties|extra|spare)(?:{_TUBES})?(?:count)?",
    "count": f"(?:num|n|numberof|total)?(?:tubes|bottles|flasks)|{_TUBES}count",
}
_LAYOUTS = (("tubes", "lines"), ("tubes", "columns"))
# "whole", "whole runs only" or "whole (no splits)", but not a remark such as "whole level in 12".
_WHOLE = re.compile(r"(?:only)?whole(?:runs?|pours?)?(?:only)?(?:[,;(].*)?")
_ORDER = re.compile("(top|bottom)(?:first|down|up|tobottom|totop)")
# "Top to bottom" by itself may be about the order of the tubes, and not of their cells.
_SAYS_TOP_FIRST = re.compile(
    r"""\btop[-_ ]?first\b|\b(?:left|first) ?(?:is|=) ?(?:the )?top\b|\breversed["']?: ?true|topindex\W+0"""
    r"""|(?:\b(?:each|every|colou?rs|layers|cells)\b.{0,21}?|": ?"[^"]{0,40}?)"""
    r"\btop(?:[-_ ]?down|(?:[-_ ]?to[-_ ]?| ?(?:-+>|→) ?)bottom)\b(?!\.\w)",
    re.IGNORECASE,
)
_SAYS_OTHERWISE = re.compile(r"\brows?\b|numbered|left[- ]to|bottom[- ](?:first|up|to)", re.IGNORECASE)
_LINES = {
    "rules": "# rules: {}",
    "order": "# order: {}-first",
    "whole_pours": "# pours: whole",
    "capacity": "# capacity: {}",
    "empty": "empty tubes: {}",
}

KEYS_BY_PLAIN_KEY = {key.replace("_", ""): key for key in KEYS}
STATE_ORDER = 'add the line `# order: top-first` or `# order: bottom-first`, or in JSON the field "order"'


def plain_key(key: str) -> str:
    """The same for tube_size, tubeSize and "Tube size"."""
    return re.sub("[-_ ]+", "", key).lower()


def take_settings(lines: list[str]) -> tuple[Json, list[str]]:
    """The settings by name, and the lines with those that state one blanked."""
    settings: Json = {}
    rest = list(lines)
    for at, line in enumerate(lines):
        if not _MAY_BE_SETTING.search(line):
            continue
        fields: Json = {}
        if settings.get("tubes") != "lines" and (match := _NUMBER.fullmatch(line.strip(" \t,;"))):
            fields = {plain_key(match[1] or match[4]): int(match[2] or match[3])}
        elif match := _SETTING.fullmatch(line):
            name, value = match[1].lower(), match[2].strip(" \t,;\"'.").lower()
            fields = {name: int(value) if name == "capacity" and re.fullmatch(r"\d\d?", value) else value}
        for name, value in settings_in(fields, f"line {at + 1}: ").items():
            if settings.setdefault(name, value) != value:
                raise InputError(f"line {at + 1}: an earlier line says '{name}: {settings[name]}'; keep one")
            rest[at] = ""
    return settings, rest


def settings_in(fields: Json, place: str = "") -> Json:
    """The settings among these fields. Ignoring unknown rules or an unknown order would give a wrong plan."""
    settings: Json = {}
    for key, value in fields.items():
        word = plain_key(value) if isinstance(value, str) else None
        if (key == "rules" and word in ("water", "balls", "drain")) or (key, word) in _LAYOUTS:
            settings[key] = word
        elif key == "order" and (order := _ORDER.fullmatch(word or "")):
            settings[key] = order[1]
        elif (key == "rules" and value is not None) or (key == "order" and word):
            offered = "water, balls or drain" if key == "rules" else "top-first or bottom-first"
            raise InputError(f"{place}the {key} must be {offered}, not {str(value)[:40]!r}")
        elif key == "pours" and _WHOLE.fullmatch(word or ""):
            settings["whole_pours"] = True
        elif key == "wholepours":
            settings["whole_pours"] = whole_pours_flag(value)
        elif (flag := _ORDER.fullmatch(key)) and isinstance(value, bool):  # "topFirst": true
            settings["order"] = "top" if value == (flag[1] == "top") else "bottom"
        elif type(value) is int or (isinstance(value, list) and "capacit" in key):
            settings |= {name: value for name, names in _NUMBER_NAMES.items() if re.fullmatch(names, key)}
    return settings


def setting_lines(settings: Json) -> list[str]:
    """The lines from which `take_settings` takes these settings again."""
    return [_LINES[name].format(value) for name, value in settings.items() if value and name in _LINES]


def top_first_hint(line: str) -> str | None:
    """The words in this line which suggest that tubes are listed top first."""
    hint = _SAYS_TOP_FIRST.search(line)
    return hint[0] if hint and not _SAYS_OTHERWISE.search(line) else None


def refuse_order_in_words(text: str) -> None:
    """The counts are the same either way up, so a remark on the order is all that there is to go by."""
    lowered = text.lower()
    for number, line in enumerate(text.splitlines() if "top" in lowered or "reversed" in lowered else (), 1):
        if hint := top_first_hint(line):
            raise InputError(f"line {number}: {hint!r} suggests that tubes are top first; {STATE_ORDER}")
