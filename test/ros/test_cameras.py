"""What was taught on one camera is recognised on any other, through running nodes."""

import time

import cv2
import numpy as np
import pytest
from ros.calls import PATIENT, roi, succeed
from ros.camera import Camera
from ros.encodings import compressed, message, stored_forms
from sensor_msgs.msg import CompressedImage

from active_vision.geometry import Box
from active_vision.ros.images import LAYOUTS, encode
from active_vision.simulation.scene import Pose, render

CAT = render("cat", Pose(turn=(0, 0.15, 0.05), gain=0.9))
SIZES = [(64, 48), (3840, 2160), (320, 240), (1080, 1920), (1280, 400), (481, 641)]
FAULTS = [("data", [0] * 100), ("step", 0), ("encoding", "sepia"), ("encoding", "16UC1")]


@pytest.fixture(scope="module")
def features(domain):
    return domain.start("feature_node")


@pytest.fixture(scope="module")
def robot(domain, features):
    """A client and a camera. Three photographs were taught at 640x480."""
    domain.start("feature_node", compressed=True)
    domain.start("classifier_node", **PATIENT)
    client = domain.client()
    camera = Camera(client)
    for label in ("astronaut", "cat", "coffee"):
        image, box = render(label, Pose())
        succeed(client, "learn_class", label=label, roi=roi(box), not_before=camera.show(image))
    yield client, camera
    camera.close()


def seen_by(width, height):
    """The cat, and its box, as a camera with this many square pixels sees it."""
    zoom = min(width, height) / 400
    scaled = cv2.resize(CAT.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    shift = (width - scaled.shape[1]) // 2, (height - scaled.shape[0]) // 2
    warp = np.column_stack([np.eye(2), shift])
    image = cv2.warpAffine(scaled, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
    x, y, *sides = CAT.box.scaled(zoom)
    return image, Box(x + shift[0], y + shift[1], *sides)


def live(robot, frame, **fields):
    client, camera = robot
    result = succeed(client, "classify", not_before=camera.show(frame), **fields).result
    camera.show(None)
    return result


def test_every_encoding_gives_the_same_label(robot):
    image, box = seen_by(320, 240)
    forms = stored_forms(image)
    frames = {name: message(forms[name], name, padding=3) for name in LAYOUTS}
    for bits in (10, 12):
        frames[bits] = message(forms["mono16"] >> (16 - bits), "mono16", big_endian=True)
    labels = {name: live(robot, frame, roi=roi(box)).label for name, frame in frames.items()}
    assert labels == dict.fromkeys(frames, "cat")


def test_compressed_frames_give_the_same_label(robot):
    client, _ = robot
    camera = Camera(client, CompressedImage, "image/compressed")
    for extension, name in ((".jpg", "png"), (".png", "")):
        assert live((client, camera), compressed(extension, CAT.image, name=name)).label == "cat"
    camera.close()


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_another_size_and_shape_in_the_same_stream(robot, size):
    image, box = seen_by(*size)
    assert live(robot, image, roi=roi(box)).label == "cat"
    assert succeed(robot[0], "classify", image=encode(image[box.slices])).result.label == "cat"
    assert live(robot, image).label == "cat"


def test_bad_frames_get_a_throttled_message_and_the_next_good_one_works(robot, features):
    client, camera = robot
    start = time.monotonic()
    for field, value in FAULTS:
        frame = encode(seen_by(64, 48)[0])
        setattr(frame, field, value)
        camera.show(frame)
        client.wait_until(lambda: "truncated" in features.output, "a complaint")
        time.sleep(0.2)  # several more arrive
        assert live(robot, CAT.image).label == "cat"
    assert features.output.count("dropped a frame") <= 1 + (time.monotonic() - start) / 5
    assert "Traceback" not in features.output
