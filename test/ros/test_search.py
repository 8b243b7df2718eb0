"""Finding, searching and the head's safety, with the nodes as processes and a simulated head."""

import math
import time
from types import SimpleNamespace

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from active_vision.action import Search
from active_vision.msg import Detection, Detections, Features, Hypotheses
from active_vision.srv import FindObjects
from drawn import thing
from geometry_msgs.msg import PointStamped
from rclpy.action import ActionClient
from rclpy.duration import Duration
from ros.camera import now
from ros.test_nodes import PATIENT, first, refusal, roi, succeed
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from active_vision.attention.viewpoint import angle_between
from active_vision.geometry import Box
from active_vision.ros.client import ACTION_QUEUES
from active_vision.ros.fixation.joints import Joints
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.images import encode
from active_vision.ros.simulation.camera import Camera
from active_vision.ros.simulation.pan_tilt import JOINTS, PanTilt
from active_vision.simulation import room
from active_vision.simulation.scene import Pose, render

RATE = 10
ABSENT = {"label": "absent", "image": encode(thing(3))}


@pytest.fixture(scope="module")
def robot(domain):
    domain.start("feature_node")
    domain.start("classifier_node", **PATIENT)
    domain.start("fixation_node", joint_timeout=1.0, **JOINTS)
    client, hardware = domain.client(), domain.client().node
    head = PanTilt(hardware, room.gallery(), Camera(hardware, RATE).show, RATE)
    commands = client.listen(JointTrajectory, "joint_trajectory", keep=None)
    succeed(client, "learn_class", **ABSENT)
    for label in ("rocket", "coins", "coffee"):
        image, box = render(label, Pose())
        succeed(client, "learn_class", label=label, image=encode(image), roi=roi(box))
    succeed(client, "find_objects", not_before=now())
    return SimpleNamespace(client=client, head=head, commands=commands)


def moves(robot):
    robot.commands.clear()
    robot.client.wait_until(lambda: robot.commands, "the head to move")


def holds_still(robot, *, after=0.5):
    time.sleep(after)
    robot.commands.clear()
    time.sleep(0.8)
    return not robot.commands


def test_objects_are_found_and_confirmed_while_the_head_stays_put(robot, domain):
    client = domain.client()
    reply = succeed(client, "find_objects", labels=["coins"])
    (found,) = reply.detections
    assert reply.complete and found.label == "coins"
    centre = found.box.x_offset + found.box.width / 2, found.box.y_offset + found.box.height / 2
    truth = room.viewpoint(0, 0).pixels(room.direction(room.HANGING["coins"]))
    assert math.dist(centre, truth) < 30
    assert not succeed(client, "find_objects", time_budget=1e-6).complete
    assert "did you mean 'coins'" in refusal(client, "find_objects", labels=["coin"])
    assert "coins" in [each.label for each in first(client, Detections, "detections").detections]
    answers = client.listen(Hypotheses, "hypotheses")
    client.wait_until(lambda: any(each.confirmed for each in list(answers)), "a confirmation")
    point = first(client, PointStamped, "gaze_target").point
    assert math.hypot(point.x, point.y, point.z) == pytest.approx(1)
    assert not robot.commands
    for subscription in list(client.node.subscriptions):
        client.node.executor.create_task(client.node.destroy_subscription, subscription)


def test_a_search_ends_with_the_object_centred_and_keeps_to_the_limits(robot):
    steps = []
    ended = robot.client.outcome(robot.client.search(steps.append, label="coffee", timeout=55.0))
    assert ended.status == GoalStatus.STATUS_SUCCEEDED, ended.result.message
    assert ended.result.detection.label == "coffee" and ended.result.fixations >= len(steps) > 1
    assert ended.result.direction.point.z > math.cos(0.05)
    axis = room.viewpoint(*robot.head.position()).rotation[:, 2]
    assert angle_between(axis, room.direction(room.HANGING["coffee"])) < 0.08
    waypoints = np.array([command.points[0].positions for command in list(robot.commands)])
    assert (np.abs(waypoints) <= (1, 0.35)).all()
    assert holds_still(robot)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"label": "cofee"}, "did you mean 'coffee'"),
        ({"label": ""}, "empty"),
        ({"label": "coffee", "timeout": math.nan}, "timeout"),
        ({"label": "absent", "timeout": 3.0}, "not found in 3 s"),
    ],
)
def test_a_search_that_cannot_succeed_says_why(robot, fields, cause):
    ended = robot.client.outcome(robot.client.search(**fields))
    assert ended.status == GoalStatus.STATUS_ABORTED and cause in ended.result.message
    assert ended.result.not_found == ("not found" in cause)


def test_every_goal_of_a_burst_is_answered_and_the_last_one_runs(robot):
    client = robot.client
    action = ActionClient(client.node, Search, "search", **ACTION_QUEUES)
    client.wait_until(action.server_is_ready, "the action")
    goals = [Search.Goal(label="absent")] * 99 + [Search.Goal(label="cofee")]
    burst = client.node.executor.create_task(lambda: [action.send_goal_async(g) for g in goals])
    handles = [client.result(each, "a goal") for each in client.result(burst, "the burst")]
    messages = [client.outcome(handle).result.message for handle in handles]
    assert all("replaced" in message for message in messages[:-1]), set(messages)
    assert "did you mean 'coffee'" in messages[-1]


