"""The options that subcommands share."""

import math
from typing import Annotated, Any

import typer

from watersort import __version__
from watersort.batch.inputs import is_folder
from watersort.puzzle.board import Rules

PLAN, PICTURE, MANY = "The plan", "The picture", "Many inputs"


def flag(*names: str, **settings: Any) -> Any:
    """An option with no value, which typer's help would otherwise show as taking a <bool>."""
    return typer.Option(*names, metavar="", **settings)


def output(help: str, panel: str | None = PICTURE) -> Any:
    return typer.Option("-o", "--output", metavar="PATH", help=help, rich_help_panel=panel)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"watersort {__version__}")
        raise typer.Exit


def a_number(value: float | None) -> float | None:
    """An option's callback. "nan" passes for a float within any range."""
    if value is not None and math.isnan(value):
        raise typer.BadParameter("give a number")
    return value


Version = Annotated[bool, flag("--version", callback=_show_version, is_eager=True, help="Print the version.")]
Names = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT",
        help="A screenshot, a typed board (.txt, .csv, .json, or - for standard input), or a folder.",
        show_default=False,
    ),
]
AsJson = Annotated[bool, flag("--json", help="Print one JSON line for each input, and nothing else.")]
RulesOption = Annotated[
    Rules | None,
    typer.Option(
        case_sensitive=False,
        help="Balls move one at a time; under drain, the bottom run leaves. "
        "Default: what the picture shows; water for a typed board.",
    ),
]
TopFirst = Annotated[bool, flag("--top-first", help="A typed board lists each tube from the top down.")]
TimeLimit = Annotated[
    float,
    typer.Option(min=0, callback=a_number, metavar="SECONDS", help="For each board.", rich_help_panel=PLAN),
]
WholePours = Annotated[
    bool, flag("--whole-pours", help="Never pour a run that does not fit whole.", rich_help_panel=PLAN)
]
NoImage = Annotated[bool, flag("--no-image", help="Write no image.", rich_help_panel=PICTURE)]
Recursive = Annotated[
    bool, flag("-r", "--recursive", help="Look in folders within folders.", rich_help_panel=MANY)
]
Jobs = Annotated[
    int | None,
    typer.Option(
        min=1,
        metavar="N",
        help="Worker processes. Default: the cores, as far as memory allows and the work repays them.",
        rich_help_panel=MANY,
    ),
]


def refuse_if(wrong: object, option: str, reason: str) -> None:
    if wrong:
        raise typer.BadParameter(reason, param_hint=option)


def is_single(names: list[str]) -> bool:
    return len(names) == 1 and not is_folder(names[0])
