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

MODELS = ("plumb_bob", "rational_polynomial")  # of distortion
SHORTEST_FOCUS, LONGEST_FOCUS = 0.01, 1e4  # frame sides; past these a calibration is nonsense


class Optics:
    """Keeps the camera matrix in shares of the frame's sides, which survive any resizing."""

    def __init__(self, node: VisionNode[Any], topic: str = "camera_info") -> None:
        self.distortion: Array | None = None  # of raw images, as OpenCV takes it
        self._raw: Array | None = None
        self._rectified: Array | None = None
        AdaptiveQosSubscription(node, CameraInfo, topic, self._on_info)

    @property
    def calibrated(self) -> bool:
        return self._raw is not None

    def camera_matrix(self, shape: Sequence[int], *, rectified: bool) -> Array:
        """The matrix (3, 3) from rays to pixels of such a frame; a usual one if uncalibrated."""
        lens = self._rectified if rectified and self._rectified is not None else self._raw
        return pinhole(shape) if lens is None else np.diag([shape[1], shape[0], 1]) @ lens

    def _on_info(self, info: CameraInfo) -> None:
        self._raw = _lens(info, np.reshape(info.k, (3, 3)))
        self._rectified = _lens(info, np.reshape(info.p, (3, 4)))
        known = info.distortion_model in MODELS and len(info.d) in (4, 5, 8)
        self.distortion = np.array(info.d) if known and np.isfinite(info.d).all() else None


def _lens(info: CameraInfo, matrix: Array) -> Array | None:
    (fx, _, cx), (_, fy, cy) = matrix[:2, :3]
    width, height = info.roi.width or info.width, info.roi.height or info.height
    lens = np.array([[fx, 0, cx - info.roi.x_offset], [0, fy, cy - info.roi.y_offset], [0, 0, 1]])
    side = max(width, height)
    bounded = (np.abs(lens) < LONGEST_FOCUS * side).all()
    usable = bounded and min(width, height) > 0 and min(fx, fy) > SHORTEST_FOCUS * side
    return lens / [[width], [height], [1]] if usable else None
