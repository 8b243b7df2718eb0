"""The `recognize` action: `classify`, with each stage's answer as feedback."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rclpy.action.server import ServerGoalHandle

from active_vision.action import Recognize
from active_vision.results import Result
from active_vision.ros import goals
from active_vision.ros.classifier.classifying import Classifying, Describe
from active_vision.ros.node import VisionNode

RESULT_KEPT = 10  # seconds; rclpy's 15 minutes would slow a node that gets many goals


class Recognizing:
    def __init__(self, node: VisionNode[Any], classifying: Classifying) -> None:
        self._classifying = classifying
        goals.serve(node, Recognize, "recognize", self._recognize, result_kept=RESULT_KEPT)

    async def _recognize(self, goal: ServerGoalHandle, result: Recognize.Result) -> None:
        enough = goal.request.confidence
        if not 0 <= enough <= 1:
            raise ValueError(f"confidence is {enough:g}: give up to 1, or 0 to run every stage")

        def relay(answers: Iterator[Result], describe: Describe) -> Iterator[Result]:
            told = None
            for answer in answers:
                if answer.is_news_after(told):
                    told = answer
                    goal.publish_feedback(Recognize.Feedback(result=describe(answer)))
                yield answer
                if goal.is_cancel_requested or (answer.label and 0 < enough <= answer.confidence):
                    return

        await self._classifying.classify(goal.request, result, relay)
