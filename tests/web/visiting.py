"""What a player does on the page, and what they see there."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.generator.__main__ import PLAIN as FIXTURE_TRAITS

FIXTURES = Path(__file__).parents[2] / "fixtures"
PLAIN = FIXTURE_TRAITS | {"vessel": "box", "shading": "flat", "background": "flat"}
DEAD_END = "red blue red blue\nblue red blue red\n"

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


def download(page, button):
    with page.expect_download() as saving:
        page.click(button)
    return saving.value


def headline(page):
    return page.locator(".verdict h2")


def pour_shown(page):
    """The tubes that the page says to pour from and to."""
    source, target = re.findall(r"\d+", page.inner_text("#pour b"))
    return int(source), int(target)


def layers_shown(page):
    """Each tube's layers, as the board tells them to a screen reader."""
    tubes = re.findall(r"Tube \d+: (.*?)\.", page.get_attribute("#stage", "aria-label"))
    return [[] if tube == "empty" else tube.split(", ") for tube in tubes]


def in_sight(page, selector):
    box, screen = page.locator(selector).bounding_box(), page.viewport_size
    return box["y"] >= 0 and box["y"] + box["height"] <= screen["height"]
