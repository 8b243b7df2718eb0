"""OpenCV's SIFT in one FLANN forest: votes to classify, and homographies to find."""

from collections.abc import Sequence

import cv2
import numpy as np

from active_vision import images
from active_vision.datasets.samples import Sample
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.results import Detection
from benchmarks.bench import examples, progress
from benchmarks.caching import CACHE, cached, digest

FOREST, SEARCH = {"algorithm": 1, "trees": 4}, {"checks": 32}
RATIO = 0.8
LEAST_INLIERS = 6
MOST_GROWTH = 16  # of a box's area, either way: beyond it a homography is degenerate
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
SIFT = cv2.SIFT_create()


def extract(image: Array, box: Box | None = None) -> tuple[Array, Array]:
    """Points (n, 2) and descriptors (n, 128), in the box if there is one."""
    mask = None
    if box:
        mask = np.zeros(image.shape[:2], np.uint8)
        mask[box.slices] = 1
    keypoints, rows = SIFT.detectAndCompute(images.grey(image), mask)
    if not keypoints:
        return np.empty((0, 2), np.float32), np.empty((0, 128), np.uint8)
    return cv2.KeyPoint_convert(keypoints), rows.astype(np.uint8)  # they are whole numbers


class Sift:
    """Matches as find_object does."""

    def __init__(self, train: Sequence[Sample]) -> None:
        views = examples(progress(train, "SIFT"))
        found = cached(("sift", train), lambda: [extract(image, box) for _, image, box in views])
        points, rows = zip(*found, strict=True)
        self._train = train
        self._labels, self._class_of = np.unique([s.label for s in train], return_inverse=True)
        self._view_of = np.repeat(np.arange(len(train)), [len(each) for each in points])
        self._points, self._rows = np.vstack(points), np.vstack(rows).astype(np.float32)
        self._forest = cv2.flann_Index()
        file = CACHE / "peers" / f"{digest((train, FOREST))}.flann"
        if file.exists():
            self._forest.load(self._rows, str(file))
        else:
            self._forest.build(self._rows, FOREST)
            self._forest.save(str(file))

    def __call__(self, image: Array) -> str | None:
        _, matched = self._match(image)
        votes = np.bincount(self._class_of[self._view_of[matched]])
        return str(self._labels[votes.argmax()]) if len(votes) else None

    def find(self, image: Array) -> list[Detection]:
        """A homography for each taught view. Of boxes that overlap, the best supported stays."""
        points, matched = self._match(image)
        views, hits = self._view_of[matched], []
        for view in np.flatnonzero(np.bincount(views) >= LEAST_INLIERS):
            pairs = self._points[matched[views == view]], points[views == view]
            homography, inliers = cv2.findHomography(*pairs, cv2.RANSAC, 5.0)
            if homography is not None and inliers.sum() >= LEAST_INLIERS:
                label, _, (x, y, width, height) = self._train[view]
                corners = np.float32(SQUARE * (width, height) + (x, y))
                moved = cv2.perspectiveTransform(corners[None], homography)[0]
                growth = cv2.contourArea(moved, oriented=True) / (width * height)
                if cv2.isContourConvex(moved) and 1 / MOST_GROWTH < growth < MOST_GROWTH:
                    box = Box(*cv2.boundingRect(moved)).intersection(Box.whole(image.shape))
                    hits.append(Detection(label, float(inliers.sum()), box))
        kept: list[Detection] = []
        for hit in sorted(hits, key=lambda hit: -hit.confidence):
            if all(hit.box.overlap(other.box) < 0.3 for other in kept):
                kept.append(hit)
        return kept

    def _match(self, image: Array) -> tuple[Array, Array]:
        """The points that pass the ratio test, and the taught rows that they match."""
        points, rows = extract(image)
        if not len(rows):
            return points, np.empty(0, int)
        nearest, squares = self._forest.knnSearch(rows.astype(np.float32), 2, params=SEARCH)
        clear = squares[:, 0] < RATIO**2 * squares[:, 1]
        return points[clear], nearest[clear, 0]
