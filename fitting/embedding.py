"""Fit the local descriptor's embedding, then its vocabulary: python fitting/embedding.py

No labels are used. A photograph is shown twice, under other warps, light and backgrounds, and a
keypoint must pick its twin out of a batch (InfoNCE; van den Oord et al. 2018).
"""

import cv2
import numpy as np
import pictures
import training
from pictures import PHOTOGRAPHS
from scipy.spatial import cKDTree

from active_vision import constants, images
from active_vision.cortex import features, local
from active_vision.memory import inverted

HIDDEN, BATCH, UPDATES, TEMPERATURE = 128, 768, 4000, 0.1
random = np.random.default_rng(0)


def smooth_noise(size, pitch, *channels):
    coarse = random.normal(size=(size[1] // pitch + 2, size[0] // pitch + 2, *channels))
    return np.float32(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC))


def relit(image):
    """Another exposure, shading, colour of light, gamma, saturation, focus and noise."""
    cast = random.normal() * np.array([-0.12, 0, 0.1]) + random.normal(0, 0.025, 3)
    shading = 0.17 * smooth_noise(image.shape[1::-1], 45)[..., None]
    lit = image / 255 * np.exp(random.uniform(-0.6, 0.25) + cast + shading)
    lit = 255 * lit ** np.exp(random.normal(0, 0.12))
    grey = lit.mean(axis=2, keepdims=True)
    lit = grey + (lit - grey) * np.exp(random.normal(0, 0.15))
    lit = cv2.GaussianBlur(lit, (0, 0), random.uniform(0.2, 1.1))
    return np.uint8(np.clip(lit + random.normal(0, random.uniform(0, 3), lit.shape), 0, 255))


def rotation(least=0, most=360):
    return cv2.getRotationMatrix2D((0, 0), random.uniform(least, most), 1)[:, :2]


def renderings(path, turning):
    """Two of one photograph, the pixels that both show, and the flow and affine map between.

    `turning(rotation)` is what follows a first rotation and a stretch.
    """
    image, _ = images.capped(pictures.read(path), random.integers(130, 300))
    if random.random() < 0.3:
        image = image[..., random.permutation(3)]
    size = image.shape[1::-1]
    kept = smooth_noise(size, 36) > (-0.4 if random.random() < 0.7 else -9)
    others = (cv2.resize(pictures.read(each), size) for each in random.choice(PHOTOGRAPHS, 2))
    first, second = (np.where(kept[..., None], image, other) for other in others)
    flow = smooth_noise(size, 24, 2) * np.float32(random.uniform(0, 3))
    grid = np.float32(np.dstack(np.meshgrid(*map(np.arange, size))))
    first = cv2.remap(first, grid + flow, None, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    tilt, zoom = np.exp(random.uniform((0, -0.15), (0.33, 0.15)))
    axes = rotation()
    linear = axes @ np.diag([zoom * tilt, zoom / tilt]) @ turning(axes)
    shift = (np.eye(2) - linear) @ size / 2
    second = cv2.warpAffine(second, np.c_[linear, shift], size, borderMode=cv2.BORDER_REFLECT)
    pair = relit(first), relit(second)
    if random.random() < 0.08:
        pair = [images.bgr(images.grey(each)) for each in pair]
    return pair, kept, flow, linear, shift


def twins(path):
    """Raw descriptors of the same points in two renderings of a photograph."""
    pair, kept, flow, linear, shift = renderings(path, lambda _: rotation())
    size = kept.shape[::-1]
    (a, raw_a), (b, raw_b) = (
        local.sample(each, local.detect(each), runner_up)
        for each, runner_up in zip(pair, (1.0, 0.7), strict=True)
    )
    x, y = a[:, :2].astype(int).T
    places = (a[:, :2] + flow[y, x]).clip(0, np.subtract(size, 1))
    normals = unit(np.c_[np.cos(a[:, 2]), np.sin(a[:, 2])] @ np.linalg.inv(linear))
    poses = cKDTree(np.c_[b[:, :2], 8 * np.cos(b[:, 2]), 8 * np.sin(b[:, 2])])
    gaps, nearest = poses.query(np.c_[places @ linear.T + shift, 8 * normals])
    x, y = places.astype(int).T
    same = (gaps < 6.5) & kept[y, x]
    return np.stack([raw_a[same], raw_b[nearest[same]]], axis=1)


def unit(rows):
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-9)


def embedding(pairs):
    """The weights that `local.embed` applies."""
    mean = pairs.mean(axis=(0, 1), dtype=float).astype(np.float32)
    pairs -= mean
    gains = np.full(local.RAW_SIZE, 1 / pairs[:9999].std(), np.float32)
    gains[-local.PLANES :] *= 4  # the means stand for sixteen samples
    pairs *= gains
    units = local.SIZE + HIDDEN
    shapes = (local.RAW_SIZE, units), units, (units, local.SIZE)
    hidden, bias, output = parts = [np.float32(random.normal(0, 0.04, s)) for s in shapes]

    def slopes():
        rows = pairs[random.integers(len(pairs), size=BATCH)].reshape(2 * BATCH, -1)
        active = rows @ hidden + bias
        passed = (active > 0) | (np.arange(units) < local.SIZE)
        active *= passed
        long = active @ output
        short = unit(long)
        odds = np.exp((short[0::2] @ short[1::2].T - 1) / TEMPERATURE)
        error = odds / odds.sum(axis=1, keepdims=True) - np.eye(BATCH, dtype=np.float32)
        pull = np.hstack([error @ short[1::2], error.T @ short[0::2]]).reshape(short.shape)
        pull -= short * (pull * short).sum(axis=1, keepdims=True)
        pull /= TEMPERATURE * np.linalg.norm(long, axis=1, keepdims=True)
        back = pull @ output.T * passed
        return rows.T @ back, back.sum(axis=0), active.T @ pull

    training.adam(parts, slopes, UPDATES, rate=0.004)
    hidden *= gains[:, None]
    return {"hidden": hidden, "bias": bias - mean @ hidden, "output": output}


def k_means(rows, count):
    """Centres on the sphere, and each row's."""
    centres = unit(rows[random.integers(len(rows), size=count)])
    for _ in range(12):
        nearest = (rows @ centres.T).argmax(axis=1)
        centres = unit(centres + np.eye(count, dtype=np.float32)[nearest].T @ rows)
    return centres, (rows @ centres.T).argmax(axis=1)


def vocabulary(source=features.V1):
    shown = (
        images.capped(pictures.read(path)[..., order], side)[0]
        for path in PHOTOGRAPHS
        for order, side in (([0, 1, 2], 260), ([0, 1, 2], 130), (random.permutation(3), 130))
    )
    rows = random.permutation(np.vstack([source.keypoints(each).descriptors for each in shown]))
    sample = np.float32(rows[:600_000])
    branches, nearest = k_means(sample, inverted.BRANCHES)
    twigs = inverted.WORDS // inverted.BRANCHES
    words = [k_means(sample[nearest == k], twigs)[0] for k in range(inverted.BRANCHES)]
    return {"words": np.int8(np.rint(127 * np.vstack([*words, branches])))}


if __name__ == "__main__":
    pairs = np.vstack([twins(path) for path in PHOTOGRAPHS])
    np.savez_compressed(constants.FOLDER / "embedding.npz", **embedding(pairs))
    np.savez_compressed(constants.FOLDER / "vocabulary.npz", **vocabulary())
