"""The features message, and boxes between the camera's pixels and the frame's."""

import dataclasses

import numpy as np
import pytest
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from active_vision import attention, cortex
from active_vision.geometry import Box
from active_vision.ros.frames import Frame, Picture
from active_vision.simulation.scene import Pose, render


@pytest.fixture(scope="module")
def frame():
    image = render("cat", Pose()).image
    found = cortex.extract_features(image), attention.salience(image)
    return Frame(Header(frame_id="optical"), image, (1440, 1920), 7, "abc", *found)


def test_a_frame_survives_its_message(frame):
    copy = Frame.from_message(frame.to_message(), "abc")
    assert len(copy.features.points) > 0
    np.testing.assert_equal(dataclasses.asdict(copy), dataclasses.asdict(frame))


@pytest.mark.parametrize(
    "change",
    [
        {"points": [1.0]},
        {"wavelengths": []},
        {"angles": [0.0]},
        {"descriptors": [1, 2, 3]},
        {"frame": Image()},
        {"salience": Image()},
        {"camera_width": 0},
        {"camera_height": 100},
    ],
)
def test_a_malformed_message_is_refused(frame, change):
    message = frame.to_message()
    for field, value in change.items():
        setattr(message, field, value)
    with pytest.raises(ValueError, match="malformed"):
        Frame.from_message(message)


def test_boxes_are_in_camera_pixels():
    view = Picture(Header(), np.zeros((360, 640), np.uint8), (1080, 1920))
    assert view.from_camera(Box(300, 600, 900, 900)) == Box(100, 200, 300, 160)
    assert view.to_camera(Box(100, 200, 300, 160)) == Box(300, 600, 900, 480)
    with pytest.raises(ValueError, match="at least 24 pixels"):
        view.from_camera(Box(0, 0, 10, 10))
    with pytest.raises(ValueError, match="outside the 1920x1080"):
        view.from_camera(Box(2000, 0, 100, 100))
