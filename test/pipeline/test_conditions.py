"""What users of such tools report: rolls, sizes, light, cover, large frames, copies, backdrops."""

import cv2
import numpy as np
import pytest

from active_vision import Recognizer
from active_vision.datasets.evaluation import teach
from active_vision.datasets.splits import read_split


@pytest.fixture(scope="module")
def pasted(data):
    from benchmarks import pasted  # it reads the image sets

    return pasted


@pytest.fixture(scope="module")
def eye(data):
    with Recognizer() as eye:
        teach(eye, read_split(data / "scenes.tsv").train)
        yield eye


@pytest.mark.parametrize(
    ("condition", "least"),
    [
        ("plain", 18),
        ("on its side", 16),
        ("upside down", 16),
        ("at any roll", 16),
        ("slanted by 50°", 16),
        ("at 45 px", 16),
        ("under tungsten", 16),
        ("a third hidden", 14),
        ("in a 1080p frame", 16),
        ("in a 4K frame", 16),
    ],
)
def test_twenty_objects_are_found(eye, data, pasted, condition, least):
    assert pasted.found(eye, data, pasted.CONDITIONS[condition]) >= least


def test_twelve_copies_are_twelve_detections(eye, data, pasted):
    assert [pasted.copies_found(eye, data, label) for label in eye.labels[:3]] == [12] * 3


def test_objects_taught_on_black_are_named_on_grey_and_on_white(data, pasted):
    train, test = read_split(data / "coil100-6.tsv")
    with Recognizer() as eye:
        teach(eye, train)
        for level in (128, 255):
            named = [
                eye.classify(pasted.repainted(s.path, level)).label == s.label for s in test[::23]
            ]
            assert np.mean(named) >= 0.85


def ball(colour, centre=(160, 120), radius=50):
    """A lit sphere on a grey table."""
    y, x = (np.mgrid[:240, :320] - np.array(centre[::-1])[:, None, None]) / radius
    lit = np.clip(1.05 - 0.4 * np.hypot(x + 0.35, y + 0.35), 0, 1)[..., None] * colour
    image = np.where((np.hypot(x, y) < 1)[..., None], lit, 150)
    return cv2.GaussianBlur(np.uint8(image), (0, 0), 0.8), (
        *np.subtract(centre, radius),
        *[2 * radius] * 2,
    )


def test_a_green_ball_is_neither_the_red_one_nor_the_blue():
    balls = {"red ball": (40, 40, 220), "blue ball": (220, 70, 40)}
    with Recognizer() as eye:
        eye.learn_all((label, *ball(colour)) for label, colour in balls.items())
        for label, colour in {**balls, None: (50, 200, 50)}.items():
            image, box = ball(colour, (120, 130), 60)
            assert eye.classify(image, box=box).label == label
            assert eye.classify(image, anywhere=True).label == label
            assert [hit.label for hit in eye.find(image)] == [label] * bool(label)
