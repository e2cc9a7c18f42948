"""`watersort read`."""

from typing import Annotated

from watersort.cli import options
from watersort.cli.running import Run
from watersort.pipeline.steps import Settings


def read(
    names: options.Names,
    as_json: options.AsJson = False,
    rules: options.RulesOption = None,
    debug: Annotated[
        bool,
        options.flag(
            "--debug",
            help="Write NAME.debug.png, a picture of what was found. For a refusal, print the best guess.",
        ),
    ] = False,
    output: options.Output = None,
    recursive: options.Recursive = False,
    jobs: options.Jobs = None,
) -> None:
    """Print the board as text, to check it or to edit it."""
    options.refuse_if(output is not None and not debug, "-o", "only --debug writes an image")
    destination = options.destination(output, names, ".debug.png") if debug else None
    Run(names, Settings(solve=False, rules=rules), destination, as_json, recursive, jobs).once()
