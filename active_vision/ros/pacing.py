"""While nobody needs them, feature_node describes only a few frames a second."""

from __future__ import annotations

import math
import time
from typing import Any

from std_msgs.msg import Empty

from active_vision.ros.node import VisionNode

DEMAND = "feature_node/demand"
IDLE_PERIOD = 0.2  # seconds between frames
HOLD = 3.0  # seconds at the camera's rate, after a demand


class Demand:
    """Marks a node whose subscription to `features` needs every frame only when it says so."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._publisher, self._last = node.create_publisher(Empty, DEMAND, 1), -math.inf

    def renew(self) -> bool:
        """Ask for every frame for a while. Returns whether the last demand had run out."""
        since = time.monotonic() - self._last
        if since > HOLD / 4:
            self._last = time.monotonic()
            self._publisher.publish(Empty())
        return since > HOLD
