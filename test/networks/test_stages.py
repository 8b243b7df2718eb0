"""The learned stage, with a toy network and, where `make network` has made it, a real one."""

import cv2
import numpy as np
import pytest
from drawn import thing, turned
from toy_network import toy

from active_vision import Recognizer, Status
from active_vision.cli import main
from active_vision.datasets.evaluation import accuracy, ask, teach
from active_vision.datasets.splits import read_split


@pytest.fixture
def eye(tmp_path):
    """A memory that was taught before there was a network."""
    with Recognizer(tmp_path / "memory.db") as plain:
        plain.learn_all((str(seed), thing(seed), None) for seed in range(6))
    with Recognizer(tmp_path / "memory.db", models=[toy(tmp_path / "toy.onnx")]) as eye:
        yield eye


def test_a_settled_answer_needs_no_network(eye):
    result = eye.classify(thing(2))
    assert result.label == "2" and result.stages[-1].scale > 0


def test_an_open_answer_ends_with_the_network(eye):
    *earlier, last = eye.refine(thing(50))
    assert {result.status for result in earlier} == {Status.UNDECIDED}
    assert last.status is not Status.UNDECIDED and last.stages[-1].scale == 0
    assert len(last.stages) == len(earlier) + 1


def test_the_network_adds_what_the_cortex_misses(eye):
    blurred = cv2.GaussianBlur(turned(thing(3)), (0, 0), 14)
    result = eye.classify(blurred, labels=["1", "3", "4"])
    assert [candidate.label for candidate in result.ranking][:1] == ["3"]
    assert len(result.ranking) == 3


def test_a_network_runs_only_within_the_limits(eye):
    eye._networks[0].seconds = 100
    for limit in ({"time_budget": 10}, {"max_stages": 3}):
        result = eye.classify(thing(50), **limit)
        assert result.status is Status.UNDECIDED and result.stages[-1].scale > 0


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no model file"),
        (lambda path: path.write_text("not a model"), "not an image-embedding"),
        (lambda path: toy(path, metadata={}), "preprocessing"),
        (lambda path: toy(path, flatten="Identity"), "not 8 to 4096"),
    ],
)
def test_an_unsuitable_file_is_named_at_the_start(tmp_path, capsys, make, cause):
    make(tmp_path / "bad.onnx")
    assert main(["classify", __file__, "--model", str(tmp_path / "bad.onnx")]) == 1
    message = capsys.readouterr().err
    assert "bad.onnx" in message and cause in message


def test_only_known_families_are_converted(capsys):
    assert main(["model", "add", "../../someone/else"]) == 1
    assert "timm" in capsys.readouterr().err


def test_mobilenet_tells_categories_better(mobilenet, data):
    split = read_split(data / "caltech101-15.tsv")
    chosen = sorted({sample.label for sample in split.train})[::5]
    train, test = ([s for s in part[::3] if s.label in chosen] for part in split)
    scores = []
    for models in ([], [mobilenet]):
        with Recognizer(models=models) as eye:
            teach(eye, train)
            scores.append(accuracy(ask(eye, sample) for sample in test))
    assert scores[1] > max(scores[0] + 0.1, 0.8)


def test_untaught_objects_get_no_label_from_mobilenet(mobilenet, data):
    train, test = read_split(data / "coil100-6.tsv")
    with Recognizer(models=[mobilenet]) as eye:
        teach(eye, train[:60])
        taught, others = ([ask(eye, s) for s in part] for part in (test[:300:5], test[300::45]))
    assert np.mean([result.label == sample.label for sample, result in taught]) >= 0.93
    assert np.mean([result.label is None for _, result in others]) >= 0.85


def test_finding_works_with_mobilenet(mobilenet):
    room = cv2.GaussianBlur(cv2.resize(thing(70), (640, 480)), (0, 0), 4)
    scene = room.copy()
    scene[200:350, 300:450] = turned(thing(1, 150))
    with Recognizer(models=mobilenet) as eye:
        eye.learn_all((str(seed), thing(seed), None) for seed in range(3))
        assert [hit.label for hit in eye.find(scene)] == ["1"]
        assert eye.find(np.flipud(room)) == []
