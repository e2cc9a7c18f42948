"""The stored form, and what earlier releases stored. `stored/NAME.N.*` was written in format N."""

import json
from pathlib import Path

import pytest

from tests.solver.boards import board_of
from watersort import InputError, Plan, recover
from watersort.level import Level
from watersort.level.state import layers_of
from watersort.level.stored import level_from_page, level_from_text, level_to_text
from watersort.pipeline.earlier import earlier_level
from watersort.pipeline.steps import Settings
from watersort.puzzle.replay import pairs_of

STORED = Path(__file__).parent / "stored"
GUIDES = [
    json.loads(line) for path in sorted(STORED.glob("guides.*")) for line in path.read_text().splitlines()
]
PAGES = {page["name"]: page for page in map(json.loads, (STORED / "pages.2.jsonl").read_text().splitlines())}


def listed(board):
    return [None if layers is None else list(layers) for layers in layers_of(board)]


def holds(board, then):
    """Whether the board has all that was known then. It may know more."""
    return all(
        old is None or all(was in ("?", now) for was, now in zip(old, new, strict=True))
        for old, new in zip(then, listed(board), strict=True)
    )


@pytest.fixture(scope="module")
def played():
    level = Level.start(board_of("???a ???b ???c ???a 0000 0000")).advise().guide
    return level.answer("b", 2).advise().guide.answer(None).add_tube(2).advise().guide


@pytest.mark.parametrize("then", GUIDES, ids=range(len(GUIDES)))
def test_a_guide_state_opens_with_all_that_it_knew(then):
    level = Level.from_json(then["state"])
    assert holds(level.first, then["first"]) and holds(level.board, then["board"])
    assert (level.restarts, level.can_undo) == (then["restarts"], then["can_undo"])
    assert (level.question and level.question.tube) == then["asks_about"]
    answers = [list(answer.layers) for answer in level.answers]
    assert answers == then.get("answers", answers)
    assert Level.from_json(json.loads(json.dumps(level.to_json()))) == level


@pytest.mark.parametrize("name", PAGES)
def test_a_browsers_level_opens_at_the_same_pour_of_the_same_plan(name):
    then = PAGES[name]
    level = level_from_page(then["plan"], then["step"], False)
    advice = level.advise()
    assert listed(level.board) == then["position"]
    assert advice.plan.pours == Plan.from_json(then["plan"]).pours[then["step"] :]
    assert advice.next == then["plan"]["guide"]["next"]
    assert (advice.back_to and advice.back_to.to_json()) == then["plan"]["guide"]["back_to"]


def test_a_browsers_undo_stack_leads_back_to_its_plans():
    before, now = PAGES["on the plan"], PAGES["extra tube"]
    level = level_from_page(now["plan"], now["step"], False, [(before["plan"], 2)]).undo()
    assert (level.plan.pours, level.step, level.added) == (Plan.from_json(before["plan"]).pours, 2, 0)


def test_a_saved_text_board_opens_with_its_pours_rule_and_tube():
    text = (STORED / "saved.2.txt").read_text()
    level = level_from_text(text)
    assert (level.added, level.board.whole_pours) == (1, True)
    assert f"# made: {' '.join(f'{a}>{b}' for a, b in pairs_of(level.made))}\n" in text
    assert set(text.splitlines()) <= set(level_to_text(level).splitlines())


def test_a_sheet_opens_with_its_plan():
    level = earlier_level(STORED / "sheet.2.png", Settings())
    recovery = recover(STORED / "sheet.2.png", level.board.after(level.plan.pours[:2]))
    assert (level.added, recovery.done, recovery.plan.pours) == (1, 2, level.plan.pours[2:])


def test_reports_can_be_taken_back_after_reopening(played):
    for reopened in (
        Level.from_json(json.loads(json.dumps(played.to_json()))),
        level_from_text(level_to_text(played)),
    ):
        assert reopened == played
        assert reopened.undo().undo().undo() == played.undo().undo().undo()


def test_an_edit_to_the_text_overrules_its_packed_state(played):
    text = level_to_text(played)
    edited = level_from_text(text.replace("new-1", "mauve"))
    assert edited.answers[1].layers == ("mauve",)
    assert pairs_of(edited.made) == pairs_of(played.made)
    assert level_from_text(text.replace("# made:", "# once:")).made == ()
    damaged = level_from_text(text.replace("# state: ", "# state: AAAA"))
    assert (damaged.board.tubes, damaged.added) == (played.board.tubes, 1)


def test_a_picture_of_the_next_pours_holds_neither_the_rest_nor_their_total():
    level = Level.start(board_of("abca bcab cabc 0000 0000")).advise().guide.at(2)
    stored = level.snapshot(1).to_json()["plan"]
    assert (len(stored["moves"]), stored["message"], stored["lower_bound"], stored["notes"]) == (
        3,
        "",
        None,
        [],
    )


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 4},
        {"dealt": None},
        {"added": 7},
        {"trail": []},
        {"trail": [{}, {"pour": {"source": 1, "target": 9, "colour": "a", "units": 1}}]},
        {"trail": [{}, {"pour": {"source": 1, "target": 2, "colour": "a", "units": 1}}]},
        {"trail": [{}, {"seen": [["z"]]}]},
        {"trail": [{}] * 3000},
        {"facts": [[[9, 0], "a", "seen"]]},
        {"facts": [[[1, 0], "a", "dreamt"]]},
        {"opened": [[1, ["a"], "seen"]]},
        {"answers": [{}]},
        {"plan": 3},
        {"log": [7]},
    ],
)
def test_a_damaged_level_is_refused(played, damage):
    with pytest.raises(InputError):
        Level.from_json(played.to_json() | damage)


@pytest.mark.parametrize(
    "damage",
    [
        {"board": None},
        {"extra_tubes": 1000},
        {"steps": [["pour", [[1, 1]]]]},
        {"steps": [["pour", []]]},
        {"steps": [["pour", [["1", 3]]]]},
        {"steps": [["answer", "a", 1]]},
        {"steps": [["see", 3]]},
        {"steps": [7]},
        {"steps": [["restart"]] * 3000},
    ],
)
def test_a_damaged_guide_state_is_refused(damage):
    with pytest.raises(InputError):
        Level.from_json(GUIDES[0]["state"] | damage)


@pytest.mark.parametrize("then", [then["state"] for then in GUIDES if then["state"]["version"] == 3])
def test_the_present_format_is_written_as_it_was(then):
    assert json.loads(json.dumps(Level.from_json(then).to_json())) == then
