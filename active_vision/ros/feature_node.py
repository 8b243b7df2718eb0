"""The one reader of the camera: it publishes each frame with its keypoints and salience."""

from __future__ import annotations

import itertools
import math
import re
import time
from dataclasses import dataclass

import numpy as np
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Empty

from active_vision import attention, cortex, drawing, networks
from active_vision.cortex.features import LONGEST_SIDE, V1
from active_vision.images import Array, capped, check_size
from active_vision.msg import Features
from active_vision.networks.network import Network
from active_vision.profiles import PROFILES
from active_vision.ros import images
from active_vision.ros.frames import Frame
from active_vision.ros.node import NodeSettings, VisionNode, run
from active_vision.ros.pacing import DEMAND, HOLD, IDLE_PERIOD
from active_vision.ros.topic_monitor import TopicMonitor
from active_vision.ros.topics import audience
from active_vision.settings import setting
from active_vision.srv import GetFrame
from active_vision.stages import FINEST_SIDE


@dataclass(frozen=True)
class FeatureSettings(NodeSettings):
    compressed: bool = setting(False, "Read JPEG or PNG frames from <image>/compressed")
    lens: str = setting(
        "auto", "auto: rectified if the topic's name says so", choices=("auto", "raw", "rectified")
    )
    profile: str = setting("default", "The same as the classifier's", choices=tuple(PROFILES))
    network: bool = setting(True, "Use the recommended network, if `model add` has added it")


class FeatureNode(VisionNode[FeatureSettings]):
    def __init__(self) -> None:
        super().__init__("feature_node", FeatureSettings)
        self._fingerprint = PROFILES[self.settings.profile].fingerprint
        files = networks.installed(self.settings.profile) if self.settings.network else []
        self._maps = Network(files[0]).maps if files else None
        if self._maps:
            self.get_logger().info(f"using {files[0]}; network:=false turns it off")
        self._skipped: Image | CompressedImage | None = None  # the newest frame, if it was
        self._described = self._demanded = -math.inf
        self.create_subscription(Empty, DEMAND, self._on_demand, 1)
        self.regularly(self._catch_up)
        named = re.search(r"(?<![a-z])rect", self.resolve_topic_name("image"))
        self._rectified = self.settings.lens == "rectified" or (
            self.settings.lens == "auto" and bool(named)
        )
        self._sequence = itertools.count()
        self._features = self.create_publisher(Features, "features", 1)
        self._newest: tuple[Features, Array] | None = None  # with the camera's own picture
        self.create_service(GetFrame, "get_frame", self._get_frame)
        kind, topic = Image, "image"
        if self.settings.compressed:
            camera = self.resolve_topic_name("image").removesuffix("/compressed")
            kind, topic = CompressedImage, f"{camera}/compressed"
        with self.starting():  # so that the first frame need not wait for the compiler
            self._extract(
                images.encode(np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8))
            )
        monitor = TopicMonitor(self, kind, topic, self._on_image, "the camera's driver")
        self.regularly(lambda: self.announce(monitor.problem()))

    def _on_image(self, message: Image | CompressedImage) -> None:
        now, self._skipped = time.monotonic(), message
        wanted = now - self._demanded < HOLD or audience(self, "features", answered_on=DEMAND)
        if wanted or self.watched or now - self._described >= IDLE_PERIOD:
            self._describe(message)

    def _on_demand(self, _: Empty) -> None:
        self._demanded = time.monotonic()
        self._catch_up()

    def _catch_up(self) -> None:
        """A frame that was skipped may be the last for some time."""
        try:
            if self._skipped and self.active:
                self._on_image(self._skipped)
        except ValueError as error:
            self.complain(f"dropped a frame: {error}")

    def _describe(self, message: Image | CompressedImage) -> None:
        start, self._skipped = time.monotonic(), None
        frame, original = self._extract(message)
        self._described = start
        self._newest = frame.to_message(), original
        self._features.publish(self._newest[0])
        self.show(lambda: drawing.keypoints(frame.image, frame.features), frame.header)

    def _get_frame(self, _: GetFrame.Request, reply: GetFrame.Response) -> GetFrame.Response:
        with self.surviving():
            if self._newest:
                reply.features, original = self._newest
                reply.detail = images.encode(
                    capped(original, FINEST_SIDE)[0], reply.features.header
                )
                reply.success = True
        return reply

    def _extract(self, message: Image | CompressedImage) -> tuple[Frame, Array]:
        original = images.decode(message)
        image, _ = capped(original, LONGEST_SIDE)
        check_size(image.shape[1], image.shape[0])
        frame = Frame(
            header=message.header,
            image=image,
            camera_shape=original.shape[:2],
            sequence=next(self._sequence),
            fingerprint=self._fingerprint,
            features=cortex.extract_features(image, (V1, self._maps) if self._maps else (V1,)),
            maps=self._maps.fingerprint if self._maps else "",
            rectified=self._rectified,
            salience=attention.salience(image),
        )
        return frame, original


if __name__ == "__main__":
    run(FeatureNode, niceness=5)
