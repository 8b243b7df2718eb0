"""The extent of the object that is being shown, when no one gave a box.

The segmenter looks at the whole frame and at its middle. A saccade to what it found in each looks
again from close by. The result that it is surest of is taken, if it is sure enough.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import images
from active_vision.attention.hints import Hints, changes, sketch
from active_vision.attention.segmenter import segment
from active_vision.attention.silhouette import has_plain_margin, silhouette
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array

MIDDLE = 0.7  # of the frame's sides
DOUBT = 0.03  # taken off the belief in what was found there, which may be a mere part
FILLING = 0.5  # of the frame's area
RIVAL = 0.7  # the belief in another figure that makes a filling one doubtful
SAME = 0.6  # the overlap at which two figures are one
AGREED = 0.8  # the overlap at which two results back each other, and need DOUBT less belief
MOSTLY = 0.2  # by which the unchanged share of a figure may exceed the changed one
REMEMBERED = 64  # frames


class _Task(NamedTuple):
    margin: float  # a second look covers this many times what the first found
    least_belief: float
    refusal: str


_CENTRAL = _Task(
    margin=1.35,
    least_belief=0.88,
    refusal="nothing stands out near the centre of the picture: hold the object in the middle, "
    "a third as wide as the picture, against a plainer background, or give its box",
)
# A click vouches for an object, but the first look may find only the part that was clicked.
_CLICKED = _Task(
    margin=1.8,
    least_belief=0.8,
    refusal="nothing stands out at that point: pick the object's middle, or give its box",
)


class _Figure(NamedTuple):
    belief: float  # the mean probability of its pixels
    box: Box


class Locator:
    """Locates one object after another, and knows the room by what stayed the same between them."""

    def __init__(self) -> None:
        self._earlier: deque[tuple[str, Array]] = deque(maxlen=REMEMBERED)

    def locate(self, image: Array, label: str | None) -> Box:
        """As `locate`, for an object about to be taught under this label. None only looks."""
        image = images.checked(image)
        now = sketch(image)
        hints = Hints(
            since_others=changes(now, (each for name, each in self._earlier if name != label)),
            since_itself=changes(now, (each for name, each in self._earlier if name == label)),
        )
        if label is not None:
            self._earlier.append((label, now))
        return _located(image, hints)


def locate(image: Array) -> Box:
    """The box of the object near the centre of a BGR or grey image.

    Raises ValueError if nothing stands out, or if its extent is doubtful.
    """
    return _located(images.checked(image), Hints())


def locate_at(image: Array, point: tuple[float, float]) -> Box:
    """As `locate`, for the object under a pixel of the image."""
    return _located(images.checked(image), Hints(point=(point[0], point[1])))


def _located(image: Array, hints: Hints) -> Box:
    whole, task, figures = Box.whole(image.shape), _CLICKED if hints.point else _CENTRAL, []
    middle = Box.around(*(hints.point or whole.centre), *whole.scaled(MIDDLE)[2:])
    for window, doubt in ((whole, 0), (middle, DOUBT)):
        if first := _look(image, window, hints):
            sides = task.margin * np.maximum(first.box[2:], first.box.size)
            if second := _look(image, Box.around(*first.box.centre, *sides), hints):
                figures.append(_Figure((first.belief + second.belief) / 2 - doubt, second.box))
    figures.sort(reverse=True)
    agreed = len(figures) > 1 and figures[0].box.overlap(figures[1].box) > AGREED
    least = task.least_belief - (DOUBT if agreed and not hints.point else 0)
    if not figures or figures[0].belief < least or _may_be_room(image, hints, *figures):
        raise ValueError(task.refusal)
    loose = figures[0].box.grown(1.1).intersection(whole)
    return Box(*cv2.boundingRect(silhouette(image, loose)))


def _may_be_room(image: Array, hints: Hints, best: _Figure, *others: _Figure) -> bool:
    """Whether a figure was there in another object's lesson, or is suspiciously large.

    What fills the frame is an object only before a plain backdrop, and with no other in front.
    """
    if hints.maps(best.box.grown(0.7), image.shape)[..., 1].mean() < -MOSTLY:
        return True
    if best.box.area < FILLING * Box.whole(image.shape).area:
        return False
    rivalled = any(belief > RIVAL and box.overlap(best.box) < SAME for belief, box in others)
    small, factor = images.capped(image, 320)
    return rivalled or not has_plain_margin(small, Box.whole(small.shape), best.box.scaled(factor))


def _look(image: Array, window: Box, hints: Hints) -> _Figure | None:
    """The largest piece of an object in a window, unless it is tiny or misses a clicked point."""
    window = window.intersection(Box.whole(image.shape))
    belief = segment(image[window.slices], hints.maps(window, image.shape))
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(np.uint8(belief > 0.5))
    if count == 1:
        return None
    largest = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    in_pixels = stats[largest, :4] / len(belief) * (window[2:] * 2)
    x, y, width, height = map(round, in_pixels.tolist())
    box = Box(window.x + x, window.y + y, width, height).intersection(window)
    if min(box[2:]) < SMALLEST_SIDE or (hints.point and not box.holds(hints.point)):
        return None
    return _Figure(float(belief[pieces == largest].mean()), box)
