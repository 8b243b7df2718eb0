"""Whether the leader is really the object in view, and how sure that is."""

from __future__ import annotations

import math

import numpy as np

from active_vision import constants, perceptron
from active_vision.images import Array
from active_vision.memory import ranges
from active_vision.recognition.evidence import Evidence
from active_vision.recognition.result import Status

ACCEPTED = 0.5  # the confidence that earns a label after the last stage
ACCEPTED_EARLY = 0.85  # and before it
SETTLED = 0.99  # a label with this confidence is not refined further
CROWD = 30  # with this many classes, a lead over the second says all that it can


def open_set(evidence: Evidence, last: bool) -> tuple[Status, float]:
    """Name the leader only if it is likely to be right, given that the object may be untaught."""
    confidence = float(perceptron.judge(constants.load("verdicts"), *measures(evidence)))
    least = ACCEPTED if last else ACCEPTED_EARLY
    if evidence.whole_frame and evidence.classes.models[evidence.order[0]].boxed:
        # A room may merely have the colours of an object that was cut from its background.
        # If it is a particular one, the fit of its views that follows can tell.
        least += evidence.classes.particularity * (SETTLED - least)
    if evidence.descriptors and confidence >= least:
        return Status.RECOGNIZED, confidence
    return Status.UNKNOWN if last else Status.UNDECIDED, confidence


def crowding(classes: int) -> float:
    """How much a lead over the second class says, from 0 to 1."""
    return min(math.log(classes) / math.log(CROWD), 1.0)


def measures(evidence: Evidence) -> tuple[str, Array]:
    """Which weights apply, and what they weigh: how near the leader is, and how far ahead.

    Nearness tells known from unknown even with one class, and the lead adds to it as classes
    grow many. How near is near enough depends on how much the class's own views vary.
    """
    leader, rivals = evidence.order[0], evidence.order[1:2]
    model = evidence.classes.models[leader]
    off_blend, kind, outside = evidence.against_ranges(int(leader))
    lead = math.log1p(evidence.scores[leader] - evidence.scores[rivals[0]]) if len(rivals) else 0.0
    crowd = crowding(len(evidence.order))
    shape = evidence.unlikeness[leader] / max(evidence.descriptors, 1)
    logged = [
        evidence.descriptors + 1,
        min(len(model.numbers), ranges.ENOUGH_VIEWS),
        evidence.outline[leader],
        off_blend + 0.005,
    ]
    values = [shape, crowd, crowd * lead, evidence.stages, model.boxed, *map(math.log, logged)]
    if kind == "colour":
        values += [evidence.classes.consistency, math.log(evidence.colour[leader])]
    name = kind if evidence.descriptors else f"{kind}_glance"
    return name, np.array(values + outside, np.float32)


def closed_set(evidence: Evidence, last: bool) -> tuple[Status, float]:
    """Name the leader once it has nearly all the evidence, or at the end, as the papers do."""
    share = float(evidence.shares(evidence.left)[0])
    done = last or (share > 0.999 and evidence.stages > 2)
    return Status.RECOGNIZED if done else Status.UNDECIDED, share
