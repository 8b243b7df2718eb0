"""Generalised Hough voting: each match says where its object's centre is, how large, how rolled."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from active_vision.compiled import compiled
from active_vision.cortex import Features, local
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory import inverted

# A vote's fields. The first five are a pose; a keypoint at (PX, PY) was taught at (U, V).
X, Y, LOG_SIZE, COS, SIN, WEIGHT, LEAD, VIEW, CLASS, KEYPOINT, SOURCE, PX, PY, U, V = range(15)
REACH, SIZE_REACH, ROLL_REACH = 0.28, 0.42, 1.0  # of agreement: in sizes, in logs, as a chord
ROLL_COST = 0.08  # taken off a rolled match's weight: most things are seen as they were taught
SEEDS = 200  # about so many votes of a class are tried as the start of a peak
RIGIDITY = 0.6  # the weight, in votes, of a similarity against the affine fit to the matches
_NO_VOTES = np.empty((V + 1, 0), np.float32)


class Peak(NamedTuple):
    """Votes for one class that agree."""

    k: int  # the class's place in the memory
    strength: float  # their summed weight, for an object of the usual size
    lead: float  # the same for their lead over other classes, which may be negative
    warp: Array  # (2, 3), from the likeliest view's unit frame to pixels
    view: int  # that view's place in the class
    votes: Array  # (fields, n), weighted by their agreement

    def share(self, source: int) -> Array:
        """The part of the strength, and of the lead, that one source of descriptors gave."""
        sums = self.votes[WEIGHT : LEAD + 1] @ (self.votes[SOURCE] == source)
        return np.asarray(sums * (self.strength / self.votes[WEIGHT].sum()))

    def poses(self, most: int) -> Iterator[tuple[int, Array]]:
        """The views that got many votes, each with the affine warp that its own matches give."""
        totals = np.bincount(self.votes[VIEW].astype(int), self.votes[WEIGHT])
        for view in np.argsort(-totals)[:most].tolist():
            if totals[view] > 0.4 * totals.max():
                yield view, _affine(np.ascontiguousarray(self.votes[:, self.votes[VIEW] == view]))


class HoughAccumulator:
    """The votes of one image. More may be added after peaks have been read."""

    def __init__(self) -> None:
        self._batches: list[tuple[Box, Array]] = []  # votes, and the box of their keypoints
        self._keypoints = 0

    def add(self, features: Features, matches: inverted.Matches) -> None:
        seen = features.points, features.wavelengths, features.angles
        queries, classes, rows, gains, leads = matches
        votes = _votes(*seen, np.ascontiguousarray(queries), rows, gains)
        votes[LEAD], votes[CLASS], votes[KEYPOINT] = leads, classes, queries + self._keypoints
        votes[SOURCE] = features.sources[queries]
        self._batches.append((Box(*cv2.boundingRect(features.points)), votes[:, votes[WEIGHT] > 0]))
        self._keypoints += len(features)

    def totals(self, classes: int) -> Array:
        """Each class's lead, summed over keypoints wherever they lie: orderless NBNN."""
        votes = np.hstack([_NO_VOTES, *(votes for _, votes in self._batches)])
        first = np.diff(votes[KEYPOINT], prepend=-1) > 0
        leads = np.minimum(votes[LEAD], votes[WEIGHT]).clip(0) * first
        return np.bincount(votes[CLASS].astype(int), leads, classes)

    def peaks(self, window: Box) -> Iterator[Peak]:
        """Peaks of the votes for centres in a window, strongest first. A vote counts for one."""
        near = (votes for box, votes in self._batches if box.intersection(window).area)
        votes = np.hstack([_NO_VOTES, *near])
        x, y = votes[X] - window.x, votes[Y] - window.y
        inside = np.flatnonzero((x >= 0) & (x < window.width) & (y >= 0) & (y < window.height))
        order = np.argsort(votes[CLASS, inside].astype(np.int16), kind="stable")
        votes = np.ascontiguousarray(votes.take(inside[order], axis=1))
        starts = np.append(0, np.cumsum(np.bincount(votes[CLASS].astype(int))))
        density = _density(votes, starts)
        while (own := _take_peak(votes, starts, density)).size:
            strength, lead, view, warp = _summary(own)
            yield Peak(int(own[CLASS, 0]), strength, lead, warp, view, own)


@compiled
def _votes(
    points: Array, wavelengths: Array, angles: Array, queries: Array, rows: Array, gains: Array
) -> Array:
    votes = np.empty((V + 1, len(rows)), np.float32)
    for i, q in enumerate(queries):
        u, v = rows[i, inverted.U] / 32, rows[i, inverted.V] / 32
        size = 2 ** (rows[i, inverted.SCALE] / 12) * wavelengths[q] / local.SPACING
        roll = angles[q] - rows[i, inverted.ANGLE] * (np.pi / 128)
        cos, sin, x, y = np.cos(roll), np.sin(roll), points[q, 0], points[q, 1]
        votes[X, i], votes[Y, i] = x - size * (cos * u - sin * v), y - size * (sin * u + cos * v)
        votes[LOG_SIZE, i], votes[COS, i], votes[SIN, i] = np.log(size), cos, sin
        votes[WEIGHT, i] = gains[i] - ROLL_COST * min((1 - cos) / 0.3, 1.0)
        votes[VIEW, i], votes[PX, i], votes[PY, i] = rows[i, inverted.VIEW], x, y
        votes[U, i], votes[V, i] = u, v
    return votes


