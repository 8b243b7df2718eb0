"""Time budgets and rates, on a monotonic clock."""

from __future__ import annotations

import contextlib
import math
import numbers
import time
from collections.abc import Callable, Hashable, Iterator

# For each kind of step, the seconds of processor time that it has been taking, and its least.
Costs = dict[Hashable, tuple[float, float]]


class Clock:
    """Starts when it is made, and allows a step only if that is expected to end in time.

    A step is named by its kind, or else is a float: the seconds that it is known to need.
    """

    def __init__(self, budget: float | None, costs: Costs) -> None:
        self._start = time.perf_counter()
        if budget is not None and not (isinstance(budget, numbers.Real) and budget >= 0):
            raise ValueError(f"time_budget must be a number of seconds, 0 or more; got {budget!r}")
        self.budget = math.inf if budget is None else budget
        self._costs = costs

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._start

    def allows(self, step: Hashable, *later: Hashable) -> bool:
        """Whether a step is expected to end in time, and leave enough for some later ones."""
        cost, least = self._cost(step)
        allowed = self.elapsed + cost + sum(self._cost(each)[0] for each in later) <= self.budget
        if least and not allowed:  # or one slow run would rule the step out for ever
            self._costs[step] = max(0.99 * cost, 0.9 * least), least
        return allowed

    def _cost(self, step: Hashable) -> tuple[float, float]:
        return self._costs.get(step, (step if isinstance(step, float) else 0.0, 0.0))

    @contextlib.contextmanager
    def timing(self, step: Hashable) -> Iterator[None]:
        start = time.thread_time()
        yield
        took = time.thread_time() - start
        if not isinstance(step, float):
            cost, least = self._costs.get(step, (took, took))
            self._costs[step] = 0.75 * cost + 0.25 * took, min(least, took)


class RateLimiter:
    """Lets through at most `rate()` events a second, on average."""

    def __init__(self, rate: Callable[[], float]) -> None:
        self._rate, self._last = rate, -math.inf

    def due(self) -> bool:
        """Whether to act now. True counts as an event."""
        now, period = time.monotonic(), 1 / max(self._rate(), 1e-9)
        if now < self._last + period:
            return False
        self._last = max(self._last + period, now - period / 2)
        return True
