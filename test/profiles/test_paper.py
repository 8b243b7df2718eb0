"""The cortical-keypoint paper's method."""

from types import SimpleNamespace

import numpy as np
import pytest
from drawn import thing, turned

from active_vision import Recognizer
from active_vision.cortex import foveal
from active_vision.cortex.region import WAVELENGTHS, Region
from active_vision.profiles import paper
from active_vision.results import Status


@pytest.fixture(scope="module")
def eye():
    with Recognizer(profile="paper") as recognizer:
        recognizer.learn_all((str(seed), thing(seed), None) for seed in range(8))
        yield recognizer


@pytest.mark.parametrize("width", [32, 64, 128])
def test_a_descriptor_is_as_wide_as_asked(width):
    def columns(offset):
        """Which of the four columns of bins answer to an edge so many widths right of centre."""
        image = np.zeros((300, 300), np.uint8)
        image[:, 150 + round(offset * width) :] = 200
        (row,) = paper.sift(Region(image), np.array([[0.5, 0.5]]), width)
        return row.reshape(4, 4, 8).sum(axis=(0, 2))

    assert columns(-3 / 8).argmax() == 0
    assert columns(1 / 8)[2] > 0.9 * columns(1 / 8).max()
    assert columns(3 / 8).argmax() == 3
    assert not columns(1.1).any()


def test_a_row_is_sift_and_the_weighted_position_of_a_cortical_keypoint():
    region = Region(thing(0))
    rows = paper.describe(region, 16) * float(paper.STEP)
    points, _ = foveal.detect(region, 16)
    assert rows.shape == (len(points), 130)
    assert np.linalg.norm(rows[:, :128], axis=1) == pytest.approx(512, rel=0.03)
    assert rows[:, 128:] / 3 + 150 == pytest.approx(300 * points, abs=1)


def test_scores_rank_classes_by_summed_distance_whatever_their_size():
    distances = np.array([[1.0, 4.0], [2.0, 1.0], [3.0, 3.0]])
    assert paper.summed_distance(distances, np.array([1, 99, 5])).tolist() == [1, 3, 0]


def test_classes_are_dropped_past_twice_the_best_from_wavelength_32():
    state = {"totals": np.array([1.0, 2.0, 2.1]), "order": np.arange(3), "left": 3}
    kept = [paper.within_twice_the_best(SimpleNamespace(**state, stages=n)) for n in range(6)]
    assert kept == [3, 3, 2, 2, 2, 2]


def test_all_six_scales_run_however_clear_the_answer(eye):
    *early, last = eye.refine(thing(3))
    assert last.label == "3"
    assert {result.status for result in early} == {Status.UNDECIDED}
    assert tuple(stage.scale for stage in last.stages) == WAVELENGTHS
    assert [stage.classes_left for stage in last.stages] == [8, 8, 1, 1, 1, 1]


def test_new_views_are_named(eye):
    assert [eye.classify(turned(thing(seed))).label for seed in range(8)] == eye.labels


def test_a_blank_picture_is_unknown(eye):
    assert eye.classify(np.full((64, 64), 90, np.uint8)).status is Status.UNKNOWN
