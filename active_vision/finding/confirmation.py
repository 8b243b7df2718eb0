"""A saccade to one proposal: fit the class's views there, and measure how well the best agrees."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import constants, images, perceptron
from active_vision.cortex import colours
from active_vision.cortex.region import Region
from active_vision.finding import template
from active_vision.finding.proposals import Proposal
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array
from active_vision.memory.ranges import ENOUGH_VIEWS
from active_vision.recognition import calibration
from active_vision.recognition.evidence import OTHER_LIGHT
from active_vision.recognition.result import Detection

MARGIN = 0.9  # around a proposal, as a share of its size, that a fit may move into
HOPELESS = 0.03  # a rough fit that agrees less than this is not refined


class Inspection(NamedTuple):
    box: Box
    kind: str  # "colour" or "grey": which weights apply
    measures: Array


def confirm(image: Array, proposal: Proposal) -> Detection:
    """The fitted box, and the probability that the proposed object is really in it."""
    seen = inspect(image, proposal)
    if seen is None:
        return Detection(proposal.model.label, 0.0, proposal.box)
    confidence = perceptron.judge(constants.load("detections"), seen.kind, seen.measures)
    return Detection(proposal.model.label, float(confidence), seen.box)


def inspect(image: Array, proposal: Proposal) -> Inspection | None:
    """What a closer look shows; None if it is plainly not the object."""
    model = proposal.model
    patch = images.bgr(template.resample(image, proposal.box, MARGIN))
    coloured = len(model.signatures["colour"]) > 0 and colours.has_colour(patch)
    views = [model.templates[k] for k in proposal.views]
    if not coloured:
        patch, views = images.bgr(images.grey(patch)), [template.in_grey(view) for view in views]
    scene, poses = template.planes(patch), np.zeros((len(views), 5))
    rough = [template.fit(view, scene, pose, 0, 1) for view, pose in zip(views, poses, strict=True)]
    if max(rough) < HOPELESS:
        return None
    best = rough.index(max(rough))
    view, pose = views[best], poses[best]
    template.fit(view, scene, pose, 2, 3)
    points = template.posed(view, pose, proposal.box)
    around = Box(*cv2.boundingRect(points))
    box = around.intersection(Box.whole(image.shape))
    if min(box.width, box.height) < SMALLEST_SIDE or 2 * box.area < around.area:
        return None
    measures = [
        *template.measure(view, scene, pose).tolist(),
        math.log(min(box.size / max(image.shape[:2]), 0.25)),  # small things match by chance
        proposal.strength,
        calibration.log_odds(proposal.score),
        math.log(min(len(model.numbers), ENOUGH_VIEWS)),
        abs(pose[4]),  # roll
    ]
    weights = _cover(points[view[:, template.INSIDE] > 0], box) * colours.CENTRE
    seen = colours.Colours.of(Region(image[box.slices]), weights)
    kind, outside = model.ranges.measures(seen)
    if kind == "colour":
        measures.append(math.log(model.colours.distances(seen.signature, OTHER_LIGHT)[0]))
    return Inspection(box, kind, np.array(measures + outside, np.float32))


def _cover(points: Array, box: Box) -> Array:
    """Ones within the hull of the points, on the grid that a glance counts colours in."""
    cover = np.zeros((colours.SIDE, colours.SIDE), np.float32)
    if len(points):
        on_grid = ((points - box[:2]) / box[2:] * colours.SIDE).astype(np.int32)
        cv2.fillConvexPoly(cover, cv2.convexHull(on_grid), 1.0)
    return cover
