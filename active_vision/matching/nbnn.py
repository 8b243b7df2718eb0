"""Naive Bayes nearest neighbour: how distances in the class trees become scores."""

from __future__ import annotations

import numpy as np

from active_vision.compiled import compiled
from active_vision.images import Array
from active_vision.matching.evidence import Evidence
from active_vision.memory.inverted import keep_least

RIVALS = 5  # a descriptor credits at most so many of the nearest classes,
CREDITED = 6  # and at most one in so many of those that are left
GAIN = 0.4  # log odds for a unit of squared distance
SIZE_BIAS = 0.02  # distances shrink with about this power of a class's size
MARGIN = 2.0  # how far behind the leader a class may fall, in log odds
PLACES = (80, 56, 36, 26, 18, 12, 8, 8)  # how many classes may stay, after each stage
FEWEST = 3  # rivals that stay in any case, for the leader to be measured against


@compiled
def local_vote(distances: Array, sizes: Array) -> Array:
    """Local NBNN (McCann and Lowe 2012): scores (classes,) from distances (classes, n)."""
    classes, count = distances.shape
    scores, fair = np.zeros(classes), (sizes / sizes.mean()) ** SIZE_BIAS
    if classes < 2:
        return scores
    nearest = np.empty(min(max(round(classes / CREDITED), 1), RIVALS) + 1)
    for i in range(count):
        nearest[:] = 1e9
        for k in range(classes):
            keep_least(nearest, distances[k, i] * fair[k])
        for k in range(classes):
            scores[k] += GAIN * max(nearest[-1] - distances[k, i] * fair[k], 0.0)
    return scores


def within_margin(evidence: Evidence) -> int:
    """How many classes go on to the next stage."""
    scores = evidence.scores[evidence.order[: evidence.left]]
    close = int(np.count_nonzero(scores > scores[0] - MARGIN))
    return min(max(close, FEWEST), PLACES[evidence.stages])
