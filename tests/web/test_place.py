"""The page in Chromium keeps the player's place, whatever else they do."""

import pytest
from playwright.sync_api import expect

from tests.web.visiting import (
    DEAD_END,
    POURS,
    advance,
    choose,
    double_tap,
    download,
    fail_next_request,
    file,
    headline,
    in_sight,
    layers_shown,
    on_desktop,
    on_phone,
    open_text,
    reload,
    rows_shown,
    slow_server,
    tap,
    tap_in_rhythm,
)

pytestmark = pytest.mark.browser

NOTE_CONNECTIONS = """() => {
    const { transaction } = IDBDatabase.prototype;
    window.connections = [];
    IDBDatabase.prototype.transaction = function (...options) {
        connections.push(this);
        return transaction.apply(this, options);
    };
}"""


def counter(page):
    return page.locator("#counter")


@on_phone
def test_switching_whole_pours_and_correcting_keep_the_pour_and_the_extra_tube(page):
    open_text(page, DEAD_END)
    tap(page, "#extra-tube-4, #extra-tube:only-child")
    advance(page, 3)
    position = layers_shown(page)
    tap(page, "#whole-pours")
    expect(page.locator("#whole-pours")).to_be_checked()
    expect(counter(page)).to_contain_text("pour 4 of")
    assert layers_shown(page) == position

    page.click("#edit")
    page.click("#onward")
    expect(counter(page)).to_contain_text("pour 4 of")
    expect(headline(page)).to_contain_text("with an extra tube")
    assert layers_shown(page) == position


@on_phone
def test_a_restart_tapped_by_mistake_is_undone_to_the_same_pour_of_the_same_plan(page):
    open_text(page)
    advance(page, 5)
    before = page.inner_text(".player")
    tap(page, "#restart")
    expect(counter(page)).to_contain_text("pour 1 of")
    advance(page, 1)
    expect(page.locator("#undo")).to_have_count(0)
    page.click("#back")
    reload(page)
    page.click("#undo")
    expect(counter(page)).to_contain_text("pour 6 of")
    assert page.inner_text(".player") == before


@on_phone
@pytest.mark.parametrize("back", ["#drain", "#undo"])
def test_pours_that_other_rules_forbid_are_said_to_be_lost_and_come_back(page, back):
    open_text(page)
    advance(page, 8)
    position = layers_shown(page)
    tap(page, "#drain")
    expect(page.locator("#news")).to_contain_text("of those that you made can be made")
    assert in_sight(page, "#news")
    page.click(back)
    expect(counter(page)).to_have_text(f"pour 9 of {POURS}")
    expect(page.locator("#drain")).not_to_be_checked()
    assert layers_shown(page) == position


@on_desktop
def test_a_second_tab_shares_the_progress_of_the_first(page):
    open_text(page)
    with page.context.new_page() as second:
        second.goto(page.url)
        expect(counter(second)).to_contain_text("pour 1 of")
        advance(page, 5)
        expect(counter(second)).to_contain_text("pour 6 of")
        tap(second, "#whole-pours")
        advance(second, 1)
        expect(counter(page)).to_contain_text("pour 7 of")
        expect(page.locator("#whole-pours")).to_be_checked()
    reload(page)
    expect(counter(page)).to_contain_text("pour 7 of")


@on_phone
def test_levels_with_screenshots_come_back_after_every_reload(page):
    """Chromium keeps a large record in a file of its own, and reads it later than a small one."""
    page.click("#example")
    expect(counter(page)).to_contain_text("pour 1 of")
    advance(page, 2)
    for _ in range(4):
        reload(page)
        expect(counter(page)).to_contain_text("pour 3 of")


@on_phone
def test_a_report_that_fails_can_be_tried_again(page):
    open_text(page)
    advance(page, 2)
    fail_next_request(page)
    page.click("#restart")
    expect(page.locator("#trouble")).to_contain_text("The server does not answer")
    expect(counter(page)).to_contain_text("pour 3 of")
    tap(page, "#retry")
    expect(counter(page)).to_contain_text("pour 1 of")


@on_phone
def test_a_report_that_is_never_answered_ends_and_can_be_tried_again(page):
    page.clock.install()
    open_text(page)
    advance(page, 2)
    with slow_server(page):
        page.click("#restart")
        page.clock.fast_forward(50_000)
        expect(page.locator(".controls")).to_have_attribute("aria-busy", "true")
        page.clock.fast_forward(15_000)
        expect(page.locator("#trouble")).to_contain_text("The server does not answer")
    expect(counter(page)).to_contain_text("pour 3 of")
    tap(page, "#retry")
    expect(counter(page)).to_contain_text("pour 1 of")


@on_phone
def test_a_double_tap_on_next_makes_one_pour(page):
    open_text(page)
    double_tap(page, page.locator("#next"))
    expect(counter(page)).to_contain_text("pour 2 of")


@on_phone
def test_a_saved_board_reopens_at_its_pour_with_its_rows_and_its_extra_tube(page):
    open_text(page, "# rows: 1 2\n" + DEAD_END)
    tap(page, "#extra-tube")
    advance(page, 2)
    position, text = layers_shown(page), download(page, "#save-text").path().read_text()
    page.click("#home")
    open_text(page, text)
    expect(page.locator("#news")).to_have_text("Reopened where it was saved, after 2 pours.")
    expect(counter(page)).to_contain_text("pour 3 of")
    expect(page.locator(".verdict")).to_contain_text("Tube 4 (")
    assert layers_shown(page) == position
    assert "# rows: 1 3" in text
    assert download(page, "#save-text").path().read_text() == text


@on_phone
def test_a_screenshots_rows_are_kept_in_its_text_board(page, shared):
    choose(page, shared / "screenshots/plum-beakers/04.jpg")
    text = download(page, "#save-text").path().read_text()
    page.click("#home")
    open_text(page, text)
    page.click("#edit")
    assert rows_shown(page) == [5, 6, 5]


@on_phone
def test_every_deliberate_tap_on_next_back_and_tube_after_counts(page):
    open_text(page)
    tap_in_rhythm(page, "#next", 4)
    expect(counter(page)).to_contain_text("pour 5 of")
    tap_in_rhythm(page, "#back", 2)
    expect(counter(page)).to_contain_text("pour 3 of")
    page.click("#edit")
    tap_in_rhythm(page, "#add-after", 3)
    assert rows_shown(page) == [10]


@on_phone
def test_the_page_goes_on_when_the_browser_closes_its_database(page):
    page.evaluate(NOTE_CONNECTIONS)
    open_text(page)
    advance(page, 2)
    page.evaluate("connections.forEach((connection) => connection.close())")
    tap(page, "#whole-pours")
    advance(page, 1)
    reload(page)
    expect(counter(page)).to_contain_text("pour 4 of")
    expect(page.locator("#whole-pours")).to_be_checked()


@on_phone
def test_a_restart_tapped_twice_is_undone_at_once(page):
    open_text(page)
    advance(page, 5)
    for button in ("#restart", "#restart", "#undo"):
        tap(page, button)
    assert counter(page).text_content() == f"pour 6 of {POURS}"


@on_phone
def test_a_second_tab_does_not_wait_for_ever_for_a_file_that_the_first_failed_to_send(page):
    with page.context.new_page() as first:
        first.goto(page.url)
        first.wait_for_selector("#choose")
        fail_next_request(first)
        choose(first, file("dead.txt", DEAD_END))
        page.get_by_text("dead.txt").click()
        expect(page.locator(".verdict")).to_contain_text("choose it again")
        first.click("#retry")
        expect(headline(page)).to_have_text("A dead end")
