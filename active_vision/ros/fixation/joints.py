"""Where the head is, according to `joint_states`."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState

from active_vision.images import Array
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Tap, seconds

JITTER = 0.005  # radians that a joint at rest may seem to move
FARTHEST = math.pi + 0.05  # radians from zero: the widest limit, and some overshoot
WRAP = 1.8 * math.pi  # radians between two states that only a wrapped angle can jump
REMEMBERED = 10_000  # positions, while the head moves
LONGEST_DELAY = 2.0  # seconds; a frame stamped still earlier is on another clock


class Joints:
    """Follows the pan and tilt joints, which may be reported apart and among others."""

    def __init__(self, node: VisionNode[FixationSettings], listener: Callable[[], None]) -> None:
        self.names = [node.settings.pan_joint, node.settings.tilt_joint]
        self._node, self._listener = node, listener
        self._position, self._rest = np.zeros(2), np.zeros(2)
        self._received = np.full(2, -math.inf)
        self._refusals = ["", ""]  # why each joint's last angle was of no use
        self._wrapped = ""  # the joint that has wrapped around; its turns can no longer be counted
        self._moved = self._moved_stamp = -math.inf
        self._past: deque[tuple[float, Array]] = deque(maxlen=REMEMBERED)  # when it reached each
        Tap(node, JointState, "joint_states", self._on_state, qos=qos_profile_sensor_data)

    @property
    def position(self) -> Array | None:
        """Pan and tilt in radians, or None if there is a `problem`."""
        return None if self.problem else self._position.copy()

    @property
    def problem(self) -> str:
        """Why the position is unknown; empty if it is known."""
        if self._wrapped:
            return f"{self._wrapped} wrapped around: set its limits short of that, and restart"
        if refusal := max(self._refusals):
            return refusal
        if time.monotonic() - self._received.min() > self._node.settings.joint_timeout:
            return f"joint_states has no fresh position for {' and '.join(self.names)}"
        return ""

    def at(self, stamp: float) -> Array:
        """The position at a time in the past."""
        return next((then for when, then in reversed(self._past) if when <= stamp), np.zeros(2))

    def rested_for(self, stamp: Time) -> bool:
        """Whether a frame with this stamp, arriving now, was taken once the head had settled."""
        settle_time = self._node.settings.settle_time
        after = seconds(stamp) - self._moved_stamp
        early = self._moved_stamp and -LONGEST_DELAY < after < settle_time  # 0: no stamps
        return time.monotonic() - self._moved >= settle_time and not early

    def _on_state(self, state: JointState) -> None:
        stamp = seconds(state.header.stamp)
        age = self._node.get_clock().now().nanoseconds / 1e9 - stamp
        if stamp and age > self._node.settings.joint_timeout:
            self._node.complain(f"ignored joint states that are stamped {age:.1f} s ago")
            return
        for name, angle in zip(state.name, state.position, strict=False):
            if name in self.names:
                self._take(self.names.index(name), angle)
        if np.abs(self._position - self._rest).max() > JITTER:
            self._rest = self._position.copy()
            self._moved, self._moved_stamp = time.monotonic(), stamp
            self._past.append((stamp, self._rest))
        self._listener()

    def _take(self, joint: int, angle: float) -> None:
        """Past half a turn, an angle does not tell which way round leads back to the limits."""
        name = self.names[joint]
        if not abs(angle) <= FARTHEST:
            self._refusals[joint] = f"{name} is at {angle:.3g} rad; it must report from -pi to pi"
            return
        if abs(angle - self._position[joint]) > WRAP:
            self._wrapped = name
        self._position[joint], self._received[joint] = angle, time.monotonic()
        self._refusals[joint] = ""
