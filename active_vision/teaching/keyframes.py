"""Choosing which views to learn while an object is turned before the camera."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

import cv2
import numpy as np

from active_vision import images
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.index import gaps
from active_vision.memory.redundancy import likeness
from active_vision.memory.view import Example
from active_vision.teaching.tracker import Tracker

MOST_KEPT = 24  # views
NOVEL = 0.15  # the least gap between a new view's likeness and every kept one's
SHARP = 0.6  # the least share of the best recent sharpness
FADING = 0.98  # of that best, with each frame: another side may be plainer
MOST_MISSES = 5  # frames in a row without the object, after which it is lost for good


class KeyframeSelector:
    """Follows the object in `box`, and keeps that view and each sharp one that adds something.

    `prepare(image, box)` is `Recognizer.prepare` with a label. It is called as views are kept, so
    that no frame is held on to and little is left to do at the end.
    """

    def __init__(self, image: Array, box: Box, prepare: Callable[[Array, Box], Example]) -> None:
        self.examples = [prepare(image, box)]  # oldest first
        self._prepare = prepare
        self._tracker = Tracker(image, box)
        self._likenesses = [likeness(image[box.slices])]
        self._sharpest = sharpness(image[box.slices])
        self._misses = 0

    @property
    def lost(self) -> bool:
        return self._misses >= MOST_MISSES

    def see(self, image: Array) -> None:
        """Take the next frame."""
        if self.lost or (box := self._tracker.follow(image)) is None:
            self._misses += 1
            return
        self._misses = 0
        picture = image[box.slices]
        sharp, look = sharpness(picture), likeness(picture)
        self._sharpest = max(sharp, FADING * self._sharpest)
        if (
            sharp >= SHARP * self._sharpest
            and gaps(np.array([*self._likenesses, look]))[-1] > NOVEL
        ):
            with contextlib.suppress(ValueError):  # a featureless side
                self._keep(self._prepare(image, box), look)

    def _keep(self, example: Example, look: Array) -> None:
        self.examples.append(example)
        self._likenesses.append(look)
        if len(self.examples) > MOST_KEPT:
            surplus = 1 + int(gaps(np.array(self._likenesses))[1:].argmin())  # never the first
            del self.examples[surplus], self._likenesses[surplus]


def sharpness(picture: Array) -> float:
    """Fine detail as a share of coarse, in the direction that has least. Contrast leaves it be."""
    fine = images.grey(images.resized(picture, 128, 128)).astype(np.float32)
    coarse = cv2.GaussianBlur(fine, (0, 0), 2)
    return min(
        float(np.diff(fine, axis=axis).var() / (np.diff(coarse, axis=axis).var() + 1e-3))
        for axis in (0, 1)
    )
