"""The page in Chromium: from a screenshot to a finished board."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import watersort
from tests.web.serving import png
from tests.web.visiting import (
    DEAD_END,
    FIXTURES,
    PLAIN,
    choose,
    download,
    file,
    fixture,
    headline,
    in_sight,
    layers_shown,
    on_desktop,
    on_phone,
    pour_shown,
)
from tools.generator import screenshot
from watersort.web.guards import MAX_BODY_BYTES

LEVEL = watersort.parse_board((FIXTURES / "level.txt").read_text())
POURS = len(watersort.solve(LEVEL).pours)
FEWEST = f"{POURS} pours, the fewest possible"
SEND_FILE = """([kind, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "sent.png", { type: "image/png" }));
    const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
    document.body.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""
LIQUIDS = """() => [...document.querySelectorAll("#stage g[clip-path]")].map(
    (tube) => [...tube.querySelectorAll(":not(.leaving)")].map((unit) => unit.getAttribute("fill")))"""


def cell(page, tube, level):
    return page.locator(f"#cell-{tube}-{level}")


def paint(page, name):
    page.locator(".dock .colour").filter(has=page.get_by_text(name, exact=True)).click()


def test_following_the_arrows_finishes_the_level(page):
    choose(page, fixture("level.png"))
    expect(headline(page)).to_have_text(FEWEST)
    assert in_sight(page, "#stage") and in_sight(page, "#next")
    assert page.locator("#next").bounding_box()["height"] >= 48
    board = LEVEL
    for number in range(1, POURS + 1):
        assert page.text_content("#counter") == f"pour {number} of {POURS}"
        assert page.text_content("#arrow text") == str(number)
        board = board.after([board.pour(*pour_shown(page))])
        page.click("#next")
        assert list(map(len, page.evaluate(LIQUIDS))) == [len(tube.layers) for tube in board.tubes]
    assert board.is_solved
    assert sorted(len(set(tube)) for tube in page.evaluate(LIQUIDS)) == [0, 0, 1, 1, 1, 1, 1]
    expect(page.locator(".controls")).to_contain_text("Level finished")
    expect(page.locator("#arrow")).to_have_count(0)


def test_keys_slider_and_play_move_through_the_plan_and_a_reload_keeps_the_step(page):
    page.click("#example")
    counter = page.locator("#counter")
    expect(counter).to_have_text(re.compile("^pour 1 of"))
    for key, number in (
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("ArrowRight", 3),
        ("ArrowLeft", 2),
        ("Home", 1),
    ):
        page.keyboard.press(key)
        expect(counter).to_contain_text(f"pour {number} of")
    page.fill("#slider", "7")
    page.click("#back")
    expect(counter).to_contain_text("pour 7 of")
    layers = layers_shown(page)

    page.reload()
    expect(counter).to_contain_text("pour 7 of")
    assert layers_shown(page) == layers
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    page.get_by_label("Play").click()
    expect(page.locator(".controls")).to_contain_text("Level finished")
    expect(page.get_by_label("Play")).to_be_visible()


@on_desktop
@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_screenshot_can_be_dropped_or_pasted(page, kind):
    page.evaluate(SEND_FILE, [kind, list((FIXTURES / "balls.png").read_bytes())])
    expect(headline(page)).to_have_text(re.compile(r"\d+ moves, the fewest possible"))


@on_phone
def test_several_files_give_a_list(page):
    choose(page, fixture("level.png"), file("dead.txt", DEAD_END), file("empty.png", b""))
    expect(page.locator(".levels b")).to_have_text(["level.png", "dead.txt", "empty.png"])
    expect(page.locator(".levels .state")).to_have_text([FEWEST, "A dead end", "The file is empty."])
    page.get_by_label("Remove dead.txt").click()
    page.reload()
    expect(page.locator(".levels b")).to_have_text(["level.png", "empty.png"])
    page.get_by_text("level.png").click()
    expect(page.locator("#arrow")).to_be_visible()


@on_desktop
def test_the_sheet_and_the_text_board_are_downloaded(page):
    choose(page, fixture("level.png"))
    sheet, text = download(page, "#save-sheet"), download(page, "#save-text")
    assert (sheet.suggested_filename, text.suggested_filename) == ("level.solved.png", "level.txt")
    reading = watersort.read(FIXTURES / "level.png")
    with Image.open(sheet.path()) as picture:
        assert picture.size == watersort.annotate(watersort.solve(reading.board), reading).size
    assert text.path().read_text() == watersort.format_board(reading.board)


@on_phone
def test_no_more_is_given_away_than_was_asked_for(page):
    page.check("#spoil-verdict")
    choose(page, fixture("level.png"))
    expect(headline(page)).to_have_text("Still solvable")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#arrow, #counter, #save-sheet")).to_have_count(0)

    page.click("#give-away")
    page.keyboard.press("End")
    expect(page.locator("#counter")).to_have_text("pour 1")
    expect(page.locator("#arrow")).to_be_visible()
    expect(page.locator("#slider")).to_be_hidden()
    assert str(POURS) not in page.inner_text("body")


