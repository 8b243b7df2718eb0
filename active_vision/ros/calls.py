"""Calling another node's service from a coroutine, which ends even if that node does."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from active_vision.ros.client import REPLIES
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Event


class Caller:
    def __init__(self, node: VisionNode[Any], kind: Any, name: str) -> None:
        self.name = node.resolve_service_name(name)
        self._node, self._kind, self._news = node, kind, Event(node)
        self._client = node.create_client(kind, name, qos_profile=REPLIES)

    def ready(self) -> bool:
        return bool(self._client.service_is_ready())

    async def __call__(self, until: float, wanted: Callable[[], bool], **fields: object) -> Any:
        """The reply, if it comes `until` that monotonic time and while it is `wanted`."""
        call = None
        while self._node.active and wanted() and time.monotonic() < until:
            if call is None and self.ready():
                call = self._client.call_async(self._kind.Request(**fields))
                call.add_done_callback(lambda _: self._news.notify())
            await self._news.wait()
            if call and call.done():
                return call.result()
        if call:
            self._client.remove_pending_request(call)
        return None
