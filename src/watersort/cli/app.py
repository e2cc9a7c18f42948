"""The subcommands, put together."""

import typer

from watersort.cli import play, read, review, serve, solve
from watersort.cli.options import Version

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (solve.solve, read.read, serve.serve, review.review, play.play):
    app.command()(command)


@app.callback()
def watersort(version: Version = False) -> None:
    """Read a screenshot of a Water Sort level, and draw the fewest pours that finish it."""
