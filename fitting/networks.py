"""Fit the one set of weights for all networks: python fitting/networks.py SMALL.onnx LARGE.onnx

The questions are those of verdicts.py and finding.py that the cortical stages leave open. Each
counts three times: for either network alone, and for both.
"""

import sys

import episodes
import logistic
import numpy as np
import patrols
import staging

from active_vision import Recognizer, images
from active_vision.finding import explorer
from active_vision.geometry import Box
from active_vision.networks import stages
from active_vision.networks.fusion import Fusion, detection_measures
from active_vision.networks.network import Network
from active_vision.profiles.default import DEFAULT
from active_vision.recognition import anytime, verdict
from active_vision.recognition.clock import Clock
from active_vision.recognition.evidence import Evidence

DESCRIBED = {}  # memories share most of their views, so each is described once


def describe_once(network, view, describe=Network.describe):
    key = network.fingerprint, view
    if key not in DESCRIBED:
        DESCRIBED[key] = describe(network, view)
    return DESCRIBED[key]


Network.describe = describe_once
CHOICES = [0], [1], [0, 1]


def distances(eye, picture):
    indices = eye._memory.classes.indices
    return [indices[each.fingerprint].distances(each.signature(picture)) for each in eye._networks]


def questions(eye, world, size, camera):
    """(what a `Fusion` begins with, each network's distances, the place of the right class)."""
    for label, image in episodes.episode(eye, world, size, camera, most=150):
        classes = eye._memory.classes
        evidence = Evidence(classes, DEFAULT)
        *_, result = anytime.refine(image, Box.whole(image.shape), evidence, Clock(None, {}), 99)
        if result.ranking and result.confidence < verdict.SETTLED:
            right = classes.labels.index(label) if label in classes.by_label else None
            start = evidence.scores, result.confidence, classes.particularity
            yield start, distances(eye, image), right


def fused(asked):
    for start, found, right in asked:
        for choice in CHOICES:
            fusion = Fusion(*start)
            for k in choice:
                fusion.add(found[k])
            yield fusion, right


def softmax_weights(rows):
    """The weights of cues (4, classes) under which the right classes are likeliest."""
    weights = np.zeros(4)
    for _ in range(20):
        slope, curvature = 0.1 * weights, 0.1 * np.eye(4)
        for cues, right in rows:
            odds = np.exp(weights @ cues - (weights @ cues).max())
            centred = cues - cues @ odds[:, None] / odds.sum()
            slope -= centred[:, right]
            curvature += (centred * odds / odds.sum()) @ centred.T
        weights -= 0.5 * np.linalg.solve(curvature, slope)
    return weights


def detections(files):
    """(measures, whether it is right) for doubtful detections in staged scenes."""
    for size in (20, 20, 20, 3):
        with Recognizer(models=files) as eye:
            for image, objects in patrols.patrol(eye, size, images.bgr, frames=100):
                search = explorer.Explorer(image, eye._memory.classes.models)
                list(search.run(Clock(None, {})))
                for label, confidence, box in search.guesses:
                    if stages.DOUBTFUL[0] < confidence < stages.DOUBTFUL[1]:
                        right = any(n == label and b.overlap(box) >= 0.5 for n, b in objects)
                        for found in distances(eye, image[box.slices]):
                            own = eye.labels.index(label)
                            yield detection_measures(confidence, found, own), right


def main(files):
    asked = []
    worlds = list(episodes.worlds())
    photographs = [world for world in worlds if world.labels is not staging.LABELS]
    # Networks are for categories. With more of the COIL worlds, the weights fail them.
    for world in [worlds[1], worlds[3], *photographs]:
        sizes = [world.sizes[0], *world.sizes[:: 1 + len(world.sizes) // 5]]
        in_grey = [(min(sizes[0], 20), images.grey)] if sizes[0] >= 20 else []
        for size, camera in [(size, images.bgr) for size in sizes] + in_grey:
            with Recognizer(models=files) as eye:
                asked += questions(eye, world, size, camera)
    known = [(fusion.weighed(), right) for fusion, right in fused(asked) if right is not None]
    logistic.ship({"fusion": softmax_weights(known)})
    rows = [(fusion.measures(), fusion.scores.argmax() == right) for fusion, right in fused(asked)]
    logistic.ship({"network": logistic.fit(*zip(*rows, strict=True))})
    logistic.ship({"network_fit": logistic.fit(*zip(*detections(files), strict=True))})


if __name__ == "__main__":
    main(sys.argv[1:])
