import csv
import re
import shutil
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import watersort
from tests.commands import TINY, files_in, lines, run
from tests.conftest import absent
from tests.samples import BOARD, DEAD_END, FIXTURES, SHOT, saved
from tests.web.serving import find_chromium
from watersort import Reason, UnreadableError

ODD = "=<img src=x onerror=alert(1)> #1 & $more?.txt"


@cache
def reading():
    return watersort.read(SHOT)


@pytest.fixture
def refusing(monkeypatch):
    """Makes the reader refuse every picture for this reason, with the fixture's level as its guess."""

    def install(reason):
        def refuse(picture, rules):
            raise UnreadableError("check tube 2", guess, reason)

        guess = reading()
        monkeypatch.setattr("watersort.vision.read_picture", refuse)

    return install


def table(path="site/index.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def targets(page="site/index.html"):
    links = re.findall(r'(?:href|src)="(?!#|data:)([^"]*)"', Path(page).read_text("utf-8"))
    return {Path(page).parent / unquote(unescape(link)) for link in links}


@pytest.mark.parametrize("options", ["-o site", "", "-o elsewhere --gif"])
def test_the_folder_is_complete_in_itself_and_tells_no_path(options, put, here):
    put(f"alice/in/{ODD}", "alice/in/deep/a.txt", data=TINY.encode())
    put("alice/in/empty.png", data=b"")
    for skipped in False, True:
        found = lines("solve", here / "alice/in", "-r", "--report", "site/index.html", *options.split())
        assert [line["skipped"] for line in found] == [skipped, skipped, False]
    shutil.move("site", "moved")
    shutil.rmtree("alice")
    published = {Path("moved", name) for name in files_in(Path("moved"))}
    assert targets("moved/index.html") == published - {Path("moved/index.html")}
    assert len(published) == (8 if "--gif" in options else 6)
    for path in published:
        assert not re.search(rb"alice|elsewhere|" + re.escape(here.name.encode()), path.read_bytes())
    assert list(table("moved/index.csv")) == [f"'{ODD}", "deep/a.txt", "empty.png"]


def test_a_picture_that_cannot_be_written_is_listed_without_its_path(put):
    put("a.txt", "alice", data=TINY.encode())
    assert run("solve", "a.txt", "-o", "alice/out", "--report", "site/index.html").exit_code == 1
    assert table()["a.txt"]["message"] == "its picture could not be written"


def test_a_text_that_is_no_board_is_not_quoted(put):
    put("a.txt", data=b"pin 0 secret")
    assert "secret" in run("solve", "a.txt", "--report", "site/index.html").stderr
    assert not any(b"secret" in Path("site", name).read_bytes() for name in files_in(Path("site")))


def test_a_faulty_text_from_standard_input_is_not_quoted():
    result = run("solve", "-", "-o", "site/", "--report", "site/index.html", stdin=f"{BOARD}secret 4711\n")
    assert "secret" in result.stderr
    assert "secret" not in Path("site/index.html").read_text("utf-8") + Path("site/index.csv").read_text(
        "utf-8"
    )


def test_nothing_of_a_picture_with_no_level_is_shown(put, refusing):
    refusing(Reason.NO_BOARD)
    put("in/private.png", data=SHOT.read_bytes())
    run("solve", "in", "-o", "site", "--report", "site/index.html")
    assert files_in(Path("site")) == ["index.csv", "index.html"]
    page = Path("site/index.html").read_text("utf-8")
    assert ("1 picture with no level" in page, "private" in page, table()) == (True, False, {})


@pytest.mark.parametrize("refused", [False, True])
def test_only_the_board_of_a_screenshot_is_shown(refused, put, monkeypatch):
    board, picture = reading().board, reading().picture.copy()
    top = min(tube.box.y for tube in board.tubes)
    picture.paste("#ff00ff", (0, 0, picture.width, top // 4))  # a notification
    if refused:  # words between what may be no tubes at all
        left, right = board.tubes[0].box, board.tubes[1].box
        picture.paste("#ff00ff", (left.x + left.width + 1, top, right.x - 1, top + left.height // 2))

    def read_picture(*_):
        seen = watersort.Reading(board, picture, reading().cells)
        if refused:
            raise UnreadableError("check tube 2", seen, Reason.COUNTS)
        return seen

    monkeypatch.setattr("watersort.vision.read_picture", read_picture)
    put("a.png", data=SHOT.read_bytes())
    run("solve", "a.png", "--hint", 1, "-o", "site", "--report", "site/index.html")
    pictures = targets() - {Path("site/index.csv")}
    assert len(pictures) == (1 if refused else 2)
    for path in pictures:
        with Image.open(path) as shown:
            colours = shown.convert("RGB").getcolors(shown.width * shown.height)
        assert not any(red > 245 and green < 10 and blue > 245 for _, (red, green, blue) in colours)


def test_captures_of_one_position_are_marked_whatever_their_colours_are_called(put):
    hidden = "? ? red\n? ? blue\n0 0 0\n"
    put("in/a.txt")
    put("in/b.txt", data=BOARD.replace("red", "pink").encode())
    put("in/c.txt", data=TINY.encode())
    put("in/d.txt", "in/f.txt", data=hidden.encode())
    put("in/e.txt", data=hidden.replace("red", "pink").encode())
    run("solve", "in", "--no-image", "--report", "site/index.html")
    assert [row["same_position_as"] for row in table().values()] == ["", "a.txt", "", "", "", "d.txt"]


def test_the_table_is_no_input_and_is_replaced_only_until_it_is_edited(put):
    def report():
        return run("solve", "in", "--no-image", "--report", "in/report.html").stdout

    for name in "a", "b":
        put(f"in/{name}.txt", data=TINY.encode())
        assert "report." not in report()
    assert list(table("in/report.csv")) == ["a.txt", "b.txt"]
    edited = Path("in/report.csv").read_bytes() + b"my,notes\r\n"
    put("in/report.csv", data=edited)
    assert "2 inputs" in report() and "2 inputs" in report()
    assert Path("in/report.csv").read_bytes() == edited
    assert [path.name for path in targets("in/report.html") if path.suffix == ".csv"] == ["report-2.csv"]


def test_a_gallery_that_cannot_be_written_is_an_error(put):
    put("a.txt")
    result = run("solve", "a.txt", "--no-image", "--report", "a.txt/report.html")
    assert (result.exit_code, "cannot write a.txt/report" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ("--title Mine", "Mine"),
        ("--title Mine --name-titles", "Mine: level 7"),
        ("--title Mine --name-titles --report r.html", "level 7"),
    ],
)
def test_a_title_heads_the_gallery_or_else_the_pictures(options, title, put):
    put("level 7.txt", data=TINY.encode())
    run("solve", "level 7.txt", "-o", "plan.html", *options.split())
    assert f"<title>{title}" in Path("plan.html").read_text("utf-8")


@pytest.mark.parametrize("names", [["in"], ["in/a.board.txt", "in/a.png"]])
def test_a_board_named_like_a_capture_corrects_it(names, put, refusing):
    refusing(Reason.COUNTS)
    put("in/a.png", data=SHOT.read_bytes())
    for text, pours, skipped in (BOARD, 7, False), (BOARD, 7, True), (TINY, 1, False):
        put("in/a.board.txt", data=text.encode())
        (line,) = lines("solve", *names)
        assert (line["image"], line["correction"]) == ("in/a.solved.png", "in/a.board.txt")
        assert (len(line["moves"]), line["skipped"]) == (pours, skipped)
    put("in/a.board.txt", data=b"red 0 red")
    assert lines("solve", *names)[0]["message"].startswith("a.board.txt: ")


def test_a_correction_that_could_be_for_two_captures_is_used_for_neither(put, refusing):
    refusing(Reason.COUNTS)
    put("in/a.png", "in/a.jpg", data=saved(Image.new("RGB", (9, 9)), "PNG"))
    put("in/a.board.txt", "in/lone.board.txt", data=TINY.encode())
    first, second, lone = lines("solve", "in", "--no-image")
    assert (first["status"], lone["status"]) == ("error", "solved")
    assert "name it a.png.board.txt" in second["message"]
    Path("in/a.board.txt").rename("in/a.png.board.txt")
    assert [line["status"] for line in lines("solve", "in", "--no-image")] == [
        "unreadable",
        "solved",
        "solved",
    ]


@pytest.mark.browser
@pytest.mark.slow
def test_a_visitor_filters_searches_sorts_and_groups(put, here):
    if not (chromium := find_chromium()):
        absent("Chromium is not installed")
    put("in/Level 10.txt", "in/old/Élan.txt")
    put("in/level 9.txt", data=TINY.encode())
    put(f"in/{ODD}", data=DEAD_END.encode())
    put("in/old/hidden.txt", data=(FIXTURES / "hidden.txt").read_bytes())
    run(
        "solve", "in", "-r", "-o", "site", "--format", "webp", "--report", "site/index.html", "--title", "<i>"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 390, "height": 844})
        page.goto((here / "site/index.html").as_uri())
        names, headings = page.locator("h3 a"), page.locator("h2")
        expect(page.locator("h1")).to_have_text("<i>")
        expect(headings).to_have_text(["Whole plans 3", "Partial plans 1", "Dead ends 1"])
        expect(names).to_have_text(["level 9.txt", "Level 10.txt", "Élan.txt", "hidden.txt", ODD])
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_label("Grouping").select_option("folder")
        expect(headings).to_have_text(["Top folder 3", "old/ 2"])
        page.get_by_role("link", name="Whole plans 3").click()
        page.get_by_label("Order").select_option("-pours")
        expect(names).to_have_text(["Level 10.txt", "level 9.txt", "Élan.txt"])
        page.get_by_label("Search").fill("old elan")
        expect(names).to_have_text(["Élan.txt"])
        names.click()
        page.wait_for_url("**/*lan.solved.webp")
        assert page.evaluate("document.images[0].naturalWidth")
        page.go_back()
        expect(names).to_have_text(["Élan.txt"])
        page.get_by_role("link", name="Same position as Level 10.txt").click()
        expect(names).to_have_count(5)
        page.get_by_label("Search").fill("zebra")
        expect(page.get_by_text("Nothing matches")).to_be_visible()
