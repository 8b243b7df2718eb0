"""Questions to fit the confidence on: real sets, asked of full and partial memories.

With some classes left out, their objects stand for things that were never taught. Every stage runs,
and each state that a proposal passes through is one example.
"""

import dataclasses
import functools
import zlib
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
import pictures

from active_vision import images, stages
from active_vision.attention.backdrop import off_backdrop
from active_vision.clock import Clock
from active_vision.cortex.features import V1
from active_vision.datasets.splits import read_split
from active_vision.geometry import Box
from active_vision.memory.classes import Classes, ClassModel
from active_vision.memory.view import View
from active_vision.pipeline import Refinement, Run
from active_vision.profiles.default import DEFAULT
from active_vision.teaching.description import MapsDescriber

FINDING = ("lmo", "fridge", "bobot", "otb", "boards", "snacks", "apc")
NAMING = ("dreambooth", "dvds", "coil100-4", "coil20-4", "orl-1", "grocery-5", "caltech101-15")
MOST_CLASSES, MOST_VIEWS = 60, 8  # of a memory, and of a class
maps_describer = functools.cache(MapsDescriber)
stages.MOST_MISSES, stages.MOST_LISTED = 8, 24  # so that more of the weak peaks are verified


class Episode(NamedTuple):
    classes: float  # the share that is taught or, from 1 up, their number
    views: int  # at most, of each
    questions: int  # at most
    grey: str = ""  # "taught" and "shown" in grey
    disturbed: bool = False  # rolled, relit, and loosely boxed
    staged: str = ""  # mostly "strangers"; or see the functions `twins`, `desk` and `backdrop`


EPISODES = (
    Episode(1000, 99, 240),
    Episode(0.5, 99, 160, disturbed=True),
    Episode(0.5, 2, 100),
    Episode(3, 6, 60, disturbed=True),
    Episode(3, 4, 40),
    Episode(1, 99, 24),
    Episode(1, 1, 24),
    Episode(0.6, 99, 50, grey="taught shown"),
    Episode(0.6, 99, 30, grey="shown"),
    Episode(0.5, 99, 400, staged="strangers"),
    Episode(0.25, 99, 200, staged="strangers"),
    Episode(0.4, 6, 100, staged="twins"),
    Episode(2, 4, 40, staged="twins"),
    Episode(8, 3, 60, staged="desk"),
    Episode(3, 3, 40, staged="desk"),
    Episode(1000, 6, 400, staged="backdrop"),
    Episode(3, 1, 60, staged="twins"),
)
WITH_TWO = (Episode(30, 6, 40), Episode(0.1, 3, 14), Episode(8, 3, 20))  # networks


def twins(image, box, random):
    """Another object with the same colours: the box mirrored, and its parts in another order."""
    part, image = image[box.slices], image.copy()
    part = np.roll(part[::-1], (random.uniform(0.3, 0.7, 2) * part.shape[:2]).astype(int), (0, 1))
    image[box.slices] = cv2.resize(np.rot90(part, random.integers(4)), box[2:])
    return image


def desk(image, box, room):
    """The object in the middle of a picture whose background its whole set shares."""
    photograph = pictures.PHOTOGRAPHS[zlib.crc32(room.encode()) % len(pictures.PHOTOGRAPHS)]
    picture = images.resized(pictures.read(photograph), 240, 240)
    picture[60:180, 60:180] = images.resized(images.bgr(image[box.slices]), 120, 120)
    return picture, Box.whole(picture.shape)


def backdrop(image, random):
    """The picture before another plain backdrop; None if it has none."""
    mask = off_backdrop(image)[..., None]
    return (
        None if mask.all() else np.where(mask, image, np.uint8(min(random.integers(60, 300), 255)))
    )


@functools.cache
def described(sample, grey, describer, room=""):
    image = pictures.read(sample.path)
    box = Box.checked(sample.box, image.shape)
    image, box = desk(image, box, room) if room else (image, box)
    return describer.describe(View.cut(sample.label, images.grey(image) if grey else image, box))


def describers(networks):
    return DEFAULT, *networks, *(maps_describer(each.maps) for each in networks if each.maps)


def sources(networks):
    return V1, *(each.maps for each in networks if each.maps)


