"""Where detections are in space, from a depth image that is aligned with the camera's."""

from __future__ import annotations

import math
from collections import deque

import numpy as np
from geometry_msgs.msg import Point
from sensor_msgs.msg import Image

from active_vision import msg
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.ros import images
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.conversion import from_detection
from active_vision.ros.fixation.optics import Optics
from active_vision.ros.frames import Frame, Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import AdaptiveQosSubscription, seconds

KEPT = 45  # depth images: an answer comes some time after its frame
CORE = 0.5  # of a box's sides; its corners are mostly background
LEAST_MEASURED = 0.1  # the share of that core that must have a depth


class Depth:
    """Keeps the latest depth images, and reads one only when there is something to place."""

    def __init__(self, node: VisionNode[ClassifierSettings]) -> None:
        self._node = node
        self._topic = node.resolve_topic_name(node.settings.depth_topic)
        self._info_topic = f"{self._topic.rpartition('/')[0]}/camera_info"
        self._optics = Optics(node, self._info_topic)
        self._latest: deque[Image] = deque(maxlen=KEPT)
        AdaptiveQosSubscription(
            node, Image, self._topic, lambda message: self._latest.append(message)
        )

    def place(self, detections: list[msg.Detection], frame: Frame) -> None:
        """Give a position to each of a frame's detections that has a measured depth."""
        try:
            metres = self.metres(frame)
        except ValueError as error:
            self._node.complain(f"detections have no position: {error}")
            return
        camera_matrix, scale = (
            self._optics.camera_matrix(metres.shape),
            metres.shape[1] / frame.camera_shape[1],
        )
        for detection in detections:
            box = from_detection(detection, scale).box
            core = metres[box.grown(CORE).intersection(Box.whole(metres.shape)).slices]
            measured = core[np.isfinite(core) & (core > 0)]
            if measured.size > LEAST_MEASURED * core.size:
                x, y, z = (
                    np.linalg.solve(camera_matrix, [*box.centre, 1]) * np.median(measured)
                ).tolist()
                detection.has_position, detection.position = True, Point(x=x, y=y, z=z)

    def metres(self, frame: Picture) -> Array:
        """The depth at the time of a frame, or a ValueError that says why there is none."""
        if not self._latest:
            raise ValueError(f"no image has come on {self._topic}")
        if not self._optics.calibrated:
            raise ValueError(f"no calibration has come on {self._info_topic}")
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
