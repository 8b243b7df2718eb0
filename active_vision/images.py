"""Images as the library takes them: 8-bit NumPy arrays, BGR or grey."""

from __future__ import annotations

import cv2
import numpy as np

from active_vision.geometry import SMALLEST_SIDE, Box

Array = np.ndarray
MOST_PIXELS = 64_000_000
MOST_SIDE = 30_000  # OpenCV's warps count pixels in 16 bits


def checked(image: object) -> Array:
    """A user's image as (height, width) or (height, width, 3) uint8, or ValueError."""
    if not isinstance(image, np.ndarray):
        raise ValueError(
            f"an image is a NumPy array, not {type(image).__name__} "
            "(cv2.imread gives None for a file that it cannot read)"
        )
    if image.ndim == 3 and image.shape[2] == 1:
        image = image[..., 0]
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (3,)):
        raise ValueError(
            f"an image is 8-bit grey or BGR, as cv2.imread gives it; got {image.dtype} "
            f"of shape {image.shape}"
        )
    check_size(image.shape[1], image.shape[0])
    return image


def checked_mask(mask: object, shape: tuple[int, ...]) -> Array:
    """A user's mask for an image of this shape, as (height, width) uint8 from 0 to 255."""
    if not isinstance(mask, np.ndarray) or mask.shape not in (shape[:2], (*shape[:2], 1)):
        got = mask.shape if isinstance(mask, np.ndarray) else type(mask).__name__
        raise ValueError(f"a mask is a NumPy array of the image's shape, {shape[:2]}; got {got}")
    top = 255 if mask.dtype.kind in "iu" and mask.max() > 1 else 1
    if mask.dtype.kind not in "biuf" or not 0 <= mask.min() <= mask.max() <= top:
        raise ValueError(
            "a mask holds booleans, numbers from 0 to 1, or integers from 0 to 255; "
            f"this {mask.dtype} one has other values"
        )
    return np.asarray(np.rint(mask.reshape(shape[:2]) * np.float32(255 / top)), np.uint8)


def split_alpha(image: Array) -> tuple[Array, Array | None]:
    """A user's image, `checked`, and its alpha channel if it is BGRA and partly transparent.

    White takes the place of whatever the transparent pixels hide.
    """
    if not (isinstance(image, np.ndarray) and image.ndim == 3 and image.shape[2] == 4):
        return checked(image), None
    colours, alpha = np.ascontiguousarray(checked(image[..., :3])), image[..., 3].copy()
    if not alpha.any():
        raise ValueError("the image is wholly transparent; if it is not meant to be, give BGR")
    shown = ~cv2.multiply(~colours, bgr(alpha), scale=1 / 255)
    return shown, alpha if alpha.min() <= alpha.max() // 2 else None


def mask_box(mask: Array) -> Box:
    """The box around what has over half of a uint8 mask's greatest weight."""
    return Box(*cv2.boundingRect((mask > mask.max() // 2).astype(np.uint8)))


def check_size(width: int, height: int, least: int = SMALLEST_SIDE) -> None:
    """Raise ValueError if an image of this size is past the limits."""
    if min(width, height) < least or max(width, height) > MOST_SIDE or width * height > MOST_PIXELS:
        raise ValueError(
            f"the image is {width}x{height}; it must have at least {least} and at most "
            f"{MOST_SIDE} pixels a side, and at most {MOST_PIXELS // 1_000_000} megapixels"
        )


def grey(image: Array) -> Array:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def bgr(image: Array) -> Array:
    return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)


def resized(image: Array, width: int, height: int) -> Array:
    """The image at another size, without aliasing, in a time that its own size hardly affects.

    Point sampling to a power of two times the size, then halving, is several times faster than
    OpenCV's area interpolation at an arbitrary ratio.
    """
    ratio = max(image.shape[1] / width, image.shape[0] / height)
    halvings = (ratio > 1.5) + (ratio > 4)
    image = cv2.resize(image, (width << halvings, height << halvings))
    for _ in range(halvings):
        image = halved(image)
    return image


def halved(image: Array) -> Array:
    """The means of 2×2 pixels. An odd last row or column is dropped."""
    height, width = image.shape[0] // 2, image.shape[1] // 2
    even = image[: 2 * height, : 2 * width]
    return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)


def zoomed(image: Array, factor: float) -> Array:
    return resized(image, *(max(round(side * factor), 1) for side in image.shape[1::-1]))


def warped(image: Array, warp: Array, width: int, height: int) -> Array:
    """A patch whose coordinates `warp` (2, 3) takes to the image's.

    Where that shrinks the image much, it is sampled twice over.
    """
    over = 2 if abs(warp[0, 0] * warp[1, 1] - warp[0, 1] * warp[1, 0]) > 2 else 1
    fine = warp @ np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, over]]) / over - [0, 0, 0.5]
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (over * width, over * height)
    patch = cv2.warpAffine(image, fine, size, None, flags, cv2.BORDER_REPLICATE)
    return halved(patch) if over == 2 else patch


def capped(image: Array, longest_side: int) -> tuple[Array, float]:
    """The image, shrunk if a side is longer than this, and the factor that it shrank by."""
    factor = longest_side / max(image.shape[:2])
    return (image, 1.0) if factor >= 1 else (zoomed(image, factor), factor)