def memory(train, episode, networks, random, room=""):
    labels = random.permutation(sorted({sample.label for sample in train})).tolist()
    count = episode.classes if episode.classes >= 1 else round(episode.classes * len(labels))
    models = []
    for label in labels[: np.clip(count, 1, MOST_CLASSES)]:
        own = [sample for sample in train if sample.label == label]
        own = own[:: -(-len(own) // MOST_VIEWS)]
        views = [{} for _ in own[: episode.views]]
        for view, place in zip(views, random.permutation(len(own)), strict=False):
            for describer in describers(networks):
                view |= described(own[place], "taught" in episode.grey, describer, room)
        models.append(ClassModel(label, tuple(range(len(views))), views))
    return Classes(models)


def shown(path, objects, episode, random):
    """The picture and its (label, box) objects, as this episode's camera sees them."""
    image = pictures.read(path)
    objects = [(label, Box.checked(box, image.shape, 1)) for label, _, box in objects]
    if episode.disturbed and random.random() < 0.5:
        gains = random.uniform(-0.5, 0.2) + random.normal() * np.array([-0.15, 0, 0.12])
        gains -= random.choice([0, 0, 0.6, 1.2])  # the lamp is off
        image = np.uint8(np.minimum(image * np.exp(gains), 255))
    if episode.disturbed and random.random() < 0.25:  # from farther away
        zoom, (height, width) = random.uniform(0.4, 0.7), image.shape[:2]
        image = images.zoomed(image, zoom)
        objects = [(name, Box.checked(box.scaled(zoom), image.shape, 0)) for name, box in objects]
        if min(height, width) >= 400:
            margins = 0, height - image.shape[0], 0, width - image.shape[1]
            image = cv2.copyMakeBorder(image, *margins, cv2.BORDER_REPLICATE)
    for _ in range(random.choice([0] * 9 + [1, 2, 3]) * episode.disturbed):
        width, image = image.shape[1], np.rot90(image).copy()
        objects = [(name, Box(y, width - x - w, h, w)) for name, (x, y, w, h) in objects]
    return images.grey(image) if episode.grey else image, objects


def stand_in(query, proposal):
    """A confidence that keeps every stage running, and needs no fitted weights."""
    usual = 1.5 + len(query.sources)  # the strength of a peak
    chance = (1 + usual / proposal.peak.strength) ** -2 if proposal.peak else 0.3
    return min(max(chance, 0 if query.anywhere else 0.1), 0.96)


def examples(image, box, objects, classes, plan, networks, *, anywhere=False):
    """Rows of cues and, last, whether the proposal is right."""
    rows = []

    def judge(query, proposal):
        own = [box for label, box in objects if label == proposal.model.label]
        overlap = max((box.overlap(proposal.box) for box in own), default=0)
        if not 0.35 < overlap < 0.5:  # neither right nor a false alarm
            rows.append(np.append(proposal.vector(), overlap >= 0.5))
        return stand_in(query, proposal)

    profile = dataclasses.replace(DEFAULT, judge=judge)
    every, used = np.arange(len(classes)), sources(networks)
    query = profile.query(image, box, classes, every, anywhere=anywhere, sources=used)
    late = [partial(stages.consult, network=each, earlier=k) for k, each in enumerate(networks)]
    list(Run(query, [*plan, *(Refinement(0, each) for each in late)], Clock(None, {})).steps())
    return rows


def questions(name, episode, networks=()):
    """For each question about a set, its task and its examples."""
    random = np.random.default_rng(zlib.crc32(repr((name, episode, len(networks))).encode()))
    train, test = read_split(pictures.DATA / f"{name}.tsv")
    room = f"{name} {episode.classes}" * (episode.staged == "desk")
    classes = memory(train, episode, networks, random, room)
    taught = [sample for sample in test if sample.label in classes.by_label]
    others = [sample for sample in test if sample.label not in classes.by_label]
    share = episode.questions // (2 if others else 1)
    for part in (taught, others):
        fewer = 3 if episode.staged == "strangers" and part is taught else 1
        for place in random.permutation(len(part))[: share // fewer]:
            sample = part[place]
            image, objects = shown(sample.path, [sample], episode, random)
            box = objects[0][1]
            if episode.disturbed and sample.box:
                box = box.grown(random.uniform(0.95, 1.25)).intersection(Box.whole(image.shape))
            if episode.staged == "twins" and part is taught and random.random() < 0.6:
                image, objects = twins(image, box, random), []
            elif episode.staged == "backdrop":
                if sample.box or (image := backdrop(image, random)) is None:
                    continue
            elif room:
                image, box = desk(image, box, room)
                objects = [(sample.label, box)]
            plan = DEFAULT.classify
            if networks and random.random() < 0.15:  # as when a budget makes way for a network
                plan = plan[: random.integers(1, len(plan))]
            if min(box[2:]) >= 16:
                yield "name", examples(image, box, objects, classes, plan, networks)
    paths = random.permutation(sorted({sample.path for sample in test}))
    frames = episode.questions // (15 if len(networks) > 1 else 4)
    for path in paths[:frames] if name in FINDING and not episode.staged else ():
        image, objects = shown(path, [s for s in test if s.path == path], episode, random)
        whole, plan = Box.whole(image.shape), DEFAULT.anywhere
        yield "find", examples(image, whole, objects, classes, plan, networks[:1], anywhere=True)
        if random.random() < 0.4:  # somewhere else altogether
            other = pictures.read(random.choice(pictures.PHOTOGRAPHS))
            other = images.zoomed(
                images.grey(other) if episode.grey else other, 480 / max(other.shape)
            )
            yield (
                "find",
                examples(
                    other, Box.whole(other.shape), [], classes, plan, networks[:1], anywhere=True
                ),
            )
        if random.random() < 0.2:  # a room that is asked about as if one object filled it
            yield "name", examples(image, whole, objects, classes, DEFAULT.classify, networks[:1])
