"""The picture that a request is about: its own, or the newest frame."""

from __future__ import annotations

import time
from collections.abc import Callable

from builtin_interfaces.msg import Time
from sensor_msgs.msg import Image

from active_vision import Recognizer
from active_vision.msg import Features
from active_vision.ros import images
from active_vision.ros.classifier.detail import Detail
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.frames import Frame, Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.pacing import IDLE_PERIOD, Demand
from active_vision.ros.topic_monitor import TopicMonitor
from active_vision.ros.topics import Event


class Feed:
    """Keeps the newest frame from `features`, and no other."""

    def __init__(self, node: VisionNode[ClassifierSettings], eye: Recognizer) -> None:
        self.listeners: list[Callable[[Frame], None]] = []  # each is given every good frame
        self._node = node
        self._fingerprint, self._maps = eye.fingerprint, eye.maps.fingerprint if eye.maps else ""
        self.demand = Demand(node)
        self.frame: Frame | None = None  # however old
        self._received = 0.0
        self.news = Event(node)  # set off by each good frame
        self.in_detail = Detail(node, self._frame_of)
        self._monitor = TopicMonitor(node, Features, "features", self._on_features, "feature_node")

    async def wait(self, image: Image, not_before: Time, *, hurried: bool = False) -> float:
        """Wait for the frame that a request asks for. Returns the seconds that this took.

        After an idle spell the newest frame may be some way behind the camera. Only a request
        that is `hurried` takes it.
        """
        if given(image):
            return 0.0
        start, patience, old = time.monotonic(), self._node.settings.frame_wait, self.frame
        behind = self.demand.renew() and self.fresh and not hurried
        while (
            behind
            and self._node.active
            and self.frame is old
            and time.monotonic() - start < IDLE_PERIOD
        ):
            await self.news.wait()
        while any(order(not_before)) and (
            self.frame is None or order(self.frame.header.stamp) < order(not_before)
        ):
            self._node.check_active()
            self.demand.renew()
            if time.monotonic() - start >= patience:
                stamp = self.newest().header.stamp
                raise ValueError(
                    f"no frame stamped {_text(not_before)} or later came in {patience:g} s; the "
                    f"newest is stamped {_text(stamp)}: take not_before from the camera's clock"
                )
            await self.news.wait()
        return time.monotonic() - start

    def view(self, image: Image) -> Picture:
        """A request's image if it has one, or else the newest frame; or ValueError."""
        if not given(image):
            return self.newest()
        pixels = images.decode(image)
        return Picture(image.header, pixels, pixels.shape[:2])

    @property
    def fresh(self) -> bool:
        return time.monotonic() - self._received <= self._node.settings.stale_after

    def newest(self) -> Frame:
        """The newest frame, or a ValueError that says why there is no fresh one."""
        if self.frame is not None and self.fresh:
            return self.frame
        age = time.monotonic() - self._received
        problem = "no frame yet" if self.frame is None else f"the frame is stale ({age:.1f} s old)"
        cause = self._monitor.problem() or "raise stale_after"
        raise ValueError(f"{problem}: {cause}; a request can also bring its own image")

    def _frame_of(self, message: Features) -> Frame:
        return Frame.from_message(message, self._fingerprint).for_maps(self._maps)

    def _on_features(self, message: Features) -> None:
        frame = self._frame_of(message)
        if self._node.settings.stale_after < 2 * IDLE_PERIOD:
            self.demand.renew()
        self.frame, self._received = frame, time.monotonic()
        self.news.notify()
        for listener in self.listeners:
            listener(frame)


def given(image: Image) -> bool:
    return bool(image.width or image.height or len(image.data))


def order(stamp: Time) -> tuple[int, int]:
    return stamp.sec, stamp.nanosec


def _text(stamp: Time) -> str:
    return f"{stamp.sec}.{stamp.nanosec:09d}"
