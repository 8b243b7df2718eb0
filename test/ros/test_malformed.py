"""No message, however absurd, ends a node; and oversize requests are refused."""

import time

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from ros.calls import PATIENT, refusal, roi, succeed
from sensor_msgs.msg import CameraInfo, Image, RegionOfInterest
from std_msgs.msg import Header

from active_vision import Box, Recognizer, attention, cortex, msg
from active_vision.profiles import PROFILES
from active_vision.ros.frames import MOST_KEYPOINTS, Frame, packed
from active_vision.ros.images import encode
from active_vision.simulation.scene import Pose, render

IMAGE, BOX = render("cat", Pose())
SIZES = st.sampled_from([0, 1, 8, 480, 640, 8000, 2**31, 2**32 - 1])
# The messages' own check refuses the very greatest finite float.
FLOATS = st.floats(width=32).filter(lambda value: not 3.4e38 < abs(value) < np.inf)
BOXES = st.builds(RegionOfInterest, x_offset=SIZES, y_offset=SIZES, width=SIZES, height=SIZES)


def examples(count):
    return settings(
        max_examples=count,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )


@pytest.fixture(scope="module")
def frame():
    found = cortex.extract_features(IMAGE), attention.salience(IMAGE)
    return Frame(Header(), IMAGE, IMAGE.shape[:2], 0, PROFILES["default"].fingerprint, *found)


@st.composite
def absurd_features(draw, frame):
    """Real keypoints, which do vote, moved and multiplied; and perhaps one other field spoilt."""
    message, real = frame.to_message(), frame.features
    count = draw(st.sampled_from([0, 1, 1000, 1000, 3000, MOST_KEYPOINTS + 1]))
    rows = np.arange(count) % len(real.points)
    factors = st.sampled_from([1, 1, 0, -1, 0.13, 3, 150, 1500])
    shift = draw(st.sampled_from([0, 0, -400, 600, 9e4, -9e4, np.nan]))
    message.points = packed("f", real.points[rows] * draw(factors) + shift)
    message.wavelengths = packed(
        "f", real.wavelengths[rows] * draw(factors.filter(lambda f: f > 0))
    )
    message.angles = packed("f", real.angles[rows] * draw(factors))
    message.descriptors = packed("b", real.descriptors[rows])
    message.sources = packed("B", real.sources[rows] + draw(st.sampled_from([0, 0, 0, 1, 2])))
    shapes = st.sampled_from([(1, 1), (8, 8), (8, 640), (640, 8), (700, 700)])
    spoilers = {
        "camera_width": SIZES,
        "camera_height": SIZES,
        "sequence": st.integers(0, 2**64 - 1),
        "frame": arrays(np.uint8, shapes).map(encode) | st.builds(Image, width=SIZES, height=SIZES),
        "salience": arrays(np.float32, shapes, elements=FLOATS).map(encode),
        "wavelengths": arrays(np.float32, count, elements=FLOATS).map(lambda a: packed("f", a)),
        "descriptors": arrays(np.int8, (count, real.descriptors.shape[1])).map(
            lambda a: packed("b", a)
        ),
        "points": st.lists(FLOATS, max_size=3).map(lambda a: packed("f", np.array(a))),
    }
    if field := draw(st.none() | st.sampled_from(list(spoilers))):
        setattr(message, field, draw(spoilers[field]))
    return message


def test_features_are_refused_or_give_boxes_in_the_frame(frame):
    eye = Recognizer()
    eye.learn("cat", IMAGE, BOX)

    @examples(200)
    @given(absurd_features(frame))
    def check(message):
        try:
            seen = Frame.from_message(message)
        except ValueError:
            return
        found = eye.find(seen.image, features=seen.features)
        whole = Box.whole(seen.image.shape)
        assert all(each.box.intersection(whole) == each.box for each in [*found, *found.hypotheses])

    check()


@pytest.fixture(scope="module")
def robot(domain):
    """A client of a classifier and a fixation node, and their processes."""
    nodes = [
        domain.start("classifier_node", rate=100.0, **PATIENT),
        domain.start("fixation_node", rate=100.0),
    ]
    client = domain.client()
    succeed(client, "learn_class", label="cat", image=encode(IMAGE), roi=roi(BOX))
    return client, nodes


def test_the_nodes_outlive_absurd_messages(robot, frame):
    client, nodes = robot
    kinds = {
        "features": msg.Features,
        "fixation": msg.Fixation,
        "hypotheses": msg.Hypotheses,
        "camera_info": CameraInfo,
    }
    send = {topic: client.node.create_publisher(kinds[topic], topic, 10).publish for topic in kinds}
    results = client.listen(msg.Classification, "classification")
    fixations = client.listen(msg.Fixation, "fixation")
    client.listen(msg.Detections, "detections")
    for name in ("classifier_node", "fixation_node"):
        client.listen(Image, f"{name}/debug_image", keep=1)

    def recover():
        def answered():
            send["camera_info"](CameraInfo())
            send["features"](frame.to_message())
            return fixations and any(result.label == "cat" for result in list(results))

        results.clear()
        fixations.clear()
        client.wait_until(answered, "answers for a good frame", pause=0.1)

    camera_matrix = st.lists(st.floats() | st.just(500.0), min_size=9, max_size=9)
    hypotheses = st.lists(st.builds(msg.Hypothesis, score=FLOATS | st.just(0.9), box=BOXES))
    others = {
        "camera_info": st.builds(CameraInfo, k=camera_matrix, width=SIZES, height=SIZES, roi=BOXES),
        "fixation": st.builds(msg.Fixation, x=FLOATS, y=FLOATS, camera_width=SIZES),
        "hypotheses": st.builds(
            msg.Hypotheses,
            hypotheses=hypotheses.map(lambda few: few * 200),
            looked=st.booleans(),
            confirmed=st.lists(st.builds(msg.Detection, confidence=FLOATS, box=BOXES)),
        ),
    }

    @examples(60)
    @given(st.fixed_dictionaries({"features": absurd_features(frame), **others}))
    def check(messages):
        for topic, message in messages.items():
            send[topic](message)
        time.sleep(0.05)
        assert "internal error" not in client.call("classify").message

    recover()
    check()
    recover()
    assert "Traceback" not in "".join(node.output for node in nodes)


@pytest.mark.parametrize(
    ("service", "fields", "cause"),
    [
        ("learn_class", {"label": "x" * 1_000_000}, "the limit is 100"),
        ("forget_class", {"label": "x" * 1_000_000}, "the limit is 100"),
        ("classify", {"labels": ["cat"] * 10_000}, "the limit is 5000"),
        ("find_objects", {"labels": ["cat"] * 10_000}, "the limit is 5000"),
        ("classify", {"image": Image(width=10**5, height=10**5, encoding="rgb8")}, "megapixels"),
    ],
)
def test_an_oversize_request_is_refused(robot, service, fields, cause):
    assert cause in refusal(robot[0], service, **fields)
