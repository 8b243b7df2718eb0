"""Optional work on the newest input."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from active_vision.clock import RateLimiter
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.node import VisionNode
from active_vision.ros.pacing import Demand

T = TypeVar("T")


class Stream(Generic[T]):
    """Does `work` on an input while it is `wanted`: one at a time, at the node's rate at most."""

    def __init__(
        self,
        node: VisionNode[ClassifierSettings],
        demand: Demand,
        wanted: Callable[[], object],
        work: Callable[[T], Awaitable[None]],
    ) -> None:
        self._node, self._wanted, self._work = node, wanted, work
        self._limiter = RateLimiter(lambda: node.settings.rate)
        self._demand, self._busy = demand, False

    def __call__(self, newest: T) -> None:
        if not self._busy and self._wanted() and self._limiter.due():
            self._busy = True
            self._demand.renew()
            self._node.spawn(self._run, newest)

    async def _run(self, newest: T) -> None:
        try:
            await self._work(newest)
        except (ValueError, OSError) as error:
            self._node.complain(f"could not answer for a frame: {error}")
        finally:
            self._busy = False
