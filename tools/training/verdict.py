"""Fit the verdict on generated pictures, with the packaged network, and write it into the package."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression

from tools.benchmarks.reading import same_board, true_board
from tools.generator import screenshot, spoiled
from watersort.vision.reader import gather_looks
from watersort.vision.verdict import Model, evidence, is_sound

Stages = list[list[tuple[dict[str, float], bool]]]
"""After each look at one picture: the evidence for every sound look so far, and whether it is right."""

MODEL = Path(__file__).parents[2] / "src/watersort/vision/verdict.json"
SPOILED_EVERY = 6
CAUTIOUS = Model({"weakest margin": -8, "another look agrees": 1}, bias=6, cut_off=0.9, settled=0.985)
"""Says how many looks to take at the pictures, before there is a fitted model."""
CUT_OFFS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99)
MAX_LOSS = 0.015
"""The most exact reads, as a share of the pictures, that the cut-off may lose against the lowest one.

With more, real pictures are refused, such as those with many curtains or with colours told apart by icons.
"""
SETTLED = 0.98
AGREEMENT = "another look agrees"
"""The one input that speaks for a board. All the others can only speak against it."""


def examples_of(seed: int, number: int) -> Stages:
    shot = (screenshot if number % SPOILED_EVERY else spoiled)(f"verdict {seed} {number}")
    looks, truth = gather_looks(shot.picture, None, CAUTIOUS), true_board(shot)
    return [
        [
            (evidence(look, seen), same_board(look.reading.board, truth))
            for look in seen
            if is_sound(look, seen)
        ]
        for seen in (looks[:count] for count in range(1, len(looks) + 1))
    ]


def fit(pictures: list[Stages]) -> tuple[dict[str, float], float]:
    """Each picture weighs the same. An input whose weight has the wrong sign is chance, and is dropped."""
    examples = [[each for stage in stages for each in stage] for stages in pictures]
    inputs, rights = zip(*(each for own in examples for each in own), strict=True)
    shares = [1 / len(own) for own in examples for _ in own]
    names = list(inputs[0])
    while True:
        table = np.array([[each[name] for name in names] for each in inputs])
        regression = LogisticRegression(C=10, max_iter=1000).fit(table, rights, shares)
        weights = dict(zip(names, regression.coef_[0].round(3).tolist(), strict=True))
        worst = max((name for name in names if name != AGREEMENT), key=weights.get)
        if weights[worst] < 0:
            return weights, round(float(regression.intercept_[0]), 3)
        names.remove(worst)


def outcome(stages: Stages, model: Model) -> tuple[float, bool]:
    """The chance and the rightness of the board at which the reader would stop."""
    chance, right = 0, False
    for stage in stages:
        chance, right = max(((model.chance(inputs), right) for inputs, right in stage), default=(0, False))
        if chance >= model.settled:
            break
    return chance, right


def choose_cut_off(pictures: list[Stages], model: Model) -> float:
    """Print the risk-coverage curve, and return the highest cut-off that loses no more than MAX_LOSS."""
    chances, rights = np.array([outcome(stages, model) for stages in pictures]).T
    coverage = {}
    for cut_off in CUT_OFFS:
        coverage[cut_off], wrong = (np.mean((chances >= cut_off) & (rights == right)) for right in (1, 0))
        print(f"cut-off {cut_off:4}: {coverage[cut_off]:.1%} exact, {wrong:.2%} wrong")
    return max(cut_off for cut_off in CUT_OFFS if coverage[cut_off] >= coverage[CUT_OFFS[0]] - MAX_LOSS)


def write_model(pictures: list[Stages], output: Path) -> None:
    weights, bias = fit(pictures)
    unspoiled = [stages for number, stages in enumerate(pictures) if number % SPOILED_EVERY]
    cut_off = choose_cut_off(unspoiled, Model(weights, bias, 0, SETTLED))
    output.write_text(json.dumps(asdict(Model(weights, bias, cut_off, SETTLED)), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=4000)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--output", type=Path, default=MODEL)
    options = parser.parse_args()
    jobs = (delayed(examples_of)(options.seed, number) for number in range(options.count))
    write_model(Parallel(options.jobs)(jobs), options.output)
