"""What is to be done: one job for each input."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from watersort.formats.forms import Format
from watersort.puzzle.errors import InputError

STDIN = "-"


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
    piped: Format | None = None
    """Its image is not written, but comes back in its result, in this format."""
    spare: tuple[Path, ...] = ()
    """Files besides its input that the run reads. They are never removed."""
    force: bool = False
    """Do it even if its image is up to date."""
    thumbnail: bool = False

    def opened(self) -> Path | BytesIO:
        """The input, as the pipeline takes it. Raises InputError if the job has a problem."""
        if self.problem:
            raise InputError(self.problem)
        return BytesIO(self.source) if isinstance(self.source, bytes) else self.source
