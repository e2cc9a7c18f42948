"""The editor in Chromium: correcting a board, and entering one."""

import re

import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

import watersort
from tests.web.serving import png
from tests.web.visiting import (
    FEWEST,
    FIXTURES,
    LEVEL,
    LEVEL_TEXT,
    PLAIN,
    choose,
    download,
    fail_next_request,
    file,
    fixture,
    headline,
    in_sight,
    layers_shown,
    on_desktop,
    on_phone,
    open_text,
    reload,
    rows_shown,
)
from tools.generator import screenshot

pytestmark = pytest.mark.browser


def cell(page, tube, level):
    return page.locator(f"#cell-{tube}-{level}")


def paint(page, name):
    page.locator(".dock .colour").filter(has=page.get_by_text(name, exact=True)).click()


def refusing(page, reason, alter):
    """Have the reader's next answer turned into a refusal, after `alter` has changed its reading."""

    def refuse(route):
        answer = page.request.post(route.request.url, data=(FIXTURES / "level.png").read_bytes()).json()
        alter(answer["reading"])
        route.fulfill(
            json=answer | {"status": "unreadable", "reason": reason, "message": "a tube is in doubt"}
        )

    page.route("**/api/read*", refuse, times=1)
    choose(page, fixture("level.png"))


@on_desktop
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
    # A vivid colour, since one grey too many can be taken for a hidden cell.
    others = {name: ImageColor.getrgb(value) for name, value in shot.board.colours.items()}
    right = shot.board.tubes[0].layers[1]
    del others[right]
    mistaken = max(others, key=lambda name: max(others[name]) - min(others[name]))
    x, y, width, height = shot.cells[0][1]
    shot.picture.paste(shot.board.colours[mistaken], (x, y, x + width, y + height))
    choose(page, file("smudged.png", png(shot.picture)))
    expect(headline(page)).to_have_text("Check this board")
    assert page.locator(".cell.doubtful").count() == page.locator(".spot.doubtful:not(.suspect)").count() > 0
    assert all(in_sight(page, part) for part in (".heading", ".cell[aria-current=true]", ".dock"))
    expect(cell(page, 1, 1)).to_have_attribute("aria-label", re.compile("doubtful$"))

    cell(page, 1, 1).click()
    reload(page)
    tubes = enumerate(shot.board.tubes[1:], 2)
    alike = next(
        cell(page, number, tube.layers.index(right)) for number, tube in tubes if right in tube.layers
    )
    paint(page, alike.inner_text())
    expect(cell(page, 1, 1)).not_to_have_attribute("aria-label", re.compile("doubtful$"))
    page.click("#onward")
    expect(headline(page)).to_have_text(
        f"{len(watersort.solve(shot.board).pours)} pours, the fewest possible"
    )


@on_phone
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
        page.press(f"#{button}", "Enter")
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
def test_a_blanked_board_comes_back_after_a_reload(page):
    open_text(page)
    page.click("#edit")
    cell(page, 3, 2).click()
    reload(page)
    expect(cell(page, 3, 2)).to_have_attribute("aria-current", "true")
    page.click("#start-blank")
    expect(page.locator("#board-state")).to_contain_text("Fill each tube")
    reload(page)
    page.click("#undo")
    expect(page.locator("#board-state")).to_have_text(FEWEST)
    expect(cell(page, 3, 2)).to_have_attribute("aria-current", "true")


@on_phone
def test_discarding_the_changes_can_be_undone(page):
    open_text(page)
    page.click("#edit")
    paint(page, "sky")
    page.click("#cancel")
    expect(headline(page)).to_have_text(FEWEST)
    page.click("#notice-action")
    expect(cell(page, 1, 0)).to_have_text("sky")


@on_desktop
def test_a_check_that_fails_can_be_tried_again(page):
    open_text(page)
    fail_next_request(page)
    page.click("#edit")
    expect(page.locator("#board-state")).to_contain_text("The server does not answer")
    page.click("#retry")
    expect(page.locator("#board-state")).to_have_text(FEWEST)


@on_phone
def test_a_small_spare_tube_does_not_change_what_a_colour_lacks(page):
    open_text(page, "red red blue blue/blue blue 0 0/0 0 0 0/0")
    expect(page.locator(".dock .colour:has(.off)")).to_have_text(["red2 missing"])


@on_phone
def test_a_tube_added_before_a_rows_first_stays_in_that_row(page):
    open_text(page, "# rows: 4 3\n" + LEVEL_TEXT)
    page.click("#edit")
    cell(page, 5, 0).click()
    page.click("#add-before")
    assert rows_shown(page) == [4, 4]
    page.click("#onward")
    assert "# rows: 4 4" in download(page, "#save-text").path().read_text()


@on_desktop
def test_the_screenshot_is_shown_whole_so_that_a_missed_tube_is_in_it(page):
    refusing(page, "counts", lambda reading: reading["board"].update(tubes=reading["board"]["tubes"][:4]))
    with Image.open(FIXTURES / "level.png") as picture:
        expect(page.locator(".source .screenshot")).to_have_attribute(
            "viewBox", "0 0 {} {}".format(*picture.size)
        )
    expect(page.locator(".verdict")).to_contain_text("A tube is in doubt.")


