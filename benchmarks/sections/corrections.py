"""What five corrections do to a set's false alarms and its recall.

The frames are shown in a seeded order. The first five false alarms that are still raised are
corrected as a person would: one on a taught object with that object's label and box, any other as
nothing that was taught. Both columns count only the frames that were not corrected.
"""

import random
import shutil
import statistics
import tempfile
from collections.abc import Iterable
from pathlib import Path

from active_vision import Recognizer
from active_vision.datasets.detections import Tally, recall_and_precision, tally
from active_vision.datasets.samples import Sample
from active_vision.results import Detection
from benchmarks.bench import Bench, Example, Row, Tables, held_out, progress, read
from benchmarks.sections.real import PLACES, frames

CORRECTIONS, ORDERS = 5, 3
ON_OBJECT = 0.5  # the share of a false alarm's box that is in an object's


def half_taught(examples: Iterable[Example]) -> list[Example]:
    """Every second class, so that the others raise false alarms."""
    examples = list(examples)
    kept = sorted({label for label, *_ in examples})[::2]
    return [example for example in examples if example[0] in kept]


def measure(bench: Bench) -> Tables:
    names = [name for place in PLACES.values() for name in place]
    return {
        "corrections": [
            {"Set": name, "Classes taught": taught, **measured(bench, name, memory)}
            for taught, variant in (("all", None), ("half", half_taught))
            for name in progress(names, "Correcting")
            for memory in [bench.memory(name, variant=variant)]
        ]
    }


def measured(bench: Bench, name: str, memory: Path) -> Row:
    """Means over the orders."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Recognizer(shutil.copy(memory, folder), held_out(name)) as eye,
    ):
        truths = {
            path: [each for each in objects if each.label in eye.labels]
            for path, objects in frames(bench, name).items()
        }
        before = {path: _look(eye, path, truths[path]) for path in truths}
        trials = [_trial(eye, truths, before, seed) for seed in range(ORDERS)]
    return {column: statistics.fmean(row[column] for row in trials) for column in trials[0]}


def _trial(eye: Recognizer, truths: dict, before: dict[Path, Tally], seed: int) -> Row:
    corrected: list[Path] = []
    for path in random.Random(seed).sample(list(truths), len(truths)):
        due = len(corrected) < CORRECTIONS and before[path].false_alarms
        if due and (alarms := _look(eye, path, truths[path]).false_alarms):
            meant = _object_under(alarms[0], truths[path])
            eye.correct(read(path), (meant or alarms[0]).box, meant and meant.label)
            corrected.append(path)
    old = [before[path] for path in truths if path not in corrected]
    new = [_look(eye, each.path, truths[each.path]) for each in old] if corrected else old
    for _ in corrected:
        eye.undo()
    row: Row = {"Corrections": len(corrected)}
    for when, tallies in (("before", old), ("after", new)):
        alarms = [(alarm, truths[each.path]) for each in tallies for alarm in each.false_alarms]
        row[f"False alarms {when}"] = len(alarms)
        row[f"On nothing taught, {when}"] = sum(not _object_under(*each) for each in alarms)
        row[f"Recall {when}, %"] = 100 * recall_and_precision(tallies)[0]
    return row


def _look(eye: Recognizer, path: Path, truth: list[Sample]) -> Tally:
    return tally(path, eye.find(read(path)), truth)


def _object_under(alarm: Detection, truth: list[Sample]) -> Sample | None:
    """The taught object that a false alarm misnames, or frames badly."""
    box = alarm.box
    under = [
        each
        for each in truth
        if box.intersection(each.box).area > ON_OBJECT * box.area
        or (each.label == alarm.label and box.intersection(each.box).area)
    ]
    return max(under, key=lambda s: (s.label == alarm.label, box.overlap(s.box)), default=None)
