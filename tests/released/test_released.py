"""What the releases stored, in `stored/`, still opens. Levels in play are in tests/level and tests/web."""

import json
import shutil
from pathlib import Path

import pytest

import watersort
from tests.commands import lines, run

STORED = Path(__file__).parent / "stored"


def stored(name):
    return json.loads((STORED / name).read_text())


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


def test_a_stored_sheet_is_known_as_watersorts_own(tmp_path):
    sheet = shutil.copy(STORED / "hidden.sheet.png", tmp_path)
    assert "watersort drew this" in lines("solve", sheet)[0]["message"]


def test_a_stored_guide_goes_on_where_it_was():
    then = stored("guide.json")
    guide = watersort.Guide.from_json(then["state"])
    assert [list(tube.layers) for tube in guide.first.tubes] == then["first"]
    assert [list(tube.layers) for tube in guide.board.tubes] == then["board"]
    assert (guide.restarts, guide.question.tube) == (then["restarts"], then["asks_about"])
    assert watersort.Guide.from_json(guide.to_json()).board == guide.board
    assert guide.advise().next == "answer"


def test_a_stored_guide_opens_though_its_answer_would_now_be_refused():
    guide = watersort.Guide.from_json(stored("impossible-answer.json"))
    assert guide.first.tubes[1].layers == ("a", "c", "c", "a")
    assert guide.amend(1, "a", 2).first.tubes[1].layers == ("a",) * 4


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_json_line_opens_as_its_plan_and_as_its_board(version):
    for text in (STORED / f"lines-{version}.jsonl").read_text().splitlines():
        line = json.loads(text)
        plan = watersort.Plan.from_json(line)
        assert [pour.to_json() for pour in plan.pours] == line["moves"] != []
        assert plan.board.to_json() == line["board"]
        assert watersort.parse_board(text).tubes == plan.board.tubes


def test_a_stored_text_board_keeps_its_keys():
    keys = [tube.keys for tube in watersort.read(STORED / "keys.txt").board.tubes]
    assert keys == [{"opens_after": 1}, {}, {}, {"only": "blue"}, {"fixed": True}, {}]
