"""The examples run as they are."""

import subprocess
import sys
from pathlib import Path

import pytest
from ros.calls import PATIENT

from active_vision.ros.simulation.camera import Camera
from active_vision.simulation.scene import Pose

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(example, *arguments):
    command = [sys.executable, EXAMPLES / example, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_teaching_without_ros():
    assert run("without_ros.py").stdout.startswith("cat (")


def test_a_planner_fetches_what_a_script_taught_and_asks_about_a_new_thing(domain):
    domain.start("feature_node")
    domain.start("classifier_node", depth_topic="depth/image", **PATIENT)
    client = domain.client()
    camera, scene = Camera(client.node, 15), [("astronaut", Pose(position=(-0.1, 0, 1.5)))]
    client.call("classify", not_before=camera.hold(scene))
    taught = run("teach.py", "astronaut")
    assert "Now I see: astronaut" in taught.stdout, taught.stderr
    assert "did you mean 'astronaut'" in run("planner.py", "astronuat").stderr

    command = [sys.executable, EXAMPLES / "planner.py", "astronaut"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as planner:
        goal = list(map(float, planner.stdout.readline().split()[-3:]))
        camera.hold([*scene, ("cat", Pose(position=(0.5, 0, 1.5)))])
        rest, _ = planner.communicate("cat\n", 90)
    assert goal == pytest.approx([-0.06, 0, 0.9], abs=0.04) and "learned view 1 of 'cat'" in rest
    assert client.outcome(client.wait_for(labels=["cat"], timeout=30.0)).result.success
