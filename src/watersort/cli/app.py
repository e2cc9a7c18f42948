"""The subcommands, put together."""

import os
import shlex
import sys
from typing import Any

import click

from watersort import __version__
from watersort.batch.summary import Exit, printable
from watersort.cli import play, read, review, serve, solve


class Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and os.path.lexists(args[0]):
            ctx.fail(printable(f"A command comes first, such as: watersort solve {shlex.join(args)}"))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:  # click would end with status 1
            sys.exit(Exit.INTERRUPTED)


@click.group(
    cls=Commands,
    commands=[solve.solve, read.read, serve.serve, review.review, play.play],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(__version__, message="watersort %(version)s")
def app() -> None:
    """Read a screenshot of a Water Sort level, and draw the fewest pours that finish it."""
