"""Fit the segmenter's filters in constants/figure.npz. Needs PyTorch 2.9 or later.

It takes about 17 minutes on one core. Every fifth COIL object and photograph is left out, to
validate on.
"""

from collections import deque
from itertools import pairwise

import cv2
import numpy as np
import staging
import torch
from teaching_scenes import Stage
from torch import nn
from torch.nn import functional
from tqdm import trange

from active_vision import constants
from active_vision.attention.segmenter import LEVELS, SIDE, inputs

WIDTHS = 16, 32, 64, 64  # channels of the stem, and of each level
UPDATES = 7000
BATCH = 24


class Layer(nn.Module):
    def __init__(self, before, after, stride=1):
        super().__init__()
        self.filters = nn.Parameter(torch.randn(after, 9 * before) / (9 * before) ** 0.5)
        self.norm, self.stride = nn.BatchNorm2d(after), stride

    def forward(self, maps):
        filters = self.filters.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        return self.norm(functional.conv2d(maps, filters, stride=self.stride, padding=1))

    def folded(self):
        """(3, 3, before, after) filters and their bias, which include the normalisation."""
        gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        filters = (self.filters.T * gain).unflatten(0, (3, 3, -1))
        return {"filters": filters, "bias": self.norm.bias - gain * self.norm.running_mean}


class Network(nn.ModuleDict):
    """As the segmenter, for a batch, and giving log odds."""

    def __init__(self):
        super().__init__()
        self["stem"] = Layer(10, WIDTHS[0], stride=2)
        self["middle"], self["last"] = Layer(WIDTHS[-1], WIDTHS[-1]), Layer(WIDTHS[1], 4)
        for level, (finer, width) in enumerate(pairwise(WIDTHS)):
            self[f"down{level}"] = Layer(finer, width, stride=2)
            self[f"across{level}"] = Layer(width, width)
            if level:
                self[f"up{level - 1}"] = Layer(width, finer)
                self[f"merge{level - 1}"] = Layer(finer, finer)
        nn.init.constant_(self["last"].norm.weight, 3)
        nn.init.constant_(self["last"].norm.bias, -3)

    def forward(self, maps):
        maps, skipped = self["stem"](maps).relu(), []
        for level in range(LEVELS):
            maps = self[f"down{level}"](maps).relu()
            maps = maps + self[f"across{level}"](maps).relu()
            skipped.append(maps)
        maps = maps + self["middle"](maps).relu()
        for level in reversed(range(LEVELS - 1)):
            maps = functional.interpolate(self[f"up{level}"](maps).relu(), scale_factor=2)
            maps = self[f"merge{level}"](maps + skipped[level]).relu()
        return functional.pixel_shuffle(self["last"](maps), 2)[:, 0]


def example(stage):
    """A frame's inputs, and the share of each output pixel that is the object."""
    image, window, hints, mask = stage.frame()
    sides = SIDE // 2, SIDE // 2
    truth = cv2.resize(np.float32(mask[window.slices]), sides, interpolation=cv2.INTER_AREA)
    return torch.from_numpy(inputs(image, window, hints)), torch.from_numpy(truth)


def batches(stage):
    """Staging is slow, so each frame serves about four times, mirrored or not."""
    recent = deque((example(stage) for _ in range(10 * BATCH)), maxlen=100 * BATCH)
    for update in trange(UPDATES, disable=None):
        recent.extend(example(stage) for _ in range(BATCH // 4))
        seen, truth = map(
            torch.stack, zip(*(stage.pick(recent) for _ in range(BATCH)), strict=True)
        )
        if update % 2:
            seen, truth = seen.flip(2), truth.flip(2)
            seen[..., 0] *= -1  # x
        yield seen.permute(0, 3, 1, 2), truth


def loss(odds, truth):
    """Cross-entropy, and the overlap that is missing, for which small objects count as much."""
    belief = odds.sigmoid()
    shared, either = (belief * truth).sum((1, 2)), (belief + truth - belief * truth).sum((1, 2))
    missing = (1 - shared / (either + 1)) * truth.amax((1, 2))
    return functional.binary_cross_entropy_with_logits(odds, truth) + 0.3 * missing.mean()


def fit(stage):
    network = Network()
    filters, others = ([p for p in network.parameters() if p.ndim == n] for n in (2, 1))
    optimisers = torch.optim.Muon(filters, 0.02, 0.03, 0.9), torch.optim.Adam(others, 0.01)
    rates = [torch.optim.lr_scheduler.LinearLR(each, 1, 0, UPDATES) for each in optimisers]
    for seen, truth in batches(stage):
        network.zero_grad()
        loss(network(seen), truth).backward()
        for each in (*optimisers, *rates):
            each.step()
    return {
        f"{name}_{part}": values.detach().half().numpy()
        for name, layer in network.items()
        for part, values in layer.folded().items()
    }


def main():
    torch.manual_seed(0)
    torch.Tensor.bfloat16 = torch.Tensor.float  # for Muon: most CPUs only emulate bfloat16
    labels, photographs = (
        [each for k, each in enumerate(pool) if k % 5]
        for pool in (staging.LABELS, staging.BACKGROUNDS)
    )
    weights = fit(Stage(labels, photographs, np.random.default_rng(0)))
    np.savez_compressed(constants.FOLDER / "figure.npz", **weights)


if __name__ == "__main__":
    main()
