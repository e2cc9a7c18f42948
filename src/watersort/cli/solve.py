"""`watersort solve`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from watersort.batch.inputs import is_folder
from watersort.batch.job import STDIN
from watersort.cli import options
from watersort.cli.options import MANY, flag, refuse_if
from watersort.cli.running import Run
from watersort.cli.terminal import ending_on_error
from watersort.cli.typed import board_text
from watersort.pipeline.steps import Settings

PLAN = "The plan"


def solve(
    names: options.Names,
    as_json: options.AsJson = False,
    rules: options.RulesOption = None,
    board: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Plan for this corrected text board, and draw on the screenshot."),
    ] = None,
    ask: Annotated[bool, flag("--ask", help="Guide you through hidden layers, asking what appears.")] = False,
    time_limit: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="For each board.", rich_help_panel=PLAN)
    ] = 10,
    whole_pours: Annotated[
        bool,
        flag("--whole-pours", help="Never pour a run that does not fit whole.", rich_help_panel=PLAN),
    ] = False,
    extra_tubes: Annotated[
        int, typer.Option(min=0, metavar="N", help="Plan with N more empty tubes.", rich_help_panel=PLAN)
    ] = 0,
    hint: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Show only the first N pours.", rich_help_panel=PLAN),
    ] = None,
    output: options.Output = None,
    no_image: Annotated[bool, flag("--no-image", help="Write no image.")] = False,
    gif: Annotated[bool, flag("--gif", help="Also write an animation, one pour a frame.")] = False,
    recursive: options.Recursive = False,
    jobs: options.Jobs = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a page of verdicts and links.", rich_help_panel=MANY),
    ] = None,
    force: Annotated[
        bool, flag("--force", help="Do again what is up to date.", rich_help_panel=MANY)
    ] = False,
    watch: Annotated[
        bool, flag("--watch", help="Go on, and solve each capture that lands.", rich_help_panel=MANY)
    ] = False,
) -> None:
    """Plan the fewest pours, print them, and draw them in NAME.solved.png."""
    single = options.is_single(names)
    refuse_if(math.isnan(time_limit), "--time-limit", "give a number of seconds")
    refuse_if(no_image and (gif or output is not None), "--no-image", "it cannot go with -o or --gif")
    refuse_if(board is not None and not single, "--board", "it corrects one screenshot, so give only one")
    refuse_if(board == STDIN and STDIN in names, "--board", "standard input cannot be read twice")
    refuse_if(watch and not all(map(is_folder, names)), "--watch", "give only folders that exist")
    refuse_if(report and report.suffix.lower() not in (".html", ".htm"), "--report", "give a .html name")
    refuse_if(ask and not single, "--ask", "it guides through one level, so give only one")
    refuse_if(
        ask and (as_json or report or hint is not None),
        "--ask",
        "it cannot go with --json, --report or --hint",
    )
    refuse_if(output == STDIN and (as_json or gif or ask), "-o -", "it cannot go with --json, --gif or --ask")

    destination = None if no_image else replace(options.destination(output, names, ".solved.png"), gif=gif)
    correction = None
    if board is not None:
        with ending_on_error(board):
            correction = board_text(board)
        destination = destination and replace(destination, spare=(Path(board),))
    settings = Settings(True, rules, time_limit, whole_pours, extra_tubes, hint, gif, correction)
    run = Run(names, settings, destination, as_json, recursive, jobs, force, report, watch)
    if ask:
        from watersort.cli.ask import guide_through

        guide_through(run.gather()[0], settings)
    elif watch:
        run.watching()
    else:
        run.once()
