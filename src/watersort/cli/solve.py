"""`watersort solve`."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click
from click import IntRange, option

from watersort.batch.corrections import corrected, with_correction
from watersort.batch.inputs import is_folder
from watersort.batch.job import STDIN, Job
from watersort.batch.outputs import Destination
from watersort.cli import options
from watersort.cli.destination import destination_of
from watersort.cli.options import flag, one_of, refuse_if
from watersort.cli.running import Run
from watersort.cli.terminal import standard_input
from watersort.formats.forms import MAX_SPEED, MIN_SPEED, STILL_FORMATS, Format, Layout
from watersort.pipeline.reading import checked_text
from watersort.pipeline.steps import Settings
from watersort.puzzle.limits import MAX_CAPACITY

CONFLICTS = {
    "--no-image": ("-o", "--format", "--gif"),
    "--ask": ("--json", "--report", "--hint"),
    "--sequence": ("--ask", "--watch", "--board", "--report"),
    "-o -": ("--json", "--gif", "--ask"),
}


@click.command(epilog=options.INPUTS)
@options.names
@options.as_json
@options.rules
@options.top_first
@option("--board", metavar="FILE", help="Plan for this corrected text board, and draw on the screenshot.")
@option(
    "--since",
    metavar="START",
    help="The level's earlier screenshot, board or sheet: go on with its plan, or say what to undo.",
)
@flag("--sequence", help="The inputs are captures of one level, in order: give one result.")
@flag("--ask", help="Guide you through hidden layers and covered tubes.")
@options.time_limit
@options.whole_pours
@option("--extra-tubes", type=IntRange(0), default=0, metavar="N", help="Plan with N more empty tubes.")
@option(
    "--extra-capacity",
    type=IntRange(1, MAX_CAPACITY),
    metavar="UNITS",
    help="Plan with an extra tube of this size. Default: the size of the largest.",
)
@option("--hint", type=IntRange(0), metavar="N", help="Show only the first N pours.")
@options.output(
    help="A folder, or for one input a .png, .jpg, .webp, .pdf, .html, .gif or .mp4 file, "
    "or - for standard output. Default: beside the input."
)
@option("--format", type=one_of(Format), help="Where -o names no file. Default: png.")
@option(
    "--layout",
    type=one_of(Layout),
    default="strip",
    help="One tall picture, one compact picture for a chat, or several of a phone's shape.",
)
@option(
    "--speed",
    type=options.Number(MIN_SPEED, MAX_SPEED),
    default=1,
    metavar="X",
    help="Of an animation: 2 is twice as fast.",
)
@option("--title", default="", metavar="TEXT", help="Heads the report, or else each picture.")
@flag("--name-titles", help="Head each picture with its file's name.")
@options.no_image
@flag("--gif", help="Also write an animation, one pour a frame.")
@options.recursive
@options.jobs
@option("--report", type=Path, metavar="FILE.html", help="Write a gallery, and a CSV table.")
@flag("--force", help="Do again what is up to date.")
@flag("--watch", help="Go on, and solve each capture that lands.")
def solve(names: Sequence[str], **given: Any) -> None:
    """Plan the fewest pours, print them, and draw them in NAME.solved.png."""
    _check_usage(names, given)
    destination = None if given["no_image"] else _destination(names, given)
    board, since, ask = given["board"], given.pop("since"), given["ask"]
    given["extra_tubes"] = given["extra_tubes"] or int(bool(given["extra_capacity"]))
    given["gif"] = given["gif"] and not (destination and destination.format is Format.GIF)
    settings = Settings(solve=True, **_fields_of(Settings, given))
    run = Run(names, settings, destination, **_fields_of(Run, given))
    run.protected = tuple(Path(name) for name in (board, since) if name)
    # What a dialogue learns cannot be had again, so not even another dialogue replaces its picture.
    run.extras = f"ask {os.urandom(8).hex()}" if ask else "since" * bool(since) + "sequence" * run.sequence
    if board is not None:
        with run.exit_if_unreadable(board):
            run.settings = replace(
                settings, correction=checked_text(_job(board).opened(), settings.top_first)
            )
    if since is not None:
        from watersort.pipeline.earlier import earlier_level

        with run.exit_if_unreadable(since):
            start = with_correction(_job(since))
            earlier = earlier_level(start.opened(), corrected(start, settings))
            run.settings = replace(run.settings, since=earlier)
    if ask:
        from watersort.cli.ask import guide_through

        job, *more_levels = run.gather()
        refuse_if(more_levels, "--ask", "it guides through one level, and this is a pack")
        with run.exit_if_unreadable(job.name):
            run.settings = corrected(job, run.settings)
        guide_through(job, run.settings)
    elif run.watch:
        run.watching()
    else:
        run.once()


def _check_usage(names: Sequence[str], given: dict[str, Any]) -> None:
    used = {f"--{name.replace('_', '-')}": value for name, value in given.items()}
    used |= {"--json": given["as_json"], "--hint": given["hint"] is not None}
    used |= {"-o": given["output"] is not None, "-o -": given["output"] == STDIN}
    for name, others in CONFLICTS.items():
        for other in others:
            refuse_if(used[name] and used[other], name, f"it cannot go with {other}")
    for name in "--board", "--ask":
        refuse_if(used[name] and not options.is_single(names), name, "give only one input")
    for name in "--board", "--since":
        refuse_if(used[name] == "", name, "give the name of a file")
    sources, report = [*names, given["board"], given["since"]], given["report"]
    refuse_if(sources.count(STDIN) > 1, "-", "standard input cannot be read twice")
    refuse_if(given["watch"] and not all(map(is_folder, names)), "--watch", "give only folders that exist")
    refuse_if(report and report.suffix.lower() not in (".html", ".htm"), "--report", "give a .html name")


def _destination(names: Sequence[str], given: dict[str, Any]) -> Destination:
    found = destination_of(
        given["output"], names, "solved", tuple(Format), given["format"], given["sequence"]
    )
    is_several = given["layout"] is Layout.PAGES and found.format in STILL_FORMATS
    advice = "standard output holds one file, and pages are several; add --format pdf"
    refuse_if(found.piped and is_several, "-o -", advice)
    if given["report"] and found.file:
        is_same = os.path.realpath(given["report"]) == os.path.realpath(found.file)
        refuse_if(is_same, "--report", "-o has that name too")
    return found


def _job(name: str) -> Job:
    return Job(name, standard_input() if name == STDIN else Path(name))


def _fields_of(shape: type[Settings | Run], given: dict[str, Any]) -> dict[str, Any]:
    """The options that are fields of this class."""
    return {field.name: given[field.name] for field in fields(shape) if field.name in given}
