"""A KD-tree over 8-bit descriptors, searched best bin first."""

from __future__ import annotations

import numpy as np

from active_vision.compiled import compiled, compiled_long
from active_vision.images import Array
from active_vision.jit import prefetch

LEAF_SIZE = 24  # at most
FAR = 2**30  # the squared distance to nothing


class KDTree:
    """A balanced tree in flat arrays: node i has children 2i + 1 and 2i + 2.

    `points` (n, d) are the int8 rows in the order of the leaves.
    """

    def __init__(self, points: Array) -> None:
        leaves = 1 << (max(len(points) - 1, 0) // LEAF_SIZE).bit_length()
        order, self._axes, self._cuts = _build(points, leaves)
        self.points = points[order]

    def nearest(self, queries: Array, leaves: int) -> Array:
        """The squared distances (m,) to the queries' nearest neighbours.

        Only the `leaves` most promising leaves are searched, which bounds the time.
        """
        return _search(self.points, self._axes, self._cuts, queries, leaves)


@compiled_long
def _build(points: Array, leaves: int) -> tuple[Array, Array, Array]:
    """Halve each node on its widest axis. Leaf k holds rows k n / leaves to (k + 1) n / leaves."""
    count = len(points)
    order, scratch = np.arange(count).astype(np.int32), np.empty(count, np.int32)
    axes, cuts = np.empty(leaves - 1, np.int16), np.empty(leaves - 1, np.float32)
    slots, keys = np.empty(257, np.int32), np.empty(count, np.int32)
    level = 1  # how many nodes are at this depth
    for node in range(leaves - 1):
        if node == 2 * level - 1:
            level *= 2
        k = node + 1 - level
        start, stop = k * count // level, (k + 1) * count // level
        middle = (2 * k + 1) * count // (2 * level)
        axis = _widest_axis(points, order[start : stop : 1 + (stop - start) // 64])
        slots[:] = 0  # a counting sort on that axis
        for i in range(start, stop):
            keys[i] = points[order[i], axis] + 128
            slots[keys[i] + 1] += 1
        for key in range(256):
            slots[key + 1] += slots[key]
        for i in range(start, stop):
            scratch[start + slots[keys[i]]] = order[i]
            slots[keys[i]] += 1
        for i in range(start, stop):
            order[i] = scratch[i]
        axes[node] = axis
        cuts[node] = 0.5 * points[order[middle - 1], axis] + 0.5 * points[order[middle], axis]
    return order, axes, cuts


@compiled
def _widest_axis(points: Array, rows: Array) -> int:
    sums, squares = np.zeros(points.shape[1], np.float32), np.zeros(points.shape[1], np.float32)
    for row in rows:
        for axis in range(len(sums)):
            value = np.float32(points[row, axis])
            sums[axis] += value
            squares[axis] += value * value
    widest, most = 0, -1.0
    for axis in range(len(sums)):
        spread = squares[axis] * len(rows) - sums[axis] ** 2
        if spread > most:
            widest, most = axis, spread
    return widest


@compiled
def _search(points: Array, axes: Array, cuts: Array, queries: Array, budget: int) -> Array:
    leaves = len(axes) + 1
    depth, budget = int(np.log2(leaves) + 0.5), min(budget, leaves)
    visits = _promising_leaves(axes, cuts, queries, depth, budget)
    starts, stops = visits * len(points) >> depth, (visits + 1) * len(points) >> depth
    distances = np.empty(len(queries), np.int32)
    for q in range(len(queries)):
        query, best = queries[q], FAR
        for visit in range(q * budget, (q + 1) * budget):
            # A large memory is far bigger than the processor's caches, so ask for leaves early.
            ahead = min(visit + 3, len(visits) - 1)
            for row in range(starts[ahead], stops[ahead]):
                prefetch(points, row * points.strides[0])
            for row in range(starts[visit], stops[visit]):
                best = min(best, squared_distance(points[row], query))
        distances[q] = best
    return distances


@compiled
def _promising_leaves(axes: Array, cuts: Array, queries: Array, depth: int, budget: int) -> Array:
    """For one query after another, the `budget` leaves whose cells are nearest to it."""
    visits = np.empty(len(queries) * budget, np.int64)
    # Branches not taken: a bound on their distance in the high bits, their node in the low ones.
    branches = np.empty(budget * depth + 1, np.int64)
    for q in range(len(queries)):
        branches[0], waiting = 0, 1
        for visit in range(q * budget, (q + 1) * budget):
            closest, least = 0, branches[0]
            for branch in range(1, waiting):
                closest = branch if branches[branch] < least else closest
                least = min(least, branches[branch])
            bound, node = least >> 32, least & 0xFFFFFFFF
            waiting -= 1
            branches[closest] = branches[waiting]
            while node < len(axes):
                gap = queries[q, axes[node]] - cuts[node]
                right = int(gap > 0)
                branches[waiting] = (bound + int(gap * gap)) << 32 | (2 * node + 2 - right)
                waiting += 1
                node = 2 * node + 1 + right
            visits[visit] = node - len(axes)
    return visits


@compiled
def squared_distance(a: Array, b: Array) -> int:
    """Between two int8 vectors. The narrow types let the compiler use its widest instructions."""
    total = np.int32(0)
    for axis in range(len(a)):
        difference = np.int16(a[axis] - b[axis])
        total = np.int32(total + difference * difference)
    return int(total)
