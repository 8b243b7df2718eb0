"""Geometric verification: a taught view is aligned with the image, and compared point by point.

A template is a sparse picture of a view's colours and edges. Its points lie on the object alone, so
what is behind the object does not matter. Warps (2, 3) take a view's unit frame, whose origin is
the centre of its box and whose unit is that box's size, to pixels.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import images
from active_vision.compiled import compiled
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.classes import ViewModel

SIZE = 36  # pixels that an object's size is resampled to
SPACING = 2  # pixels between a template's points
MARGIN = 0.7  # around a box, as a share of its size, that an alignment may move into
# A template's columns. Position is from the box's centre, in pixels of the resampled object.
X, Y, INSIDE, BLUE, GREEN, RED, EDGE_COS, EDGE_SIN = range(8)
# A pose is x, y, the logs of size and of width over height, roll and shear. Its first steps:
STEPS = np.array([3.0, 3.0, 0.14, 0.14, 0.14, 0.14])
STIFFNESS = np.array([0.0, 0.0, 0.15, 0.5, 0.2, 0.5])  # the cost of leaving the first pose, squared


class Alignment(NamedTuple):
    view: int  # its place in the class
    warp: Array
    cues: list[float]
    agreement: float  # of edges and colours, up to 1


def upright(box: Box) -> Array:
    """The warp of a view's unit frame to its own box."""
    return np.column_stack([box.size * np.eye(2), box.centre])


def make_template(image: Array, mask: Array, box: Box) -> Array:
    """The template of the object under a 0/1 mask: (points, 8), in a random order."""
    # The mask is a fourth channel, so the contour counts even where the background hid it.
    sides, layers = np.array(box[2:]) / box.size, np.dstack([images.bgr(image), mask * 255])
    patch = _resampled(layers, upright(box), sides + 0.2)
    height, width, _ = patch.shape
    y, x = np.mgrid[0:height:SPACING, 0:width:SPACING].reshape(2, -1)
    cover = cv2.blur(patch[..., 3], (3, 3))[y, x] / 255
    u, v, reach = x + 0.5 - width / 2, y + 0.5 - height / 2, sides * SIZE / 2 + 1
    rows = np.column_stack([u, v, np.maximum(cover * 4 - 3, 0), _planes(patch)[y, x]])
    rows = rows[(cover > 0.1) & (abs(u) < reach[0]) & (abs(v) < reach[1])]
    return np.random.default_rng(0).permutation(rows).astype(np.float16)


def align(
    image: Array, views: list[ViewModel], guesses: Iterable[tuple[int, Array]], *, grey: bool
) -> Alignment:
    """Try each (view, warp) roughly, then refine and measure the best."""
    tried = []
    for view, warp in guesses:
        template = views[view].template.astype(np.float32)
        patch = images.bgr(_resampled(image, warp, np.ptp(views[view].hull, axis=0) + MARGIN))
        if grey:
            patch = images.bgr(images.grey(patch))
            template[:, BLUE : RED + 1] = template[:, BLUE : RED + 1] @ [[0.114], [0.587], [0.299]]
        scene, pose = _planes(patch), np.zeros(len(STEPS))
        tried.append((_fit(template, scene, pose, 0, 1), view, warp, template, scene, pose))
    _, view, warp, template, scene, pose = max(tried, key=lambda each: each[0])
    agreement = _fit(template, scene, pose, 2, 2)
    a, b, c, d = _axes(pose)
    moved = np.array([[a, b, pose[0] / SIZE], [c, d, pose[1] / SIZE], [0, 0, 1]])
    strain = float(np.sqrt((pose[2:] ** 2).sum()))
    cues = [*_measures(template, scene, pose).tolist(), strain]
    return Alignment(view, warp @ moved, cues, agreement)


def _resampled(image: Array, warp: Array, sides: Array) -> Array:
    width, height = np.clip(sides * SIZE, 2, 5 * SIZE).astype(int).tolist()
    corner = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, SIZE]]) / SIZE
    return images.warped(image, warp @ corner, width, height)


def _planes(patch: Array) -> Array:
    """Blue, green, red and the doubled-angle direction of edges: float32 (h, w, 5), smoothed."""
    return cv2.GaussianBlur(_sharp_planes(patch.astype(np.float32)), (5, 5), 1.0)


@compiled
def _sharp_planes(patch: Array) -> Array:
    height, width, channels = patch.shape
    out = np.empty((height, width, 5), np.float32)
    for y in range(height):
        above, row, below = patch[max(y - 1, 0)], patch[y], patch[min(y + 1, height - 1)]
        for x in range(width):
            left, right = max(x - 1, 0), min(x + 1, width - 1)
            xx = xy = yy = light = np.float32(0)
            for c in range(channels):
                dx, dy = row[right, c] - row[left, c], below[x, c] - above[x, c]
                xx, xy, yy = xx + dx * dx, xy + dx * dy, yy + dy * dy
            for c in range(3):
                out[y, x, c] = row[x, c]
                light += row[x, c]
            saturation = xx + yy + (np.float32(0.08) * light + np.float32(12)) ** 2
            out[y, x, 3], out[y, x, 4] = (xx - yy) / saturation, 2 * xy / saturation
    return out


