"""The network. Convolutions reduce each crop to a column of rows; residual blocks then compare the crops."""

import warnings
from pathlib import Path

import torch
from torch import nn

from watersort.vision.cells.crops import ROWS, SIZE, CropOutput, PlaceKind, RowOutput

FEATURES = 8
CHANNELS = 64
DILATIONS = (1, 2, 4, 8, 3, 1)


def convolution(inputs, outputs, kernel, stride=1, padding=0, dilation=1):
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False), nn.BatchNorm2d(outputs)
    )


class Context(nn.Module):
    """Adds to each row what the board's found tubes show in it, and what its own crop shows anywhere."""

    def __init__(self):
        super().__init__()
        self.board = nn.Conv2d(2 * CHANNELS, CHANNELS, (1, 3), padding=(0, 1))
        self.own = nn.Conv2d(CHANNELS, CHANNELS, 1)

    def forward(self, rows, found, boards):
        own = self.own(rows.amax(3, keepdim=True))
        if boards == 1:  # as exported: cv2.dnn needs expand_as where PyTorch would broadcast
            kept = rows * found.expand_as(rows)
            mean = kept.sum(0, keepdim=True) / found.expand_as(rows).sum(0, keepdim=True)
            board = self.board(torch.cat([mean, kept.amax(0, keepdim=True)], 1))
            return rows + board.expand_as(rows) + own.expand_as(rows)
        kept = (rows * found).unflatten(0, (boards, -1))
        mean = kept.sum(1) / found.unflatten(0, (boards, -1)).sum(1)
        board = self.board(torch.cat([mean, kept.amax(1)], 1))
        return rows + own + board.repeat_interleave(len(rows) // boards, 0)


class Block(nn.Module):
    def __init__(self, dilation, compares):
        super().__init__()
        self.context = Context() if compares else None
        self.along = convolution(CHANNELS, CHANNELS, (1, 3), 1, (0, dilation), (1, dilation))
        self.mix = convolution(CHANNELS, CHANNELS, 1)
        nn.init.constant_(self.mix[1].weight, 0.3)

    def forward(self, rows, found, boards):
        seen = self.context(rows, found, boards) if self.context else rows
        return torch.relu(rows + self.mix(torch.relu(self.along(seen))))


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            convolution(FEATURES, 16, 4, 2, 1),
            nn.ReLU(inplace=True),
            convolution(16, 32, 3, (2, 1), 1),
            nn.ReLU(inplace=True),
            convolution(32, 32, 3, (2, 1), 1),
            nn.ReLU(inplace=True),
            convolution(32, CHANNELS, (SIZE[0] // 8, 1)),
        )
        self.position = nn.Parameter(torch.zeros(1, CHANNELS, 1, ROWS))
        self.blocks = nn.ModuleList(
            Block(dilation, index in (0, 2, 4)) for index, dilation in enumerate(DILATIONS)
        )
        self.row_head = nn.Conv2d(CHANNELS, len(RowOutput), 1)
        self.crop_head = nn.Sequential(
            nn.Conv2d(2 * CHANNELS, 128, 1), nn.ReLU(), nn.Conv2d(128, len(PlaceKind) + len(CropOutput), 1)
        )

    def outer_weights(self) -> set[torch.Tensor]:
        """The embedding and the output kernels, which Muon does not suit."""
        return {self.position, self.row_head.weight, self.crop_head[-1].weight}

    def forward(self, crops, found, boards=1):
        """`crops` are those of this many boards, equally many each; `found` is 1 or 0 for each crop."""
        rows = self.stem(crops)
        rows = torch.relu(rows + self.position.expand_as(rows))
        for block in self.blocks:
            rows = block(rows, found, boards)
        pooled = torch.cat([rows.mean(3, keepdim=True), rows.amax(3, keepdim=True)], 1)
        return self.row_head(rows), self.crop_head(pooled)


def export(network: Network, path: Path) -> None:
    sample = {"crops": torch.zeros(3, FEATURES, *SIZE), "found": torch.ones(3, 1, 1, 1)}
    write_onnx(network, path, sample, ["rows", "facts"])


def write_onnx(network: nn.Module, path: Path, sample: dict[str, torch.Tensor], outputs: list[str]) -> None:
    """For any number of crops. `sample` has an input of each name."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(sample.values()),
            path,
            input_names=list(sample),
            output_names=outputs,
            dynamic_axes={name: {0: "count"} for name in (*sample, *outputs)},
            opset_version=13,
            dynamo=False,
        )
