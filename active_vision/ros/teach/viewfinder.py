"""The annotated image, and clicks on it."""

from __future__ import annotations

import time
from collections import deque
from functools import partial

from geometry_msgs.msg import Point
from sensor_msgs.msg import RegionOfInterest

from active_vision import drawing
from active_vision.clock import RateLimiter
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.msg import Detections, Features, Fixation
from active_vision.ros.conversion import from_detection, to_box
from active_vision.ros.frames import Frame
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.demand import Errand
from active_vision.ros.teach.settings import TeachSettings
from active_vision.ros.teach.teacher import Teacher
from active_vision.ros.topics import Tap

PREVIEW_RATE = 2.0  # a second; locating takes the classifier's teaching thread
PATH_LENGTH = 6  # fixations
SHELF_LIFE = 1.5  # seconds that a detection or a fixation is drawn for


class Viewfinder:
    """Shows what is recognised, where the gaze went, what a lesson would take, and the status."""

    def __init__(self, node: VisionNode[TeachSettings], teacher: Teacher) -> None:
        self._node, self._teacher = node, teacher
        self._limiter = RateLimiter(lambda: node.settings.image_rate)
        self._frame: Frame | None = None  # the last one shown
        self._region = RegionOfInterest()
        self._problem = ""  # why there is no region
        self._found, self._found_at = Detections(), 0.0
        self._path: deque[tuple[float, Fixation]] = deque(maxlen=PATH_LENGTH)

        def idle() -> bool:
            return node.watched and not teacher.teaching

        teacher.audiences.append(lambda: node.watched)
        Tap(node, Features, "features", self._on_features, lambda: node.watched)
        Tap(node, Detections, "detections", self._on_detections, idle)
        Tap(node, Fixation, "fixation", self._on_fixation, idle)
        Errand(node, PREVIEW_RATE, idle, self._preview)
        # rqt_image_view names its click topic after the image.
        clicks = f"{node.resolve_topic_name('~/debug_image')}_mouse_left"
        node.create_subscription(Point, clicks, self._on_click, 1)

    async def _preview(self) -> None:
        try:
            self._region, self._problem = await self._teacher.locate(), ""
        except ValueError as error:
            self._region, self._problem = RegionOfInterest(), str(error)

    def _on_click(self, click: Point) -> None:
        frame = self._frame
        if frame and Box.whole(frame.image.shape).holds((click.x, click.y)):
            self._teacher.pick(Point(x=click.x / frame.scale, y=click.y / frame.scale))
        else:
            self._node.complain(f"the click at ({click.x}, {click.y}) is not on the image")

    def _on_detections(self, message: Detections) -> None:
        self._found, self._found_at = message, time.monotonic()

    def _on_fixation(self, message: Fixation) -> None:
        if Box(0, 0, message.camera_width, message.camera_height).holds((message.x, message.y)):
            self._path.append((time.monotonic(), message))

    def _on_features(self, message: Features) -> None:
        if self._limiter.due():
            try:
                self._frame = frame = Frame.from_message(message)
                self._node.show(partial(self._draw, frame), frame.header)
            except ValueError as error:
                self._node.complain(f"dropped a frame: {error}")

    def _draw(self, frame: Frame) -> Array:
        teacher, image, scale = self._teacher, frame.image, frame.scale
        label, oldest = teacher.roster.current, time.monotonic() - SHELF_LIFE
        if teacher.teaching:  # the object moves now, so an earlier box would mislead
            return drawing.banner(image, [teacher.status], drawing.RED)
        if path := [(each.x * scale, each.y * scale) for at, each in self._path if at > oldest]:
            image = drawing.scan_path(image, path)
        if region := to_box(self._region, frame):
            image = drawing.proposal(image, region, label)
        if self._found_at > oldest:
            found = [from_detection(each, scale) for each in self._found.detections]
            image = drawing.detections(image, found)
        return drawing.banner(image, [f"label: {label}", teacher.status, self._problem])
