"""Nodes start in any order, outlive each other, take any clock, and end when told to."""

import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from active_vision.srv import LearnClass
from builtin_interfaces.msg import Time
from drawn import thing
from ros.calls import PATIENT, refusal, roi, status, succeed
from ros.camera import Camera

from active_vision.ros.images import encode
from active_vision.ros.processes import NODES
from active_vision.ros.simulation.live import LOOPBACK, free_port, listening
from active_vision.simulation.scene import Pose, render

CAT, COFFEE = render("cat", Pose()), render("coffee", Pose())
SCRIPTS = Path(__file__).parents[2] / "scripts"
SIGNALS = (signal.SIGINT, signal.SIGTERM)


@pytest.fixture(scope="module")
def robot(domain):
    """Nodes on simulated time with no clock. The classifier and the camera come last."""

    def start(name, **parameters):
        parameters |= PATIENT if name == "classifier_node" else {}
        nodes[name] = domain.start(name, use_sim_time=True, **parameters)

    def wait_for(name):
        client.wait_until(lambda: name in client.node.get_node_names(), name)

    nodes, port, client = {}, free_port(), domain.client()
    start("teach_node", panel_port=port)
    start("fixation_node")
    start("feature_node")
    for name in nodes:
        wait_for(name)
    start("classifier_node")
    for label, (image, box) in {"cat": CAT, "coffee": COFFEE}.items():
        succeed(client, "learn_class", label=label, image=encode(image), roi=roi(box))
    succeed(client, "learn_class", label="absent", image=encode(thing(3)))
    camera = Camera(client)
    robot = SimpleNamespace(nodes=nodes, start=start, client=client, camera=camera, port=port)
    yield robot
    robot.camera.close()


def search(robot, label, image):
    """A search that is under way, while the camera shows this image."""
    fixations = []
    succeed(robot.client, "classify", not_before=robot.camera.show(image))
    goal = robot.client.search(fixations.append, label=label, timeout=55.0)
    robot.client.wait_until(lambda: fixations, "a fixation")
    return goal


def begin_watching(client):
    """The future reply of a watched teaching that is under way."""
    service = client.node.create_client(LearnClass, "learn_class")
    client.wait_until(service.service_is_ready, "learn_class")
    reply = service.call_async(LearnClass.Request(label="watched", roi=roi(CAT.box), duration=30.0))
    second = {"label": "second", "duration": 1.0, "roi": roi(CAT.box._replace(width=1))}
    client.wait_until(
        lambda: "already" in refusal(client, "learn_class", **second), "the watch", pause=0.2
    )
    return reply


def ends_cleanly(node, how):
    return node.stop(how) == 0 and "Traceback" not in node.output


@pytest.mark.parametrize("stamp", [Time(sec=5), Time()], ids=["jumped back", "zero"])
def test_frames_are_used_whatever_their_stamps(robot, stamp):
    client = robot.client
    succeed(client, "classify", not_before=robot.camera.show(CAT.image))
    robot.camera.show(COFFEE.image, stamp)
    client.wait_until(lambda: client.call("classify").result.label == "coffee", "the new frame")
    found = client.outcome(client.search(label="coffee", timeout=55.0)).result
    assert found.success and found.header.stamp == stamp, found.message


def test_a_search_outlives_the_feature_node(robot):
    goal = search(robot, "coffee", CAT.image)
    assert ends_cleanly(robot.nodes["feature_node"], signal.SIGTERM)
    robot.start("feature_node")
    robot.camera.show(COFFEE.image)
    found = robot.client.outcome(goal).result
    assert found.success, found.message


def test_a_search_whose_classifier_has_ended_is_aborted_with_that_reason(robot):
    goal = search(robot, "coffee", CAT.image)
    begin_watching(robot.client)
    assert ends_cleanly(robot.nodes["classifier_node"], signal.SIGINT)
    result = robot.client.outcome(goal).result
    assert "classifier_node has stopped" in result.message
    assert not (result.success or result.not_found or "not found" in result.message)
    robot.start("classifier_node")
    assert "watched" not in succeed(robot.client, "list_classes").labels


def test_a_watch_outlives_the_camera_and_the_feature_node(robot):
    client = robot.client
    succeed(client, "classify", not_before=robot.camera.show(CAT.image))
    lesson = begin_watching(client)
    robot.camera.close()
    assert ends_cleanly(robot.nodes["feature_node"], signal.SIGINT)
    robot.start("feature_node")
    robot.camera = Camera(client)
    succeed(client, "classify", not_before=robot.camera.show(CAT.image))
    client.call("finish_learning")
    assert client.result(lesson, "the lesson").kept >= 1


def test_busy_nodes_end_cleanly(robot):
    search(robot, "absent", CAT.image)
    begin_watching(robot.client)
    robot.client.wait_until(lambda: listening(robot.port), "the panel")
    with socket.create_connection((LOOPBACK, robot.port)) as browser:
        browser.sendall(b"GET / HTTP/1.1\r\n")
        for name in ("teach_node", "fixation_node", "classifier_node", "feature_node"):
            assert ends_cleanly(robot.nodes[name], signal.SIGTERM), robot.nodes[name].output


@pytest.mark.parametrize("name", [*NODES, "teach_node"])
def test_ctrl_c_during_the_imports_leaves_no_traceback(domain, name):
    command = [sys.executable, "-X", "importtime", SCRIPTS / name]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as node:
        assert any("numpy" in line for line in node.stderr)
        node.send_signal(signal.SIGINT)
        assert "Traceback" not in node.stderr.read()


def test_a_first_start_says_how_far_it_is_and_ends_at_once(domain, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    node, client = domain.start("classifier_node", namespace="/first"), domain.client("/first")
    progress = r"still starting: compiling the inner loops, \d+ are"
    status(client, "/first/classifier_node", lambda said: re.match(progress, said.message))
    assert ends_cleanly(node, signal.SIGINT) and re.search(progress, node.output)
    assert "classes in" not in node.output, "it went on until it had started"
