"""Node tests run real processes over DDS, on a private domain for each module."""

import pytest

pytest.importorskip("rclpy")

from ros.calls import PATIENT
from ros.camera import Camera

from active_vision.ros.processes import private_domain


@pytest.fixture(scope="module")
def domain():
    with private_domain() as domain:
        yield domain


@pytest.fixture(scope="module")
def robot(domain):
    """A client and a camera, with the two nodes that name what the camera shows."""
    domain.start("feature_node")
    domain.start("classifier_node", **PATIENT)
    client = domain.client()
    camera = Camera(client)
    yield client, camera
    camera.close()
