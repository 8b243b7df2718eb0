"""The pixels of the object in a user's box."""

from __future__ import annotations

import cv2
import numpy as np

from active_vision import constants, images
from active_vision.attention.grouping import Grouping, covered
from active_vision.attention.superpixels import Superpixels
from active_vision.geometry import Box
from active_vision.images import Array

PATCHES = 200
STEPS = ("boxed_first", "boxed_second")
LEAST_FILL = 0.2  # of the box, by a plausible object
LEAST_SPAN = 0.5  # of the box, by a plausible object's own box
MOST_OF_IMAGE = 0.9  # a larger box leaves too little background to compare with
PLAIN = 24  # grey levels within which a backdrop counts as plain


def silhouette(image: Array, box: Box) -> Array:
    """A (height, width) uint8 mask: 1 on the boxed object, or on the whole box if in doubt.

    The box lies within the BGR or grey image, and may be up to a fifth too large.
    """
    mask = np.zeros(image.shape[:2], np.uint8)
    mask[box.slices] = 1
    if box.area > MOST_OF_IMAGE * mask.size:
        return mask
    around, corners = surroundings(box, image)
    patches = Superpixels(image[around.slices], PATCHES)
    grouping = Grouping(patches, constants.load("figure"))
    belief = grouping.settle(covered(patches, corners), STEPS)[0][patches.labels]
    belief = cv2.resize(cv2.GaussianBlur(belief, (0, 0), 1.5), (around.width, around.height))
    found = mask[around.slices] & (belief > 0.5)
    span = Box(*cv2.boundingRect(found)).area
    if np.count_nonzero(found) > LEAST_FILL * box.area and span > LEAST_SPAN * box.area:
        mask[around.slices] = found
    return mask


def surroundings(box: Box, image: Array) -> tuple[Box, Array]:
    """The box with some background, and the box's (1, 4) corners in fractions of that region."""
    around = box.grown(1.5).intersection(Box.whole(image.shape))
    corner = np.subtract(box[:2], around[:2])
    return around, np.array([[*corner, *(corner + box[2:])]]) / (around[2:] * 2)


def has_plain_margin(image: Array, box: Box, inner: Box) -> bool:
    """Whether a box has room around an inner box, and holds only an even backdrop there."""
    margin = np.zeros(image.shape[:2], bool)
    margin[box.slices] = True
    margin[inner.slices] = False
    pixels = images.bgr(image)[margin]
    return bool(len(pixels) and _like_backdrop(pixels, pixels).mean() > 0.9)


def off_backdrop(image: Array) -> Array:
    """A 0/1 mask of what stands before a plain backdrop; all ones if there is no such backdrop."""
    small = images.bgr(images.resized(image, 64, 64))
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    mask = np.zeros((64, 64), np.uint8)
    if _like_backdrop(rim, rim).mean() > 0.7:
        differs = (~_like_backdrop(small, rim)).astype(np.uint8)
        closed = cv2.morphologyEx(differs, cv2.MORPH_CLOSE, np.ones((3, 3)))
        cv2.fillPoly(mask, cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], 1)
    if mask.mean() < 0.05:
        mask[:] = 1
    return cv2.resize(mask, image.shape[1::-1])


def _like_backdrop(pixels: Array, backdrop: Array) -> Array:
    """Which of (..., 3) pixels have the usual colour of the (n, 3) pixels of a backdrop."""
    return np.abs(pixels - np.median(backdrop, axis=0)).max(axis=-1) < PLAIN
