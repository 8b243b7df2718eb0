import cv2
import numpy as np
import pytest
from drawn import thing, turned

from active_vision import Box, Recognizer, Status
from active_vision.attention.figure import cut_out
from active_vision.attention.foreground import Background
from active_vision.cortex import extract_features
from active_vision.simulation.scene import Pose, render

ROOM = cv2.GaussianBlur(cv2.resize(thing(70, 256), (640, 480)), (0, 0), 2)
ELSEWHERE = cv2.GaussianBlur(cv2.resize(thing(71, 256), (640, 480)), (0, 0), 2)


def scene(room, *objects):
    """Round objects, each (seed, box), in a room."""
    image = room.copy()
    for seed, box in objects:
        disc = cv2.circle(np.zeros(box[2:], np.uint8), (box[2] // 2,) * 2, box[2] // 2, 1, -1)
        image[box.slices][disc > 0] = turned(thing(seed, box.width), 3, 1)[disc > 0]
    return image


@pytest.fixture(scope="module")
def eye():
    with Recognizer() as eye:
        for seed in range(3):
            box = Box(230, 150, 180, 180)
            eye.learn(str(seed), scene(ROOM, (seed, box)), box)
        yield eye


def test_every_taught_object_is_found_and_two_of_a_class_are_two(eye):
    taught = (0, Box(30, 40, 120, 120)), (0, Box(400, 250, 200, 200)), (1, Box(60, 300, 150, 150))
    found = eye.find(scene(ELSEWHERE, *taught, (9, Box(380, 30, 160, 160))))
    assert found.complete and len(found) == 3
    for seed, box in taught:
        assert any(hit.label == str(seed) and hit.box.overlap(box) > 0.7 for hit in found)


def test_the_background_is_not_learned(eye):
    assert eye.find(ROOM) == []
    assert eye.classify(ROOM, anywhere=True).status is Status.UNKNOWN


@pytest.mark.parametrize("zoom", [1, 3])
def test_an_object_anywhere_in_a_frame_of_any_size_is_named(eye, zoom):
    box = Box(420, 60, 140, 140)
    image = cv2.resize(scene(ELSEWHERE, (2, box)), None, fx=zoom, fy=zoom)
    result = eye.classify(image, anywhere=True)
    assert result.label == "2" and result.box.overlap(box.scaled(zoom)) > 0.7


def test_a_boxed_object_is_named_before_another_background(eye):
    box = Box(420, 60, 140, 140)
    assert eye.classify(scene(ELSEWHERE, (2, box)), box=box.grown(1.15)).label == "2"


def test_an_object_taught_in_a_box_is_named_when_it_fills_the_picture(eye):
    box = Box(420, 60, 140, 140)
    close_up = scene(ELSEWHERE, (2, box))[box.slices]
    assert [eye.classify(close_up, anywhere=each).label for each in (False, True)] == ["2", "2"]


def test_a_room_with_the_colours_of_a_boxed_object_gets_no_label(eye):
    for shift in (40, 100, 160):
        room = np.roll(thing(2, 256).transpose(1, 0, 2), shift, axis=1)
        assert [eye.classify(room, anywhere=each).label for each in (False, True)] == [None, None]


def test_published_features_and_a_fixation_narrow_the_search(eye):
    left, right = Box(40, 150, 160, 160), Box(420, 150, 160, 160)
    image = scene(ELSEWHERE, (0, left), (1, right))
    features = extract_features(image)
    *_, unconfirmed = eye.explore(image, features=features, confirm=False)
    assert not unconfirmed
    assert {hypothesis.label for hypothesis in unconfirmed.hypotheses[:2]} == {"0", "1"}
    assert [hit.label for hit in eye.find(image, features=features, at=right.centre)] == ["1"]
    assert [hit.label for hit in eye.find(image, labels=["0"])] == ["0"]


def test_a_detection_names_the_view_that_matched():
    sides = [thing(20, 160), thing(21, 160)]
    with Recognizer() as eye:
        eye.learn_all(("two-sided", side, None) for side in sides)
        for number, side in zip(eye.views("two-sided"), sides, strict=True):
            image = ELSEWHERE.copy()
            image[100:260, 300:460] = np.rot90(side)
            assert [hit.view for hit in eye.find(image)] == [number]


def test_min_confidence_trades_precision_for_recall(eye):
    image = scene(ELSEWHERE, (0, Box(30, 40, 120, 120)), (1, Box(400, 250, 200, 200)))
    every, usual = eye.find(image, min_confidence=0.01), eye.find(image)
    assert len(usual) == 2 and every[:2] == usual
    between = (usual[0].confidence + usual[1].confidence) / 2
    assert eye.find(image, min_confidence=between) == usual[:1]
    for bad in (0, 60, float("nan"), "high"):
        with pytest.raises(ValueError, match="min_confidence"):
            eye.find(image, min_confidence=bad)


def test_out_of_time_is_neither_a_guess_nor_not_there(eye):
    image = scene(ELSEWHERE, (2, Box(420, 60, 140, 140)))
    assert not eye.find(image, time_budget=0).complete
    assert eye.classify(image, time_budget=0, anywhere=True).status is Status.UNDECIDED


def test_nothing_is_found_in_a_blank_frame_or_with_an_empty_memory(eye):
    assert eye.find(np.zeros((8, 900), np.uint8)) == []
    with Recognizer() as empty:
        assert empty.find(ROOM) == []


def test_what_stayed_the_same_since_other_frames_is_the_room():
    poster, box = (5, Box(300, 130, 220, 220)), Box(110, 150, 180, 180)
    wall, background = np.full_like(ROOM, 110), Background()
    for seed, place in enumerate([Box(20, 20, 110, 110), Box(510, 10, 110, 110)]):
        background.see(scene(wall, poster, (seed + 2, place)))
    image = scene(wall, poster, (1, box))
    assert cut_out(image, foreground=background.changes(image)).box.overlap(box) > 0.7


def test_a_picture_with_transparency_is_found_on_any_background():
    cut = np.dstack(
        [thing(3, 160), cv2.circle(np.zeros((160, 160), np.uint8), (80, 80), 70, 255, -1)]
    )
    image, box = ELSEWHERE.copy(), Box(300, 200, 160, 160)
    image[box.slices] = np.where(cut[..., 3:], cut[..., :3], image[box.slices])
    with Recognizer() as eye:
        eye.learn("disc", cut)
        assert [hit.box.overlap(box.grown(7 / 8)) > 0.8 for hit in eye.find(image)] == [True]


def test_what_recurs_from_earlier_lessons_is_located_before_what_is_central():
    room, central = render("coffee", Pose(position=(0, 0, 1.3)))
    image, box = render("cat", Pose(position=(0.6, 0.1, 2.2)), room)
    with Recognizer() as eye:
        eye.learn("cat", *render("cat", Pose()))
        assert eye.figure("cat", image).box.overlap(box) > 0.7
        eye.forget("cat")
        assert eye.figure("cat", image).box.overlap(central) > 0.5
