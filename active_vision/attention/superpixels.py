"""An image as a few hundred patches of even colour, and the seams between them."""

from __future__ import annotations

import math

import cv2
import numpy as np

from active_vision import images
from active_vision.compiled import compiled_long
from active_vision.images import Array

SPACING = 10  # pixels between seeds, at the working size
COMPACTNESS = 2.0  # squared colour difference that weighs as much as a squared pixel


class Superpixels:
    """SLIC superpixels (Achanta et al. 2012) of an image resized to hold about `count` of them.

    Attributes:
        labels: (height, width) patch of each pixel, at the working size.
        area, border: (n,) pixels in each patch, and those of them on the image's border.
        centre, spread: (n, 2) mean and variance of x and y, in fractions of the image's sides.
        look: (n, 5) mean Lab colour, and the strength of fine and coarse texture.
        pairs, length: (2, seams) neighbouring patches, and (seams,) pixels between them.
        cues: (cues, seams) signs that a seam is part of an object's outline.
    """

    def __init__(self, image: Array, count: int) -> None:
        aspect = min(max(image.shape[1] / image.shape[0], 0.2), 5)
        width, height = (SPACING * round(math.sqrt(count * a)) for a in (aspect, 1 / aspect))
        small = images.bgr(images.resized(image, width, height))
        lab = cv2.cvtColor(small, cv2.COLOR_BGR2Lab) * np.array([0.6, 1, 1], np.float32)
        labels = _cluster(lab)
        self.labels = (np.cumsum(np.bincount(labels.ravel()) > 0) - 1)[labels]
        self.area = np.bincount(self.labels.ravel()).astype(np.float32)
        rim = np.concatenate([*self.labels[[0, -1]], *self.labels.T[[0, -1]]])
        self.border = np.bincount(rim, minlength=len(self.area)).astype(np.float32)

        grid = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
        self.centre = np.column_stack([self.mean(axis) for axis in grid])
        squares = np.column_stack([self.mean(axis**2) for axis in grid])
        self.spread = np.maximum(squares - self.centre**2, 0)

        steepness = [*slopes(lab), *slopes(cv2.GaussianBlur(lab, (0, 0), 1.5))]
        texture = [6 * np.log1p(self.mean(cv2.erode(s, np.ones((3, 3))))) for s in steepness[::2]]
        self.look = np.column_stack([*map(self.mean, cv2.split(lab)), *texture])
        self._join([*steepness, *_contours(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY))])

    def mean(self, values: Array) -> Array:
        """Each patch's mean of a (height, width) map."""
        return (np.bincount(self.labels.ravel(), values.ravel()) / self.area).astype(np.float32)

    def _join(self, maps: list[Array]) -> None:
        flat, count = self.labels.ravel(), len(self.area)
        index = np.arange(flat.size).reshape(self.labels.shape)
        here = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
        there = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
        crossing = flat[here] != flat[there]
        here, there = here[crossing], there[crossing]
        keys = np.minimum(flat[here], flat[there]) * count + np.maximum(flat[here], flat[there])
        keys, seam, self.length = np.unique(keys, return_inverse=True, return_counts=True)
        self.pairs = np.array(np.divmod(keys, count))

        cues = [np.log(self.length)]
        for slope in maps:
            level = np.log1p(slope).ravel()
            within = self.mean(level)[self.pairs]
            along = np.bincount(seam, np.maximum(level[here], level[there])) / self.length
            cues += [along, within.min(axis=0), within.max(axis=0)]
        first, second = self.look[self.pairs]
        cues += [*np.log1p(abs(first - second)).T, *np.minimum(first, second)[:, 3:].T / 6]
        cues.append(np.full(len(keys), self.look[:, 1:3].std() > 0.5))  # is there colour?
        self.cues = np.array(cues, np.float32)


def slopes(lab: Array) -> tuple[Array, Array]:
    """The gradient's magnitude in lightness and in colour."""
    squares = sum(cv2.Sobel(lab, -1, dx, 1 - dx, ksize=1) ** 2 for dx in (0, 1))
    light, red, yellow = cv2.split(np.asarray(squares))
    return np.sqrt(light), np.sqrt(red + yellow)


def _contours(grey: Array) -> tuple[Array, Array]:
    """The strength of long, smooth edges and of clutter, from the structure tensor."""
    dx, dy = (cv2.Sobel(grey, cv2.CV_32F, k, 1 - k) / 8 for k in (0, 1))
    limit = 10 / (np.sqrt(dx * dx + dy * dy) + 10) ** 2
    xx, yy, xy = (cv2.blur(limit * product, (7, 7)) for product in (dx * dx, dy * dy, dx * dy))
    aligned = np.sqrt((xx - yy) ** 2 + 4 * xy**2)
    return aligned, abs(xx + yy - aligned)


@compiled_long
def _cluster(lab: Array) -> Array:
    """K-means over colour and position, from a grid of seeds that each reach their neighbours."""
    height, width = lab.shape[:2]
    labels = np.empty((height, width), np.int64)
    for y in range(height):
        for x in range(width):
            labels[y, x] = y // SPACING * (width // SPACING) + x // SPACING
    for _ in range(4):
        sums = np.zeros((labels.size // SPACING**2, 6), np.float32)
        for y in range(height):
            for x in range(width):
                k = labels[y, x]
                for channel in range(3):
                    sums[k, channel] += lab[y, x, channel]
                sums[k, 3] += x
                sums[k, 4] += y
                sums[k, 5] += 1
        nearest = np.full((height, width), 1e9, np.float32)
        for k in np.flatnonzero(sums[:, 5]):
            light, red, yellow, cx, cy, _ = sums[k] / sums[k, 5]
            for y in range(max(int(cy) - SPACING, 0), min(int(cy) + SPACING + 1, height)):
                for x in range(max(int(cx) - SPACING, 0), min(int(cx) + SPACING + 1, width)):
                    cost = COMPACTNESS * ((x - cx) ** 2 + (y - cy) ** 2)
                    cost += (lab[y, x, 0] - light) ** 2 + (lab[y, x, 1] - red) ** 2
                    cost += (lab[y, x, 2] - yellow) ** 2
                    if cost < nearest[y, x]:
                        nearest[y, x], labels[y, x] = cost, k
    return labels
