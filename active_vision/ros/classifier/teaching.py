"""The services that choose a region and learn it."""

from __future__ import annotations

import functools
import time

from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from active_vision import Recognizer
from active_vision.attention.figure import Locator, locate_at
from active_vision.cortex.features import LONGEST_SIDE
from active_vision.geometry import Box
from active_vision.images import Array, capped
from active_vision.memory import labels
from active_vision.results import Lesson
from active_vision.ros.classifier.feed import Feed, given
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.writer import Writer
from active_vision.ros.conversion import to_box, to_roi
from active_vision.ros.frames import Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import LATCHED
from active_vision.srv import LearnClass, LocateObject
from active_vision.teaching.keyframes import KeyframeSelector

LINGER = 2.0  # seconds that teaching is signalled after a lesson, since another often follows
LONGEST_WATCH = 30.0  # seconds


class Teaching:
    def __init__(
        self, node: VisionNode[ClassifierSettings], eye: Recognizer, feed: Feed, writer: Writer
    ) -> None:
        self._eye, self._feed, self._writer = eye, feed, writer
        self._locator = Locator()
        self._lessons = 0  # in progress
        self._watched: LearnClass.Request | None = None
        self._finished = False  # that watch was told to end
        self._quiet_at: float | None = 0.0  # when to signal that teaching is over
        self._signal = node.create_publisher(Bool, "teaching", LATCHED)
        node.regularly(self._signal_the_end)

    async def learn_class(self, request: LearnClass.Request, reply: LearnClass.Response) -> None:
        label = labels.checked(request.label)
        self._eye.check_room([label])
        if request.duration:
            self._begin_watching(request)
        self._lessons += 1
        self._signal.publish(Bool(data=True))
        try:
            await self._learn(label, request, reply)
        finally:
            self._lessons -= 1
            self._quiet_at = time.monotonic() + LINGER
            self._writer.tidy()
            if self._watched is request:
                self._watched = None

    async def finish_learning(self, _: Trigger.Request, reply: Trigger.Response) -> None:
        if self._watched is None:
            raise ValueError("nothing is being watched: call learn_class with a duration first")
        self._finished = True
        self._feed.news.notify()
        reply.message = f"stopped watching {self._watched.label!r}"

    async def locate_object(
        self, request: LocateObject.Request, reply: LocateObject.Response
    ) -> None:
        frame = self._feed.newest()
        if request.at_point:
            point = request.point.x, request.point.y
            if not (whole := Box.whole(frame.camera_shape)).holds(point):
                raise ValueError(f"{point} is outside the {whole.width}x{whole.height} frame")
            at = point[0] * frame.scale, point[1] * frame.scale
            box = await self._writer.do(locate_at, frame.image, at)
        else:
            box = await self._region(frame.image, None)
        reply.header, reply.box = frame.header, to_roi(box, frame)

    def _begin_watching(self, request: LearnClass.Request) -> None:
        if not 0 < request.duration <= LONGEST_WATCH:
            raise ValueError(
                f"duration is {request.duration}: give up to {LONGEST_WATCH:g} seconds, "
                "or 0 for one view"
            )
        if given(request.image):
            raise ValueError("a picture cannot be watched: leave out image or duration")
        if self._watched is not None:
            raise ValueError(
                f"already watching {self._watched.label!r}: wait, or call finish_learning"
            )
        self._watched, self._finished = request, False

    async def _learn(
        self, label: str, request: LearnClass.Request, reply: LearnClass.Response
    ) -> None:
        await self._feed.wait(request.image, request.not_before)
        view = self._feed.view(request.image)
        if self._eye.can_find and not request.duration:
            view = await self._feed.in_detail(view)
        until = time.monotonic() + request.duration
        box = to_box(request.roi, view)
        if box is None:
            whole = Box.whole(view.image.shape)
            box = whole if given(request.image) else await self._region(view.image, label)
        prepare = functools.partial(self._eye.prepare, label)
        reply.resembles = await self._writer.do(self._lookalike, label, view.image, box)
        if request.duration:
            watch = await self._writer.do(KeyframeSelector, view.image, box, prepare)
            interruption, examples = await self._watch(watch, view, until), watch.examples
        else:
            interruption, examples = "", [await self._writer.do(prepare, view.image, box)]
        lesson = (await self._writer.do(self._eye.learn_prepared, examples))[-1]
        reply.box, reply.kept = to_roi(lesson.box, view), len(examples)
        reply.views, reply.dropped = lesson.views, lesson.dropped
        reply.message = _account(lesson, reply.kept, reply.resembles, interruption)

    async def _region(self, image: Array, label: str | None) -> Box:
        """What is learned of a live frame that comes with no region."""
        if not self._eye.can_find:
            return Box.whole(image.shape)
        shrunken, factor = capped(image, LONGEST_SIDE)  # as the preview of the region saw it
        box = await self._writer.do(self._locator.locate, shrunken, label)
        return box.scaled(1 / factor).intersection(Box.whole(image.shape))

    async def _watch(self, watch: KeyframeSelector, seen: Picture, until: float) -> str:
        """Show the watch each newest frame. Returns why it had to end early, if it did."""
        while not self._finished and time.monotonic() < until:
            if (frame := self._feed.frame) is None or frame is seen:
                await self._feed.news.wait()
                continue
            seen = frame
            await self._writer.do(watch.see, frame.image)
            if watch.lost:
                return "lost sight of it: move it more slowly, and keep it in view"
        return "" if self._feed.fresh else "the frames stopped coming"

    def _lookalike(self, label: str, image: Array, box: Box) -> str:
        """The other class that a view is recognised as, if any."""
        if not (others := [other for other in self._eye.labels if other != label]):
            return ""
        return self._eye.classify(image, box=box, labels=others).label or ""

    def _signal_the_end(self) -> None:
        if not self._lessons and self._quiet_at is not None and time.monotonic() >= self._quiet_at:
            self._quiet_at = None
            self._signal.publish(Bool(data=False))


def _account(lesson: Lesson, kept: int, resembles: str, interruption: str) -> str:
    views = f"view {lesson.views}" if kept == 1 else f"{kept} views"
    remarks = [
        f"learned {views} of {lesson.label!r}",
        interruption,
        f"the class is full, so {lesson.dropped} of its most redundant views gave way"
        if lesson.dropped
        else "",
        f"it resembles {resembles!r}" if resembles else "",
    ]
    return "; ".join(filter(None, remarks))
