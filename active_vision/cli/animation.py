"""The demo's search as a GIF: the whole room, the camera's view in it, and the scan path."""

from __future__ import annotations

import itertools
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from active_vision import drawing
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.results import Detection
from active_vision.ros.simulation.demo import Hunt
from active_vision.simulation import room

ZOOM = 0.45
IN_BETWEEN = 4  # frames of each saccade
TURNING, FIXATING, FINISHED = 60, 600, 3000  # milliseconds that a frame lasts
MOST_FIXATIONS = 12  # the last ones are shown


def write_animation(path: Path, hunt: Hunt) -> None:
    backdrop = cv2.resize(room.gallery(), None, fx=ZOOM, fy=ZOOM, interpolation=cv2.INTER_AREA)
    looks = hunt.looks[-MOST_FIXATIONS:]
    points = [_on_backdrop(pose, np.array(pixel)).tolist() for pose, pixel in looks]
    frames = []
    for count, ((pose, _), (then, _)) in enumerate(itertools.pairwise(looks), 1):
        for step, between in enumerate(np.linspace(pose, then, IN_BETWEEN, endpoint=False)):
            drawn = drawing.scan_path(_spotlight(backdrop, between), points[:count])
            frames.append((drawn, TURNING if step else FIXATING))
    pose, (label, confidence, box, _) = looks[-1][0], hunt.detection
    corner, far = _on_backdrop(pose, np.cumsum(np.reshape(box, (2, 2)), axis=0)).astype(int)
    found = Detection(label, confidence, Box(*corner.tolist(), *(far - corner).tolist()))
    last = drawing.detections(drawing.scan_path(_spotlight(backdrop, pose), points), [found])
    frames.append((last, FINISHED))

    pictures = [Image.fromarray(_titled(frame, label)[..., ::-1]) for frame, _ in frames]
    # One palette and no dithering, so that what stays the same costs nothing.
    palette = Image.fromarray(np.vstack([backdrop, last])[..., ::-1]).quantize(255, kmeans=3)
    first, *rest = (picture.quantize(palette=palette, dither=0) for picture in pictures)  # type: ignore[arg-type]
    durations = [duration for _, duration in frames]
    first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _on_backdrop(pose: Array, pixels: Array) -> Array:
    return room.place(room.viewpoint(*pose).directions(pixels)) * ZOOM


def _spotlight(backdrop: Array, pose: Array) -> Array:
    """The room, dimmed outside the camera's view."""
    view = room.viewpoint(*pose)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * view.size
    edge = np.vstack([np.linspace(a, b, 12) for a, b in itertools.pairwise(corners)])
    outline = _on_backdrop(pose, edge).round().astype(np.int32)
    lit = cv2.fillPoly(np.zeros_like(backdrop), [outline], (1, 1, 1))
    return np.where(lit, backdrop, backdrop // 2)


def _titled(frame: Array, label: str) -> Array:
    text, white = f"search: {label}", (255, 255, 255)
    return cv2.putText(frame, text, (12, 26), drawing.FONT, 0.7, white, 1, cv2.LINE_AA)
