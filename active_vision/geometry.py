"""Boxes in an image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

SMALLEST_SIDE = 8


class Box(NamedTuple):
    """An upright rectangle in pixels, given by its top-left corner and its size."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def whole(cls, shape: Sequence[int]) -> Box:
        """The box that covers an image of this shape."""
        return cls(0, 0, shape[1], shape[0])

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Box:
        """The box of this size that is centred on (x, y)."""
        return cls(round(x - width / 2), round(y - height / 2), round(width), round(height))

    @classmethod
    def checked(
        cls, box: Sequence[float] | None, shape: Sequence[int], least: int = SMALLEST_SIDE
    ) -> Box:
        """The part of a user's box that lies in an image; the whole image for None.

        Raises ValueError if the box is malformed or too little of it is in the image.
        """
        if box is None:
            return cls.whole(shape)
        try:
            given = cls(*(round(float(value)) for value in box))
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"a box is four numbers, x, y, width, height; got {box!r}") from None
        inside = given.intersection(cls.whole(shape))
        if min(inside.width, inside.height) < least:
            raise ValueError(
                f"the region {tuple(given)} is too small or outside the {shape[1]}x{shape[0]} "
                f"image: give x, y, width, height of at least {least} pixels a side in it"
            )
        return inside

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def size(self) -> float:
        """The side of a square of the same area."""
        return math.sqrt(self.area)

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of this box in an image: `image[box.slices]`."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def scaled(self, factor: float) -> Box:
        """The same region in an image that was resized by `factor`."""
        return Box(*(round(value * factor) for value in self))

    def grown(self, factor: float) -> Box:
        """The box with the same centre and sides `factor` times as long."""
        return Box.around(*self.centre, self.width * factor, self.height * factor)

    def holds(self, point: Sequence[float]) -> bool:
        return 0 <= point[0] - self.x <= self.width and 0 <= point[1] - self.y <= self.height

    def intersection(self, other: Box) -> Box:
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))

    def nested(self, other: Box) -> float:
        """The part of the smaller box that is in the other, from 0 to 1."""
        return self.intersection(other).area / max(min(self.area, other.area), 1)

    def overlap(self, other: Box) -> float:
        """Intersection over union, from 0 to 1."""
        shared = self.intersection(other).area
        return shared / max(self.area + other.area - shared, 1)
