"""The `find_objects` service and the `detections` topic."""

from __future__ import annotations

from collections.abc import Iterator

from active_vision import Recognizer
from active_vision.cortex.features import LONGEST_SIDE
from active_vision.memory import labels as names
from active_vision.msg import Detection, Detections
from active_vision.results import Findings
from active_vision.ros.classifier.budget import Budget
from active_vision.ros.classifier.depth import Depth
from active_vision.ros.classifier.feed import Feed
from active_vision.ros.classifier.jobs import Jobs
from active_vision.ros.classifier.latency_stats import LatencyStats
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.standard import Outlet
from active_vision.ros.classifier.stream import Stream
from active_vision.ros.conversion import to_detection
from active_vision.ros.frames import Frame, Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.services import candidates
from active_vision.srv import FindObjects

PLACING = 0.2  # the share of a budget that is kept for measuring positions


class Finding:
    def __init__(
        self,
        node: VisionNode[ClassifierSettings],
        eye: Recognizer,
        feed: Feed,
        jobs: Jobs,
        latency: LatencyStats,
        depth: Depth | None,
    ) -> None:
        self._node, self._eye, self._feed, self._jobs = node, eye, feed, jobs
        self._latency, self._depth = latency, depth
        self._detections = Outlet(node, Detections, "detections")
        feed.listeners.append(Stream(node, feed.demand, self._detections.wanted, self._publish))

    async def find_objects(self, request: FindObjects.Request, reply: FindObjects.Response) -> None:
        budget = Budget(request.time_budget)
        if not (taught := self._eye.labels):
            raise ValueError("the memory is empty: teach an object with learn_class first")
        labels = [names.known(label, taught) for label in candidates(request.labels) or ()]
        waited = await self._feed.wait(request.image, request.not_before, hurried=budget.limited)
        view = await self._feed.in_detail(
            self._feed.view(request.image), budget.left(waited=waited)
        )
        left = budget.left(waited=waited)
        steps = self._explore(view, left, labels or None, request.min_confidence)
        found = await self._jobs.run(steps, left)
        reply.detections, problem = await self._placed(found, view, hurried=budget.limited)
        reply.header, reply.complete, reply.elapsed = view.header, found.complete, budget.elapsed
        self._latency.note(reply.elapsed - waited, request.time_budget)
        reply.message = problem if found.complete else "time ran out: there may be more objects"

    async def _publish(self, frame: Frame) -> None:
        budget = self._node.settings.time_budget or None
        view = await self._feed.in_detail(frame, budget)
        found = await self._jobs.run(self._explore(view, budget))  # requests come first
        detections, _ = await self._placed(found, view)
        self._detections.publish(
            Detections(header=view.header, detections=detections, complete=found.complete)
        )

    def _explore(
        self, view: Picture, budget: float | None, labels: list[str] | None = None, least: float = 0
    ) -> Iterator[Findings]:
        steps = self._eye.explore(
            view.image,
            budget and budget * (1 - PLACING * bool(self._depth)),
            labels=labels,
            min_confidence=least or self._node.settings.min_confidence,
            features=view.features if isinstance(view, Frame) else None,
        )
        # With no time to fetch a large camera's pixels, what only they show was not looked for.
        coarse = max(view.image.shape) <= LONGEST_SIDE <= max(view.camera_shape) / 2
        for found in steps:
            found.complete &= not (coarse and budget)
            yield found

    async def _placed(
        self, found: Findings, view: Picture, *, hurried: bool = False
    ) -> tuple[list[Detection], str]:
        """And why they have no positions, if they should."""
        detections = [to_detection(each, view) for each in found]
        if self._depth and isinstance(view, Frame):
            return detections, await self._depth.place(detections, view, hurried=hurried)
        return detections, ""
