"""The comparison of an aligned view with the image, by local descriptors on a grid.

A view's grid is int8 (cells, SIZE + 2): each cell's descriptor, then its column and row from the
centre of the view. The cells lie on the object.
"""

from __future__ import annotations

import math

import numpy as np

from active_vision import images
from active_vision.cortex.features import Source
from active_vision.cortex.local import SIZE, SPACING
from active_vision.cortex.projection import UNIT
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.verification import upright
from active_vision.memory import inverted

CELLS = 10  # across an object's size
MOST_REACH = 16  # cells from its centre
IN_PLACE = 2.5  # cells from where it was taught, within which a match agrees with the pose


def make_grid(source: Source, image: Array, mask: Array, box: Box) -> Array:
    """The grid of the object in a box, under a 0/1 mask."""
    cells = np.mgrid[-MOST_REACH : MOST_REACH + 1, -MOST_REACH : MOST_REACH + 1].reshape(2, -1).T
    cells = cells[(abs(cells) * box.size / CELLS < np.divide(box[2:], 2)).all(axis=1)]
    x, y = (cells * box.size / CELLS + box.centre).astype(int).T
    cells = cells[mask[y, x] > 0] if mask[y, x].any() else cells
    return np.column_stack([source.upright(*patch(image, upright(box), cells)), cells]).astype(
        np.int8
    )


def patch(image: Array, warp: Array, cells: Array) -> tuple[Array, Array]:
    """Where `warp` places a view in an image, and the pixels of `cells` (n, 2) in that patch."""
    half = (abs(cells).max(axis=0).astype(int) + 3) // 2 * 2 * SPACING
    to_unit = np.vstack([np.column_stack([np.eye(2), -half]) / (CELLS * SPACING), [0, 0, 1]])
    return images.warped(image, warp @ to_unit, *(2 * half).tolist()), cells * float(SPACING) + half


def likeness(grid: Array, seen: Array) -> list[float]:
    """Cosines between a grid and the descriptors `seen` at its cells.

    They are taken in place, a cell away and anywhere; and over all cells, the best and the worst.
    """
    own, other = grid[:, :SIZE] / np.float32(UNIT), seen / np.float32(UNIT)
    x, y = grid[:, SIZE:].T
    cosines = own @ other.T
    beside = (abs(x[:, None] - x) < 2) & (abs(y[:, None] - y) < 2)
    near = np.sort(np.where(beside, cosines, -1).max(axis=1))
    exact, quarter = cosines.diagonal(), len(near) // 4 + 1
    own, other = own - own.mean(axis=0), other - other.mean(axis=0)
    contrasts = [math.sqrt(np.vdot(each, each) / len(each) + 1e-3) for each in (own, other)]
    pattern = np.vdot(own, other) / len(own) / math.prod(contrasts)
    parts = exact, near, near[-quarter:], near[:quarter], cosines.max(axis=1), cosines
    return [*(float(part.sum()) / part.size for part in parts), float(pattern), *contrasts]


def leads(grid: Array, matches: inverted.Matches, k: int) -> list[float]:
    """How the grid's cells fare in the index, among all views and classes, as votes for class k."""
    own = matches.classes == k
    places = matches.rows[:, inverted.U : inverted.V + 1] * (CELLS / 32)
    placed = own & (np.hypot(*(places - grid[matches.queries, SIZE:]).T) < IN_PLACE)
    best = np.zeros((4, len(grid)))
    for row, chosen in zip(best, (own, placed, ~own), strict=False):
        np.maximum.at(row, matches.queries[chosen], matches.gains[chosen])
    best[3] = best[0] > best[2]
    return [*np.sqrt(best.mean(axis=1)).tolist(), float((best[1] > 0).mean())]