@compiled
def _fit(template: Array, scene: Array, pose: Array, first: int, last: int) -> float:
    """Improve a pose in place by pattern search, halving the steps from `first` to `last` times.

    Returns how well the template then agrees with the planes of the scene. Long steps are
    judged on a sample of the points.
    """
    best = 0.0
    for halvings in range(first, last + 1):
        points = template[: 80 << halvings]
        best = _agreement(points, scene, pose)
        for _ in range(4):
            before = best
            for axis in range(len(pose)):
                start = pose[axis]
                for sign in (1, -1):
                    pose[axis] = start + sign * STEPS[axis] / (1 << halvings)
                    agreement = _agreement(points, scene, pose)
                    if agreement > best:
                        best = agreement
                        break
                    pose[axis] = start
            if best == before:
                break
    return best


@compiled
def _axes(pose: Array) -> tuple[float, float, float, float]:
    """The matrix, row by row, that takes a template's points to the scene."""
    wide, high = np.exp(pose[2] + pose[3] / 2), np.exp(pose[2] - pose[3] / 2)
    cos, sin = np.cos(pose[4]), np.sin(pose[4])
    lean = high * pose[5]
    return wide * cos, lean * cos - high * sin, wide * sin, lean * sin + high * cos


@compiled
def _under(template: Array, scene: Array, pose: Array) -> Array:
    """For each point of a posed template, the index of the scene's pixel under it."""
    height, width, _ = scene.shape
    a, b, c, d = _axes(pose)
    pixels = np.empty(len(template), np.uint32)
    for i in range(len(template)):
        x = a * template[i, X] + b * template[i, Y] + pose[0] + width / 2
        y = c * template[i, X] + d * template[i, Y] + pose[1] + height / 2
        pixels[i] = int(min(max(y, 0), height - 1)) * width + int(min(max(x, 0), width - 1))
    return pixels


@compiled
def _agreement(template: Array, scene: Array, pose: Array) -> float:
    """The correlation of edges, less the colours' residual after the best gain."""
    pixels, values = _under(template, scene, pose), scene.reshape(-1, 5)
    edges = own_edges = seen_edges = colours = own_colours = seen_colours = np.float32(1e-3)
    for i in range(len(template)):
        own, seen = template[i], values[pixels[i]]
        edges += own[EDGE_COS] * seen[3] + own[EDGE_SIN] * seen[4]
        own_edges += own[EDGE_COS] ** 2 + own[EDGE_SIN] ** 2
        seen_edges += seen[3] ** 2 + seen[4] ** 2
        colours += own[INSIDE] * (own[BLUE] * seen[0] + own[GREEN] * seen[1] + own[RED] * seen[2])
        own_colours += own[INSIDE] * (own[BLUE] ** 2 + own[GREEN] ** 2 + own[RED] ** 2)
        seen_colours += own[INSIDE] * (seen[0] ** 2 + seen[1] ** 2 + seen[2] ** 2)
    residual = np.sqrt(abs(1 - colours**2 / (own_colours * seen_colours)))
    strain = 0.0
    for axis in range(len(pose)):
        strain += STIFFNESS[axis] * pose[axis] ** 2
    return float(edges / np.sqrt(own_edges * (seen_edges + 0.1 * own_edges)) - residual - strain)


@compiled
def _measures(template: Array, scene: Array, pose: Array) -> Array:
    """Correlations of edges and of shading, and errors of colour, whole and in the best half."""
    seen = scene.reshape(-1, 5)[_under(template, scene, pose)].astype(np.float64)
    template = template.astype(np.float64)
    sums = np.full((7, 12), 1e-3)  # over all points, the contour, the inside, and its four halves
    for i in range(len(template)):
        own, here, inside = template[i], seen[i], template[i, INSIDE]
        a, b = own[BLUE] + own[GREEN] + own[RED] + 30, here[0] + here[1] + here[2] + 30
        warm = (here[2] - here[0]) / b - (own[RED] - own[BLUE]) / a
        green = (here[1] + 10) / b - (own[GREEN] + 10) / a
        edges = own[EDGE_COS] * here[3] + own[EDGE_SIN] * here[4]
        own_edges, seen_edges = own[EDGE_COS] ** 2 + own[EDGE_SIN] ** 2, here[3] ** 2 + here[4] ** 2
        tint = warm * warm + 3 * green * green
        terms = (1.0, edges, own_edges, seen_edges, a, b, a * b, a * a, b * b, warm, green, tint)
        left, top = inside * (own[X] < 0), inside * (own[Y] < 0)
        shares = (1.0, 1 - inside, inside, left, inside - left, top, inside - top)
        for part, share in enumerate(shares):
            for place, term in enumerate(terms):
                sums[part, place] += share * term
    return _correlations(sums.T / sums[:, 0])


@compiled
def _correlations(means: Array) -> Array:
    _, edges, own_edges, seen_edges, a, b, ab, aa, bb, warm, green, tint = means
    own_spread, seen_spread = np.sqrt(np.abs(aa / a**2 - 1)), np.sqrt(np.abs(bb / b**2 - 1))
    edges = edges / np.sqrt(own_edges * seen_edges + 1e-6)
    shading = (ab / (a * b) - 1) / ((own_spread + 0.02) * (seen_spread + 0.02))
    hue, pattern = np.log(tint + 2e-4), np.log(np.abs(tint - warm**2 - 3 * green**2) + 2e-4)
    return np.array([
        edges[0], edges[1], edges[2], edges[3:].max(), shading[2], shading[3:].max(),
        hue[2], hue[3:].min(), pattern[2], abs(warm[2]), abs(green[2]), abs(np.log(b[2] / a[2])),
        abs(np.log((seen_spread[2] + 0.02) / (own_spread[2] + 0.02))),
        np.sqrt(own_edges[2]), np.sqrt(seen_edges[2]),
    ])  # fmt: skip
