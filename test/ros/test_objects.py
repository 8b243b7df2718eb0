"""Tracks, places and events through the nodes; their lifecycle; and parameters while they run."""

import array
import struct
import time

import cv2
import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from active_vision.msg import ObjectEvent, Objects
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from ros.calls import PATIENT, refusal, roi, succeed
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from active_vision.ros.images import decode_depth, encode
from active_vision.ros.simulation.camera import Camera
from active_vision.simulation.scene import FRAME_ID, Pose, render

CAT = ("cat", Pose(position=(-0.4, 0.1, 1.5)))


def start(domain, namespace, **parameters):
    domain.start("feature_node", namespace=namespace)
    memory, depth = domain.home / f"{namespace[1:]}.db", {"depth_topic": "depth/image"}
    domain.start(
        "classifier_node", namespace=namespace, memory_path=memory, **PATIENT | depth | parameters
    )
    client = domain.client(namespace)
    for label in ("cat", "coffee"):
        image, box = render(label, Pose())
        succeed(client, "learn_class", label=label, image=encode(image), roi=roi(box))
    return client, Camera(client.node, 15)


@pytest.fixture(scope="module")
def robot(domain):
    return start(domain, "/a")


def waited(client, **fields):
    return client.outcome(client.wait_for(**{"timeout": 50.0} | fields)).result


def xyz(point):
    return point.x, point.y, point.z


def ask(client, kind, name, **fields):
    service = client.node.create_client(kind, name)
    client.wait_until(service.service_is_ready, name)
    return client.result(service.call_async(kind.Request(**fields)), name)


def test_what_nobody_asked_about_is_remembered(robot):
    client, camera = robot
    camera.hold([CAT])
    client.wait_until(lambda: succeed(client, "list_objects").objects, "the cat", pause=0.2)
    camera.hold([])
    client.wait_until(
        lambda: not succeed(client, "list_objects").objects[0].visible, "it to go", 0.2
    )
    (cat,) = succeed(client, "list_objects", labels=["cat"]).objects
    assert cat.last_seen.sec == pytest.approx(time.time(), abs=60)
    succeed(client, "clear_objects")
    assert not succeed(client, "list_objects").objects


def test_goals_wait_side_by_side_for_an_object_to_come_and_go(robot):
    client, camera = robot
    events, markers = (
        client.listen(ObjectEvent, "object_events"),
        client.listen(MarkerArray, "object_markers"),
    )
    camera.hold([])
    goals = [
        client.wait_for(labels=labels) for labels in (["cat"], ["coffee", "cat"], [], ["coffee"])
    ]
    camera.hold([CAT])
    results = [client.outcome(goal).result for goal in goals[:3]]
    cat = results[0].object
    assert {(each.label, each.object.id) for each in results} == {("cat", cat.id)}
    assert xyz(cat.position) == pytest.approx(CAT[1].position, abs=0.03)
    assert (cat.position_frame, cat.frame) == (FRAME_ID, f"a/cat_{cat.id}")
    client.wait_until(
        lambda: markers and markers[-1].markers[-1].text == f"cat {cat.id}", "a marker"
    )
    assert waited(client, labels=["cat"], gone=True, timeout=1.5).timed_out
    camera.hold([])
    assert waited(client, labels=["cat"], gone=True).success
    client.wait_until(lambda: len(events) > 1, "the events")
    assert [each.kind for each in list(events)[:2]] == [ObjectEvent.APPEARED, ObjectEvent.LEFT]
    client.cancel(goals[3])
    assert client.outcome(goals[3]).status == GoalStatus.STATUS_CANCELED
    assert "did you mean" in waited(client, labels=["cta"]).message


def test_an_object_is_corrected_by_its_id(robot):
    client, camera = robot
    camera.hold([CAT])
    number = waited(client, labels=["cat"]).object.id
    assert client.correct("kitten", object_id=number).mistaken_for == "cat"
    assert waited(client, labels=["kitten"]).object.id == number
    succeed(client, "undo")
    assert "no object 999" in refusal(client, "correct", object_id=999)


def test_some_parameters_can_be_set_while_running(robot):
    client, camera = robot

    def accepted(name, value):
        changes = [Parameter(name, value=value).to_parameter_msg()]
        return (
            ask(client, SetParameters, "classifier_node/set_parameters", parameters=changes)
            .results[0]
            .successful
        )

    assert not accepted("memory_path", "x") and not accepted("rate", -1.0) and accepted("rate", 5.0)
    assert accepted("min_confidence", 1.0)
    assert not succeed(client, "find_objects", not_before=camera.hold([CAT])).detections
    assert accepted("min_confidence", 0.55) and succeed(client, "find_objects").detections


