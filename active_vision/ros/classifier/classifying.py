"""The `classify` service and the `classification` topic."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from active_vision import Recognizer, drawing
from active_vision.images import Array
from active_vision.msg import Classification
from active_vision.results import Result
from active_vision.ros.classifier.budget import Budget
from active_vision.ros.classifier.feed import Feed, given
from active_vision.ros.classifier.fixation_buffer import FixationBuffer
from active_vision.ros.classifier.jobs import Jobs
from active_vision.ros.classifier.latency_stats import LatencyStats
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.standard import Outlet
from active_vision.ros.classifier.stream import Stream
from active_vision.ros.conversion import to_box, to_classification
from active_vision.ros.frames import Frame, Picture
from active_vision.ros.node import VisionNode
from active_vision.ros.services import candidates
from active_vision.srv import Classify

Describe = Callable[[Result], Classification]
Relay = Callable[[Iterator[Result], Describe], Iterator[Result]]


class Classifying:
    def __init__(
        self,
        node: VisionNode[ClassifierSettings],
        eye: Recognizer,
        feed: Feed,
        jobs: Jobs,
        latency: LatencyStats,
    ) -> None:
        self._node, self._eye, self._feed, self._jobs = node, eye, feed, jobs
        self._latency = latency
        self._results = Outlet(node, Classification, "classification")
        stream = Stream(
            node, feed.demand, lambda: node.watched or self._results.wanted(), self._publish
        )
        self._fixations = FixationBuffer(node, stream) if eye.reads_fixations else None
        if not self._fixations:
            feed.listeners.append(stream)

    async def classify(
        self, request: Classify.Request, reply: Classify.Response, relay: Relay | None = None
    ) -> None:
        """`relay` is handed the stages' answers as they come, and may end them early."""
        budget = Budget(request.time_budget)
        if self._fixations and not given(request.image):
            waited = await self._fixations.wait(request.not_before)
        else:
            waited = await self._feed.wait(
                request.image, request.not_before, hurried=budget.limited
            )
        view, samples = self._subject(request)
        if self._eye.can_find:
            view = await self._feed.in_detail(view, budget.left(waited=waited))
        left = budget.left(waited=waited)
        stages = self._refine(request, view, samples, left)

        def describe(result: Result) -> Classification:
            message = to_classification(result, view)
            message.elapsed = budget.elapsed
            return message

        result = await self._jobs.run(relay(stages, describe) if relay else stages, left)
        reply.result = describe(result)
        self._latency.note(reply.result.elapsed - waited, request.time_budget)
        if not result.ranking:
            raise ValueError(result.message)
        reply.message = result.message

    async def _publish(self, _: object) -> None:
        request = Classify.Request()
        view, samples = self._subject(request)
        stages = self._refine(request, view, samples, self._node.settings.time_budget or None)
        result = await self._jobs.run(stages)  # requests come first
        self._results.publish(to_classification(result, view))
        shown = self._feed.newest if self._fixations else lambda: view
        self._node.show(lambda: drawing.classification(shown().image, result), view.header)

    def _subject(self, request: Classify.Request) -> tuple[Picture, Array | None]:
        """What a request is about: a picture or, under some profiles, the retina's samples."""
        if self._fixations and not given(request.image):
            samples, view = self._fixations.samples(request.not_before, request.roi)
            return view, samples[-request.max_stages :]
        return self._feed.view(request.image), None

    def _refine(
        self, request: Classify.Request, view: Picture, samples: Array | None, budget: float | None
    ) -> Iterator[Result]:
        return self._eye.refine(
            view.image,
            budget,
            box=to_box(request.roi, view),
            max_stages=request.max_stages or None,
            labels=candidates(request.labels),
            anywhere=isinstance(view, Frame),
            ranking_size=self._node.settings.ranking_size,
            features=view.features if isinstance(view, Frame) else None,
            fixations=samples,
            pausing=True,
        )
