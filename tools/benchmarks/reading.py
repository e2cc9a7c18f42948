"""Scores the reader on generated or labelled pictures, and prints its refusals and misreads by cut-off.

Exits 1 on a wrong read.
"""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import cycle
from pathlib import Path
from random import Random
from time import process_time

from joblib import Parallel, delayed
from PIL import ImageOps
from PIL.Image import Image, merge

from tools.generator import screenshot, spoiled
from tools.generator.game import Shot
from tools.generator.obstacles import SLIGHT, UNTAUGHT, Kind, obstruct
from watersort.formats.picture import load_picture
from watersort.puzzle.board import HIDDEN, Board, Box, Tube
from watersort.puzzle.schema import Json
from watersort.vision.reader import gather_looks
from watersort.vision.verdict import fitted_model, weigh

Case = tuple[str, Image, Board | None, bool]
"""A name, a picture, its true board if it has one, and whether it should be read."""

CUT_OFFS = (0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995)
MIN_RESAVED_WIDTH = 36  # px, of a tube
MAKERS = {"plain": screenshot, "spoiled": spoiled} | {
    name: partial(screenshot, spoil=name) for name in ("slight", "strange", "pen")
}


def same_board(read, truth):
    """Whether the boards differ only in their colours' names. Tubes that have boxes must be in place."""
    if truth is None or read.rules != truth.rules or len(read.tubes) != len(truth.tubes):
        return False
    pairs = {(HIDDEN, HIDDEN), (None, None)}
    for tube, true in zip(read.tubes, truth.tubes, strict=True):
        if _outline(tube) != _outline(true):
            return False
        if tube.box and true.box and not _centred_in(tube.box, true.box):
            return False
        pairs.update(zip((*tube.layers, tube.opens_with), (*true.layers, true.opens_with), strict=True))
    return len(pairs) == len({name for name, _ in pairs}) == len({name for _, name in pairs})


def _outline(tube: Tube) -> tuple[object, ...]:
    return tube.capacity, len(tube.layers), tube.covered, tube.fixed, tube.opens_beside


def _centred_in(box, other):
    return (
        0 <= box.x + box.width / 2 - other.x <= other.width
        and 0 <= box.y + box.height / 2 - other.y <= other.height
    )


def true_board(shot: Shot) -> Board | None:
    """None if a foreign object is on a tube: no board that leaves it out is right."""
    return None if any(thing.kind == "covered" and thing.sign for thing in shot.things) else shot.board


def judge(shot):
    """Read a generated screenshot: ("exact" | "refused" | "wrong", the reason for a refusal)."""
    chance, exact, message = _read(shot.picture, true_board(shot))
    return ("refused", message) if chance < fitted_model().cut_off else ("exact" if exact else "wrong", "")


def _read(picture, truth):
    looks = gather_looks(picture, None, fitted_model())
    if not looks:
        return 0, False, "no board"
    verdict = weigh(looks, fitted_model())
    return verdict.chance, same_board(verdict.reading.board, truth), verdict.message


def _generated(make, seed):
    shot = make(seed)
    return f"{seed} ({shot.traits})", shot.picture, true_board(shot), make is screenshot


