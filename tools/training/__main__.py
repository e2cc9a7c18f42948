"""Train the reader's network, and write it into the package."""

import argparse
import time
from itertools import islice
from pathlib import Path

import torch
from torch.utils.data import DataLoader

from tools.training.fitting import PART, Batches, Optimiser, losses
from tools.training.model import Network, export

WEIGHTS = Path(__file__).parents[2] / "src/watersort/vision/cells/network.onnx"


def train(seed, parts, output, checkpoint):
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network, done = Network().to(memory_format=torch.channels_last), 0
    optimiser, steps = Optimiser(network), parts * PART
    if checkpoint and checkpoint.exists():
        done, weights, state = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.restore(state)
    # A second process paints the batches, far enough ahead to cover its pause for each part's scenes.
    batches = iter(DataLoader(Batches(seed, range(done, parts)), None, num_workers=1, prefetch_factor=100))
    for part in range(done, parts):
        began, total = time.process_time(), 0
        for step, batch in enumerate(islice(batches, PART), part * PART + 1):
            network.zero_grad()
            terms = losses(network, batch)
            terms.sum().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
            optimiser.step(min(step / 50, 1, 0.02 + (1 - step / steps) / 0.7))
            total += terms.detach() / PART
        seconds = time.process_time() - began
        print(f"part {part + 1}, {seconds:.0f} s, losses", *(f"{term:.3f}" for term in total), flush=True)
        export(network, output)
        if checkpoint:
            torch.save((part + 1, network.state_dict(), optimiser.state()), checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", type=int, default=84, help=f"of {PART} steps each")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--checkpoint", type=Path, help="save progress here, and go on from it")
    train(**vars(parser.parse_args()))
