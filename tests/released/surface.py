"""Describe what watersort offers to programs, as JSON values.

`surface.json` is this description of release 0.1.0. With that release first on the PYTHONPATH,
`python -m tests.released.surface` writes it. It is never written from a later version.
"""

import inspect
import json
import re
import shutil
from contextlib import chdir
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import typer
from PIL import Image

import watersort
from tests.commands import lines, started
from watersort.cli.app import app

HERE = Path(__file__).parent
STORED = HERE / "stored"
SHOT = HERE.parents[1] / "fixtures/level.png"
# Objects whose keys are colour names, not part of the format.
BY_COLOUR = ("colours", "liquids", "counts")


def shape(value, key=None):
    """A JSON value with its types in place of its contents. A list is described by its first item."""
    if isinstance(value, dict):
        if key in BY_COLOUR:
            return {"*": shape(next(iter(value.values()), None))}
        return {
            key: item if key in ("status", "version") else shape(item, key) for key, item in value.items()
        }
    if isinstance(value, list):
        return {"[]": shape(value[0]) if value else None}
    return None if value is None else {int: "number", float: "number"}.get(type(value), type(value).__name__)


def parameters(function):
    found = {}
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        default = parameter.default
        found[parameter.name] = {
            "position": None if parameter.kind is parameter.KEYWORD_ONLY else position,
            "default": None if default is parameter.empty else repr(default),
        }
    return found


def library():
    return {name: _described(getattr(watersort, name)) for name in watersort.__all__}


def _described(value):
    if inspect.isfunction(value):
        return {"parameters": parameters(value)}
    if not inspect.isclass(value):
        return {"value": value}
    if issubclass(value, Enum):
        return {"members": {member.name: member.value for member in value}}
    members = {
        name: {"parameters": parameters(member)} if inspect.isroutine(member) else {}
        for name, member in inspect.getmembers(value)
        if name in vars(value) and not name.startswith("_")
    }
    bases = {base.__name__: True for base in value.__mro__}
    # A guide is made by `start`, and a plain exception has no signature.
    if value is watersort.Guide or (issubclass(value, Exception) and "__init__" not in vars(value)):
        return {"bases": bases, "members": members}
    return {"bases": bases, "members": members, "parameters": parameters(value)}


def flags():
    group = typer.main.get_command(app)
    return {
        name: {
            spelling: {"takes_value": not option.is_flag, "default": option.default}
            for option in command.params
            for spelling in option.opts
            if spelling.startswith("-")
        }
        for name, command in {"": group, **group.commands}.items()
    }


def json_lines():
    with TemporaryDirectory() as folder, chdir(folder):
        for source in (SHOT, *STORED.glob("*.txt")):
            shutil.copy(source, folder)
        Image.new("RGB", (300, 500), "navy").save("blank.png")
        names = "level.png", "balls.txt", "hidden.txt", "stuck.txt", "blank.png", "missing.png"
        found = {
            f"{command} {line['input']}": shape(line)
            for command in ("solve", "read")
            for line in lines(command, *names, "--jobs", 1)
        }
        return found | {"solve --gif": shape(lines("solve", "balls.txt", "--gif")[0])}


def stamp_in(sheet):
    with Image.open(sheet) as picture:
        return json.loads(picture.info["Drawn by watersort"])


def routes():
    with started("serve", "--port", 0, "--no-browser") as server:
        url = re.search(r"http://\S+", server.stdout.readline())[0]
        with httpx.Client(base_url=f"{url}api/", timeout=60, trust_env=False) as client:
            return _replies(client)


def _replies(client):
    def post(route, **body):
        return client.post(route, json=body)

    def typed(name):
        return client.post(
            "read", content=(STORED / name).read_bytes(), headers={"content-type": "text/plain"}
        )

    read = client.post("read", content=SHOT.read_bytes())
    reading, hidden = read.json()["reading"], typed("hidden.txt").json()["reading"]["board"]
    board, background = reading["board"], reading["background"]
    solved = post("solve", board=board, whole_pours=False, extra_tubes=0, background=background)
    guided = post("solve", board=hidden)
    replies = {
        "setup": client.get("setup"),
        "read": read,
        "read text": typed("balls.txt"),
        "read no picture": client.post("read", content=b"nothing"),
        "check": post("check", board=board),
        "solve": solved,
        "solve hidden": guided,
        "solve dead end": post("solve", board=typed("dead-end.txt").json()["reading"]["board"]),
        "guide": post("guide", state=guided.json()["guide"]["state"], report={"kind": "restart"}),
        "sheet": post("sheet", plan=solved.json(), reading=reading, hint=1),
        "sheet of a stored plan": post("sheet", plan=json.loads((STORED / "page-plan.json").read_text())),
        "text": post("text", board=board),
    }
    return {
        name: {
            "code": reply.status_code,
            "type": (kind := reply.headers["content-type"].partition(";")[0]),
            "body": shape(reply.json()) if kind == "application/json" else None,
        }
        for name, reply in replies.items()
    }


PARTS = {part.__name__: part for part in (library, flags, json_lines, routes)}

if __name__ == "__main__":
    (HERE / "surface.json").write_text(
        json.dumps({name: part() for name, part in PARTS.items()}, indent=1) + "\n"
    )
