"""`watersort play`."""

import re
import sys
from typing import Any

import click
from click import option

from watersort.batch.summary import Exit
from watersort.cli import options
from watersort.cli.terminal import ending_on_error, note, say


@click.command()
@option("--serial", metavar="S", help="The phone, if several are connected.")
@option("--restart-at", metavar="X,Y", help="The game's restart button, in pixels. Default: you restart.")
@option("--levels", type=click.IntRange(1), default=1, metavar="N", help="Go on when the next level appears.")
@options.rules
@options.whole_pours
@options.time_limit
@option(
    "--wait",
    type=options.Number(1),
    default=60,
    metavar="SECONDS",
    help="For an advert to end, a level to appear, or you to restart.",
)
def play(serial: str | None, restart_at: str | None, levels: int, **settings: Any) -> None:
    """Play the level on an Android phone, through the adb program on the PATH."""
    point = re.fullmatch(r"\s*([0-9]{1,5})\s*,\s*([0-9]{1,5})\s*", restart_at or "")
    is_faulty = restart_at is not None and not point
    options.refuse_if(is_faulty, "--restart-at", "give two whole numbers, such as 540,180")

    from watersort.follow.autoplay import Autoplay, NotWonError
    from watersort.follow.phone import Phone

    with ending_on_error():
        button = (int(point[1]), int(point[2])) if point else None
        player = Autoplay(Phone(serial), say, restart_at=button, **settings)
        try:
            for number in range(1, levels + 1):
                player.play_level()
                say("won" if levels == 1 else f"won level {number} of {levels}")
        except NotWonError as error:
            note(f"watersort: {error}")
            sys.exit(Exit.NO_PLAN)
