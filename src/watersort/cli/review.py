"""`watersort review`."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from watersort.batch.marks import MARK, is_foreign_picture
from watersort.batch.outputs import identities
from watersort.batch.summary import Exit, printable
from watersort.batch.writing import write_whole
from watersort.cli import options, show
from watersort.cli.options import flag, refuse_if
from watersort.cli.terminal import note, say
from watersort.pipeline.result import Result
from watersort.puzzle.errors import InputError, Reason, WatersortError
from watersort.puzzle.plan import Status

if TYPE_CHECKING:
    from watersort.follow.review import Review


def review(
    video: Annotated[
        str, typer.Argument(metavar="VIDEO", help="An MP4, MOV, WebM or GIF.", show_default=False)
    ],
    as_json: Annotated[
        bool, flag("--json", help="Print one JSON line for each level, and nothing else.")
    ] = False,
    rules: options.RulesOption = None,
    time_limit: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="For each search.")] = 10,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="PATH",
            help="The picture's file (.png) or folder. Default: beside the video.",
        ),
    ] = None,
    no_image: Annotated[bool, flag("--no-image", help="Write no picture.")] = False,
) -> None:
    """List the pours made in a screen recording, and draw the one that lost the level."""
    refuse_if(not time_limit >= 0, "--time-limit", "give a number of seconds")
    refuse_if(no_image and output, "--no-image", "it cannot go with -o")
    refuse_if(output and identities([output]) & identities([Path(video)]), "-o", "that is the video")

    from watersort.follow.review import NoBoardError, review

    # Nothing is printed until the end, so that a damaged file gives an error and not half a review.
    lines: list[Callable[[], None]] = []
    failed = False
    try:
        with _progress() as on_progress:
            for number, level in enumerate(
                review(video, rules=rules, time_limit=time_limit, on_progress=on_progress), 1
            ):
                image = None
                try:
                    image = None if no_image else _draw(level, _image_path(Path(video), output, number))
                except InputError as error:
                    note(printable(f"{video}: {error}"))
                    failed = True
                level = level.without_picture()
                shown = partial(print, json.dumps(level.to_json(video, image)))
                lines.append(shown if as_json else partial(_show, level, number, image))
    except WatersortError as error:
        reason = Reason.NO_BOARD if isinstance(error, NoBoardError) else None
        result = Result(video, Status.UNREADABLE if reason else Status.ERROR, str(error), reason=reason)
        if as_json:
            print(json.dumps(result.to_json() | {"lost_at": None}))
        else:
            note(show.verdict(result))
        raise typer.Exit(Exit.FAILED) from None
    for line in lines:
        line()
    raise typer.Exit(Exit.FAILED if failed else Exit.FINE)


def _image_path(video: Path, output: Path | None, number: int) -> Path:
    """NAME.review.png, and NAME.review.2.png for the second level. A user's own picture is passed over."""
    ending = ".png" if number == 1 else f".{number}.png"
    if output and output.suffix.lower() == ".png" and not output.is_dir():
        return output.with_suffix(ending)
    paths = ((output or video.parent) / f"{name}.review{ending}" for name in _names(video))
    return next(path for path in paths if not is_foreign_picture(path))


def _names(video: Path) -> Iterator[str]:
    yield from (video.stem, video.name)
    yield from (f"{video.name}.{number}" for number in count(2))


def _draw(level: Review, path: Path) -> str | None:
    picture = level.picture(comment=MARK)
    if picture:
        write_whole(path, picture)
    return str(path) if picture else None


def _show(level: Review, number: int, image: str | None) -> None:
    from watersort.follow.recording import clock

    attempt = level.attempt
    say(("\n" if number > 1 else "") + f"Level {number}, from {clock(level.started)}")
    show.board(level.first, level.extra_tubes)
    for index, (pour, time) in enumerate(zip(attempt.pours, attempt.times, strict=True), 1):
        remark = "  ← this lost the level" * (index == attempt.lost_at)
        say(
            printable(
                f"{index:>4}. {pour.source:>2} → {pour.target:<2}  {clock(time):>6}  {pour.colour}{remark}"
            )
        )
    say(level.message)
    if level.instead:
        better = level.instead.pours[0]
        say(f"Instead: {better.source} → {better.target}" + (f". Image: {printable(image)}" if image else ""))


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A bar, on a terminal only."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Watching", total=1)
        yield lambda share: bar.update(task, completed=share)
