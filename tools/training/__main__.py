"""Train the reader's network, and write it into the package."""

import argparse
import time
from pathlib import Path

import torch

from tools.training.fitting import Batches, Optimiser, losses
from tools.training.model import Network, export

WEIGHTS = Path(__file__).parents[2] / "src/watersort/vision/cells/network.onnx"
REPORT_EVERY = 250


def train(seed, steps, output, checkpoint):
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the other core paints
    torch.set_flush_denormal(True)
    network, start = Network().to(memory_format=torch.channels_last), 0
    if checkpoint and checkpoint.exists():
        start, state = torch.load(checkpoint)
        network.load_state_dict(state)
    optimiser, began, total = Optimiser(network), time.monotonic(), 0
    batches = torch.utils.data.DataLoader(Batches(seed, start), None, num_workers=1, prefetch_factor=8)
    for step, batch in zip(range(start + 1, steps + 1), batches, strict=False):
        network.zero_grad()
        parts = losses(network, batch)
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step(min(step / 50, 1, 0.02 + (1 - step / steps) / 0.7))
        total += parts.detach() / REPORT_EVERY
        if step % REPORT_EVERY == 0 or step == steps:
            minutes = (time.monotonic() - began) / 60
            print(f"step {step}, {minutes:.1f} min, losses", *(f"{part:.3f}" for part in total), flush=True)
            total = 0
            export(network, output)
            if checkpoint:
                torch.save((step, network.state_dict()), checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=11000)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--checkpoint", type=Path, help="save progress here, and go on from it")
    train(**vars(parser.parse_args()))
