"""`watersort solve`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from watersort.batch.inputs import is_folder
from watersort.batch.job import STDIN
from watersort.cli import options
from watersort.cli.options import MANY, PICTURE, PLAN, flag, refuse_if
from watersort.cli.running import Run
from watersort.cli.terminal import ending_on_error
from watersort.cli.typed import board_text
from watersort.pipeline.steps import Settings
from watersort.puzzle.counts import MAX_CAPACITY


def solve(
    names: options.Names,
    as_json: options.AsJson = False,
    rules: options.RulesOption = None,
    top_first: options.TopFirst = False,
    board: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Plan for this corrected text board, and draw on the screenshot."),
    ] = None,
    ask: Annotated[bool, flag("--ask", help="Guide you through hidden layers, asking what appears.")] = False,
    time_limit: options.TimeLimit = 10,
    whole_pours: options.WholePours = False,
    extra_tubes: Annotated[
        int, typer.Option(min=0, metavar="N", help="Plan with N more empty tubes.", rich_help_panel=PLAN)
    ] = 0,
    extra_capacity: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_CAPACITY,
            metavar="UNITS",
            help="Plan with an extra tube of this size. Default: the size of the largest.",
            rich_help_panel=PLAN,
        ),
    ] = None,
    hint: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Show only the first N pours.", rich_help_panel=PLAN),
    ] = None,
    output: options.Output = None,
    no_image: options.NoImage = False,
    gif: Annotated[
        bool, flag("--gif", help="Also write an animation, one pour a frame.", rich_help_panel=PICTURE)
    ] = False,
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
            correction = board_text(board, top_first)
        destination = destination and replace(destination, spare=(Path(board),))
    settings = Settings(
        solve=True,
        rules=rules,
        top_first=top_first,
        time_limit=time_limit,
        whole_pours=whole_pours,
        extra_tubes=extra_tubes or int(bool(extra_capacity)),
        extra_capacity=extra_capacity,
        hint=hint,
        gif=gif,
        correction=correction,
    )
    run = Run(names, settings, destination, as_json, recursive, jobs, force, report, watch)
    if ask:
        from watersort.cli.ask import guide_through

        guide_through(run.gather()[0], settings)
    elif watch:
        run.watching()
    else:
        run.once()
