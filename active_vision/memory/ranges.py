"""How far a new view lies outside all that the views of a class have shown.

A turning object shows its colours in changing amounts, so a new side can be far from every taught
one and still lie between them. A look-alike is near them, but outside.
"""

from __future__ import annotations

import math

import numpy as np

from active_vision.compiled import compiled
from active_vision.cortex.colours import LIGHTS, Colours
from active_vision.cortex.projection import UNIT
from active_vision.images import Array

FULL = 255  # the stored count of a bin that holds all of a histogram
NOISE = 0.001  # added to an excess or a shortfall: less than this means nothing
ENOUGH_VIEWS = 16  # of a class: more hardly widen its ranges
SWEEPS = 12


def stored(histograms: Array) -> Array:
    """Unit histograms as uint8."""
    return np.asarray(np.rint(histograms * FULL), np.uint8)


class Ranges:
    """The least and the most of each tone and colour, over the `stored` histograms of a class."""

    def __init__(self, tones: Array, palette: Array) -> None:
        self.tones = _bounds(tones, 1)
        self._kinds = {"grey": self.tones}
        if len(palette):
            self._kinds["colour"] = _bounds(palette, len(LIGHTS))
        self._breadths = {
            kind: math.log(np.sum(((bounds[0, 1] - bounds[0, 0]) / FULL) ** 2) + 0.01)
            for kind, bounds in self._kinds.items()
        }

    def measures(self, seen: Colours) -> list[float]:
        """The logs of four squared distances, in colours if both have them, and else in tones.

        They are how far the view is outside the ranges, its excess and its shortfall under the
        light that suits it best, and the breadth of the ranges. Background only adds to the excess.
        """
        kind = "colour" if seen.present and "colour" in self._kinds else "grey"
        histogram = seen.histogram if kind == "colour" else seen.tones
        lights = (outside(self._kinds[kind], histogram[0]) + NOISE).tolist()
        distances = sum(lights[0]), *min(lights, key=sum)
        return [*map(math.log, distances), self._breadths[kind]]


def _bounds(histograms: Array, lights: int) -> Array:
    """Each bin's least and most, (lights, 2, bins), from so many histograms a view."""
    views = histograms.reshape(-1, lights, histograms.shape[1])
    return np.stack([views.min(axis=0), views.max(axis=0)], axis=1)


@compiled
def outside(ranges: Array, histogram: Array) -> Array:
    """For each of some ranges (n, 2, bins), a unit histogram's squared excess and shortfall."""
    sums = np.empty((len(ranges), 2))
    for k in range(len(ranges)):
        least, most = ranges[k, 0], ranges[k, 1]
        excess = shortfall = zero = np.float32(0)
        for i in range(len(histogram)):
            count = histogram[i] * np.float32(FULL)
            excess += max(count - np.float32(most[i]), zero) ** 2
            shortfall += max(np.float32(least[i]) - count, zero) ** 2
        sums[k, 0], sums[k, 1] = excess / FULL**2, shortfall / FULL**2
    return sums


@compiled
def off_blend(signatures: Array, signature: Array) -> float:
    """The squared distance from a signature to the nearest blend of others (n, d), all int8.

    This is non-negative least squares, by coordinate descent.
    """
    rest, shares = signature.astype(np.float32), np.zeros(len(signatures), np.float32)
    for _ in range(SWEEPS):
        for k in range(len(signatures)):
            row, along = signatures[k], np.float32(0)
            for i in range(len(rest)):
                along += row[i] * rest[i]
            step = max(along / np.float32(UNIT**2), -shares[k])
            shares[k] += step
            for i in range(len(rest)):
                rest[i] -= step * row[i]
    return float((rest * rest).sum() / UNIT**2)
