"""The page in Chromium: from a screenshot to a finished board."""

import json
import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

import watersort
from tests.web.visiting import (
    DEAD_END,
    FEWEST,
    FIXTURES,
    LEVEL,
    POURS,
    advance,
    choose,
    double_tap,
    drop,
    fail_next_request,
    file,
    fixture,
    headline,
    in_sight,
    layers_of,
    layers_shown,
    on_desktop,
    on_phone,
    open_text,
    pattern,
    pour_shown,
    reload,
    tap,
)
from watersort.web.guards import MAX_BODY_BYTES

pytestmark = pytest.mark.browser

SPRITES = """() => [...document.querySelectorAll(".sprites image")].map((s) => s.matches(".shown")).join()"""


def test_following_the_arrows_finishes_the_level(page):
    choose(page, fixture("level.png"))
    expect(headline(page)).to_have_text(FEWEST)
    assert in_sight(page, "#stage") and in_sight(page, "#next")
    assert page.locator("#next").bounding_box()["height"] >= 48
    board, looks = LEVEL, set()
    for number in range(1, POURS + 1):
        assert page.text_content("#counter") == f"pour {number} of {POURS}"
        assert page.text_content("#arrow text") == str(number)
        board = board.after([board.pour(*pour_shown(page))])
        page.press("#next", "Enter")
        assert pattern(layers_shown(page)) == pattern(layers_of(board))
        looks.add(page.evaluate(SPRITES))
    assert board.is_solved
    assert len(looks) == POURS
    expect(page.locator(".controls")).to_contain_text("Level finished")
    expect(page.locator("#arrow")).to_have_count(0)


@on_phone
def test_a_later_position_shows_its_own_colours_in_the_games_look(page):
    with page.expect_response("**/api/frames") as drawn:
        choose(page, fixture("level.png"))
    frames = drawn.value.json()["frames"]
    assert frames["look"] == "game"
    page.uncheck("#names")
    advance(page, 4)
    page.check("#spoil-verdict")  # no arrow
    shown = Image.open(BytesIO(page.locator("#stage").screenshot(animations="disabled"))).convert("RGB")
    size = np.array(frames["size"])
    scale = min(shown.size / size)
    colours = watersort.read(FIXTURES / "level.png").board.colours
    rgb = np.array([ImageColor.getrgb(value) for value in colours.values()])

    def name_in(cell):
        x, y = (np.add(cell[:2], np.divide(cell[2:], 2)) - size / 2) * scale + np.divide(shown.size, 2)
        distances = np.linalg.norm(rgb - shown.getpixel((x, y)), axis=1)
        return list(colours)[distances.argmin()] if distances.min() < 40 else None

    painted = [list(filter(None, map(name_in, tube["cells"]))) for tube in frames["tubes"]]
    assert painted == layers_shown(page)


@on_phone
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

    reload(page)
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
    drop(page, fixture("balls.png"), kind)
    expect(headline(page)).to_have_text(re.compile(r"\d+ moves, the fewest possible"))


@on_phone
def test_several_files_give_a_list(page):
    choose(page, fixture("level.png"), file("dead.txt", DEAD_END), file("empty.png", b""))
    expect(page.locator(".levels b")).to_have_text(["level.png", "dead.txt", "empty.png"])
    expect(page.locator(".levels .state")).to_have_text([FEWEST, "A dead end", "The file is empty."])
    page.get_by_label("Remove dead.txt").click()
    reload(page)
    expect(page.locator(".levels b")).to_have_text(["level.png", "empty.png"])
    page.get_by_text("level.png").click()
    expect(page.locator("#arrow")).to_be_visible()


@on_phone
def test_a_damaged_file_is_named_as_such_and_can_be_replaced(page):
    choose(page, file("half.png", (FIXTURES / "level.png").read_bytes()[:5000]))
    expect(page.locator(".verdict")).to_contain_text("truncated or damaged")
    choose(page, file("dead.txt", DEAD_END), button="#another")
    expect(headline(page)).to_have_text("A dead end")
    page.click("#home")
    expect(page.locator(".levels b")).to_have_text(["dead.txt"])


