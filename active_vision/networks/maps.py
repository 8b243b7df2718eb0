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
ROLLS = (
    0,
    20,
    -20,
)  # degrees, taught at successive sizes, since the maps do not turn with an image


class Maps(Source):
    """`run` is the `maps` graph of `networks.mobilenet`. `fitting/maps.py` fits the projection."""

    number = MAPS

    def __init__(self, run: Callable[[Array], Array], fingerprint: str) -> None:
        self._run = run
        self.fingerprint = f"{fingerprint}-{constants.checksum('maps'):08x}"

    def keypoints(self, image: Array) -> Features:
        """The cells of one colour of a chessboard."""
        return self._features(image, every=2)

    def to_teach(self, image: Array, turn: int) -> Features:
        degrees, size = ROLLS[turn % len(ROLLS)], image.shape[1::-1]
        warp = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 1)
        found = self._features(cv2.warpAffine(image, warp, size, borderMode=cv2.BORDER_REPLICATE))
        points = ((found.points - warp[:, 2]) @ warp[:, :2]).astype(np.float32)
        angles = found.angles + np.float32(np.radians(degrees))
        rolled = Features(points, found.wavelengths, angles, found.descriptors, found.sources)
        return rolled[((points >= 0) & (points < size)).all(axis=1)]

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
