"""Anytime computations that share the node's thread, a stage at a time.

A thread of their own would compete with rclpy for the interpreter, which takes it back dozens of
times for one call, and so costs more than a whole budget.
"""

from __future__ import annotations

import heapq
import itertools
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from rclpy.node import Node
from rclpy.task import Future

T = TypeVar("T")
PATIENCE = 0.25  # seconds after which even a job with no deadline is due for a stage
# Seconds of work between looks at the node's topics and services, each of which takes time too.
SLICE, POLITE_SLICE = 0.002, 0.0005  # the latter for other work, while requests have budgets
ALERT = 3.0  # seconds after such a request, that another is expected


@dataclass
class _Job:
    stages: Iterator[Any]
    deadline: float
    soon: float
    answer: Any = None
    error: Exception | None = None
    ended: Future = field(default_factory=Future)


class Jobs:
    """Runs the next stage of the job with the earliest deadline, so none waits for a whole job."""

    def __init__(self, node: Node) -> None:
        self._queue: list[tuple[float, int, _Job]] = []
        self._order = itertools.count()
        self._turn = node.create_guard_condition(self._take_turn)
        self._rested, self._alert_until = True, 0.0

    async def run(
        self, stages: Iterator[T], budget: float | None = None, *, soon: float | None = None
    ) -> T:
        """The last answer of `stages`. A request's budget, in seconds, sets only its priority.

        Work with none is due for its next stage `soon` after the last.
        """
        job = _Job(
            stages, math.inf if budget is None else time.monotonic() + budget, soon or PATIENCE
        )
        if budget is not None:
            self._alert_until = time.monotonic() + ALERT
        self._schedule(job)
        self._work()
        await job.ended
        if job.error:
            raise job.error
        return cast(T, job.answer)

    def _schedule(self, job: _Job) -> None:
        due = min(job.deadline, time.monotonic() + job.soon)
        heapq.heappush(self._queue, (due, next(self._order), job))

    def _take_turn(self) -> None:
        """The executor gives this turn before any service's. So a job with no deadline sits every
        second one out, and a request that came during one slice need not wait through the next."""
        self._rested = not self._rested
        if self._queue and self._rested and self._queue[0][2].deadline == math.inf:
            self._turn.trigger()
        else:
            self._work()

    def _work(self) -> None:
        if not self._queue:
            return
        job = heapq.heappop(self._queue)[2]
        polite = job.deadline == math.inf and time.monotonic() < self._alert_until
        pause = time.monotonic() + (POLITE_SLICE if polite else SLICE)
        try:
            for answer in job.stages:
                job.answer = answer
                if pause <= time.monotonic() < job.deadline:  # past that it ends by itself
                    self._schedule(job)
                    break
            else:
                job.ended.set_result(None)
        except Exception as error:
            job.error = error
            job.ended.set_result(None)
        self._turn.trigger()  # for the next stage, or to resume whoever awaits this job
