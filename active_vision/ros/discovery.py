"""Holding a request until its reply can be delivered."""

from __future__ import annotations

import time
from collections import deque
from typing import Any

from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Event, owners

DISCOVERY_TIME = 15.0  # seconds after its start that a node may still be finding the others


class ReplyGate:
    """A new node can hear a client's request seconds before it discovers that client's reader
    of replies. DDS waits a tenth of a second for it, and then drops the reply."""

    def __init__(self, node: VisionNode[Any], *services: str) -> None:
        """Requests come on the first service, and the client needs replies on all of them."""
        self._node, self._news = node, Event(node)
        self._names = [node.resolve_service_name(service) for service in services]
        self._waiting: deque[object] = deque()

    async def wait(self) -> None:
        """Callers go on in the order that they came."""
        self._waiting.append(turn := object())
        try:
            while self._waiting[0] is not turn or self._is_early():
                await self._news.wait()
        finally:
            self._waiting.remove(turn)
            self._news.notify()

    def _is_early(self) -> bool:
        node = self._node
        if time.monotonic() - node.created > DISCOVERY_TIME or not node.active:
            return False
        clients = owners(node.get_publishers_info_by_topic(f"rq{self._names[0]}Request", True))
        readers = (node.get_subscriptions_info_by_topic(f"rr{n}Reply", True) for n in self._names)
        return any(clients - owners(each) for each in readers)
