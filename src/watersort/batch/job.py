"""What is to be done: the options of a run, and one job for each input."""

from dataclasses import dataclass
from pathlib import Path

from watersort.puzzle.board import Rules
from watersort.puzzle.errors import InputError

STDIN = "-"


@dataclass(frozen=True)
class Settings:
    """The options that change what a job gives. An output made under other settings is not up to date."""

    solve: bool
    """False to only read."""
    rules: Rules | None = None
    time_limit: float = 10
    whole_pours: bool = False
    extra_tubes: int = 0
    hint: int | None = None
    gif: bool = False
    correction: str | None = None
    """A text board that replaces the one in the picture."""


@dataclass(frozen=True)
class Job:
    name: str
    """The path as the user gave it."""
    source: Path | bytes
    """The bytes are standard input's."""
    mirror: Path = Path()
    """Where its image goes inside an output folder."""
    problem: str | None = None
    """Why it cannot be done, if that is known before it starts."""
    image: Path | None = None
    force: bool = False
    """Do it even if its image is up to date."""
    thumbnail: bool = False
    scratch: str = ""
    """The name under which its outputs are written, beside `image`, until they are whole."""

    def check(self) -> None:
        if self.problem:
            raise InputError(self.problem)
