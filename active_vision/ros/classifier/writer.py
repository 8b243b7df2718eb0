"""The thread that changes the memory, so that classification keeps its deadlines."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from active_vision import Recognizer
from active_vision.ros.health import Report
from active_vision.ros.node import VisionNode, give_back_memory

T = TypeVar("T")


class Writer:
    """Does slow work, and all that takes the memory's lock, one piece at a time."""

    def __init__(self, node: VisionNode[Any], eye: Recognizer) -> None:
        self._node, self._eye = node, eye
        eye.auto_refresh = False  # the node's thread must never wait for the file
        self._problem = ""
        self._thread = ThreadPoolExecutor(1, "teaching")
        self._refresh: Future[None] = self._thread.submit(eye.refresh)
        node.regularly(self._follow_the_file)
        node.close_with(self._close)
        node.health.reporters.append(lambda: Report({}, self._problem, error=True))

    async def do(self, work: Callable[..., T], *arguments: object) -> T:
        return await self._node.outcome(self._thread.submit(work, *arguments))

    async def change(self, work: Callable[..., T], *arguments: object) -> tuple[T, int]:
        """As `do`, for work that changes the memory. Also returns the change's number."""
        return await self.do(lambda: (work(*arguments), max(self._eye.history, default=0)))

    def tidy(self) -> None:
        self._thread.submit(give_back_memory)

    def _close(self) -> None:
        """Finish the work in progress, and drop what has not begun."""
        self._thread.shutdown(cancel_futures=True)

    def _follow_the_file(self) -> None:
        """Take in what other processes, such as the command line, have taught or forgotten."""
        if self._refresh.done():
            error = self._refresh.exception()
            self._problem = f"could not read the memory: {error}" if error else ""
            if error:
                self._node.complain(self._problem)
            self._refresh = self._thread.submit(self._eye.refresh)
