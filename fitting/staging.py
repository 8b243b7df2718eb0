"""Cluttered scenes to fit and validate on, made from `train` rows alone.

COIL-100 objects are cut out and pasted on Caltech and grocery photographs. An object is taught from
four sides. It is then shown from a held-back side 30 degrees away, or from a taught one after a
simulated turn, at another size, roll and gain.
"""

import functools

import cv2
import numpy as np
import pictures


def sides(rows):
    grouped = {}
    for label, path in rows:
        grouped.setdefault(label, []).append(path)
    return grouped


TAUGHT = sides(pictures.train("coil100-4"))
HELD_BACK = sides(pictures.held_back("coil100-6", "coil100-4"))
LABELS = sorted(TAUGHT)
BACKGROUNDS = pictures.PHOTOGRAPHS


@functools.cache
def cut_out(path):
    """A COIL picture with its opacity as a fourth channel."""
    image = pictures.read(path)
    bright = cv2.morphologyEx(np.uint8(image.max(axis=2) > 52), cv2.MORPH_CLOSE, np.ones((5, 5)))
    contours, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    mask = cv2.fillPoly(np.zeros_like(bright), [max(contours, key=cv2.contourArea)], 255)
    return np.dstack([image, mask])


def turned(cut, degrees):
    """The object as if it were a cylinder that has turned about its axis."""
    x, _, width, _ = cv2.boundingRect(cut[..., 3].copy())
    across = (np.arange(cut.shape[1]) - x - width / 2) / (width / 2)
    angle = np.radians(degrees)
    moved = across + np.sin(angle) * np.maximum(1 - across**2, 0) * 0.7
    rows = np.arange(len(cut))[:, None] + across * np.sin(angle) * width * 0.12
    columns = np.broadcast_to(moved * width / 2 + x + width / 2, rows.shape)
    return cv2.remap(cut, np.float32(columns), np.float32(rows), cv2.INTER_LINEAR)


def new_view(label, random):
    """A side of an object that was not taught."""
    if random.random() < 0.5:
        return cut_out(random.choice(HELD_BACK[label]))
    return turned(cut_out(random.choice(TAUGHT[label])), random.uniform(-25, 25))


def background(random, size):
    return cv2.resize(
        pictures.read(random.choice(BACKGROUNDS)), size, interpolation=cv2.INTER_CUBIC
    )


def paste(image, cut, centre, zoom=1.0, roll=0.0, gain=1.0):
    """The image with an object on it, and the object's mask."""
    warp = cv2.getRotationMatrix2D((64, 64), roll, zoom)
    warp[:, 2] += np.subtract(centre, 64)
    layer = cv2.warpAffine(cut, warp, image.shape[1::-1])
    opacity = layer[..., 3] / np.float32(255)
    lit = cv2.convertScaleAbs(layer[..., :3], alpha=gain)
    return cv2.blendLinear(lit, image, opacity, 1 - opacity), np.uint8(opacity > 0.5)
