"""The thread that changes the memory, so that classification keeps its deadlines."""

from __future__ import annotations

import ctypes
import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from active_vision import Recognizer
from active_vision.ros.node import VisionNode

T = TypeVar("T")


class Writer:
    """Does slow work, and all that takes the memory's lock, one piece at a time."""

    def __init__(self, node: VisionNode[Any], eye: Recognizer) -> None:
        self._node, self._eye = node, eye
        self._thread = ThreadPoolExecutor(1, "teaching")
        self._refresh: Future[None] = self._thread.submit(eye.refresh)
        node.regularly(self._follow_the_file)

    async def do(self, work: Callable[..., T], *arguments: object) -> T:
        return await self._node.outcome(self._thread.submit(work, *arguments))

    def tidy(self) -> None:
        """Give freed memory back. Teaching's large temporary arrays would stay with the process."""
        self._thread.submit(gc.collect)  # quick, since what start-up made is frozen
        self._thread.submit(ctypes.CDLL(None).malloc_trim, 0)

    def close(self) -> None:
        """Finish the work in progress, and drop what has not begun."""
        self._thread.shutdown(cancel_futures=True)

    def _follow_the_file(self) -> None:
        """Take in what other processes, such as the command line, have taught or forgotten."""
        if self._refresh.done():
            if error := self._refresh.exception():
                self._node.complain(f"could not read the memory: {error}")
            self._refresh = self._thread.submit(self._eye.refresh)
