"""Train the network that reads the cells, and write it into the package as its second set of weights."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import torch
from torch.nn import functional

from tools.training.examples import IGNORED, make_example
from tools.training.loop import BOARDS, PART, Batch, Recipe, batch_of, main
from tools.training.model import Network, export
from tools.training.scenes import make_scene
from watersort.vision.cells.crops import CropOutput, PlaceKind

WEIGHTS = Path(__file__).parents[2] / "src/watersort/vision/cells/network-2.onnx"
SCENES = 600
ROW_WEIGHTS = torch.tensor([4.0, 5, 5, 3, 1, 1, 3])[:, None]
ODDS = {CropOutput.BALLS: 0.3, CropOutput.STONES: 1.0, CropOutput.INVERTED: 0.3}
"""The facts that are log-odds, with their weights. The others are lengths."""


def batches(rng: Random) -> Iterator[Batch]:
    """Painting costs as much as learning, so each scene is used several times, with other crops."""
    scenes = [make_scene(rng.getrandbits(64)) for _ in range(SCENES)]
    for _ in range(PART):
        yield batch_of([make_example(rng, scene) for scene in rng.sample(scenes, BOARDS)])


def losses(network: Network, batch: list[torch.Tensor]) -> torch.Tensor:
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


if __name__ == "__main__":
    main(Recipe(Network, batches, losses, export), parts=84, output=WEIGHTS, description=__doc__)
