import os

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import absent
from tests.web.serving import SCREENS, find_chromium, new_profile, running_server

# With no graphics card, Chromium would emulate one.
CHEAP_FLAGS = ["--disable-gpu", "--disable-software-rasterizer", "--num-raster-threads=1"]
# Loading the page costs more than most tests, so between them it is only emptied.
START_AFRESH = """async () => {
    const modules = ["dom", "levels", "store"].map((name) => import(`./js/${name}.js`));
    const [dom, levels, store] = await Promise.all(modules);
    store.changeSettings({ spoil: "all", names: true, wholePours: false });
    location.hash = "";
    levels.forget(...store.levels.values());
    dom.closeDialog();
    dom.notify();
    for (const shield of document.querySelectorAll(".shield")) shield.remove();
}"""


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """It runs in a folder of Python files, none of which it may import."""
    folder = tmp_path_factory.mktemp("downloads")
    for name in ("random", "anyio", "watersort"):
        (folder / f"{name}.py").write_text("raise SystemExit('imported from the working folder')")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    with running_server(cwd=folder, env=environment) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


# Playwright runs an event loop in this thread, so it must be gone before other packages' tests start theirs.
@pytest.fixture(scope="package")
def tabs():
    """One for each screen, used by test after test."""
    if not find_chromium():
        absent("Chromium is not installed")
    with sync_playwright() as playwright:
        yield {
            screen: new_profile(
                playwright, CHEAP_FLAGS, **SCREENS[screen], color_scheme=scheme, reduced_motion="reduce"
            ).pages[0]
            for screen, scheme in (("phone", "dark"), ("desktop", "light"))
        }


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def page(tabs, server, screen):
    """The page with no level. It must log no error, fetch nothing from elsewhere, and fit the screen."""
    page, own, faults = tabs[screen], (server.url, "data:", "blob:"), []
    listeners = {
        "console": lambda line: line.type in ("error", "warning") and faults.append(line.text),
        "pageerror": lambda error: faults.append(str(error)),
        "request": lambda request: request.url.startswith(own) or faults.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    if not page.url.startswith(server.url):
        page.goto(server.url)
        page.wait_for_selector("#choose")
    page.evaluate(START_AFRESH)
    page.wait_for_selector("#choose")
    yield page
    page.unroute_all()
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert faults == []
