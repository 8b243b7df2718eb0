"""Signs that pixels are an object and not the room: they have changed, or they stand out in depth.

A map is float32 (rows, columns) over the whole frame: 1 for the foreground, -1 for the room, and 0
where nothing is known.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from active_vision import images
from active_vision.images import Array

THUMBNAIL = (128, 96)
UNCHANGED = 12  # grey levels
# The share of pixels that differ between two states of one room: with less nothing has happened,
# and with more the camera has moved.
CHANGE = (0.004, 0.55)
REMEMBERED = 12  # states


class Background:
    """The last few states of the room before a still camera. It knows nothing of any lesson."""

    def __init__(self) -> None:
        self._states: deque[Array] = deque(maxlen=REMEMBERED)

    def see(self, image: Array) -> None:
        """Take in a frame. About five a second serve."""
        now = thumbnail(image)
        if not self._states or differs(now, self._states[-1]).mean() > CHANGE[0]:
            self._states.append(now)

    def changes(self, image: Array) -> Array | None:
        """The map of what has just moved or appeared in a frame; None if nothing has."""
        return changes(thumbnail(image), list(self._states))


def thumbnail(image: Array) -> Array:
    return cv2.blur(images.bgr(images.resized(image, *THUMBNAIL)), (3, 3))


def differs(first: Array, second: Array) -> Array:
    """Which pixels of two thumbnails do."""
    return np.asarray(np.maximum.reduce(cv2.split(cv2.absdiff(first, second))) >= UNCHANGED)


def changes(now: Array, others: Iterable[Array]) -> Array | None:
    """The map of how many other thumbnails of the same room each pixel differs from."""
    masks = (differs(now, each) for each in others)
    telling = [mask for mask in masks if CHANGE[0] < mask.mean() < CHANGE[1]]
    return 2 * np.mean(telling, axis=0, dtype=np.float32) - 1 if telling else None