@on_phone
def test_names_that_look_like_html_stay_text(page):
    name, colour = "<img src=x onerror=alert(1)>.txt", "<i>a</i>"
    choose(page, file(name, f"{colour} __proto__\n__proto__ {colour}\n0 0"))
    expect(page.locator("#top h1")).to_have_text(name)
    expect(page.locator("#stage")).to_contain_text(colour)
    assert page.locator("img[src=x], i").count() == 0
    page.click("#edit")
    expect(page.locator("#cell-1-0")).to_have_text(colour)
    expect(page.locator("#onward")).to_be_visible()
    assert page.locator("i").count() == 0
    page.click("#home")
    expect(page.locator(".levels b")).to_have_text([name])
    assert page.locator("img[src=x]").count() == 0


@on_desktop
def test_a_request_that_fails_can_be_tried_again(page):
    fail_next_request(page)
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


@on_phone
def test_a_double_tap_removes_one_level(page):
    choose(page, *(file(f"{name}.txt", DEAD_END) for name in "abc"))
    expect(page.locator(".levels .state")).to_have_text(["A dead end"] * 3)
    double_tap(page, page.get_by_label("Remove a.txt"))
    expect(page.locator(".levels b")).to_have_text(["b.txt", "c.txt"])
    page.click("#notice-action")
    expect(page.locator(".levels b")).to_have_text(["a.txt", "b.txt", "c.txt"])


@on_phone
def test_the_list_tells_of_an_extra_tube_the_progress_and_the_time(page):
    page.check("#spoil-next")
    open_text(page, DEAD_END)
    tap(page, "#extra-tube")
    advance(page, 2)
    page.click("#home")
    expect(page.locator(".levels .state")).to_have_text("Solvable with an extra tube")
    expect(page.locator(".levels .progress")).to_have_text("at pour 3 · just now")
    page.evaluate("() => { const tomorrow = Date.now() + 24 * 3600_000; Date.now = () => tomorrow }")
    page.check("#spoil-verdict")  # which redraws the list
    expect(page.locator(".levels .progress")).to_have_text("at pour 3 · yesterday")
    reload(page)  # back to today


@on_phone
def test_drain_rules_are_offered(page):
    text = "a b b 0\nb a a 0\nb a 0 0\n0 0 0 0"
    open_text(page, text)
    tap(page, "#drain")
    expect(page.locator("#counter")).to_contain_text("It leaves from the bottom")
    board = watersort.parse_board(text, watersort.Rules.DRAIN)
    while page.locator("#pour").count():
        board = board.after([board.pour(*pour_shown(page))])
        advance(page, 1)
        assert layers_shown(page) == layers_of(board)
    assert board.is_solved


@on_phone
def test_a_pack_stays_in_the_list_and_gives_any_of_its_levels(page):
    levels = [[["a", "b"], ["b", "a"], []], [["a"] * 2, ["b"]], [["c", "d"], ["d", "c"], []]]
    choose(page, file("pack.json", json.dumps({"levels": [{"tubes": tubes} for tubes in levels * 50]})))
    expect(headline(page)).to_have_text("A pack of 150 levels")
    page.fill("#pack-level", "151")
    page.click("#open-level")
    page.fill("#pack-level", "123")
    page.press("#pack-level", "Enter")
    assert layers_shown(page) == levels[2]
    reload(page)
    page.click("#home")
    expect(page.locator(".levels b")).to_have_text(["pack, level 123", "pack.json"])
    page.get_by_text("pack.json").click()
    expect(page.locator("#pack-level")).to_have_value("124")
    page.click("#open-level")
    assert layers_shown(page) == levels[0]


@on_phone
def test_on_the_network_the_home_screen_gives_the_address_for_the_share_sheet(page):
    address = f"{page.url}api/picture?token=abc"
    give = "async (address) => { (await import('./js/api.js')).setup.share_address = address }"
    expect(page.locator("#sharing")).to_have_count(0)
    page.evaluate(give, address)
    page.check("#spoil-next")  # which redraws the screen
    page.click("#sharing")
    expect(page.locator("#share-address")).to_have_value(address)
    page.evaluate(give, None)


@on_desktop
def test_a_level_that_is_removed_before_it_is_read_is_read_after_undo(page):
    held = []
    page.route("**/api/read?*", lambda route: held.append(route))
    choose(page, *(file(f"{name}.txt", "red blue\nblue red\n0 0") for name in "abc"))
    for name in "ac":  # one is being read, and one waits
        page.press(f"[aria-label='Remove {name}.txt']", "Enter")
        page.press("#notice-action", "Enter")
    page.unroute_all()
    expect(page.locator(".levels .state")).to_have_text(["3 pours, the fewest possible"] * 3, timeout=10_000)
