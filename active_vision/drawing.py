"""Annotated pictures. Each function returns a new BGR picture."""

from __future__ import annotations

import functools
import itertools
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from active_vision import images
from active_vision.cortex import Features
from active_vision.cortex.features import MAPS
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.results import Detection, Result

Colour = tuple[int, int, int]  # blue, green, red
GREEN, AMBER, BLUE, RED = (90, 220, 60), (0, 190, 255), (255, 190, 90), (110, 110, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
TEXT_SIZE, MARGIN = 17, 4  # pixels, in a picture of up to 1200 a side
_RAINBOW = cv2.applyColorMap(np.arange(256, dtype=np.uint8), cv2.COLORMAP_TURBO)[:, 0]


def keypoints(image: Array, features: Features) -> Array:
    """A circle one wavelength across at each V1 keypoint, from blue (fine) to red (coarse)."""
    canvas, features = images.bgr(images.grey(image)), features[features.sources != MAPS]
    scales, ranks = np.unique(features.wavelengths, return_inverse=True)
    colours = _RAINBOW[np.linspace(30, 225, len(scales)).astype(int)].tolist()
    for (x, y), rank in zip(features.points.tolist(), ranks, strict=True):
        radius = round(float(scales[rank]) / 2)
        cv2.circle(canvas, (round(x), round(y)), radius, colours[rank], 1, cv2.LINE_AA)
    return canvas


def classification(image: Array, result: Result) -> Array:
    """The region that was judged, with its label and confidence, or why it has none."""
    canvas = images.bgr(image).copy()
    colour = GREEN if result.label else AMBER
    text = (
        f"{result.label} {result.confidence:.0%}" if result.label else result.status.value.lower()
    )
    _caption(canvas, result.box, text, colour)
    return canvas


def detections(image: Array, found: Iterable[Detection]) -> Array:
    """Each object's box, with its label and confidence."""
    canvas = images.bgr(image).copy()
    for label, confidence, box, _ in found:
        _caption(canvas, box, f"{label} {confidence:.0%}", GREEN)
    return canvas


def scan_path(image: Array, fixations: Sequence[tuple[float, float]]) -> Array:
    """Fixations joined in their order, with a ring round the last."""
    canvas = images.bgr(image).copy()
    points = [(round(x), round(y)) for x, y in fixations]
    for start, end in itertools.pairwise(points):
        cv2.line(canvas, start, end, AMBER, 1, cv2.LINE_AA)
        cv2.circle(canvas, start, 4, AMBER, -1, cv2.LINE_AA)
    cv2.circle(canvas, points[-1], 14, GREEN, 2, cv2.LINE_AA)
    return canvas


def proposal(image: Array, box: Box, label: str) -> Array:
    """The region that would be taught, with its label underneath, clear of a detection's."""
    canvas = images.bgr(image).copy()
    _caption(canvas, box, f"teach: {label}", BLUE, below=True)
    return canvas


def banner(image: Array, lines: Iterable[str], colour: Colour = WHITE) -> Array:
    """Lines of text in the bottom left corner, wrapped to fit. Empty ones are left out."""
    canvas = images.bgr(image).copy()
    weight, bottom = _weight(canvas), canvas.shape[0]
    columns = max(round(canvas.shape[1] / (0.6 * TEXT_SIZE * weight)), 10)
    for row in reversed(
        [row for line in lines for row in textwrap.wrap(line, columns, max_lines=3)]
    ):
        tag = _tag(row, colour, weight)
        bottom -= len(tag)
        _paste(canvas, tag, 0, bottom)
    return canvas


def _caption(canvas: Array, box: Box, text: str, colour: Colour, *, below: bool = False) -> None:
    """Draw a box with text above or below it, at a size that suits the picture."""
    weight = _weight(canvas)
    tag = _tag(text, colour, weight)
    cv2.rectangle(canvas, tuple(box), colour, 2 * weight)
    _paste(canvas, tag, box.x, box.y + box.height if below else box.y - len(tag))


def _weight(canvas: Array) -> int:
    return max(round(max(canvas.shape) / 800), 1)


def _paste(canvas: Array, tag: Array, x: int, y: int) -> None:
    """Put a tag as near to (x, y) as it fits."""
    tag = tag[: canvas.shape[0], : canvas.shape[1]]
    height, width = tag.shape[:2]
    x, y = np.clip((x, y), 0, (canvas.shape[1] - width, canvas.shape[0] - height))
    canvas[y : y + height, x : x + width] = tag


@functools.lru_cache(maxsize=256)
def _tag(text: str, colour: Colour, weight: int) -> Array:
    """Black text on a colour. Pillow draws it, because OpenCV's fonts have only ASCII."""
    font, margin = _font(TEXT_SIZE * weight), MARGIN * weight
    size = round(font.getlength(text)) + 2 * margin, sum(font.getmetrics()) + 2 * margin
    tag = Image.new("RGB", size, colour)
    ImageDraw.Draw(tag).text((margin, margin), text, BLACK, font)
    return np.asarray(tag)


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    import matplotlib  # slow to import, and most runs draw no text

    return ImageFont.truetype(
        str(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")), size
    )
