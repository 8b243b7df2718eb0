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
SOURCES = ("v1", "maps")  # of local descriptors: our own cells, and a network's
MAPS = SOURCES.index("maps")


@dataclass(frozen=True)
class Features:
    """Keypoints with their descriptors. Positions and wavelengths are in pixels of the frame."""

    points: Array  # float32 (n, 2): x, y
    wavelengths: Array  # float32 (n,): the spacing of a descriptor's samples
    angles: Array  # float32 (n,): radians from x toward y
    descriptors: Array  # int8 (n, local.SIZE)
    sources: Array  # uint8 (n,): places in SOURCES

    def __post_init__(self) -> None:
        count, sizes = len(self.wavelengths), self.wavelengths
        shapes = self.points.shape, sizes.shape, self.angles.shape, self.descriptors.shape
        if shapes != ((count, 2), (count,), (count,), (count, local.SIZE)):
            raise ValueError(f"points, wavelengths, angles and descriptors do not agree: {shapes}")
        if self.sources.shape != (count,) or self.sources.max(initial=0) >= len(SOURCES):
            raise ValueError(f"each keypoint must have a source, below {len(SOURCES)}")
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
    np.empty((0, 2), "f"),
    np.empty(0, "f"),
    np.empty(0, "f"),
    np.empty((0, local.SIZE), np.int8),
    np.empty(0, np.uint8),
)


class Source:
    """Local descriptors of an image at its own resolution, from V1 cells."""

    number = SOURCES.index("v1")
    longest_side = LONGEST_SIDE  # of the finest octave
    taught = 90  # descriptors of an object at each size, and as many of its surroundings

    def keypoints(self, image: Array) -> Features:
        return self._steered(image, runner_up=1.0)

    def to_teach(self, image: Array) -> Features:
        """More of them, so that some match in any case."""
        return self._steered(image, runner_up=0.7)

    def upright(self, image: Array, points: Array) -> Array:
        """The descriptors at given points (n, 2), at an angle of 0."""
        return local.embed(local.sample_upright(images.bgr(image), points))

    def _steered(self, image: Array, runner_up: float) -> Features:
        if min(image.shape[:2]) < NARROWEST:
            return NO_FEATURES
        image = images.bgr(image)
        poses, raw = local.sample(image, local.detect(image), runner_up)
        return self._located(poses[:, :2].copy(), poses[:, 2].copy(), local.embed(raw))

    def _located(self, points: Array, angles: Array, descriptors: Array) -> Features:
        wavelengths = np.full(len(points), local.SPACING, np.float32)
        sources = np.full(len(points), self.number, np.uint8)
        return Features(points, wavelengths, angles, descriptors, sources)


V1 = Source()


def octaves(image: Array, longest_side: float, source: Source = V1) -> Iterator[Features]:
    """The features of an image that is brought to this size, an octave at a time, coarse first."""
    zoom = min(longest_side, source.longest_side) / max(image.shape[:2])
    pyramid = [images.zoomed(image, zoom)]
    while len(pyramid) < OCTAVES and min(pyramid[-1].shape[:2]) >= 2 * NARROWEST:
        pyramid.append(images.halved(pyramid[-1]))
    for octave, level in reversed(list(enumerate(pyramid))):
        yield source.keypoints(level).scaled(2**octave / zoom)


def working_side(image: Array) -> int:
    return int(np.clip(max(image.shape[:2]), LEAST_SIDE, LONGEST_SIDE))


def extract_features(image: Array, sources: Sequence[Source] = (V1,)) -> Features:
    """Every octave of a whole frame."""
    side = working_side(image)
    return Features.joined([each for source in sources for each in octaves(image, side, source)])
