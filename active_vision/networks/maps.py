"""A network's early feature maps as local descriptors."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from active_vision import constants, images
from active_vision.cortex import Features, local
from active_vision.cortex.features import MAPS, NARROWEST, NO_FEATURES, Source
from active_vision.cortex.projection import normalised
from active_vision.images import Array

STRIDE = 8  # pixels between cells, the first of which is centred on the first pixel
FINE = 24  # of the channels. The rest are from twice the stride.


class Maps(Source):
    """`run` is the `maps` graph of `networks.mobilenet`. `fitting/maps.py` fits the projection.

    They do not turn with the image, so a rolled object is left to V1's until it is aligned.
    """

    number = MAPS
    longest_side = 480  # a little more than half the time of 640, and it finds as much
    taught = 40  # cells overlap widely, and more of them only match clutter

    def __init__(self, run: Callable[[Array], Array], fingerprint: str) -> None:
        self._run = run
        self.fingerprint = f"{fingerprint}-{constants.checksum('maps'):08x}"

    def keypoints(self, image: Array) -> Features:
        """The cells of one colour of a chessboard."""
        return self._features(image, every=2)

    def to_teach(self, image: Array) -> Features:
        return self._features(image)

    def upright(self, image: Array, points: Array) -> Array:
        fitted = constants.load("maps")
        return normalised(self.raw(image, points) @ fitted["axes"], fitted["origin"])

    def raw(self, image: Array, points: Array) -> Array:
        """At the cells of `points` (n, 2): both maps at unit length, and the mean colour."""
        image = images.bgr(image)
        below, right = (-side % (2 * STRIDE) for side in image.shape[:2])
        padded = cv2.copyMakeBorder(image, 0, below, 0, right, cv2.BORDER_REPLICATE)
        x, y = (points // STRIDE).astype(int).T
        cells = self._run(padded[None])[0, y, x]
        for part in (cells[:, :FINE], cells[:, FINE:]):
            part /= np.sqrt(np.einsum("ij,ij->i", part, part) + 1e-6)[:, None]
        quarter = cv2.blur(images.halved(images.halved(padded)), (2, 2))
        return np.hstack([cells, local.opponents(quarter[2 * y, 2 * x].astype(np.float32))])

    def _features(self, image: Array, every: int = 1) -> Features:
        if min(image.shape[:2]) < NARROWEST:
            return NO_FEATURES
        y, x = np.mgrid[: image.shape[0] : STRIDE, : image.shape[1] : STRIDE].reshape(2, -1)
        points = np.column_stack([x, y])[(x + y) % (every * STRIDE) == 0].astype(np.float32) + 0.5
        return self._located(points, np.zeros(len(points), np.float32), self.upright(image, points))
