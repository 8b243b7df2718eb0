"""End-stopped keypoints of a region that fills the fovea, one wavelength at a time."""

from __future__ import annotations

import numpy as np

from active_vision.cortex import cells, descriptors, keypoints
from active_vision.cortex.projection import UNIT, project
from active_vision.cortex.region import Region
from active_vision.images import Array

DESCRIPTOR_SIZE = 64
POSITION_WEIGHTS = np.array([0.8, 1.3])  # across and down: objects mostly turn about the vertical
SCALE_WEIGHT = 0.2  # the distance between octaves


def detect(region: Region, wavelength: float) -> tuple[Array, Array]:
    """Keypoints (n, 2), as shares of the width and height, and the complex cells they are in."""
    size = region.cells(wavelength / cells.CELLS_PER_WAVELENGTH)
    responses = cells.respond(region.grey(*size))
    found = keypoints.peaks(keypoints.keypoint_map(responses), keypoints.FLOOR)
    return (found[:, :2] + 0.5) / np.array(size, np.float32), responses


def describe(region: Region, wavelength: float) -> Array:
    """One scale of a region to classify: int8 (n, 64) of shape, then x, y and scale."""
    points, responses = detect(region, wavelength)
    rows = np.empty((len(points), DESCRIPTOR_SIZE), np.int8)
    raw = descriptors.describe(region, wavelength, responses, points)
    rows[:, :-3] = project(raw, "shape", DESCRIPTOR_SIZE - 3)
    rows[:, -3:-1] = (points - 0.5) * (POSITION_WEIGHTS * UNIT)
    rows[:, -1] = np.log2(wavelength / 32) * SCALE_WEIGHT * UNIT
    return rows


def positions(rows: Array) -> Array:
    """Where such descriptors were taken: (n, 2), as shares of the width and height."""
    return np.asarray(rows[:, -3:-1] / (POSITION_WEIGHTS * UNIT) + 0.5)
