"""The parts of the pipeline that a profile chooses."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from active_vision import constants
from active_vision.cortex.region import FOVEA, Region
from active_vision.images import Array
from active_vision.memory.view import Description, View
from active_vision.profiles.description import describe_object
from active_vision.recognition.evidence import Evidence
from active_vision.recognition.result import Status

# Raise this with any change to what a description holds, and memories derive theirs again.
DESCRIPTION_VERSION = 3


@dataclass(frozen=True, kw_only=True)
class Profile:
    """How a region is described, and how descriptions become an answer."""

    name: str
    glances: bool  # whether colour and outline come first, to shortlist
    wavelengths: tuple[float, ...]  # one for each batch that `look` gives
    look: Callable[[Region], Iterator[Array]]  # batches of int8 descriptors, made when asked for
    leaves: int  # of a tree, searched for each descriptor
    vote: Callable[[Array, Array], Array]  # (distances, class sizes) -> scores to add, from 0 up
    keep: Callable[[Evidence], int]  # how many of the leading classes stay
    judge: Callable[[Evidence, bool], tuple[Status, float]]  # (evidence, last stage?) -> verdict
    revision: str = ""  # any other setting that its descriptors depend on
    from_retina: Callable[[Array], Array] | None = None  # the retina's samples -> descriptors

    @cached_property
    def scales(self) -> tuple[float, ...]:
        """The scale of each stage. A glance takes in the whole fovea."""
        return (float(FOVEA),) * self.glances + self.wavelengths

    @cached_property
    def fingerprint(self) -> str:
        """Differs between any two settings whose descriptors must not be compared."""
        projections = constants.checksum("projections")
        settings = DESCRIPTION_VERSION, self.revision, self.wavelengths, projections
        return f"{self.name}-{zlib.crc32(repr(settings).encode()):08x}"

    def describe(self, view: View) -> Description:
        """What the memory keeps of a view."""
        image = view.decoded()
        region = Region(image[view.box.slices])
        descriptors = np.concatenate(list(self.look(region)))
        if not self.glances:
            return {"descriptors": descriptors}
        return describe_object(image, view.box, region, descriptors)

    def gather(self, region: Region, evidence: Evidence) -> Iterator[None]:
        """Add to the evidence, pausing after each stage."""
        if self.glances:
            evidence.glance_at(region)
            yield
        for descriptors in self.look(region):
            evidence.match(descriptors)
            yield
