"""The training loop: its batches, its loss and its optimiser."""

from collections.abc import Callable
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import IterableDataset

from tools.training.examples import IGNORED, make_example
from tools.training.scenes import make_scene
from watersort.vision.cells.crops import CropOutput, PlaceKind

OptimiserState = tuple[dict[str, Any], list[torch.Tensor]]

BOARDS = 12
PART = 250
"""Steps that share one set of scenes. Training can stop and go on between parts."""
SCENES = 600
ROW_WEIGHTS = torch.tensor([4.0, 5, 5, 3, 1, 1, 3])[:, None]
ODDS = {CropOutput.BALLS: 0.3, CropOutput.STONES: 1.0, CropOutput.INVERTED: 0.3}
"""The facts that are log-odds, with their weights. The others are lengths."""


class Batches(IterableDataset):
    """Painting costs as much as learning, so each scene is used several times, with other crops."""

    def __init__(self, seed, parts):
        self.seed, self.parts = seed, parts

    def __iter__(self):
        cv2.setNumThreads(0)
        for part in self.parts:
            rng = Random(f"{self.seed} {part}")
            scenes = [make_scene(rng.getrandbits(64)) for _ in range(SCENES)]
            for _ in range(PART):
                examples = [make_example(rng, scene) for scene in rng.sample(scenes, BOARDS)]
                yield [np.concatenate(each) for each in zip(*examples, strict=True)]


def losses(network, batch):
    """The loss of the kinds, of each row output, of each fact in ODDS, and of the lengths."""
    crops, found, kinds, rows, facts = batch
    row_odds, outputs = network(crops.permute(0, 3, 1, 2), found[:, None, None, None], BOARDS)
    kind_odds, fact_outputs = outputs.flatten(1).split([len(PlaceKind), len(CropOutput)], 1)

    def where_known(
        loss: Callable[..., torch.Tensor], outputs: torch.Tensor, targets: torch.Tensor, **options: float
    ) -> torch.Tensor:
        return loss(outputs, targets.nan_to_num(), reduction="none", **options) * ~targets.isnan()

    cross_entropy = functional.binary_cross_entropy_with_logits
    of_rows = where_known(cross_entropy, row_odds[:, :, 0], rows) * ROW_WEIGHTS
    of_odds = where_known(cross_entropy, fact_outputs, facts).mean(0)
    of_lengths = where_known(functional.smooth_l1_loss, fact_outputs, facts, beta=0.05)
    return torch.stack(
        [
            1.5 * functional.cross_entropy(kind_odds, kinds, ignore_index=IGNORED),
            *of_rows.mean((0, 2)),
            *(weight * of_odds[fact - len(PlaceKind)] for fact, weight in ODDS.items()),
            2 * of_lengths[:, [fact not in ODDS for fact in CropOutput]].mean(),
        ]
    )


class Optimiser:
    """Muon for the hidden layers' kernels and AdamW for the rest: Muon learns more from few steps.

    PyTorch's Muon takes only matrices and works in bfloat16, which many CPUs lack; hence this one.
    """

    def __init__(self, network):
        outputs = (network.row_head.weight, network.crop_head[-1].weight, network.position)
        hidden = {each for each in network.parameters() if each.ndim == 4} - set(outputs)
        self.momenta = {each: torch.zeros_like(each) for each in network.parameters() if each in hidden}
        self.adam = torch.optim.AdamW(
            [each for each in network.parameters() if each not in hidden], weight_decay=0
        )

    def state(self) -> OptimiserState:
        return self.adam.state_dict(), list(self.momenta.values())

    def restore(self, state: OptimiserState) -> None:
        self.adam.load_state_dict(state[0])
        self.momenta = dict(zip(self.momenta, state[1], strict=True))

    @torch.no_grad()
    def step(self, rate):
        """`rate` is the share of the full learning rate."""
        self.adam.param_groups[0]["lr"] = 0.004 * rate
        self.adam.step()
        for kernel, momentum in self.momenta.items():
            momentum.lerp_(kernel.grad, 0.07)
            update = _orthogonalised(kernel.grad.lerp(momentum, 0.93).flatten(1))
            kernel.mul_(1 - 0.0005 * rate).sub_(update.view(kernel.shape), alpha=0.014 * rate)


def _orthogonalised(matrix):
    """Five Newton-Schulz iterations, which bring every singular value near to 1."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
