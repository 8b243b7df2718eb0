"""Taking messages at the pace and reliability that suit them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.task import Future
from std_msgs.msg import String

from active_vision.ros.node import LATCHED, VisionNode


class AdaptiveQosSubscription:
    """A subscription to the newest message, whose reliability follows the publishers'.

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses
    large frames that a reliable publisher would have sent again.
    """

    def __init__(
        self, node: VisionNode[Any], kind: type, topic: str, callback: Callable[[Any], None]
    ) -> None:
        self._node, self._kind, self._topic, self._callback = node, kind, topic, callback
        self._subscribe(ReliabilityPolicy.BEST_EFFORT)  # matches every publisher
        node.regularly(self._follow)

    def _subscribe(self, reliability: ReliabilityPolicy) -> None:
        self._subscription = self._node.create_subscription(
            self._kind, self._topic, self._callback, QoSProfile(depth=1, reliability=reliability)
        )

    def _follow(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        offered = {publisher.qos_profile.reliability for publisher in publishers}
        reliable = offered == {ReliabilityPolicy.RELIABLE}
        wanted = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        if offered and wanted != self._subscription.qos_profile.reliability:
            self._node.destroy_subscription(self._subscription)
            self._subscribe(wanted)


class PeerProblem:
    """What another of our nodes has announced: why it has nothing for this one."""

    def __init__(self, node: VisionNode[Any], peer: str) -> None:
        self._node, self._peer, self._text = node, peer, ""
        self._topic = node.resolve_topic_name(f"{peer}/problem")
        node.create_subscription(String, f"{peer}/problem", self._on_problem, LATCHED)

    def __call__(self) -> str:
        """Empty if it has no problem, or has gone."""
        present = self._text and self._node.count_publishers(self._topic)
        return f"{self._peer} says: {self._text}" if present else ""

    def _on_problem(self, message: String) -> None:
        self._text = message.data


def seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def audience(node: VisionNode[Any], topic: str, *, answered_on: str) -> bool:
    """Whether a topic has a subscriber besides the nodes that only answer it on another."""
    subscribers = node.count_subscribers(node.resolve_topic_name(topic))
    return bool(subscribers > node.count_publishers(node.resolve_topic_name(answered_on)))


class Event:
    """Wakes the coroutines that wait for news, and at every tick so that they can give up."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._next = Future()
        node.regularly(self.notify)

    async def wait(self) -> None:
        await self._next

    def notify(self) -> None:
        waited_for, self._next = self._next, Future()
        waited_for.set_result(None)


class RateLimiter:
    """Lets through at most `rate` events a second, on average."""

    def __init__(self, rate: float) -> None:
        self._period = 1 / rate
        self._next = -math.inf

    def due(self) -> bool:
        """Whether to act now. True counts as an event."""
        now = time.monotonic()
        if now < self._next:
            return False
        self._next = max(self._next, now - self._period / 2) + self._period
        return True
