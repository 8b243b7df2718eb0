"""Pictures, boxes and numbers as the page's JSON has them, and back."""

from __future__ import annotations

import array
import base64
import io
from typing import Any

import cv2
import PIL.Image
from sensor_msgs.msg import CompressedImage, Image, RegionOfInterest

from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.msg import View
from active_vision.ros import images
from active_vision.ros.conversion import as_box, as_roi

JPEG = "data:image/jpeg;base64,"
QUALITY = 92  # high, since what the page shows is what it teaches
LONGEST_SIDE = 2048  # pixels, of a picture from the page


def compress(image: Array) -> str:
    return to_url(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1])


def to_url(jpeg: Any) -> str:
    return JPEG + base64.b64encode(jpeg).decode()


def to_region(picture: object, box: Any) -> dict[str, Image | RegionOfInterest]:
    """A request's `image` and `roi`, from a data URL and a box in its pixels; or ValueError."""
    pixels = to_pixels(picture)
    return {"image": images.encode(pixels), "roi": as_roi(Box.checked(box, pixels.shape))}


def to_pixels(picture: object) -> Array:
    try:
        jpeg = base64.b64decode(str(picture).removeprefix(JPEG))
        size = PIL.Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size  # reads only the header
    except (ValueError, OSError, PIL.Image.DecompressionBombError):
        raise ValueError("the picture is not a JPEG data URL of a camera frame") from None
    if max(size) > LONGEST_SIDE:
        raise ValueError(f"the picture has more than {LONGEST_SIDE} pixels a side")
    return images.decode(CompressedImage(data=array.array("B", jpeg)))


def from_view(view: View) -> dict[str, object]:
    return {"id": view.id, "picture": to_url(view.picture.data), "box": as_box(view.box)}


def to_number(name: str, value: Any, kind: type, most: float) -> Any:
    """A number of this kind, from 0 to `most`; or ValueError."""
    if type(value) not in (int, kind) or not 0 <= value <= most:
        raise ValueError(f"{name} must be a number from 0 to {most}")
    return kind(value)
