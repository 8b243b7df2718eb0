"""Optional work, which is done only while somebody wants it."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from active_vision.clock import RateLimiter
from active_vision.ros.node import VisionNode

Condition = Callable[[], object]


class Errand:
    """Repeats a coroutine while it is `wanted`, one at a time and `rate` times a second at most.

    A ValueError ends only that round.
    """

    def __init__(
        self,
        node: VisionNode[Any],
        rate: float,
        wanted: Condition,
        work: Callable[[], Awaitable[None]],
    ) -> None:
        self._node, self._limiter, self._wanted, self._work = (
            node,
            RateLimiter(lambda: rate),
            wanted,
            work,
        )
        self._busy = False
        node.regularly(self._begin)

    def _begin(self) -> None:
        if not self._busy and self._wanted() and self._limiter.due():
            self._busy = True
            self._node.spawn(self._run)

    async def _run(self) -> None:
        with self._node.surviving(), contextlib.suppress(ValueError):
            await self._work()
        self._busy = False
