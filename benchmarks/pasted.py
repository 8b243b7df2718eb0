"""The objects of `scenes`, pasted one at a time under conditions that users report."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import Recognizer
from active_vision.geometry import Box
from active_vision.images import Array

sys.path.append(str(Path(__file__).parents[1] / "fitting"))
import staging

VGA, COPIES = (640, 480), 12


class Condition(NamedTuple):
    size: int = 130  # pixels, of the object's longer side
    roll: Callable[[int], float] = lambda _: 0  # degrees, for the object of this number
    slant: float = 0  # degrees, as if it were a flat cover
    gains: tuple[float, float, float] = (1, 1, 1)  # on the whole frame's blue, green and red
    hidden: float = 0  # the share of its width
    frame: tuple[int, int] = VGA


CONDITIONS = {
    "plain": Condition(),
    "on its side": Condition(roll=lambda _: 90),
    "upside down": Condition(roll=lambda _: 180),
    "at any roll": Condition(roll=lambda number: 20 + 17 * number),
    "slanted by 50°": Condition(slant=50),
    "at 45 px": Condition(size=45),
    "under tungsten": Condition(gains=(0.6, 0.95, 1.25)),
    "a third hidden": Condition(hidden=1 / 3),
    "in a 1080p frame": Condition(frame=(1920, 1080)),
    "in a 4K frame": Condition(frame=(3840, 2160)),
}


def background(data: Path, number: int, size: tuple[int, int]) -> Array:
    files = sorted((data / "backgrounds").iterdir())
    return cv2.resize(cv2.imread(str(files[-1 - number % len(files)])), size)


def cut(label: str) -> Array:
    """A side that `scenes` does not teach, with its opacity."""
    return staging.cut_out(f"coil100/{label}/010.jpg")


def frames(data: Path, labels: list[str], condition: Condition) -> Iterator[tuple[str, Array, Box]]:
    for number, label in enumerate(labels):
        random, room = np.random.default_rng(number), background(data, number, condition.frame)
        layer = cut(label)
        zoom = condition.size / max(cv2.boundingRect(layer[..., 3].copy())[2:])
        narrow, near = (
            np.cos(np.radians(condition.slant)),
            np.sin(np.radians(condition.slant)) / 500,
        )
        centring = np.array([[1, 0, 64], [0, 1, 64], [0, 0, 1]])
        slant = centring @ [[narrow, 0, 0], [0, 1, 0], [near, 0, 1]] @ np.linalg.inv(centring)
        layer = cv2.warpPerspective(layer, slant, (128, 128))
        if zoom < 0.5:  # as a camera's pixels would average it
            layer = cv2.GaussianBlur(layer, (0, 0), 0.35 / zoom)
        centre = random.uniform(100, np.subtract(condition.frame, 100))
        image, mask = staging.paste(room, layer, centre, zoom, condition.roll(number))
        box = Box(*cv2.boundingRect(mask))
        covered = box._replace(width=round(box.width * condition.hidden))
        image[covered.slices] = background(data, number + 7, condition.frame)[covered.slices]
        yield label, np.uint8(np.minimum(image * np.float32(condition.gains), 255)), box


def found(eye: Recognizer, data: Path, condition: Condition) -> int:
    """How many of the taught objects `find` gets, in a frame each."""
    return sum(
        any(hit.label == label and hit.box.overlap(box) >= 0.5 for hit in eye.find(image))
        for label, image, box in frames(data, eye.labels, condition)
    )


def copies_found(eye: Recognizer, data: Path, label: str) -> int:
    """Of `COPIES` of one object, in rows in one frame."""
    image, boxes = background(data, 0, VGA), []
    for place in range(COPIES):
        centre = 80 + 160 * (place % 4), 80 + 160 * (place // 4)
        image, mask = staging.paste(image, cut(label), centre)
        boxes.append(Box(*cv2.boundingRect(mask)))
    hits = [hit.box for hit in eye.find(image) if hit.label == label]
    return sum(any(box.overlap(hit) >= 0.5 for hit in hits) for box in boxes)


def repainted(path: Path, level: int) -> Array:
    """A COIL picture before a backdrop of this grey level."""
    return staging.paste(np.full((128, 128, 3), level, np.uint8), staging.cut_out(path), (64, 64))[
        0
    ]