def test_a_new_goal_replaces_the_last_and_cancelling_stops_the_head(robot):
    client = robot.client
    replaced, goal = client.search(label="absent"), client.search(label="absent")
    assert "replaced" in client.outcome(replaced).result.message
    moves(robot)
    client.cancel(goal)
    assert client.outcome(goal).status == GoalStatus.STATUS_CANCELED
    assert holds_still(robot)


def test_an_enabled_head_holds_still_for_teaching_and_stale_joints(robot):
    client = robot.client
    succeed(client, "fixation_node/enable", data=True)
    moves(robot)
    succeed(client, "learn_class", **ABSENT)
    assert holds_still(robot, after=0.3)
    moves(robot)
    robot.head.reporting = False
    assert holds_still(robot, after=1.5)
    robot.head.reporting = True
    succeed(client, "fixation_node/reset")
    moves(robot)
    succeed(client, "fixation_node/enable", data=False)
    assert holds_still(robot)


def test_a_search_fixates_what_the_classifier_has_seen_and_waits_for_its_verdict(domain):
    """The test plays a busy classifier, which takes one frame in four."""
    nodes = [
        domain.start("feature_node", namespace="/busy"),
        domain.start("fixation_node", namespace="/busy", joint_timeout=60.0, **JOINTS),
    ]
    client = domain.client("/busy")
    node, targets = client.node, client.listen(PointStamped, "gaze_target")
    head = PanTilt(node, room.gallery(), Camera(node, RATE).show, RATE)
    commands = client.listen(JointTrajectory, "joint_trajectory")
    answers = node.create_publisher(Hypotheses, "hypotheses", 10)
    node.create_service(FindObjects, "find_objects", lambda *_: FindObjects.Response(success=True))

    def answer(about, **fields):
        answers.publish(Hypotheses(sequence=about.sequence, sought="mug", **fields))

    def take(features):
        time.sleep(0.05)
        if features.sequence % 4 == 0:
            answer(features)

    def judge():
        centred = Detection(label="mug", confidence=1.0, box=roi(Box.around(320, 240, 80, 80)))
        answer(steps[-1].fixation, looked=True, confirmed=[centred])
        return goal.status == GoalStatus.STATUS_SUCCEEDED

    node.create_subscription(Features, "features", take, 1)
    client.wait_until(lambda: len(targets) > 5, "free viewing")
    taken = []
    for _ in range(4):
        steps = []
        goal = client.search(steps.append, label="mug", timeout=55.0)
        client.wait_until(steps.__len__, "a fixation")
        time.sleep(0.3)
        client.wait_until(judge, "the search to end", pause=0.1)
        taken.append(steps[0].fixation.sequence % 4 == 0)
    assert sum(taken) >= 3  # on a busy machine, one may come from lost patience
    assert not commands and not head.position().any()
    assert [each.stop() for each in nodes] == [0, 0]


def test_a_frame_taken_before_the_head_settled_is_skipped_however_late_it_comes(domain):
    client = domain.client("/settling")
    node, chores = client.node, []
    node.settings = FixationSettings(joint_timeout=60.0, settle_time=0.2, **JOINTS)
    node.active, node.regularly = True, chores.append
    joints = Joints(node, lambda: None)
    chores[0]()
    moved = node.get_clock().now()
    state = JointState(header=Header(stamp=moved.to_msg()), name=joints.names, position=[0.1, 0.0])
    send = node.create_publisher(JointState, "joint_states", 1).publish
    client.wait_until(lambda: send(state) or joints.position is not None, "the joints' state")
    time.sleep(0.3)
    delays = (-100, -0.1, 0.1, 0.3)  # the first is on another clock
    stamps = [(moved + Duration(seconds=delay)).to_msg() for delay in delays]
    assert [joints.rested_for(stamp) for stamp in stamps] == [True, False, False, True]


def test_a_search_that_gets_no_frames_says_so(domain):
    node, client = domain.start("fixation_node", namespace="/blind"), domain.client("/blind")
    answer = FindObjects.Response(success=True)
    client.node.create_service(FindObjects, "find_objects", lambda *_: answer)
    ended = client.outcome(client.search(label="mug", timeout=4.0))
    assert ended.status == GoalStatus.STATUS_ABORTED and "no frames" in ended.result.message
    assert "start feature_node" in ended.result.message and not ended.result.not_found
    assert node.stop() == 0


def test_without_joints_there_is_no_head(domain):
    node = domain.start("fixation_node", namespace="/headless")
    client = domain.client("/headless")
    assert "pan_joint" in refusal(client, "fixation_node/enable", data=True)
    assert "classifier_node" in client.outcome(client.search(label="a", timeout=0.3)).result.message
    assert client.node.count_publishers("joint_trajectory") == 0
    assert node.stop() == 0
