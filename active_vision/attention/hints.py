"""What is known of an object's place besides the picture, as maps for the segmenter."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from active_vision.geometry import Box
from active_vision.images import Array

SPOT = 0.05  # the radius of a click, in shares of a window's sides


class Hints(NamedTuple):
    """Any of a clicked pixel, a user's box, and a map from `attention.foreground`."""

    point: tuple[float, float] | None = None
    box: Box | None = None
    foreground: Array | None = None

    def maps(self, window: Box, shape: tuple[int, ...], side: int) -> Array:
        """(side, side, 3) maps over a window of an image of this shape; 0 is for unknown."""
        steps = (np.arange(side, dtype=np.float32) + 0.5) / side
        x, y = np.meshgrid(window.x + window.width * steps, window.y + window.height * steps)
        maps = np.zeros((side, side, 3), np.float32)
        if self.point:
            dx, dy = (x - self.point[0]) / window.width, (y - self.point[1]) / window.height
            maps[..., 0] = 3 * SPOT / np.sqrt(SPOT**2 + dx**2 + dy**2)
        if self.box:
            dx, dy = abs(x - self.box.centre[0]), abs(y - self.box.centre[1])
            maps[..., 1] = np.where((dx < self.box.width / 2) & (dy < self.box.height / 2), 1, -1)
        if self.foreground is not None:
            rows, columns = self.foreground.shape
            at = x * (columns / shape[1]) - 0.5, y * (rows / shape[0]) - 0.5
            maps[..., 2] = cv2.remap(self.foreground, *at, cv2.INTER_LINEAR)
        return maps
