"""Which parts of the scene a search has yet to see."""

from __future__ import annotations

import cv2
import numpy as np

from active_vision.attention.viewpoint import Viewpoint, angle_between
from active_vision.images import Array

MISS_RATE = 0.2  # the chance that an object in view raises no hypothesis
MARGIN = 0.1  # of the frame, where an object would be cut off
GRID = (9, 12)  # rows and columns of saccades that are compared
HORIZON = 0.3  # radians from a saccade's target, at which unseen scene counts a quarter


class Coverage:
    """The chance that the object lies in each of `directions` (n, 3), given where it was not."""

    def __init__(self, directions: Array) -> None:
        self._directions = directions
        self._chance = np.full(len(directions), 1 / len(directions))
        self._axis, self._turned = np.zeros(3), np.eye(3)

    def mark_seen(self, view: Viewpoint) -> None:
        """Note that a view was searched. More frames of the same view add nothing."""
        if angle_between(view.rotation[:, 2], self._axis) > MARGIN / 2:
            self._axis = view.rotation[:, 2]
            self._chance[view.sees(self._directions, MARGIN)] *= MISS_RATE
            self._chance /= self._chance.sum()

    def turn(self, rotation: Array) -> None:
        """Move the chances with the scene. What comes within reach has not been seen."""
        self._axis, self._turned = rotation @ self._axis, rotation @ self._turned
        if np.trace(self._turned) < 1 + 2 * np.cos(MARGIN):  # enough to be worth a step of the grid
            gaps = angle_between(self._directions @ self._turned, self._directions)
            was = self._chance[gaps.argmin(axis=1)]
            chance = np.where(gaps.min(axis=1) < MARGIN, was, self._chance.max())
            self._chance, self._turned = chance / chance.sum(), np.eye(3)

    def promise(self, view: Viewpoint, shape: tuple[int, ...]) -> Array:
        """How much a saccade to each cell of a map of this shape would reveal, from 0 to 1."""
        distances = angle_between(view.grid(*GRID), self._directions)
        gain = (1 + (distances / HORIZON) ** 2) ** -2 @ self._chance
        return cv2.resize((gain - gain.min()) / max(np.ptp(gain), 1e-12), shape[::-1])
