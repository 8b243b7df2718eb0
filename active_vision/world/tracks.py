"""Tracking by detection: a tracker follows each object, and detections add up to its confidence."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array
from active_vision.matching.verification import upright
from active_vision.results import Detection
from active_vision.teaching.description import boxed_model
from active_vision.teaching.tracker import Tracker

FAINTEST = 0.1  # the least confidence of a detection that counts
NEUTRAL = -1.0  # log odds below the threshold, at which a detection neither adds nor takes away
PERSISTENCE = (
    0.9  # of the evidence, with each search. Frames are alike, so it must not grow for ever.
)
MOST_EVIDENCE, STEP = 5.0, 2.5  # log odds: in all, and from one detection
UNDETECTED = (
    0.1,
    0.6,
)  # log odds that a search without it costs: while it is followed well, or not
FIRM = 0.7  # the tracker's agreement, from which it follows well
SAME_TRACK, DRIFTED = 0.25, 0.7  # a detection's overlap with a track
OTHER_LABEL = 0.2  # taken off that overlap
FARTHEST = 3.0  # times its size, that a track which is not firm may be from its detection
LEAST_CORRELATION = 0.5  # that a track follows when its object cannot be aligned
FADING = 20.0  # log odds a second, while it is not seen
COASTING = 1.0  # seconds that an object is held where it was last seen, as it may be hidden


class Track:
    """An object, or a false alarm, in consecutive frames."""

    def __init__(self, image: Array, found: Detection, time: float) -> None:
        self.id = 0  # until it is confirmed
        self.votes: dict[str, float] = {}  # by label
        self.evidence = 0.0  # log odds above the threshold
        self.detections = self.undetected = 0  # searches: that found it, and in a row that did not
        self.view, self.last_seen = found.view, time
        self.box: Box = found.box
        self._restart(image, found.box)

    @property
    def label(self) -> str:
        return max(self.votes, key=self.votes.__getitem__)

    @property
    def firm(self) -> bool:
        """Whether it is surely still on its object."""
        return self._agreement >= FIRM or (self._agreement > 0 and self.undetected < 2)

    def follow(self, image: Array, time: float) -> None:
        seen = self._tracker.follow(image, LEAST_CORRELATION)
        self._agreement = seen.agreement if seen else 0.0
        box = self._tracker.box.intersection(Box.whole(image.shape))
        self.box = box if min(box[2:]) >= SMALLEST_SIDE else self.box
        self.last_seen = time if seen else self.last_seen

    def confidence(self, time: float, least: float) -> float:
        """That it is in its box. That falls while it is not seen."""
        odds = self.evidence + logit(least) - FADING * (time - self.last_seen)
        return 0.5 + 0.5 * math.tanh(odds / 2)

    def affinity(self, box: Box, found: Detection) -> float:
        """Above 0 for a detection that may be of it. One that is not firm may have moved far."""
        same, overlap = found.label == self.label, box.overlap(found.box)
        apart = math.dist(box.centre, found.box.centre) / box.size
        near = SAME_TRACK * (1 - apart / FARTHEST) if same and self.id and not self.firm else 0
        return max(overlap - SAME_TRACK - OTHER_LABEL * (not same), near, 0)

    def support(self, found: Detection, image: Array, box: Box, time: float, least: float) -> None:
        """Take in a detection in an image in which the track was at `box`."""
        gain = logit(found.confidence) - logit(least) - (NEUTRAL if self.detections else 0)
        self.evidence = min(PERSISTENCE * self.evidence + min(gain, STEP), MOST_EVIDENCE)
        self.votes = {label: PERSISTENCE * votes for label, votes in self.votes.items()}
        self.votes[found.label] = self.votes.get(found.label, 0) + found.confidence
        self.detections, self.undetected = self.detections + 1, 0
        self.view = found.view if found.label == self.label else self.view
        self.last_seen = max(self.last_seen, time)
        stale = self._agreement < FIRM or box.overlap(found.box) < DRIFTED
        if stale and (gain > 0 or not self._agreement):
            self._restart(image, found.box)

    def doubt(self) -> None:
        """Take in a search that did not find it."""
        self.undetected += 1
        self.evidence -= UNDETECTED[not (self.id and self._agreement >= FIRM)]

    def is_over(self, time: float) -> bool:
        if not self.id:
            return self.undetected >= 2
        return self.evidence < NEUTRAL or (self.undetected > 0 and time - self.last_seen > COASTING)

    def _restart(self, image: Array, box: Box) -> None:
        self._tracker = Tracker(image, boxed_model(image, box), upright(box))
        self.box, self._agreement = box, 1.0


def associate(boxes: Mapping[Track, Box], found: Sequence[Detection]) -> dict[Track, Detection]:
    """The pairs that overlap most in all (the Hungarian method)."""
    tracks = list(boxes)
    scores = [[track.affinity(boxes[track], each) for each in found] for track in tracks]
    gains = np.reshape(scores, (len(tracks), len(found)))
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return {tracks[row]: found[column] for row, column in pairs if gains[row, column]}


def logit(chance: float) -> float:
    return math.log(chance / (1.000001 - chance))
