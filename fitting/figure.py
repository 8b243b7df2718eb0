"""Fit constants/figure.npz: the perceptrons that cut a boxed object from its background.

Every fifth COIL object and background is left out, to validate on. Objects lose their dark rim,
take other textures, and are blurred and compressed with the scene, so that pasting is a poor cue.
"""

import cv2
import numpy as np
import pictures
import staging
import training

from active_vision import constants, images
from active_vision.attention import silhouette
from active_vision.attention.grouping import Grouping, covered
from active_vision.attention.superpixels import Superpixels
from active_vision.geometry import Box

SCENES = 1300
PATCHES = 450  # of a whole scene
SIZES = (240, 200), (288, 216), (320, 180), (220, 220)
LABELS = [label for k, label in enumerate(staging.LABELS) if k % 5]
PHOTOGRAPHS = [path for k, path in enumerate(staging.BACKGROUNDS) if k % 5]


def photograph(random, size, least=0.4):
    """Part of a photograph, so that its own subject is seldom whole and central."""
    image = pictures.read(PHOTOGRAPHS[random.integers(len(PHOTOGRAPHS))])
    part = np.int32(np.multiply(image.shape[1::-1], random.uniform(least, 1)))
    box = Box(*random.integers(0, image.shape[1::-1] - part + 1), *part)
    return images.resized(image[box.slices], *size)


def clutter(random, size):
    """Part of a photograph, or a whole and sharp one with its subject rolled off the centre."""
    if random.random() < 0.5:
        return photograph(random, size)
    shift = np.int32(random.uniform(0.25, 0.75, 2) * size)
    return np.roll(photograph(random, size, 0.9), shift, axis=(1, 0))


def wall(random, size):
    """Plain paint, or an even texture."""
    grain = random.normal(0, 40 * random.random() ** 2, (*random.integers(2, 70, 2), 1))
    paint = random.uniform(20, 220) + random.normal(0, 15, 3)
    return cv2.resize(np.uint8((paint + grain).clip(0, 255)), size)


def thing(random):
    """A COIL object, its shape with another texture, or a photograph; with opacity."""
    cut = staging.new_view(random.choice(LABELS), random).copy()
    kind = random.random()
    if kind < 0.35:
        cut[..., :3] = photograph(random, (128, 128), 0.2 if kind > 0.08 else 0.8)
    if kind < 0.08:
        cut[..., 3] = 255
    elif random.random() < 0.6:
        cut[..., 3] = cv2.erode(cut[..., 3], np.ones((5, 5)))
    cut[..., :3] = cv2.convertScaleAbs(cut[..., :3], beta=max(random.uniform(-30, 40), 0))
    return cv2.GaussianBlur(cut, (0, 0), random.uniform(0.1, 1))


def scene(random):
    """A picture, and the mask of the object near its centre: empty if there is none."""
    size = SIZES[random.choice(4, p=(0.4, 0.4, 0.1, 0.1))]
    kind = random.random()
    image = wall(random, size) if kind < 0.12 else clutter(random, size)
    mask = np.zeros(size[::-1], np.uint8)
    if kind > 0.93:
        cut = staging.cut_out(random.choice(staging.TAUGHT[random.choice(LABELS)]))
        image, mask = cut[..., :3].copy(), cut[..., 3] // 255
    elif not 0.08 < kind < 0.17:
        height = random.uniform(0.15, 0.9) if random.random() < 0.6 else random.uniform(0.5, 0.7)
        centre = size * (0.5 + random.uniform(-1, 1, 2) * (0.22, 0.16) * min(1, 0.4 + height))
        pose = centre, height * size[1] / 128, random.normal(0, 6), random.uniform(0.7, 1.2)
        image, mask = staging.paste(image, thing(random), *pose)
    image = cv2.GaussianBlur(image, (0, 0), random.uniform(0.1, 0.7))
    if random.random() < 0.7:
        quality = cv2.IMWRITE_JPEG_QUALITY, int(random.integers(60, 96))
        image = cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR)
    return (images.grey(image) if random.random() < 0.2 else image), mask


def divided(image, mask, count):
    """An image's patches, and the share of each that is the object."""
    patches = Superpixels(image, count)
    return patches, patches.mean(cv2.resize(np.float32(mask), patches.labels.shape[::-1]))


def fit_seams(random):
    examples = []
    for _ in range(SCENES // 2):
        patches, truth = divided(*scene(random), PATCHES)
        outline = np.not_equal(*truth[patches.pairs] > 0.5)
        kept = outline | (random.random(len(outline)) < 0.3)
        examples.append((patches.cues[:, kept], outline[kept]))
    return training.fit("seam", examples, random)


def boxed(random):
    """Patches, their truth, and a user's box."""
    image, mask = scene(random)
    box = Box(*cv2.boundingRect(mask)).grown(max(random.uniform(0.9, 1.25), 1))
    if min(box[2:]) < 24:
        return boxed(random)
    around, corners = silhouette.surroundings(box.intersection(Box.whole(mask.shape)), image)
    return *divided(image[around.slices], mask[around.slices], silhouette.PATCHES), corners


def fit_steps(weights, random):
    """Fit each step on what the steps before it leave of new scenes."""
    steps = silhouette.STEPS
    for done, step in enumerate(steps):
        examples = []
        for _ in range(SCENES // 3):
            patches, truth, guesses = boxed(random)
            grouping = Grouping(patches, weights)
            cues = grouping.patch_cues(grouping.settle(covered(patches, guesses), steps[:done]))
            examples.append((cues.reshape(len(cues), -1), np.tile(truth, len(guesses))))
        weights.update(training.fit(step, examples, random))


def store(weights):
    """Replace these arrays of the file, and keep the others."""
    with np.load(constants.FOLDER / "figure.npz") as file:
        weights = {**file, **weights}
    np.savez_compressed(constants.FOLDER / "figure.npz", **weights)


def main():
    random = np.random.default_rng(0)
    weights = fit_seams(random)
    fit_steps(weights, random)
    store(weights)


if __name__ == "__main__":
    main()
