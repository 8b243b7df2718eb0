"""The three nodes as processes, through their topics and services."""

import array
import math
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from active_vision.msg import Classification, Features, Fixation
from builtin_interfaces.msg import Time
from drawn import thing
from rclpy.qos import ReliabilityPolicy
from ros.calls import PATIENT, first, refusal, roi, succeed
from ros.camera import Camera, now
from sensor_msgs.msg import CompressedImage, Image, RegionOfInterest

from active_vision import Recognizer
from active_vision.datasets.splits import read_split
from active_vision.geometry import Box
from active_vision.ros.images import decode, encode
from active_vision.ros.processes import NODES, Process
from active_vision.simulation.scene import Pose, render

TAUGHT = ["astronaut", "cat", "coffee"]
CAT = render("cat", Pose())
BLANK = np.full((120, 160, 3), 128, np.uint8)


@pytest.fixture(scope="module")
def robot(domain):
    """A client and a camera, with all three nodes running and `TAUGHT` in the memory."""
    for node in NODES:
        domain.start(node, **(PATIENT if node == "classifier_node" else {}))
    client = domain.client()
    camera = Camera(client)
    for label in TAUGHT:
        image, box = render(label, Pose())
        succeed(client, "learn_class", label=label, roi=roi(box), not_before=camera.show(image))
    yield client, camera
    camera.close()


@pytest.fixture
def client(robot):
    """The robot's client, with the cat in view."""
    client, camera = robot
    succeed(client, "classify", not_before=camera.show(CAT.image))
    yield client
    camera.show(None)


def test_coil_objects_are_recognised_before_and_after_a_restart(domain, data, tmp_path):
    split = read_split(data / "coil100-6.tsv")
    labels = sorted({sample.label for sample in split.train})[:4]
    questions = [sample for sample in split.test if sample.label in labels][::15]
    parameters = {"namespace": "/coil", "memory_path": tmp_path / "coil.db", **PATIENT}
    features = domain.start("feature_node", namespace="/coil")
    classifier = domain.start("classifier_node", **parameters)
    client = domain.client("/coil")
    camera = Camera(client)

    def ask(service, sample, **fields):
        shown = camera.show(cv2.imread(str(sample.path)))
        return succeed(client, service, not_before=shown, **fields)

    def answers():
        results = [ask("classify", sample).result for sample in questions]
        return [(result.label, result.ranking) for result in results]

    for sample in split.train:
        if sample.label in labels:
            ask("learn_class", sample, label=sample.label)
    before = answers()
    assert [label for label, _ in before] == [sample.label for sample in questions]

    assert classifier.stop(signal.SIGINT) == 0
    client.wait_until(lambda: "classifier_node" not in nodes_in(client, "/coil"), "its leaving")
    restarted = domain.start("classifier_node", **parameters)
    assert answers() == before
    assert (restarted.stop(), features.stop()) == (0, 0)
    assert "Traceback" not in classifier.output + restarted.output + features.output
    camera.close()


def nodes_in(client, namespace):
    return [name for name, at in client.node.get_node_names_and_namespaces() if at == namespace]


def test_a_result_describes_its_frame(client):
    result = succeed(client, "classify", roi=roi(CAT.box)).result
    assert (result.status, result.label) == (Classification.RECOGNIZED, "cat")
    assert (result.header.frame_id, result.box) == ("optical", roi(CAT.box))
    assert result.ranking[0].label == result.stages[-1].leader == "cat"
    assert result.elapsed >= result.stages[-1].time > 0


def test_limits_on_time_stages_and_labels(client):
    assert len(succeed(client, "classify", max_stages=1).result.stages) == 1
    hurried = succeed(client, "classify", time_budget=1e-6).result
    assert hurried.overran and len(hurried.stages) == 1
    ranking = succeed(client, "classify", labels=["coffee"]).result.ranking
    assert [candidate.label for candidate in ranking] == ["coffee"]


