"""Nested brackets as a JSON value: JSON itself, or a literal from Python, JavaScript, C, Go or Rust."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from watersort.puzzle.errors import InputError

MAX_DEPTH = 30

_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_NESTING = re.compile(
    r"""[\[({]\s*(?:[\w!.]{1,30}\s*)?[\[({]         # a list in a list
      | (?:[\[{]|(?<![^\s=])\()[ \t]*$             # a list that goes on in the next line
      | \{\s*["']?\w{1,30}["']?\s*:                # an object
      | ,[^\n\[\](){}]{1,50}[\])}],[ ]*[\[({]      # several lists in one line
      | \A\s*(?:[\[({][^\n\[\](){}]*[\])}][ ]*){3,}\s*\Z   # nothing but one line of lists
      | \A[^\[\]]{0,80}\[[^\[\]]*,\ ?(?:""|'')\];?\s*\Z   # one list, with a string for each tube
    """,
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r"""(?P<open>[\[({]) | (?P<close>[\])}]) | (?P<end>[,;\n]) | (?P<key>=|:(?!:))
      | (?P<quoted>"[^"\n]*"|'[^'\n]*'|“[^”\n]*”|\u2018[^\u2019\n]*\u2019)
      | (?P<word>(?:::|[^\s\[\](){},;=:])+)""",
    re.VERBOSE,
)
_DECLARATION = re.compile(
    r"(?<=\w)(?:\[\w{0,20}\]){1,3}(?= ?[={])|(?:\[\d{0,3}\]){1,3}(?=[a-zA-Z]\w{0,20}\{)"
)
_REPEAT = re.compile(r"[\])] ?(\* ?\d{1,3}|for \w{1,20} in)\b")
_JSON_SCALAR = re.compile(r"-?(?:0|[1-9]\d{0,8})|true|false|null")


@dataclass
class _Group:
    """A pair of brackets that is being read."""

    opener: str
    line: int
    items: list[tuple[str | None, object]] = field(default_factory=list)
    key: str | None = None
    words: list[str] = field(default_factory=list)
    """The bare words of the item that is being read."""

    def add(self, value: object) -> None:
        self.items.append((self.key, value))
        self.key = None

    def end_item(self) -> None:
        if self.words:
            self.add(_scalar(" ".join(self.words)))
            self.words = []

    def start_value(self) -> None:
        """What came before a colon was a key."""
        self.end_item()
        if self.items and not isinstance(self.items[-1][1], list | dict):
            self.key = str(self.items.pop()[1])

    def value(self) -> object:
        if not self.items and len(self.words) > 1:  # [1 2 3]
            return [_scalar(word) for word in self.words]
        self.end_item()
        if any(key is not None for key, _ in self.items):
            return {key or "_" * (at + 1): value for at, (key, value) in enumerate(self.items)}
        values = [value for _, value in self.items]
        # Tube([1, 2]) wraps a list.
        is_wrapper = self.opener == "(" and len(values) == 1 and isinstance(values[0], list | dict)
        return values[0] if is_wrapper else values


def without_declarations(code: str) -> str:
    """Without the brackets of `int[][] {` and `tubes[0] =`. Raises InputError for `[0] * 4`."""
    if repeat := _REPEAT.search(code):
        line = code.count("\n", 0, repeat.start()) + 1
        raise InputError(f"line {line}: {repeat[1]!r} repeats a list; write each tube out in full")
    return _DECLARATION.sub("", code)


def as_json(text: str) -> object:
    """The list or object that this text is in JSON, or None."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text, parse_float=_number), list | dict):
            return value
    return None


def is_nested(code: str) -> bool:
    """Whether the brackets, rather than the lines, tell the tubes apart."""
    return _NESTING.search(code) is not None


def as_literal(code: str) -> object:
    """The value in source code with no comments. Any brackets make a list or, with keys, an object."""
    line = 1
    groups = [_Group("", line)]
    for token in _TOKEN.finditer(code):
        group, text = groups[-1], token[0]
        match token.lastgroup:
            case "word":
                group.words.append(text)
            case "quoted":
                group.end_item()
                group.add(_unquoted(text))
            case "key":
                group.start_value()
            case "end":
                group.end_item()
                line += text == "\n"
            case "open":
                if len(groups) > MAX_DEPTH:
                    raise InputError(f"line {line}: the brackets are nested too deeply for a board")
                group.words = []  # a type's or a function's name
                groups.append(_Group(text, line))
            case "close":
                if text != _CLOSERS.get(group.opener):
                    raise InputError(f"line {line}: this {text!r} closes no bracket")
                value = groups.pop().value()
                groups[-1].add(value)
    if len(groups) > 1:
        raise InputError(f"line {groups[-1].line}: this {groups[-1].opener!r} is never closed")
    return groups[0].value()


def _number(digits: str) -> float:
    """Some programs write 4 as 4.0."""
    return int(value) if (value := float(digits)).is_integer() else value


def _unquoted(string: str) -> object:
    with suppress(ValueError):
        return json.loads(f'"{string[1:-1]}"')
    return string[1:-1]


def _scalar(word: str) -> object:
    return json.loads(word) if _JSON_SCALAR.fullmatch(word) else word
