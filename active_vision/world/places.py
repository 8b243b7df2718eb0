"""Where an object is in space, from the depth of its own pixels."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from active_vision.attention.foreground import FARTHEST
from active_vision.attention.segmenter import silhouette
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.world.objects import Place

SAMPLES = 48  # a side, of the window around a box
NOISE = 0.03  # of a depth, as a share of it
LEAST_MEASURED = 0.1  # the share of an object's pixels that must lie on one surface
MORE_HOLES = 0.12  # on an object than around it, from which it may be showing what is behind it
SMALLEST_SEEN = 0.05  # of the frame's width: a smaller object may be missed
SAME_VIEW = 0.2  # of its distance, that a camera may have moved and still be sure to know an object


@dataclass(frozen=True)
class DepthImage:
    """Depth that is aligned with a camera's image, at any resolution. Holes are 0 or not finite.

    `camera_matrix` is in its own pixels. `pose` (4, 4) takes the optical frame to a fixed one, such
    as the map; without it, places are in the optical frame. `distortion` is OpenCV's.
    """

    metres: Array
    camera_matrix: Array
    pose: Array | None = None
    distortion: Array | None = None

    def place(self, image: Array, box: Box, time: float = 0.0) -> Place | None:
        """That of the object in a box of the image; None unless it is sure."""
        window = box.grown(1.4).intersection(Box.whole(image.shape))
        steps = (np.arange(SAMPLES) + 0.5) / SAMPLES
        x, y = np.meshgrid(window.x + window.width * steps, window.y + window.height * steps)
        zoom = np.divide(self.metres.shape[::-1], image.shape[1::-1])
        depths = self._measured(x * zoom[0], y * zoom[1])
        own = silhouette(image, box)[y.astype(int), x.astype(int)] > 0
        offsets = (np.dstack([x, y]) - box.centre) / box[2:]
        inside = abs(offsets).max(axis=2) < 0.5
        corners = np.array([box.centre, box[:2], np.add(box[:2], box[2:])]) * zoom
        rays = cv2.undistortPoints(corners[:, None], self.camera_matrix, self.distortion)[:, 0]
        sides = rays[2] - rays[1]
        for pixels in (own, inside):  # the silhouette of a ring may be its hole
            surface, distinct = _surface(
                depths[pixels], offsets[pixels], depths[~inside], sides.min()
            )
            if distinct or surface is None:
                break
        if surface is None:
            return None
        near, middle, far = np.quantile(surface, (0.05, 0.5, 0.95))
        size = np.append(sides * middle, far - near)
        place = Place(np.append(rays[0], 1) * middle, size, np.eye(4), time)
        return place if self.pose is None else place.transformed(self.pose)

    def would_show(self, place: Place) -> bool:
        """Whether an object that was still at a place in the fixed frame would surely be found."""
        assert self.pose is not None
        seen = place.transformed(np.linalg.inv(self.pose))
        if (distance := seen.position[2]) <= 0:
            return False
        x, y, _ = self.camera_matrix @ seen.position / distance
        box = Box.around(x, y, *self.camera_matrix.diagonal()[:2] * place.size[:2] / distance)
        whole = Box.whole(self.metres.shape)
        if box.intersection(whole).area < 0.8 * box.area or box.size < SMALLEST_SEEN * whole.width:
            return False
        core = box.grown(0.5).intersection(whole)
        depths = self._measured(*np.mgrid[core.slices][::-1])
        if np.isfinite(depths).sum() <= LEAST_MEASURED * depths.size:
            return False
        behind, slack = np.nanquantile(depths, 0.2) - distance, NOISE * distance + place.size[2]
        same_view = np.linalg.norm(seen.camera[:3, 3]) < SAME_VIEW * distance
        return bool(behind > (-slack if same_view else slack))

    def _measured(self, x: Array, y: Array) -> Array:
        """The depths at these pixels, with NaN for holes and for a sensor's "too far"."""
        depths = self.metres[y.astype(int), x.astype(int)]
        return np.where((depths > 0) & (depths < FARTHEST), depths, np.nan)


def _surface(own: Array, offsets: Array, around: Array, angle: float) -> tuple[Array | None, bool]:
    """Of the depths under an object's mask, those of the object, and whether they stand out.

    It is `angle` radians across. It spans its box, in which `offsets` (n, 2) are. What is behind
    it, or in front, goes on into the depths `around`.
    """
    measured, offsets, beside = (
        own[np.isfinite(own)],
        offsets[np.isfinite(own)],
        around[np.isfinite(around)],
    )
    if len(measured) <= LEAST_MEASURED * len(own):
        return None, False
    trials = np.sort(measured)[len(measured) // 30 :: len(measured) // 15 + 1, None]
    reach = trials * (NOISE + min(angle, 0.4) / 3)
    on = abs(measured - trials) < reach
    shares, spans = on.sum(axis=1) / len(own), [np.ptp(offsets[each], axis=0).prod() for each in on]
    goes_on = (abs(beside - trials) < reach).sum(axis=1) / max(len(beside), 1)
    best = (shares * (shares > LEAST_MEASURED) * (spans * (1.05 - goes_on)) ** 2).argmax()
    distinct = bool(goes_on[best] < 0.8)
    holes = len(beside) / max(len(around), 1) - len(measured) / len(own)
    sure = shares[best] > LEAST_MEASURED and (distinct or holes < MORE_HOLES)
    return measured[on[best]] if sure else None, distinct
