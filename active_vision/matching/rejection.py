"""Negative views veto a proposal whose box looks more like one of them than like its class.

The comparison is NBNN (Boiman, Shechtman and Irani 2008) on local descriptors, so it holds at any
roll and scale, and for a part of what was rejected. It uses no fitted weights.
"""

from __future__ import annotations

import math

import numpy as np

from active_vision import images
from active_vision.cortex import features
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.classes import ClassModel

SIZES = (45, 80)  # pixels, that a box is described at
NOISE = 300  # added to squared distances
DENSITY = 0.05  # the log of the distance to the nearest of n rows falls by about this times log n
MOST_COMPARED = 4  # negative views: those that are nearest to a sample of the descriptors


def is_rejected(image: Array, box: Box, model: ClassModel, negatives: ClassModel) -> bool:
    """Whether a view among `negatives` explains a box better than all the views of a class."""
    seen = _descriptors(image, box)
    if not len(seen):
        return False
    views = negatives.local_descriptors
    if len(views) > MOST_COMPARED:
        views = sorted(views, key=lambda rows: _distance(seen[::8], rows))[:MOST_COMPARED]
    own = _distance(seen, np.concatenate(model.local_descriptors))
    return any(_distance(seen, rows) < own for rows in views)


def _descriptors(image: Array, box: Box) -> Array:
    """The local descriptors inside a box, float32 (n, d)."""
    around, found = box.grown(1.5).intersection(Box.whole(image.shape)), []
    for size in SIZES:
        zoom = size / box.size
        level = features.V1.keypoints(images.zoomed(image[around.slices], zoom))
        offsets = abs(level.points / zoom + around[:2] - box.centre) / box[2:]
        found.append(level.descriptors[offsets.max(axis=1) < 0.5])
    return np.concatenate(found).astype(np.float32)


def _distance(seen: Array, rows: Array) -> float:
    """The mean log distance to the nearest row, allowing for the number of rows."""
    if not len(rows):
        return math.inf
    rows = rows.astype(np.float32)
    nearest = (np.einsum("ij,ij->i", rows, rows) - 2 * seen @ rows.T).min(axis=1)
    squared = nearest + np.einsum("ij,ij->i", seen, seen)
    return float(np.log(squared + NOISE).mean() + DENSITY * math.log(len(rows)))
