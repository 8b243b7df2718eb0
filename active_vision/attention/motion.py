"""How the camera turns, and which frames that has blurred, from the pictures alone."""

from __future__ import annotations

import math

import cv2
import numpy as np

from active_vision import images
from active_vision.attention.viewpoint import Viewpoint, bearings, facing
from active_vision.images import Array

THUMBNAIL = (160, 120)
LEAST_CORRELATION = 0.25  # below it two frames show different scenes
FASTEST_SHARP = 0.5  # frame sides a second
SHORTEST_INTERVAL = 1 / 30  # seconds; frames that arrive in a burst were not taken in one
LEAST_DETAIL = 0.4  # of a sharp frame, as a share of the recent best
DETAIL_HALF_LIFE = 0.15  # seconds, after which a plainer scene counts as sharp


class Odometer:
    """Follows the scene from frame to frame by phase correlation."""

    def __init__(self) -> None:
        self.rotation = np.eye(3)  # of the camera, since the first frame
        self.blurred = False  # the last frame moved too fast, or suddenly lost its detail
        self._window = cv2.createHanningWindow(THUMBNAIL, cv2.CV_32F)
        self._last = np.zeros_like(self._window)
        self._then = -math.inf
        self._detail = 0.0

    def track(self, image: Array, camera_matrix: Array, now: float) -> None:
        """Take in the next frame. `now` is in seconds."""
        small = images.grey(images.resized(image, *THUMBNAIL)).astype(np.float32)
        windowed = (small - small.mean()) * self._window
        shift, correlation = cv2.phaseCorrelate(windowed, self._last)
        moved = np.divide(shift, THUMBNAIL) if correlation > LEAST_CORRELATION else np.zeros(2)
        camera = Viewpoint(camera_matrix, image.shape)
        turn = bearings(camera.rays(camera_matrix[:2, 2] + moved * camera.size))
        self.rotation = self.rotation @ facing(*turn)

        interval = max(now - self._then, SHORTEST_INTERVAL)
        # Blur wipes out detail along the motion only, so the poorer axis counts.
        detail = min(float(np.square(np.diff(small, 2, axis)).mean()) for axis in (0, 1))
        self._detail = max(detail, self._detail * 0.5 ** (interval / DETAIL_HALF_LIFE))
        fast = math.hypot(*moved) > FASTEST_SHARP * interval
        self.blurred = fast or detail + 1 < LEAST_DETAIL * self._detail
        self._last, self._then = windowed, now
