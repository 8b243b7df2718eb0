"""tf2, as (4, 4) matrices. It is imported only if it is asked for."""

from __future__ import annotations

import importlib
import importlib.util
import re
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time

from active_vision.images import Array
from active_vision.ros.node import VisionNode

INSTALLED = importlib.util.find_spec("tf2_ros") is not None
FIXED = ("earth", "map", "odom", "world")  # the names of frames that do not move with a robot
LATEST = Time()


class Transforms:
    """Listens while the node is active."""

    def __init__(self, node: VisionNode[Any], target: str) -> None:
        if not INSTALLED:
            raise OSError("target_frame needs tf2_ros: install it, or leave target_frame empty")
        self.target, self._node = target.lstrip("/"), node
        self._tf2 = importlib.import_module("tf2_ros")
        self._buffer, self._listener = self._tf2.Buffer(), None
        node.regularly(self._listen)

    @property
    def fixed(self) -> str:
        """The frame that places are kept in: the target, or its root if it may move."""
        frame = self.target
        if frame.rpartition("/")[2] not in FIXED:
            tree = self._buffer.all_frames_as_string()
            parents = dict(re.findall(r"Frame (.+) exists with parent (.+)\.", tree))
            while frame in parents:
                frame = parents.pop(frame)
        return frame

    def lookup(self, target: str, source: str, stamp: Time = LATEST) -> Array:
        """From one frame to another at a time, or a ValueError that says why there is none."""
        from rclpy.time import Time as RosTime
        from scipy.spatial.transform import Rotation

        try:
            found = self._buffer.lookup_transform(
                target, source.lstrip("/"), RosTime.from_msg(stamp)
            )
        except self._tf2.TransformException as error:
            raise ValueError(f"no transform from {source!r} to {target!r}: {error}") from None
        shift, turn, matrix = found.transform.translation, found.transform.rotation, np.eye(4)
        matrix[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
        matrix[:3, 3] = shift.x, shift.y, shift.z
        return matrix

    def _listen(self) -> None:
        if not self._node.active:
            self._listener = self._listener and self._listener.unregister()
        elif not self._listener:
            self._listener = self._tf2.TransformListener(self._buffer, self._node)
