"""The classifier's services as coroutines."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

from active_vision.ros.calls import Caller
from active_vision.ros.client import PATIENCE, SERVICES
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Event, PeerProblem

DISCOVERY = 3.0  # seconds that finding a service may take, when either node has just started


class Calls:
    def __init__(
        self, node: VisionNode[Any], services: Iterable[str], patience: float = PATIENCE
    ) -> None:
        self._node, self._patience = node, patience
        self._classifier_problem, self._tick = PeerProblem(node, "classifier_node"), Event(node)
        self._callers = {name: Caller(node, SERVICES[name], name) for name in services}

    async def __call__(self, service: str, **fields: object) -> Any:
        """A successful reply, or a ValueError that says why there is none."""
        self._node.check_active()
        call, start = self._callers[service], time.monotonic()
        while not call.ready() and time.monotonic() - start < min(DISCOVERY, self._patience):
            await self._tick.wait()
            self._node.check_active()
        if not call.ready():
            remedy = self._classifier_problem() or "start classifier_node in this namespace"
            raise ValueError(f"nothing serves {call.name}: {remedy}")
        if not (reply := await call(time.monotonic() + self._patience, call.ready, **fields)):
            raise ValueError(f"{call.name} did not reply: see the log of classifier_node")
        if not reply.success:
            raise ValueError(reply.message)
        return reply
