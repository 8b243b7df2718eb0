"""The only place that moves the head, and the rules for when it must not."""

from __future__ import annotations

import time

import numpy as np
from rclpy.duration import Duration
from std_msgs.msg import Bool
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from active_vision.attention.head import LONGEST_STEP, SHORTEST_STEP
from active_vision.clock import RateLimiter
from active_vision.images import Array
from active_vision.ros.fixation.joints import Joints
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import LATCHED

ARRIVED = 0.01  # radians
GRACE = 1.0  # seconds past twice its due time, after which a saccade is given up


class HeadController:
    """Leads the head to a goal by short steps, each from a fresh joint state."""

    def __init__(self, node: VisionNode[FixationSettings]) -> None:
        self._node = node
        self._allowed = self._teaching = False
        self._goal: Array | None = None
        self._deadline = 0.0
        self._limiter = RateLimiter(lambda: 1 / SHORTEST_STEP)
        self._commands = node.create_publisher(JointTrajectory, "joint_trajectory", 1)
        self.joints = Joints(node, self._advance)
        node.create_subscription(Bool, "teaching", self._on_teaching, LATCHED)
        node.regularly(self._advance)

    @property
    def turning(self) -> bool:
        return self._goal is not None

    @property
    def hindrance(self) -> str:
        """Why the head must hold still; empty if it may move."""
        if not self._allowed:
            return "it is not enabled"
        if self._teaching:
            return "an object is being taught"
        return self.joints.problem

    def allow(self, allowed: bool) -> None:
        """Permit or forbid movement. Either way, the saccade in progress ends."""
        self.stop()
        self._allowed = allowed

    def turn_to(self, direction: Array) -> None:
        """Begin a saccade, unless there is a hindrance."""
        if not self.hindrance and (position := self.joints.position) is not None:
            self._goal = self._node.settings.aim(direction)
            due = np.abs(self._goal - position).max() / self._node.settings.max_speed
            self._deadline = time.monotonic() + 2 * due + GRACE
            self._command(*self._node.settings.step(position, self._goal))

    def stop(self) -> None:
        """Hold the present position. If that is unknown, the last step runs out by itself."""
        if self.turning and (position := self.joints.position) is not None:
            self._command(position, LONGEST_STEP)
        self._goal = None

    def _on_teaching(self, message: Bool) -> None:
        self._teaching = message.data
        self._advance()

    def _advance(self) -> None:
        position, goal = self.joints.position, self._goal
        if goal is None:
            return
        if position is None or self.hindrance or time.monotonic() > self._deadline:
            self.stop()
        elif np.abs(goal - position).max() < ARRIVED:
            self._goal = None
        elif self._limiter.due():
            self._command(*self._node.settings.step(position, goal))

    def _command(self, waypoint: Array, seconds: float) -> None:
        """Positions alone, which a controller joins at constant speed; stamp 0 means now."""
        point = JointTrajectoryPoint(
            positions=waypoint.tolist(), time_from_start=Duration(seconds=float(seconds)).to_msg()
        )
        self._commands.publish(JointTrajectory(joint_names=self.joints.names, points=[point]))
