"""Which pixels belong to the object that is being shown: a small U-Net (Ronneberger et al. 2015).

It sees an image at 96×96 pixels, and `fitting/segmenter.py` fits it.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from active_vision import constants, images
from active_vision.attention.superpixels import slopes
from active_vision.images import Array

SIDE = 96  # pixels
LEVELS = 3  # each at half the resolution of the one before

_PLACE = np.dstack(np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2))


def inputs(image: Array, hints: Array) -> Array:
    """(SIDE, SIDE, 10) place, colour, edges and hints, from an image and its `Hints.maps`."""
    lab = cv2.cvtColor(images.bgr(images.resized(image, SIDE, SIDE)), cv2.COLOR_BGR2Lab)
    mean, spread = (each.ravel() for each in cv2.meanStdDev(lab))
    gain = 1 / (spread + np.array([15, 8, 8]))
    colour = cv2.transform(lab.astype(np.float32), np.column_stack([np.diag(gain), -gain * mean]))
    edges = np.log(np.dstack(slopes(colour)) + 0.1) + 1
    return np.concatenate([_PLACE, colour, edges, cv2.resize(hints, (SIDE, SIDE))], 2, dtype="f")


def segment(image: Array, hints: Array) -> Array:
    """(SIDE, SIDE) probabilities that a pixel is the object's, averaged with the mirror image's."""
    seen = inputs(image, hints)
    mirrored = np.dstack([seen[..., :2], seen[:, ::-1, 2:]])
    belief = (_belief(seen) + _belief(mirrored)[:, ::-1]) / 2
    return cv2.resize(belief, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC).clip(0, 1)


def _belief(seen: Array) -> Array:
    maps, skipped = _layer("stem", seen, stride=2), []
    for level in range(LEVELS):
        maps = _layer(f"down{level}", maps, stride=2)
        maps = maps + _layer(f"across{level}", maps)
        skipped.append(maps)
    maps = maps + _layer("middle", maps)
    for level in reversed(range(LEVELS - 1)):
        maps = _layer(f"up{level}", maps).repeat(2, axis=0).repeat(2, axis=1) + skipped[level]
        maps = _layer(f"merge{level}", maps)
    return 0.5 + 0.5 * np.tanh(_convolved("last", maps)[..., 0] / 2)


def _layer(name: str, maps: Array, stride: int = 1) -> Array:
    return np.maximum(_convolved(name, maps, stride), 0)


def _convolved(name: str, maps: Array, stride: int = 1) -> Array:
    """(height, width, channels) maps through the fitted 3×3 filters of this name."""
    weights = constants.load("figure")
    padded = np.pad(maps, ((1, 1), (1, 1), (0, 0)))
    windows = sliding_window_view(padded, (3, 3, maps.shape[2]))[::stride, ::stride, 0]
    return np.tensordot(windows, weights[f"{name}_filters"], 3) + weights[f"{name}_bias"]
