"""Which stored views a correction contradicts: those that show what it shows, point for point."""

from __future__ import annotations

import contextlib

import cv2
import numpy as np

from active_vision import images
from active_vision.images import Array
from active_vision.matching import verification
from active_vision.memory.classes import ClassModel, ViewModel
from active_vision.memory.view import View

SIDE = 64  # pixels, that two views are compared at
LEAST_OVERLAP = 0.5  # of the aligned view with the corrected box
LEAST_EDGES = 0.6  # the correlation of edges under which no closer comparison is made
# Grey levels, in the part that differs most. A look-alike differs somewhere, however alike overall.
MOST_DIFFERENCE = 25.0


def same_views(shown: View, model: ClassModel, stored: dict[int, View]) -> dict[int, View]:
    """Those of a class's `stored` views that are the view `shown`, but for noise, gain and pose."""
    image = images.bgr(shown.decoded())
    return {
        number: stored[number]
        for number, view in zip(model.numbers, model.views, strict=False)  # some profiles have none
        if number in stored and difference(image, shown, view, stored[number]) < MOST_DIFFERENCE
    }


def difference(image: Array, shown: View, view: ViewModel, stored: View) -> float:
    """Between a stored view and the picture of another, once aligned; infinite if they do not."""
    filling = view.filling(shown.box)
    guesses = [(0, filling), (0, verification.upright(shown.box))]
    _, warp, (edges, *_), _ = verification.align(image, [view], guesses, grey=False)
    overlap = max(view.box(warp).overlap(box) for box in (shown.box, view.box(filling)))
    if edges < LEAST_EDGES or overlap < LEAST_OVERLAP:
        return np.inf
    own = view.patch(images.bgr(stored.decoded()), view.filling(stored.box), SIDE)
    inside = cv2.erode((cv2.resize(view.cover, (SIDE, SIDE)) > 127).astype(np.uint8), None)
    patches = (view.patch(image, each, SIDE) for each in (warp, filling))
    return min(_worst_part(own, seen, inside) for seen in patches) if inside.any() else np.inf


def _worst_part(own: Array, seen: Array, inside: Array) -> float:
    """The greatest local difference of two patches under a 0/1 mask, after the best fit."""
    warp, until = np.eye(2, 3, dtype=np.float32), (cv2.TERM_CRITERIA_COUNT, 20, 0)
    with contextlib.suppress(cv2.error):  # it did not converge
        greys = images.grey(own), images.grey(seen)
        warp = cv2.findTransformECC(*greys, warp.copy(), cv2.MOTION_AFFINE, until, inside, 3)[1]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    seen = cv2.warpAffine(seen, warp, (SIDE, SIDE), None, flags, cv2.BORDER_REPLICATE)
    a, b = (cv2.GaussianBlur(each.astype(np.float32), (0, 0), 1.0) for each in (own, seen))
    gain = np.clip(a[inside > 0].mean() / (b[inside > 0].mean() + 1e-3), 0.8, 1.25)
    return float(cv2.blur(abs(a - gain * b).max(axis=2) * inside, (9, 9)).max())
