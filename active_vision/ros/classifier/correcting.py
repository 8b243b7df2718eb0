"""The `correct` service."""

from __future__ import annotations

from builtin_interfaces.msg import Time

from active_vision import Recognizer
from active_vision.geometry import Box
from active_vision.matching.confidence import SAME_PLACE
from active_vision.memory import labels
from active_vision.ros.classifier.feed import Feed, given
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.teaching import Teaching
from active_vision.ros.classifier.tracking import Tracking
from active_vision.ros.classifier.writer import Writer
from active_vision.ros.conversion import as_box, to_box, to_roi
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
        tracking: Tracking | None,
    ) -> None:
        self._eye, self._feed, self._writer = eye, feed, writer
        self._node, self._teaching, self._tracking = node, teaching, tracking

    async def correct(self, request: Correct.Request, reply: Correct.Response) -> None:
        label = labels.checked(request.label) if request.label else None
        tracking, shown = self._tracking, given(request.image) or any(as_box(request.roi))
        if request.object_id and not shown:
            view, box = self._tracked(request.object_id)
        else:
            view, box = await self._shown(request)
        done, reply.change = await self._writer.change(self._eye.correct, view.image, box, label)
        self._writer.tidy()
        if tracking and tracking.frame:
            there = done.box.scaled(tracking.frame.scale / view.scale)
            for each in tracking.world.objects:
                under = (
                    not given(request.image)
                    and each.visible
                    and each.box.overlap(there) > SAME_PLACE
                )
                if under or each.id == request.object_id:
                    tracking.world.relabel(each.id, label)
        reply.box, reply.mistaken_for = to_roi(done.box, view), done.mistaken_for or ""
        reply.removed, reply.message = sum(done.removed.values()), done.message

    def _tracked(self, number: int) -> tuple[Picture, Box | None]:
        if self._tracking and self._tracking.frame:
            for each in self._tracking.world.objects:
                if each.id == number and each.visible:
                    return self._tracking.frame, each.box
        raise ValueError(f"there is no object {number} in view: see list_objects")

    async def _shown(self, request: Correct.Request) -> tuple[Picture, Box | None]:
        await self._feed.wait(request.image, Time())
        view = await self._feed.in_detail(self._feed.view(request.image))
        box = to_box(request.roi, view) or await self._writer.do(self._detected, view)
        if box is None and not given(request.image):
            figure = await self._teaching.figure(view)
            return view, figure.box if figure else None
        return view, box

    def _detected(self, view: Picture) -> Box | None:
        found = self._eye.find(view.image, min_confidence=self._node.settings.min_confidence)
        return found[0].box if found else None
