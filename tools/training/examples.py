"""Crops of one scene as the finder might propose them, right and wrong, and the truth about each."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ImageOps

from tools.generator.clutter import write_caption
from tools.generator.game import Thing
from tools.generator.obstacles import obstruct
from tools.training.scenes import Scene
from watersort.puzzle.board import HIDDEN, Box, Rules
from watersort.vision.cells.crops import ROWS, CropOutput, PlaceKind, RowOutput, cut, features, window

CROPS = 10
IGNORED = -1
NEAR, FAR = (0.38, 0.3), (0.54, 0.42)
"""A crop this near a tube shows it, and one this far shows nothing: in widths across and heights down."""


class Example(NamedTuple):
    """A target that does not apply is NaN."""

    features: np.ndarray
    found: np.ndarray
    """Whether the finder matched the glass here. The other crops are probes."""
    kinds: np.ndarray
    rows: np.ndarray
    facts: np.ndarray


class Proposal(NamedTuple):
    """Crops of one size, each as (axis, foot, found). Each foot is `drop` pixels below the true one."""

    spots: list
    width: float
    height: float
    drop: float | None = None


def make_example(rng, scene):
    mistaken = scene.decoys or rng.random() < 0.05
    scene = scene if mistaken else _painted_over(rng, scene)
    inverted = not mistaken and rng.random() < 0.04
    scene = _inverted(scene) if inverted else scene
    spots, width, height, drop = (_mistaken if mistaken else _plausible)(rng, scene)
    windows = [window(axis, foot, width, height) for axis, foot, _ in spots]
    kinds = np.zeros(CROPS, np.int64)
    rows = np.full((CROPS, len(RowOutput), ROWS), np.nan, np.float32)
    facts = np.full((CROPS, len(CropOutput)), np.nan, np.float32)
    for number, (_, foot, _) in enumerate(() if mistaken else spots):
        each = windows[number]
        offsets = [
            (
                (box.x + box.width / 2 - (each.left + each.right) / 2) / width,
                (box.y + box.height + drop - foot) / height,
            )
            for _, box, _ in scene.things
        ]
        kinds[number], index = _kind(scene, offsets)
        if kinds[number] > PlaceKind.NOTHING:
            rows[number], facts[number] = _targets(scene, index, each, width, offsets[index])
            facts[number, CropOutput.INVERTED - len(PlaceKind)] = (
                inverted if kinds[number] == PlaceKind.TUBE else np.nan
            )
    if inverted:
        rows[:, [row is not RowOutput.GLASS for row in RowOutput]] = np.nan
    crops = cut(scene.picture, windows)
    if not mistaken:
        for number in np.flatnonzero(kinds == PlaceKind.NOTHING):
            if rng.random() < 0.45:
                x, y = rng.choice((scene.widgets[0], scene.widgets[-1], *scene.widgets))
                near = window(x + rng.uniform(-0.6, 0.6) * width, y + rng.random() * height, width, height)
                crops[number] = cut(scene.surround, [near])[0]
    crops = recoloured(rng, crops)
    if rng.random() < 0.3:
        crops = np.ascontiguousarray(crops[:, :, ::-1])
        facts[:, CropOutput.RIGHT - len(PlaceKind)] *= -1
    return Example(features(crops), np.array([found for *_, found in spots], np.float32), kinds, rows, facts)


def _painted_over(rng: Random, scene: Scene) -> Scene:
    """Foreign objects and captions are painted anew for each example, so that a scene is seen without too."""
    picture, things = scene.picture.copy(), list(scene.things)
    if rng.random() < 0.38:
        tubes = enumerate(scene.board.tubes)
        plain = [index for index, tube in tubes if things[index].kind == "tube" and not tube.is_complete]
        for index in rng.sample(plain, min(rng.choice((1, 1, 2)), len(plain) // 2)):
            box = things[index].box
            things[index] = Thing("covered", box, obstruct(rng, picture, box))
    if rng.random() < (
        0.5 if scene.board.has_hidden or any(tube.keys for tube in scene.board.tubes) else 0.1
    ):
        write_caption(rng, picture, [thing.box for thing in things])
    return scene._replace(picture=picture, things=things)


def _inverted(scene: Scene) -> Scene:
    def flipped(box: Box) -> Box:
        return box._replace(y=scene.picture.height - box.y - box.height)

    things = [thing._replace(box=flipped(thing.box)) for thing in scene.things]
    board = replace(scene.board, tubes=[replace(tube, box=flipped(tube.box)) for tube in scene.board.tubes])
    return scene._replace(picture=ImageOps.flip(scene.picture), things=things, board=board)


def _plausible(rng, scene):
    """The tubes, all framed with one error as the finder frames them, and probes around them."""
    shape, between = scene.shape, rng.uniform
    things = [thing for thing in scene.things if thing.kind != "nothing"]
    unit, tallest = things[0].box.width, max(thing.box.height for thing in things)
    width = unit * scene.girth * rng.choice((between(0.94, 1.1), between(0.94, 1.1), between(0.74, 1.25)))
    missed_top = rng.choice(
        (0, 0, 0, 0, shape.neck * rng.random(), shape.neck + shape.headroom, between(-0.4, 0.2))
    )
    drop = unit * (rng.gauss(0, 0.03) + rng.choice((0, 0, 0, 0, -shape.stem, between(-0.25, 0.45))))
    height = max(0.78 * tallest, tallest - unit * (missed_top + rng.gauss(0, 0.03)) + drop)
    slack = unit * rng.choice((0.01, 0.02, 0.04))

    def at(box, found, off=0):
        axis = box.x + box.width / 2 + rng.gauss(0, slack) + between(-1, 1) * off * NEAR[0] * width
        down = rng.gauss(0, slack) + between(-1, 1) * off * NEAR[1] * height * rng.choice((0.1, 1))
        return axis, box.y + box.height + drop + down, found

    rng.shuffle(things)
    if rng.random() < 0.7:  # short tubes are rare, so they mostly come first and are cropped
        things.sort(key=lambda thing: thing.box.height > 0.9 * tallest)
    fixed = [tube.box for tube in scene.board.tubes if tube.fixed]
    things.sort(key=lambda thing: thing.box not in fixed)  # fixed tubes always do
    plain = [thing.box for thing in things if thing.kind == "tube"] or [thing.box for thing in things]
    others = [
        thing.box for thing in sorted(things, key=lambda each: each.kind == "curtain") if thing.kind != "tube"
    ]
    spots = [at(box, True) for box in plain[: rng.choice((3, 5, 6, 6, 7, 7))]]
    curtains = [thing.box for thing in things if thing.kind in ("curtain", "case")]
    if curtains and rng.random() < 0.4:  # the finder learnt its outline from the curtains
        spots = [at(box, True) for box in curtains + plain[: rng.choice((0, 2, 4))]][:6]
        others, width = plain[-2:] + others, unit * between(1, 1.3)
        hem = rng.choice((0, between(0.1, 0.4))) * unit
        spots[: len(curtains)] = [(axis, foot - hem, True) for axis, foot, _ in spots[: len(curtains)]]
    pitch = _pitch([thing.box for thing in things]) / unit
    if pitch < 1.4 and rng.random() < 0.15:  # the finder's outline took in the walls of close neighbours
        width = unit * between(1.2, 1.7)
    if rng.random() < 0.15:  # the finder took a boundary between liquids for a foot
        for number in rng.sample(range(len(spots)), rng.randint(1, (len(spots) + 1) // 2)):
            axis, foot, _ = spots[number]
            spots[number] = axis, foot - between(-0.1, NEAR[1]) * height, True
    spots += [at(box, rng.random() < 0.6) if rng.random() < 0.65 else at(box, False, 1) for box in others[:3]]
    empty = [tube.box for tube in scene.board.tubes if not tube.layers]
    spots.append(at(rng.choice(rng.choice((empty or plain, plain))), False, rng.choice((0, 1))))
    while len(spots) < CROPS:
        axis, foot, _ = at(rng.choice(things).box, False)
        across = rng.choice((-1, 1)) * rng.choice((pitch, between(1.2, 2.4)))
        down = rng.choice((-1, 1)) * between(0.4, 1.6)
        across, down = rng.choice(
            ((across, 0), (across / 2, 0), (across / 2, 0), (0, down), (across, down), (across, 0))
        )
        axis = min(max(axis + across * unit, 0), scene.picture.width)
        spots.append((axis, foot + down * height, rng.random() < 0.15))
    return Proposal(spots[:CROPS], width, height, drop)


def _kind(scene, offsets):
    """What a crop shows, and which thing that is, given how far each thing is from it."""
    present = [index for index, thing in enumerate(scene.things) if thing.kind != "nothing"]
    index = min(present, key=lambda index: max(np.abs(offsets[index]) / FAR))
    kind, box, _ = scene.things[index]
    across = min(box.x + box.width, scene.picture.width) - max(box.x, 0)
    down = min(box.y + box.height, scene.picture.height) - max(box.y, 0)
    if (np.abs(offsets[index]) > FAR).any() or min(across, down) <= 0:
        return PlaceKind.NOTHING, index
    if (np.abs(offsets[index]) > NEAR).any() or across * down < 0.15 * box.width * box.height:
        return IGNORED, index
    return PlaceKind[kind.upper().replace("-", "_")], index


def _targets(scene, index, window, width, offset):
    kind, box, sign = scene.things[index]
    rows, facts = np.full((len(RowOutput), ROWS), np.nan), dict.fromkeys(CropOutput, np.nan)
    step = (window.bottom - window.top) / ROWS
    starts = window.top + step * np.arange(ROWS)

    def share(top, height):
        return np.clip(np.minimum(starts + step, top + height) - np.maximum(starts, top), 0, None) / step

    facts |= {CropOutput.RIGHT: offset[0], CropOutput.DOWN: 4 * offset[1]}
    if kind == "covered" and sign:
        rows[RowOutput.FOREIGN] = share(sign.y, sign.height)
    elif kind in ("tube", "curtain", "case"):
        rows[RowOutput.FOREIGN], facts[CropOutput.GLASS_WIDTH] = 0, box.width / width
    if kind == "curtain":
        rows[RowOutput.SIGN] = share(sign.y, sign.height)
    if kind == "tube":
        cells, layers = scene.cells[index], scene.board.tubes[index].layers
        shares = np.array([share(cell.y, cell.height) for cell in cells])
        rows[RowOutput.GLASS] = share(box.y, box.height)
        rows[RowOutput.FILLED], rows[RowOutput.CELL] = shares[: len(layers)].sum(axis=0), shares.sum(axis=0)
        rows[RowOutput.HIDDEN] = shares[[level for level, unit in enumerate(layers) if unit == HIDDEN]].sum(
            axis=0
        )
        lines = np.array([cells[0].y + cells[0].height, *(cell.y for cell in cells)])
        rows[RowOutput.LINE] = np.exp(-(((starts + step / 2 - lines[:, None]) / step) ** 2)).max(axis=0)
        facts |= {CropOutput.CELL_WIDTH: cells[0].width / width}
        facts[CropOutput.STONES] = scene.board.tubes[index].fixed
        facts[CropOutput.BALLS] = scene.board.rules is Rules.BALLS if layers else np.nan
    return np.minimum(rows, 1), list(facts.values())


def _mistaken(rng, scene):
    """What else the finder takes for tubes: a menu's tiles, the gaps, a part of each tube, or pairs."""
    boxes = rng.sample(scene.decoys, len(scene.decoys)) or [tube.box for tube in scene.board.tubes]
    width, height, between = boxes[0].width, boxes[0].height, rng.uniform
    right = up = 0
    if not scene.decoys:
        pitch, part = _pitch(boxes), between(0.2, 0.45) * height
        right, up, width, height = rng.choice(
            (
                (pitch / 2, 0, max(0.3 * width, pitch - width), height),
                (pitch / 2, 0, pitch + width, height),
                (0, between(0, height - part), width * between(0.5, 1), part),
                (
                    between(-0.3, 0.3) * width,
                    between(0, 0.1) * height,
                    between(0.2, 0.45) * width,
                    0.8 * height,
                ),
            )
        )
    chosen = rng.choices(boxes, k=CROPS)
    spots = [(box.x + box.width / 2 + right, box.y + box.height - up, True) for box in chosen]
    return Proposal(spots, max(3, width), max(3, height))


def _pitch(boxes):
    steps = (abs(box.x - boxes[0].x) for box in boxes if abs(box.y - boxes[0].y) < boxes[0].height)
    return min((step for step in steps if step > boxes[0].width), default=2 * boxes[0].width)


def recoloured(rng, crops):
    """Other hues, and the tone of a dim, bright or night-time screen."""
    if rng.random() < 0.25:
        crops = np.ascontiguousarray(crops[..., rng.sample(range(3), 3)])
    if rng.random() < 0.6:
        return crops
    gains = np.array([rng.uniform(0.85, 1.1), rng.uniform(0.82, 1.1), rng.uniform(0.66, 1.1)])
    table = (np.arange(256)[:, None] / 255) ** rng.uniform(0.75, 1.3) * gains * 255 + rng.choice((0, 12))
    stacked = crops.reshape(-1, *crops.shape[2:])
    return cv2.LUT(stacked, table.clip(0, 255).astype(np.uint8)[None]).reshape(crops.shape)
