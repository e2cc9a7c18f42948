"""The options that subcommands share."""

import math
from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import Any

import click
from click import option

from watersort.batch.inputs import is_folder
from watersort.puzzle.board import Rules

INPUTS = "An INPUT is a screenshot, a typed board (.txt, .csv, .json, or - for standard input), or a folder."


class Number(click.FloatRange):
    """Refuses "nan", which passes for a float within any range."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("give a number", param, ctx)
        return number


def one_of(choices: type[StrEnum]) -> click.Choice[StrEnum]:
    return click.Choice(list(choices), case_sensitive=False)


flag = partial(option, is_flag=True)
output = partial(option, "-o", "--output", metavar="PATH")

names = click.argument("names", metavar="INPUT...", nargs=-1, required=True)
as_json = flag("--json", "as_json", help="Print one JSON line for each result, and nothing else.")
rules = option(
    "--rules",
    type=one_of(Rules),
    help="Balls move one at a time; under drain, the bottom run leaves. "
    "Default: what the picture shows; water for a typed board.",
)
top_first = flag("--top-first", help="A typed board lists each tube from the top down.")
time_limit = option("--time-limit", type=Number(0), default=10, metavar="SECONDS", help="For each board.")
whole_pours = flag("--whole-pours", help="Never pour a run that does not fit whole.")
no_image = flag("--no-image", help="Write no image.")
recursive = flag("-r", "--recursive", help="Look in folders within folders.")
jobs = option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Worker processes. Default: the cores, as far as memory allows and the work repays them.",
)


def refuse_if(wrong: object, option: str, reason: str) -> None:
    if wrong:
        raise click.BadParameter(reason, param_hint=option)


def is_single(names: Sequence[str]) -> bool:
    return len(names) == 1 and not is_folder(names[0])
