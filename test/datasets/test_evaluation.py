"""Scores, on answers whose stages are known."""

from pathlib import Path

import pytest

from active_vision.datasets.evaluation import Answer, accuracy, accuracy_by_stage, confusions
from active_vision.datasets.samples import Sample
from active_vision.geometry import Box
from active_vision.results import Candidate, Result, Stage, Status


def answer(label, leaders):
    """A stage a second, each led by the next of the leaders."""
    stages = tuple(Stage(64, 2, leader, time) for time, leader in enumerate(leaders, 1))
    ranking = tuple(Candidate(leader, 1) for leader in leaders[-1:])
    result = Result(Status.UNKNOWN, Box(0, 0, 8, 8), 0, ranking, stages, len(stages))
    return Answer(Sample(label, Path()), result)


ANSWERS = [answer("a", "a"), answer("b", "aab"), answer("b", "aa"), answer("b", "")]


def test_an_answer_that_ended_early_stands_at_later_stages():
    stages, times, accuracies = zip(*accuracy_by_stage(ANSWERS), strict=True)
    assert (stages, times) == ((1, 2, 3), (0.75, 1.25, 1.5))
    assert accuracies == pytest.approx((1 / 2, 1 / 2, 2 / 3))
    assert accuracies[-1] == accuracy(ANSWERS)


def test_featureless_pictures_alone_still_give_a_point():
    assert accuracy_by_stage([answer("a", "")]) == [(1, 0, 0)]


def test_confusions_count_every_sample():
    assert confusions(ANSWERS) == {("a", "a"): 1, ("b", "b"): 1, ("b", "a"): 1, ("b", None): 1}
