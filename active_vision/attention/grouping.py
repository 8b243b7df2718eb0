"""Which patches belong together: rough guesses at an object settle on its outline.

A guess is a soft mask, one number from 0 to 1 for each of n patches. Many are handled at once.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from active_vision.attention.superpixels import Superpixels
from active_vision.compiled import compiled_long
from active_vision.images import Array
from active_vision.perceptron import Weights, judge


class Grouping:
    """The ties between the patches of one image: by contact, by likeness, and by open paths."""

    def __init__(self, patches: Superpixels, weights: Weights) -> None:
        self.patches, self.weights = patches, weights
        outline = judge(weights, "seam", patches.cues)
        self.contact = self._matrix(patches.length)
        self.outline = self._matrix(outline)

        paths = _shortest(self._matrix(outline + 0.01, absent=9))
        unlike = _squared_distances(patches.look - patches.look.mean(axis=0))
        apart = _squared_distances(patches.centre)
        costs = paths / 0.04, paths / 0.15, unlike / 60, unlike / 300 + apart / 0.08
        others = patches.area * (1 - np.eye(len(paths), dtype=np.float32))
        ties = [np.exp(-np.minimum(cost, 20)) * others for cost in costs]
        ties += [self.contact, self.contact * (1 - self.outline) ** 4]
        self.ties = [(tie / (tie.sum(axis=1, keepdims=True) + 1e-9)).T for tie in ties]

        rim = patches.border > 0
        self.enclosure = np.array(
            [
                np.sqrt(paths[rim].min(axis=0)),
                np.sqrt(paths[rim].mean(axis=0)),
                np.log1p(unlike[rim].min(axis=0).clip(0)) / 4,
                np.log(ties[2].sum(axis=1) + patches.area) / 4,
                (self.contact * self.outline).sum(axis=0) / self.contact.sum(axis=0),
                rim,
                *abs(patches.centre - 0.5).T,
                np.exp(-unlike[rim] / 60).mean(axis=0),
            ],
            np.float32,
        )

    def settle(self, masks: Array, steps: Sequence[str]) -> Array:
        """Better (k, n) masks, after each of these fitted steps."""
        for step in steps:
            masks = judge(self.weights, step, self.patch_cues(masks))
        return masks

    def patch_cues(self, masks: Array) -> Array:
        """(cues, k, n) signs that a patch is part of the object that a mask roughly covers."""
        centre, variance = self._moments(masks)
        dx, dy = (
            (self.patches.centre[:, i] - centre[:, i, None]) ** 2 / variance[:, i, None]
            for i in (0, 1)
        )
        size = np.sqrt(np.sqrt(variance.prod(axis=1, keepdims=True)))
        place = 1 / (1 + (dx + dy) / 4), 1 / (1 + np.maximum(dx, dy) / 3), size
        pulls = (masks @ tie for tie in self.ties)
        return np.array(np.broadcast_arrays(masks, *pulls, *place, *self.enclosure))

    def _moments(self, masks: Array) -> tuple[Array, Array]:
        """The (k, 2) centres and variances of masks."""
        mass = masks**2 * self.patches.area + 1e-6
        mass /= mass.sum(axis=1, keepdims=True)
        centre = mass @ self.patches.centre
        variance = mass @ (self.patches.centre**2 + self.patches.spread) - centre**2
        return centre, variance.clip(1e-4)

    def _matrix(self, values: Array, absent: float = 0) -> Array:
        """A symmetric (n, n) matrix from one value for each seam."""
        first, second = self.patches.pairs
        matrix = np.full((len(self.patches.area),) * 2, absent, np.float32)
        matrix[first, second] = matrix[second, first] = values
        return matrix


def covered(patches: Superpixels, boxes: Array) -> Array:
    """(k, n) share of each patch in each of (k, 4) boxes: left, top, right, bottom in fractions."""
    reach = np.sqrt(3 * patches.spread) + 1e-3
    low = np.maximum(patches.centre - reach, boxes[:, None, :2])
    high = np.minimum(patches.centre + reach, boxes[:, None, 2:])
    shares = ((high - low).clip(0) / (2 * reach)).astype(np.float32)
    return shares[..., 0] * shares[..., 1]


def _squared_distances(points: Array) -> Array:
    squares = (points**2).sum(axis=1)
    return squares[:, None] + squares - 2 * points @ points.T


@compiled_long
def _shortest(costs: Array) -> Array:
    """The cheapest path between every two patches (Floyd and Warshall), in place."""
    np.fill_diagonal(costs, 0)
    for via in range(len(costs)):
        onward = costs[via].copy()
        for start in range(len(costs)):
            row, first = costs[start], costs[start, via]
            for end in range(len(row)):
                row[end] = min(row[end], first + onward[end])
    return costs
