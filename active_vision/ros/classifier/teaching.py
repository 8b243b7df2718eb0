"""The services that choose a region and learn it."""

from __future__ import annotations

import contextlib
import functools
import time

from builtin_interfaces.msg import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from active_vision import Recognizer
from active_vision.attention.figure import Figure, cut_out
from active_vision.attention.foreground import Background, nearness
from active_vision.clock import RateLimiter
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory import labels
from active_vision.msg import View
from active_vision.results import Lesson
from active_vision.ros.classifier.depth import Depth
from active_vision.ros.classifier.feed import Feed, given
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.writer import Writer
from active_vision.ros.conversion import to_box, to_roi, to_view
from active_vision.ros.frames import Frame, Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import LATCHED
from active_vision.srv import LearnClass, LocateObject
from active_vision.teaching.keyframes import MOST_KEPT, KeyframeSelector

LINGER = 2.0  # seconds that teaching is signalled after a lesson, since another often follows
LONGEST_WATCH = 30.0  # seconds
BACKGROUND_RATE = 5.0  # frames a second that are compared, to tell what moves
DOUBTFUL = "its extent was uncertain: check the box, or move the object as you teach it"
LEAD_IN = 0.8  # seconds that a watch with no region waits to see what moves


class Teaching:
    def __init__(
        self,
        node: VisionNode[ClassifierSettings],
        eye: Recognizer,
        feed: Feed,
        writer: Writer,
        depth: Depth | None,
    ) -> None:
        self._node = node
        self._eye, self._feed, self._writer, self._depth = eye, feed, writer, depth
        self._background, self._pace = Background(), RateLimiter(lambda: BACKGROUND_RATE)
        feed.listeners.append(self._on_frame)
        self._lessons = 0  # in progress
        self._watched: LearnClass.Request | None = None
        self._finished = False  # that watch was told to end
        self._quiet_at: float | None = 0.0  # when to signal that teaching is over
        self._signal = node.create_publisher(Bool, "teaching", LATCHED)
        self._keyframes = node.create_publisher(View, "keyframes", MOST_KEPT)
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
        await self._feed.wait(Image(), Time())
        frame, at = self._feed.newest(), None
        if request.at_point:
            point = request.point.x, request.point.y
            if not (whole := Box.whole(frame.camera_shape)).holds(point):
                raise ValueError(f"{point} is outside the {whole.width}x{whole.height} frame")
            at = point[0] * frame.scale, point[1] * frame.scale
        figure = await self.figure(frame, at)
        box = figure.box if figure else Box.whole(frame.image.shape)
        reply.header, reply.box = frame.header, to_roi(box, frame)

    async def figure(
        self, view: Picture, at: tuple[float, float] | None = None, label: str = ""
    ) -> Figure | None:
        """What is learned of a live frame that comes with no region. None: all of it."""
        if not (at or self._eye.can_find):
            return None
        foreground, (height, width) = None, view.image.shape[:2]
        with contextlib.suppress(ValueError):  # there is no depth for this frame
            if self._depth:
                middle = (at[0] / width, at[1] / height) if at else (0.5, 0.5)
                foreground = await self._writer.do(nearness, self._depth.metres(view), middle)
        if foreground is None:
            foreground = self._background.changes(view.image)
        if label:
            return await self._writer.do(self._eye.figure, label, view.image, foreground)
        return await self._writer.do(cut_out, view.image, at, foreground)

    def _on_frame(self, frame: Frame) -> None:
        if self._pace.due():
            self._background.see(frame.image)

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
        until, shown = time.monotonic() + request.duration, [view]
        box, figure = to_box(request.roi, view), None
        if box is None and not given(request.image):
            lead_in = min(until, time.monotonic() + LEAD_IN)
            while frame := await self._next(shown[-1], lead_in):
                shown.append(frame)
            figure = await self.figure(view, label=label)
        box = figure.box if figure else box or Box.whole(view.image.shape)
        prepare = functools.partial(self._eye.prepare, label)
        reply.resembles = await self._writer.do(self._lookalike, label, view.image, box)
        if request.duration:
            watch = await self._writer.do(KeyframeSelector, view.image, box, prepare)
            remark, examples = await self._watch(watch, shown, until), watch.examples
        else:
            remark = DOUBTFUL if figure and not figure.sure else ""
            examples = [await self._writer.do(prepare, view.image, box, figure and figure.mask)]
        (*_, lesson), reply.change = await self._writer.change(self._eye.learn_prepared, examples)
        reply.box, reply.kept = to_roi(lesson.box, view), len(examples)
        reply.views, reply.dropped = lesson.views, lesson.dropped
        reply.message = _account(lesson, reply.kept, reply.resembles, remark)

    async def _next(self, seen: Picture, until: float) -> Frame | None:
        """The newest frame once it is not `seen`; None once the time is up or the watch ends."""
        while not (self._watched and self._finished) and time.monotonic() < until:
            if not self._node.active:
                break
            self._feed.demand.renew()
            if self._feed.frame is not seen:
                return self._feed.frame
            await self._feed.news.wait()
        return None

    async def _watch(self, watch: KeyframeSelector, shown: list[Picture], until: float) -> str:
        """Show the watch the frames since the first, then each newest. Returns what went wrong."""
        (seen, *waiting), told = shown, None
        while not watch.lost:
            if told is not watch.examples[-1]:
                self._keyframes.publish(to_view(0, (told := watch.examples[-1]).view))
            if not (frame := waiting.pop(0) if waiting else await self._next(seen, until)):
                break
            await self._writer.do(watch.see, (seen := frame).image)
        if not watch.in_sight:
            return "lost sight of it, and kept only the sure views: move it slowly, and in view"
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


def _account(lesson: Lesson, kept: int, resembles: str, remark: str) -> str:
    views = f"view {lesson.views}" if kept == 1 else f"{kept} views"
    remarks = [
        f"learned {views} of {lesson.label!r}",
        remark,
        f"the class is full, so {lesson.dropped} of its most redundant views gave way"
        if lesson.dropped
        else "",
        f"it resembles {resembles!r}" if resembles else "",
        lesson.case_variant and f"the label differs from {lesson.case_variant!r} only in case",
    ]
    return "; ".join(filter(None, remarks))
