"""The services that list, rename, forget and undo."""

from __future__ import annotations

import array

from sensor_msgs.msg import CompressedImage
from std_srvs.srv import Trigger

from active_vision import Recognizer
from active_vision.msg import View
from active_vision.ros.classifier.writer import Writer
from active_vision.ros.conversion import as_roi
from active_vision.srv import (
    ForgetClass,
    ForgetView,
    ListChanges,
    ListClasses,
    ListViews,
    RenameClass,
    UndoChange,
)


class Editing:
    def __init__(self, eye: Recognizer, writer: Writer) -> None:
        self._eye, self._writer = eye, writer

    async def list_classes(self, _: ListClasses.Request, reply: ListClasses.Response) -> None:
        counts = self._eye.view_counts
        reply.labels = sorted(counts)
        reply.views = [counts[label] for label in reply.labels]

    async def list_views(self, request: ListViews.Request, reply: ListViews.Response) -> None:
        reply.views = await self._writer.do(self._views, request.label)

    async def rename_class(self, request: RenameClass.Request, reply: RenameClass.Response) -> None:
        old, new = request.label, request.new_label
        dropped = await self._writer.do(self._eye.rename, old, new, request.merge)
        reply.message = f"renamed {old!r} to {new!r}"
        if dropped:
            reply.message += f"; the class is full, so {dropped} redundant views gave way"

    async def forget_class(self, request: ForgetClass.Request, reply: ForgetClass.Response) -> None:
        await self._writer.do(self._eye.forget, request.label)
        reply.message = f"forgot {request.label!r}"

    async def forget_view(self, request: ForgetView.Request, reply: ForgetView.Response) -> None:
        await self._writer.do(self._eye.forget_view, request.id)
        reply.message = f"deleted view {request.id}"

    async def undo(self, _: Trigger.Request, reply: Trigger.Response) -> None:
        reply.message = await self._writer.do(self._eye.undo)

    async def list_changes(self, _: ListChanges.Request, reply: ListChanges.Response) -> None:
        history = self._eye.history
        reply.ids, reply.descriptions = list(history), list(history.values())

    async def undo_change(self, request: UndoChange.Request, reply: UndoChange.Response) -> None:
        reply.message = await self._writer.do(self._eye.undo, request.id)

    def _views(self, label: str) -> list[View]:
        return [
            View(
                id=number,
                picture=CompressedImage(format="jpeg", data=array.array("B", view.picture)),
                box=as_roi(view.box),
            )
            for number, view in self._eye.views(label).items()
        ]
