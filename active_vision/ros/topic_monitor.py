"""How well a node hears its frames, and why it hears none."""

from __future__ import annotations

import math
import statistics
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from builtin_interfaces.msg import Time

from active_vision.ros.health import Report
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import AdaptiveQosSubscription, PeerProblem, seconds

SILENCE = 3.0  # seconds without a frame, after which the node says so
PAUSE = 0.4  # seconds without a frame, after which the nodes downstream are told why


class TopicMonitor:
    """Follows a topic of frames. `take` is given each, and raises ValueError for a bad one.

    `source` names what should publish the topic.
    """

    def __init__(
        self,
        node: VisionNode[Any],
        kind: type,
        topic: str,
        take: Callable[[Any], None],
        source: str,
    ) -> None:
        self.refusal = ""  # why the last message was no good
        self._node, self._take, self._source = node, take, source
        self._topic, self._kind = node.resolve_topic_name(topic), kind.__name__
        self._started = self._heard = time.monotonic()
        self._frames: deque[tuple[float, Time]] = deque(maxlen=300)  # when done with, and stamp
        self._place = math.inf  # the last message's sequence number, or its stamp
        self._steps: deque[float] = deque(maxlen=30)  # between stamps
        self._dropped = 0
        self._warned = self._was_active = False
        self._upstream = PeerProblem(node, source) if source == "feature_node" else None
        AdaptiveQosSubscription(node, kind, topic, self._on_message)
        node.regularly(self._warn)
        node.health.reporters.append(self._report)

    def problem(self) -> str:
        """Why no good frames are coming; empty if they are."""
        quiet = time.monotonic() - self._heard
        if self.refusal and quiet <= SILENCE:
            return f"frames are refused: {self.refusal}"
        return self.cause() if quiet > PAUSE or not self._frames else ""

    def cause(self) -> str:
        """The likely reason that no frames come, and what to do."""
        if self._upstream and (problem := self._upstream()):
            return problem
        topic, node = self._topic, self._node
        types = {each.topic_type for each in node.get_publishers_info_by_topic(topic)}
        if any(name.endswith(f"/{self._kind}") for name in types):
            return (
                f"{topic} has a publisher, but nothing arrives: check that the camera is "
                "streaming, and that the publisher has the Fast DDS profile config/fastdds.xml"
            )
        if types:
            return f"{topic} carries {min(types)}, not {self._kind}: choose another topic"
        if node.count_publishers(f"{topic}/compressed"):
            return f"only {topic}/compressed is published: set the parameter compressed to true"
        alike = [
            name
            for name, kinds in node.get_topic_names_and_types()
            if kinds[0].endswith(f"/{self._kind}")
            and not name.endswith("/debug_image")
            and node.count_publishers(name)
        ]
        remedy = f"remap to one of {', '.join(alike[:5])}" if alike else "check its ROS_DOMAIN_ID"
        return f"nobody publishes {topic}: start {self._source}, or {remedy}"

    def _on_message(self, message: Any) -> None:
        try:
            self._take(message)
        except ValueError as error:
            self.refusal = str(error)
            self._dropped += 1
            self._node.complain(f"dropped a frame: {error}")
        else:
            self.refusal = ""
            self._frames.append((time.monotonic(), message.header.stamp))
        self._heard, self._warned = time.monotonic(), False
        self._dropped += self._skipped(message)

    def _skipped(self, message: Any) -> int:
        """How many frames were missed just before this one. A camera's are told by its stamps."""
        numbered = hasattr(message, "sequence")
        last, self._place = (
            self._place,
            message.sequence if numbered else seconds(message.header.stamp),
        )
        step = self._place - last
        if numbered:
            return int(step) - 1 if step > 0 else 0
        if not 0 < step < SILENCE:
            return 0
        self._steps.append(step)
        return max(round(step / statistics.median_low(self._steps)) - 1, 0)

    def _silence(self) -> str:
        quiet = time.monotonic() - self._heard
        silent = quiet > SILENCE and self._node.active
        return f"no frames for {quiet:.0f} s: {self.cause()}" if silent else ""

    def _warn(self) -> None:
        if self._node.active != self._was_active:  # silence counts from the activation
            self._was_active, self._heard = self._node.active, time.monotonic()
        if not self._warned and (silence := self._silence()):
            self._warned = True
            self._node.get_logger().warning(silence)

    def _report(self) -> Report:
        now = time.monotonic()
        recent = [(done, stamp) for done, stamp in self._frames if now - done < SILENCE]
        span = now - (recent[0][0] if len(recent) == self._frames.maxlen else self._started)
        values = {
            "frame rate (Hz)": len(recent) / min(span, SILENCE),
            "dropped frames": self._dropped,
        }
        if recent:
            offset = self._node.get_clock().now().nanoseconds / 1e9 - now
            ages = [done + offset - seconds(stamp) for done, stamp in recent]
            values["frame latency (ms)"] = 1000 * statistics.median(ages)
        return Report(values, self._silence() or self.refusal)
