import io
import os
import re
from pathlib import Path

import pytest
from PIL import Image

import watersort
from tests.commands import at_terminal, files_in, lines, run, run_apart
from tests.samples import BOARD, DEAD_END, FIXTURES, SHOT, shot
from watersort.formats.serial import plan_from_json

POUR = re.compile(r"(\d+) → (\d+) +(\S.*)")
# Its shortest plan splits the first tube's red between the two others.
SPLIT = "blue red red\nred red 0\nblue blue 0\nred red 0\n"


def test_a_screenshot_gives_its_board_pours_verdict_and_image():
    result = run("solve", "shot.png")
    board = watersort.read(SHOT).board
    pours = POUR.findall(result.stdout)
    for source, target, colour in pours:
        pour = board.pour(int(source), int(target))
        assert pour.colour == colour
        board = board.after([pour])
    assert board.is_solved
    assert result.exit_code == 0
    assert f"{len(board.tubes)} tubes of water" in result.stdout
    assert f"{len(pours)} pours, the fewest possible" in result.stdout
    assert "Image: shot.solved.png" in result.stdout
    with Image.open("shot.solved.png") as sheet:
        sheet.load()


def test_the_json_line():
    (line,) = lines("solve", "./board.txt")
    assert list(line)[:7] == ["input", "status", "message", "board", "moves", "shortest", "image"]
    assert (line["input"], line["status"], line["shortest"]) == ("./board.txt", "solved", True)
    assert line["board"]["tubes"][2] == {"capacity": 4, "layers": [], "box": None}
    plan = plan_from_json(line)
    assert plan.board.after(plan.pours).is_solved
    assert Path(line["image"]).samefile("board.solved.png")


@pytest.mark.parametrize(
    ("texts", "statuses", "code"),
    [
        (["a a\n0 0"], ["solved"], 0),
        ([(FIXTURES / "hidden.txt").read_text()], ["partial"], 0),
        ([BOARD, DEAD_END], ["solved", "unsolvable"], 3),
        ([DEAD_END, "a 0 a", BOARD], ["unsolvable", "error", "solved"], 1),
    ],
)
def test_exit_statuses(texts, statuses, code):
    names = [f"{index}.txt" for index in range(len(texts))]
    for name, text in zip(names, texts, strict=True):
        Path(name).write_text(text)
    assert [line["status"] for line in lines("solve", *names, "--no-image")] == statuses
    assert run("solve", *names, "--no-image").exit_code == code


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "board.txt --jobs 0",
        "board.txt --time-limit -1",
        "board.txt --time-limit nan",
        "board.txt --rules chess",
        "board.txt --no-image --gif",
        "board.txt --no-image -o a.png",
        "board.txt -o a.avif",
        "board.txt -o board.txt",
        "board.txt shot.png -o a.png",
        "board.txt shot.png --board board.txt",
        "board.txt shot.png --ask",
        "board.txt --ask --json",
        "board.txt --watch",
        "board.txt --report shot.png",
        "board.txt -o - --json",
        "board.txt shot.png -o -",
        "- -",
        "- --board -",
        "- --since -",
        "board.txt --since=",
        "board.txt -o a.pdf --format gif",
        "board.txt -o a.html --report ./a.html",
        "board.txt -o - --layout pages",
        "board.txt --speed 0",
        "board.txt --speed nan",
    ],
)
def test_wrong_usage_does_nothing(arguments, here):
    assert run("solve", *arguments.split()).exit_code == 2
    assert files_in(here) == ["board.txt", "shot.png"]


def test_options_reach_the_solver():
    def plan(text, *options):
        return lines("solve", "-", "--no-image", *options, stdin=text)[0]

    assert [move["units"] for move in plan("a a 0\n0 0 0\nb b b\na 0 0", "--rules", "balls")["moves"]] == [1]
    assert plan(BOARD, "--rules", "Balls")["board"]["rules"] == "balls"
    assert any(move["split"] for move in plan(SPLIT)["moves"])
    assert plan(SPLIT, "--whole-pours")["moves"] != plan(SPLIT)["moves"]
    assert plan(DEAD_END)["extra_tube_helps"] is True
    helped = plan(DEAD_END, "--extra-tubes", "1")
    assert (helped["status"], helped["extra_tubes"], len(helped["board"]["tubes"])) == ("solved", 1, 4)


def test_the_extra_tube_on_offer_is_as_small_as_the_verdict_says():
    shown = run("solve", "-", "--no-image", stdin=DEAD_END).stdout
    assert "even one that holds only 2 units" in shown
    assert shown.endswith("solve it with --extra-tubes 1 --extra-capacity 2\n")
    for options in shown.split()[-4:], ["--extra-capacity", 2]:
        (line,) = lines("solve", "-", "--no-image", *options, stdin=DEAD_END)
        assert (line["status"], [t["capacity"] for t in line["board"]["tubes"]]) == ("solved", [4, 4, 1, 2])


