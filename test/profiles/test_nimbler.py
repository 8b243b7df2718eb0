"""NIMBLE and NIMBLER as profiles of the one pipeline."""

import numpy as np
import pytest
from drawn import thing, turned

from active_vision import Recognizer, images
from active_vision.attention import Retina
from active_vision.cortex.region import Region
from active_vision.datasets import evaluation
from active_vision.datasets.splits import read_split
from active_vision.profiles import PROFILES
from active_vision.profiles.nimbler import SAMPLERS, log_density, nimbler, scan_path
from active_vision.results import Status

NAMES = ("nimbler", "nimbler-primate", "nimble")


def rows(profile, image):
    return np.concatenate(list(profile.look(Region(image))))


@pytest.mark.parametrize("name", NAMES)
def test_another_view_is_recognised_with_a_stage_a_fixation(name):
    with Recognizer(profile=name) as eye:
        eye.learn_all((f"thing {seed}", thing(seed), None) for seed in range(4))
        for seed in range(4):
            results = list(eye.refine(turned(thing(seed))))
            assert results[0].status is Status.UNDECIDED
            assert results[-1].label == f"thing {seed}"
            assert len(results) <= 10


@pytest.mark.parametrize(("name", "size"), [("nimbler", 240), ("nimble", 80)])
def test_a_fixation_has_the_published_size(name, size):
    described = rows(PROFILES[name], thing(0))
    assert (described.shape, described.dtype) == ((10, size), np.int8)


def test_more_fixations_continue_the_same_path_and_colour_plays_no_part():
    longer = rows(nimbler(fixations=15), images.grey(thing(0)))
    assert np.array_equal(longer[:10], rows(nimbler(), thing(0)))
    assert len(np.unique(longer, axis=0)) == 15


def test_samples_of_the_default_retina_become_the_descriptors_that_are_stored():
    image, profile = thing(0), PROFILES["nimbler"]
    samples = np.array([Retina().sample(image, x, y) for x, y in scan_path(image, 10)])
    assert np.abs(profile.from_retina(samples) - rows(profile, image).astype(int)).max() <= 1
    assert PROFILES["nimble"].from_retina is PROFILES["nimbler-primate"].from_retina is None


def test_the_density_falls_with_distance_and_with_the_size_of_the_class():
    distances = np.array([[1.0, 1.0], [4.0, 9.0], [1.0, 1.0]])
    scores = log_density(distances, np.array([10, 10, 20]))
    assert np.exp(scores) == pytest.approx([6, 1, 6 / 4])
    assert np.isfinite(log_density(np.zeros((2, 1)), np.array([10, 10]))).all()


@pytest.mark.parametrize("name", NAMES)
def test_a_blank_view_is_neither_learned_nor_named(name):
    blank = np.full((64, 64), 200, np.uint8)
    with Recognizer(profile=name) as eye:
        eye.learn("thing", thing(0))
        assert eye.classify(blank).status is Status.UNKNOWN
        with pytest.raises(ValueError, match="featureless"):
            eye.learn("wall", blank)


@pytest.mark.parametrize("shape", [(1200, 1200), (16, 2000), (16, 16)])
def test_a_view_of_any_size_is_matched_at_the_size_that_it_is_stored(shape):
    views = [images.resized(thing(seed), *shape) for seed in range(2)]
    with Recognizer(profile="nimbler") as eye:
        eye.learn_all((str(k), view, None) for k, view in enumerate(views))
        assert [eye.classify(view).label for view in views] == ["0", "1"]


def test_no_two_settings_share_a_fingerprint():
    assert len({nimbler(name, count).fingerprint for name in SAMPLERS for count in (10, 15)}) == 6


@pytest.mark.parametrize(
    "settings", [{"sampler": "owl"}, {"fixations": 0}, {"fixations": 2.5}, {"fixations": 10**9}]
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        nimbler(**settings)


@pytest.mark.parametrize(
    ("name", "published"), [("nimbler", 0.895), ("nimbler-primate", 0.835), ("nimble", 0.9)]
)
def test_coil20_comes_within_three_points_of_the_paper(data, name, published):
    split = read_split(data / "coil20-4.tsv")
    with Recognizer(profile=name) as eye:
        evaluation.teach(eye, split.train)
        answers = [evaluation.ask(eye, sample) for sample in split.test]
    assert evaluation.accuracy(answers) >= published - 0.03
