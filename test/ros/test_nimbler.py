"""Under the nimbler profile, the classifier needs nothing but `fixation` messages."""

import cv2
from active_vision.msg import Classification, Fixation
from ros.camera import Camera
from ros.test_nodes import PATIENT, first, refusal, succeed

from active_vision.datasets.splits import read_split
from active_vision.ros.images import encode


def test_objects_are_recognised_from_fixations_alone(domain, data):
    split = read_split(data / "coil20-4.tsv")
    labels = sorted({sample.label for sample in split.train})[:3]
    domain.start("feature_node", namespace="/eye", profile="nimbler")
    domain.start("fixation_node", namespace="/eye", rate=20.0)
    domain.start("classifier_node", profile="nimbler", fixation_window=60.0, **PATIENT)
    client, eye = domain.client(), domain.client("/eye")
    for label, path, _ in split.train:
        if label in labels:
            succeed(client, "learn_class", label=label, image=encode(cv2.imread(str(path))))
    assert "no fresh fixation" in refusal(client, "classify")

    relay = eye.node.create_publisher(Fixation, "/fixation", 10)  # `features` stays in /eye
    eye.node.create_subscription(Fixation, "fixation", lambda each: relay.publish(each), 10)
    camera = Camera(eye)
    for label in labels:
        path = next(sample.path for sample in split.test if sample.label == label)
        shown = camera.show(cv2.imread(str(path)))
        assert succeed(client, "classify", not_before=shown).result.ranking[0].label == label
    hurried = succeed(client, "classify", time_budget=1e-6, labels=labels[:2]).result
    assert len(hurried.stages) == 1 and len(hurried.ranking) == 2
    assert first(client, Classification, "classification").ranking[0].label == labels[-1]
    camera.close()
