"""The `watersort` command: one module a subcommand, each a thin caller of the library."""

import io
import signal
import sys

import typer

from watersort.batch.pool import limit_threads
from watersort.cli.options import Version
from watersort.cli.read import read
from watersort.cli.serve import serve
from watersort.cli.solve import solve

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (solve, read, serve):
    app.command()(command)


@app.callback()
def watersort(version: Version = False) -> None:
    """Read a screenshot of a Water Sort level, and draw the fewest pours that finish it."""


def main() -> None:
    limit_threads()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too leaves no worker or half file
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # `read > board.txt` must be a text board on every system
    app(prog_name="watersort")