def test_an_inactive_node_takes_no_frames_and_says_so(robot):
    client, camera = robot

    def change(node, transition):
        return ask(
            client, ChangeState, f"{node}/change_state", transition=Transition(id=transition)
        ).success

    assert not change("classifier_node", Transition.TRANSITION_CONFIGURE)
    camera.hold([])
    goal = client.wait_for(labels=["coffee"])
    for node, topic in (("classifier_node", "/a/features"), ("feature_node", "/a/image")):
        assert change(node, Transition.TRANSITION_DEACTIVATE)
        client.wait_until(lambda topic=topic: not client.node.count_subscribers(topic), topic)
    assert "inactive" in client.outcome(goal).result.message and "inactive" in refusal(
        client, "classify"
    )
    for node in ("classifier_node", "feature_node"):
        assert change(node, Transition.TRANSITION_ACTIVATE)
    assert succeed(client, "classify", not_before=camera.hold([CAT])).result.label == "cat"


@pytest.mark.parametrize("target", ["map", "base_link"])
def test_positions_come_through_tf_and_stay_put_as_the_robot_drives(domain, target):
    tf2 = pytest.importorskip("tf2_ros")
    client, camera = start(domain, f"/{target}", target_frame=f"{target}_robot/{target}")
    heard, driven = client.listen(Objects, "objects", keep=1), [2.0]
    camera.hold([CAT])
    client.wait_until(
        lambda: heard and heard[0].objects and "no transform" in heard[0].problem, "it"
    )
    assert not heard[0].objects[0].has_position

    def broadcast():
        stamp, base = client.node.get_clock().now().to_msg(), f"{target}_robot/base_link"
        optical = Transform(
            translation=Vector3(z=1.0), rotation=Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)
        )
        links = [
            (f"{target}_robot/map", base, Transform(translation=Vector3(x=driven[0]))),
            (base, FRAME_ID, optical),
        ]
        sender.sendTransform(
            [
                TransformStamped(
                    header=Header(stamp=stamp, frame_id=a), child_frame_id=b, transform=t
                )
                for a, b, t in links
            ]
        )

    sender, buffer = tf2.TransformBroadcaster(client.node), tf2.Buffer()
    listener, timer = (
        tf2.TransformListener(buffer, client.node),
        client.node.create_timer(0.05, broadcast),
    )
    client.wait_until(lambda: heard[0].objects[0].has_position, "a position")
    cat, offset = heard[0].objects[0], 2.0 * (target == "map")
    assert xyz(cat.position) == pytest.approx((1.5 + offset, 0.4, 0.9), abs=0.03)
    client.wait_until(lambda: cat.frame in buffer.all_frames_as_string(), "its frame")
    camera.hold([])
    client.wait_until(lambda: not succeed(client, "list_objects").objects[0].visible, "it to leave")
    driven[0] = 7.0
    expected = pytest.approx(3.5 - 7 * (target != "map"), abs=0.03)
    client.wait_until(
        lambda: succeed(client, "list_objects").objects[0].position.x == expected, "it"
    )
    timer.cancel()
    assert listener


@pytest.mark.parametrize("encoding", ["16UC1", "32FC1"])
def test_compressed_depth_is_read(encoding):
    scale, offset = 10100.0, -1009.0
    stored = 1500 if encoding == "16UC1" else round(scale / 1.5 + offset)
    values = np.full((8, 8), stored, np.uint16)
    values[0] = 0
    data = array.array(
        "B", struct.pack("<iff", 0, scale, offset) + cv2.imencode(".png", values)[1].tobytes()
    )
    metres = decode_depth(CompressedImage(format=f"{encoding}; compressedDepth png", data=data))
    assert not metres[0].any() and metres[1:] == pytest.approx(1.5, abs=0.001)


def test_a_search_returns_the_position(domain, robot):
    client, camera = robot
    fixation = domain.start("fixation_node", namespace="/a")
    succeed(client, "find_objects", not_before=camera.hold([CAT]))
    found = client.outcome(client.search(label="cat")).result.detection
    assert found.has_position and xyz(found.position) == pytest.approx(CAT[1].position, abs=0.03)
    fixation.stop()