@pytest.mark.parametrize("arguments", ["full.txt", "shot.png --board full.txt"])
def test_a_board_with_no_room_is_an_error_unless_extra_tubes_give_it_some(arguments):
    Path("full.txt").write_text(BOARD.replace("0 0 0 0", ""))
    (line,) = lines("solve", *arguments.split(), "--no-image")
    assert (line["status"], "--extra-tubes" in line["message"]) == ("error", True)
    assert len(lines("solve", *arguments.split(), "--no-image", "--extra-tubes", 1)[0]["moves"]) == 7


@pytest.mark.parametrize("command", ["read top.csv", "solve top.csv", "solve shot.png --board top.csv"])
def test_a_board_can_be_given_top_first(command):
    Path("top.csv").write_text("0,red,blue\nred,blue,blue\n0,0,red\n")
    (line,) = lines(*command.split(), "--top-first")
    assert [t["layers"] for t in line["board"]["tubes"]] == [
        ["blue", "red"],
        ["blue", "blue", "red"],
        ["red"],
    ]


def test_drain_rules_and_tube_keys_are_obeyed_and_shown():
    level = "red blue\nblue red\n0 0 only=red\n0 0 fixed\n"
    shown = run("solve", "-", "--rules", "drain", stdin=level).stdout
    assert ("drains from the bottom" in shown, "(takes only red)" in shown) == (True, True)
    board = watersort.parse_board(level, "drain")
    for source, target, _ in POUR.findall(shown):
        board = board.after([board.pour(int(source), int(target))])
    assert board.is_solved
    assert lines("read", "shot.png", "--rules", "drain")[0]["board"]["rules"] == "drain"


def test_a_split_pour_is_marked():
    assert "red  (split: only 1 will fit)" in run("solve", "-", "--no-image", stdin=SPLIT).stdout


def test_a_hint_spoils_only_its_pours():
    assert len(POUR.findall(run("solve", "board.txt", "--hint", 2, "--gif").stdout)) == 2
    with Image.open("board.solved.gif") as animation:
        assert animation.n_frames == 3  # and the board as they leave it


def test_a_dead_end_gets_a_picture():
    (line,) = lines("solve", "-", stdin=DEAD_END)
    assert (line["status"], line["moves"], line["image"]) == ("unsolvable", None, "stdin.solved.png")
    assert Path("stdin.solved.png").is_file()
    assert "--extra-tubes 1" in run("solve", "-", stdin=DEAD_END).stdout


@pytest.mark.parametrize(
    ("output", "image"), [("a/b.png", "a/b.png"), ("b.JPG", "b.JPG"), ("c", "c/board.solved.png")]
)
def test_output_names_a_file_or_a_folder(output, image):
    assert lines("solve", "board.txt", "-o", output)[0]["image"] == image
    with Image.open(image) as sheet:
        assert sheet.format == ("JPEG" if image.endswith("JPG") else "PNG")


def test_the_image_can_be_piped_out(here):
    result = run("solve", "board.txt", "-o", "-")
    assert (result.exit_code, files_in(here)) == (0, ["board.txt", "shot.png"])
    assert "7 pours" in result.stderr
    run("solve", "board.txt")
    assert result.stdout_bytes.endswith(b"IEND\xaeB`\x82")
    with Image.open("board.solved.png") as sheet:
        assert Image.open(io.BytesIO(result.stdout_bytes)).tobytes() == sheet.tobytes()


def test_the_line_gives_the_pictures_size_also_when_it_is_up_to_date():
    for _ in range(2):
        assert [line["size"] for line in lines("solve", "shot.png", "board.txt")] == [list(shot().size), None]


def test_a_picture_can_be_piped_in():
    assert lines("solve", "-", "--no-image", stdin=SHOT.read_bytes())[0]["board"]["tubes"][0]["box"]


@pytest.mark.parametrize("format", ["png", "jpg"])
def test_a_sheet_that_is_piped_in_is_not_taken_for_a_screenshot(format):
    sheet = run("solve", SHOT.with_suffix(".txt"), "--hint", 1, "--format", format, "-o", "-").stdout_bytes
    (line,) = lines("solve", "-", stdin=sheet)
    assert (line["status"], line["moves"]) == ("error", None)
    assert "watersort drew this" in line["message"]


def test_a_correction_beside_a_screenshot_of_another_level_is_an_error():
    run("read", "shot.png", "-o", "shot.board.txt")
    text = Path("shot.board.txt").read_text()
    Path("shot.board.txt").write_text("0 0 0 0\n" + text)  # a tube that the reader would have missed
    assert lines("solve", "shot.png")[0]["status"] == "solved"
    other_level = (" ".join(reversed(line.split())) for line in text.splitlines() if line[0] != "#")
    Path("shot.board.txt").write_text("\n".join(other_level))
    (line,) = lines("solve", "shot.png")
    assert (line["status"], line["image"]) == ("error", None)
    assert "shot.board.txt is not of the position in the picture" in line["message"]
    assert lines("solve", "shot.png", "--board", "shot.board.txt")[0]["moves"]


