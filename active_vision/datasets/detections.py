"""Scoring `find` against the true boxes of a split."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from active_vision.datasets.samples import Sample
from active_vision.results import Detection

LEAST_OVERLAP = 0.5  # intersection over union


class Tally(NamedTuple):
    """How the detections in one picture compare with what is there."""

    path: Path
    hits: list[Detection]
    false_alarms: list[Detection]
    misses: list[Sample]


def by_picture(samples: Iterable[Sample]) -> dict[Path, list[Sample]]:
    """The taught objects in each picture, which may be none."""
    pictures: dict[Path, list[Sample]] = {}
    for sample in samples:
        pictures.setdefault(sample.path, []).extend([sample] if sample.label else [])
    return pictures


def enlarged(found: Iterable[Detection], reduction: int) -> list[Detection]:
    """Detections in a picture that was read reduced, in the pixels of its file."""
    return [hit._replace(box=hit.box.scaled(reduction)) for hit in found]


def tally(path: Path, found: Iterable[Detection], truth: Sequence[Sample]) -> Tally:
    """Each detection, most confident first, claims the object of its label that it covers best."""
    result = Tally(path, [], [], list(truth))
    for each in found:
        same = [
            (each.box.overlap(s.box), s) for s in result.misses if s.box and s.label == each.label
        ]
        if same and max(same)[0] >= LEAST_OVERLAP:
            result.misses.remove(max(same)[1])
            result.hits.append(each)
        else:
            result.false_alarms.append(each)
    return result


def recall_and_precision(tallies: Sequence[Tally]) -> tuple[float, float]:
    """From 0 to 1. With no detection there is no false one, so the precision is 1."""
    counts = [(len(each.hits), len(each.false_alarms), len(each.misses)) for each in tallies]
    hits, false_alarms, misses = map(sum, zip((0, 0, 0), *counts, strict=True))
    return hits / max(hits + misses, 1), 1 - false_alarms / max(hits + false_alarms, 1)
