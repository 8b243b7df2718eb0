"""Services that always reply, with `success` and a `message`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile

from active_vision.memory.labels import MOST_CLASSES
from active_vision.ros.discovery import ReplyGate
from active_vision.ros.node import VisionNode

MOST_CALLS = 32  # in progress at once, for each service
# Given a request and a reply, it fills in the reply, or fails with ValueError or OSError.
Handler = Callable[[Any, Any], Awaitable[None]]


class Services:
    """Offers coroutines as services. While one call awaits something, others go ahead."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._node = node
        self._group = ReentrantCallbackGroup()

    def offer(self, kind: type, name: str, handle: Handler) -> None:
        answer, gate = guarded(self._node, name, handle), ReplyGate(self._node, name)

        async def serve(request: Any, reply: Any) -> Any:
            await answer(request, reply)
            await gate.wait()
            return reply

        qos = QoSProfile(depth=4 * MOST_CALLS)
        self._node.create_service(kind, name, serve, qos_profile=qos, callback_group=self._group)


def guarded(
    node: VisionNode[Any], name: str, handle: Handler, most: int = MOST_CALLS
) -> Callable[[Any, Any], Awaitable[Any]]:
    """A callback that returns its reply, whatever happens in `handle`."""
    calls = 0

    async def serve(request: Any, reply: Any) -> Any:
        nonlocal calls
        calls += 1
        try:
            node.check_active()
            if calls > most:
                raise ValueError(f"busy with {most} calls to {name}: try again later")
            await handle(request, reply)
            reply.success = True
        except (ValueError, OSError) as error:
            reply.message = str(error)
        except Exception as error:
            reply.message = node.fault(error)
        calls -= 1
        return reply

    return serve


def candidates(labels: Sequence[str]) -> list[str] | None:
    """A request's labels; None if they were left out."""
    if len(labels) > MOST_CLASSES:
        raise ValueError(f"labels has {len(labels)} names; the limit is {MOST_CLASSES}")
    return list(labels) or None
