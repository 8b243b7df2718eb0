"""The time that a request has left."""

from __future__ import annotations

import time

LEAST_BUDGET = 1e-6  # seconds; a spent budget still gets the coarsest answer
# Seconds kept back for a request and its reply to travel and wait their turns: at most so many,
# and at most this share of the budget.
TRANSPORT, TRANSPORT_SHARE = 0.004, 0.6


class Budget:
    """Counts from the arrival of a request. `seconds` is its `time_budget`: 0 for no limit."""

    def __init__(self, seconds: float) -> None:
        if not seconds >= 0:
            raise ValueError(f"time_budget is {seconds}: give seconds above 0, or 0 for no limit")
        self._seconds, self.limited = seconds, seconds > 0
        self._arrival = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._arrival

    def left(self, *, waited: float) -> float | None:
        """Seconds, or None for no limit. Time spent waiting for a frame is not charged."""
        if not self._seconds:
            return None
        usable = self._seconds - min(TRANSPORT, TRANSPORT_SHARE * self._seconds)
        return max(usable + waited - self.elapsed, LEAST_BUDGET)
