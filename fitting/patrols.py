"""A robot is taught boxed objects in clutter, and then looks around. From `train` rows alone."""

import cv2
import episodes
import pictures
import staging
from episodes import SIDES, random

TAUGHT_IN_VIEW = (0, 0, 0, 1, 2, 3)  # a robot mostly sees none
RELIT = 0.25  # of the frames
ROOMS = [path for _, path in pictures.train("caltech101-30")]


def patrol(eye, size, camera, frames):
    """Teach so many objects, from one side to all, then yield (frame, its labels and boxes)."""
    labels = list(random.permutation(staging.LABELS))
    taught, others = labels[:size], labels[size:]
    sides = {label: episodes.some_sides(label, 8, more=(0, 0, 2, 6)) for label in taught}
    lessons = ((n, staging.lesson(cut, random)) for n in taught for cut in episodes.cuts(*sides[n]))
    eye.learn_all((label, camera(image), box) for label, (image, box) in lessons)

    def view(label, _):
        return episodes.new_cut(label, sides[label][0] if label in sides else SIDES[label])

    for _ in range(frames):
        present = random.choice(taught, random.choice(TAUGHT_IN_VIEW))
        image, objects = staging.frame([*present, random.choice(others)], random, view)
        if not len(present) and random.random() < 0.5:
            image, objects = empty_room(), []
        yield camera(episodes.relit(image) if random.random() < RELIT else image), objects


def empty_room():
    """A photograph, at a camera's size or as sharp as it was taken."""
    image = pictures.read(random.choice(ROOMS))
    if random.random() < 0.4:
        return image
    return cv2.resize(image, (640, 480), interpolation=cv2.INTER_CUBIC)
