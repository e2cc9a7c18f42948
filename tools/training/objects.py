"""Train the network that notices objects on tubes, and write it into the package."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from PIL import Image, ImageChops
from torch import nn
from torch.nn import functional

from tools.generator.clutter import throw_confetti, write_caption
from tools.generator.markup import mark_a_cell
from tools.generator.obstacles import SLIGHT, TAUGHT, obstruct
from tools.training.examples import recoloured
from tools.training.loop import BOARDS, PART, Batch, Recipe, batch_of, main
from tools.training.model import convolution, write_onnx
from tools.training.scenes import Scene, make_scene
from watersort.puzzle.board import HIDDEN, Box
from watersort.vision.cells.crops import SIZE, Window, cut, features, window
from watersort.vision.cells.network import USUAL, Candidate, run
from watersort.vision.cells.objects import CELL_NETWORK_WEIGHT, PLANES, cell_network_odds, residual_planes

WEIGHTS = Path(__file__).parents[2] / "src/watersort/vision/cells/objects.onnx"
SCENES = 350
CROPS = 8
CHANNELS = 24
BLOCKS = 4
MAP = (SIZE[1] // 4, SIZE[0] // 4)
"""The rows and columns of the map of where an object is."""
MAP_WEIGHT = 3
"""The reader does not use the map, but it gives the network many targets in each crop."""
OWN_WEIGHT, SUM_WEIGHT = 0.3, 1.5
"""The reader adds the cell network's odds to this one's, so most of the loss is on that sum."""


class Block(nn.Module):
    """A residual block that also sees the mean over the board's crops, and the maximum of each column."""

    def __init__(self) -> None:
        super().__init__()
        self.board = nn.Conv2d(CHANNELS, CHANNELS, 1)
        self.own = nn.Conv2d(CHANNELS, CHANNELS, (1, 3), padding=(0, 1))
        self.near = convolution(CHANNELS, CHANNELS, 3, 1, 1)
        self.mix = convolution(CHANNELS, CHANNELS, 1)
        nn.init.constant_(self.mix[1].weight, 0.3)

    def forward(self, maps: torch.Tensor, boards: int) -> torch.Tensor:
        if boards == 1:  # as exported: cv2.dnn needs expand_as where PyTorch would broadcast
            board = self.board(maps.mean(0, keepdim=True)).expand_as(maps)
        else:
            board = self.board(maps.unflatten(0, (boards, -1)).mean(1)).repeat_interleave(CROPS, 0)
        own = self.own(functional.max_pool2d(maps, (MAP[0], 1))).expand_as(maps)
        return torch.relu(maps + self.mix(torch.relu(self.near(maps + board + own))))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            convolution(PLANES, 16, 2, 2), nn.ReLU(inplace=True), convolution(16, CHANNELS, 4, 2, 1)
        )
        self.position = nn.Parameter(torch.zeros(1, CHANNELS, *MAP))
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.map_head = nn.Conv2d(CHANNELS, 1, 1)
        self.crop_head = nn.Sequential(nn.Conv2d(2 * CHANNELS, 32, 1), nn.ReLU(), nn.Conv2d(32, 1, 1))

    def outer_weights(self) -> set[torch.Tensor]:
        """The embedding and the output kernels, which Muon does not suit."""
        return {self.position, self.map_head.weight, self.crop_head[-1].weight}

    def forward(self, crops: torch.Tensor, boards: int = 1) -> tuple[torch.Tensor, torch.Tensor]:
        """The log-odds of an object at each place of each crop, and on each crop's tube."""
        maps = self.stem(crops)
        maps = torch.relu(maps + self.position.expand_as(maps))
        for block in self.blocks:
            maps = block(maps, boards)
        pooled = torch.cat([functional.avg_pool2d(maps, MAP), functional.max_pool2d(maps, MAP)], 1)
        return self.map_head(maps), self.crop_head(pooled)


def export(network: Network, path: Path) -> None:
    write_onnx(network, path, {"crops": torch.zeros(3, PLANES, *SIZE[::-1])}, ["places", "tubes"])


def losses(network: Network, batch: list[torch.Tensor]) -> torch.Tensor:
    """A false alarm costs twice what a miss does, since most tubes are clear and any one refuses a board."""
    crops, places, tubes, cell_odds = batch
    of_places, of_tubes = network(crops.permute(0, 3, 1, 2).float(), BOARDS)
    combined, terms = of_tubes + CELL_NETWORK_WEIGHT * cell_odds, []
    outputs = (of_places, places, MAP_WEIGHT), (of_tubes, tubes, OWN_WEIGHT), (combined, tubes, SUM_WEIGHT)
    for odds, truth, weight in outputs:
        loss = functional.binary_cross_entropy_with_logits(odds, truth.nan_to_num(), reduction="none")
        costs = torch.where(truth == 0, 2.0, 1.0) * ~truth.isnan()
        terms.append(weight * (loss * costs).mean())
    return torch.stack(terms)


def batches(rng: Random) -> Iterator[Batch]:
    scenes: list[Scene] = []
    while len(scenes) < SCENES:
        scene = make_scene(rng.getrandbits(64), **_harmless_traits(rng))
        kinds = [thing.kind for thing in scene.things]
        is_mostly_clear = kinds.count("tube") >= max(2, 2 * kinds.count("covered"))
        if is_mostly_clear and "moving" not in kinds and "cut-off" not in kinds:
            scenes.append(scene)
    for _ in range(PART):
        yield batch_of([make_example(rng, scene) for scene in rng.sample(scenes, BOARDS)])