def test_boxes_stay_in_the_pixels_of_a_large_camera(robot):
    client, camera = robot
    image, box = render("coffee", Pose())
    shown = camera.show(cv2.resize(image, None, fx=2, fy=2))
    result = succeed(client, "classify", roi=roi(box.scaled(2)), not_before=shown).result
    assert (result.label, result.box) == ("coffee", roi(box.scaled(2)))


def test_a_live_frame_needs_no_region(robot):
    client, camera = robot
    image, box = render("rocket", Pose())
    lesson = succeed(client, "learn_class", label="rocket", not_before=camera.show(image))
    image, moved = render("rocket", Pose(position=(0.3, -0.15, 1.4)))
    result = succeed(client, "classify", not_before=camera.show(image)).result
    succeed(client, "forget_class", label="rocket")
    assert result.label == "rocket"
    for got, truth in ((lesson.box, box), (result.box, moved)):
        assert truth.overlap(Box(got.x_offset, got.y_offset, got.width, got.height)) > 0.5


def test_the_node_sees_what_another_process_teaches(client, domain):
    picture = encode(thing(5))
    with Recognizer(next(domain.home.rglob("*.db"))) as eye:
        eye.learn("shapes", thing(5))

        def best_guess():  # with a budget, so that the call itself does not read the file
            return succeed(client, "classify", image=picture, time_budget=5.0).result.ranking[0]

        client.wait_until(lambda: best_guess().label == "shapes", "the new class")
    succeed(client, "forget_class", label="shapes")


def test_learn_list_and_forget_with_a_request_image(client, domain):
    image, box = render("rocket", Pose())
    picture = {"image": encode(image), "roi": roi(box)}
    lesson = succeed(client, "learn_class", label="杯子", **picture)
    assert (lesson.views, lesson.box) == (1, roi(box))
    assert succeed(client, "classify", **picture).result.label == "杯子"
    listing = succeed(client, "list_classes")
    assert (listing.labels, list(listing.views)) == ([*TAUGHT, "杯子"], [1, 1, 1, 1])
    succeed(client, "forget_class", label="杯子")
    assert succeed(client, "list_classes").labels == TAUGHT
    assert list(domain.home.rglob("*.db")), "the default memory is under ROS_HOME"


@pytest.mark.parametrize(
    ("service", "fields", "cause"),
    [
        ("classify", {"time_budget": -1.0}, "time_budget"),
        ("classify", {"time_budget": math.nan}, "time_budget"),
        ("classify", {"roi": RegionOfInterest(x_offset=700, width=50, height=50)}, "outside"),
        ("classify", {"labels": ["cta"]}, "cta"),
        ("classify", {"image": encode(BLANK)}, "featureless"),
        ("classify", {"image": Image(width=64, height=48, encoding="rgb8")}, "step 0"),
        ("learn_class", {"label": " "}, "label"),
        ("learn_class", {"label": "wall", "image": encode(BLANK)}, "featureless"),
        ("forget_class", {"label": "dog"}, "dog"),
    ],
)
def test_a_bad_request_is_refused_and_the_node_lives_on(client, service, fields, cause):
    assert cause in refusal(client, service, **fields)
    assert succeed(client, "list_classes").labels == TAUGHT


def test_calls_at_once_all_get_their_own_answer(client):
    def ask(label):
        image, box = views[label]
        return succeed(client, "classify", image=encode(image), roi=roi(box)).result.label

    views = {label: render(label, Pose()) for label in TAUGHT}
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, TAUGHT * 4)) == TAUGHT * 4


def test_a_client_that_is_held_up_keeps_its_reply_among_those_to_others(client, domain):
    slow, released = domain.client(), threading.Event()
    answered = succeed(slow, "list_classes").labels
    slow.node.executor.create_task(released.wait)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(succeed, slow, "list_classes")
        for _ in range(100):
            succeed(client, "list_classes")
        released.set()
        assert call.result().labels == answered


