"""Fit the fixed projections, on pictures that no split tests: python fitting/projections.py"""

import numpy as np
import pictures

from active_vision import constants
from active_vision.cortex import descriptors, foveal, outline
from active_vision.cortex.colours import Colours
from active_vision.cortex.region import WAVELENGTHS, Region


def components(rows, size, whitening, centred=True):
    """The matrix and the origin of a projection. Axes are scaled by eigenvalue^-whitening."""
    mean = rows.mean(axis=0) * centred
    values, vectors = np.linalg.eigh((rows - mean).T.astype(float) @ (rows - mean))
    matrix = vectors[:, ::-1][:, :size] * (values[::-1][:size] / values[-1]) ** -whitening
    return matrix.astype(np.float16), mean @ matrix


def raw_descriptors(region):
    for wavelength in WAVELENGTHS:
        points, cells = foveal.detect(region, wavelength)
        yield descriptors.describe(region, wavelength, cells, points)


def histograms(region):
    """With the channels in every order, so that rare colours get their axes too."""
    for order in ([0, 1, 2], [2, 1, 0], [0, 2, 1], [1, 0, 2]):
        yield Colours.of(Region(region.image[..., order].copy())).histogram


def main():
    rows = pictures.train("caltech101-15") + pictures.train("grocery-5")
    regions = [Region(pictures.read(path)) for _, path in rows]
    fits = {
        "shape": components(
            np.vstack([raw for region in regions[::3] for raw in raw_descriptors(region)]), 61, 0.25
        ),
        "outline": components(np.vstack([outline.layout(region) for region in regions]), 64, 0.2),
        "colour": components(
            np.vstack([row for region in regions for row in histograms(region)]), 128, 0.15, False
        ),
    }
    arrays = {name: matrix for name, (matrix, _) in fits.items()}
    origins = {f"{name}_origin": origin for name, (_, origin) in fits.items()}
    np.savez_compressed(constants.FOLDER / "projections.npz", **arrays, **origins)


if __name__ == "__main__":
    main()
