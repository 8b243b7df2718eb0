"""Finding and naming on real photographs and footage, beside the peers."""

import collections
import functools
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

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
    spread,
)
from benchmarks.caching import cached
from benchmarks.peers.networks import MOBILENET, NETWORKS, Nearest, file
from benchmarks.peers.patches import Patches
from benchmarks.peers.sift import Sift
from benchmarks.timing import race

PLACES = {
    "Same place": ("lmo", "fridge", "bobot", "otb"),
    "New place": ("boards", "snacks", "hope"),
}
CHOICES = {"V1": [], "Network": [file(MOBILENET)]}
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


def average_precision(truths: dict, answers: Sequence[Sequence[Detection]]) -> float:
    """In percent. It needs no threshold, so it suits scores that are not calibrated."""
    marks = []
    for path, found in zip(truths, answers, strict=True):
        own = tally(path, found, truths[path])
        marks += [(hit.confidence, hit in own.hits) for hit in own.hits + own.false_alarms]
    right = np.array([hit for _, hit in sorted(marks, reverse=True)], bool)
    precisions = np.cumsum(right) / np.arange(1, len(right) + 1)
    return float(100 * precisions[right].sum() / sum(map(len, truths.values())))


def some(truths: dict, count: int) -> dict:
    """About so many pictures, evenly spaced."""
    return dict(list(truths.items())[:: len(truths) // count or 1])


def finding(bench: Bench) -> Tables:
    rows: list[Row] = []
    for place, names in PLACES.items():
        own = [_found(bench, name) for name in names]
        means = {key: statistics.fmean(row[key] for row in own) for key in list(own[0])[1:]}
        rows += [*own, {"Set": f"**{place}**", **means}]
    for row in rows:
        row |= {f"SIFT ÷ {ours}": row["SIFT: ms"] / row[f"{ours}: ms"] for ours in CHOICES}
    return {
        "real-find": [{k: v for k, v in row.items() if k == "Set" or "%" in k} for row in rows],
        "real-time": [{k: v for k, v in row.items() if "%" not in k} for row in rows],
    }


def _found(bench: Bench, name: str) -> Row:
    truths, row = frames(bench, name), {"Set": name}
    with bench.eye(name) as plain, bench.eye(name, models=CHOICES["Network"]) as learned:
        sift = Sift(bench.split(name).train)
        finders = {"V1": plain.find, "Network": learned.find, "SIFT": sift.find}
        for finder, run in race(finders, list(map(read, truths))).items():
            columns = (f"{finder}: {each}" for each in ("recall, %", "precision, %", "ms"))
            row |= dict(zip(columns, (*scored(truths, run.answers), run.mean), strict=True))
    return row


def against_patches(bench: Bench) -> Tables:
    rows = []
    for name in ("lmo", "fridge", "otb", "boards", "snacks", "scenes"):
        truths, row = some(frames(bench, name), 10), {"Set": name}
        with bench.eye(name, models=CHOICES["Network"]) as eye:
            ours = functools.partial(eye.find, min_confidence=0.01)
            finders = {"Ours": ours, "DINOv2": Patches(bench.split(name).train).find}
            for finder, run in race(finders, list(map(read, truths))).items():
                row[f"{finder}: average precision, %"] = average_precision(truths, run.answers)
                row[f"{finder}: ms"] = run.mean
        rows.append(row | {"Times faster": row["DINOv2: ms"] / row["Ours: ms"]})
    return {"patches": rows}


def answers(
    eye: Recognizer,
    name: str,
    test: Sequence[Sample],
    camera: Callable = images.bgr,
    **options: Any,
) -> list:
    return [
        eye.classify(camera(read(path)), box=box, anywhere=name == "belongings", **options)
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
    guesses, names, trials = [], [], collections.defaultdict(list)
    for name in NAMING:
        test = nameable(bench, name)
        guesses.append({"Set": name})
        names.append({"Set": name})
        for choice, models in CHOICES.items():
            with bench.eye(name, models=models) as eye:
                results, few, half = answers(eye, name, test), spread(test, 100), eye.labels[::2]
                row = {f"{choice}: {k.lower()}": v for k, v in named(test, results).items()}
                guesses[-1][f"Ours, {choice}, %"] = row.pop(f"{choice}: best guess, %")
                names[-1] |= row
                trials[choice, "all"] += zip(test, results, strict=True)
                trials[choice, "half"] += zip(
                    few, answers(eye, name, few, labels=half), strict=True
                )
    calibration = [
        {"Ours": choice, "Classes allowed": allowed, **_at_nine_tenths(pairs)}
        for (choice, allowed), pairs in trials.items()
    ]
    return {"real-guess": guesses, "real-name": names, "real-confidence": calibration}


def _at_nine_tenths(pairs: Sequence[tuple[Sample, Result]]) -> Row:
    marks = [
        best_guess(got) == sample.label for sample, got in pairs if 0.85 <= got.confidence < 0.95
    ]
    return {"Answers at 0.85 to 0.95": len(marks), "Of those, right, %": percent(marks)}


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
    return {"real-guess": rows}
