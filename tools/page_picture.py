"""Redraws docs/images/page.png: two of the generator's fixtures on the page, on a desktop and on a phone."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.web.serving import SCREENS, find_chromium, running_server
from tests.web.visiting import advance, choose, fixture

OUTPUT = Path(__file__).parents[1] / "docs/images/page.png"
# Each window's screen, width, colour scheme, fixture, and the pours made in it.
WINDOWS = (("desktop", 1000, "light", "level.png", 4), ("phone", 390, "dark", "bottles.png", 11))
HEIGHT, SCALE = 690, 1.25
MARGIN, RADIUS, GROUND = 24, 20, "#c9c9dd"


def capture(browser, url, screen, width, scheme, name, pours):
    options = SCREENS[screen] | {"viewport": {"width": width, "height": HEIGHT}}
    page = browser.new_page(**options, color_scheme=scheme, device_scale_factor=SCALE)
    page.goto(url)
    choose(page, fixture(name))
    page.wait_for_selector("#arrow")
    advance(page, pours)
    return Image.open(BytesIO(page.screenshot(animations="disabled")))


def side_by_side(windows):
    size = (sum(window.width + MARGIN for window in windows) + MARGIN, windows[0].height + 2 * MARGIN)
    picture, left = Image.new("RGB", size, GROUND), MARGIN
    for window in windows:
        mask = Image.new("L", window.size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *window.size), RADIUS, fill=255)
        picture.paste(window, (left, MARGIN), mask)
        left += window.width + MARGIN
    return picture


if __name__ == "__main__":
    with running_server() as server, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium())
        captures = [capture(chromium, server.url, *window) for window in WINDOWS]
    side_by_side(captures).save(OUTPUT, optimize=True)
