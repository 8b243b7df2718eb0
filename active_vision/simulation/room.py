"""A scene wider than the camera's view."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from active_vision.attention.viewpoint import Viewpoint, bearings, facing
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.simulation.scene import FOCAL_LENGTH, HEIGHT, LENS, WIDTH, card, wall

PANORAMA = (3 * WIDTH, 2 * HEIGHT)  # 183 by 92 degrees
STRIDE = 8  # pixels between rays that are traced
HANGING = {  # centres, in pixels of the panorama
    "astronaut": (370, 370),
    "cat": (650, 640),
    "rocket": (830, 330),
    "coins": (1090, 610),
    "photographer": (1250, 310),
    "coffee": (1540, 620),
}
HUNG_SIDE = 220  # pixels


def viewpoint(pan: float, tilt: float) -> Viewpoint:
    """The simulated camera, panned left and tilted down by these radians."""
    return Viewpoint(LENS, (HEIGHT, WIDTH), facing(pan, tilt))


def look(panorama: Array, view: Viewpoint) -> Array:
    """What the camera sees of a panorama whose columns are pan and whose rows are tilt."""
    traced = place(view.grid(HEIGHT // STRIDE, WIDTH // STRIDE)).astype(np.float32)
    source = cv2.resize(traced - 0.5, (WIDTH, HEIGHT))
    return cv2.remap(panorama, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def place(directions: Array) -> Array:
    """Directions (..., 3) as pixels (..., 2) of the panorama."""
    return bearings(directions) * (-FOCAL_LENGTH, FOCAL_LENGTH) + np.divide(PANORAMA, 2)


def direction(pixel: Sequence[float]) -> Array:
    """The direction of a pixel of the panorama."""
    pan, tilt = (pixel - np.divide(PANORAMA, 2)) / (-FOCAL_LENGTH, FOCAL_LENGTH)
    return facing(pan, tilt)[:, 2]


def gallery() -> Array:
    """A panorama of the photographs, hung on a brick wall."""
    panorama = cv2.copyMakeBorder(wall(), 0, HEIGHT, 0, 2 * WIDTH, cv2.BORDER_REFLECT)
    for name, centre in HANGING.items():
        hung = cv2.resize(card(name), (HUNG_SIDE, HUNG_SIDE), interpolation=cv2.INTER_AREA)
        panorama[Box.around(*centre, HUNG_SIDE, HUNG_SIDE).slices] = hung
    return panorama
