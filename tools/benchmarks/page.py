"""Times the page from upload to first arrow, and watches the server's memory under load.

Exits 1 if the arrow takes more than 1.5 times the warm library call plus 100 ms, if an upload fails, or if
memory grows.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx
import psutil
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

import watersort
from tests.web.serving import SCREENS, find_chromium, running_server
from tests.web.visiting import choose
from tools.generator import PLAIN, screenshot

PICTURES = 8
TRAITS = PLAIN | {"tubes": 14, "screen": (1080, 2340)}
FACTOR, ALLOWANCE = 1.5, 0.1
MAX_GROWTH = 1.1
# From the file's being chosen to the end of the frame that draws the arrow.
STOPWATCH = """() => {
    window.stopwatch = new Promise((resolve) => addEventListener("change", () => {
        const start = performance.now();
        const stop = () => resolve((performance.now() - start) / 1000);
        new MutationObserver((_, observer) => {
            if (!document.getElementById("arrow")) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(stop));
        }).observe(document.body, { childList: true, subtree: true });
    }, { capture: true, once: true }));
}"""


def uploads(folder):
    """Full-size screenshots of 14-tube levels that have a plan."""
    found = []
    for seed in range(10 * PICTURES):
        upload = folder / f"{seed}.png"
        screenshot(seed, **TRAITS).picture.save(upload)
        with suppress(watersort.UnreadableError):
            found += [upload] * bool(watersort.solve(watersort.read(upload).board).pours)
        if len(found) == PICTURES:
            break
    return found


def library_seconds(upload):
    started = perf_counter()
    watersort.solve(watersort.read(upload).board)
    return perf_counter() - started


def page_seconds(page, upload):
    page.evaluate(STOPWATCH)
    choose(page, upload)
    seconds = page.evaluate("stopwatch")
    page.click("#home")
    page.get_by_label(f"Remove {upload.name}").click()
    page.wait_for_timeout(300)  # until the browser is idle, or it would slow the library's turn
    return seconds


def first_arrow(server, pictures, rounds):
    with sync_playwright() as playwright, threadpool_limits(1):
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page(**SCREENS["desktop"])
        page.goto(server.url)
        page_seconds(page, pictures[0])
        # In turns, so that both meet the same load on the machine.
        pairs = [(library_seconds(upload), page_seconds(page, upload)) for upload in pictures * rounds]
    library, shown = map(median, zip(*pairs, strict=True))
    allowed = FACTOR * library + ALLOWANCE
    print(f"read and solve in the library: median {1000 * library:.0f} ms")
    print(f"upload to first arrow: median {1000 * shown:.0f} ms of {1000 * allowed:.0f} allowed")
    return shown <= allowed


def megabytes(server):
    parent = psutil.Process(server.process.pid)
    return sum(process.memory_info().rss for process in (parent, *parent.children())) / 1e6


def under_load(server, pictures, count, at_once):
    def upload(number):
        try:
            read = client.post(
                "/api/read", content=pictures[number % len(pictures)].read_bytes()
            ).raise_for_status()
            plan = client.post(
                "/api/solve", json=read.json()["reading"] | {"picture": None}
            ).raise_for_status()
            return plan.json()["status"] == "solved", megabytes(server)
        except (httpx.HTTPError, KeyError):
            return False, megabytes(server)

    started = perf_counter()
    with (
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client,
        ThreadPoolExecutor(at_once) as pool,
    ):
        solved, memory = zip(*pool.map(upload, range(count)), strict=True)
    quarters = [max(memory[count * part // 4 : count * (part + 1) // 4]) for part in range(4)]
    seconds = perf_counter() - started
    print(f"{count} uploads, {at_once} at a time: {solved.count(False)} failed, {seconds:.0f} s")
    print(
        f"the server and its processes, peak in each quarter: {', '.join(f'{mb:.0f}' for mb in quarters)} MB"
    )
    return all(solved) and quarters[-1] <= MAX_GROWTH * quarters[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="timings of each picture")
    parser.add_argument("--uploads", type=int, default=200)
    parser.add_argument("--at-once", type=int, default=8)
    options = parser.parse_args()
    with TemporaryDirectory() as folder, running_server() as server:
        pictures = uploads(Path(folder))
        quick = first_arrow(server, pictures, options.rounds)
        steady = under_load(server, pictures, options.uploads, options.at_once)
    return int(not (quick and steady))


if __name__ == "__main__":
    sys.exit(main())
