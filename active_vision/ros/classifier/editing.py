"""The services that list, rename, forget and undo."""

from __future__ import annotations

import zlib

from std_srvs.srv import Trigger

from active_vision import Recognizer
from active_vision.ros.classifier.writer import Writer
from active_vision.ros.conversion import to_view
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
        numbers = self._eye.view_numbers
        reply.labels, reply.views = list(numbers), [len(each) for each in numbers.values()]
        reply.revisions = [zlib.crc32(repr(each).encode()) for each in numbers.values()]

    async def list_views(self, request: ListViews.Request, reply: ListViews.Response) -> None:
        views = await self._writer.do(self._eye.views, request.label)
        reply.views = [to_view(*each) for each in views.items()]

    async def rename_class(self, request: RenameClass.Request, reply: RenameClass.Response) -> None:
        old, new = request.label, request.new_label
        dropped, reply.change = await self._writer.change(self._eye.rename, old, new, request.merge)
        reply.message = f"renamed {old!r} to {new!r}"
        if dropped:
            reply.message += f"; the class is full, so {dropped} redundant views gave way"

    async def forget_class(self, request: ForgetClass.Request, reply: ForgetClass.Response) -> None:
        _, reply.change = await self._writer.change(self._eye.forget, request.label)
        reply.message = f"forgot {request.label!r}"

    async def forget_view(self, request: ForgetView.Request, reply: ForgetView.Response) -> None:
        owners = [label for label, own in self._eye.view_numbers.items() if request.id in own]
        _, reply.change = await self._writer.change(self._eye.forget_view, request.id)
        reply.message = f"deleted a view of {owners[0]!r}" if owners else "deleted a negative view"
        if owners and owners[0] not in self._eye.labels:
            reply.message = f"deleted the last view of {owners[0]!r}, and so forgot that class"

    async def undo(self, _: Trigger.Request, reply: Trigger.Response) -> None:
        reply.message = await self._writer.do(self._eye.undo)

    async def list_changes(self, _: ListChanges.Request, reply: ListChanges.Response) -> None:
        history = self._eye.history
        reply.ids, reply.descriptions = list(history), list(history.values())

    async def undo_change(self, request: UndoChange.Request, reply: UndoChange.Response) -> None:
        reply.message = await self._writer.do(self._eye.undo, request.id)
