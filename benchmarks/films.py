"""The films in `videos/`, with the true box of every frame."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from active_vision.datasets.samples import Sample
from active_vision.geometry import Box
from active_vision.images import Array

# The split that shows the same objects.
FILMS = {"coke": "otb", "tiger": "otb", "juice": "bobot", "panda": "bobot", "rubikscube": "bobot"}


class Film(NamedTuple):
    frames: list[Array]
    boxes: list[Box]

    def truths(self, label: str, frames: Iterable[int]) -> dict:
        """The object of each of these frames, by number."""
        return {k: [Sample(label, Path(str(k)), self.boxes[k])] for k in frames}


def film(data: Path, name: str) -> Film:
    rows = np.loadtxt(data / "videos" / f"{name}.tsv", int, skiprows=1)
    video = cv2.VideoCapture(str(data / "videos" / f"{name}.mp4"))
    return Film([video.read()[1] for _ in rows], [Box(*row) for row in rows[:, 1:].tolist()])
