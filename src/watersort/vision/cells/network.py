"""Runs the cell network on a board's crops. `tools/training/cells.py` makes its weights."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from threading import Lock
from typing import NamedTuple

import cv2
import numpy as np
from PIL.Image import Image

from watersort.puzzle.errors import Reason
from watersort.vision.arrays import Flags, Floats
from watersort.vision.cells.crops import ROWS, CropOutput, PlaceKind, RowOutput, cut, features, window

FAULTS = {
    PlaceKind.COVERED: Reason.COVERED,
    PlaceKind.CUT_OFF: Reason.CUT_OFF,
    PlaceKind.MOVING: Reason.MOVING,
}
"""The kinds of place that no board can be read from."""

UNTAUGHT_ODDS = 1.0  # added to an object's log-odds: the network underrates kinds it was not trained on

_running = Lock()  # a cv2.dnn network holds its input between calls


class Variant(NamedTuple):
    """One way to run the cell network. Each errs on other pictures, and so gives another opinion."""

    weights: str = "network.onnx"
    mirrored: bool = False


USUAL = Variant()
OTHER_VARIANTS = (Variant("network-2.onnx", mirrored=True), Variant(mirrored=True), Variant("network-2.onnx"))
"""The two sets of weights take turns, so that neither outvotes the other by looking more often."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A place where a tube may stand, and what the network sees there. Lengths are in pixels."""

    axis: float
    foot: float
    found: bool
    """Whether the finder matched the glass here."""
    ys: Floats
    """The middle of each row of the crop, from the top."""
    rows: Floats
    """Log-odds, by `RowOutput` and row."""
    facts: Floats
    """By `PlaceKind`, then by `CropOutput`."""
    compared_object_odds: float | None = None
    """Like `object_odds`, from both networks, once it has been compared with the other tubes."""

    @cached_property
    def kind(self) -> PlaceKind:
        return PlaceKind(int(self.facts[: len(PlaceKind)].argmax()))

    @property
    def is_sealed(self) -> bool:
        """Whether it is a tube whose contents are out of sight until it opens."""
        return self.kind in (PlaceKind.CURTAIN, PlaceKind.CASE)

    @property
    def is_spoilt(self) -> bool:
        return self.kind in FAULTS

    @property
    def has_stones(self) -> bool:
        return self.kind is PlaceKind.TUBE and self.fact(CropOutput.STONES) > 0

    @cached_property
    def object_odds(self) -> float:
        """The cell network's log-odds of a foreign object: the third highest row, as few may show it."""
        return float(np.sort(self.rows[RowOutput.FOREIGN])[-3]) + UNTAUGHT_ODDS

    def fact(self, fact: CropOutput) -> float:
        return float(self.facts[fact])

    def chances(self, row: RowOutput) -> Floats:
        result: Floats = 1 / (1 + np.exp(-self.rows[row].clip(-20, 20)))
        return result

    @cached_property
    def glass(self) -> tuple[float, float]:
        """Its top and its bottom."""
        chances, step = self.chances(RowOutput.GLASS), float(self.ys[1] - self.ys[0])
        above, below = ((1 - np.maximum.accumulate(each)).sum() for each in (chances, chances[::-1]))
        return float(self.ys[0] + (above - 0.5) * step), float(self.ys[-1] - (below - 0.5) * step)


def feet_of(candidates: Iterable[Candidate]) -> Floats:
    return np.array([(each.axis, each.foot) for each in candidates]).reshape(-1, 2)


def look_at(picture: Image, feet: Floats, found: Flags, size: Floats, variant: Variant) -> list[Candidate]:
    """What the network sees at each foot. It compares each crop with the `found` ones, so one must be."""
    windows, side = [window(axis, foot, *size) for axis, foot in feet], -1 if variant.mirrored else 1
    crops = np.ascontiguousarray(features(cut(picture, windows)[:, :, ::side]).transpose(0, 3, 1, 2))
    facts, rows = run(variant.weights, crops=crops, found=found.astype(np.float32).reshape(-1, 1, 1, 1))
    facts[:, CropOutput.RIGHT] *= side
    steps = (np.arange(ROWS) + 0.5) / ROWS
    return [
        Candidate(axis, foot, found[n], top + (bottom - top) * steps, rows[n, :, 0], facts[n, :, 0, 0])
        for n, ((axis, foot), (_, top, _, bottom)) in enumerate(zip(feet.tolist(), windows, strict=True))
    ]


def run(weights: str, **inputs: Floats) -> list[Floats]:
    """The outputs of the network in this file, in the order of their names."""
    with _running:
        network = _load(weights)
        for name, values in inputs.items():
            network.setInput(values, name)
        names = sorted(network.getUnconnectedOutLayersNames())
        return [np.array(output, np.float32) for output in network.forward(names)]


@cache
def _load(weights: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer(files(__package__).joinpath(weights).read_bytes(), np.uint8))
