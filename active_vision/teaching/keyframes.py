"""Choosing which views to learn while an object is turned before the camera."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

import cv2
import numpy as np

from active_vision import images
from active_vision.attention.backdrop import off_backdrop
from active_vision.attention.segmenter import MARGIN
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array
from active_vision.matching.verification import upright
from active_vision.memory.index import gaps
from active_vision.memory.redundancy import likeness
from active_vision.memory.view import Example
from active_vision.teaching.description import boxed_model
from active_vision.teaching.tracker import Tracker

MOST_KEPT = 24  # views
# A new view's agreement with the earlier ones: with less it may be something else, or be partly
# hidden, and with more it adds nothing.
AGREEMENT = (0.5, 0.7)
ROLLED = 0.7  # radians: a view that is turned so far from the one that it agrees with is new too
SHARP = 0.6  # the least share of the best recent sharpness
FADING = 0.98  # of that best, with each frame: another side may be plainer
UNSEEN, MOST_MISSES = 5, 60  # frames in a row without the object: it is out of sight; it is lost


class KeyframeSelector:
    """Follows the object in `box`, and keeps that view and each sharp one that adds something.

    `prepare(image, box)` is `Recognizer.prepare` with a label. It is called as views are kept, so
    that no frame is held on to and little is left to do at the end.
    """

    def __init__(self, image: Array, box: Box, prepare: Callable[[Array, Box], Example]) -> None:
        self.examples = [prepare(image, box)]  # oldest first
        self._prepare, self._shape = prepare, image.shape
        box = _on_backdrop(image, box) or box
        self._tracker = Tracker(image, boxed_model(image, box), upright(box))
        self._likenesses = [likeness(image[box.slices])]
        self._sharpest = sharpness(image[box.slices])

    @property
    def in_sight(self) -> bool:
        return self._tracker.misses < UNSEEN

    @property
    def lost(self) -> bool:
        return self._tracker.misses >= MOST_MISSES

    def see(self, image: Array) -> None:
        """Take the next frame."""
        if self.lost or image.shape != self._shape:
            self._tracker.misses += 1
        elif seen := self._tracker.follow(image):
            sharp = sharpness(image[seen.box.slices])
            self._sharpest = max(sharp, FADING * self._sharpest)
            new = seen.agreement < AGREEMENT[1] or abs(seen.roll) > ROLLED
            if new and seen.agreement > AGREEMENT[0] and sharp >= SHARP * self._sharpest:
                with contextlib.suppress(ValueError):  # a featureless side
                    self._keep(image, seen.box, seen.outline)

    def _keep(self, image: Array, box: Box, outline: Array) -> None:
        exact = _on_backdrop(image, box)
        box = exact or box
        self.examples.append(self._prepare(image, box))
        self._likenesses.append(likeness(image[box.slices]))
        keyframe, keyframes = boxed_model(image, box), self._tracker.keyframes
        if not exact:  # each silhouette is a little too small, which would add up
            keyframe = keyframe._replace(hull=(outline - box.centre) / box.size)
        if len(self.examples) > MOST_KEPT:
            surplus = 1 + int(gaps(np.array(self._likenesses))[1:-1].argmin())  # never the first
            del self.examples[surplus], self._likenesses[surplus], keyframes[surplus]
        self._tracker.add(image, keyframe, upright(box))


def _on_backdrop(image: Array, box: Box) -> Box | None:
    """The object's exact box, if it stands free before a plain backdrop. A turn changes it."""
    window = box.grown(MARGIN + 0.2).intersection(Box.whole(image.shape))
    x, y, width, height = cv2.boundingRect(off_backdrop(image[window.slices]))
    free = x and y and x + width < window.width and y + height < window.height
    exact = Box(window.x + x, window.y + y, width, height)
    plausible = min(width, height) >= SMALLEST_SIDE and exact.overlap(box) > 0.3
    return exact if free and plausible else None


def sharpness(picture: Array) -> float:
    """Fine detail as a share of coarse, in the direction that has least. Contrast leaves it be."""
    fine = images.grey(images.resized(picture, 128, 128)).astype(np.float32)
    coarse = cv2.GaussianBlur(fine, (0, 0), 2)
    return min(
        float(np.diff(fine, axis=axis).var() / (np.diff(coarse, axis=axis).var() + 1e-3))
        for axis in (0, 1)
    )
