"""`--since`, and the library's `recover` beside it."""

import io
import shutil
from pathlib import Path

import pytest
from PIL import Image

import watersort
from tests.commands import files_in, lines, run
from tests.samples import BOARD, SHOT, STORED
from watersort import Plan, format_board, parse_board

# A single pour off its plan can lose it.
LEVEL = parse_board("red green red\nblue green blue\nblue green red\n0 0 0\n")


@pytest.fixture
def plan():
    Path("start.txt").write_text(format_board(LEVEL))
    return watersort.solve(LEVEL)


def since(start, board, *options):
    Path("now.txt").write_text(format_board(board))
    return lines("solve", "now.txt", "--since", start, *options)[0]


def slips(plan, status):
    """The pours followed, and the position, for each single pour off the plan that leads to this status."""
    path = [plan.board.after(plan.pours[:done]) for done in range(len(plan.pours) + 1)]
    for done, board in enumerate(path):
        for now in (board.after([pour]) for pour in board.legal_pours()):
            if now not in path and watersort.solve(now).status == status:
                yield done, now


@pytest.mark.parametrize("start", ["start.txt", "start.solved.png"])
def test_on_the_plan_the_rest_of_it_is_given(start, plan):
    (first,) = lines("solve", "start.txt")
    for _ in range(2):  # the second time, there is a sheet of it
        line = since(start, LEVEL.after(plan.pours[:3]))
        assert line["since"] == {"on_plan": True, "done": 3, "undo": 0}
        assert (line["moves"], line["back_to"]) == (first["moves"][3:], None)
    assert first["since"] is None
    shown = run("solve", "now.txt", "--since", start).stdout
    assert f"   4. {plan.pours[3].source:>2} → " in shown
    assert "   3. " not in shown


def test_a_later_sheet_still_counts_from_the_start_and_is_not_overwritten(plan):
    since("start.txt", LEVEL.after(plan.pours[:2]))
    sheet = Path("now.solved.png").read_bytes()
    line = since("now.solved.png", LEVEL.after(plan.pours[:4]))
    assert (line["since"]["done"], line["image"]) == (4, "now.txt.solved.png")
    assert "would overwrite an input" in since("now.solved.png", LEVEL, "-o", "now.solved.png")["message"]
    assert Path("now.solved.png").read_bytes() == sheet


@pytest.mark.parametrize("options", [("--format", "pdf"), ("-o", "start.solved.jpg")])
def test_the_start_stays_when_the_new_position_has_its_inputs_name(options, plan):
    (first,) = lines("solve", "start.txt", "--layout", "pages")
    Path("start.txt").write_text(format_board(LEVEL.after(plan.pours[:2])))
    (line,) = lines("solve", "start.txt", "--since", "start.solved.png", *options)
    assert line["since"]["done"] == 2
    assert all(Path(image).exists() for image in first["images"])


def test_a_screenshot_is_compared_with_a_board_that_has_other_names():
    (line,) = lines("solve", "shot.png", "--since", SHOT.with_suffix(".txt"))
    assert line["since"] == {"on_plan": True, "done": 0, "undo": 0}
    assert all(tube["box"] for tube in line["board"]["tubes"])
    plan = watersort.solve(watersort.read(SHOT))
    assert since("shot.png", plan.board.after(plan.pours[:5]), "--no-image")["since"]["done"] == 5


def test_off_the_plan_there_is_a_new_one(plan):
    _, now = next(slips(plan, "solved"))
    line = since("start.txt", now)
    assert (line["status"], line["since"]["on_plan"], line["since"]["undo"]) == ("solved", False, 0)
    assert now.after(Plan.from_json(line).pours).is_solved


def test_a_lost_level_gets_the_pours_to_undo_and_their_picture(plan):
    done, now = next(slips(plan, "unsolvable"))
    line = since("start.txt", now)
    assert (line["status"], line["since"]) == ("unsolvable", {"on_plan": False, "done": done, "undo": 1})
    back_to = Plan.from_json(line["back_to"])
    assert (back_to.board, back_to.status) == (LEVEL.after(plan.pours[:done]), "solved")
    (slip,) = (pour for pour in back_to.board.legal_pours() if back_to.board.after([pour]) == now)
    words = f"{line['message']}; the crossed pour is only the likeliest slip"
    preface = watersort.Preface("Undo at least 1 pour", words, slip, now)
    expected = next(watersort.render(back_to, preface=preface))
    with Image.open(line["image"]) as sheet:
        assert sheet.tobytes() == Image.open(io.BytesIO(expected)).tobytes()
    result = run("solve", "now.txt", "--since", "start.txt", "--no-image")
    assert (result.exit_code, "Undo at least 1 pour, and go on from here" in result.stdout) == (3, True)
    assert "add --since" not in result.stdout
    assert "add --since" in run("solve", "now.txt", "--no-image").stdout


def test_another_level_is_said_to_be_one_and_is_planned_afresh(plan):
    line = since("start.txt", parse_board(BOARD))
    assert (line["status"], line["since"], len(line["moves"])) == ("solved", None, 7)
    assert "another level" in line["message"]
    with pytest.raises(watersort.OtherLevelError):
        watersort.recover(plan, "now.txt")


