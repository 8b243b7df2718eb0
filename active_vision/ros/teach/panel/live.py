"""The live view: the newest frame, with the detections and the scan path."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from typing import Any

from active_vision.msg import Detections, Features, Fixation
from active_vision.ros.conversion import from_detection
from active_vision.ros.frames import Frame
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.panel import wire
from active_vision.ros.topics import Tap

PATH_LENGTH = 8  # fixations
FRESH = 1.5  # seconds after its arrival that a message is still shown
PATIENCE = 2.0  # seconds that a browser waits for a frame
INTEREST = 4.0  # seconds after its last request that a browser is still watching

Arrivals = deque[tuple[float, Any]]  # messages, each with the time that it came


class Live:
    """Subscribes only while a browser watches, since a subscriber makes the other nodes work."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._node = node
        self._asked = -math.inf
        self._news = threading.Condition()  # guards the arrivals
        self._frames = self._collect(Features, "features", 1)
        self._detections = self._collect(Detections, "detections", 1)
        self._fixations = self._collect(Fixation, "fixation", PATH_LENGTH)

    def after(self, sequence: object = None) -> object:
        """Wait for a frame other than this one. Positions are in the pixels of its picture."""
        self._asked = time.monotonic()
        with self._news:
            unseen = self._news.wait_for(
                lambda: [each for each in _fresh(self._frames) if each.sequence != sequence],
                PATIENCE,
            )
            found, fixations = _fresh(self._detections), _fresh(self._fixations)
        if not unseen:
            topic = self._node.resolve_topic_name("features")
            raise TimeoutError(f"no frames on {topic}: check that the camera and feature_node run")
        frame = Frame.from_message(unseen[-1])
        return {
            "sequence": frame.sequence,
            "picture": wire.compress(frame.image),
            "detections": [
                from_detection(each, frame.scale)._asdict()
                for message in found
                for each in message.detections
            ],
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


def _fresh(arrivals: Arrivals) -> list[Any]:
    return [message for arrival, message in arrivals if time.monotonic() - arrival < FRESH]
