"""Keypoints of a whole frame vote for the centres and sizes of objects."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from active_vision import constants, images
from active_vision.compiled import compiled
from active_vision.cortex import Features
from active_vision.cortex.colours import CENTRE, Colours
from active_vision.cortex.projection import UNIT
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.classes import ClassModel
from active_vision.memory.tree import KDTree
from active_vision.recognition import calibration
from active_vision.recognition.votes import keep_least

LEAVES = 2
RIVALS = 2  # a keypoint votes for the classes that are nearer than clutter and this many others
REACH = 0.33  # votes agree if their centres are this share of the size apart,
SIZE_REACH = 0.45  # or their sizes this far apart, in logs
SMALLEST = 36  # pixels: the size of the smallest object that is looked for
USUAL_VOTES = 3.0  # about as many proposals with these are right as wrong
LEAST_VOTES = 0.8
PEAKS = 5  # for each class
VIEWS = 4  # of a class, that a peak names as the likeliest
_GLIMPSE = images.resized(CENTRE, 16, 16)  # the weights of the pixels that a peak is judged by


class Proposal(NamedTuple):
    votes: float
    model: ClassModel
    box: Box
    views: Array  # the places in the class of the views that voted most
    score: float = 0.0  # the probability that the object is there, before a closer look

    @property
    def strength(self) -> float:
        return math.log(min(max(self.votes, 0.5), 30.0))

    def measures(self, image: Array) -> tuple[str, list[float]]:
        """Which weights give the score, and from what: the votes, and the colours in the box."""
        visible = self.box.intersection(Box.whole(image.shape))
        pixels = images.bgr(images.resized(image[visible.slices], *_GLIMPSE.shape))
        kind, outside = self.model.ranges.measures(Colours(pixels, _GLIMPSE))
        return f"{kind}_proposal", [self.strength, math.log(max(self.box.size, SMALLEST)), *outside]

    def scored(self, image: Array) -> Proposal:
        return self._replace(score=calibration.probability(*self.measures(image)))


def at_box(model: ClassModel, image: Array, box: Box, outline: Array) -> Proposal:
    """The proposal that a class fills a box, in one of the views with the nearest outline."""
    likeness = model.signatures["outline"][:-1] @ outline.astype(np.float32)
    return Proposal(USUAL_VOTES, model, box, np.argsort(-likeness)[:VIEWS]).scored(image)


class Ballot:
    """The votes of one frame for some classes. More keypoints may be added after a count."""

    def __init__(self, models: Sequence[ClassModel]) -> None:
        self.proposals: list[Proposal] = []  # likeliest first
        self._models = models
        self._features = Features.joined([])
        self._weights = np.empty((len(models), 0), np.float32)
        self._rows = np.empty((len(models), 0), np.int32)

    def count(self, features: Features, image: Array) -> Iterator[str]:
        """Add an image's keypoints and renew `proposals`. Yields each short step's kind first."""
        trees = [_clutter(), *(model.parts for model in self._models)]
        distances, rows = np.empty((2, len(trees), len(features.points)), np.int32)
        for k, tree in enumerate(trees):
            yield "lookup"
            distances[k], rows[k] = tree.nearest(features.descriptors, LEAVES * (1 + (k == 0)))
        yield "weigh"
        self._features = known = Features.joined([self._features, features])
        self._weights = np.hstack([self._weights, _weights(distances[1:], distances[0])])
        self._rows = np.hstack([self._rows, rows[1:]])
        found = []
        for model, weights, nearest in zip(self._models, self._weights, self._rows, strict=True):
            yield "peaks"
            votes = _votes(known.points, known.wavelengths, weights, nearest, model.bearings)
            peaks, views = _peaks(votes, len(model.numbers))
            for (strength, *box), likeliest in zip(peaks.tolist(), views, strict=True):
                peak = Proposal(strength, model, Box.around(*box), likeliest)
                if peak.box.intersection(Box.whole(image.shape)).area:
                    found.append(peak.scored(image))
        self.proposals = sorted(found, key=lambda proposal: -proposal.score)


@functools.cache
def _clutter() -> KDTree:
    """Keypoints of all sorts of photographs: the rival that is there even with one class."""
    return KDTree(constants.load("clutter")["descriptors"].astype(np.int8))


@compiled
def _weights(distances: Array, clutter: Array) -> Array:
    weights, nearest = np.zeros(distances.shape, np.float32), np.empty(RIVALS + 1)
    for i in range(distances.shape[1]):
        nearest[:] = clutter[i]
        for distance in distances[:, i]:
            keep_least(nearest, distance)
        for k in range(len(distances)):
            if distances[k, i] < nearest[-1]:
                weights[k, i] = np.sqrt(nearest[-1] - distances[k, i]) / UNIT
    return weights


@compiled
def _votes(
    points: Array, wavelengths: Array, weights: Array, rows: Array, bearings: Array
) -> Array:
    """Columns of weight, x, y, log size, log of width over height, and view: (6, votes)."""
    votes, count = np.empty((6, len(points)), np.float32), 0
    for i in range(len(points)):
        if weights[i] > 0:
            dx, dy, width, height, view = bearings[rows[i]]
            size = np.sqrt(width * height) * wavelengths[i]
            if size >= SMALLEST:
                votes[0, count], votes[5, count] = weights[i], view
                votes[1, count] = points[i, 0] + dx * wavelengths[i]
                votes[2, count] = points[i, 1] + dy * wavelengths[i]
                votes[3, count], votes[4, count] = np.log(size), np.log(width / height)
                count += 1
    return votes[:, :count].copy()


@compiled
def _peaks(votes: Array, views: int) -> tuple[Array, Array]:
    """Rows of strength, x, y, width, height, and for each the views that voted most."""
    weights = votes[0]
    support, density = np.empty_like(weights), np.empty_like(weights)
    for i in range(len(weights)):
        density[i] = _support(votes, i, support)
    peaks, likeliest = np.empty((PEAKS, 5)), np.empty((PEAKS, min(VIEWS, views)), np.int64)
    count = 0
    while count < PEAKS and len(weights) and density.max() > LEAST_VOTES:
        i = density.argmax()
        total = _support(votes, i, support)
        if total < 0.99 * density[i]:  # an earlier peak has taken some of its votes
            density[i] = total
            continue
        x, y, size, shape = (votes[1:5] * support).sum(1) / total
        peaks[count, 0], peaks[count, 1], peaks[count, 2] = total, x, y
        peaks[count, 3], peaks[count, 4] = np.exp(size + shape / 2), np.exp(size - shape / 2)
        by_view = np.zeros(views)
        for j in np.nonzero(support)[0]:
            by_view[int(votes[5, j])] += support[j]
            weights[j] = density[j] = 0
        for place in range(likeliest.shape[1]):
            likeliest[count, place] = by_view.argmax()
            by_view[by_view.argmax()] = -1
        count += 1
    return peaks[:count], likeliest[:count]


@compiled
def _support(votes: Array, i: int, out: Array) -> float:
    """Write each vote's support for vote i to `out`, and return the sum."""
    weights, x, y, size = votes[0], votes[1], votes[2], votes[3]
    per_pixel, per_log = np.float32((REACH * np.exp(size[i])) ** -2), np.float32(SIZE_REACH**-2)
    x0, y0, size0, total = x[i], y[i], size[i], np.float32(0)
    for j in range(len(out)):
        dx, dy, grown = x[j] - x0, y[j] - y0, size[j] - size0
        apart = (dx * dx + dy * dy) * per_pixel + grown * grown * per_log
        out[j] = weights[j] * max(np.float32(1) - apart, np.float32(0))
        total += out[j]
    return float(total)
