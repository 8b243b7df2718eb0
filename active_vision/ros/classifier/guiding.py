"""The `hypotheses` topic: where objects may be, and what is there when the gaze goes to look."""

from __future__ import annotations

import math
import time
from collections import deque

from std_msgs.msg import String

from active_vision import Recognizer
from active_vision.msg import Fixation, Hypotheses
from active_vision.ros.classifier.depth import Depth
from active_vision.ros.classifier.feed import Feed
from active_vision.ros.classifier.jobs import Jobs
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.stream import Stream
from active_vision.ros.conversion import to_detection, to_hypothesis
from active_vision.ros.frames import Frame
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import LATCHED, audience

FRAMES_KEPT = 15  # a fixation comes a little after its frame
INTEREST = 2.0  # seconds after a fixation that hypotheses are still of use


class Guiding:
    def __init__(
        self,
        node: VisionNode[ClassifierSettings],
        eye: Recognizer,
        feed: Feed,
        jobs: Jobs,
        depth: Depth | None,
    ) -> None:
        self._node, self._eye, self._jobs, self._depth = node, eye, jobs, depth
        self._frames: deque[Frame] = deque(maxlen=FRAMES_KEPT)
        self._sought = ""
        self._fixated = -math.inf
        self._pending: Fixation | None = None  # it may overtake its frame
        self._looking = False
        self._hypotheses = node.create_publisher(Hypotheses, "hypotheses", 10)
        node.create_subscription(String, "sought", self._on_sought, LATCHED)
        node.create_subscription(Fixation, "fixation", self._on_fixation, 1)
        feed.listeners += [self._on_frame, Stream(node, feed.demand, self._wanted, self._answer)]

    def _wanted(self) -> bool:
        if not self._node.count_publishers(self._node.resolve_topic_name("sought")):
            self._sought = ""  # the searcher has gone
        gazing = self._sought or time.monotonic() - self._fixated < INTEREST
        return bool(gazing) or audience(self._node, "hypotheses", answered_on="fixation")

    def _on_sought(self, message: String) -> None:
        self._sought = message.data

    def _on_frame(self, frame: Frame) -> None:
        self._frames.append(frame)
        self._look()

    def _on_fixation(self, fixation: Fixation) -> None:
        self._pending, self._fixated = fixation, time.monotonic()
        self._look()

    def _look(self) -> None:
        """Confirm the newest fixation, once its frame is here and the last look is done."""
        if self._looking or not (fixation := self._pending):
            return
        for frame in self._frames:
            if (frame.sequence, frame.header) == (fixation.sequence, fixation.header):
                self._pending, self._looking = None, True
                at = fixation.x * frame.scale, fixation.y * frame.scale
                self._node.spawn(self._answer, frame, at)
                return

    async def _answer(self, frame: Frame, at: tuple[float, float] | None = None) -> None:
        """Publish a frame's hypotheses, having checked those around the point `at`."""
        reply = Hypotheses(
            header=frame.header, sequence=frame.sequence, sought=self._sought, looked=bool(at)
        )
        labels = [self._sought] if self._sought else None
        try:
            steps = self._eye.explore(
                frame.image,
                labels=labels,
                min_confidence=self._node.settings.min_confidence,
                features=frame.features,
                at=at,
                confirm=bool(at),
            )
            found = await self._jobs.run(steps)
            reply.hypotheses = [to_hypothesis(each, frame) for each in found.hypotheses]
            reply.confirmed = [to_detection(each, frame) for each in found]
            if self._depth and reply.sought:
                await self._depth.place(reply.confirmed, frame)
        except (ValueError, OSError) as error:
            reply.problem = str(error)
        except Exception as error:
            reply.problem = self._node.fault(error)
        if at:
            self._looking = False
        self._hypotheses.publish(reply)
