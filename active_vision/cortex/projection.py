"""Fixed projections from long descriptions to short 8-bit ones.

They are partly whitened principal components. Being fixed, they need no refit as classes arrive.
"""

from __future__ import annotations

import numpy as np

from active_vision import constants
from active_vision.compiled import compiled
from active_vision.images import Array

UNIT = 127  # the length of a projected vector


def project(raw: Array, name: str, size: int | None = None) -> Array:
    """Unit vectors (n, size) as int8, from float32 rows, by the first columns of a projection."""
    arrays = constants.load("projections")
    return normalised(raw @ arrays[name], arrays[f"{name}_origin"][:size])


@compiled
def normalised(projected: Array, origin: Array) -> Array:
    out = np.empty((len(projected), len(origin)), np.int8)
    for i in range(len(out)):
        row, squares = projected[i], np.float32(1e-12)
        for k in range(len(origin)):
            squares += (row[k] - origin[k]) ** 2
        gain = np.float32(UNIT) / np.sqrt(squares)
        for k in range(len(origin)):
            out[i, k] = np.rint((row[k] - origin[k]) * gain)
    return out
