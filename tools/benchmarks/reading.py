"""Scores the reader on generated screenshots. Exits 1 on a wrong read, or under 98% exact if unspoiled."""

import argparse
import sys
from collections import Counter
from time import process_time

from joblib import Parallel, delayed

from tools.generator import screenshot, spoiled
from watersort.puzzle.board import HIDDEN
from watersort.puzzle.errors import UnreadableError

WANTED_EXACT = 0.98


def same_board(read, truth):
    """Whether the boards differ only in their colours' names. Tubes that have boxes must be in place."""
    if read.rules != truth.rules or len(read.tubes) != len(truth.tubes):
        return False
    pairs = {(HIDDEN, HIDDEN)}
    for tube, true in zip(read.tubes, truth.tubes, strict=True):
        if (tube.capacity, len(tube.layers)) != (true.capacity, len(true.layers)):
            return False
        if tube.box and true.box and not _centred_in(tube.box, true.box):
            return False
        pairs.update(zip(tube.layers, true.layers, strict=True))
    return len(pairs) == len({name for name, _ in pairs}) == len({name for _, name in pairs})


def _centred_in(box, other):
    return (
        0 <= box.x + box.width / 2 - other.x <= other.width
        and 0 <= box.y + box.height / 2 - other.y <= other.height
    )


def judge(shot):
    """Read a generated screenshot: ("exact" | "refused" | "wrong", the reason for a refusal)."""
    from watersort.vision import read_picture

    try:
        reading = read_picture(shot.picture)
    except UnreadableError as refusal:
        return "refused", str(refusal)
    return "exact" if same_board(reading.board, shot.board) else "wrong", ""


def _trial(make, seed):
    shot = make(seed)
    started = process_time()
    try:
        verdict, reason = judge(shot)
    except Exception as error:
        verdict, reason = "crashed", repr(error)
    return seed, verdict, reason, shot.traits, process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--spoiled", action="store_true", help="cover, fade or cut a tube; refusals are fine")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    make = spoiled if options.spoiled else screenshot
    trials = (delayed(_trial)(make, seed) for seed in range(options.start, options.start + options.count))
    tally, seconds = Counter(), []
    for seed, verdict, reason, traits, spent in Parallel(options.jobs, return_as="generator")(trials):
        tally[verdict] += 1
        seconds.append(spent)
        if verdict != "exact" and not (options.spoiled and verdict == "refused"):
            print(f"{seed} {verdict}: {reason}\n    {traits}", flush=True)
    print(", ".join(f"{tally[verdict]} {verdict}" for verdict in ("exact", "refused", "wrong", "crashed")))
    print(f"median {1000 * sorted(seconds)[len(seconds) // 2]:.0f} ms of CPU a picture")
    too_few = not options.spoiled and tally["exact"] < WANTED_EXACT * options.count
    return int(bool(tally["wrong"] or tally["crashed"] or too_few))


if __name__ == "__main__":
    sys.exit(main())
