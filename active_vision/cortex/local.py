"""Local descriptors of colour and shape that turn with the image, at centre-surround keypoints.

A descriptor samples oriented edges and opponent colours on a 4×4 grid, steered by the dominant
edge direction. A small fixed network, which `fitting/embedding.py` makes, reduces it to 32 bytes.
"""

from __future__ import annotations

import cv2
import numpy as np

from active_vision import constants, images
from active_vision.compiled import compiled
from active_vision.cortex import keypoints
from active_vision.cortex.descriptors import DIRECTIONS, POOL, SIDE, edge_map
from active_vision.cortex.projection import normalised
from active_vision.images import Array

SIZE = 32  # bytes
SPACING = 8  # pixels between samples
PLANES = DIRECTIONS + 4  # edges, log brightness, red-green, yellow-blue, and padding
RAW_SIZE = (SIDE * SIDE + 1) * PLANES  # the samples, then the means of brightness and colour
LEAST_RESPONSE = 0.5  # squared grey levels, of a centre-surround cell: less is sensor noise
DARK = 36  # added to the sum of the channels, since dark pixels have no reliable colour
FAINT = 20  # added to each sample's edges, so that noise is not normalised up
_COMPRESSED = 20 * np.sqrt(np.arange(256, dtype=np.float32) + 8)  # so that shadows have keypoints


def detect(image: Array) -> Array:
    """Peaks (n, 2) of colour centre-surround cells, in pixels. Plain surfaces have them too."""
    centre = cv2.GaussianBlur(cv2.LUT(images.halved(image), _COMPRESSED), (7, 7), 1.15)
    cells = cv2.subtract(centre, cv2.GaussianBlur(centre, (9, 9), 1.5))
    energy = cv2.transform(cv2.multiply(cells, cells), np.ones((1, 3)))
    return (keypoints.peaks(energy, LEAST_RESPONSE)[:, :2] + 0.5) * 2


def sample(image: Array, points: Array, runner_up: float = 1.0) -> tuple[Array, Array]:
    """Keypoints (n, 3) of x, y and angle in a BGR image, and their raw descriptors.

    A point is taken twice if a second edge direction has this share of the first's strength.
    """
    edges, planes = _maps(image)
    steered = _steered(cv2.GaussianBlur(edges, (5, 5), 1.0), points, runner_up)
    return steered, _sampled(planes, steered)


def sample_upright(image: Array, points: Array) -> Array:
    """The raw descriptors at points (n, 2), not steered."""
    poses = np.zeros((len(points), 3), np.float32)
    poses[:, :2] = points
    return _sampled(_maps(image)[1], poses)


def embed(raw: Array) -> Array:
    """Unit descriptors, int8 (n, SIZE). Two views of one surface point lie close together."""
    weights = constants.load("embedding")
    hidden = raw @ weights["hidden"]
    hidden += weights["bias"]
    np.maximum(hidden[:, SIZE:], 0, out=hidden[:, SIZE:])  # the first units are linear
    return normalised(hidden @ weights["output"], np.zeros(SIZE, np.float32))


