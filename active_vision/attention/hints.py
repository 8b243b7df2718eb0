"""What is known of an object's place besides the picture, as maps for the segmenter."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import images
from active_vision.geometry import Box
from active_vision.images import Array

SKETCH = (80, 60)  # the size of the maps, and of the frames that are remembered
UNCHANGED = 8  # grey levels
SAME_ROOM = (0.35, 0.98)  # share of unchanged pixels: with more, the object is the same too
COMPARED = 3  # the earlier frames that are most alike
SPOT = 0.05  # the radius of a click, in shares of a window's sides

_UNKNOWN = np.zeros(SKETCH[::-1])


class Hints(NamedTuple):
    """A clicked pixel, and the `changes` since lessons of other objects and of the same one."""

    point: tuple[float, float] | None = None
    since_others: Array = _UNKNOWN
    since_itself: Array = _UNKNOWN

    def maps(self, window: Box, shape: tuple[int, ...]) -> Array:
        """(60, 80, 3) maps of the three, over a window of an image of this shape."""
        x, y = (
            start + length * (np.arange(count) + 0.5) / count
            for start, length, count in zip(window[:2], window[2:], SKETCH, strict=True)
        )
        grid = np.meshgrid(x * SKETCH[0] / shape[1] - 0.5, y * SKETCH[1] / shape[0] - 0.5)
        known = np.dstack([_UNKNOWN, self.since_others, self.since_itself]).astype(np.float32)
        maps = cv2.remap(known, *(axis.astype(np.float32) for axis in grid), cv2.INTER_NEAREST)
        if self.point:
            dx, dy = (x - self.point[0]) / window.width, (y - self.point[1]) / window.height
            maps[..., 0] = 3 * SPOT / np.sqrt(SPOT**2 + dx**2 + dy[:, None] ** 2)
        return maps


def sketch(image: Array) -> Array:
    """What is remembered of a frame."""
    return cv2.blur(images.bgr(images.resized(image, *SKETCH)), (3, 3))


def changes(now: Array, earlier: Iterable[Array]) -> Array:
    """1 where a sketch is new and -1 where it is as before; 0 if none shows the same room."""
    same = (np.maximum.reduce(cv2.split(cv2.absdiff(now, each))) < UNCHANGED for each in earlier)
    rooms = [pixels for pixels in same if SAME_ROOM[0] < pixels.mean() < SAME_ROOM[1]]
    rooms.sort(key=np.count_nonzero)
    return np.where(np.any(rooms[-COMPARED:], axis=0), -1, 1) if rooms else _UNKNOWN
