"""Things that were never taught, and what confidence means."""

import random
from typing import NamedTuple

import numpy as np

from active_vision import Recognizer
from active_vision.images import Array
from active_vision.results import Result
from benchmarks.bench import (
    Bench,
    Row,
    Tables,
    best_guess,
    examples,
    held_out,
    percent,
    progress,
    spread,
)

DRAWS = {
    50: (6, 250),
    3: (8, 50),
    1: (8, 50),
}  # classes: memories, most views of each kind for each
# Half of each of these is taught too: classes, memories.
OTHERS = {"coil20-4": (10, 3), "orl-1": (20, 3), "grocery-5": (40, 2), "caltech101-15": (50, 1)}
BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1)  # of confidence


class Trial(NamedTuple):
    kind: str  # taught, untaught or background
    truth: str
    stages: list[Result]


def measure(bench: Bench) -> Tables:
    trials = {
        classes: _trials(bench, "coil100-6", classes, *draws) for classes, draws in DRAWS.items()
    }
    return {
        "unknown": [{"Classes": classes, **_summary(asked)} for classes, asked in trials.items()],
        "reliability": _reliability(trials[max(DRAWS)]),
        "unknown-elsewhere": [
            {"Split": split, **_in_short(_trials(bench, split, *draws, 150))}
            for split, draws in OTHERS.items()
        ],
    }


def _trials(bench: Bench, split: str, classes: int, draws: int, most: int) -> list[Trial]:
    return [trial for seed in range(draws) for trial in _ask(bench, split, classes, seed, most)]


def _ask(bench: Bench, split: str, classes: int, seed: int, most: int) -> list[Trial]:
    """Teach a seeded choice of a split's classes, and show it everything else too."""
    train, test = bench.split(split)
    chosen = random.Random(seed).sample(sorted({sample.label for sample in train}), classes)
    taught = spread([sample for sample in test if sample.label in chosen], most)
    untaught = spread([sample for sample in test if sample.label not in chosen], most)
    shown: list[tuple[str, str, Array]] = [
        *(("taught", label, image) for label, image, _ in examples(taught)),
        *(("untaught", label, image) for label, image, _ in examples(untaught)),
        *(("background", "", image) for image in bench.backgrounds()[seed % 2 :: 2]),
    ]
    with Recognizer(profile=held_out(split)) as eye:
        eye.learn_all(examples(sample for sample in train if sample.label in chosen))
        asking = progress(shown, f"{classes} taught")
        return [Trial(kind, truth, list(eye.refine(image))) for kind, truth, image in asking]


def _summary(trials: list[Trial]) -> Row:
    taught = [trial for trial in trials if trial.kind == "taught"]
    row = {"Taught: right label, %": percent(t.stages[-1].label == t.truth for t in taught)}
    for kind in ("untaught", "background"):
        named = [[bool(each.label) for each in t.stages] for t in trials if t.kind == kind]
        row[f"{kind.title()}: no label, %"] = percent(not stages[-1] for stages in named)
        row[f"{kind.title()}: none at any stage, %"] = percent(not any(each) for each in named)
    return row


def _in_short(trials: list[Trial]) -> Row:
    at_nine = [trial for trial in trials if 0.85 <= trial.stages[-1].confidence < 0.95]
    return {
        **{heading: value for heading, value in _summary(trials).items() if "any" not in heading},
        "Answers at 0.85 to 0.95": len(at_nine),
        "Of those, right, %": percent(best_guess(t.stages[-1]) == t.truth for t in at_nine),
    }


def _reliability(trials: list[Trial]) -> list[Row]:
    confidence = np.array([trial.stages[-1].confidence for trial in trials])
    right = np.array([best_guess(trial.stages[-1]) == trial.truth for trial in trials])
    bins = np.digitize(confidence, BINS[1:-1])
    return [
        {
            "Confidence": f"{BINS[k]} to {BINS[k + 1]}",
            "Answers": int(np.sum(bins == k)),
            "Mean confidence, %": percent(confidence[bins == k]),
            "Best guess right, %": percent(right[bins == k]),
        }
        for k in np.unique(bins)
    ]
