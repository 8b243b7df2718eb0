"""What the default profile keeps of a view: the object, without what was behind it."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from active_vision import constants, images
from active_vision.attention.backdrop import off_backdrop
from active_vision.attention.hints import Hints
from active_vision.attention.segmenter import segment, silhouette
from active_vision.cortex import Features, colours, foveal, outline
from active_vision.cortex.features import SOURCES, V1, Source
from active_vision.cortex.projection import project
from active_vision.cortex.region import Region
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.dense import make_grid
from active_vision.matching.verification import make_template
from active_vision.memory import inverted, ranges
from active_vision.memory.classes import ViewModel
from active_vision.memory.view import Description, View, revision
from active_vision.networks.maps import Maps

SIZES = 29 * 2 ** (np.arange(9) / 3)  # pixels, that an object's local descriptors are taken at
MOST_ZOOM = 2.1  # a picture that is enlarged more shows nothing new
TWIN = 3000  # the squared distance within which a neighbour may be another copy of the object
SMALL = 50  # pixels: under this size most descriptors reach past the object, which is then also
BACKDROPS = (240, 170, 100, 30)  # shown before these grey levels
MIDDLE = 0.15  # the chance that the centre of an unboxed picture is the object, whatever it shows


class _Extent(NamedTuple):
    """Where the object is in a view's picture."""

    boxed: bool  # it was cut from its background
    box: Box
    mask: Array  # 0/1
    compared: Array  # 0/1: the pixels that an alignment compares
    weights: Array  # each pixel's chance of being worth learning


class MapsDescriber:
    """What is kept of a view besides, from a network's maps."""

    def __init__(self, maps: Maps) -> None:
        self._maps = maps
        self.fingerprint = (
            f"maps-{revision(maps.fingerprint, maps.taught, constants.checksum('figure'))}"
        )

    def describe(self, view: View) -> Description:
        image = view.decoded()
        return _local_tables(self._maps, image, _extent(image, view.box, view.weights()))


def describe_object(
    image: Array, box: Box, region: Region, descriptors: Array, given: Array | None
) -> Description:
    """Tables for every stage. `descriptors` are the region's foveal ones.

    `given` says how surely each pixel is the object, if the view came with a mask.
    """
    extent = _extent(image, box, given)
    model = _view_model(image, extent.compared, extent.mask, box, extent.box)
    weights = colours.CENTRE
    if extent.boxed:  # a picture with no box is classified whole
        weights = weights * (model.cover / np.float32(255))
        x, y = (foveal.positions(descriptors) * colours.SIDE).astype(int).T
        on_object = cv2.dilate(model.cover, np.ones((5, 5)))[y, x] > 0
        descriptors = descriptors[on_object] if on_object.any() else descriptors
    seen = colours.Colours.of(region, weights)
    histograms = seen.in_every_light()
    return {
        "descriptors": descriptors,
        "colour": project(histograms, "colour"),
        "palette": ranges.stored(histograms),
        "tones": ranges.stored(seen.tones),
        "outline": outline.signature(region),
        "boxed": np.array([[extent.boxed]]),
        **_local_tables(V1, image, extent),
        **model._asdict(),
    }


def boxed_model(image: Array, box: Box) -> ViewModel:
    """What a tracker needs of the object in a box."""
    mask = silhouette(image, box)
    return _view_model(image, mask, mask, box, box)


def _extent(image: Array, box: Box, given: Array | None) -> _Extent:
    boxed = given is not None or box != Box.whole(image.shape)
    if given is not None:
        mask = np.zeros(given.shape, np.uint8)
        mask[box.slices] = given[box.slices] >= 0.6 * given[box.slices].max()
    else:
        mask = silhouette(image, box) if boxed else off_backdrop(image)
    figure = mask.astype(np.float32) if boxed or not mask.all() else _figure(image)
    around = box if boxed else Box(*cv2.boundingRect(mask))
    compared = (figure >= MIDDLE / 2).astype(np.uint8)
    return _Extent(boxed, around, mask, compared, figure if given is None else given)


def _local_tables(source: Source, image: Array, extent: _Extent) -> Description:
    rows, name = _local_rows(source, image, extent.weights, extent.box), SOURCES[source.number]
    return {
        f"{name} rows": rows,
        f"{name} words": inverted.quantise(rows[:, : inverted.U], source.number),
        f"{name} grid": make_grid(source, image, extent.compared, extent.box),
    }


def _view_model(image: Array, compared: Array, mask: Array, box: Box, extent: Box) -> ViewModel:
    """What an alignment needs. The 0/1 masks are of the pixels to compare, and of the object."""
    hull = cv2.convexHull(cv2.findNonZero(mask))[:, 0]
    hull = ((hull - hull.min(axis=0)) / np.maximum(np.ptp(hull, axis=0), 1) - 0.5) * extent[2:]
    return ViewModel(
        template=make_template(image, compared, extent),
        hull=hull / extent.size,
        region=np.array([np.subtract(box[:2], extent.centre), box[2:]]) / extent.size,
        cover=images.resized(mask[box.slices] * np.uint8(255), colours.SIDE, colours.SIDE),
    )


def _figure(image: Array) -> Array:
    """Where no box or backdrop tells: each pixel's chance, (h, w), of being worth learning."""
    belief = segment(image, Box.whole(image.shape), Hints())
    middle = images.resized(colours.CENTRE, *belief.shape) ** 4
    return cv2.resize(np.maximum(belief, MIDDLE * middle), image.shape[1::-1])


def _local_rows(source: Source, image: Array, weights: Array, box: Box) -> Array:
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
        found = [source.to_teach(each) for each in renderings]
        own, beside = (
            each[random.permutation(len(each))] for each in (Features.joined(found), found[0])
        )
        x, y = own.points.astype(int).T
        own = own[chance[y, x] > random.random(len(own))]
        beside = beside[(abs(beside.points / zoom - box.centre) / box[2:]).max(axis=1) > 0.55]
        x, y = beside.points.astype(int).T
        beside = beside[chance[y, x] < MIDDLE / 2][: source.taught]
        gaps = np.square(beside.descriptors[:, None] - own.descriptors.astype(np.float32)).sum(2)
        beside = beside[gaps.min(axis=1, initial=TWIN) >= TWIN]
        rows += [
            _rows(own[: source.taught], box, zoom, 0),
            _rows(beside, box, zoom, inverted.SURROUNDINGS),
        ]
    return np.vstack(rows)


def _rows(found: Features, box: Box, zoom: float, view: int) -> Array:
    places = ((found.points / zoom - box.centre) / box.size * 32).clip(-127, 127)
    same = np.ones(len(found))
    pose = [places, 12 * np.log2(box.size * zoom) * same, found.angles * 128 / np.pi, view * same]
    return np.rint(np.column_stack([found.descriptors, *pose])).astype(int).astype(np.int8)