def test_a_typed_correction_is_an_error_once_a_screenshot_of_another_position_is_saved():
    board = watersort.parse_board(run("read", "shot.png").stdout)
    Path("shot.board.txt").write_text(watersort.format_board(board.after(board.legal_pours()[:1])))
    os.utime("shot.board.txt", (0, 0))
    (line,) = lines("solve", "shot.png")
    assert (line["status"], "is not of the position" in line["message"]) == ("error", True)


def start_correction():
    run("read", "shot.png", "-o", "shot.board.txt")
    edited = "0 0 0 0\n" + Path("shot.board.txt").read_text()
    Path("shot.board.txt").write_text(edited, newline="\r\n")
    return edited


def test_a_correction_is_not_used_for_a_refused_picture_that_has_replaced_its_own():
    start_correction()
    Image.new("RGB", (300, 500), "navy").save("shot.png")
    (line,) = lines("solve", "shot.png")
    assert (line["status"], "the picture has changed" in line["message"]) == ("error", True)


def test_reading_again_keeps_an_edited_correction():
    run("read", "shot.png", "-o", "shot.board.txt")
    assert run("read", "shot.png", "-o", "shot.board.txt").exit_code == 0
    Path("shot.board.txt").unlink()
    edited = start_correction()
    result = run("read", "shot.png", "--debug", "-o", "shot.board.txt")
    assert (result.exit_code, "it was kept" in result.stderr) == (1, True)
    assert (Path("shot.board.txt").read_text(), Path("shot.debug.png").is_file()) == (edited, True)
    for other in (SHOT.with_name("balls.png"), "board.txt"):
        assert run("read", other, "-o", "shot.board.txt").exit_code == 1
    assert Path("shot.board.txt").read_text() == edited


def test_a_typed_correction_is_not_used_for_a_newer_picture_with_no_tubes():
    Image.new("RGB", (300, 500), "navy").save("shot.png")
    Path("shot.board.txt").write_text(BOARD)
    assert lines("solve", "shot.png")[0]["status"] == "solved"
    os.utime("shot.board.txt", (0, 0))
    assert lines("solve", "shot.png")[0]["status"] == "error"


def test_a_corrected_board_is_planned_for_on_the_screenshot():
    first, second, *rest = run("read", "shot.png").stdout.splitlines()
    Path("fixed.txt").write_text("\n".join([second, first, *rest]))
    (seen,), (fixed,) = lines("read", "shot.png"), lines("solve", "shot.png", "--board", "fixed.txt")
    assert fixed["status"] == "solved"
    assert fixed["board"]["colours"] == seen["board"]["colours"]
    assert fixed["board"]["tubes"][0] == seen["board"]["tubes"][0] | {
        "layers": seen["board"]["tubes"][1]["layers"]
    }


def test_a_board_can_be_given_for_a_refused_picture():
    Image.new("RGB", (300, 500), "navy").save("menu.png")
    assert lines("solve", "menu.png")[0]["status"] == "unreadable"
    assert lines("solve", "menu.png", "--board", "board.txt")[0]["status"] == "solved"


def test_a_faulty_correction_is_told_under_its_own_name():
    result = run("solve", "shot.png", "--board", "gone.txt")
    assert (result.exit_code, result.stderr) == (1, "gone.txt: there is no such file\n")


def test_names_stay_text():
    name = "[bold]a\x1b[2J:smile:.txt"
    Path(name).write_text(BOARD)
    assert "[bold]a\\x1b[2J:smile:.txt: solved" in run("solve", name).stdout


def test_at_a_terminal_it_prompts_for_tubes_until_a_blank_line():
    with at_terminal("solve", "-", "--no-image") as terminal:
        for number, line in enumerate([*BOARD.splitlines(), ""], 1):
            terminal.read(until=f"tube {number}: ")
            terminal.type(line)
        assert "7 pours, the fewest possible" in terminal.read()
        assert terminal.process.wait() == 0


@pytest.mark.parametrize("arguments", ["--help", "solve board.txt", "read board.txt"])
def test_only_pictures_import_scikit_learn(arguments):
    done = run_apart(*arguments.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    modules = set(re.findall(r"\| +(\w+)", done.stderr))
    assert done.returncode == 0
    assert "click" in modules
    assert not modules & {"sklearn", "scipy", "joblib", "fastapi"}


def test_a_full_disk_under_standard_output_is_told():
    if not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    with Path("/dev/full").open("w") as full:
        done = run_apart("read", "board.txt", stdout=full)
    assert (done.returncode, done.stderr) == (1, "watersort: stopped: no space left on device\n")


def test_a_file_with_no_command_is_told_which_to_use():
    result = run("shot.png", "--json")
    assert (result.exit_code, "watersort solve shot.png --json" in " ".join(result.stderr.split())) == (
        2,
        True,
    )


def test_a_recording_is_pointed_to_review():
    Path("game.mp4").write_bytes(b"\0\0\0\x18ftypmp42")
    Path("shot.png").rename("shot.mov")
    recording, picture = lines("solve", "game.mp4", "shot.mov", "--no-image")
    assert (recording["status"], picture["status"]) == ("error", "solved")
    assert "watersort review" in recording["message"]
