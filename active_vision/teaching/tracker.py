"""Keeping a box on an object that is moved and turned before a camera, which may move too.

Correlation with the last sighting says where the object may have gone. A keyframe's template is
then aligned there. Templates never change, so errors do not add up from frame to frame.
"""

from __future__ import annotations

import itertools
import math
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import images
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array
from active_vision.matching import verification
from active_vision.memory.classes import ViewModel

LOOK = 16  # pixels: the size that the object is correlated at
REACH, MOST_REACH = 1.2, 5  # times its size, that it may have moved: in a frame, and while unseen
LEAST_AGREEMENT = 0.38  # of an alignment that counts as a sighting
LEAST_INSIDE = 0.7  # the share of the object's box that is in the frame


class Sighting(NamedTuple):
    box: Box
    outline: Array  # (n, 2) pixels
    agreement: float  # with the keyframe that fits best, up to 1
    roll: float  # radians, from that keyframe


class Tracker:
    """Follows one object by its keyframes. Warps are those of `matching.verification`."""

    def __init__(self, image: Array, keyframe: ViewModel, warp: Array) -> None:
        self.keyframes: list[ViewModel] = []
        self.misses = 0  # frames in a row without a sighting
        self._turns = itertools.count()
        self.add(image, keyframe, warp)

    def add(self, image: Array, keyframe: ViewModel, warp: Array) -> None:
        """Take another keyframe, which `warp` places in the newest image."""
        self.keyframes.append(keyframe)
        self._note(image, len(self.keyframes) - 1, warp)

    def follow(self, image: Array, least_correlation: float = math.inf) -> Sighting | None:
        """The object in the next frame, or None if it is not surely there.

        Even then `box` moves to where the last sighting correlates by `least_correlation`, which
        bridges a blur but may drift.
        """
        self.misses += 1
        moved, (shift, correlation) = self._warp.copy(), self._shift(image)
        moved[:, 2] += shift
        there = verification.upright(self.keyframes[self._view].box(moved))
        others = {0, next(self._turns) % len(self.keyframes)}  # each has its turn
        guesses = [(self._view, moved), (self._view, self._warp), *((k, there) for k in others)]
        fit = verification.align(image, self.keyframes, guesses, grey=image.ndim == 2)
        keyframe = self.keyframes[fit.view]
        whole = keyframe.box(fit.warp)
        box = whole.intersection(Box.whole(image.shape))
        in_view = box.area >= LEAST_INSIDE * whole.area and min(box[2:]) >= SMALLEST_SIDE
        if fit.agreement < LEAST_AGREEMENT or not in_view:
            if correlation >= least_correlation:
                self._note(image, self._view, moved)
            return None
        self._note(image, fit.view, fit.warp)
        outline = cv2.transform(keyframe.hull[None], fit.warp)[0]
        return Sighting(box, outline, fit.agreement, math.atan2(*fit.warp[::-1, 0]))

    def _note(self, image: Array, view: int, warp: Array) -> None:
        self._view, self._warp, self.box = view, warp, self.keyframes[view].box(warp)
        self._look, self.misses = self._around(image, 0), 0

    def _shift(self, image: Array) -> tuple[Array, float]:
        """How far the last sighting has moved. The longer ago it was, the wider the search."""
        reach = round(min(REACH * self.misses**0.5, MOST_REACH) * LOOK)
        scores = cv2.matchTemplate(self._around(image, reach), self._look, cv2.TM_CCOEFF_NORMED)
        _, best, _, at = cv2.minMaxLoc(scores)
        return np.subtract(at, reach) * self.box.size / LOOK, best

    def _around(self, image: Array, margin: int) -> Array:
        step = self.box.size / LOOK
        warp = np.column_stack([step * np.eye(2), np.subtract(self.box[:2], margin * step)])
        width, height = (max(round(side / step), 2) + 2 * margin for side in self.box[2:])
        return images.bgr(images.warped(image, warp, width, height))
