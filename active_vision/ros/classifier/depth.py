"""The depth and the camera's pose at the time of a frame."""

from __future__ import annotations

import math
import time
from collections import deque
from typing import NamedTuple

import numpy as np
from sensor_msgs.msg import CompressedImage, Image

from active_vision import msg
from active_vision.images import Array
from active_vision.ros import images
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.conversion import from_detection, set_position
from active_vision.ros.frames import Frame, Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.optics import Optics
from active_vision.ros.topics import AdaptiveQosSubscription, Event, seconds
from active_vision.ros.transforms import Transforms
from active_vision.world import DepthImage

KEPT = 45  # depth images: an answer comes some time after its frame
PATIENCE = 0.2  # seconds that depth and transforms may come after their frame
COMPRESSED = "/compressedDepth"


class Measurement(NamedTuple):
    depth: DepthImage
    fixed: str  # the frame of its places
    frame: str  # that of the positions in messages
    transform: Array  # (4, 4): from the one to the other


class Depth:
    """Keeps the latest depth images, and reads one only when there is something to place."""

    def __init__(self, node: VisionNode[ClassifierSettings]) -> None:
        self.problem = ""  # why the last frame had no measurement
        self._node, self._news, target = node, Event(node), node.settings.target_frame
        self._topic = node.resolve_topic_name(node.settings.depth_topic)
        self._info_topic = f"{self._topic.removesuffix(COMPRESSED).rpartition('/')[0]}/camera_info"
        self._optics = Optics(node, self._info_topic)
        self._transforms = Transforms(node, target) if target else None
        self._latest: deque[Image | CompressedImage] = deque(maxlen=KEPT)
        kind = CompressedImage if self._topic.endswith(COMPRESSED) else Image
        AdaptiveQosSubscription(node, kind, self._topic, self._on_depth)

    async def measure(self, frame: Frame, *, hurried: bool = False) -> Measurement | None:
        """None if there is a `problem`. Unless `hurried`, it waits a moment for what is missing."""
        until = time.monotonic() + PATIENCE * (not hurried)
        while True:
            try:
                measurement, self.problem = self._measured(frame), ""
                return measurement
            except ValueError as error:
                if time.monotonic() >= until:
                    self.problem = f"objects have no position: {error}"
                    self._node.complain(self.problem)
                    return None
            await self._news.wait()

    async def place(
        self, found: list[msg.Detection], frame: Frame, *, hurried: bool = False
    ) -> str:
        """Give a position to each of a frame's detections that can have one. Returns `problem`."""
        if found and (measured := await self.measure(frame, hurried=hurried)):
            for each in found:
                if place := measured.depth.place(
                    frame.image, from_detection(each, frame.scale).box
                ):
                    set_position(each, place.transformed(measured.transform), measured.frame)
        return self.problem if found else ""

    def metres(self, frame: Picture) -> Array:
        """The depth at the time of a frame, or a ValueError that says why there is none."""
        if not self._latest:
            packed = self._node.count_publishers(self._topic + COMPRESSED)
            remedy = f": set depth_topic to {self._topic}{COMPRESSED}" if packed else ""
            raise ValueError(f"no image has come on {self._topic}{remedy}")
        lags = [abs(seconds(d.header.stamp) - seconds(frame.header.stamp)) for d in self._latest]
        if min(lags) > self._node.settings.depth_tolerance:
            raise ValueError(
                f"the nearest image on {self._topic} is stamped {min(lags):.3f} s from the frame: "
                "synchronise the camera's streams, or raise depth_tolerance"
            )
        metres = images.decode_depth(self._latest[int(np.argmin(lags))])
        (height, width), (rows, columns) = frame.camera_shape, metres.shape
        if not math.isclose(columns / rows, width / height, rel_tol=0.02):
            raise ValueError(
                f"the {columns}x{rows} depth image is not aligned with the {width}x{height} "
                "camera: use the driver's aligned or registered depth topic"
            )
        return metres

    def _measured(self, frame: Frame) -> Measurement:
        metres, (stamp, camera) = self.metres(frame), (frame.header.stamp, frame.header.frame_id)
        if not self._optics.calibrated:
            raise ValueError(f"no calibration has come on {self._info_topic}")
        matrix = self._optics.camera_matrix(metres.shape, rectified=frame.rectified)
        distortion = None if frame.rectified else self._optics.distortion
        if not (tf := self._transforms):
            return Measurement(
                DepthImage(metres, matrix, None, distortion), camera, camera, np.eye(4)
            )
        depth = DepthImage(metres, matrix, tf.lookup(fixed := tf.fixed, camera, stamp), distortion)
        return Measurement(depth, fixed, tf.target, tf.lookup(tf.target, fixed, stamp))

    def _on_depth(self, message: Image | CompressedImage) -> None:
        self._latest.append(message)
        self._news.notify()