@compiled
def _support(votes: Array, start: int, pose: Array, out: Array) -> float:
    """Write to `out` how much each vote from `start` on supports a pose, and return the sum."""
    xs, ys, sizes, weights = (
        votes[X][start:],
        votes[Y][start:],
        votes[LOG_SIZE][start:],
        votes[WEIGHT][start:],
    )
    cosines, sines = votes[COS][start:], votes[SIN][start:]
    x, y, size, cos, sin, total = (
        pose[X],
        pose[Y],
        pose[LOG_SIZE],
        pose[COS],
        pose[SIN],
        np.float32(0),
    )
    per_pixel = np.float32((REACH * np.exp(size)) ** -2)
    per_log, per_chord = np.float32(SIZE_REACH**-2), np.float32(ROLL_REACH**-2)
    for j in range(len(out)):
        dx, dy, grown, dc, ds = (
            xs[j] - x,
            ys[j] - y,
            sizes[j] - size,
            cosines[j] - cos,
            sines[j] - sin,
        )
        apart = (dx * dx + dy * dy) * per_pixel + grown * grown * per_log
        apart += (dc * dc + ds * ds) * per_chord
        out[j] = weights[j] * max(np.float32(1) - apart, np.float32(0))
        total += out[j]
    return float(total)


@compiled
def _fairness(log_size: float) -> float:
    """A large object gathers more votes, also by chance."""
    return float(np.exp(-0.7 * (log_size - 4.5)))


@compiled
def _density(votes: Array, starts: Array) -> Array:
    """The support for each vote that is a seed, and 0 for the rest."""
    density, support = np.zeros((2, votes.shape[1]), np.float32)
    for k in range(len(starts) - 1):
        start, count = starts[k], starts[k + 1] - starts[k]
        if count:
            mean, stride = votes[WEIGHT, start : start + count].mean(), 1 + count // (3 * SEEDS)
            for i in range(start, start + count, stride):
                if votes[WEIGHT, i] >= mean:
                    total = _support(votes, start, votes[:, i], support[:count])
                    density[i] = total * _fairness(votes[LOG_SIZE, i])
    return density


@compiled
def _take_peak(votes: Array, starts: Array, density: Array) -> Array:
    """Move the densest seed to its mode by mean shift, and take the votes that support that."""
    while len(density):
        i = density.argmax()
        if density[i] <= 0:
            break
        k = int(votes[CLASS, i])
        start, support = starts[k], np.empty(starts[k + 1] - starts[k], np.float32)
        total = _support(votes, start, votes[:, i], support)
        if total * _fairness(votes[LOG_SIZE, i]) < 0.99 * density[i]:  # an earlier peak took some
            density[i] = total * _fairness(votes[LOG_SIZE, i])
            continue
        pose, density[i] = votes[:, i].copy(), 0
        for _ in range(2):
            for field in range(WEIGHT):
                pose[field] = (votes[field, start : start + len(support)] * support).sum() / total
            total = _support(votes, start, pose, support)
        taken = np.nonzero(support)[0]
        own = np.empty((len(votes), len(taken)), np.float32)
        for place, j in enumerate(taken):
            for field in range(len(votes)):
                own[field, place] = votes[field, start + j]
            own[WEIGHT, place] = support[j]
            own[LEAD, place] *= support[j] / votes[WEIGHT, start + j]
            votes[WEIGHT, start + j] = density[start + j] = 0
        return own
    return np.empty((len(votes), 0), np.float32)


@compiled
def _summary(votes: Array) -> tuple[float, float, int, Array]:
    """Strength, lead, likeliest view and warp. A keypoint's further votes count half."""
    strength, lead, by_view = 0.0, 0.0, np.zeros(128)
    for j in range(votes.shape[1]):
        first = j == 0 or votes[KEYPOINT, j] != votes[KEYPOINT, j - 1]
        strength += votes[WEIGHT, j] * (1.0 if first else 0.5)
        lead += votes[LEAD, j] * first
        by_view[int(votes[VIEW, j])] += votes[WEIGHT, j]
    warp = _similarity(votes)
    fairness = _fairness(np.log(np.hypot(warp[0, 0], warp[1, 0])))
    return strength * fairness, lead * fairness, int(by_view.argmax()), warp


@compiled
def _similarity(votes: Array) -> Array:
    """The warp (2, 3) of the votes' mean pose."""
    x, y, log_size, cos, sin = (votes[:WEIGHT] * votes[WEIGHT]).sum(axis=1) / votes[WEIGHT].sum()
    size, roll = np.exp(float(log_size)), np.arctan2(sin, cos)
    cos, sin = size * np.cos(roll), size * np.sin(roll)
    return np.array([[cos, -sin, float(x)], [sin, cos, float(y)]])


def _affine(votes: Array) -> Array:
    """Weighted least squares on the matched points, drawn toward their mean pose."""
    prior, weights = _similarity(votes), votes[WEIGHT] / votes[WEIGHT].mean()
    taught = np.vstack([votes[U:], np.ones_like(weights)])
    residuals = votes[PX:U] - prior @ taught
    moments = (taught * weights) @ taught.T + np.diag([RIGIDITY, RIGIDITY, 1e-3])
    return np.asarray(prior + np.linalg.solve(moments, (taught * weights) @ residuals.T).T)
