"""What planners and operators use: the action, depth, vision_msgs, diagnostics, namespaces."""

import array

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticStatus
from ros.calls import PATIENT, first, roi, status, succeed
from ros.camera import Camera, now
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from active_vision.ros.images import encode
from active_vision.simulation.scene import FOCAL_LENGTH, Pose, render

POSITION = (0.15, -0.1, 1.25)
CAT = render("cat", Pose(position=POSITION))


def start(domain, namespace, labels, **parameters):
    """A client and a camera of nodes that have been taught some photographs."""
    memory = domain.home / f"{namespace[1:]}.db"
    domain.start("feature_node", namespace=namespace)
    domain.start(
        "classifier_node", namespace=namespace, memory_path=memory, **PATIENT, **parameters
    )
    client = domain.client(namespace)
    camera = Camera(client)
    for label in labels:
        image, box = render(label, Pose())
        succeed(client, "learn_class", label=label, roi=roi(box), not_before=camera.show(image))
    return client, camera


@pytest.fixture(scope="module")
def robot(domain):
    client, camera = start(
        domain, "/left", ["coffee", "cat"], depth_topic="depth/image", depth_tolerance=10.0
    )
    yield client, camera
    camera.close()


@pytest.fixture
def client(robot):
    client, camera = robot
    succeed(client, "classify", not_before=camera.show(CAT.image))
    return client


def values(status):
    return {each.key: float(each.value) for each in status.values}


def test_recognize_streams_stages_and_stops_when_told(client):
    picture, heard = encode(render("rocket", Pose()).image), []
    whole = client.outcome(client.recognize(heard.append, image=picture))
    assert whole.status == GoalStatus.STATUS_SUCCEEDED and len(whole.result.result.stages) > 1
    client.wait_until(
        lambda: heard or not client.recognize(heard.append, image=picture), "feedback"
    )
    assert heard[0].result.ranking

    def answer(**fields):
        return client.outcome(client.recognize(**fields)).result.result

    assert len(answer(image=picture, time_budget=1e-6).stages) == 1
    assert [each.label for each in answer(labels=["coffee"]).ranking] == ["coffee"]
    content, patient = answer(roi=roi(CAT.box), confidence=0.1), answer(roi=roi(CAT.box))
    assert content.label == patient.label == "cat"
    assert len(content.stages) <= len(patient.stages)


def test_a_cancelled_goal_gives_its_best_answer(robot, client):
    robot[1].show(None)
    later = now()
    later.sec += 1
    goal = client.recognize(not_before=later)
    assert client.cancel(goal).goals_canceling
    robot[1].show(CAT.image)
    ended = client.outcome(goal)
    assert ended.status == GoalStatus.STATUS_CANCELED and ended.result.success
    assert len(ended.result.result.stages) == 1 and ended.result.result.ranking


@pytest.mark.parametrize(
    ("fields", "cause"), [({"labels": ["cot"]}, "'cat'"), ({"confidence": 2.0}, "confidence")]
)
def test_a_bad_goal_is_aborted_with_the_cause(client, fields, cause):
    ended = client.outcome(client.recognize(**fields))
    assert ended.status == GoalStatus.STATUS_ABORTED and cause in ended.result.message


def test_depth_gives_a_position_only_where_it_was_measured(client):
    def position():
        (cat,) = succeed(client, "find_objects").detections
        return (cat.position.x, cat.position.y, cat.position.z) if cat.has_position else None

    def show(metres, encoding):
        stored = (metres * 1000).astype("<u2") if encoding == "16UC1" else metres.astype("<f4")
        height, width = metres.shape
        data = array.array("B", stored.tobytes())
        step = len(data) // height
        return depth.show(
            Image(height=height, width=width, encoding=encoding, step=step, data=data)
        )

    assert position() is None
    camera_matrix = Camera(client, CameraInfo, "depth/camera_info")
    k = np.array([FOCAL_LENGTH / 2, 0, 160, 0, FOCAL_LENGTH / 2, 120, 0, 0, 1], float)
    camera_matrix.show(CameraInfo(width=320, height=240, k=k))
    depth = Camera(client, topic="depth/image")
    for encoding, hole in (("16UC1", 0), ("32FC1", np.nan)):
        metres = np.full((240, 320), 4.0)
        metres[CAT.box.scaled(0.5).slices] = POSITION[2]
        metres[::3] = hole
        show(metres, encoding)
        client.wait_until(position, "a position")
        assert position() == pytest.approx(POSITION, abs=0.02)
        show(np.full_like(metres, hole) if hole else metres[:, :200], encoding)
        client.wait_until(lambda: position() is None, "no position")
    camera_matrix.close()
    depth.close()


def test_results_also_go_out_as_vision_msgs(client):
    vision = pytest.importorskip("vision_msgs.msg")
    named = first(client, vision.Classification, "vision_msgs/classification")
    assert [each.class_id for each in named.results] == ["cat"]
    (found,) = first(client, vision.Detection2DArray, "vision_msgs/detections").detections
    assert found.results[0].hypothesis.class_id == "cat" and found.header.frame_id == "optical"
    centre = found.bbox.center.position
    assert (centre.x, centre.y, found.bbox.size_x) == pytest.approx(
        (*CAT.box.centre, CAT.box.width), abs=25
    )


def test_diagnostics_count_frames_deadlines_and_classes(client):
    succeed(client, "classify", time_budget=1e-6)
    seen = values(status(client, "/left/classifier_node", lambda s: s.level == DiagnosticStatus.OK))
    assert (seen["classes"], seen["views"]) == (2, 2) and seen["missed deadlines"] >= 1
    assert seen["memory file (MB)"] > 0 and seen["answer latency (ms)"] > 0
    seen = values(status(client, "/left/feature_node", lambda s: s.level == DiagnosticStatus.OK))
    assert seen["frame rate (Hz)"] > 0 and seen["frame latency (ms)"] > 0


def test_two_cameras_work_side_by_side(domain, client):
    other, camera = start(domain, "/right", ["rocket"])
    assert succeed(other, "classify").result.label == "rocket"
    assert succeed(client, "classify").result.label == "cat"
    assert succeed(other, "list_classes").labels == ["rocket"]
    camera.close()


def test_a_node_without_frames_names_the_topic_and_the_cause(domain, client):
    node, deaf = domain.start("feature_node", namespace="/deaf"), domain.client("/deaf")

    def complaint(cause):
        return status(deaf, "/deaf/feature_node", lambda s: cause in s.message)

    said = complaint("/left/image")
    assert said.level == DiagnosticStatus.WARN and "nobody publishes /deaf/image" in said.message
    deaf.wait_until(lambda: "/deaf/image" in node.output, "the warning")
    Camera(deaf, CompressedImage, "image/compressed")
    complaint("set the parameter compressed")
    camera = Camera(deaf)
    complaint("has a publisher")
    camera.show(Image(width=64, height=48, encoding="32FC1"))
    assert values(complaint("depth image"))["dropped frames"] > 0
