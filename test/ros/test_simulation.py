"""The simulated camera, and the demo as a user runs it."""

import json
import os
import subprocess
import sys

import cv2
import numpy as np
import PIL.Image
import pytest

pytest.importorskip("rclpy")

from sensor_msgs.msg import Image

from active_vision.ros import images
from active_vision.ros.processes import private_domain
from active_vision.simulation.scene import Pose, render


@pytest.mark.parametrize("number", range(5))
def test_the_box_is_where_the_photograph_is(number):
    pose = Pose.numbered(number)
    cat, rocket = render("cat", pose), render("rocket", pose)
    differs = (cat.image != rocket.image).any(axis=2).astype(np.uint8)
    assert cv2.boundingRect(differs) == pytest.approx(cat.box, abs=4)


def test_the_camera_node_shows_changing_views():
    with private_domain() as domain:
        domain.start("simulation.camera", subject="cat", hold=0.2, rate=10.0)
        client = domain.client()
        frames = client.listen(Image, "image")
        client.wait_until(lambda: frames and frames[0].data != frames[-1].data, "a second view")
        assert images.decode(frames[0]).shape == (480, 640, 3)


def test_the_demo_names_new_views_and_leaves_only_its_pictures(tmp_path):
    run = subprocess.run(
        [sys.executable, "-m", "active_vision.cli", "demo", "--json"],
        cwd=tmp_path,
        env={**os.environ, "ROS_HOME": str(tmp_path / "ros")},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout)
    unlimited = report["budgets"][-1]
    assert unlimited["best_guess_right"] == unlimited["views"] == 18
    assert unlimited["named"] >= 16
    assert unlimited["named_wrongly"] == 0
    assert report["search"]["label"] == "coffee" and report["search"]["degrees_off_centre"] < 3
    assert {path.name for path in tmp_path.iterdir()} == {report["picture"], report["animation"]}
    with PIL.Image.open(tmp_path / report["animation"]) as animation:
        assert animation.n_frames > 1
    assert cv2.imread(str(tmp_path / report["picture"])).std() > 30
