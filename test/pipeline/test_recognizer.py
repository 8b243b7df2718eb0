import subprocess
import sys

import cv2
import numpy as np
import pytest
from drawn import thing, turned

from active_vision import Box, Recognizer, Status, constants
from active_vision.memory.view import View
from active_vision.profiles import PROFILES


@pytest.fixture
def eye():
    with Recognizer() as eye:
        eye.learn_all((f"thing {seed}", thing(seed), None) for seed in range(8))
        yield eye


def test_new_views_are_recognised(eye):
    for seed in range(8):
        result = eye.classify(turned(thing(seed, 200)))
        assert (result.label, result.status) == (f"thing {seed}", Status.RECOGNIZED)
        assert 0.5 < result.confidence <= 1


def test_a_box_picks_the_object(eye):
    assert eye.classify(np.hstack([thing(1), thing(2)]), box=(128, 0, 128, 128)).label == "thing 2"


def test_refine_goes_coarse_to_fine_and_ends_with_the_answer_of_classify(eye):
    image = turned(thing(3))
    results = list(eye.refine(image))
    stages = results[-1].stages
    assert [len(result.stages) for result in results] == list(range(1, len(stages) + 1))
    assert [stage.scale for stage in stages] == sorted((s.scale for s in stages), reverse=True)
    assert stages[-1].classes_left < 8
    assert results[-1].ranking == eye.classify(image).ranking


def test_a_budget_too_small_gets_the_coarsest_answer_and_says_so(eye):
    result = eye.classify(turned(thing(3)), time_budget=1e-9)
    assert result.overran and len(result.stages) == 1
    assert result.ranking[0].label == "thing 3"


def test_max_stages_limits_the_scales(eye):
    result = eye.classify(thing(99), max_stages=2)
    assert (len(result.stages), result.status, result.label) == (2, Status.UNDECIDED, None)


def test_candidates_limit_the_ranking_and_must_have_been_taught(eye):
    ranking = eye.classify(thing(1), labels=["thing 2", "thing 1"]).ranking
    assert [candidate.label for candidate in ranking] == ["thing 1", "thing 2"]
    with pytest.raises(ValueError, match=r"never taught.*'thing 1'"):
        eye.classify(thing(1), labels=["thng 1"])


def test_a_ranking_is_as_long_as_asked():
    with Recognizer() as eye:
        eye.learn_all((str(seed), thing(seed), None) for seed in range(14))
        lengths = [
            len(eye.classify(thing(1), **size).ranking) for size in ({}, {"ranking_size": 99})
        ]
        assert lengths == [10, 14]


def test_the_table_of_costs_does_not_grow_with_every_new_shape(eye):
    sizes = []
    for side in range(330, 390, 3):
        eye.find(thing(1, side)[: side - 50])
        sizes.append(len(eye._costs))
    assert sizes[-1] <= sizes[0] + 1


def test_the_fingerprint_covers_every_constant_that_a_description_reads(monkeypatch):
    read, load = set(), constants.load
    monkeypatch.setattr(constants, "load", lambda name: read.add(name) or load(name))
    for box in (Box(0, 0, 256, 256), Box(60, 60, 120, 120)):
        PROFILES["default"].describe(View.cut("thing", thing(0, 256), box))
    assert "figure" in read and read <= set(PROFILES["default"].constants)


def test_teaching_and_forgetting_rebuild_no_other_class(eye):
    tree = eye._memory.classes.by_label["thing 0"].tree
    assert eye.learn("thing 1", turned(thing(1))).views == 2
    eye.forget("thing 2")
    assert eye._memory.classes.by_label["thing 0"].tree is tree
    assert "thing 2" not in eye.labels
    assert eye.classify(thing(2)).label != "thing 2"


def test_colour_tells_a_red_copy_from_a_blue_one():
    shape = cv2.cvtColor(thing(0), cv2.COLOR_BGR2GRAY)[..., None]
    copies = {"red": np.uint8(shape * [0.3, 0.3, 1]), "blue": np.uint8(shape * [1, 0.3, 0.3])}
    with Recognizer() as eye:
        eye.learn_all((label, image, None) for label, image in copies.items())
        assert [eye.classify(turned(image)).label for image in copies.values()] == ["red", "blue"]


def test_grey_and_colour_cameras_recognise_each_others_objects(eye):
    eye.learn("grey", cv2.cvtColor(thing(50), cv2.COLOR_BGR2GRAY))
    assert eye.classify(turned(thing(50))).label == "grey"
    assert eye.classify(cv2.cvtColor(turned(thing(4)), cv2.COLOR_BGR2GRAY)).label == "thing 4"


def test_a_memory_reopens_with_the_same_answers(tmp_path):
    with Recognizer(tmp_path / "new" / "memory.db") as eye:
        for seed in (2, 0, 1, 0):
            eye.learn(str(seed), thing(seed))
        before = eye.classify(turned(thing(0)))
    with Recognizer(tmp_path / "new" / "memory.db") as eye:
        assert eye.view_counts == {"0": 2, "1": 1, "2": 1}
        assert eye.classify(turned(thing(0))).ranking == before.ranking


def test_nothing_to_rank_says_why(eye):
    blank = np.full((48, 64), 90, np.uint8)
    assert not eye.classify(blank).ranking and "featureless" in eye.classify(blank).message
    with Recognizer() as empty:
        assert "empty" in empty.classify(thing(0)).message


@pytest.mark.parametrize(
    ("label", "image", "box", "cause"),
    [
        ("  ", thing(0), None, "empty"),
        (42, thing(0), None, "text"),
        ("a" * 101, thing(0), None, "limit"),
        ("a", None, None, "cv2.imread"),
        ("a", thing(0).astype(float), None, "8-bit"),
        ("a", np.zeros((64, 64), np.uint8), None, "featureless"),
        ("a", thing(0), (500, 0, 50, 50), "outside"),
        ("a", thing(0), (0, 0, float("nan"), 50), "four numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_example_is_refused_with_the_rest_of_its_batch(eye, label, image, box, cause):
    with pytest.raises(ValueError, match=cause):
        eye.learn_all([("fine", thing(20), None), (label, image, box)])
    assert len(eye.labels) == 8


@pytest.mark.parametrize("budget", [-1, float("nan"), "soon"])
def test_a_bad_budget_is_refused(eye, budget):
    with pytest.raises(ValueError, match="time_budget"):
        eye.classify(thing(0), time_budget=budget)


def test_the_library_imports_no_ros():
    code = "import sys; from active_vision import Recognizer; sys.exit('rclpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
