"""What the default profile keeps of a view: the object, without what was behind it."""

from __future__ import annotations

import cv2
import numpy as np

from active_vision import images
from active_vision.attention.silhouette import off_backdrop, silhouette
from active_vision.cortex import colours, features, glance
from active_vision.cortex.projection import project
from active_vision.cortex.region import Region
from active_vision.finding import parts, template
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory import ranges
from active_vision.memory.view import Description


def describe_object(image: Array, box: Box, region: Region, descriptors: Array) -> Description:
    """Tables for classifying and for finding. A picture with no box is classified whole."""
    weights, poses = colours.CENTRE, 1
    if box == Box.whole(image.shape):
        mask = off_backdrop(image)
    else:
        mask, poses = silhouette(image, box), len(parts.POSES)
        cover = images.resized(mask[box.slices] * np.uint8(255), colours.SIDE, colours.SIDE)
        weights = weights * (cover / np.float32(255))
        x, y = (features.positions(descriptors) * colours.SIDE).astype(int).T
        on_object = cv2.dilate(cover, np.ones((5, 5)))[y, x] > 0
        descriptors = descriptors[on_object] if on_object.any() else descriptors
    extent = Box(*cv2.boundingRect(mask))
    keypoints, bearings = parts.parts(image, mask, extent, poses)
    seen = colours.Colours.of(region, weights)
    histograms = seen.in_every_light()
    return {
        "descriptors": descriptors,
        "colour": project(histograms, "colour"),
        "palette": ranges.stored(histograms),
        "tones": ranges.stored(seen.tones),
        "outline": glance.outline(region),
        "parts": keypoints,
        "bearings": bearings.astype(np.float16),
        "boxed": np.array([[poses > 1]]),
        "template": template.make(image, mask, extent),
    }
