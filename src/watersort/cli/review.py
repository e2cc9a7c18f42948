"""`watersort review`."""

from __future__ import annotations

import json
import sys
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from watersort.batch.job import STDIN, Job
from watersort.batch.summary import Exit
from watersort.batch.writing import Writer
from watersort.cli import options
from watersort.cli.destination import destination_of
from watersort.cli.options import refuse_if
from watersort.cli.terminal import note, say
from watersort.formats.forms import Format
from watersort.pipeline.result import Result
from watersort.puzzle.errors import InputError, Reason, WatersortError
from watersort.puzzle.plan import Status

if TYPE_CHECKING:
    from rich.progress import Progress

    from watersort.pipeline.review import Review


@click.command(epilog="The VIDEO is an MP4, MOV, WebM or GIF.")
@click.argument("video")
@options.as_json
@options.rules
@options.time_limit
@options.output(help="The picture's file (.png) or folder. Default: beside the video.")
@options.no_image
def review(video: str, as_json: bool, output: str | None, no_image: bool, **settings: Any) -> None:
    """List the pours made in a screen recording, and draw the one that lost the level."""
    refuse_if(no_image and output is not None, "--no-image", "it cannot go with -o")
    writer = None if no_image else _writer(video, output)

    from watersort.cli import show
    from watersort.follow.review import NoBoardError, review

    failed, bar = False, _progress_bar()
    task = bar.add_task("Watching", total=1)
    levels = review(video, on_progress=lambda share: bar.update(task, completed=share), **settings)
    try:
        for number in count(1):
            with bar:
                level = next(levels, None)
            if level is None:
                break
            files: dict[str, str] = {}
            try:
                files = _write(level, writer, number) if writer else {}
            except InputError as error:
                note(f"{video}: {error}")
                failed = True
            if as_json:
                written = {key: files.get(key) for key in ("walkthrough_image", "text_board")}
                print(json.dumps(level.to_json(video, files.get("image")) | written), flush=True)
            else:
                _show(level, number, files)
    except WatersortError as error:
        reason = Reason.NO_BOARD if isinstance(error, NoBoardError) else None
        result = Result(video, Status.UNREADABLE if reason else Status.ERROR, str(error), reason=reason)
        if as_json:
            print(json.dumps(result.to_json() | {"lost_at": None}))
        else:
            note(show.verdict(result))
        sys.exit(Exit.FAILED)
    if writer and (removed := writer.remove_outdated()):
        note(f"Removed {removed}, which showed the video's earlier content")
    sys.exit(Exit.FAILED if failed else Exit.FINE)


def _writer(video: str, output: str | None) -> Writer:
    """The first level's picture is NAME.review.png, the next NAME.review.2.png, and so on."""
    refuse_if(output == STDIN, "-o -", "there may be several pictures, so give a file or a folder")
    (job,) = destination_of(output, [video], "review", (Format.PNG,)).assign([Job(video, Path(video))])
    refuse_if(job.problem, "-o", "that is the video")
    return Writer(job)


def _write(level: Review, writer: Writer, number: int) -> dict[str, str]:
    """Write a level's files. Returns their names, by their keys in the JSON line."""
    from watersort.level.stored import level_to_text

    wanted, files = writer.page(number), {}
    if picture := level.picture():
        files["image"] = wanted, picture
    if picture := level.walkthrough_picture():
        files["walkthrough_image"] = wanted.with_suffix(".walkthrough.png"), picture
        files["text_board"] = wanted.with_suffix(".learnt.txt"), level_to_text(level.start).encode()
    return dict(zip(files, map(str, writer.write(files.values())), strict=True))


def _show(level: Review, number: int, files: dict[str, str]) -> None:
    from watersort.cli import show
    from watersort.formats.video import clock

    attempt = level.attempt
    say(*[""] * (number > 1), f"Level {number}, from {clock(level.started)}")
    show.board(level.first, level.level.added)
    for index, (pour, time) in enumerate(zip(attempt.pours, attempt.times, strict=True), 1):
        remark = "  ← this lost the level" * (index == attempt.lost_at)
        tubes = f"{pour.source:>2} → {pour.target:<2}"
        say(f"{index:>4}. {tubes}  {clock(time):>6}  {pour.colour}{remark}")
    say(level.message)
    if level.instead:
        better, image = level.instead.pours[0], files.get("image")
        say(f"Instead: {better.source} → {better.target}" + (f". Image: {image}" if image else ""))
    if "text_board" in files:
        say(f"Every hidden layer was seen. Walkthrough: {files['walkthrough_image']}")
        say(f"Text board: {files['text_board']}")


def _progress_bar() -> Progress:
    """On a terminal only."""
    from rich.console import Console
    from rich.progress import Progress

    hidden = not sys.stderr.isatty()
    return Progress(console=Console(stderr=True), transient=True, disable=hidden)
