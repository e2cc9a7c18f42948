"""The subcommands, put together."""

import os
import shlex
from typing import Any

import typer
from typer.core import TyperGroup

from watersort.batch.summary import printable
from watersort.cli import play, read, review, serve, solve
from watersort.cli.options import Version


class Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands and os.path.lexists(args[0]):
            ctx.fail(printable(f"A command comes first, such as: watersort solve {shlex.join(args)}"))
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=Commands,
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