def _maps(image: Array) -> tuple[Array, Array]:
    """The edges alone, and all the planes."""
    image = image[: len(image) // POOL * POOL, : image.shape[1] // POOL * POOL]
    edges = edge_map(images.grey(image))
    colours = cv2.GaussianBlur(images.halved(images.halved(image)).astype(np.float32), (3, 3), 0.6)
    return edges, _planes(edges, opponents(colours.reshape(-1, 3)))


@compiled
def opponents(colours: Array) -> Array:
    """Log brightness, red-green and yellow-blue, (n, 3), of BGR colours (n, 3)."""
    out = np.empty((len(colours), 3), np.float32)
    for i in range(len(colours)):
        blue, green, red = colours[i, 0], colours[i, 1], colours[i, 2]
        light = blue + green + red + np.float32(DARK)
        u, v = 1.5 * (red - green) / light, 0.87 * (red + green - 2 * blue) / light
        gain = 0.35 / (np.sqrt(u * u + v * v) + 0.25)  # finest near grey
        out[i, 0], out[i, 1], out[i, 2] = (
            0.075 * np.log(light / np.float32(250)),
            u * gain,
            v * gain,
        )
    return out


@compiled
def _planes(edges: Array, colours: Array) -> Array:
    height, width, _ = edges.shape
    planes = np.zeros((height, width, PLANES), np.float32)
    for y in range(height):
        for x in range(width):
            for c in range(DIRECTIONS):
                planes[y, x, c] = edges[y, x, c]
            for c in range(3):
                planes[y, x, DIRECTIONS + c] = colours[y * width + x, c]
    return planes


@compiled
def _cell(at: float, cells: int) -> tuple[int, np.float32]:
    """The cell before a pixel coordinate, and the weight of the next. The edge is repeated."""
    place = min(max(at / POOL - 0.5, 0.0), cells - 1.001)
    return int(place), np.float32(place - int(place))


@compiled
def _steered(edges: Array, points: Array, runner_up: float) -> Array:
    out, count = np.empty((2 * len(points), 3), np.float32), 0
    votes = np.empty(DIRECTIONS, np.float32)
    for i in range(len(points)):
        (x, u), (y, v) = _cell(points[i, 0], edges.shape[1]), _cell(points[i, 1], edges.shape[0])
        most = np.float32(0)
        for c in range(DIRECTIONS):
            upper = edges[y, x, c] + u * (edges[y, x + 1, c] - edges[y, x, c])
            lower = edges[y + 1, x, c] + u * (edges[y + 1, x + 1, c] - edges[y + 1, x, c])
            votes[c] = upper + v * (lower - upper)
            most = max(most, votes[c])
        for c in range(DIRECTIONS):
            before, peak, after = votes[c - 1], votes[c], votes[(c + 1) % DIRECTIONS]
            if peak >= runner_up * most and before < peak >= after and count < 2 * i + 2:
                out[count, 0], out[count, 1] = points[i, 0], points[i, 1]
                out[count, 2] = (c + keypoints.vertex(before, peak, after)) * 2 * np.pi / DIRECTIONS
                count += 1
    return out[:count]


@compiled
def _sampled(planes: Array, steered: Array) -> Array:
    height, width, _ = planes.shape
    raw = np.zeros((len(steered), SIDE * SIDE + 1, PLANES), np.float32)
    seen, means = np.empty(PLANES, np.float32), SIDE * SIDE
    for i in range(len(steered)):
        cos, sin = SPACING * np.cos(steered[i, 2]), SPACING * np.sin(steered[i, 2])
        turn = steered[i, 2] * DIRECTIONS / (2 * np.pi) + DIRECTIONS
        whole, part, total = int(turn), np.float32(turn % 1), np.float32(FAINT * means)
        for j in range(means):
            p, q = j % SIDE - (SIDE - 1) / 2, j // SIDE - (SIDE - 1) / 2
            x, u = _cell(steered[i, 0] + p * cos - q * sin, width)
            y, v = _cell(steered[i, 1] + p * sin + q * cos, height)
            for c in range(PLANES):
                upper = planes[y, x, c] + u * (planes[y, x + 1, c] - planes[y, x, c])
                lower = planes[y + 1, x, c] + u * (planes[y + 1, x + 1, c] - planes[y + 1, x, c])
                seen[c] = upper + v * (lower - upper)
            for c in range(DIRECTIONS):
                first, second = seen[(c + whole) & 7], seen[(c + whole + 1) & 7]
                raw[i, j, c] = first + part * (second - first)
                total += raw[i, j, c]
            for c in range(DIRECTIONS, PLANES):
                raw[i, j, c] = seen[c]
                raw[i, means, c] += seen[c] / means
        for j in range(means):
            for c in range(DIRECTIONS):
                raw[i, j, c] = np.sqrt(abs(raw[i, j, c]) / total)
            for c in range(DIRECTIONS, PLANES):
                raw[i, j, c] -= raw[i, means, c]
    return raw.reshape(len(steered), RAW_SIZE)
