"""Finding and naming on real photographs and footage, beside the peers."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace

from active_vision import Recognizer, images
from active_vision.datasets.detections import by_picture, recall_and_precision, tally
from active_vision.datasets.samples import Sample
from active_vision.results import Detection, Result
from benchmarks.bench import (
    Bench,
    Row,
    Tables,
    accuracy,
    best_guess,
    cropped,
    percent,
    progress,
    read,
)
from benchmarks.caching import cached
from benchmarks.peers.networks import NETWORKS, Nearest
from benchmarks.peers.sift import Sift
from benchmarks.timing import race

PLACES = {
    "Same place": ("lmo", "fridge", "bobot", "otb"),
    "New place": ("boards", "snacks", "hope"),
}
NAMING = ("hope", "boards", "snacks", "lmo", "fridge", "dvds", "belongings", "dreambooth")


def frames(bench: Bench, name: str) -> dict:
    """The true objects of each test picture."""
    pictures = by_picture(replace(bench, sample=None).split(name).test)
    return {path: pictures[path] for path in sorted(pictures)[: bench.sample]}


def scored(truths: dict, answers: Sequence[Sequence[Detection]]) -> tuple[float, float]:
    """Recall and precision, in percent."""
    tallies = [
        tally(path, found, truths[path]) for path, found in zip(truths, answers, strict=True)
    ]
    recall, precision = recall_and_precision(tallies)
    return 100 * recall, 100 * precision


def finding(bench: Bench) -> Tables:
    rows: list[Row] = []
    for place, names in PLACES.items():
        own = [_found(bench, name) for name in names]
        means = {key: statistics.fmean(row[key] for row in own) for key in list(own[0])[1:]}
        rows += [*own, {"Set": f"**{place}**", **means}]
    return {"real-find": rows}


def _found(bench: Bench, name: str) -> Row:
    truths = frames(bench, name)
    with bench.eye(name) as eye:
        finders = {"ours": eye.find, "sift": Sift(bench.split(name).train).find}
        ours, sift = race(finders, list(map(read, truths))).values()
    columns = "Recall, %", "Precision, %", "ms", "SIFT: recall, %", "SIFT: precision, %", "SIFT: ms"
    values = *scored(truths, ours.answers), ours.mean, *scored(truths, sift.answers), sift.mean
    return {
        "Set": name,
        **dict(zip(columns, values, strict=True)),
        "Times faster": sift.mean / ours.mean,
    }


def answers(
    eye: Recognizer, name: str, test: Sequence[Sample], camera: Callable = images.bgr
) -> list:
    return [
        eye.classify(camera(read(path)), box=box, anywhere=name == "belongings")
        for _, path, box in progress(test, name)
    ]


def best_guesses(test: Sequence[Sample], guesses: Sequence[str | None]) -> float:
    known = [(sample, guess) for sample, guess in zip(test, guesses, strict=True) if sample.label]
    return accuracy(*zip(*known, strict=True))


def nameable(bench: Bench, name: str) -> list[Sample]:
    """The test rows, but for the few whose box is too small to ask about."""
    return [sample for sample in bench.split(name).test if min((sample.box or (0, 0, 8))[2:]) >= 8]


def named(test: Sequence[Sample], results: Sequence[Result]) -> Row:
    pairs = [(sample.label, result.label) for sample, result in zip(test, results, strict=True)]
    return {
        "Best guess, %": best_guesses(test, list(map(best_guess, results))),
        "Named rightly, %": percent(got == label for label, got in pairs if label),
        "Named wrongly, %": percent(got not in (None, label) for label, got in pairs),
        "ms": 1000 * statistics.fmean(result.elapsed for result in results),
    }


def naming(bench: Bench) -> Tables:
    rows = []
    for name in NAMING:
        test = nameable(bench, name)
        with bench.eye(name) as eye:
            rows.append({"Set": name, **named(test, answers(eye, name, test))})
    return {"real-name": rows}


def peers(bench: Bench) -> Tables:
    """Their best guesses. Each is shown the box, if there is one."""
    rows = []
    for name in NAMING:
        split = bench.split(name)._replace(test=[s for s in nameable(bench, name) if s.label])

        def by_sift(split=split) -> float:
            sift = Sift(split.train)
            return accuracy(split.test, [sift(cropped(sample)) for sample in split.test])

        networks = {f"{network}, %": Nearest(network, split).accuracy for network in NETWORKS}
        rows.append({"Set": name, "SIFT + FLANN, %": cached(("boxed", split), by_sift), **networks})
    return {"real-name": rows}
