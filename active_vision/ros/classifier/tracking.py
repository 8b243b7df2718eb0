"""The `objects` and `object_events` topics, and the services about them."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable

from std_msgs.msg import Header
from std_srvs.srv import Trigger

from active_vision import Recognizer, msg
from active_vision.clock import RateLimiter
from active_vision.memory import labels
from active_vision.ros.classifier.beacons import Beacons, frame_name
from active_vision.ros.classifier.depth import Depth, Measurement
from active_vision.ros.classifier.feed import Feed
from active_vision.ros.classifier.jobs import Jobs
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.conversion import to_object
from active_vision.ros.frames import Frame
from active_vision.ros.node import VisionNode
from active_vision.ros.pacing import IDLE_PERIOD
from active_vision.ros.services import candidates
from active_vision.ros.topic_monitor import SILENCE
from active_vision.ros.topics import Event, seconds
from active_vision.srv import ListObjects
from active_vision.world import Object, Place, World
from active_vision.world.world import MOST_TRACKS

FOLLOWING = 0.03  # seconds within which a step of following is due: before any search's


class Tracking:
    """Follows every frame that there is time for, and searches some in what time is left."""

    def __init__(
        self,
        node: VisionNode[ClassifierSettings],
        eye: Recognizer,
        feed: Feed,
        jobs: Jobs,
        depth: Depth | None,
    ) -> None:
        self.world, self.news = World(eye), Event(node)  # the news is of each search
        self.frame: Frame | None = None  # the last that was followed
        self._node, self._eye, self._feed, self._jobs, self._depth = node, eye, feed, jobs, depth
        self._objects = node.create_publisher(msg.Objects, "objects", 10)
        self._events = node.create_publisher(msg.ObjectEvent, "object_events", 100)
        self._beacons = Beacons(node) if depth else None
        self.audiences: list[Callable[[], object]] = [
            self._objects.get_subscription_count,
            self._events.get_subscription_count,
            lambda: self._beacons and self._beacons.wanted(),
        ]
        self._pace = RateLimiter(lambda: node.settings.rate)
        self._idle_pace = RateLimiter(lambda: node.settings.idle_rate)
        self._idle_following = RateLimiter(lambda: 1 / IDLE_PERIOD)
        self._following = self._searching = False
        self._followed_at = 0.0
        self._measurement: Measurement | None = None  # the last good one
        feed.listeners.append(self._on_frame)
        node.regularly(self._notice_silence)

    async def list_objects(self, request: ListObjects.Request, reply: ListObjects.Response) -> None:
        taught = set(self._eye.labels)
        wanted = {labels.known(each, taught) for each in candidates(request.labels) or ()} or taught
        reply.objects = [self.message(each) for each in self.world.objects if each.label in wanted]
        reply.header, reply.message = self._header, self._problem

    async def clear_objects(self, _: Trigger.Request, reply: Trigger.Response) -> None:
        reply.message = f"forgot {len(self.world.objects)} objects and their places"
        self.world.clear()

    def message(self, seen: Object) -> msg.Object:
        assert self.frame
        frame = self._measurement.frame if self._measurement else ""
        message = to_object(seen, self.frame, self._place(seen), frame)
        message.frame = frame_name(self._node, seen) if message.has_position else ""
        return message

    @property
    def _header(self) -> Header:
        return self.frame.header if self.frame else Header()

    @property
    def _problem(self) -> str:
        return self._depth.problem if self._depth else ""

    def _place(self, seen: Object) -> Place | None:
        """In the frame of messages. If that moves, it takes a fresh transform."""
        last = self._measurement
        if not (seen.place and last) or (self._problem and last.fixed != last.frame):
            return None
        return seen.place.transformed(last.transform)

    def _wanted(self) -> bool:
        return any(present() for present in self.audiences)

    def _on_frame(self, frame: Frame) -> None:
        if wanted := self._wanted():
            self._feed.demand.renew()
        idling = not wanted and self._node.settings.idle_rate and self._idle_following.due()
        if not self._following and (wanted or idling):
            self._following = True
            self._node.spawn(self._follow, frame)

    async def _follow(self, frame: Frame) -> None:
        stamp = seconds(frame.header.stamp) or self._node.get_clock().now().nanoseconds / 1e9
        self.world.min_confidence = self._node.settings.min_confidence
        try:
            await self._jobs.run(self.world.follow(frame.image, stamp), soon=FOLLOWING)
        finally:
            self._following = False
        self.frame, self._followed_at = frame, time.monotonic()
        self._publish()
        pace = self._pace if self._wanted() or self.world.in_doubt else self._idle_pace
        if not self._searching and pace.due():
            self._searching = True
            try:
                with contextlib.suppress(ValueError):  # the frame is too small
                    await self._search(frame)
            finally:
                self._searching = False

    async def _search(self, frame: Frame) -> None:
        snapshot, budget = self.world.snapshot(), self._node.settings.time_budget or None
        least, features = self.world.faintest, frame.features
        steps = self._eye.explore(frame.image, budget, min_confidence=least, features=features)
        found = await self._jobs.run(steps)
        measured = None
        if self._depth and (found or self.world.objects):
            measured = await self._depth.measure(frame, hurried=bool(self._problem) and not found)
        if measured and self._measurement and measured.fixed != self._measurement.fixed:
            self.world.clear()  # its places are in another frame
        self._measurement = measured or self._measurement
        await self._jobs.run(
            self.world.weigh(snapshot, found, measured.depth if measured else None)
        )
        self._announce()
        self.news.notify()

    def _notice_silence(self) -> None:
        quiet = time.monotonic() - self._followed_at > max(SILENCE, self._node.settings.stale_after)
        if self._followed_at and (quiet or not self._node.active):
            self._followed_at = 0.0
            self.world.pause()
            self._publish()

    def _publish(self) -> None:
        self._announce()
        if self._objects.get_subscription_count() or self._beacons:
            present = [each for each in self.world.objects if not each.gone][:MOST_TRACKS]
            objects = [self.message(each) for each in present]
            self._objects.publish(
                msg.Objects(header=self._header, objects=objects, problem=self._problem)
            )
            if self._beacons:
                pairs = zip(objects, map(self._place, present), strict=True)
                self._beacons.publish(self._header, [(o, p) for o, p in pairs if p and o.visible])

    def _announce(self) -> None:
        for kind, seen in self.world.take_events():
            number = getattr(msg.ObjectEvent, kind.name)
            self._events.publish(
                msg.ObjectEvent(header=self._header, kind=number, object=self.message(seen))
            )
