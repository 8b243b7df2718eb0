"""One index of local descriptors across all classes: an inverted file on a fixed vocabulary.

The vocabulary is a two-level k-means tree (Nistér and Stewénius 2006). Being fixed, it lets a class
be quantised once, when it is taught. A lookup reads about the same number of rows in any memory.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from active_vision import constants
from active_vision.compiled import compiled, compiled_long
from active_vision.cortex.local import SIZE
from active_vision.cortex.projection import UNIT
from active_vision.images import Array
from active_vision.jit import distance_32, prefetch

VOCABULARIES = ("vocabulary", "maps")  # the constants that hold the words of each source
BRANCHES, WORDS = 64, 64 * 48
BEAM, PROBES = 2, 12  # branches, and then words, that a lookup considers
ROWS_READ = 250  # after which it opens no further word
NEIGHBOURS = 4  # that a descriptor is matched to
# The vocabulary is of ordinary photographs, so it is the rival that is there even with one class:
# a match must be nearer than this many times the nearest word, in squared distance.
CLUTTER = 1.25
# A row's columns after its descriptor: its place from the view's centre in 32nds of the object's
# size, that size in pixels as 12 log2, its angle in 256ths of a turn, and the view.
U, V, SCALE, ANGLE, VIEW = range(SIZE, SIZE + 5)
SURROUNDINGS = -1  # as the view of a row that was taken beside the object
_EMPTY = 1 << 60


class Matches(NamedTuple):
    """Pairs of a query and a stored row, in the order of the queries."""

    queries: Array  # (n,)
    classes: Array  # (n,)
    rows: Array  # (n, columns)
    gains: Array  # (n,): how much nearer the row is than any background, in squared distance
    leads: Array  # (n,): the same against the nearest other class; negative if that is nearer


class InvertedIndex:
    """Made from each class's rows and their `quantise`d words, for one source of descriptors."""

    def __init__(self, classes: Sequence[tuple[Array, Array]], source: int = 0) -> None:
        self._source = source
        every = np.concatenate([np.empty(0, np.int16), *(words for _, words in classes)])
        counts = np.bincount(every, minlength=WORDS)
        self._starts = np.append(0, np.cumsum(counts))
        self._rows = np.empty((self._starts[-1], VIEW + 1), np.int8)
        self._owners = np.empty(len(self._rows), np.int16)  # k, or ~k for the surroundings of k
        free = self._starts.copy()
        for owner, (rows, words) in enumerate(classes):
            _insert(rows, words, owner, free, self._rows, self._owners)

    def match(self, descriptors: Array, allowed: Array) -> Matches:
        """Look up descriptors (n, SIZE) among the classes that are `allowed` (classes,)."""
        descriptors = np.require(descriptors, requirements=["C", "W"])
        words, lists = (
            _nearest_words(descriptors, _vocabulary(self._source), PROBES),
            (self._starts, self._rows, self._owners),
        )
        queries, rows, gains, leads = _search(descriptors, words, *lists, allowed).T
        return Matches(
            queries, self._owners[rows], self._rows[rows], gains / UNIT**2, leads / UNIT**2
        )


def quantise(descriptors: Array, source: int = 0) -> Array:
    """Each descriptor's nearest word, int16 (n, 1)."""
    keys = _nearest_words(descriptors.copy(), _vocabulary(source), 1)
    return np.asarray(keys & 0xFFF, np.int16)


@functools.cache
def _vocabulary(source: int) -> Array:
    """The words, branch by branch, and then the branches."""
    return constants.load(VOCABULARIES[source])["words"].astype(np.int8)


@compiled
def keep_least(least: Array, value: float) -> None:
    """Insert a value into a sorted array, at the cost of its greatest."""
    for place in range(len(least)):
        least[place], value = min(least[place], value), max(least[place], value)


@compiled
def _nearest_words(queries: Array, centres: Array, count: int) -> Array:
    """Keys (n, count), nearest first: a squared distance in the high bits, its word in the low."""
    words, twigs = np.empty((len(queries), count), np.int32), WORDS // BRANCHES
    branches, keys = np.empty(BRANCHES, np.int32), np.empty(BEAM * twigs, np.int32)
    for q in range(len(queries)):
        for branch in range(BRANCHES):
            branches[branch] = distance_32(centres, WORDS + branch, queries, q) << 12 | branch
        key = -1
        for place in range(BEAM):
            key = _next_greater(branches, key)
            for twig in range(twigs):
                word = (key & 0xFFF) * twigs + twig
                keys[place * twigs + twig] = distance_32(centres, word, queries, q) << 12 | word
        key = -1
        for place in range(count):
            words[q, place] = key = _next_greater(keys, key)
    return words


@compiled
def _next_greater(keys: Array, last: int) -> int:
    """The least key above `last`. Unsigned gaps need no branch, so the loop is vectorised."""
    least, first = np.uint32(2**31), np.uint32(last + 1)
    for place in range(len(keys)):
        least = min(least, np.uint32(np.uint32(keys[place]) - first))
    return int(least + first)


@compiled_long
def _insert(new: Array, words: Array, owner: int, free: Array, rows: Array, owners: Array) -> None:
    for i in range(len(new)):
        place = free[words[i]]
        free[words[i]] += 1
        owners[place] = ~owner if new[i, VIEW] == SURROUNDINGS else owner
        for column in range(VIEW + 1):
            rows[place, column] = new[i, column]


@compiled
def _search(
    queries: Array, words: Array, starts: Array, rows: Array, owners: Array, allowed: Array
) -> Array:
    """Columns of query, row, gain and lead. A class's surroundings count against it alone."""
    found, count = np.empty((len(queries) * NEIGHBOURS, 4), np.int64), 0
    keys = np.empty(ROWS_READ + (starts[1:] - starts[:-1]).max() + 1, np.int64)
    nearest, background = np.empty((2, NEIGHBOURS), np.int64)
    for q in range(len(queries)):
        nearest[:] = _EMPTY
        background[:] = _EMPTY
        clutter = int(CLUTTER * (words[q, 0] >> 12))
        first, second, leader, left, near = clutter, clutter, -1, ROWS_READ, 0
        for place in range(PROBES):
            prefetch(rows, starts[words[min(q + 1, len(queries) - 1), place] & 0xFFF] * (VIEW + 1))
            start, stop = starts[words[q, place] & 0xFFF], starts[(words[q, place] & 0xFFF) + 1]
            for row in range(start, stop if left > 0 else 0):
                distance = distance_32(rows, row, queries, q)
                keys[near] = distance << 32 | row
                near += distance < clutter
            left -= stop - start
        for key in keys[:near]:
            distance, owner = key >> 32, owners[key & 0xFFFFFFFF]
            if owner < 0:
                keep_least(background, key)
            elif allowed[owner]:
                keep_least(nearest, key)
                if owner != leader:
                    second = min(second, max(first, distance))
                if distance < first:
                    first, leader = distance, owner
        for key in nearest:
            distance, row, rival = key >> 32, key & 0xFFFFFFFF, clutter
            for other in background:
                if max(key, other) < _EMPTY and owners[other & 0xFFFFFFFF] == ~owners[row]:
                    rival = min(rival, other >> 32)
            if distance < rival:
                lead = (second if owners[row] == leader else first) - distance
                found[count, 0], found[count, 1] = q, row
                found[count, 2], found[count, 3] = rival - distance, lead
                count += 1
    return found[:count]
