import cv2
import numpy as np
import pytest
from drawn import thing, turned

from active_vision import Recognizer, Status
from active_vision.datasets.pictures import read_picture
from active_vision.datasets.splits import read_split


@pytest.mark.parametrize("classes", [1, 3, 12])
def test_untaught_objects_get_no_label_at_any_stage(classes):
    with Recognizer() as eye:
        eye.learn_all((str(seed), thing(seed), None) for seed in range(classes))
        for seed in range(100, 110):
            results = list(eye.refine(thing(seed)))
            assert not any(result.label for result in results)
            assert results[-1].status is Status.UNKNOWN and results[-1].ranking


def test_the_same_colours_in_another_shape_get_no_label():
    with Recognizer() as eye:
        eye.learn_all(("0", turned(thing(0), degrees), None) for degrees in (-8, 0, 8))
        assert eye.classify(turned(thing(0), 4)).label == "0"
        assert eye.classify(np.roll(thing(0).transpose(1, 0, 2), 50, axis=1)).label is None


def test_a_desk_that_is_in_every_unboxed_picture_gets_no_label_and_seldom_lends_one():
    desk = cv2.blur(thing(70, 240), (9, 9))

    def on_desk(seed, degrees=0):
        image = desk.copy()
        image[60:180, 60:180] = turned(thing(seed, 120), degrees)
        return image

    with Recognizer() as eye:
        eye.learn_all((str(k), on_desk(k, roll), None) for k in range(3) for roll in (-8, 0, 8))
        assert [eye.classify(on_desk(k, 4)).label for k in range(3)] == ["0", "1", "2"]
        assert eye.classify(desk).label is None
        assert sum(bool(eye.classify(on_desk(k)).label) for k in range(3, 23)) <= 4


def test_confidence_means_what_it_says_with_half_of_coil_taught(data):
    train, test = read_split(data / "coil100-6.tsv")
    chosen = sorted({sample.label for sample in train})[::2]
    with Recognizer() as eye:
        eye.learn_all((s.label, read_picture(s.path), None) for s in train if s.label in chosen)
        answers = [(s.label, eye.classify(read_picture(s.path))) for s in test[::5]]
    assert np.mean([got.label == label for label, got in answers if label in chosen]) >= 0.93
    assert np.mean([got.label is None for label, got in answers if label not in chosen]) >= 0.78
    assert np.mean([got.label == label for label, got in answers if got.confidence >= 0.9]) >= 0.95
