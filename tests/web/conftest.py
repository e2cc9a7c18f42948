import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import absent
from tests.web.serving import SCREENS, find_chromium, running_server


@pytest.fixture(scope="session")
def server():
    with running_server() as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


# Playwright runs an event loop in this thread, so it must be gone before other modules' tests start theirs.
@pytest.fixture(scope="module")
def windows():
    """One for each screen, kept open by a blank tab: a new window costs more than most tests."""
    if not (chromium := find_chromium()):
        absent("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield {
            screen: browser.new_context(
                **SCREENS[screen], color_scheme=scheme, reduced_motion="reduce"
            ).new_page()
            for screen, scheme in (("phone", "dark"), ("desktop", "light"))
        }


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def page(windows, server, screen):
    """The page on a first visit. It must log no error, fetch nothing from elsewhere, and fit the screen."""
    with windows[screen].context.new_page() as page:
        everything = {"origin": server.url.rstrip("/"), "storageTypes": "all"}
        page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", everything)
        own, faults = (server.url, "data:", "blob:"), []
        page.on("console", lambda line: line.type in ("error", "warning") and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(server.url)
        page.wait_for_selector("#choose")
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        assert faults == []
