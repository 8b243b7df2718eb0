"""Fit the projection of a network's maps, then its vocabulary: python fitting/maps.py NETWORK.onnx

No labels are used. The axes are those along which cells vary most, against how much one cell varies
between two renderings of a photograph (Mikolajczyk and Matas 2007).
"""

import sys

import numpy as np
import scipy.linalg
from embedding import renderings, rotation, vocabulary
from pictures import PHOTOGRAPHS

from active_vision import constants
from active_vision.cortex import local
from active_vision.networks.maps import STRIDE
from active_vision.networks.network import Network

MOST_ROLL = 15  # degrees


def twins(maps, path):
    """Raw descriptors (n, 2, d) of the same points in two renderings of a photograph."""
    (first, second), kept, flow, linear, shift = renderings(
        path, lambda axes: axes.T @ rotation(-MOST_ROLL, MOST_ROLL)
    )
    y, x = np.mgrid[: kept.shape[0] : STRIDE, : kept.shape[1] : STRIDE].reshape(2, -1)
    here = np.c_[x, y]
    there = (here + flow[y, x]) @ linear.T + shift + STRIDE / 2  # so that the nearest cell is read
    both = kept[y, x] & ((there >= 0) & (there < kept.shape[::-1])).all(axis=1)
    return np.stack([maps.raw(first, here[both]), maps.raw(second, there[both])], axis=1)


def projection(pairs):
    total, within = np.cov(pairs[:, 0].T), np.cov((pairs[:, 0] - pairs[:, 1]).T)
    axes = scipy.linalg.eigh(total, within)[1][:, ::-1][:, : local.SIZE]
    origin = pairs.mean(axis=(0, 1), dtype=float) @ axes
    return {"axes": np.float32(axes), "origin": np.float32(origin)}


if __name__ == "__main__":
    maps, file = Network(sys.argv[1]).maps, constants.FOLDER / "maps.npz"
    fitted = projection(np.vstack([twins(maps, path) for path in PHOTOGRAPHS]))
    constants.load("maps").update(fitted)  # which the vocabulary is of
    np.savez_compressed(file, **fitted, **vocabulary(maps))
