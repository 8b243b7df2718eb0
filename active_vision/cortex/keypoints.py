"""Keypoints: peaks of double-stopped cells after tangential and radial inhibition.

With n along an orientation's carrier, t along its contour, d = 0.6 wavelengths, C its complex
cells, C' those at right angles, and [.] clipping at zero:

    double-stopped  D = [C(p) - C(p + 2dt) / 2 - C(p - 2dt) / 2]
    tangential      T = sum over both signs of [C(p +- dn) - C(p)]
    radial          R = sum over both signs of [C(p) - w C'(p +- dn / 2)]
    keypoint map    K = sum over orientations of D - g (T + R)
"""

from __future__ import annotations

import numpy as np

from active_vision.compiled import compiled
from active_vision.cortex.cells import ANGLES, CELLS_PER_WAVELENGTH, ORIENTATIONS
from active_vision.images import Array

DISTANCE = 0.6 * CELLS_PER_WAVELENGTH  # d, in cells
REACH = int(2 * DISTANCE) + 1  # the farthest cell that a keypoint's response depends on
FLOOR = 0.5  # in grey levels: a weaker peak is sensor noise


def keypoint_map(cells: Array, radial: float = 16.0, inhibition: float = 1.0) -> Array:
    """K (h, w) from complex cells (8, h, w); `radial` is w, and `inhibition` is g."""
    return _keypoint_map(cells, np.float32(radial), np.float32(inhibition))


@compiled
def _keypoint_map(cells: Array, radial: np.float32, inhibition: np.float32) -> Array:
    # Rows are laid end to end, so that a shift is an offset and every loop is one long vector.
    _, height, width = cells.shape
    stride = width + 2 * REACH
    padded = np.empty((ORIENTATIONS, (height + 2 * REACH + 2) * stride), np.float32)
    for o in range(ORIENTATIONS):
        for y in range(height + 2 * REACH + 2):
            row, out = cells[o, min(max(y - REACH, 0), height - 1)], padded[o, y * stride :]
            for x in range(REACH):
                out[x], out[REACH + width + x] = row[0], row[width - 1]
            for x in range(width):
                out[REACH + x] = row[x]
    total = np.zeros(height * stride, np.float32)
    near = np.empty((6, len(total)), np.float32)
    zero, half = np.float32(0), np.float32(0.5)
    for o in range(ORIENTATIONS):
        own, across = padded[o], padded[(o + ORIENTATIONS // 2) % ORIENTATIONS]
        for side in range(2):
            dx = (2 * side - 1) * DISTANCE * np.cos(ANGLES[o])
            dy = (2 * side - 1) * DISTANCE * np.sin(ANGLES[o])
            _shift(own, stride, 2 * dy, -2 * dx, near[side])
            _shift(own, stride, dx, dy, near[2 + side])
            _shift(across, stride, dx / 2, dy / 2, near[4 + side])
        centre = own[REACH * stride + REACH :]
        for i in range(len(total)):
            c = centre[i]
            stopped = max(c - half * (near[0, i] + near[1, i]), zero)
            tangential = max(near[2, i] - c, zero) + max(near[3, i] - c, zero)
            spokes = max(c - radial * near[4, i], zero) + max(c - radial * near[5, i], zero)
            total[i] += stopped - inhibition * (tangential + spokes)
    return total.reshape(height, stride)[:, :width].copy()


@compiled
def _shift(padded: Array, stride: int, dx: float, dy: float, out: Array) -> None:
    """Write the cells at p + (dx, dy) for every p, interpolated, to `out`."""
    x, y = int(dx + REACH), int(dy + REACH)
    u, v = np.float32(dx + REACH - x), np.float32(dy + REACH - y)
    start = y * stride + x
    a, b = padded[start:], padded[start + 1 :]
    c, d = padded[start + stride :], padded[start + stride + 1 :]
    for i in range(len(out)):
        upper, lower = a[i] + u * (b[i] - a[i]), c[i] + u * (d[i] - c[i])
        out[i] = upper + v * (lower - upper)


@compiled
def peaks(response: Array, floor: float) -> Array:
    """Local maxima above a floor, refined by a parabola on each axis: (n, 3) of x, y, height."""
    height, width = response.shape
    found = np.empty((response.size // 4 + 1, 3), np.float32)
    count = 0
    for y in range(1, height - 1):
        above, row, below = response[y - 1], response[y], response[y + 1]
        for x in range(1, width - 1):
            value = row[x]
            if value <= floor:
                continue
            before = max(above[x - 1], above[x], above[x + 1], row[x - 1])
            after = max(below[x - 1], below[x], below[x + 1], row[x + 1])
            if value > before and value >= after:
                found[count, 0] = x + vertex(row[x - 1], value, row[x + 1])
                found[count, 1] = y + vertex(above[x], value, below[x])
                found[count, 2] = value
                count += 1
    return found[:count]


@compiled
def vertex(before: float, peak: float, after: float) -> float:
    """Where the parabola through three samples peaks, from -0.5 to 0.5."""
    return 0.5 * (after - before) / max(2 * peak - before - after, abs(after - before), 1e-12)
