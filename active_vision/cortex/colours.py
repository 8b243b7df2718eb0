"""How much a region shows of each colour or, to a grey camera, of each tone."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from active_vision import images
from active_vision.compiled import compiled
from active_vision.cortex.projection import project
from active_vision.cortex.region import Region
from active_vision.images import Array

SIDE = 32  # pixels a side that colours are counted in
BANDS, LEVELS, HUES = 3, 2, 13  # bins: top to bottom, dark to light, along each opponent axis
TONE_BANDS, TONES = 5, 8  # without colour, the bins from top to bottom and from dark to light
COMPRESSION = 0.35  # the power that counts are raised to, so that small marks count too
_ACROSS = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE - 0.5
CENTRE = np.exp(-3 * (_ACROSS**2 + _ACROSS[:, None] ** 2))  # a region's rim is often background
# Gains on blue, green and red: as seen, over-exposed, and two steps each of warm and cool light.
LIGHTS = np.array([[1, 1, 1], [1.5, 1.5, 1.5], *np.exp(np.outer([1, 2, -1, -2], [-0.13, 0, 0.11]))])


class Colours:
    """The counts in a square of BGR pixels, each of which has a weight."""

    def __init__(self, pixels: Array, weights: Array = CENTRE) -> None:
        self._pixels, self._weights = pixels, weights
        self.present = has_colour(pixels)

    @classmethod
    def of(cls, region: Region, weights: Array = CENTRE) -> Colours:
        return cls(images.bgr(images.resized(region.thumbnail, SIDE, SIDE)), weights)

    @cached_property
    def histogram(self) -> Array:
        """A unit row (1, bins)."""
        return histogram(self._pixels, self._weights)

    @cached_property
    def tones(self) -> Array:
        """What a grey camera has in place of the histogram: a unit row (1, bins)."""
        return _tones(images.grey(self._pixels)[..., None], self._weights)

    @property
    def signature(self) -> Array:
        """The histogram in short: int8 (128,)."""
        return np.asarray(project(self.histogram, "colour")[0])

    def in_every_light(self) -> Array:
        """Histograms (lights, bins) as seen, then under other lights; none without colour."""
        lights = LIGHTS if self.present else LIGHTS[:0]
        relit = np.minimum(self._pixels * lights[:, None, None], 255).astype(np.uint8)
        counts = np.array([histogram(each, self._weights) for each in relit], np.float32)
        return counts.reshape(-1, BANDS * LEVELS * HUES * HUES)


@compiled
def has_colour(pixels: Array) -> bool:
    """False for a grey camera, whatever the encoding of its frames."""
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            blue, green, red = pixels[y, x, 0], pixels[y, x, 1], pixels[y, x, 2]
            if max(blue, green, red) - min(blue, green, red) > 2:
                return True
    return False


@compiled
def histogram(pixels: Array, weights: Array) -> Array:
    """Soft counts of band, brightness and chromaticity, compressed: a unit row (1, bins).

    Brightness is relative to the region's own, so the gain does not matter. Bands lie one above
    the other, so an object's turning does not either. Dark pixels have no reliable colour and
    count for little. Bins are finest near grey, where most surfaces are.
    """
    exposure = _exposure(pixels, weights)
    counts = np.zeros((BANDS, LEVELS, HUES, HUES), np.float32)
    for y in range(len(pixels)):
        band, lower = _bin((y + 0.5) / len(pixels) * 1.4 - 0.2, BANDS)
        for x in range(len(pixels)):
            blue, green, red = (
                float(pixels[y, x, 0]),
                float(pixels[y, x, 1]),
                float(pixels[y, x, 2]),
            )
            value = max(blue, green, red) / exposure
            light = red + green + blue + 0.3 * exposure
            u, v = 1.5 * (red - green) / light, 0.87 * (red + green - 2 * blue) / light
            stretch = 0.75 / (np.sqrt(u * u + v * v) + 0.5)
            i, redder = _bin(0.5 + u * stretch, HUES)
            j, yellower = _bin(0.5 + v * stretch, HUES)
            level, lighter = _bin(value - 0.3, LEVELS)
            weight = weights[y, x] * min(2 * value, 1.0) ** 2
            for a in range(2):
                for b in range(2):
                    share = weight * abs(1 - a - lower) * abs(1 - b - lighter)
                    for c in range(2):
                        part = share * abs(1 - c - redder)
                        counts[band + a, level + b, i + c, j] += part * (1 - yellower)
                        counts[band + a, level + b, i + c, j + 1] += part * yellower
    return _compressed(counts.reshape(1, -1), COMPRESSION)


@compiled
def _tones(grey: Array, weights: Array) -> Array:
    """The same without chromaticity, and with more levels of brightness, from (side, side, 1)."""
    exposure, counts = _exposure(grey, weights), np.zeros((TONE_BANDS, TONES), np.float32)
    for y in range(len(grey)):
        band, lower = _bin((y + 0.5) / len(grey) * 1.4 - 0.2, TONE_BANDS)
        for x in range(len(grey)):
            value = grey[y, x, 0] / exposure
            level, lighter = _bin(value / 1.5, TONES)
            for a in range(2):
                share = weights[y, x] * min(2 * value, 1.0) ** 2 * abs(1 - a - lower)
                counts[band + a, level] += share * (1 - lighter)
                counts[band + a, level + 1] += share * lighter
    return _compressed(counts.reshape(1, -1), 0.5)


@compiled
def _exposure(pixels: Array, weights: Array) -> float:
    """The level of a region's brighter parts, in each pixel's brightest channel."""
    squares, total = 1.0, 1.0
    for y in range(len(pixels)):
        for x in range(len(pixels)):
            value = 0.0
            for channel in range(pixels.shape[2]):
                value = max(value, pixels[y, x, channel])
            squares += weights[y, x] * value * value
            total += weights[y, x] * value
    return squares / total


@compiled
def _compressed(counts: Array, power: float) -> Array:
    for k in np.nonzero(counts[0])[0]:
        counts[0, k] **= np.float32(power)
    counts /= np.sqrt((counts * counts).sum()) + np.float32(1e-6)
    return counts


@compiled
def _bin(share: float, bins: int) -> tuple[int, float]:
    """The lower of the two bins that a value from 0 to 1 falls between, and the other's part."""
    position = min(max(share, 0.0), 0.9999) * (bins - 1)
    return int(position), position - int(position)
