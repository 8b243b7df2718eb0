"""A pan-tilt head without hardware, which carries the simulated camera."""

from __future__ import annotations

import time
from collections.abc import Callable

import cv2
import numpy as np
from rclpy.duration import Duration
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from active_vision.images import Array
from active_vision.simulation import room
from active_vision.simulation.scene import FOCAL_LENGTH, FRAME_ID, HEIGHT, LENS, WIDTH

JOINTS = {"pan_joint": "pan", "tilt_joint": "tilt"}  # fixation_node's parameters for this head
EXPOSURE = 0.02  # seconds


class PanTilt:
    """Follows `joint_trajectory`, publishes its state and calibration; views go to `show`."""

    def __init__(
        self, node: Node, panorama: Array, show: Callable[[Array], object], rate: float
    ) -> None:
        self.reporting = True  # false: as if the joints' driver had died
        self._clock, self._panorama, self._show = node.get_clock(), panorama, show
        self._path = np.zeros((1, 3))  # rows of time, pan, tilt
        self._shown = np.full((2, 2), np.nan)
        self._states = node.create_publisher(JointState, "joint_states", 10)
        self._infos = node.create_publisher(CameraInfo, "camera_info", 1)
        node.create_subscription(JointTrajectory, "joint_trajectory", self._on_trajectory, 1)
        node.create_timer(1 / rate, self._tick)

    def position(self, ago: float = 0.0) -> Array:
        """Pan and tilt in radians."""
        times, *joints = self._path.T
        return np.array([np.interp(time.monotonic() - ago, times, joint) for joint in joints])

    def _on_trajectory(self, trajectory: JointTrajectory) -> None:
        if sorted(trajectory.joint_names) != sorted(JOINTS.values()):
            return
        now = time.monotonic()
        path = [[now, *self.position()]]
        for point in trajectory.points:
            if len(point.positions) != len(JOINTS):
                return
            angles = dict(zip(trajectory.joint_names, point.positions, strict=True))
            due = now + Duration.from_msg(point.time_from_start).nanoseconds / 1e9
            path.append([due, *(angles[name] for name in JOINTS.values())])
        self._path = np.array(path)

    def _tick(self) -> None:
        header = Header(stamp=self._clock.now().to_msg(), frame_id=FRAME_ID)
        exposed = np.array([self.position(EXPOSURE), position := self.position()])
        if self.reporting:
            names = list(JOINTS.values())
            self._states.publish(JointState(header=header, name=names, position=position.tolist()))
        camera_matrix = LENS.ravel().tolist()
        self._infos.publish(CameraInfo(header=header, width=WIDTH, height=HEIGHT, k=camera_matrix))
        if not np.array_equal(exposed, self._shown):
            self._shown = exposed
            smear = 1 + np.ptp(exposed, axis=0) * FOCAL_LENGTH
            sharp = room.look(self._panorama, room.viewpoint(*position))
            self._show(cv2.blur(sharp, tuple(smear.astype(int).tolist())))
