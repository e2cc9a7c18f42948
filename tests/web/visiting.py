"""What a player does on the page, and what they see there."""

import base64
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

import watersort
from tools.generator import PLAIN as FIXTURE_TRAITS

FIXTURES = Path(__file__).parents[2] / "fixtures"
PLAIN = FIXTURE_TRAITS | {"vessel": "box", "shading": "flat", "background": "flat"}
DEAD_END = "red blue red blue\nblue red blue red\n0\n"
LEVEL_TEXT = (FIXTURES / "level.txt").read_text()
LEVEL = watersort.parse_board(LEVEL_TEXT)
PLAN = watersort.solve(LEVEL)
POURS = len(PLAN.pours)
FEWEST = f"{POURS} pours, the fewest possible"
SEND_FILE = """([kind, name, type, content]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(atob(content), (byte) => byte.charCodeAt())], name, { type }));
    const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
    document.body.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""
AFTER_WRITES = """async () => {
    const { database } = await import("./js/store.js");
    await database("watersort", "levels")((store) => store.count());
}"""
# Both taps come in one task, so that a busy machine cannot part them.
DOUBLE_TAP = """([clientX, clientY]) => {
    for (const detail of [1, 2]) {
        const tap = new MouseEvent("click", { clientX, clientY, detail, bubbles: true, cancelable: true });
        document.elementFromPoint(clientX, clientY).dispatchEvent(tap);
    }
}"""

expect.set_options(timeout=30_000)
on_phone = pytest.mark.parametrize("screen", ["phone"])
on_desktop = pytest.mark.parametrize("screen", ["desktop"])


def file(name, content):
    is_text = isinstance(content, str)
    buffer = content.encode() if is_text else content
    return {"name": name, "mimeType": "text/plain" if is_text else "image/png", "buffer": buffer}


def fixture(name):
    return file(name, (FIXTURES / name).read_bytes())


def choose(page, *files, button="#choose"):
    with page.expect_file_chooser() as chooser:
        page.click(button)
    chooser.value.set_files(list(files))


def drop(page, sent, how="drop"):
    page.evaluate(SEND_FILE, [how, sent["name"], sent["mimeType"], base64.b64encode(sent["buffer"]).decode()])


def open_text(page, text=LEVEL_TEXT):
    """Open a typed board, with "/" or a new line between its tubes, and wait for the plan or the editor."""
    choose(page, file("typed.txt", text if "\n" in text else text.replace("/", "\n")))
    expect(page.locator("#stage, .editor")).to_be_visible()


def tell(page, act):
    """Do something that the server answers with a plan, and wait until the page shows that answer."""
    with page.expect_response("**/api/level"):
        act()
    expect(page.locator(".controls")).to_have_attribute("aria-busy", "false")


def tap(page, selector):
    tell(page, lambda: page.click(selector))


def double_tap(page, locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    page.evaluate(DOUBLE_TAP, [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def tap_in_rhythm(page, selector, times):
    """Four taps a second. Each comes after the page's earlier timers, however busy the machine is."""
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    for _ in range(times):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.evaluate("new Promise((resolve) => setTimeout(resolve, 250))")


def reload(page):
    """Once the page's writes are done, as they are by the time that a player could reload."""
    page.evaluate(AFTER_WRITES)
    page.reload()


def advance(page, pours):
    for _ in range(pours):
        page.keyboard.press("ArrowRight")


def fail_next_request(page):
    page.evaluate(
        "() => { const own = fetch; fetch = () => ((fetch = own), Promise.reject(new TypeError())) }"
    )


@contextmanager
def slow_server(page):
    """The page's reports are held back until the block ends."""
    held = []
    page.route("**/api/level", lambda route: held.append(route))
    yield
    page.wait_for_timeout(300)  # the page takes a dropped file in a later task
    page.unroute_all()


def download(page, button):
    with page.expect_download() as saving:
        page.click(button)
    return saving.value


def headline(page):
    return page.locator(".verdict h2").first


def pour_shown(page):
    """The tubes that the page says to pour from and to."""
    source, target = re.findall(r"\d+", page.inner_text("#pour b"))
    return int(source), int(target)


def layers_shown(page):
    """Each tube's layers, as the board tells them to a screen reader."""
    tubes = re.findall(r"Tube \d+: (.*?)\.", page.get_attribute("#stage", "aria-label"))
    tubes = (tube.partition(" (")[0] for tube in tubes)
    return [[] if tube in ("empty", "covered") else tube.split(", ") for tube in tubes]


def rows_shown(page):
    """How many tubes each row of the editor has."""
    return [row.locator(".tube").count() for row in page.locator(".tubes .row").all()]


def layers_of(board):
    return [list(tube.layers) for tube in board.tubes]


def pattern(layers):
    """The layers with each colour as a number, so that boards can be compared whatever the colours' names."""
    numbers = {"?": "?"}
    return [[numbers.setdefault(name, len(numbers)) for name in tube] for tube in layers]


def in_sight(page, selector):
    box, screen = page.locator(selector).bounding_box(), page.viewport_size
    return box["y"] >= 0 and box["y"] + box["height"] <= screen["height"]