def test_a_sheet_keeps_the_options_that_it_was_made_with(plan):
    (first,) = lines("solve", "start.txt", "--extra-tubes", 1, "--whole-pours", "--rules", "drain")
    plan = Plan.from_json(first)
    line = since("start.solved.png", plan.board.after(plan.pours[:1]))
    assert (line["moves"], line["extra_tubes"], line["board"]["whole_pours"]) == (first["moves"][1:], 1, True)
    assert "has drain rules" in since("start.solved.png", LEVEL, "--rules", "water")["message"]


def test_a_sheet_does_not_plan_with_a_larger_extra_tube_than_was_asked_for(plan):
    run("solve", "start.txt", "--extra-tubes", 1)
    assert "holds 3 units" in since("start.solved.png", LEVEL, "--extra-capacity", 1)["message"]
    assert since("start.solved.png", LEVEL, "--extra-capacity", 3, "--no-image")["since"]["on_plan"]


@pytest.mark.parametrize(
    "given",
    [
        ("now.txt", "--since", "start.txt"),
        ("now.txt", "--since", "start.txt", "--ask"),
        ("start.txt", "now.txt", "--sequence"),
    ],
)
def test_the_rules_that_the_later_board_states_are_not_passed_over(given, plan):
    Path("now.txt").write_text("# rules: balls\n" + format_board(LEVEL))
    result = run("solve", *given, "--no-image")
    assert result.exit_code == 1 and "has balls rules, but the earlier one water" in result.stderr
    for rules in "balls", "water":
        assert f"tubes of {rules}" in run("solve", *given, "--no-image", "--rules", rules).stdout


def test_a_sheet_of_the_first_release_is_a_start():
    shutil.copy(STORED / "hidden.txt", "hidden.txt")
    (line,) = lines("solve", "hidden.txt", "--since", STORED / "hidden.sheet.png", "--no-image")
    assert (line["status"], line["since"]["on_plan"]) == ("partial", True)


@pytest.mark.parametrize(
    ("start", "cause"), [("gone.png", "no such file"), ("a.jpg", "only a whole PNG"), ("menu.png", "")]
)
def test_a_start_that_cannot_be_used_is_told_under_its_own_name(start, cause, here):
    run("solve", "board.txt", "-o", "a.jpg")
    Image.new("RGB", (300, 500), "navy").save("menu.png")
    before = files_in(here)
    (line,) = lines("solve", "board.txt", "--since", start)
    assert (line["status"], line["message"].startswith(f"{start}: ")) == ("error", True)
    assert cause in line["message"]
    assert (run("solve", "board.txt", "--since", start).exit_code, files_in(here)) == (1, before)


def test_the_library_takes_a_start_of_any_kind(plan):
    run("solve", "start.txt")
    sheet, now = Path("start.solved.png"), LEVEL.after(plan.pours[:2])
    with sheet.open("rb") as file:
        sheets = sheet, sheet.read_bytes(), file, next(watersort.render(plan, layout="card"))
        for start in plan, LEVEL, watersort.read("start.txt"), "start.txt", *sheets:
            recovery = watersort.recover(start, now)
            assert (recovery.on_plan, recovery.done, recovery.plan.pours) == (True, 2, plan.pours[2:])


def test_the_guide_can_take_up_a_level_from_a_later_position(plan):
    Path("now.txt").write_text(format_board(next(slips(plan, "unsolvable"))[1]))
    result = run("solve", "now.txt", "--since", "start.txt", "--ask", "--no-image", stdin="back\n")
    assert "undo at least 1 pour there, then type back if it looks like that" in result.stderr
    assert (result.exit_code, "the fewest possible" in result.stdout) == (0, True)


def test_the_earlier_screenshot_is_read_with_its_correction():
    first, second, *rest = run("read", "shot.png").stdout.splitlines()
    Path("shot.board.txt").write_text("\n".join([second, first, *rest]))
    plan = Plan.from_json(lines("solve", "shot.png", "--no-image")[0])
    line = since("shot.png", plan.board.after(plan.pours[:3]), "--no-image")
    assert line["since"] == {"on_plan": True, "done": 3, "undo": 0}


@pytest.mark.parametrize("options", [[], ["--ask"]], ids=str)
def test_the_pours_to_repeat_have_the_numbers_of_the_list(options):
    Path("start.txt").write_text("blue ? red blue\nblue blue red red\n0 0 0 0\n")
    (line,) = lines("solve", "start.txt")
    first, (repeated,) = line["moves"][0], line["repeats"]
    start = parse_board(Path("start.txt").read_text())
    Path("now.txt").write_text(format_board(start.after([(first["from"], first["to"])])))
    told = run("solve", "now.txt", "--since", "start.solved.png", *options).stdout
    assert "   1." not in told and f"repeat pour {repeated} " in told


def test_the_advice_for_one_more_tube_keeps_the_sheets_rules():
    start = parse_board("g b y g\ny g b b\nb r r r\ng r y y\n0 0 0 0\n", watersort.Rules.DRAIN)
    Path("start.txt").write_text(format_board(start).replace("# rules: drain", ""))
    run("solve", "start.txt", "--rules", "drain", "--whole-pours")
    now = format_board(start.after([(2, 5), (3, 2)])).replace("# rules: drain", "")
    told = run("solve", "-", "--since", "start.solved.png", "--no-image", stdin=now).stdout
    assert "--extra-tubes 1" in told and told.endswith("--rules drain --whole-pours\n")
