"""A picture as a robot might see it on another day."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from active_vision.images import Array


def _lit(image: Array, gain: Array | float) -> Array:
    return np.minimum(image * gain, 255).astype(np.uint8)


def _moved(image: Array, roll: float = 0, shift: float = 0) -> Array:
    height, width = image.shape[:2]
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), roll, 1)
    warp[:, 2] += shift * width, shift * height
    return cv2.warpAffine(image, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)


# Each takes and gives a BGR image.
CONDITIONS: dict[str, Callable[[Array], Array]] = {
    "half the gain": lambda image: _lit(image, 0.5),
    "1.5 times the gain": lambda image: _lit(image, 1.5),
    "warm cast": lambda image: _lit(image, np.array([0.8, 1.0, 1.2])),
    "lit from one side": lambda image: _lit(image, np.linspace(0.4, 1.4, image.shape[1])[:, None]),
    "rolled 15°": lambda image: _moved(image, roll=15),
    "shifted by a tenth": lambda image: _moved(image, shift=0.1),
    "motion blur": lambda image: cv2.blur(image, (image.shape[1] // 14, 1)),
}
