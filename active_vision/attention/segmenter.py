"""Which pixels belong to the object that is being shown: a small U-Net (Ronneberger et al. 2015).

It sees an image at 96×96 pixels, and `fitting/segmenter.py` fits it.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from active_vision import constants, images
from active_vision.attention.hints import Hints
from active_vision.geometry import Box
from active_vision.images import Array

SIDE = 96  # pixels
LEVELS = 3  # each at half the resolution of the one before
MARGIN = 1.35  # times an object's box: the window in which it is seen best
LEAST_FILL = 0.1  # of a user's box, by a plausible object
LEAST_SPAN = 0.2  # of a user's box, by a plausible object's own box

_PLACE = np.dstack(np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2))


def segment(image: Array, window: Box, hints: Hints) -> Array:
    """(SIDE, SIDE) probabilities over a window, averaged with those of its mirror image."""
    seen = inputs(image, window, hints)
    mirrored = np.dstack([seen[..., :2], seen[:, ::-1, 2:]])
    return cv2.resize((_belief(seen) + _belief(mirrored)[:, ::-1]) / 2, (SIDE, SIDE))


def silhouette(image: Array, box: Box) -> Array:
    """A (height, width) uint8 mask: 1 on the boxed object, or on the whole box if in doubt.

    The box lies within the BGR or grey image, and may be up to a fifth too large.
    """
    mask = np.zeros(image.shape[:2], np.uint8)
    mask[box.slices] = 1
    window = box.grown(MARGIN).intersection(Box.whole(image.shape))
    belief = cv2.resize(segment(image, window, Hints(box=box)), window[2:])
    found = mask[window.slices] & (belief > 0.5)
    span = Box(*cv2.boundingRect(found)).area
    if np.count_nonzero(found) > LEAST_FILL * box.area and span > LEAST_SPAN * box.area:
        mask[window.slices] = found
    return mask


def inputs(image: Array, window: Box, hints: Hints) -> Array:
    """(SIDE, SIDE, 10) place, colour, edges in lightness and in colour, and hints."""
    small = images.bgr(images.resized(image[window.slices], SIDE, SIDE))
    lab = cv2.cvtColor(small, cv2.COLOR_BGR2Lab)
    mean, spread = (each.ravel() for each in cv2.meanStdDev(lab))
    gain = 1 / (spread + np.array([15, 8, 8]))
    colour = cv2.transform(lab.astype(np.float32), np.column_stack([np.diag(gain), -gain * mean]))
    squares = sum(cv2.Sobel(colour, -1, dx, 1 - dx, ksize=1) ** 2 for dx in (0, 1))
    edges = np.log(np.sqrt(cv2.transform(squares, np.array([[1, 0, 0], [0, 1, 1]]))) + 0.1) + 1
    maps = hints.maps(window, image.shape, SIDE)
    return np.concatenate([_PLACE, colour, edges, maps], 2, dtype="f")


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
    odds = _convolved("last", maps).reshape(*maps.shape[:2], 2, 2)  # of each cell's quarters
    return 0.5 + 0.5 * np.tanh(odds.swapaxes(1, 2).reshape(SIDE // 2, SIDE // 2) / 2)


def _layer(name: str, maps: Array, stride: int = 1) -> Array:
    return np.maximum(_convolved(name, maps, stride), 0)


def _convolved(name: str, maps: Array, stride: int = 1) -> Array:
    """(height, width, channels) maps through the fitted 3×3 filters of this name."""
    weights = constants.load("figure")
    padded = np.pad(maps, ((1, 1), (1, 1), (0, 0)))
    windows = sliding_window_view(padded, (3, 3, maps.shape[2]))[::stride, ::stride, 0]
    return np.tensordot(windows, weights[f"{name}_filters"], 3) + weights[f"{name}_bias"]
