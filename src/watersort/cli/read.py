"""`watersort read`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from watersort.batch.inputs import is_folder
from watersort.cli import options
from watersort.cli.destination import destination_of
from watersort.cli.running import Run
from watersort.formats.forms import STILL_FORMATS
from watersort.pipeline.steps import Settings


@click.command(epilog=options.INPUTS)
@options.names
@options.as_json
@options.rules
@options.top_first
@options.flag(
    "--debug", help="Write NAME.debug.png, a picture of what was found. For a refusal, print the best guess."
)
@options.output(help="A .txt or .json file for the board; or, with --debug, the image's file or folder.")
@options.recursive
@options.jobs
def read(names: Sequence[str], debug: bool, output: str | None, **given: Any) -> None:
    """Print the board as text, to check it or to edit it."""
    board_file = None
    if output and Path(output).suffix.lower() in (".txt", ".json") and not is_folder(output):
        options.refuse_if(not options.is_single(names), "-o", "a file holds one board, so give one input")
        board_file, output = Path(output), None
    is_image = output not in (None, "-")
    options.refuse_if(is_image and not debug, "-o", "give a .txt or .json name; an image needs --debug")
    options.refuse_if(debug and output == "-" and given["as_json"], "-o -", "it cannot go with --json")
    destination = destination_of(output, names, "debug", STILL_FORMATS) if debug else None
    settings = Settings(rules=given.pop("rules"), top_first=given.pop("top_first"))
    Run(names, settings, destination, board_file=board_file, **given).once()
