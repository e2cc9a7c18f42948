"""The `watersort` command: one module a subcommand, each a thin caller of the library."""

import io
import os
import sys

import typer

from watersort.batch.pool import limit_threads
from watersort.batch.summary import Exit
from watersort.cli import interrupts, read, serve, solve
from watersort.cli.options import Version
from watersort.files import system_reason

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (solve.solve, read.read, serve.serve):
    app.command()(command)


@app.callback()
def watersort(version: Version = False) -> None:
    """Read a screenshot of a Water Sort level, and draw the fewest pours that finish it."""


def main() -> None:
    limit_threads()
    interrupts.install()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # `read > board.txt` must give a text board, whatever the system's own encoding.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="watersort")
    except KeyboardInterrupt:  # before typer is ready to catch it
        sys.exit(Exit.INTERRUPTED)
    except OSError as error:  # such as standard output on a full disk; a file's errors are in its result
        print(f"watersort: stopped: {system_reason(error)}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit fails again
        sys.exit(Exit.FAILED)
