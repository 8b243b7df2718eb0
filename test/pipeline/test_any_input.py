"""Whatever the array and the box, the library answers or raises ValueError."""

import contextlib
import gc
import random
import re
import tracemalloc

import cv2
import numpy as np
import pytest
from drawn import thing
from numba.core.dispatcher import Dispatcher

from active_vision import Box, Recognizer
from active_vision.attention import figure
from active_vision.cortex import cells
from active_vision.datasets.exchange import read_views, write_views
from active_vision.profiles import PROFILES

CONTENTS = {
    "shapes": lambda size: cv2.resize(thing(1), size),
    "noise": lambda size: np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8),
    "saturated": lambda size: (cv2.resize(thing(2), size) > 128) * np.uint8(255),
    "white": lambda size: np.full((*size[::-1], 3), 255, np.uint8),
}
LAYOUTS = {
    "plain": lambda image: image,
    "read-only": lambda image: np.frombuffer(image.tobytes(), np.uint8).reshape(image.shape),
    "strided": lambda image: image.repeat(2, axis=1)[:, ::2],
    "flipped": lambda image: np.flip(np.flip(image).copy()),
    "Fortran": np.asfortranarray,
}
SIDES = [7, 8, 9, 32, 33, 100, 300, 641]
CORNERS = [0, -3, 1, 25]
EXTREMES = [
    ((70_000, 8), None),
    ((30_000, 8), None),
    ((8, 5000), None),
    ((400, 8), None),
    ((1500, 20), None),
    ((5000, 300), (0, 25, 5000, 8)),
    ((4000, 3000), (1, 1, 10**9, 10**9)),
]


def odd_pictures(count, seed=0):
    """The extremes, then this many random pictures, each with a box or None."""
    dice = random.Random(seed)
    drawn = [
        (
            tuple(dice.choices(SIDES, k=2)),
            dice.choice([None, dice.choices(CORNERS, k=2) + dice.choices([*SIDES, 10**9], k=2)]),
        )
        for _ in range(count)
    ]
    for size, box in EXTREMES + drawn:
        image = dice.choice([*CONTENTS.values()])(size)
        image = dice.choice([image, image[..., 1].copy()])
        yield dice.choice([*LAYOUTS.values()])(image), box


def use(eye, image, box):
    """Every call that takes a picture, and each box that they give."""
    calls = [
        lambda: [eye.learn("odd", image, box).box],
        lambda: [eye.classify(image, box=box).box],
    ]
    if eye.can_find:
        calls += [
            lambda: [eye.classify(image, anywhere=True).box],
            lambda: [hit.box for hit in eye.find(image)],
            lambda: [figure.locate(image)],
        ]
    boxes = []
    for call in calls:
        try:
            boxes += call()
        except ValueError as error:  # ours, not one that escapes from NumPy
            assert re.search("pixels a side|featureless|stands out", str(error))
    return boxes


@pytest.mark.parametrize("profile", PROFILES)
def test_odd_pictures_are_answered_or_refused_and_the_memory_reopens(profile, tmp_path):
    with Recognizer(tmp_path / "odd.db", profile) as eye:
        eye.learn("thing", thing(1))
        for image, box in odd_pictures(30):
            for found in use(eye, image, box):
                assert found.area and found.intersection(Box.whole(image.shape)) == found
        counts, views = eye.view_counts, list(eye.views("odd").values())
    with Recognizer(tmp_path / "odd.db", profile) as eye:
        assert eye.view_counts == counts
    write_views(views, tmp_path / "export")
    assert list(read_views(tmp_path / "export")) == views


@pytest.mark.parametrize("profile", PROFILES)
def test_no_layout_changes_an_answer_or_compiles_anything(profile):
    eye = Recognizer(profile=profile)
    eye.learn("thing", thing(1))
    scene = np.pad(thing(1, 100), ((40, 40), (70, 70), (0, 0)))
    eye.classify(scene)
    with contextlib.suppress(ValueError):
        figure.locate(scene)
    loops = [each for each in gc.get_objects() if issubclass(type(each), Dispatcher)]
    before = {loop: len(loop.signatures) for loop in loops}
    for image in (scene, scene[..., 1].copy()):
        answers = []
        for arrange in LAYOUTS.values():
            answers.append(use(eye, arrange(image), (70, 40, 100, 100)))
            eye.forget("odd")
        assert all(answer == answers[0] for answer in answers)
    assert [loop for loop in loops if len(loop.signatures) > before[loop]] == []


@pytest.mark.parametrize("shape", [(9000, 9000, 3), (10**6, 10**6), (4, 640)])
def test_a_size_past_the_limits_is_refused_before_a_pixel_is_copied(shape):
    eye, image = Recognizer(), np.broadcast_to(np.uint8(0), shape)
    for call in (eye.classify, eye.find, figure.locate, lambda image: eye.learn("odd", image)):
        with pytest.raises(ValueError, match="megapixels"):
            call(image)


def test_filters_for_ever_new_sizes_take_bounded_memory(monkeypatch):
    monkeypatch.setattr(cells, "CACHE_BYTES", 2_000_000)
    tracemalloc.start()
    for side in range(20, 200, 6):
        cells.respond(np.zeros((side, 100), np.uint8))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 3_000_000
