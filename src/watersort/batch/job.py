"""What is to be done for one input, and what came of it."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from watersort.formats.forms import Format
from watersort.pipeline.result import Result
from watersort.puzzle.errors import InputError
from watersort.puzzle.schema import Json

STDIN = "-"


@dataclass(frozen=True)
class Job:
    name: str
    """The path as the user gave it."""
    source: Path | bytes
    """The bytes are standard input's, or those of one level of a pack."""
    mirror: Path = Path()
    """The subfolder for its image inside an output folder, which mirrors the inputs' tree."""
    level: int | None = None
    """Its number in a pack."""
    problem: str | None = None
    """Why it cannot be done, if that is known before it starts."""
    correction: Path | None = None
    """The text board that is named like this capture."""
    captures: tuple["Job", ...] = ()
    """For a sequence: all captures of the level. The outcome is that of the one that is drawn on."""
    extras: str = ""
    """Names what its picture is drawn from besides the input, such as a correction."""
    image: Path | None = None
    image_is_named: bool = False
    """The user chose that name, so any file there is replaced."""
    piped: Format | None = None
    """Its image is not written, but comes back in its outcome, in this format."""
    protected: tuple[Path, ...] = ()
    """Files besides its input that the run reads. They are never replaced."""
    force: bool = False
    """Do it even if its image is up to date."""
    title: str = ""
    gallery: Path | None = None
    """The page that will show it."""

    @property
    def path(self) -> Path:
        """The file that its outputs are named after."""
        return Path("stdin" if self.name == STDIN else self.name)

    @property
    def level_words(self) -> str:
        """What follows the file's name in a message, such as ", level 7"."""
        return f", level {self.level}" if self.level else ""

    def opened(self) -> Path | BytesIO:
        """The input, as the pipeline takes it. Raises InputError if the job has a problem."""
        if self.problem:
            raise InputError(self.problem)
        return BytesIO(self.source) if isinstance(self.source, bytes) else self.source


@dataclass(frozen=True)
class Card:
    """What a gallery shows of one input. It holds no path from outside the gallery's folder."""

    message: str
    thumbnail: Path | None = None
    pictures: tuple[Path, ...] = ()
    """The plan's files, or a refusal's numbered picture."""
    gif: Path | None = None
    tubes: int | None = None
    pours: int | None = None
    shortest: bool | None = None
    position: str | None = None
    """The same for all captures of one position."""


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: Result
    images: tuple[Path, ...] = ()
    """The files of its picture; most take one."""
    gif: Path | None = None
    walkthrough: Path | None = None
    """The whole plan's picture, once a hidden level is fully known. `learnt` is its text board."""
    learnt: Path | None = None
    piped: bytes | None = None
    skipped: bool = False
    """The picture was up to date, and the result is the one stored in it."""
    removed: Path | None = None
    """The picture of the input's earlier content, now that it gets none."""
    leftovers: tuple[Path, ...] = ()
    """Further pages of an earlier picture, which are no part of this one."""
    card: Card | None = None

    @property
    def label(self) -> str:
        return self.job.name + self.job.level_words

    def to_json(self) -> Json:
        images = list(map(str, self.images))
        return self.result.to_json() | {
            "image": images[0] if images else None,
            "images": images or None,
            "gif": self.gif and str(self.gif),
            "walkthrough_image": self.walkthrough and str(self.walkthrough),
            "text_board": self.learnt and str(self.learnt),
            "skipped": self.skipped,
            "level": self.job.level,
            "correction": self.job.correction and str(self.job.correction),
            "removed": self.removed and str(self.removed),
        }
