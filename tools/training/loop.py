"""The training loop and its optimiser, for either network."""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, IterableDataset

Batch = list[np.ndarray]
OptimiserState = tuple[dict[str, Any], list[torch.Tensor]]

BOARDS = 12
"""In one batch."""
PART = 250
"""Steps that share one set of scenes. Training can stop and go on between parts."""


class Recipe(NamedTuple):
    network: Callable[[], nn.Module]
    batches: Callable[[Random], Iterator[Batch]]
    """Those of one part."""
    losses: Callable[[Any, list[torch.Tensor]], torch.Tensor]
    export: Callable[[Any, Path], None]


def batch_of(examples: Sequence[Sequence[np.ndarray]]) -> Batch:
    return [np.concatenate(each) for each in zip(*examples, strict=True)]


def main(recipe: Recipe, parts: int, output: Path, description: str) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", type=int, default=parts, help=f"of {PART} steps each")
    parser.add_argument("--output", type=Path, default=output)
    parser.add_argument("--checkpoint", type=Path, help="save progress here, and go on from it")
    train(recipe, **vars(parser.parse_args()))


def train(recipe: Recipe, seed: int, parts: int, output: Path, checkpoint: Path | None) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network, done = recipe.network().to(memory_format=torch.channels_last), 0
    optimiser, steps = Optimiser(network), parts * PART
    if checkpoint and checkpoint.exists():
        done, weights, state = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.restore(state)
    dataset = _Batches(recipe, seed, range(done, parts))
    # A second process paints the batches, far enough ahead to cover its pause for each part's scenes.
    batches = iter(DataLoader(dataset, None, num_workers=1, prefetch_factor=100))
    for part in range(done, parts):
        began, total = time.process_time(), 0
        for step, batch in enumerate(islice(batches, PART), part * PART + 1):
            network.zero_grad()
            terms = recipe.losses(network, batch)
            terms.sum().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
            optimiser.step(min(step / 50, 1, 0.02 + (1 - step / steps) / 0.7))
            total += terms.detach() / PART
        seconds = time.process_time() - began
        print(f"part {part + 1}, {seconds:.0f} s, losses", *(f"{term:.3f}" for term in total), flush=True)
        recipe.export(network, output)
        if checkpoint:
            torch.save((part + 1, network.state_dict(), optimiser.state()), checkpoint)


class _Batches(IterableDataset):
    def __init__(self, recipe: Recipe, seed: int, parts: range) -> None:
        self.recipe, self.seed, self.parts = recipe, seed, parts

    def __iter__(self) -> Iterator[Batch]:
        cv2.setNumThreads(0)
        for part in self.parts:
            yield from self.recipe.batches(Random(f"{self.seed} {part}"))


class Optimiser:
    """Muon for the hidden layers' kernels and AdamW for the rest: Muon learns more from few steps.

    PyTorch's Muon takes only matrices and works in bfloat16, which many CPUs lack; hence this one.
    """

    def __init__(self, network):
        hidden = {each for each in network.parameters() if each.ndim == 4} - network.outer_weights()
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
