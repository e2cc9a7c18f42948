"""Results go to standard output. Remarks, questions and progress go to standard error."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import count, takewhile
from typing import TYPE_CHECKING, TypeVar

from watersort.batch.summary import Exit, printable
from watersort.pipeline.reading import read_stream
from watersort.puzzle.errors import WatersortError

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

T = TypeVar("T")

HOW_TO_TYPE = """Type one line a tube, bottom first, such as: red blue red 0
0 is an empty cell and ? a hidden one. A blank line ends the board."""


@cache
def _console(stderr: bool) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(*lines: Text | str, stderr: bool = False) -> None:
    """A string is always one line of plain text, whatever a file or a colour is called."""
    for line in lines or [""]:
        if isinstance(line, str):
            print(printable(line), file=sys.stderr if stderr else sys.stdout, flush=True)
        else:
            _console(stderr).print(line)


def note(*lines: Text | str) -> None:
    say(*lines, stderr=True)


def prompt(question: str) -> str | None:
    """The line that is typed, or None at the end of the input."""
    line = b""
    with suppress(OSError):  # the terminal has been closed
        print(question, end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline() if sys.stdin else b""
        if not line or not sys.stdin.isatty():  # nothing has echoed the end of the line
            print(file=sys.stderr)
    return line.decode(sys.stdin.encoding, "replace").strip() if line else None


def standard_input() -> bytes:
    """All of it, up to a byte past the limit for its kind. At a terminal: the tubes, up to a blank line."""
    if sys.stdin is None:
        return b""
    if not sys.stdin.isatty():
        return read_stream(sys.stdin.buffer)
    note(*HOW_TO_TYPE.splitlines())
    lines = takewhile(bool, (prompt(f"tube {number}: ") or "" for number in count(1)))
    return "\n".join(lines).encode()


def with_progress(results: Generator[T, None, None], total: int) -> Generator[T, None, None]:
    """The results, with a bar while the next is awaited, on a terminal only."""
    if total < 2 or not sys.stderr.isatty():
        return (yield from results)
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with (
        closing(results),
        Progress(*columns, console=_console(True), transient=True, auto_refresh=False) as bar,
    ):
        task = bar.add_task("", total=total)
        for result in results:
            bar.stop()  # standard output may be the same terminal
            yield result
            bar.advance(task)
            bar.start()


@contextmanager
def ending_on_error(name: str = "watersort") -> Iterator[None]:
    try:
        yield
    except WatersortError as error:
        note(f"{name}: {error}")
        sys.exit(Exit.FAILED)