def _harmless_traits(rng: Random) -> dict[str, object]:
    """More of what makes one tube unlike the others and is no object: a light, or stones on any glass."""
    traits: dict[str, object] = {"selected": "lit"} if rng.random() < 0.2 else {}
    if rng.random() < 0.08:
        traits |= {"stones": 1, "tubes": rng.randint(7, 9), "capacity": rng.randint(2, 5), "moment": "start"}
        traits |= dict.fromkeys(("curtains", "cases", "hidden", "balls"), 0)
    return traits


def make_example(rng: Random, scene: Scene) -> Batch:
    """Some tubes' features, the targets of both outputs (NaN if unknown), and the cell network's odds."""
    shown = [n for n in range(len(scene.board.tubes)) if scene.things[n].kind in ("tube", "covered")]
    things, tubes = [scene.things[n] for n in shown], [scene.board.tubes[n] for n in shown]
    boxes = [thing.box for thing in things]
    clean = scene.picture.copy()
    if rng.random() < 0.08:
        throw_confetti(rng, clean, boxes[0].width * rng.uniform(0.5, 1))
    if rng.random() < 0.25:
        _paint_beside(rng, clean, boxes)
    painted = clean.copy()
    plain = [n for n, tube in enumerate(tubes) if things[n].kind == "tube" and not tube.is_complete]
    chosen = rng.sample(plain, min(rng.choice((0, 1, 1, 2, 2)), (len(plain) + 1) // 2))
    for index in chosen:
        if rng.random() < (0.45 if HIDDEN in tubes[index].layers else 0.08):
            mark_a_cell(rng, painted, tubes[index], boxes[index], scene.cells[shown[index]])
        else:
            obstruct(rng, painted, boxes[index], rng.choice((TAUGHT, SLIGHT, SLIGHT)))
    windows = _framed(rng, scene, boxes)
    mask = ImageChops.difference(painted, clean).convert("L").point([0] * 3 + [255] * 253)
    if rng.random() < 0.25:
        write_caption(rng, painted, boxes)
    crops = recoloured(rng, cut(painted, windows))

    is_covered = np.array([thing.kind == "covered" for thing in things])
    places = np.array([mask.crop(each).resize(MAP[::-1], Image.Resampling.BOX) for each in windows]) / 255
    on_tubes = np.where(is_covered | np.isin(np.arange(len(tubes)), chosen), 1.0, 0.0)
    # A neighbour's object may reach over a tube, and the reader does not ask about complete tubes.
    is_touched = places[:, :, 2:-2].mean(axis=(1, 2)) > 0.004
    on_tubes[(on_tubes == 0) & (is_touched | [tube.is_complete for tube in tubes])] = np.nan
    if is_covered.any():
        places[:] = np.nan
    if rng.random() < 0.5:
        crops, places = np.ascontiguousarray(crops[:, :, ::-1]), places[:, :, ::-1]

    # Empty tubes come early among the rest, as most that could pass for an object shows through them.
    rest = [index for index in range(len(tubes)) if index not in chosen]
    rest.sort(key=lambda index: rng.random() - 0.4 * (not tubes[index].layers))
    order = np.resize([*chosen, *rest], CROPS)
    planes = residual_planes(crops, np.array([tube.fixed for tube in tubes]), np.ones(len(tubes), bool))
    targets = places[order, None], on_tubes[order, None, None, None]
    cell_odds = _cell_network_odds(crops, order)[:, None, None, None]
    return [planes[order], *(np.asarray(each, np.float32) for each in (*targets, cell_odds))]


def _cell_network_odds(crops: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The packaged cell network's log-odds of an object, for these crops. One that repeats is shown once."""
    distinct, position = np.unique(order, return_inverse=True)
    inputs = np.ascontiguousarray(features(crops[distinct]).transpose(0, 3, 1, 2))
    facts, rows = run(USUAL.weights, crops=inputs, found=np.ones((len(distinct), 1, 1, 1), np.float32))
    outputs = zip(rows[:, :, 0], facts[:, :, 0, 0], strict=True)
    tubes = (Candidate(0, 0, True, np.empty(0), *each) for each in outputs)
    return np.array([cell_network_odds(tube) for tube in tubes])[position]


def _paint_beside(rng: Random, picture: Image.Image, boxes: list[Box]) -> None:
    """Titles, buttons and scenery come close to the tubes. Such a thing is painted only where no tube is."""
    before, box = picture.copy(), rng.choice(boxes)
    shift = rng.choice((-1, 1)) * box.height * rng.uniform(0.85, 1.1)
    y = round(min(max(box.y + shift, -box.height / 2), picture.height - box.height / 2))
    obstruct(rng, picture, box._replace(x=box.x + round(box.width * rng.uniform(-0.5, 0.5)), y=y))
    for x, y, width, height in boxes:
        margin = round(0.25 * width)
        corners = (x - margin, y - margin, x + width + margin, y + height + margin)
        picture.paste(before.crop(corners), corners)


def _framed(rng: Random, scene: Scene, boxes: list[Box]) -> list[Window]:
    """As a survey frames the tubes: with one error in their size, and a small one in each place."""
    unit = boxes[0].width
    width = unit * scene.girth * rng.uniform(0.86, 1.14)
    height = max(box.height for box in boxes) * rng.uniform(0.88, 1.08)
    drop, slack = unit * rng.gauss(0.02, 0.07), unit * rng.choice((0.01, 0.02, 0.035))
    feet = ((box.x + box.width / 2, box.y + box.height + drop) for box in boxes)
    return [window(x + rng.gauss(0, slack), y + rng.gauss(0, slack), width, height) for x, y in feet]


if __name__ == "__main__":
    main(Recipe(Network, batches, losses, export), parts=64, output=WEIGHTS, description=__doc__)