def _labelled(folder, label):
    tubes = [
        Tube(
            each["capacity"],
            each["layers"],
            Box(*each["box"]),
            opens_with=each.get("opens_with"),
            opens_beside=each.get("opens_beside", ()),
            fixed=each.get("fixed", False),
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


def _has_free_tube(label: Json) -> bool:
    """Whether the picture is readable, and has a tube in sight with room in it."""
    is_free = (len(tube["layers"]) < tube["capacity"] and not tube.get("covered") for tube in label["tubes"])
    return label["expect"] == "exact" and any(is_free)


def _with_object(kinds: Sequence[Kind], case: Callable[[], Case], seed: int) -> Case:
    """A labelled picture with an object of one of these kinds on an unfinished tube, so no board is right."""
    name, picture, board, _ = case()
    rng = Random(f"{name} {seed}")
    boxes = [tube.box for tube in board.tubes if not (tube.covered or tube.is_complete)]
    obstruct(rng, picture, rng.choice(boxes), kinds)
    return f"{name}, seed {seed}", picture, None, False


def _resaved(case: Callable[[], Case], seed: int) -> Case:
    """A labelled picture at another size, with its channels in any order, as a JPEG.

    It shows which reads hold only by a narrow margin.
    """
    name, picture, board, readable = case()
    rng = Random(f"{name} {seed}")
    scale = rng.uniform(min(1, MIN_RESAVED_WIDTH / board.tubes[0].box.width), 1.2)
    picture, file = merge("RGB", rng.sample(picture.split(), 3)), BytesIO()
    ImageOps.scale(picture, scale).save(file, "JPEG", quality=rng.randint(75, 95))
    tubes = [replace(tube, box=Box(*(round(scale * side) for side in tube.box))) for tube in board.tubes]
    return f"{name}, seed {seed}", load_picture(file.getvalue()), replace(board, tubes=tubes), readable


ALTERATIONS = {
    "slight": partial(_with_object, SLIGHT),
    "strange": partial(_with_object, UNTAUGHT),
    "resaved": _resaved,
}


def _trial(case):
    name, picture, truth, readable = case()
    started = process_time()
    return name, readable, *_read(picture, truth), process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument(
        "--kind",
        choices=[*MAKERS, "resaved"],
        default="plain",
        help="spoiled: a tube is covered, faded or cut; slight: it bears a badge, a veil or the like; "
        "strange: it bears an object that training leaves out; both also on a corpus's pictures in turn; "
        "pen: a player has drawn on one cell; resaved: a corpus's pictures in turn, at random sizes and hues",
    )
    parser.add_argument(
        "--corpus", type=Path, nargs="+", help="use the pictures in these folders' labels.jsonl"
    )
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if options.kind == "resaved" and not options.corpus:
        parser.error("--kind resaved needs --corpus")

    seeds = range(options.start, options.start + options.count)
    labels = [
        (folder, json.loads(line))
        for folder in options.corpus or ()
        for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()
    ]
    if not labels:
        cases = [partial(_generated, MAKERS[options.kind], seed) for seed in seeds]
    elif alter := ALTERATIONS.get(options.kind):
        usable = [partial(_labelled, folder, label) for folder, label in labels if _has_free_tube(label)]
        cases = [partial(alter, case, seed) for case, seed in zip(cycle(usable), seeds)]
    else:
        cases = [partial(_labelled, folder, label) for folder, label in labels]
    results, seconds, in_use = [], [], fitted_model().cut_off
    for name, readable, chance, exact, message, spent in Parallel(options.jobs, return_as="generator")(
        map(delayed(_trial), cases)
    ):
        results.append((readable, chance, exact))
        seconds.append(spent)
        if (readable and chance < in_use) or (chance >= in_use and not exact):
            verdict = "refused" if chance < in_use else "WRONG"
            print(f"{verdict} {chance:.3f}, {'exact' if exact else 'inexact'}: {message}: {name}", flush=True)
    print(f"of {len(results)} pictures, {sum(each[0] for each in results)} readable:")
    for cut_off in sorted({*CUT_OFFS, in_use}):
        refused = sum(readable and chance < cut_off for readable, chance, _ in results)
        wrong = sum(chance >= cut_off and not exact for _, chance, exact in results)
        print(f"cut-off {cut_off:5}: {refused} refused, {wrong} wrong", "(in use)" * (cut_off == in_use))
    print(f"median {1000 * sorted(seconds)[len(seconds) // 2]:.0f} ms of CPU a picture")
    return int(any(chance >= in_use and not exact for _, chance, exact in results))


if __name__ == "__main__":
    sys.exit(main())
