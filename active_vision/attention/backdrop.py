"""Whether a picture has a plain backdrop, as a product photograph or a turntable's has."""

from __future__ import annotations

import cv2
import numpy as np

from active_vision import images
from active_vision.images import Array

PLAIN = 24  # grey levels within which a backdrop counts as plain


def off_backdrop(image: Array) -> Array:
    """A 0/1 mask of what stands before a plain backdrop; all ones if there is no such backdrop."""
    small = images.bgr(images.resized(image, 64, 64))
    rim = np.ones((64, 64), bool)
    rim[1:-1, 1:-1] = False
    differs = np.abs(small - np.median(small[rim], axis=0)).max(axis=-1) >= PLAIN
    mask = np.zeros((64, 64), np.uint8)
    if differs[rim].mean() < 0.3:
        closed = cv2.morphologyEx(differs.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3)))
        cv2.fillPoly(mask, cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], 1)
    if mask.mean() < 0.05:
        mask[:] = 1
    return cv2.resize(mask, image.shape[1::-1])
