"""The latest fixations, for a profile that recognises objects from the retina's samples."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

import numpy as np
from builtin_interfaces.msg import Time
from sensor_msgs.msg import RegionOfInterest

from active_vision.geometry import Box
from active_vision.images import MOST_PIXELS, Array
from active_vision.msg import Fixation
from active_vision.ros.classifier.feed import order
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.conversion import to_box
from active_vision.ros.frames import Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Event

FIXATIONS = 10  # in one answer


class FixationBuffer:
    """Keeps the latest messages from `fixation`, and tells `listener` of each."""

    def __init__(
        self, node: VisionNode[ClassifierSettings], listener: Callable[[Fixation], None]
    ) -> None:
        self._node, self._listener = node, listener
        self._latest: deque[tuple[float, Fixation]] = deque(maxlen=FIXATIONS)
        self._news = Event(node)
        node.create_subscription(Fixation, "fixation", self._on_fixation, FIXATIONS)

    async def wait(self, not_before: Time) -> float:
        """Wait briefly for a full set of fixations that new. Returns the seconds that it took."""
        start, patience = time.monotonic(), self._node.settings.frame_wait
        while any(order(not_before)) and time.monotonic() - start < patience:
            if len(self._fresh(not_before)) == FIXATIONS:
                break
            await self._news.wait()
        return time.monotonic() - start

    def samples(self, not_before: Time, roi: RegionOfInterest) -> tuple[Array, Picture]:
        """The fresh samples (n, size) in a region, and a blank view of the camera's size."""
        if not (fresh := self._fresh(not_before)):
            raise ValueError(
                "no fresh fixation: check that the camera runs and that fixation_node publishes "
                f"{self._node.resolve_topic_name('fixation')}, or send an image with the request"
            )
        shape = fresh[-1].camera_height, fresh[-1].camera_width
        view = Picture(fresh[-1].header, np.broadcast_to(np.uint8(0), shape), shape)
        if box := to_box(roi, view):
            fresh = [f for f in fresh if box.intersection(Box(int(f.x), int(f.y), 1, 1)).area]
        if not fresh:
            raise ValueError("no fresh fixation lies in the roi: try again, or leave it out")
        return np.array([f.sample for f in fresh], np.float32), view

    def _fresh(self, not_before: Time) -> list[Fixation]:
        oldest = time.monotonic() - self._node.settings.fixation_window
        return [
            fixation
            for received, fixation in self._latest
            if received >= oldest and order(fixation.header.stamp) >= order(not_before)
        ]

    def _on_fixation(self, fixation: Fixation) -> None:
        if not _sound(fixation):
            self._node.complain("dropped a malformed fixation")
            return
        self._latest.append((time.monotonic(), fixation))
        self._news.notify()
        self._listener(fixation)


def _sound(fixation: Fixation) -> bool:
    camera = Box(0, 0, fixation.camera_width, fixation.camera_height)
    inside = 0 < camera.area <= MOST_PIXELS and camera.holds((fixation.x, fixation.y))
    return inside and bool(np.isfinite(fixation.sample).all())
