"""Background subtraction before a still camera: what has been put down, or is held up."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence

import cv2
import numpy as np

from active_vision.attention.figure import cut_out
from active_vision.attention.foreground import CHANGE, THUMBNAIL, differs, relit, thumbnail
from active_vision.geometry import Box
from active_vision.images import Array

PERIOD = 0.1  # seconds between the frames that are compared
STEADY = 0.8  # seconds that a region must keep its place
ABSORBED = 4.0  # seconds without change, after which a pixel is the room's
QUIET = 5.0  # seconds that a region which was reported must rest, before it is reported again
WIDESPREAD = 12  # of sixteen parts of the frame: if so many change, the camera or the light has
SHIFT = 0.6  # pixels of a thumbnail, by which a camera has moved
LEAST_EDGE = 8.0  # grey levels, along an object's outline: a patch of light has a soft one
SAME_TEXTURE = 0.7  # the correlation of a region with the room, from which it is only relit


class Novelty:
    def __init__(self) -> None:
        self.moved_at = -math.inf  # when the camera last did, or the whole view changed
        self._room = self._last = np.zeros((*THUMBNAIL[::-1], 3), np.uint8)
        self._changed_at = np.full(THUMBNAIL[::-1], -math.inf)
        self._time = -math.inf
        self._region: tuple[Box, float] | None = None  # the candidate, and since when
        self._reported = Box(0, 0, 0, 0), -math.inf

    def see(self, image: Array, time: float, known: Sequence[Box], searched: float) -> Box | None:
        """The box of something new in a frame, once. It is none of the `known` objects.

        `searched` is the time of the last frame that has been searched for those.
        """
        if time - self._time < PERIOD:
            return None
        now, zoom = thumbnail(image), np.tile(np.divide(THUMBNAIL, image.shape[1::-1]), 2)
        known = [Box(*np.rint(box * zoom).astype(int).tolist()) for box in known]
        self._changed_at[differs(now, self._last)] = time
        room = _exposed(self._room, now)
        changed = differs(now, relit(room, now)).astype(np.uint8)
        if self._time == -math.inf or _camera_moved(changed, room, now, known):
            room, self.moved_at, changed = now.copy(), time, 0 * changed
        self._last, self._time = now, time
        self._room = np.where(time - self._changed_at[..., None] > ABSORBED, now, room)
        if (outline := _largest(changed, known)) is None:
            self._region = None
            return None
        box = Box(*cv2.boundingRect(outline))
        if not self._region or self._region[0].overlap(box) < 0.6:
            self._region = box, time
        if time - self._region[1] < STEADY or searched <= self._region[1]:
            return None
        around = box.grown(1.15).intersection(Box.whole(now.shape))
        self._room[around.slices], self._region = now[around.slices], None
        again = time - self._reported[1] < QUIET and box.nested(self._reported[0]) > 0.3
        new = _is_object(outline, room, now)
        self._reported = box, time if new else -math.inf
        return (
            _refined(image, Box(*(box / zoom).astype(int).tolist())) if new and not again else None
        )


def _exposed(room: Array, now: Array) -> Array:
    """The room at the present exposure and white balance."""
    gains = np.median((now[::4, ::4] + 1.0) / (room[::4, ::4] + 1.0), axis=(0, 1))
    return cv2.transform(room, np.diag(gains)) if abs(gains - 1).max() > 0.02 else room


def _camera_moved(changed: Array, room: Array, now: Array, known: Sequence[Box]) -> bool:
    if changed.mean() < CHANGE[0]:
        return False
    free = np.ones(changed.shape, np.float32)
    for box in known:  # they may move by themselves
        free[box.grown(1.3).intersection(Box.whole(free.shape)).slices] = 0
    parts = cv2.resize(changed * free, (4, 4), interpolation=cv2.INTER_AREA)
    if (changed * free).mean() > CHANGE[1] or np.count_nonzero(parts > 0.03) >= WIDESPREAD:
        return True
    weights = cv2.blur(free, (9, 9)) * cv2.createHanningWindow(THUMBNAIL, cv2.CV_32F)
    shift, correlation = cv2.phaseCorrelate(*(_detail(each) * weights for each in (room, now)))
    return bool(correlation > 0.3 and math.hypot(*shift) > SHIFT)


def _largest(changed: Array, known: Sequence[Box]) -> Array | None:
    """The outline of the largest region that has changed, and is no known object or its holder."""
    closed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((5, 5)))
    outlines, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    free = [
        each
        for each in outlines
        if cv2.contourArea(each) > CHANGE[0] * changed.size
        and all(box.nested(Box(*cv2.boundingRect(each))) < 0.3 for box in known)
    ]
    return max(free, key=cv2.contourArea, default=None)


def _is_object(outline: Array, room: Array, now: Array) -> bool:
    """False for a change of light, and for the room where something has been taken away."""
    x, y = outline[:, 0].T
    then, present, difference = (
        cv2.morphologyEx(each, cv2.MORPH_GRADIENT, np.ones((3, 3)))[y, x].max(axis=1).mean()
        for each in (room, now, cv2.absdiff(room, now))
    )
    inside = cv2.fillPoly(np.zeros(room.shape[:2], np.uint8), [outline], 1)
    core = cv2.erode(inside, np.ones((7, 7))) > 0
    a, b = _detail(room)[core], _detail(now)[core]
    same = a @ b > SAME_TEXTURE * math.sqrt((a @ a) * (b @ b))
    return bool(difference > LEAST_EDGE and present > 0.8 * then and not same)


def _refined(image: Array, region: Box) -> Box:
    """The object in a region, which may take in an arm or a shadow."""
    window = region.grown(1.4).intersection(Box.whole(image.shape))
    with contextlib.suppress(ValueError):
        x, y, width, height = cut_out(image[window.slices]).box
        box = Box(window.x + x, window.y + y, width, height).intersection(region)
        return box if box.area > 0.25 * region.area else region
    return region


def _detail(picture: Array) -> Array:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return np.asarray(grey - cv2.blur(grey, (5, 5)))
