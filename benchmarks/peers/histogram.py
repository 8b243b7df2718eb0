"""The plainest baseline: a colour histogram, and the nearest taught one."""

from collections.abc import Sequence

import cv2
import numpy as np

from active_vision.datasets.samples import Sample
from active_vision.images import Array
from benchmarks.bench import read


def histogram(image: Array) -> Array:
    """The square roots of the shares of 8×8×8 bins, whose dot product is Bhattacharyya's."""
    counts = cv2.calcHist([image], [0, 1, 2], None, [8] * 3, [0, 256] * 3).ravel()
    return np.sqrt(counts / counts.sum())


class Histogram:
    def __init__(self, train: Sequence[Sample]) -> None:
        self._labels = [sample.label for sample in train]
        self._rows = np.array([histogram(read(sample.path)) for sample in train])

    def __call__(self, image: Array) -> str:
        return self._labels[(self._rows @ histogram(image)).argmax()]
