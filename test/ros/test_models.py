"""The classifier with a network."""

import shutil

import numpy as np
import pytest
from active_vision.msg import Features
from drawn import thing
from ros.calls import PATIENT, first, roi, succeed
from ros.camera import Camera
from toy_network import toy

from active_vision import networks
from active_vision.ros.images import encode
from active_vision.simulation.scene import Pose, render


def test_an_open_answer_reaches_the_network(domain, tmp_path):
    domain.start("classifier_node", models=[str(toy(tmp_path / "toy.onnx"))])
    client = domain.client()
    succeed(client, "learn_class", label="shapes", image=encode(thing(0)))
    assert succeed(client, "classify", image=encode(thing(0))).result.label == "shapes"
    assert succeed(client, "classify", image=encode(thing(1))).result.stages[-1].scale == 0


def test_a_missing_model_stops_the_start_by_name(domain):
    node = domain.start("classifier_node", namespace="/other", models=["/no/such.onnx"])
    assert node.popen.wait(60) == node.stop() == 1
    assert "no model file /no/such.onnx" in node.output and "Traceback" not in node.output


@pytest.mark.parametrize("published", [True, False])
def test_the_nodes_use_an_added_network_and_need_not_agree_on_it(domain, mobilenet, published):
    networks.default_file().parent.mkdir(exist_ok=True)
    shutil.copy(mobilenet, networks.default_file())
    namespace, view = f"/{published}", render("cat", Pose())
    domain.start("feature_node", namespace=namespace, network=published)
    classifier = domain.start("classifier_node", namespace=namespace, **PATIENT)
    client = domain.client(namespace)
    camera = Camera(client)
    succeed(
        client, "learn_class", label="cat", roi=roi(view.box), not_before=camera.show(view.image)
    )
    later = camera.show(render("cat", Pose.numbered(3)).image)
    assert succeed(client, "find_objects", not_before=later).detections[0].label == "cat"
    assert np.any(first(client, Features, "features").sources) == published
    assert "network.onnx" in classifier.output
    camera.close()
    networks.default_file().unlink()
