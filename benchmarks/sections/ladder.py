"""Accuracy against time, by budget and by stages, with the peers on the same pictures."""

import functools

from active_vision import Recognizer
from active_vision.images import Array
from benchmarks.bench import Bench, Row, Tables, accuracy, best_guess, pictures
from benchmarks.peers.histogram import Histogram
from benchmarks.peers.networks import MOBILENET, Nearest, file
from benchmarks.peers.sift import Sift
from benchmarks.timing import race

SAMPLES = {"coil100-6": 200, "caltech101-15": 303}  # test pictures
BUDGETS = (1, 2, 5, 10)  # milliseconds
WITH_NETWORKS = (3, 5, 10)  # milliseconds
BY_BUDGET, BY_STAGES = "Ours, by budget", "Ours, by stages"
FULL = "With MobileNet, by budget"


def measure(bench: Bench) -> Tables:
    return {f"ladder-{name}": _climb(bench, name) for name in SAMPLES}


def _guess(eye: Recognizer, image: Array, **limit: float) -> str | None:
    return best_guess(eye.classify(image, **limit))


def _climb(bench: Bench, name: str) -> list[Row]:
    train, test = bench.split(name, SAMPLES[name])
    with bench.eye(name) as eye, bench.eye(name, models=[file(MOBILENET)]) as full:
        ours = functools.partial(functools.partial, _guess, eye)
        stages = 1, 2, 4, 6, 8
        contestants = {
            **{(BY_STAGES, str(count)): ours(max_stages=count) for count in stages},
            **{(BY_BUDGET, f"{ms} ms"): ours(time_budget=ms / 1000) for ms in BUDGETS},
            (BY_BUDGET, "none"): ours(),
            **{
                (FULL, f"{ms} ms"): functools.partial(_guess, full, time_budget=ms / 1000)
                for ms in WITH_NETWORKS
            },
            ("Colour histogram", None): Histogram(train),
            ("SIFT + FLANN", None): Sift(train),
            (MOBILENET, None): Nearest(MOBILENET, bench.split(name)),
        }
        runs = race(contestants, pictures(test))
    return [
        {
            "Method": method,
            "Limit": limit,
            "Mean time, ms": run.mean,
            "Accuracy, %": accuracy(test, run.answers),
        }
        for (method, limit), run in runs.items()
    ]
