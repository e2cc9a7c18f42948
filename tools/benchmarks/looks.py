"""How well real games are redrawn: python -m tools.benchmarks.looks [PICTURES_OF_EACH_GAME]"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from statistics import median

import cv2
import numpy as np

from tools.benchmarks.reading import same_board
from watersort import UnreadableError, read, solve
from watersort.overlay import draw_position
from watersort.overlay.paint.painter import Painter
from watersort.overlay.paint.screenshot import cut_out
from watersort.overlay.skin.skin import VISIBLE
from watersort.vision.arrays import Bytes

SHARED = Path(__file__).parents[3] / "shared"


def wrong_share(earlier, later):
    """The share of the changed tubes' pixels that look wrong, when `later` is drawn from `earlier`."""
    painter = Painter(later.board, earlier)
    view, stage = painter.later_in_place, painter.stage
    drawn, real = view.position(later.board), cut_out(later.picture, stage, painter.theme.surround)
    tubes = zip(stage.slots, earlier.board.tubes, later.board.tubes, strict=True)
    boxes = [slot.glass.rounded() for slot, then, now in tubes if then.layers != now.layers]
    return np.mean([_wrong_share_in(drawn, real, *box) for box in boxes])


def _wrong_share_in(drawn: Bytes, real: Bytes, left: int, top: int, right: int, bottom: int) -> float:
    """A tube is drawn at its box, which may be a pixel or two from its glass, so the best shift counts."""
    shifted = (drawn[top + y : bottom + y, left + x : right + x] for x, y in product(range(-2, 3), repeat=2))
    errors = (cv2.blur(cv2.absdiff(tube, real[top:bottom, left:right]), (3, 3)) for tube in shifted)
    return min(np.mean(cv2.inRange(error, (0, 0, 0), (VISIBLE,) * 3) == 0) for error in errors)


def later_pairs(readings):
    """Each reading of a run with the next, whose tubes are put where the first has them."""
    for earlier, later in pairwise(readings):
        tubes = zip(later.board.tubes, earlier.board.tubes, strict=True)
        board = replace(later.board, tubes=tuple(replace(now, box=then.box) for now, then in tubes))
        yield earlier, replace(later, board=board)


def reads_back(board, reading):
    """Whether the reader finds this position in its drawing. None if it refuses."""
    try:
        found = read(draw_position(board, reading)).board
    except UnreadableError:
        return None
    return same_board(found, replace(board, tubes=tuple(replace(tube, box=None) for tube in board.tubes)))


def readings(most):
    """The readable pictures of each game."""
    games = defaultdict(list)
    for corpus in (SHARED / "screenshots", SHARED / "new-games"):
        for label in map(json.loads, (corpus / "labels.jsonl").read_text("utf-8").splitlines()):
            game = games[label["file"].split("/")[0]]
            if label["expect"] == "exact" and len(game) < most:
                game.append(corpus / label["file"])
    for name, paths in games.items():
        found = []
        for path in paths:
            try:
                found.append(read(path))
            except UnreadableError:
                continue
        if found:
            yield name, found


def main(most=2):
    outcomes, plain, count = Counter(), Counter(), 0
    for name, found in readings(most):
        for reading in found:
            count += 1
            if not Painter(reading.board, reading).skin:
                plain[name] += 1
                continue
            pours = solve(reading.board).pours
            # The last pour of a partial plan leaves a hidden unit on top, which no game shows.
            for done in {len(pours) // 3, 2 * len(pours) // 3} - {0}:
                outcome = reads_back(reading.board.after(pours[:done]), reading)
                outcomes[outcome] += 1
                if not outcome:
                    print(name, "after", done, "is refused" if outcome is None else "is misread")
    print(f"{count - plain.total()} of {count} pictures give their look. Plain tubes: {dict(plain)}")
    print(f"Read back: {outcomes[True]} exact, {outcomes[None]} refused, {outcomes[False]} wrong")
    for run in ("sequence-a", "sequence-b"):
        pairs = list(later_pairs(map(read, sorted((SHARED / "new-games" / run).glob("*.png")))))
        shares = [wrong_share(*pair) for pair in pairs]
        base = median(wrong_share(replace(earlier, cells=()), later) for earlier, later in pairs)
        print(f"{run}: median {median(shares):.1%} wrong, worst {max(shares):.1%}, plain tubes {base:.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
