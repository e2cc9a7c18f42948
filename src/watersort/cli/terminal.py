"""Results go to standard output. Remarks, questions and progress go to standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

import typer

from watersort.batch.summary import Exit, printable
from watersort.puzzle.errors import WatersortError

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text


@cache
def _console(stderr: bool) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(line: Text | str = "") -> None:
    _console(False).print(line)


def note(line: Text | str = "") -> None:
    _console(True).print(line)


def prompt(question: str) -> str | None:
    """The line that is typed, or None at the end of the input."""
    print(question, end="", file=sys.stderr, flush=True)
    line = sys.stdin.buffer.readline() if sys.stdin else b""
    if not line or not sys.stdin.isatty():  # nothing has echoed the end of the line
        print(file=sys.stderr)
    return line.decode(sys.stdin.encoding, "replace").strip() if line else None


@contextmanager
def progress(total: int) -> Iterator[Callable[[Callable[[], None]], None]]:
    """A bar, on a terminal only. Each step is made by passing it what prints that step's lines."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda show: show()
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(
        *columns,
        console=_console(True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("", total=total)

    def step(show: Callable[[], None]) -> None:
        bar.stop()  # standard output may be the same terminal
        show()
        bar.advance(task)
        bar.start()

    with bar:
        yield step


@contextmanager
def ending_on_error(name: str = "watersort") -> Iterator[None]:
    try:
        yield
    except WatersortError as error:
        note(printable(f"{name}: {error}"))
        raise typer.Exit(Exit.FAILED) from None
