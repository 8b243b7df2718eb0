"""The extent of the object that is being shown, when no one gave a box.

The segmenter looks at the whole frame and at its middle. A saccade to what it found in each looks
again from close by. The result that it is surest of gives the box. If it is not sure, what else it
thought of keeps a soft weight.
"""

from __future__ import annotations

import contextlib
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import images
from active_vision.attention.hints import Hints
from active_vision.attention.segmenter import MARGIN, segment
from active_vision.cortex.features import LONGEST_SIDE
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array

WINDOWS, CLICK_WINDOWS = (1, 0.7), (1, 0.7, 0.4)  # of the frame's sides
DOUBT = 0.03  # taken off the belief in what was found in a part of the frame
CLICK_MARGIN = 1.8  # of a second look: the first may have found only the part that was clicked
LEAST_BELIEF = 0.3  # that anything is there, in its likeliest pixel
LONE_BELIEF = 0.55  # in a figure that the whole frame does not show, such as a brick of a wall
SURE = 0.9  # the mean belief in a figure's pixels, from which no other pixel has any weight


class Figure(NamedTuple):
    """An object's box, and a uint8 mask over the image, as `Recognizer.learn` takes them."""

    box: Box
    mask: Array
    sure: bool


class _Look(NamedTuple):
    belief: float  # the mean probability of the figure's pixels
    box: Box
    window: Box
    probabilities: Array  # over the window
    piece: Array  # 0/1, over the window: the figure


def locate(image: Array) -> Box:
    """The box of the object near the centre of a BGR or grey image.

    Raises ValueError if nothing stands out.
    """
    return cut_out(image).box


def locate_at(image: Array, point: tuple[float, float]) -> Box:
    """As `locate`, for the object under a pixel of the image."""
    return cut_out(image, point).box


def cut_out(
    image: Array, point: tuple[float, float] | None = None, foreground: Array | None = None
) -> Figure:
    """As `locate` or `locate_at`, with a mask. `foreground` is from `attention.foreground`.

    That map takes in a hand and neighbours too. So it is a hint only if the picture alone gives
    nothing, or a box that the map says is mostly the room.
    """
    if foreground is not None:
        with contextlib.suppress(ValueError):
            alone = _figure(image, point, None)
            if is_foreground(alone.box, image, foreground):
                return alone
    return _figure(image, point, foreground)


def is_foreground(box: Box, image: Array, foreground: Array | None) -> bool:
    """False if the map says that a box of the image is mostly the room."""
    return foreground is None or cv2.resize(foreground, image.shape[1::-1])[box.slices].mean() > 0


def _figure(image: Array, point: tuple[float, float] | None, foreground: Array | None) -> Figure:
    small, factor = images.capped(images.checked(image), LONGEST_SIDE)
    hints = Hints(point and (point[0] * factor, point[1] * factor), foreground=foreground)
    whole = Box.whole(small.shape)
    looks: list[_Look] = []
    results: list[_Look] = []
    for share in CLICK_WINDOWS if point else WINDOWS:
        centre = whole.centre if share == 1 else hints.point or whole.centre
        first = _look(small, Box.around(*centre, *whole.scaled(share)[2:]), hints)
        if first and (results or share == 1 or point or first.belief > LONE_BELIEF):
            sides = (CLICK_MARGIN if point else MARGIN) * np.maximum(first.box[2:], first.box.size)
            second = _look(small, Box.around(*first.box.centre, *sides), hints)
            belief = (first.belief + (second.belief if second else 0)) / 2 - DOUBT * (share < 1)
            results.append((second or first)._replace(belief=belief))
            looks += [first, results[-1]]
    if not results:
        raise ValueError(
            "nothing stands out at that point: pick the object's middle, or give its box"
            if point
            else "nothing stands out near the centre of the picture: hold the object in the "
            "middle and move it a little, or give its box"
        )
    best = max(results, key=lambda look: look.belief)
    weights = _spread(best.piece.astype(np.float32), best.window, whole)
    if best.belief < SURE:
        for look in looks:
            weights = np.maximum(weights, _spread(look.probabilities, look.window, whole) / 2)
    mask = cv2.resize(np.uint8(255 * weights), image.shape[1::-1])
    box = best.box.scaled(1 / factor).intersection(Box.whole(image.shape))
    return Figure(box, mask, best.belief >= SURE)


def _look(image: Array, window: Box, hints: Hints) -> _Look | None:
    """The largest piece of an object in a window, unless it is tiny or misses a clicked point."""
    window = window.intersection(Box.whole(image.shape))
    if min(window[2:]) < SMALLEST_SIDE:
        return None
    belief = segment(image, window, hints)
    if belief.max() < LEAST_BELIEF:
        return None
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(np.uint8(belief > belief.max() / 2))
    largest = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    in_pixels = stats[largest, :4] / len(belief) * (window[2:] * 2)
    x, y, width, height = map(round, in_pixels.tolist())
    box = Box(window.x + x, window.y + y, width, height).intersection(window)
    if min(box[2:]) < SMALLEST_SIDE or (hints.point and not box.holds(hints.point)):
        return None
    return _Look(float(belief[pieces == largest].mean()), box, window, belief, pieces == largest)


def _spread(values: Array, window: Box, whole: Box) -> Array:
    """A map over a window, as one over the whole image."""
    spread = np.zeros((whole.height, whole.width), np.float32)
    spread[window.slices] = cv2.resize(values, window[2:])
    return spread
