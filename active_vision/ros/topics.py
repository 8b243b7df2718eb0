"""Taking messages at the pace and reliability that suit them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.task import Future
from std_msgs.msg import String

from active_vision.ros.node import LATCHED, VisionNode

NEWEST = QoSProfile(depth=1)
BEST_EFFORT = QoSProfile(
    depth=1, reliability=ReliabilityPolicy.BEST_EFFORT
)  # matches any publisher
PARTICIPANT = slice(12)  # of an endpoint's identifier


class Tap:
    """A subscription that exists only while the node is active, and it is `wanted`."""

    def __init__(
        self,
        node: VisionNode[Any],
        kind: type,
        topic: str,
        callback: Callable[[Any], object],
        wanted: Callable[[], object] = lambda: True,
        qos: QoSProfile = NEWEST,
    ) -> None:
        self._node, self._kind, self._topic, self._callback = node, kind, topic, callback
        self._wanted, self._qos = wanted, qos
        self._subscription: Any = None
        node.regularly(self._follow)

    def _follow(self) -> None:
        qos = self._suitable() if self._node.active and self._wanted() else None
        if self._subscription and qos is not self._subscription.qos_profile:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
        if qos and not self._subscription:
            subscribe = self._node.create_subscription
            self._subscription = subscribe(self._kind, self._topic, self._callback, qos)

    def _suitable(self) -> QoSProfile:
        return self._qos


class AdaptiveQosSubscription(Tap):
    """To the newest message, with a reliability that follows the publishers'.

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses
    large frames that a reliable publisher would have sent again.
    """

    def _suitable(self) -> QoSProfile:
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        if offered := {publisher.qos_profile.reliability for publisher in publishers}:
            return NEWEST if offered == {ReliabilityPolicy.RELIABLE} else BEST_EFFORT
        return self._subscription.qos_profile if self._subscription else BEST_EFFORT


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
    subscribers = owners(node.get_subscriptions_info_by_topic(node.resolve_topic_name(topic)))
    answering = node.get_publishers_info_by_topic(node.resolve_topic_name(answered_on))
    return bool(subscribers - owners(answering))


def owners(endpoints: list[Any]) -> Counter[tuple[int, ...]]:
    """How many of them each process has."""
    return Counter(tuple(endpoint.endpoint_gid[PARTICIPANT]) for endpoint in endpoints)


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
