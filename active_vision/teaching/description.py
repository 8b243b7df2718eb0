"""What the default profile keeps of a view: the object, without what was behind it."""

from __future__ import annotations

import cv2
import numpy as np

from active_vision import images
from active_vision.attention.hints import Hints
from active_vision.attention.segmenter import segment
from active_vision.attention.silhouette import off_backdrop, silhouette
from active_vision.cortex import Features, colours, features, foveal, outline
from active_vision.cortex.projection import project
from active_vision.cortex.region import Region
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.verification import make_template
from active_vision.memory import inverted, ranges
from active_vision.memory.view import Description

SIZES = 29 * 2 ** (np.arange(9) / 3)  # pixels, that an object's local descriptors are taken at
MOST_ZOOM = 2.1  # a picture that is enlarged more shows nothing new
PER_SIZE = 90  # descriptors of the object, and as many of its surroundings
TWIN = 3000  # the squared distance within which a neighbour may be another copy of the object
SMALL = 50  # pixels: under this size most descriptors reach past the object, which is then also
BACKDROPS = (240, 170, 100, 30)  # shown before these grey levels
MIDDLE = 0.15  # the chance that the centre of an unboxed picture is the object, whatever it shows


def describe_object(image: Array, box: Box, region: Region, descriptors: Array) -> Description:
    """Tables for every stage. `descriptors` are the region's foveal ones."""
    boxed = box != Box.whole(image.shape)
    mask = silhouette(image, box) if boxed else off_backdrop(image)
    cover = images.resized(mask[box.slices] * np.uint8(255), colours.SIDE, colours.SIDE)
    weights, extent = colours.CENTRE, box if boxed else Box(*cv2.boundingRect(mask))
    if boxed:  # a picture with no box is classified whole
        weights = weights * (cover / np.float32(255))
        x, y = (foveal.positions(descriptors) * colours.SIDE).astype(int).T
        on_object = cv2.dilate(cover, np.ones((5, 5)))[y, x] > 0
        descriptors = descriptors[on_object] if on_object.any() else descriptors
    figure = mask.astype(np.float32) if boxed or not mask.all() else _figure(image)
    seen, rows = colours.Colours.of(region, weights), _local_rows(image, figure, extent)
    histograms = seen.in_every_light()
    hull = cv2.convexHull(cv2.findNonZero(mask))[:, 0]
    hull = ((hull - hull.min(axis=0)) / np.maximum(np.ptp(hull, axis=0), 1) - 0.5) * extent[2:]
    return {
        "descriptors": descriptors,
        "colour": project(histograms, "colour"),
        "palette": ranges.stored(histograms),
        "tones": ranges.stored(seen.tones),
        "outline": outline.signature(region),
        "local": rows,
        "words": inverted.quantise(rows[:, : inverted.U]),
        "boxed": np.array([[boxed]]),
        "template": make_template(image, (figure >= MIDDLE / 2).astype(np.uint8), extent),
        "hull": hull / extent.size,
        "region": np.array([np.subtract(box[:2], extent.centre), box[2:]]) / extent.size,
        "cover": cover,
    }


def _figure(image: Array) -> Array:
    """Where no box or backdrop tells: each pixel's chance, (h, w), of being worth learning."""
    belief = segment(image, Hints().maps(Box.whole(image.shape), image.shape))
    middle = images.resized(colours.CENTRE, *belief.shape) ** 4
    return cv2.resize(np.maximum(belief, MIDDLE * middle), image.shape[1::-1])


def _local_rows(image: Array, weights: Array, box: Box) -> Array:
    """Rows for the inverted index, of the object and of its surroundings, at every size."""
    random, rows = np.random.default_rng(0), []
    for size in SIZES[: max(np.count_nonzero(MOST_ZOOM * box.size >= SIZES), 4)]:
        zoom = min(size / box.size, 3 * SIZES[-1] / max(image.shape))
        level = images.bgr(images.zoomed(image, zoom))
        chance = cv2.resize(weights, level.shape[1::-1])
        renderings = [level]
        for grey in BACKDROPS if size < SMALL and chance.min() == 0 else ():
            plain = np.full_like(level, grey)
            renderings.append(cv2.blendLinear(level, plain, chance, 1 - chance))
        found = [features.one_scale(each, runner_up=0.7) for each in renderings]
        own, beside = (
            each[random.permutation(len(each))] for each in (Features.joined(found), found[0])
        )
        x, y = own.points.astype(int).T
        own = own[chance[y, x] > random.random(len(own))]
        beside = beside[(abs(beside.points / zoom - box.centre) / box[2:]).max(axis=1) > 0.55]
        beside = beside[:PER_SIZE]
        gaps = np.square(beside.descriptors[:, None] - own.descriptors.astype(np.float32)).sum(2)
        beside = beside[gaps.min(axis=1, initial=TWIN) >= TWIN]
        rows += [
            _rows(own[:PER_SIZE], box, zoom, 0),
            _rows(beside, box, zoom, inverted.SURROUNDINGS),
        ]
    return np.vstack(rows)


def _rows(found: Features, box: Box, zoom: float, view: int) -> Array:
    places = ((found.points / zoom - box.centre) / box.size * 32).clip(-127, 127)
    same = np.ones(len(found))
    pose = [places, 12 * np.log2(box.size * zoom) * same, found.angles * 128 / np.pi, view * same]
    return np.rint(np.column_stack([found.descriptors, *pose])).astype(int).astype(np.int8)
