"""The words on a picture, as plain text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from watersort.formats.names import Rgb
from watersort.puzzle.board import Board
from watersort.puzzle.english import join_words
from watersort.puzzle.wording import key_words


class Notice(NamedTuple):
    heading: str
    sentences: list[str]
    tone: Rgb
    title: str = ""
    """The user's own, above the heading."""


def key_sentences(board: Board) -> list[str]:
    """What the signs on the tubes mean. Tubes with the same keys share a sentence."""
    tubes = defaultdict(list)
    for number, tube in enumerate(board.tubes, 1):
        in_force = (
            replace(tube, opens_with=None, opens_after=0, opens_beside=()) if board.is_open(number) else tube
        )
        if in_force.keys:
            tubes[", ".join(key_words(in_force))].append(number)
    return [f"{tubes_named(numbers).capitalize()}: {keys}." for keys, numbers in tubes.items()]


def tubes_named(numbers: Sequence[int]) -> str:
    return f"tube{'s' * (len(numbers) > 1)} {join_words([*map(str, numbers)])}"


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:] + "." * message[-1:].isalnum()
