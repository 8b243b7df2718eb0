"""The live view: the newest frame, with the objects, what is new, and the scan path."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from typing import Any

from active_vision.msg import Features, Fixation, Object, ObjectEvent, Objects
from active_vision.ros.conversion import as_box
from active_vision.ros.frames import Frame
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.panel import wire
from active_vision.ros.topics import PeerProblem, Tap, seconds

PATH_LENGTH = 8  # fixations
FRESH = 1.0  # seconds after its arrival that a message is still shown
INVITATION = 20.0  # seconds that an untaught thing invites a name
PATIENCE = 0.6  # seconds that a browser waits for a frame
INTEREST = 4.0  # seconds after its last request that a browser is still watching

Arrivals = deque[tuple[float, Any]]  # messages, each with the time that it came


class Live:
    """Subscribes only while a browser watches, since a subscriber makes the other nodes work."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._node, self._upstream = node, PeerProblem(node, "feature_node")
        self._asked = -math.inf
        self._news = threading.Condition()  # guards the arrivals
        self._frames = self._collect(Features, "features", 1)
        self._objects = self._collect(Objects, "objects", 1)
        self._events = self._collect(ObjectEvent, "object_events", 20)
        self._fixations = self._collect(Fixation, "fixation", PATH_LENGTH)

    def after(self, sequence: object = None) -> object:
        """Wait for a frame other than this one. Boxes are in the pixels of its picture."""
        self._asked = time.monotonic()
        with self._news:
            unseen = self._news.wait_for(
                lambda: [each for each in _fresh(self._frames) if each.sequence != sequence],
                PATIENCE,
            )
            objects = [each for message in _fresh(self._objects) for each in message.objects]
            events, fixations = _fresh(self._events, INVITATION), _fresh(self._fixations)
        if not unseen:
            topic = self._node.resolve_topic_name("features")
            cause = self._upstream() or "check that the camera and feature_node run"
            raise TimeoutError(f"no frames on {topic}: {cause}")
        frame, new = (
            Frame.from_message(unseen[-1]),
            [e.object for e in events if e.kind == e.UNKNOWN],
        )
        boxes = [as_box(each.box) for each in objects if each.visible]
        nameless = [e for e in new[-1:] if all(as_box(e.box).overlap(box) < 0.3 for box in boxes)]
        return {
            "sequence": frame.sequence,
            "picture": wire.compress(frame.image),
            "scale": frame.scale,
            "objects": [_described(each, frame) for each in objects + nameless],
            "path": [(each.x * frame.scale, each.y * frame.scale) for each in fixations],
        }

    def _collect(self, kind: type, topic: str, most: int) -> Arrivals:
        arrivals: Arrivals = deque(maxlen=most)

        def keep(message: Any) -> None:
            with self._news:
                arrivals.append((time.monotonic(), message))
                self._news.notify_all()

        Tap(self._node, kind, topic, keep, lambda: time.monotonic() - self._asked < INTEREST)
        return arrivals


def _described(seen: Object, frame: Frame) -> dict[str, object]:
    where = seen.position
    return {
        **{name: getattr(seen, name) for name in ("id", "label", "confidence", "view", "visible")},
        "box": as_box(seen.box).scaled(frame.scale),
        "age": seconds(frame.header.stamp) - seconds(seen.last_seen),
        "position": seen.has_position and [where.x, where.y, where.z, seen.position_frame],
    }


def _fresh(arrivals: Arrivals, within: float = FRESH) -> list[Any]:
    return [message for arrival, message in arrivals if time.monotonic() - arrival < within]
