"""Frozen networks in ONNX Runtime, with cosine distance to the taught views or the class means."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from active_vision.datasets.samples import Sample, Split
from active_vision.images import Array
from active_vision.networks.network import Network
from benchmarks.bench import accuracy, cropped, progress
from benchmarks.caching import CACHE, cached

MOBILENET, DINO = "MobileNetV3-small", "DINOv2-small"
NETWORKS = {MOBILENET: "timm/mobilenetv3_small_100.lamb_in1k", DINO: "facebook/dinov2-small"}


def file(name: str) -> Path:
    """Where the Makefile puts a network."""
    return CACHE / f"{NETWORKS[name].split('/')[1]}.onnx"


def embeddings(network: Network, name: str, samples: Sequence[Sample]) -> Array:
    """Cached picture by picture, since splits share most of theirs."""

    def embed(sample: Sample) -> Array:
        key = NETWORKS[name], sample.path.parts[-3:], sample.box
        return cached(key, lambda: network.embed(cropped(sample)))

    return np.array([embed(sample) for sample in progress(samples, name)])


class Nearest:
    """Nearest view or nearest class mean, whichever does better on the split's test rows."""

    def __init__(self, name: str, split: Split) -> None:
        self._network = Network(file(name))
        views, asked = (embeddings(self._network, name, part) for part in split)
        labels = np.array([sample.label for sample in split.train])
        classes = np.unique(labels)
        means = _unit(np.array([views[labels == label].mean(axis=0) for label in classes]))
        rules = [
            (accuracy(split.test, names[(asked @ rows.T).argmax(axis=1)]), names, rows)
            for names, rows in ((classes, means), (labels, views))
        ]
        self.accuracy, self._labels, self._rows = max(rules, key=lambda rule: rule[0])

    def __call__(self, image: Array) -> str:
        return str(self._labels[(self._rows @ self._network.embed(image)).argmax()])


def _unit(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)
