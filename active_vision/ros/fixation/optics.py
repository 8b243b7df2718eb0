"""The camera's calibration, from `camera_info`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo

from active_vision.attention.viewpoint import pinhole
from active_vision.images import Array
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import AdaptiveQosSubscription

SHORTEST_FOCUS, LONGEST_FOCUS = 0.01, 1e4  # frame sides; past these a calibration is nonsense


class Optics:
    """Keeps the camera matrix in shares of the frame's sides, which survive any resizing."""

    def __init__(self, node: VisionNode[Any], topic: str = "camera_info") -> None:
        self._lens: Array | None = None
        AdaptiveQosSubscription(node, CameraInfo, topic, self._on_info)

    @property
    def calibrated(self) -> bool:
        return self._lens is not None

    def camera_matrix(self, shape: Sequence[int]) -> Array:
        """The matrix (3, 3) from rays to pixels of such a frame; a usual one if uncalibrated."""
        if self._lens is None:
            return pinhole(shape)
        return np.diag([shape[1], shape[0], 1]) @ self._lens

    def _on_info(self, info: CameraInfo) -> None:
        fx, _, cx, _, fy, cy = info.k[:6]
        width, height = info.roi.width or info.width, info.roi.height or info.height
        camera_matrix = np.array(
            [[fx, 0, cx - info.roi.x_offset], [0, fy, cy - info.roi.y_offset], [0, 0, 1]]
        )
        side = max(width, height)
        bounded = (np.abs(camera_matrix) < LONGEST_FOCUS * side).all()
        usable = bounded and min(width, height) > 0 and min(fx, fy) > SHORTEST_FOCUS * side
        self._lens = camera_matrix / [[width], [height], [1]] if usable else None
