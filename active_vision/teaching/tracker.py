"""Keeping a box on an object that is moved and turned before the camera.

The last look of the object says where it went. The colours of the first look say how far it
extends as it turns, and whether it is still there: they are never updated, so they cannot drift.
"""

from __future__ import annotations

import cv2
import numpy as np

from active_vision import images
from active_vision.attention.silhouette import has_plain_margin, silhouette
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array

LOOK = 32  # pixels a side of the template
REACH = 2  # the search covers this many times the box
ZOOMS = (1.0, 0.95, 1.05)
LEAST_MATCH = 0.6  # correlation with the last look
LEAST_OUTLINED_MATCH = 0.3  # where colour vouches for the object as well
LEAST_SHARE = 0.5  # of the first look's share of object-coloured pixels
MOST_GROWTH = 2.5  # in size, either way
LEVELS = 8  # of each colour channel


class Tracker:
    """Follows the object that is in `box` in a first BGR or grey image."""

    def __init__(self, image: Array, box: Box) -> None:
        figure = silhouette(image, box)
        self._shape, self._colours = image.shape, _own_colours(image, box, figure)
        extent = self._extent(image, box)
        # Whether colour alone gives the object's box, which is then tighter than a user's.
        agreed = extent.overlap(Box(*cv2.boundingRect(figure))) > 0.7
        usable = min(extent[2:]) >= SMALLEST_SIDE
        self._outlined = agreed or (usable and has_plain_margin(image, box, extent))
        self.box = self._first = extent if self._outlined else box
        self._look = _sample(image, self.box, LOOK)
        self._share = self._coloured(image, self.box).mean()

    def follow(self, image: Array) -> Box | None:
        """The object's box in the next frame, or None if it is not surely there."""
        if image.shape != self._shape:
            return None
        guesses = [self.box.grown(zoom) for zoom in ZOOMS]
        if self._outlined and min((extent := self._extent(image, self.box))[2:]) >= SMALLEST_SIDE:
            guesses.append(extent)  # a turn changes the shape
        match, moved = max(self._search(image, guess) for guess in guesses)
        box = moved.intersection(Box.whole(image.shape))
        if box.area < 0.8 * moved.area:
            return None
        outlined = self._outlined and (extent := self._extent(image, box)).overlap(box) > 0.6
        if match < (LEAST_OUTLINED_MATCH if outlined else LEAST_MATCH):
            return None
        box = extent if outlined else box
        if (
            min(box.width, box.height) < SMALLEST_SIDE
            or not 1 / MOST_GROWTH < box.size / self._first.size < MOST_GROWTH
            or self._coloured(image, box).mean() < LEAST_SHARE * self._share
        ):
            return None
        self.box, self._look = box, _sample(image, box, LOOK)
        return box

    def _search(self, image: Array, box: Box) -> tuple[float, Box]:
        """The best correlation with the last look near a box and at its size, and where it is."""
        around = _sample(image, box, LOOK, REACH)
        scores = cv2.matchTemplate(around, self._look, cv2.TM_CCOEFF_NORMED)
        _, match, _, corner = cv2.minMaxLoc(scores)
        x, y = box.centre + (np.divide(corner, LOOK) - (REACH - 1) / 2) * box[2:]
        return match, Box.around(x, y, box.width, box.height)

    def _coloured(self, image: Array, box: Box) -> Array:
        """A 0/1 mask of the pixels in a box that have the object's colours."""
        return cv2.medianBlur(self._colours[_bins(image[box.slices])], 5)

    def _extent(self, image: Array, box: Box) -> Box:
        """The box of the object's colours in and just around a box."""
        around = box.grown(1.4).intersection(Box.whole(image.shape))
        mask = self._coloured(image, around)
        solid = np.outer(mask.mean(axis=1) > 0.08, mask.mean(axis=0) > 0.08)
        x, y, width, height = cv2.boundingRect(solid.astype(np.uint8))
        return Box(around.x + x, around.y + y, width, height)


def _sample(image: Array, box: Box, side: int, reach: int = 1) -> Array:
    """`reach` times a box, which may leave the image, at `side` pixels for each side of the box."""
    size = box.width * reach, box.height * reach
    patch = cv2.getRectSubPix(image, size, (box.centre[0] - 0.5, box.centre[1] - 0.5))
    return cv2.GaussianBlur(images.resized(patch, side * reach, side * reach), (0, 0), 1)


def _own_colours(image: Array, box: Box, figure: Array) -> Array:
    """For each colour bin, 0 if it is commoner around the object than on it, and otherwise 1.

    A colour that was seen in neither may be on the object's far side.
    """
    bins, outside = _bins(image), np.ones(image.shape[:2], bool)
    outside[box.slices] = False
    on, off = (
        np.bincount(bins[mask], minlength=LEVELS**3) / max(mask.sum(), 1)
        for mask in (figure > 0, outside)
    )
    return np.asarray(on + 1e-4 > off, np.uint8)


def _bins(image: Array) -> Array:
    blue, green, red = cv2.split(images.bgr(image) // (256 // LEVELS))
    return np.asarray((blue.astype(np.uint16) * LEVELS + green) * LEVELS + red)
