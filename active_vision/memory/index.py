"""A flat index across classes, of one short signature a view."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from active_vision.compiled import compiled
from active_vision.cortex.projection import UNIT
from active_vision.images import Array
from active_vision.memory.tree import FAR, squared_distance

SMALLEST = 0.03  # added to squared distances between signatures: nearer than this is noise
FARTHEST_MEAN = 2.5  # times the nearest view's distance: a class may have sides that differ
_NONE = np.zeros(1)


class SignatureIndex:
    """Shortlists classes before any tree is searched. A row costs a few nanoseconds."""

    def __init__(self, rows_by_class: Sequence[Array]) -> None:
        self._rows = np.concatenate(rows_by_class)
        self._ends = np.cumsum([len(rows) for rows in rows_by_class])

    def distances(self, signature: Array, surcharges: Array = _NONE) -> Array:
        """Each class's squared distance, or -1 for a class with no rows.

        That is halfway between its nearest view's and its mean's (see `with_mean`). A view has a
        row for each of `surcharges`, which are added to their distances.
        """
        return _nearest_by_class(self._rows, self._ends, signature, surcharges)


@compiled
def _nearest_by_class(rows: Array, ends: Array, signature: Array, surcharges: Array) -> Array:
    distances = np.empty(len(ends))
    start = 0
    for k, end in enumerate(ends):
        nearest = last = float(FAR)
        for view in range(start, end, len(surcharges)):
            nearest, last = min(nearest, last), float(FAR)
            for i, surcharge in enumerate(surcharges):
                last = min(last, squared_distance(rows[view + i], signature) / UNIT**2 + surcharge)
        to_mean = min(last + SMALLEST, FARTHEST_MEAN * (nearest + SMALLEST))
        distances[k] = (nearest + SMALLEST + to_mean) / 2 if end > start else -1.0
        start = end
    return distances


def with_mean(rows: Array, group: int) -> Array:
    """Signatures in groups, one group a view, followed by one more group: their unit means."""
    if not len(rows):
        return rows
    total = rows.reshape(-1, group, rows.shape[1]).sum(axis=0, dtype=np.float32)
    mean = total * UNIT / (np.linalg.norm(total, axis=1, keepdims=True) + 1e-6)
    return np.concatenate([rows, np.rint(mean).astype(np.int8)])


def gaps(signatures: Array) -> Array:
    """The squared distance (n,) from each signature to the nearest other."""
    unit = signatures.astype(np.float32) / UNIT
    squares = (unit**2).sum(axis=1)
    distances = np.maximum(squares[:, None] + squares - 2 * unit @ unit.T, 0) + SMALLEST
    np.fill_diagonal(distances, np.inf)
    return np.asarray(distances.min(axis=1))
