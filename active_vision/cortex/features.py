"""The keypoints and local descriptors of a whole frame."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from active_vision import images
from active_vision.cortex import local
from active_vision.images import Array

LEAST_SIDE, LONGEST_SIDE = 400, 640  # pixels: a frame's longer side is brought within these
OCTAVES = 3
NARROWEST = 16  # pixels, of an image that can have keypoints


@dataclass(frozen=True)
class Features:
    """Keypoints with their descriptors. Positions and wavelengths are in pixels of the frame."""

    points: Array  # float32 (n, 2): x, y
    wavelengths: Array  # float32 (n,): the spacing of a descriptor's samples
    angles: Array  # float32 (n,): radians from x toward y
    descriptors: Array  # int8 (n, local.SIZE)

    def __post_init__(self) -> None:
        count, sizes = len(self.wavelengths), self.wavelengths
        shapes = self.points.shape, sizes.shape, self.angles.shape, self.descriptors.shape
        if shapes != ((count, 2), (count,), (count,), (count, local.SIZE)):
            raise ValueError(f"points, wavelengths, angles and descriptors do not agree: {shapes}")
        finite = np.all(np.abs(self.points) < 1e5) and np.all(np.abs(self.angles) < 1e5)
        if not (finite and np.all((sizes > 0.01) & (sizes < 1e5))):
            raise ValueError("keypoints must have finite poses and positive wavelengths")

    def __len__(self) -> int:
        return len(self.wavelengths)

    def __getitem__(self, chosen: Array | slice) -> Features:
        return Features(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence[Features]) -> Features:
        columns = zip(*(vars(part).values() for part in (NO_FEATURES, *parts)), strict=True)
        return cls(*map(np.concatenate, columns))

    def scaled(self, factor: float, origin: Sequence[float] = (0, 0)) -> Features:
        """The same keypoints, once their image is resized by `factor` and put at `origin`."""
        points = self.points * float(factor) + np.array(origin, np.float32)
        return replace(self, points=points, wavelengths=self.wavelengths * float(factor))


NO_FEATURES = Features(
    np.empty((0, 2), "f"), np.empty(0, "f"), np.empty(0, "f"), np.empty((0, local.SIZE), np.int8)
)


def one_scale(image: Array, runner_up: float = 1.0) -> Features:
    """The features of an image at its own resolution. `runner_up` is as for `local.sample`."""
    if min(image.shape[:2]) < NARROWEST:
        return NO_FEATURES
    image = images.bgr(image)
    steered, raw = local.sample(image, local.detect(image), runner_up)
    wavelengths = np.full(len(raw), local.SPACING, np.float32)
    return Features(steered[:, :2].copy(), wavelengths, steered[:, 2].copy(), local.embed(raw))


def octaves(image: Array, longest_side: float) -> Iterator[Features]:
    """The features of an image that is brought to this size, an octave at a time, coarse first."""
    zoom = longest_side / max(image.shape[:2])
    pyramid = [images.zoomed(image, zoom)]
    while len(pyramid) < OCTAVES and min(pyramid[-1].shape[:2]) >= 2 * NARROWEST:
        pyramid.append(images.halved(pyramid[-1]))
    for octave, level in reversed(list(enumerate(pyramid))):
        yield one_scale(level).scaled(2**octave / zoom)


def working_side(image: Array) -> int:
    return int(np.clip(max(image.shape[:2]), LEAST_SIDE, LONGEST_SIDE))


def extract_features(image: Array) -> Features:
    """Every octave of a whole frame."""
    return Features.joined(list(octaves(image, working_side(image))))
