"""Terzić, Rodrigues and du Buf as written: SIFT at cortical keypoints, and summed distances."""

from __future__ import annotations

import math

import cv2
import numpy as np

from active_vision.cortex import foveal
from active_vision.cortex.region import FOVEA, WAVELENGTHS, Region
from active_vision.images import Array
from active_vision.matching.evidence import Evidence, Rule
from active_vision.pipeline import Thresholds
from active_vision.profiles.profile import Profile, ladder, posterior

WIDTH = 2  # of a descriptor, in wavelengths
POSITION_WEIGHT = 3  # for a pixel of the fovea, beside SIFT as OpenCV gives it, 512 long
STEP = 4  # of those units to a step of int8
LEAVES = 8  # up to 192 comparisons for a descriptor in a class
FIRST_CUT = WAVELENGTHS.index(32)  # the stage after which classes are first dropped
SIFT_SIZE = 3.2  # of a keypoint whose scale is that of SIFT's first layer, 1.6 pixels
SIFT_WIDTH = 6 * SIFT_SIZE  # OpenCV's descriptor is 4 bins wide, each 1.5 sizes


def sift(region: Region, points: Array, width: float) -> Array:
    """Upright SIFT (n, 128), `width` pixels of the fovea across, at shares (n, 2) of its sides.

    OpenCV does not choose a pyramid level for keypoints that it is given, so the image is
    resampled to the level that suits the width.
    """
    if not len(points):
        return np.empty((0, 128), np.float32)
    side = round(FOVEA * SIFT_WIDTH / width)
    keypoints = [cv2.KeyPoint(x, y, SIFT_SIZE, 0) for x, y in (points * side - 0.5).tolist()]
    return np.asarray(cv2.SIFT_create().compute(region.grey(side, side), keypoints)[1])


def describe(region: Region, wavelength: float) -> Array:
    """One scale of a region: int8 (n, 130) of SIFT, then x and y from the centre."""
    points, _ = foveal.detect(region, wavelength)
    shapes = sift(region, points, WIDTH * wavelength)
    places = POSITION_WEIGHT * FOVEA * (points - 0.5)
    return np.rint(np.hstack([shapes, places]) / STEP).astype(np.int8)


def summed_distance(distances: Array, _sizes: Array) -> Array:
    """How much nearer than the farthest each class is, from squared distances (classes, n)."""
    totals = distances.sum(axis=1)
    return np.asarray(totals.max() - totals)


def within_twice_the_best(evidence: Evidence) -> int:
    """How many of the classes, which are sorted nearest first, go on to the next stage."""
    totals = evidence.totals[evidence.order[: evidence.left]]
    return (
        len(totals)
        if evidence.stages < FIRST_CUT
        else int(np.count_nonzero(totals <= 2 * totals[0]))
    )


PAPER = Profile(
    name="paper",
    look=lambda region: (describe(region, wavelength) for wavelength in WAVELENGTHS),
    rule=Rule(LEAVES, summed_distance, within_twice_the_best),
    classify=ladder(WAVELENGTHS),
    judge=posterior,
    thresholds=Thresholds(final=0, early=math.inf, settled=math.inf),  # the nearest, at the end
    revision=repr((WAVELENGTHS, WIDTH, POSITION_WEIGHT, STEP, SIFT_SIZE)),
)
