"""What following costs, and how well it does: python -m tools.benchmarks.following [PART...]"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean, median

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.web.serving import find_chromium, running_server
from tools.benchmarks.play import game_for
from tools.generator import PLAIN
from tools.generator.game import Game
from tools.standin import Habits, PlayableGame, playable_level
from tools.standin.films import Item, film, save
from tools.standin.habits import POP_UPS
from tools.standin.screen import with_pop_up
from tools.standin.server import SHARING_FLAGS, GameServer
from watersort import solve, vision
from watersort.follow.follower import Follower
from watersort.follow.review import NoBoardError, review, review_frames
from watersort.formats.video import Shown, frames_of
from watersort.pipeline.review import Review
from watersort.puzzle.replay import pairs_of

SHARED = Path(__file__).parents[3] / "shared"
EXCERPT_SECONDS = 12
FIRST_READ_SECONDS = 2
"""An excerpt may begin in the middle of a pour, and its board is read only when that has ended."""
FULL_HD = (1080, 1920)
MAX_FRAME_COST = 0.2
MIN_SPEED = 5
MAX_DELAY_MS = 500


def usual_level(seed: int, screen: tuple[int, int] = FULL_HD) -> Game:
    return playable_level(
        seed, **(PLAIN | {"tubes": 11, "vessel": "tube", "background": "gradient", "screen": screen})
    )


def solution(level: Game) -> list[tuple[int, int]]:
    return pairs_of(solve(level.level).pours)


def cpu_ms(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return 1000 * (time.process_time() - start)


def frame(_: argparse.Namespace) -> bool:
    """The CPU time of a frame while pours are made, against that of reading the first."""
    reads, frames = [], []
    for level in map(usual_level, range(3)):
        follower, shown = Follower(), film(PlayableGame([level]), solution(level)[:8])
        first = next(shown)
        follower.see(*first[:2])
        reads.append(min(cpu_ms(vision.read_picture, Image.fromarray(first.rgb), None) for _ in range(3)))
        frames += [cpu_ms(follower.see, rgb, now) for rgb, now, _ in shown]
    share = mean(frames) / mean(reads)
    print(
        f"a read: {mean(reads):.0f} ms; a followed frame: {mean(frames):.1f} ms, which is {share:.2f} of it"
    )
    return share <= MAX_FRAME_COST


def speed(_: argparse.Namespace) -> bool:
    """The whole command on a 1080p recording of one level, and on one of three."""
    rate, enough = 30, True
    for count in (1, 3):
        levels = [*map(usual_level, range(count))]
        script = [item for level in levels for item in (*solution(level), 5)]
        with tempfile.TemporaryDirectory() as folder:
            times = []
            frames = film(PlayableGame(levels), script, rate)
            video = save(
                (times.append(shown.time) or shown for shown in frames), Path(folder) / "a.mp4", rate
            )
            start, command = time.monotonic(), [sys.executable, "-m", "watersort", "review", "--json", video]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                lines, usage = [*map(json.loads, process.stdout)], os.wait4(process.pid, 0)[2]
        wall, cpu = time.monotonic() - start, usage.ru_utime + usage.ru_stime
        won = sum(line["status"] == "solved" for line in lines)
        print(
            f"{times[-1]:.0f} s, {won} of {count} levels followed to their end: "
            f"{times[-1] / wall:.1f} times real time ({times[-1] / cpu:.1f} by CPU time), "
            f"{usage.ru_maxrss / 1024:.0f} MB"
        )
        enough &= won == count and times[-1] / wall >= MIN_SPEED
    return enough


def coach(_: argparse.Namespace) -> bool:
    """From the last picture of a pour in a shared tab to the next arrow on the page."""
    level, delays = usual_level(0, (540, 960)), []
    game = PlayableGame([level], Habits(pour_seconds=0.6))
    with running_server() as server, GameServer(game) as standin, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=SHARING_FLAGS)
        tab, page = (browser.new_page(viewport={"width": 1280, "height": 960}) for _ in range(2))
        tab.goto(standin.url)
        page.goto(f"{server.url}#coach")
        page.click("#share")
        page.wait_for_selector("#arrow")
        page.evaluate("""() => new MutationObserver(() => {
            const counter = document.querySelector("#counter")?.textContent;
            (window.arrows ??= {})[counter?.split(" ")[1]] ??= Date.now();
        }).observe(document.body, { childList: true, subtree: true })""")
        for number in range(2, 22):
            for tube in page.text_content("#pour b").split(" to "):
                standin.tap(*game.middle_of(int(tube) - 1))
                time.sleep(0.3)
            time.sleep(2)
            page.wait_for_selector(f"#counter:has-text('pour {number} ')")
            still = tab.evaluate("Math.max(...Object.values(changes))")
            delays.append(page.evaluate(f"arrows[{number}]") - still)
    print(f"the next arrow: after {median(delays):.0f} ms (median of {len(delays)}), at worst {max(delays)}")
    return max(delays) <= MAX_DELAY_MS


def scripted(seed: int) -> tuple[PlayableGame, list[Item], list[tuple[int, int]]]:
    """A game of the `play` benchmark, a script with an undo and a pop-up, and the pours that stay made."""
    rng = Random(f"{seed} film")
    game = game_for(seed, reveals="joins", overlaps=rng.random() < 0.3)
    wanted, kind = pairs_of(solve(game.board).pours)[:12], rng.choice(POP_UPS)
    script: list[Item] = [*wanted[:2], lambda game, now: game.undo(), *wanted[1:3]]
    script += [lambda game, now: game.pop_up(kind, now, 2), *wanted[3:]]
    return game, script, wanted


def has_warning(level: Review) -> bool:
    """Whether the review says that its pours may be incomplete, or rest on an inference."""
    is_cut = level.is_late or level.under_way is not None or level.attempt.lost_track is not None
    return bool(is_cut or level.inferred_rules or level.inferred or level.doubt)


def pours(arguments: argparse.Namespace) -> bool:
    """Recordings in H.264, each reviewed with no rules given."""
    right, unwarned, seconds, cpu = 0, 0, 0.0, 0.0
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.levels):
        game, script, wanted = scripted(seed)
        with tempfile.TemporaryDirectory() as folder:
            video = save(film(game, script), Path(folder) / "a.mp4")
            start, found = time.process_time(), []
            with suppress(NoBoardError):
                found = [*review(video, time_limit=0.2)]
        seconds, cpu = seconds + game.now, cpu + time.process_time() - start
        followed = [pairs_of(level.attempt.pours) for level in found]
        # If the script wins the level, the next one comes into sight.
        is_right = followed[:1] == [wanted] and followed[1:] in ([], [[]] * game.wins)
        right += is_right
        if not is_right:
            unwarned += bool(found) and not any(map(has_warning, found))
            print(f"seed {seed}: {wanted} was followed as {followed}", flush=True)
    print(
        f"{right} of {arguments.levels} recordings followed exactly ({unwarned} wrongly with no warning), "
        f"at {seconds / cpu:.1f} times real time by CPU time"
    )
    return right == arguments.levels and seconds / cpu >= MIN_SPEED


def excerpt(frames: list[Shown], rng: Random) -> Iterator[Shown]:
    """From a random moment, at a random frame rate, and paused once under a pop-up."""
    start = rng.uniform(0, max(frames[-1].time - EXCERPT_SECONDS, 1))
    pop_up_at, interval = start + rng.uniform(3, 8), rng.choice((0, 0, 0.1, 0.15))
    last, delay = None, 0.0
    for shown in frames:
        if not start <= shown.time <= start + EXCERPT_SECONDS or (last and shown.time < last.time + interval):
            continue
        if last and not delay and shown.time > pop_up_at:
            covered = with_pop_up(Image.fromarray(last.rgb), rng.choice(("dialog", "panel", "toast")))
            yield from (Shown(np.asarray(covered), last.time + tenth / 10, 0) for tenth in range(1, 16))
            delay = 1.6
        yield (last := shown)._replace(time=shown.time + delay)


def excerpts(arguments: argparse.Namespace) -> bool:
    """Of each real recording. One is right if its pours are an unbroken part of those in the label.

    That part must have every pour that began and ended within the excerpt, by the whole review's times.
    """
    results = []
    for labels in sorted(SHARED.glob("*recordings/labels.jsonl")):
        for label in map(json.loads, labels.read_text("utf-8").splitlines()):
            frames, wanted = [*frames_of(labels.with_name(label["file"]))], [*map(tuple, label["moves"])]
            times = next(review_frames(frames, time_limit=0.2)).attempt.times
            for seed in range(arguments.first_seed, arguments.first_seed + arguments.levels):
                shown, followed = [*excerpt(frames, Random(seed))], []
                with suppress(NoBoardError):
                    attempt = next(review_frames(shown, time_limit=0.2)).attempt
                    followed = pairs_of(attempt.pours) if attempt.lost_track is None else []
                start, end = shown[0].time + FIRST_READ_SECONDS, shown[0].time + EXCERPT_SECONDS
                within = sum(start < began and next_began < end for began, next_began in pairwise(times))
                parts = (wanted[first : first + len(followed)] for first in range(len(wanted)))
                results.append(len(followed) >= max(within, 1) and followed in parts)
                if not results[-1]:
                    print(f"{label['file']}, seed {seed}: followed as {followed}", flush=True)
    print(f"{sum(results)} of {len(results)} excerpts are right")
    return bool(results) and all(results)


def main() -> bool:
    parts = {part.__name__: part for part in (frame, speed, coach, pours, excerpts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(parts)}; default: all")
    parser.add_argument("--levels", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    return not all([parts[name](arguments) for name in arguments.parts or parts])  # noqa: C419


if __name__ == "__main__":
    sys.exit(main())