def test_a_wrong_cell_is_corrected(page):
    first, *rest = watersort.format_board(LEVEL).splitlines()
    right, _, wrong, _ = first.split()
    choose(page, file("slip.txt", "\n".join([first.replace(right, wrong), *rest])))
    expect(page.locator("#board-state")).to_contain_text(f"5 {wrong} and 3 {right}")
    expect(page.locator(".dock .colour:has(.off)")).to_have_text([f"{wrong}1 extra", f"{right}1 missing"])
    expect(page.locator("#onward")).to_have_count(0)

    cell(page, 1, 0).click()
    paint(page, right)
    expect(page.locator("#board-state")).to_have_text(FEWEST)
    page.click("#onward")
    assert layers_shown(page) == [list(tube.layers) for tube in LEVEL.tubes]


def test_a_refused_picture_is_put_right_from_the_best_guess(page):
    shot = screenshot(21, tubes=7, **PLAIN)
    mistaken = next(
        tube.layers[0] for tube in shot.board.tubes if tube.layers[0] != shot.board.tubes[0].layers[1]
    )
    x, y, width, height = shot.cells[0][1]
    shot.picture.paste(shot.board.colours[mistaken], (x, y, x + width, y + height))
    choose(page, file("smudged.png", png(shot.picture)))
    expect(headline(page)).to_have_text("Check this board")
    assert page.locator(".cell.doubtful").count() == page.locator(".spot.doubtful:not(.suspect)").count() > 0
    assert in_sight(page, ".cell[aria-current=true]") and in_sight(page, ".dock")

    cell(page, 1, 1).click()
    page.reload()
    cell(page, 1, 1).click()
    page.locator(".dock .colour", has_text="1 missing").click()
    page.click("#onward")
    expect(headline(page)).to_have_text(
        f"{len(watersort.solve(shot.board).pours)} pours, the fewest possible"
    )
    expect(page.locator("#stage image")).to_have_count(1)


def test_with_no_guess_a_board_is_entered_from_blank(page):
    choose(page, file("menu.png", png(Image.new("RGB", (300, 600), "teal"))))
    expect(headline(page)).to_have_text("No board was found")
    paint(page, "green")
    for button in (
        "start-blank",
        "smaller",
        "smaller",
        "alike",
        *["remove-tube"] * 5,
        "add-after",
        "larger",
        "undo",
    ):
        page.click(f"#{button}")
    expect(page.locator(".cell")).to_have_count(6)

    cell(page, 1, 0).click()
    for name in ("red", "blue", "blue"):
        paint(page, name)
    expect(page.locator(".dock .colour:has(.off)")).to_have_text(["red1 missing"])
    cell(page, 2, 1).press("r")
    page.press("#onward", "Enter")
    assert layers_shown(page) == [["red", "blue"], ["blue", "red"], []]
    expect(headline(page)).to_have_text("3 pours, the fewest possible")


@on_phone
def test_a_dead_end_is_tried_with_an_extra_tube(page):
    choose(page, file("dead.txt", DEAD_END))
    expect(headline(page)).to_have_text("A dead end")
    page.get_by_role("button", name="Try with an extra tube").click()
    expect(headline(page)).to_have_text("7 pours, the fewest possible")
    expect(page.locator("#stage .added")).to_have_count(1)
    assert pour_shown(page)[1] == 3


def test_a_damaged_file_is_named_as_such_and_can_be_replaced(page):
    choose(page, file("half.png", (FIXTURES / "level.png").read_bytes()[:5000]))
    expect(page.locator(".verdict")).to_contain_text("truncated or damaged")
    choose(page, file("dead.txt", DEAD_END), button="#another")
    expect(headline(page)).to_have_text("A dead end")
    page.click("#home")
    expect(page.locator(".levels b")).to_have_text(["dead.txt"])


def test_names_that_look_like_html_stay_text(page):
    name, colour = "<img src=x onerror=alert(1)>.txt", "<i>a</i>"
    choose(page, file(name, f"{colour} __proto__\n__proto__ {colour}\n0 0"))
    expect(page.locator("#top h1")).to_have_text(name)
    expect(page.locator("#stage")).to_contain_text(colour)
    assert page.locator("img[src=x], i").count() == 0
    page.click("#edit")
    expect(cell(page, 1, 0)).to_have_text(colour)
    expect(page.locator("#onward")).to_be_visible()
    assert page.locator("i").count() == 0
    page.click("#home")
    expect(page.locator(".levels b")).to_have_text([name])
    assert page.locator("img[src=x]").count() == 0


@on_desktop
def test_a_request_that_fails_can_be_tried_again(page):
    page.evaluate(
        "() => { const own = fetch; fetch = () => ((fetch = own), Promise.reject(new TypeError())) }"
    )
    choose(page, file("dead.txt", DEAD_END))
    expect(page.locator(".verdict")).to_contain_text("The server does not answer")
    page.click("#retry")
    expect(headline(page)).to_have_text("A dead end")


@on_desktop
def test_a_file_past_the_limit_is_refused_without_being_sent(page):
    page.evaluate(
        """(size) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(size)], "film.png"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        MAX_BODY_BYTES + 1,
    )
    expect(page.locator(".verdict")).to_contain_text("too large: 33 MB; the limit is 32 MB")
