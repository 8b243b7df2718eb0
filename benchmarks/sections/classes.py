"""What more classes cost: `scenes`, among ever more of COIL-100 and its recoloured copies."""

import functools
import itertools
import statistics
from collections.abc import Iterable, Iterator

from active_vision import Recognizer, cortex
from benchmarks.bench import Bench, Example, Row, Tables, examples, held_out, read
from benchmarks.sections import real
from benchmarks.sections.speed import COIL, scratch, tenfold
from benchmarks.timing import in_fresh_process, race, timed

COUNTS = (20, 100, 200, 1000)
LIVE_BUDGET = 0.016  # seconds: what classifier_node leaves of a call's 20 ms
VIEWS = 3  # of each added class


def measure(bench: Bench) -> Tables:
    truths = dict(itertools.islice(real.frames(bench, "scenes").items(), 50))
    frames = list(map(read, truths))
    files = {count: bench.memory("scenes", variant=_among(bench, count)) for count in COUNTS}
    eyes = {count: Recognizer(file, held_out("scenes")) for count, file in files.items()}
    rows = []
    for count, run in race({count: eye.find for count, eye in eyes.items()}, frames).items():
        recall, precision = real.scored(truths, run.answers)
        row = {
            "Classes": count,
            "`find`, ms": run.mean,
            "Recall, %": recall,
            "Precision, %": precision,
        }
        rows.append(row | _live(eyes[count], frames, truths))
        eyes[count].close()
        with scratch(files[count]) as eye:
            lessons = examples(bench.split("lmo").train[:10])
            rows[-1]["Teaching a view, ms"] = statistics.median(
                timed(eye.learn, *e)[1] for e in lessons
            )
        opened = in_fresh_process("startup", files[count], next(iter(truths)), "find", "inf")
        rows[-1]["Peak RAM, MB"] = opened["peak_mb"]
    return {"classes": rows}


def _live(eye: Recognizer, frames: list, truths: dict) -> Row:
    """Frames that are named rightly, when their features have been published."""
    right = {LIVE_BUDGET: 0, None: 0}
    for frame, truth in zip(frames, truths.values(), strict=True):
        ask = functools.partial(
            eye.classify, anywhere=True, features=cortex.extract_features(frame)
        )
        for budget in right:
            right[budget] += ask(frame, budget).label in {sample.label for sample in truth}
    return {"Live `classify`: named in 20 ms": right[LIVE_BUDGET], "With no budget": right[None]}


def _among(bench: Bench, count: int):
    def variant(own: Iterable[Example]) -> Iterator[Example]:
        taught = {sample.label for sample in bench.split("scenes").train}
        views = list(tenfold(examples(bench.split(COIL).train[:: 6 // VIEWS])))
        labels = sorted({label for label, *_ in views} - taught, key=lambda name: (name[6:], name))
        added = set(labels[: count - len(taught)])
        return itertools.chain(own, (view for view in views if view[0] in added))

    variant.__name__ = f"among_{count}"
    return variant
