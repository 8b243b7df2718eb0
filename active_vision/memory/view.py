"""One taught picture."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from active_vision import images
from active_vision.geometry import Box
from active_vision.images import Array

CONTEXT = 2.0  # the picture is kept out to this many times the box, to tell object from background
LONGEST_SIDE = 400  # of the box, in the stored picture
# Raise this with any change to what a description holds, and memories derive theirs again.
DESCRIPTION_VERSION = 7
Description = dict[str, Array]  # named tables that a profile derives from a view


@dataclass(frozen=True)
class View:
    """A label, a JPEG picture, and the object's box and perhaps its mask in that picture."""

    label: str
    picture: bytes
    box: Box
    mask: bytes = b""  # an 8-bit grey PNG of the picture's size, or empty

    @classmethod
    def cut(cls, label: str, image: Array, box: Box, mask: Array | None = None) -> View:
        """What is kept of an image: the box and its surroundings, at a bounded size.

        `mask` is (h, w) uint8 over the image: 255 is surely the object, and 0 is not.
        """
        around = box.grown(CONTEXT).intersection(Box.whole(image.shape))
        shrink = min(LONGEST_SIDE / max(box.width, box.height), 1)
        side = round(max(around[2:]) * shrink)
        kept, factor = images.capped(image[around.slices], side)
        x, y, width, height = Box(box.x - around.x, box.y - around.y, *box[2:]).scaled(factor)
        inside = Box(x, y, max(width, 2), max(height, 2)).intersection(Box.whole(kept.shape))
        _, jpeg = cv2.imencode(".jpg", kept, [cv2.IMWRITE_JPEG_QUALITY, 95])
        png = b""
        if mask is not None:
            png = cv2.imencode(".png", images.capped(mask[around.slices], side)[0])[1].tobytes()
        return cls(label, jpeg.tobytes(), inside if box != around else Box.whole(kept.shape), png)

    def decoded(self) -> Array:
        """The picture, decoded. Descriptors come from this, so deriving them again is exact."""
        return self._decode(self.picture, cv2.IMREAD_ANYCOLOR)

    def weights(self) -> Array | None:
        """How surely each pixel of the picture is the object: float32 (h, w), from 0 to 1."""
        if not self.mask:
            return None
        return self._decode(self.mask, cv2.IMREAD_GRAYSCALE) / np.float32(255)

    def _decode(self, file: bytes, flags: int) -> Array:
        image = cv2.imdecode(np.frombuffer(file, np.uint8), flags)
        if image is None:
            raise ValueError(f"a stored picture of {self.label!r} is damaged")
        return image


class Describer(Protocol):
    """A profile or a network. What it derives from a view is cached under its fingerprint."""

    @property
    def fingerprint(self) -> str: ...

    def describe(self, view: View) -> Description: ...


def revision(*settings: object) -> str:
    """The end of a fingerprint. It differs between any settings whose descriptions would."""
    return f"{zlib.crc32(repr((DESCRIPTION_VERSION, *settings)).encode()):08x}"


class Example(NamedTuple):
    """A view that is ready to be stored."""

    view: View
    descriptions: dict[str, Description]  # by fingerprint
    box: Box  # in the image that it was cut from
