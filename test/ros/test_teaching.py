"""Watching, editing and undoing, through the classifier's services."""

import math
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from active_vision.msg import Features
from drawn import thing
from geometry_msgs.msg import Point
from ros.calls import refusal, roi, succeed

from active_vision.geometry import Box
from active_vision.memory.redundancy import MOST_VIEWS
from active_vision.ros.images import encode
from active_vision.simulation.scene import Pose, render, wall

CAT = render("cat", Pose())


@pytest.fixture
def client(robot):
    """The robot's client, with an empty memory and the cat in view."""
    client, camera = robot
    for label in classes(client):
        succeed(client, "forget_class", label=label)
    assert "memory is empty" in refusal(client, "classify", not_before=camera.show(CAT.image))
    return client


def classes(client):
    reply = succeed(client, "list_classes")
    return dict(zip(reply.labels, reply.views, strict=True))


def overlap(region, box):
    return Box(region.x_offset, region.y_offset, region.width, region.height).overlap(box)


def begin_watching(client, pool):
    """The future reply of a long watch of the cat, which has begun."""
    client.call("learn_class", label="")  # both threads then share one ready client
    lesson = pool.submit(succeed, client, "learn_class", label="cat", duration=30.0)
    teaching = client.listen(Features, "features")
    client.wait_until(lambda: len(teaching) > 10, "some frames")
    assert "already watching 'cat'" in refusal(client, "learn_class", label="dog", duration=1.0)
    return lesson


def test_a_watched_teaching_follows_the_object_and_is_one_undo(robot, client):
    camera = robot[1]
    succeed(client, "learn_class", label="thing", image=encode(thing(0)))
    with ThreadPoolExecutor() as pool:
        lesson = begin_watching(client, pool)
        for k in range(16):
            view = render("cat", Pose(turn=(0, 0.02 * k, 0.05 * k), position=(0.005 * k, 0, 1)))
            succeed(client, "classify", not_before=camera.show(view.image), max_stages=1)
        assert classes(client) == {"thing": 1}
        succeed(client, "finish_learning")
        reply = lesson.result()
    assert reply.kept == reply.views > 1 and reply.message == f"learned {reply.kept} views of 'cat'"
    assert overlap(reply.box, view.box) > 0.5
    new = camera.show(render("cat", Pose.numbered(3)).image)
    assert succeed(client, "classify", not_before=new).result.label == "cat"
    assert succeed(client, "undo").message == "took back teaching 'cat'"
    assert classes(client) == {"thing": 1}


def test_a_watch_ends_with_its_time_or_when_the_object_goes(robot, client):
    assert succeed(client, "learn_class", label="cat", roi=roi(CAT.box), duration=0.3).kept == 1
    with ThreadPoolExecutor() as pool:
        lesson = begin_watching(client, pool)
        robot[1].show(wall())
        assert "lost sight" in lesson.result().message
    assert classes(client) == {"cat": 2}


def test_a_lesson_names_the_class_that_it_resembles(client):
    replies = [succeed(client, "learn_class", label=label) for label in ("cat", "cat", "kitten")]
    assert [reply.resembles for reply in replies] == ["", "", "cat"]
    assert "resembles 'cat'" in replies[-1].message


def test_a_typo_leaves_no_trace_in_the_locator(client):
    first = succeed(client, "learn_class", label="cta")
    succeed(client, "undo")
    assert succeed(client, "learn_class", label="cat").box == first.box


def test_a_full_class_says_that_views_gave_way(client):
    for seed in range(MOST_VIEWS + 1):
        reply = succeed(client, "learn_class", label="many", image=encode(thing(seed, 48)))
    assert (reply.views, reply.dropped) == (MOST_VIEWS, 1) and "gave way" in reply.message


def test_views_are_listed_deleted_renamed_and_restored(client):
    for seed in (1, 2):
        succeed(client, "learn_class", label="old", image=encode(thing(seed)))
    first, second = succeed(client, "list_views", label="old").views
    picture = cv2.imdecode(np.frombuffer(second.picture.data, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.absdiff(picture, thing(2)).mean() < 10 and second.box.width == 128
    succeed(client, "rename_class", label="old", new_label="new")
    succeed(client, "forget_view", id=first.id)
    assert [view.id for view in succeed(client, "list_views", label="new").views] == [second.id]
    succeed(client, "undo")
    assert classes(client) == {"new": 2}


def test_the_region_can_be_seen_beforehand_or_picked(robot, client):
    shown = succeed(client, "locate_object")
    assert shown.header.frame_id == "optical" and overlap(shown.box, CAT.box) > 0.8
    assert classes(client) == {}
    aside = render("coffee", Pose(position=(0.6, 0.3, 1.8)))
    refusal(client, "classify", not_before=robot[1].show(cv2.resize(aside.image, (1280, 960))))
    x, y = aside.box.scaled(2).centre
    picked = succeed(client, "locate_object", at_point=True, point=Point(x=x, y=y))
    assert overlap(picked.box, aside.box.scaled(2)) > 0.7


def test_bad_requests_are_refused_with_the_cause(client):
    for duration in (-1.0, 31.0, math.nan):
        assert "duration" in refusal(client, "learn_class", label="cat", duration=duration)
    picture = encode(CAT.image)
    assert "picture" in refusal(client, "learn_class", label="cat", duration=1.0, image=picture)
    assert "nothing is being watched" in refusal(client, "finish_learning")
    assert "never taught" in refusal(client, "list_views", label="cat")
    assert "never taught" in refusal(client, "rename_class", label="cat", new_label="dog")
    assert "no view" in refusal(client, "forget_view", id=-1)
    for x in (-1.0, 700.0, math.nan):
        assert "outside" in refusal(client, "locate_object", at_point=True, point=Point(x=x))
