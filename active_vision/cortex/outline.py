"""The shape half of the global descriptor: the coarse layout of a region's edges."""

from __future__ import annotations

import cv2
import numpy as np

from active_vision.compiled import compiled
from active_vision.cortex import descriptors
from active_vision.cortex.projection import project
from active_vision.cortex.region import Region
from active_vision.images import Array

LEAST_CONTRAST = 6  # grey levels


def is_blank(region: Region) -> bool:
    """Whether the region is uniform, but for sensor noise."""
    darkest, lightest, _, _ = cv2.minMaxLoc(region.grey(25, 25))
    return lightest - darkest < LEAST_CONTRAST


def signature(region: Region) -> Array:
    """The signature of the coarse layout of edges, int8 (1, 64)."""
    return project(layout(region), "outline")


def layout(region: Region) -> Array:
    """Edges in 10x10 cells, partly normalised by each cell's own contrast: float32 (1, 800)."""
    return _normalised(descriptors.edge_map(region.grey(40, 40)))


@compiled
def _normalised(edges: Array) -> Array:
    cells = edges.reshape(-1, descriptors.DIRECTIONS)
    mean = cells.sum() / len(cells) + 1e-3
    for cell in cells:
        contrast = np.float32(0.4 * cell.sum() + 0.6 * mean)
        for k in range(len(cell)):
            cell[k] = np.sqrt(cell[k] / contrast)
    return cells.reshape(1, -1)
