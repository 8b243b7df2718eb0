"""The `search` action."""

from __future__ import annotations

import math
import time
from typing import Any

from rclpy.action.server import ServerGoalHandle

from active_vision.action import Search
from active_vision.memory import labels
from active_vision.msg import Detection, Fixation
from active_vision.ros import goals
from active_vision.ros.calls import Caller
from active_vision.ros.classifier.budget import LEAST_BUDGET
from active_vision.ros.conversion import from_detection
from active_vision.ros.fixation.looking import PATIENCE, Looking, Sight, Watcher
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Event, PeerProblem
from active_vision.srv import FindObjects, ListObjects

CLASSIFIER_PATIENCE = 5.0  # seconds
RESULT_KEPT = 60  # seconds; rclpy's 15 minutes would fill the node with old goals


class Searching:
    """Runs one goal at a time."""

    def __init__(self, node: VisionNode[FixationSettings], looking: Looking) -> None:
        self._node, self._looking = node, looking
        self._goal: ServerGoalHandle | None = None
        self._result = Search.Result()  # of that goal
        self._news = Event(node)
        self._classifier = Caller(node, FindObjects, "find_objects")
        self._memory = Caller(node, ListObjects, "list_objects")
        self._classifier_problem = PeerProblem(node, "classifier_node")
        goals.serve(
            node,
            Search,
            "search",
            self._execute,
            result_kept=RESULT_KEPT,
            on_cancel=self._on_cancel,
        )

    @property
    def active(self) -> bool:
        return self._goal is not None

    def end(self, message: str) -> None:
        """End the search, if there is one, and stop the head at once."""
        if self._goal is not None:
            self._goal, self._result.message = None, message
            self._looking.begin()
            self._news.notify()

    async def _execute(self, goal: ServerGoalHandle, result: Search.Result) -> None:
        self.end("a newer search replaced this one")
        self._goal, self._result = goal, result
        try:
            await self._search(goal)
        finally:
            if self._runs(goal):
                self.end("")  # the exception gives the message
        if not result.success:
            raise ValueError(result.message)

    async def _search(self, goal: ServerGoalHandle) -> None:
        """Return once the goal has been ended, or raise ValueError."""
        label, timeout = labels.checked(goal.request.label), goal.request.timeout
        if not 0 <= timeout < math.inf:
            raise ValueError(f"timeout is {timeout}: give seconds above 0, or 0 for the default")
        timeout = timeout or self._node.settings.search_timeout
        deadline = time.monotonic() + timeout
        soon = min(deadline, time.monotonic() + CLASSIFIER_PATIENCE)
        # This fails unless the classifier knows the label, has frames, and can find.
        await self._ask(goal, self._classifier, soon, labels=[label], time_budget=LEAST_BUDGET)
        known = self._memory.ready() and await self._ask(goal, self._memory, soon, labels=[label])
        if self._runs(goal) and not goal.is_cancel_requested:
            last_seen = (
                next((each for each in known.objects if not each.gone), None) if known else None
            )
            watcher = Watcher(self._on_fixation, self._on_found, self.end)
            self._looking.begin(label, watcher, last_seen)
        while self._runs(goal):
            if goal.is_cancel_requested:
                raise ValueError("the search was cancelled")
            late = time.monotonic() > deadline
            if failure := self._failure(late=late):
                raise ValueError(f"could not search for {label!r}: {failure}")
            if late:
                self._result.not_found = not self._looking.hindrance
                raise ValueError(f"{label!r} was not found in {timeout:g} s{self._excuse()}")
            await self._news.wait()

    def _failure(self, *, late: bool) -> str:
        """Why the search says nothing about the object. Frames are awaited until it is `late`."""
        if blindness := self._looking.blindness:
            return blindness if late else ""
        silent = self._looking.unanswered > (PATIENCE if late else CLASSIFIER_PATIENCE)
        if silent or (late and not self._classifier.ready()):
            return self._classifier_problem() or "classifier_node has stopped answering"
        return "time ran out before the first fixation" * (late and not self._result.fixations)

    async def _ask(
        self, goal: ServerGoalHandle, call: Caller, until: float, **fields: object
    ) -> Any:
        """The classifier's successful reply; None if the goal has ended; or ValueError."""
        reply = await call(until, lambda: self._runs(goal), **fields)
        if not self._runs(goal):
            return None
        if not reply:
            remedy = self._classifier_problem() or "run classifier_node"
            raise ValueError(f"{call.name} does not answer: {remedy}")
        if not reply.success:
            raise ValueError(reply.message)
        return reply

    def _runs(self, goal: ServerGoalHandle) -> bool:
        return self._goal is goal

    def _excuse(self) -> str:
        hindrance = self._looking.hindrance
        return f"; the head held still: {hindrance}" if hindrance else ""

    def _on_cancel(self, goal: ServerGoalHandle) -> None:
        if self._runs(goal):
            self.end("the search was cancelled")

    def _on_fixation(self, fixation: Fixation) -> None:
        self._result.fixations += 1
        if self._goal is not None:
            feedback = Search.Feedback(fixation=fixation, fixations=self._result.fixations)
            self._goal.publish_feedback(feedback)

    def _on_found(self, detection: Detection, sight: Sight) -> None:
        result = self._result
        result.success, result.header = True, sight.frame.header
        result.detection, box = detection, from_detection(detection, sight.frame.scale).box
        result.direction = self._looking.direction(sight, box.centre)
        self.end(f"found {detection.label!r}{self._excuse()}")
