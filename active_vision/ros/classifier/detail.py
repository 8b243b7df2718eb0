"""The camera's own pixels, which `features` leaves out, fetched for a frame that is searched."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable

from active_vision.msg import Features
from active_vision.ros import images
from active_vision.ros.calls import Caller
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.frames import Frame, Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import seconds
from active_vision.srv import GetFrame

LEAST_BUDGET = 0.25  # seconds; in less, the shrunken frame is all that can be searched
PATIENCE = 2.0  # seconds


class Detail:
    def __init__(
        self, node: VisionNode[ClassifierSettings], unpack: Callable[[Features], Frame]
    ) -> None:
        self._node, self._unpack, self._call = node, unpack, Caller(node, GetFrame, "get_frame")

    async def __call__(self, view: Picture, budget: float | None = None) -> Picture:
        """For a shrunken frame, the newest one in detail, if there is time; else the same view."""
        hurried = budget is not None and budget < LEAST_BUDGET
        if hurried or view.scale >= 1 or not self._call.ready():
            return view
        deadline = time.monotonic() + min(budget or PATIENCE, PATIENCE)
        reply = await self._call(deadline, self._call.ready)
        if not (reply and reply.success):
            self._node.complain("get_frame gave no frame, so a shrunken one is used")
            return view
        frame = self._unpack(reply.features)
        older = seconds(frame.header.stamp) < seconds(view.header.stamp)
        if older or frame.camera_shape != view.camera_shape:
            return view  # the camera has changed, or another feature_node answered
        image = images.decode(reply.detail)
        features = frame.features.scaled(max(image.shape) / max(frame.image.shape))
        return dataclasses.replace(frame, image=image, features=features)