@on_phone
def test_the_palette_and_the_refusal_are_on_a_small_screen_with_a_large_level(page):
    colours = "red orange yellow green blue purple pink brown grey lime sky olive"
    open_text(page, "".join(f"{name} {name} {name} red/" for name in colours.split()) + "0 0 0 0/0 0 0 0")
    expect(page.locator("#board-state")).to_contain_text("cannot fill")
    assert all(in_sight(page, part) for part in (".verdict", "#colour-0", "#colour-new", "#board-state"))
    assert in_sight(page, ".cell[aria-current=true]")


@on_desktop
def test_a_board_is_typed_with_the_keys(page):
    page.click("#blank")
    cell(page, 1, 0).click()
    first, second = page.locator(".dock .colour span", has_text=re.compile("^p")).all_inner_texts()[:2]
    shown = page.locator(".tube").first.locator(".cell")
    for keys, layers in (
        (["p"], [first, "", "", ""]),
        (["p"], [second, "", "", ""]),
        (["r", "y"], [second, "red", "yellow", ""]),
        (["Backspace", "Backspace"], [second, "", "", ""]),
        (["Control+z"], [second, "red", "", ""]),
        (["Control+Shift+z"], [second, "", "", ""]),
    ):
        for key in keys:
            page.keyboard.press(key)
        expect(shown).to_have_text(layers)


@on_desktop
def test_continue_is_one_tab_from_the_tubes(page):
    open_text(page)
    page.click("#edit")
    expect(page.locator("#onward")).to_be_visible()
    cell(page, 2, 1).press("Tab")
    expect(page.locator("#onward")).to_be_focused()


@on_phone
def test_a_tubes_keys_are_shown_edited_and_kept(page):
    open_text(page, "red blue/blue red/0 0 only=red/0 0")
    page.click("#edit")
    expect(page.locator(".key")).to_have_text(["only red"])
    cell(page, 4, 0).click()
    page.click("#keys")
    page.select_option("#key-opens_after", "1 tube")
    page.check("#key-fixed")
    page.click("#keys-done")
    expect(page.locator(".key")).to_have_text(["only red", "opens after 1", "no way out"])
    page.click("#onward")
    saved = watersort.parse_board(download(page, "#save-text").path().read_text())
    assert [tube.keys for tube in saved.tubes[2:]] == [{"only": "red"}, {"opens_after": 1, "fixed": True}]


@on_phone
@pytest.mark.parametrize("kept", [True, False], ids=["as a tube", "as a suspect"])
def test_the_player_says_what_a_cover_is(page, kept):
    def cover(reading):
        tubes = reading["board"]["tubes"]
        reading["suspects"] = [tubes[6]["box"]]
        tubes[6]["covered"] = True
        reading["board"].update(tubes=tubes[: 6 + kept], rows=None)

    refusing(page, "covered", cover)
    page.click("#cover")
    expect(page.locator("#dialog-title")).to_contain_text("tube 7")
    page.select_option("#key-opens_after", "2 tubes")
    page.click("#keys-done")
    page.click("#onward")
    expect(page.locator("#stage")).to_have_attribute("aria-label", re.compile(r"Tube 7: covered \(opens"))


@on_phone
def test_the_cover_that_is_asked_about_is_the_one_that_the_refusal_names(page):
    def cover(reading):
        reading["suspects"] = [reading["board"]["tubes"][4]["box"], [0, 0, 20, 60]]

    refusing(page, "covered", cover)
    expect(page.locator(".tube.chosen b")).to_have_text("5")
    page.click("#cover")
    expect(page.locator("#dialog-title")).to_contain_text("tube 5")
    expect(page.locator(".editor .tube")).to_have_count(7)


@on_phone
def test_plaster_and_clay_are_set_and_stay_on_their_tubes_as_others_come_and_go(page):
    keys = page.locator(".key")
    open_text(page, "red blue/blue red/0 0/0 0/0 0")
    page.click("#edit")
    for tube, key in ((4, "opens_beside"), (3, "fixed")):
        cell(page, tube, 0).click()
        page.press("#keys", "Enter")
        page.check(f"#key-{key}")
        page.press("#keys-done", "Enter")
    expect(keys).to_have_text(["no way out", "opens beside 3, 5"])
    for tube, button, beside in (
        (1, "add-before", "4, 6"),
        (6, "remove-tube", "4"),
        (4, "add-after", "5"),
        (5, "undo", "4"),
        (1, "remove-tube", "3"),
    ):
        cell(page, tube, 0).click()
        page.press(f"#{button}", "Enter")
        expect(keys).to_have_text(["no way out", f"opens beside {beside}"])
    page.click("#onward")
    expect(page.locator("#stage")).to_have_attribute("aria-label", re.compile(r"Tube 4: covered \(.*tube 3"))
    saved = watersort.parse_board(download(page, "#save-text").path().read_text())
    assert [(tube.fixed, tube.covered, tube.opens_beside) for tube in saved.tubes[2:]] == [
        (True, False, ()),
        (False, True, (3,)),
    ]


@on_desktop
def test_keys_do_nothing_while_the_corrected_board_is_being_drawn(page):
    open_text(page)
    page.click("#edit")
    page.wait_for_selector("#onward")
    # In one task, so that the drawing cannot come between them.
    page.evaluate("""() => {
        for (const key of ["Enter", "ArrowRight"])
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }""")
    expect(page.locator("#counter")).to_contain_text("pour 1 of")