def test_results_fixations_and_debug_images_are_published(robot, domain):
    client, camera = domain.client(), robot[1]
    image = CAT.image[CAT.box.slices]
    succeed(client, "classify", not_before=camera.show(image))
    assert first(client, Classification, "classification").label == "cat"
    fixation = first(client, Fixation, "fixation")
    assert 0 <= fixation.x < image.shape[1] and 0 <= fixation.y < image.shape[0]
    assert np.any(fixation.sample)
    for node in NODES:
        drawn = decode(first(client, Image, f"{node}/debug_image"))
        assert drawn.shape == image.shape and (drawn != image).any()
    camera.show(None)


def test_a_classifier_without_usable_frames_says_why(domain, tmp_path):
    parameters = {"memory_path": tmp_path / "empty.db", "frame_wait": 0.1}
    classifier = domain.start("classifier_node", namespace="/alone", **parameters)
    client = domain.client("/alone")
    assert "no frame yet" in refusal(client, "classify")
    assert "no frame yet" in refusal(client, "learn_class", label="mug", not_before=now())
    assert "memory is empty" in refusal(client, "classify", image=encode(CAT.image))

    def until_refused(cause, **fields):
        client.wait_until(lambda: cause in refusal(client, "classify", **fields), cause)

    impostor = Camera(client, Features, "features")
    impostor.show(Features(fingerprint="other"))
    until_refused("other settings")
    impostor.close()

    features = domain.start("feature_node", namespace="/alone")
    until_refused("no frame yet: feature_node says: nobody publishes /alone/image")
    camera = Camera(client)
    camera.show(Image(width=64, height=48, encoding="32FC1"))
    client.wait_until(lambda: "depth image" in features.output, "the complaint")
    until_refused("frames are refused: 32FC1 is a depth image")
    camera.show(CAT.image)
    until_refused("camera's clock", not_before=Time(sec=2**31 - 1))
    camera.close()
    until_refused("stale")
    assert (classifier.stop(), features.stop()) == (0, 0)


def test_the_subscription_follows_a_compressed_camera_through_restarts(domain):
    node = domain.start("feature_node", namespace="/jpeg", compressed=True, use_sim_time=True)
    client = domain.client("/jpeg")
    features = client.listen(Features, "features", keep=1)

    def restart_camera(reliability, width):
        camera = Camera(client, CompressedImage, "image/compressed", reliability)
        jpeg = cv2.imencode(".jpg", CAT.image[:, :width])[1]
        camera.show(CompressedImage(data=array.array("B", jpeg.tobytes())))
        client.wait_until(lambda: features and features[0].camera_width == width, "features")
        client.wait_until(lambda: subscribed() == [reliability], reliability.name)
        camera.close()

    def subscribed():
        subscriptions = client.node.get_subscriptions_info_by_topic("image/compressed")
        return [subscription.qos_profile.reliability for subscription in subscriptions]

    restart_camera(ReliabilityPolicy.RELIABLE, 300)
    restart_camera(ReliabilityPolicy.BEST_EFFORT, 400)
    restart_camera(ReliabilityPolicy.RELIABLE, 500)
    assert node.stop() == 0


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("rate: -1.0", "rate"),
        ("rate: fast", "rate"),
        ("pan_maxx: 0.2", "did you mean 'pan_max'"),
        ("rate: [5.0", "robot.yaml"),
        (None, "robot.yaml"),
    ],
)
def test_a_bad_parameter_file_is_refused_by_name(domain, tmp_path, parameters, cause):
    file = tmp_path / "robot.yaml"
    if parameters:
        file.write_text(f"/**:\n  ros__parameters:\n    {parameters}\n")
    node = Process("fixation_node", ["--params-file", str(file)], tmp_path / "log")
    node.popen.wait(60)
    assert node.stop() == 1
    (line,) = (line for line in node.output.splitlines() if "[rcl]" not in line)
    assert cause in line
