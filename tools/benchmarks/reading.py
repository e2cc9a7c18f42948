"""Scores the reader on generated or labelled pictures, and prints its refusals and misreads by cut-off.

Exits 1 on a wrong read.
"""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from time import process_time

from joblib import Parallel, delayed

from tools.generator import screenshot, spoiled
from watersort.formats.picture import load_picture
from watersort.puzzle.board import HIDDEN, Board, Box, Tube
from watersort.vision.reader import best_verdict
from watersort.vision.verdict import CUT_OFF

CUT_OFFS = sorted({-4, -2, 0, 0.5, 1, 1.5, 2, 3, 4, CUT_OFF})


def same_board(read, truth):
    """Whether the boards differ only in their colours' names. Tubes that have boxes must be in place."""
    if truth is None or read.rules != truth.rules or len(read.tubes) != len(truth.tubes):
        return False
    pairs = {(HIDDEN, HIDDEN), (None, None)}
    for tube, true in zip(read.tubes, truth.tubes, strict=True):
        if (tube.capacity, len(tube.layers), tube.covered) != (true.capacity, len(true.layers), true.covered):
            return False
        if tube.box and true.box and not _centred_in(tube.box, true.box):
            return False
        pairs.update(zip((*tube.layers, tube.opens_with), (*true.layers, true.opens_with), strict=True))
    return len(pairs) == len({name for name, _ in pairs}) == len({name for _, name in pairs})


def _centred_in(box, other):
    return (
        0 <= box.x + box.width / 2 - other.x <= other.width
        and 0 <= box.y + box.height / 2 - other.y <= other.height
    )


def judge(shot):
    """Read a generated screenshot: ("exact" | "refused" | "wrong", the reason for a refusal)."""
    score, exact, message = _read(shot.picture, shot.board)
    return ("refused", message) if score < CUT_OFF else ("exact" if exact else "wrong", "")


def _read(picture, truth):
    verdict = best_verdict(picture)
    if verdict is None:
        return -float("inf"), False, "no board"
    return verdict.score, same_board(verdict.reading.board, truth), verdict.doubt.message


def _generated(make, seed):
    shot = make(seed)
    return f"{seed} ({shot.traits})", shot.picture, shot.board, make is screenshot


def _labelled(folder, label):
    tubes = [
        Tube(
            each["capacity"],
            each["layers"],
            Box(*each["box"]),
            opens_with=each.get("opens_with"),
            covered=each.get("covered", False),
        )
        for each in label["tubes"]
    ]
    board = (
        None
        if label["expect"] == "refuse"
        else Board(tubes, "balls" if "balls" in label["tags"] else "water")
    )
    return label["file"], load_picture(folder / label["file"]), board, label["expect"] == "exact"


def _trial(case):
    name, picture, truth, readable = case()
    started = process_time()
    return name, readable, *_read(picture, truth), process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--spoiled", action="store_true", help="cover, fade or cut a tube; refusals are fine")
    parser.add_argument(
        "--corpus", type=Path, nargs="+", help="use the pictures in these folders' labels.jsonl"
    )
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    seeds = range(options.start, options.start + options.count)
    cases = [
        partial(_labelled, folder, json.loads(line))
        for folder in options.corpus or ()
        for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()
    ] or [partial(_generated, spoiled if options.spoiled else screenshot, seed) for seed in seeds]
    results, seconds = [], []
    for name, readable, score, exact, message, spent in Parallel(options.jobs, return_as="generator")(
        map(delayed(_trial), cases)
    ):
        results.append((readable, score, exact))
        seconds.append(spent)
        if (readable and score < CUT_OFF) or (score >= CUT_OFF and not exact):
            verdict = "refused" if score < CUT_OFF else "WRONG"
            print(f"{verdict} {score:.1f}, {'exact' if exact else 'inexact'}: {message}: {name}", flush=True)
    print(f"of {len(results)} pictures, {sum(each[0] for each in results)} readable:")
    for cut_off in CUT_OFFS:
        refused = sum(readable and score < cut_off for readable, score, _ in results)
        wrong = sum(score >= cut_off and not exact for _, score, exact in results)
        print(f"cut-off {cut_off:4}: {refused} refused, {wrong} wrong", "(in use)" * (cut_off == CUT_OFF))
    print(f"median {1000 * sorted(seconds)[len(seconds) // 2]:.0f} ms of CPU a picture")
    return int(any(score >= CUT_OFF and not exact for _, score, exact in results))


if __name__ == "__main__":
    sys.exit(main())
