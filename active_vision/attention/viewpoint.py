"""The geometry of gaze: pixels, rays, and a camera that turns.

Axes are those of an optical frame: x right, y down, z forward. A ray is a unit vector in the
camera's frame. A direction is one in the scene's, which is the camera's at zero pan and tilt.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from active_vision.images import Array

USUAL_FOCAL_LENGTH = 0.9  # longer sides: a field of view of 58 degrees


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A pinhole camera, and the way that it faces."""

    camera_matrix: Array  # (3, 3), from rays to pixels
    shape: Sequence[int]  # height, width
    rotation: Array = field(default_factory=lambda: np.eye(3))  # from rays to directions

    @property
    def size(self) -> Array:
        """Width and height in pixels."""
        return np.array([self.shape[1], self.shape[0]], float)

    @property
    def projection(self) -> Array:
        """From directions to homogeneous shares of the width and height: (3, 3)."""
        return np.diag([*1 / self.size, 1]) @ self.camera_matrix @ self.rotation.T

    def rays(self, pixels: Array | Sequence[float]) -> Array:
        """Pixels (..., 2) as rays (..., 3)."""
        rays = (
            np.insert(np.asarray(pixels, float), 2, 1, axis=-1)
            @ np.linalg.inv(self.camera_matrix).T
        )
        return rays / np.linalg.norm(rays, axis=-1, keepdims=True)

    def directions(self, pixels: Array | Sequence[float]) -> Array:
        """Pixels (..., 2) as directions (..., 3)."""
        return self.rays(pixels) @ self.rotation.T

    def pixels(self, directions: Array) -> Array:
        """Directions (..., 3) as pixels (..., 2). What lies behind falls far outside the frame."""
        rays = directions @ self.rotation
        ahead = np.maximum(rays[..., 2:], 1e-6)
        return rays[..., :2] / ahead @ self.camera_matrix[:2, :2].T + self.camera_matrix[:2, 2]

    def sees(self, directions: Array, margin: float = 0.0) -> Array:
        """Which directions (..., 3) are in view, past a margin that is a share of each side."""
        central = np.abs(self.pixels(directions) / self.size - 0.5) <= 0.5 - margin
        return central.all(axis=-1) & (directions @ self.rotation[:, 2] > 0)

    def grid(self, rows: int, columns: int) -> Array:
        """The directions of the centres of cells that tile the frame: (rows, columns, 3)."""
        cells = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5
        return self.directions(cells * self.size / (columns, rows))


def pinhole(shape: Sequence[int], focal_length: float | None = None) -> Array:
    """A centred camera matrix (3, 3) for frames of this shape. The focal length is in pixels."""
    focal = focal_length or USUAL_FOCAL_LENGTH * max(shape[:2])
    return np.array([[focal, 0, shape[1] / 2], [0, focal, shape[0] / 2], [0, 0, 1]])


def facing(pan: float, tilt: float) -> Array:
    """The rotation (3, 3) of a camera that pans left and then tilts down, in radians."""
    return cv2.Rodrigues(np.array([0.0, -pan, 0]))[0] @ cv2.Rodrigues(np.array([-tilt, 0.0, 0]))[0]


def bearings(directions: Array) -> Array:
    """The pan and tilt (..., 2) that face each direction (..., 3)."""
    x, y, z = np.moveaxis(directions, -1, 0)
    return np.stack([np.arctan2(-x, z), np.arctan2(y, np.hypot(x, z))], axis=-1)


def angle_between(first: Array, second: Array) -> Array:
    """Radians between unit vectors (..., 3) and one (3,) or several (n, 3) others."""
    return np.arccos(np.clip(first @ second.T, -1, 1))
