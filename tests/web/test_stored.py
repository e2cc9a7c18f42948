"""The levels that the released page (commit 1353178) left in a browser open whole, at their pour.

The JSON file is that page's IndexedDB and localStorage, and under `shown` what it displayed for each level.
"""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.visiting import layers_shown, pour_shown

STORED = json.loads(Path(__file__).with_name("stored-1353178.json").read_text("utf-8"))
BLANK = '<!doctype html><link rel="icon" href="data:,">'
RESTORE = """async ({ version, levels, localStorage: items }) => {
    const done = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve));
    await done(indexedDB.deleteDatabase("watersort"), "success");
    const opening = indexedDB.open("watersort", version);
    opening.onupgradeneeded = () => opening.result.createObjectStore("levels", { keyPath: "id" });
    await done(opening, "success");
    const writing = opening.result.transaction("levels", "readwrite");
    for (const level of levels) writing.objectStore("levels").put(level);
    await done(writing, "complete");
    Object.assign(localStorage, items);
}"""

pytestmark = pytest.mark.parametrize("screen", ["phone"])


@pytest.fixture
def visit(page, server):
    # Any other document of this origin, so that the page has no database open.
    page.route("**/blank", lambda route: route.fulfill(body=BLANK, content_type="text/html"))
    page.goto(f"{server.url}blank")
    page.evaluate(RESTORE, STORED)
    page.goto(server.url)

    def visit(name):
        page.goto(f"{server.url}#")
        page.locator(".levels a", has_text=name).click()

    return visit


def test_each_level_opens_at_its_pour_and_goes_on(page, visit):
    expect(page.locator(".levels b")).to_have_text([level["name"] for level in reversed(STORED["levels"])])
    for name, shown in STORED["shown"].items():
        visit(name)
        expect(page.locator("#counter")).to_have_text(shown["counter"])
        expect(page.locator("#arrow")).to_be_visible()
        assert (list(pour_shown(page)), layers_shown(page)) == (shown["pour"], shown["layers"])
    expect(page.locator("#whole-pours")).to_be_checked()
    expect(page.locator("#names")).not_to_be_checked()

    visit("level.png")
    expect(page.locator("#stage image").first).to_be_attached()
    page.keyboard.press("End")
    expect(page.locator(".controls")).to_contain_text("Level finished")


def test_answers_questions_drafts_and_errors_are_kept(page, visit):
    visit("hidden.txt")
    page.click("#undo")
    expect(page.locator("#question h2")).to_have_text("What appeared in tube 1?")
    visit("asked.txt")
    expect(page.locator("#question h2")).to_have_text("What appeared in tube 2?")
    visit("slip.txt")
    expect(page.locator(".cell")).to_have_text(["red", "blue", "blue", "blue", "", ""])
    visit("empty.png")
    expect(page.locator(".verdict")).to_contain_text("The file is empty.")
