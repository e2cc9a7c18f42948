"""The training loop: its batches, its loss and its optimiser."""

from collections import deque
from random import Random

import cv2
import numpy as np
import torch
from torch.nn import functional

from tools.training.examples import IGNORED, make_example
from tools.training.scenes import make_scene
from watersort.vision.cells.crops import Kind

BOARDS = 12
NEW_SCENES = 3
"""Painting costs more than learning, so each step paints only these, and draws the rest from earlier ones."""
KEPT_SCENES = 6000
ROW_WEIGHTS = torch.tensor([4.0, 5, 5, 3, 1, 1])[:, None]


class Batches(torch.utils.data.IterableDataset):
    def __init__(self, seed, start):
        self.seed, self.start = seed, start

    def __iter__(self):
        cv2.setNumThreads(1)
        rng = Random(f"{self.seed} {self.start}")
        scenes = deque((make_scene(rng.getrandbits(64)) for _ in range(200)), KEPT_SCENES)
        while True:
            fresh = [make_scene(rng.getrandbits(64)) for _ in range(NEW_SCENES)]
            examples = [make_example(rng, scene) for scene in fresh + rng.sample(scenes, BOARDS - NEW_SCENES)]
            scenes.extend(fresh)
            yield [np.concatenate(part) for part in zip(*examples, strict=True)]


def losses(network, batch):
    """The loss of the kinds, of each row output, of balls, and of the offsets and widths."""
    crops, found, kinds, rows, facts = batch
    row_odds, outputs = network(crops.permute(0, 3, 1, 2), found[:, None, None, None], BOARDS)
    kind_odds, fact_outputs = outputs.flatten(1).split([len(Kind), facts.shape[1]], 1)
    cross_entropy = functional.binary_cross_entropy_with_logits
    of_rows = (
        cross_entropy(row_odds[..., 0], rows.nan_to_num(), reduction="none") * ~rows.isnan() * ROW_WEIGHTS
    )
    of_balls = (
        cross_entropy(fact_outputs[:, 0], facts[:, 0].nan_to_num(), reduction="none") * ~facts[:, 0].isnan()
    )
    of_sizes = (
        functional.smooth_l1_loss(fact_outputs, facts.nan_to_num(), reduction="none", beta=0.05)
        * ~facts.isnan()
    )
    of_kinds = functional.cross_entropy(kind_odds, kinds, ignore_index=IGNORED)
    return torch.stack([of_kinds, *of_rows.mean((0, 2)), 0.3 * of_balls.mean(), 2 * of_sizes[:, 1:].mean()])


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
