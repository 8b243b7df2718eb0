"""The main job on real input, and on cameras that are larger than `features` carries."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
from active_vision.msg import Detections, Features
from drawn import thing
from ros.calls import first, refusal, roi, succeed
from std_msgs.msg import Bool

from active_vision.geometry import Box
from active_vision.ros.conversion import as_box
from active_vision.ros.images import encode
from benchmarks.films import film


def stamped(message):
    return message.header.stamp.sec, message.header.stamp.nanosec


def test_a_carton_taught_in_a_film_is_on_detections_later_in_it(robot, data):
    client, camera = robot
    played = list(zip(*film(data, "juice"), strict=True))
    for frame, box in played[: len(played) * 3 // 10 : 30]:
        succeed(client, "learn_class", label="juice", roi=roi(box), not_before=camera.show(frame))
    taught = [view.id for view in succeed(client, "list_views", label="juice").views]

    messages, right, wrong = client.listen(Detections, "detections", keep=1), 0, 0
    later = played[len(played) // 2 :: 10]
    for frame, box in later:
        shown = camera.show(frame)
        since = shown.sec, shown.nanosec
        client.wait_until(lambda at=since: messages and stamped(messages[-1]) >= at, "detections")
        for found in messages[-1].detections:
            assert found.label == "juice" and found.view in taught
            hit = as_box(found.box).overlap(box) >= 0.5
            right, wrong = right + hit, wrong + (not hit)
    assert right >= 0.8 * len(later) and wrong <= 0.1 * right


def test_a_watch_of_a_film_stores_only_views_of_its_object(robot, data):
    client, camera = robot
    frames, boxes = film(data, "rubikscube")
    watched, since = range(0, len(frames) * 3 // 10, 3), camera.show(frames[0])
    client.call("learn_class", label="")  # both threads then share one ready client
    request = {"label": "cube", "roi": roi(boxes[0]), "duration": 30.0, "not_before": since}
    with ThreadPoolExecutor() as pool:
        signals = client.listen(Bool, "teaching")
        lesson = pool.submit(succeed, client, "learn_class", **request)
        client.wait_until(lambda: signals and signals[-1].data, "the lesson")
        for k in watched:
            client.call("classify", not_before=camera.show(frames[k]), max_stages=1)
        client.call("finish_learning")
        assert lesson.result().kept > 2
    later = range(len(frames) // 2, len(frames), 20)
    found = [
        succeed(client, "find_objects", image=encode(frames[k]), labels=["cube"]) for k in later
    ]
    hits = [
        as_box(each.box).overlap(boxes[k]) >= 0.5
        for k, reply in zip(later, found, strict=True)
        for each in reply.detections
    ]
    assert np.mean(hits) >= 0.9 and sum(hits) >= 0.5 * len(later)


def test_a_small_object_is_taught_and_found_in_a_4k_cameras_own_pixels(robot):
    client, camera = robot

    def room(box):
        image = cv2.resize(cv2.GaussianBlur(thing(70, 256), (0, 0), 2), (3840, 2160))
        image[box.slices] = thing(5, box.width)
        return image

    here, there = Box(900, 700, 130, 130), Box(2900, 1500, 130, 130)
    succeed(client, "learn_class", label="tile", roi=roi(here), not_before=camera.show(room(here)))
    shown = camera.show(np.ascontiguousarray(room(there)))
    reply = succeed(client, "find_objects", labels=["tile"], not_before=shown)
    assert reply.complete and [as_box(d.box).overlap(there) > 0.7 for d in reply.detections] == [
        True
    ]
    assert first(client, Features, "features").frame.width == 640
    assert not succeed(client, "find_objects", time_budget=0.2).complete
    assert not succeed(client, "find_objects", labels=["tile"], min_confidence=1.0).detections
    assert "min_confidence" in refusal(client, "find_objects", min_confidence=7.0)
    camera.show(None)
