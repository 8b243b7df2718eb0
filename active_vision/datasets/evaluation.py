"""Teaching a recogniser from files, and scoring its answers."""

from __future__ import annotations

import dataclasses
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from active_vision.datasets.pictures import read_region
from active_vision.datasets.samples import Sample
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.results import Lesson, Result

if TYPE_CHECKING:
    from active_vision import Recognizer


class Answer(NamedTuple):
    """What the recogniser made of a sample."""

    sample: Sample
    result: Result

    @property
    def guess(self) -> str | None:
        """The best guess, recognised or not. A featureless picture has none."""
        return self.result.ranking[0].label if self.result.ranking else None


class Point(NamedTuple):
    """How a set of answers stood after some stages."""

    stages: int
    time: float  # mean seconds a picture
    accuracy: float  # mean per class, from 0 to 1


def teach(eye: Recognizer, samples: Iterable[Sample]) -> list[Lesson]:
    """Learn every sample or none, with any alpha as its mask. An error names its file."""
    culprit = ""

    def views() -> Iterator[tuple[str, Array, Box | None]]:
        nonlocal culprit
        for label, path, box in samples:
            culprit = f"{path}: "
            yield label, *read_region(path, box, alpha=True)[:2]
        culprit = ""

    try:
        return eye.learn_all(views())
    except ValueError as error:
        raise ValueError(f"{culprit}{error}") from None


def ask(
    eye: Recognizer,
    sample: Sample,
    time_budget: float | None = None,
    *,
    max_stages: int | None = None,
    labels: Sequence[str] | None = None,
) -> Answer:
    """Classify one sample. The budget, in seconds, starts once its file has been read."""
    image, box, reduction = read_region(sample.path, sample.box)
    try:
        box = box and Box.checked(box, image.shape)
    except ValueError as error:
        raise OSError(f"cannot use {sample.path}: {error}") from None
    result = eye.classify(image, time_budget, box=box, max_stages=max_stages, labels=labels)
    return Answer(sample, dataclasses.replace(result, box=result.box.scaled(reduction)))


def accuracy_by_class(answers: Iterable[Answer]) -> dict[str, float]:
    """For each label, the share of its samples whose best guess is right."""
    return _shares((answer.sample.label, answer.guess) for answer in answers)


def accuracy(answers: Iterable[Answer]) -> float:
    """Mean per-class top-1 accuracy, from 0 to 1: every class counts the same."""
    return statistics.fmean(accuracy_by_class(answers).values())


def accuracy_by_stage(answers: Sequence[Answer]) -> list[Point]:
    """Accuracy against time, a point a stage. An answer that ended sooner stands as it ended."""
    points = []
    for count in range(1, max([1, *(len(answer.result.stages) for answer in answers)]) + 1):
        guesses, times = zip(*(_after(answer, count) for answer in answers), strict=True)
        shares = _shares(zip((answer.sample.label for answer in answers), guesses, strict=True))
        points.append(Point(count, statistics.fmean(times), statistics.fmean(shares.values())))
    return points


def confusions(answers: Iterable[Answer]) -> Counter[tuple[str, str | None]]:
    """How many samples there are of each (label, best guess), right or wrong."""
    return Counter((answer.sample.label, answer.guess) for answer in answers)


def _after(answer: Answer, count: int) -> tuple[str | None, float]:
    """The best guess after so many stages, and the seconds that it took."""
    if count >= len(answer.result.stages):
        return answer.guess, answer.result.elapsed
    stage = answer.result.stages[count - 1]
    return stage.leader, stage.time


def _shares(guesses: Iterable[tuple[str, str | None]]) -> dict[str, float]:
    marks = defaultdict(list)
    for label, guess in guesses:
        marks[label].append(guess == label)
    return {label: statistics.fmean(marks[label]) for label in sorted(marks)}
