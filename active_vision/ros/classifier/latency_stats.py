"""How long answers take, and how many come late."""

from __future__ import annotations

import statistics
from collections import deque

from active_vision.ros.health import Report

RECENT = 100  # answers


class LatencyStats:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=RECENT)
        self._answers = self._missed = 0

    def note(self, took: float, budget: float) -> None:
        """Count a request's answer. Both are in seconds, and a budget of 0 is no limit."""
        self._times.append(took)
        self._answers += 1
        self._missed += 0 < budget < took

    def report(self) -> Report:
        values: dict[str, float] = {"answers": self._answers, "missed deadlines": self._missed}
        if self._times:
            values["answer latency (ms)"] = 1000 * statistics.median(self._times)
        return Report(values)
