"""What the base does to the gaze, and in which direction an object was last seen."""

from __future__ import annotations

import contextlib

import numpy as np

from active_vision.attention.viewpoint import Viewpoint
from active_vision.images import Array
from active_vision.msg import Object
from active_vision.ros.conversion import as_box
from active_vision.ros.fixation.joints import Joints
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.frames import Frame
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import seconds
from active_vision.ros.transforms import Transforms


class Bearings:
    """Directions are in the scene's frame of `attention.viewpoint`, which turns with the base."""

    def __init__(self, node: VisionNode[FixationSettings], joints: Joints | None) -> None:
        self._node, self._joints, target = node, joints, node.settings.target_frame
        self._transforms = Transforms(node, target) if target else None
        self._base: Array | None = None  # its last rotation in the fixed frame

    def base_turn(self, frame: Frame, view: Viewpoint) -> Array | None:
        """The rotation that takes directions from before the base's last turn to after it.

        With no head, the odometer has taken that in already.
        """
        if not (self._joints and (tf := self._transforms)):
            return None
        try:
            camera = tf.lookup(tf.fixed, frame.header.frame_id)[:3, :3]
        except ValueError as error:
            self._node.complain(f"the search cannot follow the base: {error}")
            return None
        before, self._base = self._base, camera @ view.rotation.T
        return None if before is None else np.asarray(self._base.T @ before)

    def last_seen(self, seen: Object, frame: Frame, view: Viewpoint) -> Array:
        """By its position or, failing that, by its box and the way that the head then faced."""
        with contextlib.suppress(ValueError):
            if self._transforms and seen.has_position:
                to_camera = self._transforms.lookup(frame.header.frame_id, seen.position_frame)
                ray = to_camera[:3] @ [seen.position.x, seen.position.y, seen.position.z, 1]
                return np.asarray(view.rotation @ ray / np.linalg.norm(ray))
        rotation = view.rotation
        if self._joints and not seen.visible:
            rotation = self._node.settings.rotation(self._joints.at(seconds(seen.last_seen)))
        return np.asarray(rotation @ view.rays(as_box(seen.box).scaled(frame.scale).centre))
