"""What release 0.1.0 offered still works, and what it stored still opens. Later versions may only add.

That release wrote `surface.json` and the files in `stored/`. The browser's store is pinned in tests/web.
"""

import json
import shutil

import pytest

import watersort
from tests.commands import files_in, lines, run
from tests.released.surface import HERE, PARTS, STORED, shape, stamp_in

RELEASED = json.loads((HERE / "surface.json").read_text())


def losses(then, now, path=""):
    """Where `now` lacks or changes something of `then`. What was null may have gained a value."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from losses(value, now[key], f"{path}/{key}") if key in now else [f"{path}/{key} is gone"]
        if path.endswith("/parameters"):
            required = (name for name in now.keys() - then.keys() if now[name]["default"] is None)
            yield from (f"{path}/{name} is new and has no default" for name in required)
    elif then is not None and then != now:
        yield f"{path} was {then!r} and is {now!r}"


def stored(name):
    return json.loads((STORED / name).read_text())


def test_a_loss_is_noticed_and_an_addition_is_not():
    then = {"f": {"parameters": {"a": {"default": "1"}}}, "g": 1, "h": None}
    assert not list(losses(then, then | {"h": 2, "i": 3}))
    assert (
        len(list(losses(then, {"f": {"parameters": {"a": {"default": "2"}, "b": {"default": None}}}}))) == 4
    )


@pytest.mark.parametrize("part", PARTS)
def test_all_that_was_offered_still_is(part):
    assert list(losses(RELEASED[part], PARTS[part]())) == []


@pytest.mark.parametrize(("name", "status"), [("balls", 0), ("hidden", 0), ("stuck", 3), ("missing", 1)])
def test_exit_statuses(name, status):
    assert run("solve", STORED / f"{name}.txt", "--no-image").exit_code == status


@pytest.mark.parametrize("name", ["balls", "hidden", "dead-end"])
def test_a_stored_text_board_is_the_same_board(name):
    (line,) = lines("read", STORED / f"{name}.txt")
    then = stored("boards.json")[name]
    assert line["board"]["rules"] == then["rules"]
    assert line["board"]["colours"].keys() == then["colours"].keys()
    assert [(tube["capacity"], tube["layers"]) for tube in line["board"]["tubes"]] == [
        (tube["capacity"], tube["layers"]) for tube in then["tubes"]
    ]


def test_a_stored_sheet_is_known_as_watersorts_own_and_a_new_one_holds_as_much(tmp_path):
    for name in ("hidden.txt", "hidden.sheet.png"):
        shutil.copy(STORED / name, tmp_path)
    sheet = (tmp_path / "hidden.sheet.png").rename(tmp_path / "hidden.solved.png")
    then = stamp_in(sheet)
    assert "watersort drew this" in lines("solve", sheet)[0]["message"]
    (line,) = lines("solve", tmp_path, "--force")
    assert (line["status"], files_in(tmp_path)) == ("partial", ["hidden.solved.png", "hidden.txt"])
    assert list(losses(shape(then), shape(stamp_in(sheet)))) == []


def test_a_stored_guide_goes_on_where_it_was():
    then = stored("guide.json")
    guide = watersort.Guide.from_json(then["state"])
    assert [list(tube.layers) for tube in guide.first.tubes] == then["first"]
    assert [list(tube.layers) for tube in guide.board.tubes] == then["board"]
    assert (guide.restarts, guide.question.tube) == (then["restarts"], then["asks_about"])
    assert watersort.Guide.from_json(guide.to_json()).board == guide.board
    assert guide.advise().next == "answer"
