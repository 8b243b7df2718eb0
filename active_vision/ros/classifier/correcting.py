"""The `correct` service."""

from __future__ import annotations

from builtin_interfaces.msg import Time

from active_vision import Recognizer
from active_vision.geometry import Box
from active_vision.memory import labels
from active_vision.ros.classifier.feed import Feed, given
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.teaching import Teaching
from active_vision.ros.classifier.writer import Writer
from active_vision.ros.conversion import to_box, to_roi
from active_vision.ros.frames import Picture
from active_vision.ros.node import VisionNode
from active_vision.srv import Correct


class Correcting:
    def __init__(
        self,
        node: VisionNode[ClassifierSettings],
        eye: Recognizer,
        feed: Feed,
        writer: Writer,
        teaching: Teaching,
    ) -> None:
        self._eye, self._feed, self._writer = eye, feed, writer
        self._least, self._teaching = node.settings.min_confidence, teaching

    async def correct(self, request: Correct.Request, reply: Correct.Response) -> None:
        if request.object_id:
            raise ValueError(
                f"there is no object {request.object_id}, since objects are not tracked: "
                "leave object_id at 0, and give a roi"
            )
        label = labels.checked(request.label) if request.label else None
        await self._feed.wait(request.image, Time())
        view = await self._feed.in_detail(self._feed.view(request.image))
        box = to_box(request.roi, view) or await self._writer.do(self._detected, view)
        if box is None and not given(request.image):
            figure = await self._teaching.figure(view)
            box = figure.box if figure else None
        done = await self._writer.do(self._eye.correct, view.image, box, label)
        self._writer.tidy()
        reply.box, reply.mistaken_for = to_roi(done.box, view), done.mistaken_for or ""
        reply.removed, reply.message = sum(done.removed.values()), done.message

    def _detected(self, view: Picture) -> Box | None:
        found = self._eye.find(view.image, min_confidence=self._least)
        return found[0].box if found else None
