"""Signs that pixels are an object and not the room: they have changed, or they stand out in depth.

A map is float32 (rows, columns) over the whole frame: 1 for the foreground, -1 for the room, and 0
where nothing is known.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from active_vision import images
from active_vision.images import Array

THUMBNAIL = (128, 96)
UNCHANGED = 12  # grey levels
# The share of pixels that differ between two states of one room: with less nothing has happened,
# and with more the camera has moved.
CHANGE = (0.004, 0.55)
REMEMBERED = 12  # states
SHADOW = 0.7  # the most that one changes the log of brightness
FARTHEST = 20.0  # metres
PLANES, TRIALS = 3, 60  # such as a table and walls, and the RANSAC trials for each
RIM = 0.2  # of the frame's sides: a plane counts by its points here, which no object's face reaches
LEAST_PLANE = 0.15  # the share of the rim's measured points that a plane holds
FLAT = 0.012  # the most that a plane's points are nearer than it, as a share of their distance
THICKNESS = 0.25  # the most that an object reaches back, as a share of its distance


class Background:
    """The last few states of the room before a still camera. It knows nothing of any lesson."""

    def __init__(self) -> None:
        self._states: deque[Array] = deque(maxlen=REMEMBERED)

    def see(self, image: Array) -> None:
        """Take in a frame. About five a second serve."""
        now = thumbnail(image)
        if not self._states or differs(now, self._states[-1]).mean() > CHANGE[0]:
            self._states.append(now)

    def changes(self, image: Array) -> Array | None:
        """The map of what has just moved or appeared in a frame; None if nothing has."""
        now = thumbnail(image)
        return changes(now, [relit(each, now) for each in list(self._states)])


def thumbnail(image: Array) -> Array:
    return cv2.blur(images.bgr(images.resized(image, *THUMBNAIL)), (3, 3))


def differs(first: Array, second: Array) -> Array:
    """Which pixels of two thumbnails do."""
    return np.asarray(np.maximum.reduce(cv2.split(cv2.absdiff(first, second))) >= UNCHANGED)


def changes(now: Array, others: Iterable[Array]) -> Array | None:
    """The map of how many other thumbnails of the same room each pixel differs from."""
    masks = (differs(now, each) for each in others)
    telling = [mask for mask in masks if CHANGE[0] < mask.mean() < CHANGE[1]]
    return 2 * np.array(telling, np.float32).mean(axis=0) - 1 if telling else None


def relit(then: Array, now: Array) -> Array:
    """A thumbnail with the shadows of another: where they differ by a smooth, colourless gain."""
    gains = np.log((now + np.float32(20)) / (then + np.float32(20)))
    gain = gains.mean(axis=2)
    uneven = cv2.morphologyEx(gain, cv2.MORPH_GRADIENT, np.ones((3, 3)))
    shadow = (abs(gain) < SHADOW) & (np.ptp(gains, axis=2) + uneven < SHADOW / 3)
    return np.where(shadow[..., None], now, then)


def nearness(metres: Array, at: tuple[float, float] = (0.5, 0.5)) -> Array | None:
    """The map of what is nearest around a point, given in shares of the sides, and is no plane.

    `metres` is a depth image, aligned with the frame. None if nothing stands out in it there.
    """
    measured = np.where(metres > 0, metres, np.inf).astype(np.float32)
    filled = cv2.erode(measured, np.ones((1 + len(metres) // 120,) * 2))  # small holes
    depth = cv2.resize(filled, THUMBNAIL, interpolation=cv2.INTER_NEAREST)
    rows, columns = np.nonzero(depth < FARTHEST)
    places, distances = np.column_stack([columns, rows]) / THUMBNAIL, depth[rows, columns]
    free = _off_planes(places, 1 / distances)
    around = (abs(places - at) < 0.12).all(axis=1)
    if np.count_nonzero(free & around) <= max(0.1 * np.count_nonzero(around), 8):
        return None
    front = np.quantile(distances[free & around], 0.3)
    signs = np.zeros(depth.shape, np.float32)
    signs[rows, columns] = np.where(free & (abs(distances / front - 1) < THICKNESS), 1, -1)
    return signs


def _off_planes(places: Array, disparities: Array) -> Array:
    """Which points lie on none of the room's planes. On a plane, 1 / depth is affine in (x, y)."""
    random, free = np.random.default_rng(0), np.ones(len(places), bool)
    terms = np.column_stack([places, np.ones(len(places))])
    rim = (abs(places - 0.5) > 0.5 - RIM).any(axis=1)
    least = max(LEAST_PLANE * np.count_nonzero(rim), 3)
    for _ in range(PLANES):
        if len(left := np.flatnonzero(rim & free)) < least:
            break
        triples = random.choice(left, (TRIALS, 3))
        planes = (np.linalg.pinv(terms[triples]) @ disparities[triples, None])[..., 0]
        on = abs(planes @ terms.T / disparities - 1) < FLAT
        support = np.count_nonzero(on[:, left], axis=1)
        if support.max() >= least:
            free &= ~on[support.argmax()]
    return free
