"""Whether calls return within their budget."""

import functools
import itertools
from collections.abc import Iterator

import numpy as np

from benchmarks.bench import Bench, Row, Tables, percent, pictures, read
from benchmarks.sections.speed import scratch
from benchmarks.timing import in_fresh_process, race, timed

BUDGETS = (3, 10, 30, 100)  # milliseconds
GRACE = 2  # milliseconds
CALLS, LESSONS = 100, 3  # for each budget
WORK = (("classify", "caltech101-15"), ("find", "scenes"))


def in_python(bench: Bench) -> Tables:
    return {"deadlines": [row for call, split in WORK for row in _rows(bench, call, split)]}


def in_ros(bench: Bench) -> Tables:
    return in_fresh_process("pipeline", bench.data)


def _rows(bench: Bench, call: str, split: str) -> Iterator[Row]:
    memory, (train, test) = bench.memory(split), bench.split(split, CALLS)
    shown, lessons = pictures(test), itertools.cycle(train)
    with scratch(memory) as eye:
        asks = {ms: functools.partial(getattr(eye, call), time_budget=ms / 1000) for ms in BUDGETS}
        for budget, run in race(asks, shown).items():
            after_teaching = []
            for image, (label, path, box) in zip(shown[:LESSONS], lessons, strict=False):
                eye.learn(f"another {label}", read(path), box)
                after_teaching.append(timed(asks[budget], image)[1])
            first = in_fresh_process("startup", memory, test[0].path, call, budget / 1000)
            yield {
                "Call": f"`{call}` on {split}",
                "Budget, ms": budget,
                f"Within budget + {GRACE} ms, %": percent(t <= budget + GRACE for t in run.times),
                "Median, ms": float(np.median(run.times)),
                "99th percentile, ms": float(np.percentile(run.times, 99)),
                "First after start-up, ms": first["call_ms"],
                "Worst after teaching, ms": max(after_teaching),
            }
