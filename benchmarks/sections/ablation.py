"""What each part adds on the real sets. It is taken out, and nothing is fitted again."""

import statistics
from dataclasses import replace
from unittest import mock

import numpy as np

from active_vision import Recognizer, images, stages
from active_vision.cortex import local
from active_vision.profiles import Profile, default
from benchmarks.bench import Bench, Row, Tables, best_guess, examples, held_out, read, spread
from benchmarks.sections import real

FINDING, NAMING = ("lmo", "fridge", "otb", "boards"), ("hope", "boards", "dvds", "dreambooth")
PICTURES, BOXES = 20, 60  # of each set


def on_a_grid(image: np.ndarray) -> np.ndarray:
    """About as many points as there are keypoints."""
    y, x = np.mgrid[4 : image.shape[0] - 3 : 10, 4 : image.shape[1] - 3 : 10]
    return np.float32(np.column_stack([x.ravel(), y.ravel()]))


def without_trees(profile: Profile) -> Profile:
    return replace(profile, classify=(default.SHORTLIST, default.VOTE, default.SETTLE))


def without_votes(profile: Profile) -> Profile:
    return replace(profile, classify=(default.SHORTLIST, *default.TREES), find=())


def no_saccade(query, proposal):
    """A peak is taken at its word."""
    yield "peak"
    query.proposals += [proposal] * (proposal not in query.proposals)
    query.update(proposal)


def measure(bench: Bench) -> Tables:
    rows = [_row(bench, "Nothing"), _row(bench, "Colour: a grey camera", camera=images.grey)]
    with mock.patch.object(local, "detect", on_a_grid):
        rows.append(_row(bench, "Keypoints: a regular grid instead"))
    with mock.patch.object(stages, "SACCADE_WAVELENGTHS", ()):
        rows.append(_row(bench, "The class trees", without_trees))
    with mock.patch.object(stages, "_compare_grids", lambda *_: None):
        rows.append(_row(bench, "The comparison on a grid"))
    with mock.patch.object(stages, "_saccade", no_saccade):
        rows.append(_row(bench, "Geometric verification"))
    return {"ablation": [*rows, _row(bench, "The Hough votes", without_votes)]}


def _row(bench: Bench, title: str, change=lambda profile: profile, camera=images.bgr) -> Row:
    found, guessed = [], []
    for name in dict.fromkeys(FINDING + NAMING):
        with Recognizer(profile=change(held_out(name))) as eye:
            eye.learn_all(
                (label, camera(image), box)
                for label, image, box in examples(bench.split(name).train)
            )
            if name in FINDING and eye.can_find:
                truths = real.some(real.frames(bench, name), PICTURES)
                seen = [eye.find(camera(read(path)), min_confidence=0.01) for path in truths]
                found.append(real.average_precision(truths, seen))
            if name in NAMING:
                test = spread(
                    [sample for sample in real.nameable(bench, name) if sample.label], BOXES
                )
                guesses = map(best_guess, real.answers(eye, name, test, camera))
                guessed.append(real.best_guesses(test, list(guesses)))
    finding = {"Finding: average precision, %": statistics.fmean(found) if found else None}
    return {"Without": title, **finding, "Best guess, %": statistics.fmean(guessed)}
