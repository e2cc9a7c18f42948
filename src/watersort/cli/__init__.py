"""The `watersort` command."""

import json
from typing import Annotated

import typer

import watersort
from watersort.board import Rules
from watersort.serial import board_to_json, pour_to_json

app = typer.Typer(add_completion=False)
JsonFlag = Annotated[bool, typer.Option("--json")]


def _line(name: str, rules: Rules | None, time_limit: float | None) -> None:
    line = dict.fromkeys(("input", "status", "message", "board", "moves", "shortest", "image"), None) | {
        "input": name
    }
    try:
        board = watersort.read(name, rules=rules).board
        line |= {"status": "read", "board": board_to_json(board)}
        if time_limit is not None:
            plan = watersort.solve(board, time_limit=time_limit)
            line |= {"status": plan.status, "message": plan.message, "shortest": plan.shortest}
            line |= {"moves": [pour_to_json(pour) for pour in plan.pours]}
    except watersort.WatersortError as error:
        line |= {
            "status": "unreadable" if isinstance(error, watersort.UnreadableError) else "error",
            "message": str(error),
        }
    print(json.dumps(line))


@app.command()
def read(inputs: list[str], as_json: JsonFlag = False, rules: Rules | None = None, jobs: int = 1) -> None:
    for name in inputs:
        _line(name, rules, None)


@app.command()
def solve(
    inputs: list[str],
    as_json: JsonFlag = False,
    rules: Rules | None = None,
    jobs: int = 1,
    image: bool = True,
    time_limit: float = 10,
) -> None:
    for name in inputs:
        _line(name, rules, time_limit)


def main() -> None:
    app()
