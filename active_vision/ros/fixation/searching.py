"""The `search` action."""

from __future__ import annotations

import math
import time

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup

from active_vision.action import Search
from active_vision.memory import labels
from active_vision.msg import Fixation
from active_vision.recognition.result import Detection
from active_vision.ros.classifier.budget import LEAST_BUDGET
from active_vision.ros.client import REPLIES
from active_vision.ros.conversion import to_detection
from active_vision.ros.fixation.looking import Looking, Sight, Watcher
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.goals import conclude
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Bell
from active_vision.srv import FindObjects

CLASSIFIER_PATIENCE = 5.0  # seconds
RESULT_KEPT = 60  # seconds; rclpy's 15 minutes would fill the node with old goals


class Searching:
    """Runs one goal at a time. Every goal is accepted, so that its result can say what is wrong."""

    def __init__(self, node: VisionNode[FixationSettings], looking: Looking) -> None:
        self._node, self._looking = node, looking
        self._goal: ServerGoalHandle | None = None
        self._result = Search.Result()  # of that goal
        self._news = Bell(node)
        self._classifier = node.create_client(FindObjects, "find_objects", qos_profile=REPLIES)
        self._server = ActionServer(
            node,
            Search,
            "search",
            self._execute,
            cancel_callback=self._on_cancel,
            callback_group=ReentrantCallbackGroup(),
            result_timeout=RESULT_KEPT,
        )

    @property
    def active(self) -> bool:
        return self._goal is not None

    def end(self, message: str) -> None:
        """End the search, if there is one, and stop the head at once."""
        if self._goal is not None:
            self._goal, self._result.message = None, message
            self._looking.begin()
            self._news.ring()

    def close(self) -> None:
        self._server.destroy()

    async def _execute(self, goal: ServerGoalHandle) -> Search.Result:
        self.end("a newer search replaced this one")
        self._goal, self._result = goal, (result := Search.Result())
        try:
            await self._search(goal)
        except ValueError as error:
            if self._runs(goal):
                self.end(str(error))
        conclude(goal, success=result.success)
        return result

    async def _search(self, goal: ServerGoalHandle) -> None:
        """Return once the goal has been ended, or raise ValueError."""
        label, timeout = labels.checked(goal.request.label), goal.request.timeout
        if not 0 <= timeout < math.inf:
            raise ValueError(f"timeout is {timeout}: give seconds above 0, or 0 for the default")
        timeout = timeout or self._node.settings.search_timeout
        deadline = time.monotonic() + timeout
        await self._check(goal, label, min(deadline, time.monotonic() + CLASSIFIER_PATIENCE))
        if self._runs(goal) and not goal.is_cancel_requested:
            self._looking.begin(label, Watcher(self._on_fixation, self._on_found, self.end))
        while self._runs(goal):
            if goal.is_cancel_requested:
                raise ValueError("the search was cancelled")
            if time.monotonic() > deadline:
                raise ValueError(f"{label!r} was not found in {timeout:g} s{self._excuse()}")
            await self._news.wait()

    async def _check(self, goal: ServerGoalHandle, label: str, deadline: float) -> None:
        """Raise ValueError unless the classifier knows the label, has frames, and can find."""
        call = None
        while self._runs(goal) and not (call and call.done()):
            if time.monotonic() > deadline:
                raise ValueError(
                    f"{self._classifier.srv_name} does not answer: run classifier_node"
                )
            if call is None and self._classifier.service_is_ready():
                request = FindObjects.Request(labels=[label], time_budget=LEAST_BUDGET)
                call = self._classifier.call_async(request)
                call.add_done_callback(lambda _: self._news.ring())
            await self._news.wait()
        if call and call.done() and not call.result().success:
            raise ValueError(call.result().message)

    def _runs(self, goal: ServerGoalHandle) -> bool:
        return self._goal is goal

    def _excuse(self) -> str:
        if self._looking.is_blind:
            return "; no frames are coming: check the camera and feature_node"
        hindrance = self._looking.hindrance
        return f"; the head held still: {hindrance}" if hindrance else ""

    def _on_cancel(self, goal: ServerGoalHandle) -> CancelResponse:
        if self._runs(goal):
            self.end("the search was cancelled")
        return CancelResponse.ACCEPT

    def _on_fixation(self, fixation: Fixation) -> None:
        self._result.fixations += 1
        if self._goal is not None:
            feedback = Search.Feedback(fixation=fixation, fixations=self._result.fixations)
            self._goal.publish_feedback(feedback)

    def _on_found(self, detection: Detection, sight: Sight) -> None:
        result = self._result
        result.success, result.header = True, sight.frame.header
        result.detection = to_detection(detection, sight.frame)
        result.direction = self._looking.direction(sight, detection.box.centre)
        self.end(f"found {detection.label!r}{self._excuse()}")
