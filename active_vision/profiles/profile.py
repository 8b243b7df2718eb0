"""The parts of the pipeline that a profile chooses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from active_vision import constants, stages
from active_vision.cortex.region import Region
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.confidence import Proposal
from active_vision.matching.evidence import Rule
from active_vision.matching.query import Query
from active_vision.memory.classes import Classes
from active_vision.memory.view import Description, View, revision
from active_vision.pipeline import Refinement, Thresholds


@dataclass(frozen=True, kw_only=True)
class Profile:
    """How a view is described, and the stages that turn descriptions into an answer."""

    name: str
    look: Callable[[Region], Iterator[Array]]  # batches of int8 descriptors, made when asked for
    rule: Rule
    classify: tuple[Refinement, ...]  # for a region that an object fills
    anywhere: tuple[Refinement, ...] = ()  # for the best object in a frame
    find: tuple[Refinement, ...] = ()  # for all of them; the first two give hypotheses
    judge: Callable[[Query, Proposal], float]
    thresholds: Thresholds
    # What is kept of a view, given its picture, box, region, all that `look` gives, and weights.
    tables: Callable[[Array, Box, Region, Array, Array | None], Description] = lambda *seen: {
        "descriptors": seen[3]
    }
    constants: tuple[str, ...] = ()  # the shipped arrays that descriptions depend on
    revision: str = ""  # and any setting that they do
    from_retina: Callable[[Array], Array] | None = None  # the retina's samples -> descriptors

    @cached_property
    def fingerprint(self) -> str:
        """Differs between any two settings whose descriptors must not be compared."""
        return f"{self.name}-{revision(self.revision, *map(constants.checksum, self.constants))}"

    def describe(self, view: View) -> Description:
        """What the memory keeps of a view."""
        image = view.decoded()
        region = Region(image[view.box.slices])
        descriptors = np.concatenate(list(self.look(region)))
        return self.tables(image, view.box, region, descriptors, view.weights())

    def query(self, image: Array, box: Box, classes: Classes, allowed: Array, **rest: Any) -> Query:
        region = Region(image[box.slices])
        batches = self.look(region)
        return Query(image, box, region, batches, classes, allowed, self.rule, self.judge, **rest)


def ladder(wavelengths: Iterable[float]) -> tuple[Refinement, ...]:
    """A stage for each batch that `look` gives."""
    return tuple(Refinement(wavelength, stages.nbnn) for wavelength in wavelengths)


def posterior(query: Query, _: Proposal) -> float:
    """The papers' confidence: the leader's share of the evidence, if the object was taught."""
    return float(1 / query.evidence.odds(query.evidence.left).sum())
