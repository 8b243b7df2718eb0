"""Watching an object that is turned, moved, blurred or taken away."""

import functools

import cv2
import numpy as np
import pytest
import skimage.data
from drawn import thing

from active_vision import Recognizer
from active_vision.attention.figure import locate_at
from active_vision.geometry import Box
from active_vision.matching.verification import upright
from active_vision.teaching import keyframes as watching
from active_vision.teaching.description import boxed_model
from active_vision.teaching.keyframes import KeyframeSelector
from active_vision.teaching.tracker import Tracker

ROOM = cv2.resize(skimage.data.coffee()[..., ::-1], (640, 480))
START = Box(100, 150, 150, 150)


def held(picture, box, room=ROOM, degrees=0):
    """A frame with a picture in a box, turned about its centre."""
    frame = room.copy()
    warp = cv2.getRotationMatrix2D((len(picture) / 2,) * 2, degrees, box.width / len(picture))
    warp[:, 2] += np.subtract(box.centre, len(picture) / 2)
    return cv2.warpAffine(picture, warp, (640, 480), frame, borderMode=cv2.BORDER_TRANSPARENT)


@pytest.fixture
def eye():
    with Recognizer() as eye:
        yield eye


def begin(eye, image, box):
    return KeyframeSelector(image, box, functools.partial(eye.prepare, "it"))


@pytest.mark.parametrize("seed", range(3))
def test_the_box_stays_on_a_card_that_moves_and_nears(seed):
    card = thing(seed)
    first = held(card, START)
    tracker = Tracker(first, boxed_model(first, START), upright(START))
    for k in range(30):
        box = Box(100 + 9 * k, 150 + round(60 * np.sin(k / 5)), 150 + 2 * k, 150 + 2 * k)
        assert tracker.follow(held(card, box)).box.overlap(box) > 0.7


@pytest.mark.parametrize("name", ["obj001", "obj006", "obj014", "obj023"])
def test_a_turning_object_is_then_known_from_every_side(eye, data, name):
    def frame(path, x):
        image = np.full((300, 400, 3), 24, np.uint8)
        image[80:208, x : x + 128] = cv2.imread(str(path))
        return image, Box(x, 80, 128, 128)

    views = [
        frame(p, 60 + 3 * k) for k, p in enumerate(sorted((data / "coil100" / name).iterdir()))
    ]
    watch = begin(eye, *views[0])
    for image, _ in views[1:]:
        watch.see(image)
    assert not watch.lost
    assert 2 <= len(watch.examples) <= watching.MOST_KEPT
    eye.learn_prepared(watch.examples)
    eye.learn("other", thing(0))
    assert (
        np.mean([eye.classify(image, anywhere=True).label == "it" for image, _ in views[::3]]) > 0.9
    )


def test_a_still_or_blurred_object_adds_nothing(eye):
    watch = begin(eye, held(thing(1), START), START)
    for _ in range(5):
        watch.see(held(thing(1), START))
    for degrees in range(0, 60, 5):
        watch.see(cv2.blur(held(thing(1), START, degrees=degrees), (15, 1)))
    assert len(watch.examples) == 1
    watch.see(held(thing(1), START, degrees=60))
    assert len(watch.examples) == 2


def test_the_number_of_views_is_bounded(eye, monkeypatch):
    monkeypatch.setattr(watching, "MOST_KEPT", 3)
    watch = begin(eye, held(thing(1), START), START)
    first = watch.examples[0]
    for degrees in range(0, 180, 5):
        watch.see(held(thing(1), START, degrees=degrees))
    assert len(watch.examples) == 3 and watch.examples[0] is first


@pytest.mark.parametrize("way", ["vanishes", "leaves", "fades", "is covered"])
def test_the_background_is_never_learned(eye, way):
    card, first = thing(2), held(thing(2), START)
    watch = begin(eye, first, START)
    for k in range(1, 21 + watching.MOST_MISSES):
        gone = min(k / 20, 1)
        edge = START.x + round(gone * START.width)
        frames = {
            "vanishes": ROOM,
            "leaves": held(card, START._replace(x=START.x - round(260 * gone))),
            "fades": cv2.addWeighted(first, 1 - gone, ROOM, gone, 0),
            "is covered": np.hstack([ROOM[:, :edge], first[:, edge:]]),
        }
        if k == 20:
            while_in_view = len(watch.examples)
        watch.see(frames[way])
    assert watch.lost and len(watch.examples) == while_in_view


def test_a_watch_survives_an_occlusion_during_which_the_object_moves(eye):
    card, later = thing(2), START._replace(x=380)
    watch = begin(eye, held(card, START), START)
    for _ in range(20):
        watch.see(ROOM)
    assert not watch.in_sight and not watch.lost
    for degrees in range(0, 60, 5):
        watch.see(held(card, later, degrees=degrees))
    assert watch.in_sight and watch.examples[-1].box.overlap(later.grown(1.4)) > 0.7


def test_a_point_picks_one_of_two_objects():
    boxes = Box(40, 60, 140, 140), Box(430, 280, 140, 140)
    frame = np.full((480, 640, 3), 200, np.uint8)
    for box, photograph in zip(boxes, (skimage.data.chelsea(), skimage.data.rocket()), strict=True):
        frame[box.slices] = cv2.resize(photograph, box[2:])
    assert all(locate_at(frame, box.centre).overlap(box) > 0.7 for box in boxes)
    for point in ((640, 0), (320, 240)):
        with pytest.raises(ValueError, match="nothing stands out"):
            locate_at(frame, point)
