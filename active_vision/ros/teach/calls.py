"""The classifier's services as coroutines, which end even if the classifier does."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

from active_vision.ros.client import PATIENCE, REPLIES, SERVICES
from active_vision.ros.node import VisionNode
from active_vision.ros.topics import Event, PeerProblem


class Calls:
    def __init__(
        self, node: VisionNode[Any], services: Iterable[str], patience: float = PATIENCE
    ) -> None:
        self._patience = patience
        self._node, self._event = node, Event(node)
        self._classifier_problem = PeerProblem(node, "classifier_node")
        self._clients = {
            name: node.create_client(SERVICES[name], name, qos_profile=REPLIES) for name in services
        }

    async def __call__(self, service: str, **fields: object) -> Any:
        """A successful reply, or a ValueError that says why there is none."""
        self._node.check_active()
        client, name = self._clients[service], self._node.resolve_service_name(service)
        if not client.service_is_ready():
            remedy = self._classifier_problem() or "start classifier_node in this namespace"
            raise ValueError(f"nothing serves {name}: {remedy}")
        deadline = time.monotonic() + self._patience
        pending = client.call_async(SERVICES[service].Request(**fields))
        pending.add_done_callback(lambda _: self._event.notify())
        while not pending.done():
            if not client.service_is_ready() or time.monotonic() > deadline:
                client.remove_pending_request(pending)
                raise ValueError(f"{name} did not reply: see the log of classifier_node")
            self._node.check_active()
            await self._event.wait()
        reply = pending.result()
        if not reply.success:
            raise ValueError(reply.message)
        return reply
