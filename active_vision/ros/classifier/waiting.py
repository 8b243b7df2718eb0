"""The `wait_for` action."""

from __future__ import annotations

import math
import time

from rclpy.action.server import ServerGoalHandle

from active_vision import Recognizer
from active_vision.action import WaitFor
from active_vision.memory import labels
from active_vision.ros import goals
from active_vision.ros.classifier.feed import Feed
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.tracking import Tracking
from active_vision.ros.node import VisionNode
from active_vision.ros.services import candidates

MOST_GOALS = 256
RESULT_KEPT = 60  # seconds
SEARCHES = (1, 4)  # since a goal came, before an object counts as seen, or as gone


class Waiting:
    def __init__(
        self, node: VisionNode[ClassifierSettings], eye: Recognizer, feed: Feed, tracking: Tracking
    ) -> None:
        self._node, self._eye, self._feed, self._tracking = node, eye, feed, tracking
        self._goals = 0
        tracking.audiences.append(lambda: self._goals)
        goals.serve(node, WaitFor, "wait_for", self._run, result_kept=RESULT_KEPT, most=MOST_GOALS)

    async def _run(self, goal: ServerGoalHandle, result: WaitFor.Result) -> None:
        self._goals += 1
        try:
            result.label = await self._wait(goal, result)
        finally:
            self._goals -= 1
        result.message = f"{result.label!r} is {'gone' if goal.request.gone else 'in view'}"
        own = [each for each in self._tracking.world.objects if each.label == result.label]
        if own:
            result.object = self._tracking.message(max(own, key=lambda each: each.visible))

    async def _wait(self, goal: ServerGoalHandle, result: WaitFor.Result) -> str:
        request, world = goal.request, self._tracking.world
        if not request.timeout >= 0:
            raise ValueError(
                f"timeout is {request.timeout}: give seconds above 0, or 0 for no limit"
            )
        if request.gone and not request.labels:
            raise ValueError("labels is empty: say what should be gone")
        taught = self._eye.labels
        wanted = [labels.known(each, taught) for each in candidates(request.labels) or ()]
        deadline, enough = time.monotonic() + (request.timeout or math.inf), SEARCHES[request.gone]
        since = world.searches
        while not goal.is_cancel_requested:
            self._node.check_active()
            if not self._feed.fresh:
                since = world.searches  # a blind camera says nothing
            elif world.searches >= since + enough:
                seen = [each.label for each in world.objects if each.visible]
                met = filter(world.is_gone, wanted) if request.gone else seen
                if label := next((each for each in met if each in wanted or not wanted), ""):
                    return label
            if time.monotonic() > deadline:
                self._feed.newest()  # which says why there are no frames
                result.timed_out = True
                what = " or ".join(map(repr, wanted[:5])) or "a taught object"
                state = "still there after" if request.gone else "not seen in"
                raise ValueError(f"{what} was {state} {request.timeout:g} s")
            await self._tracking.news.wait()
        raise ValueError("the wait was cancelled")
