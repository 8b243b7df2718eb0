"""The evidence for each class, as it builds up over the stages of one question."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from active_vision.cortex import glance
from active_vision.cortex.colours import LIGHTS, Colours
from active_vision.cortex.projection import UNIT
from active_vision.cortex.region import Region
from active_vision.images import Array
from active_vision.memory import ranges
from active_vision.memory.classes import Classes

if TYPE_CHECKING:
    from active_vision.profiles import Profile

CATEGORY_GAIN, OBJECT_GAIN = 0.7, 7.0  # log odds for a unit of log colour distance
TONE_GAIN = 1.0  # the same without colour, among particular objects
OUTLINE_GAIN = 1.0  # log odds for a unit of squared distance
OTHER_LIGHT = np.array([0.0] + [0.05] * (len(LIGHTS) - 1))  # distance added for each light


class Seen(NamedTuple):
    """What the glance took in."""

    outline: Array
    colours: Colours


class Evidence:
    """Scores in log odds. Arrays have one entry for each class of the memory."""

    def __init__(
        self,
        classes: Classes,
        profile: Profile,
        candidates: Array | None = None,
        *,
        whole_frame: bool = False,
    ) -> None:
        self.classes, self.profile = classes, profile
        self.whole_frame = whole_frame  # no box says that an object fills the region
        self.order = np.arange(len(classes)) if candidates is None else candidates  # best first
        self.left = len(self.order)  # so many at the head of `order` are still in the running
        self.scores = np.zeros(len(classes))
        self.totals = np.zeros(len(classes))  # squared distances, summed over descriptors
        self.unlikeness = np.zeros(len(classes))  # their logs, summed likewise
        self.descriptors = 0
        self.stages = 0
        self.seen: Seen
        self._compared: dict[int, tuple[float, str, list[float]]] = {}
        self.colour = np.zeros(len(classes))  # squared distances, negative if taught in grey
        self.outline = np.zeros(len(classes))
        self.blank = True  # nothing has been seen that could tell classes apart

    def glance_at(self, region: Region) -> None:
        """Compare the region's colours and outline with every class."""
        indices = self.classes.indices
        self.seen = seen = Seen(glance.outline(region)[0], Colours.of(region))
        self.outline = indices["outline"].distances(seen.outline)
        self.scores -= OUTLINE_GAIN * self.outline
        if seen.colours.present:
            self.colour = indices["colour"].distances(seen.colours.signature, OTHER_LIGHT)
            gain = CATEGORY_GAIN + self.classes.particularity * (OBJECT_GAIN - CATEGORY_GAIN)
            self.scores += gain * _likeness(self.colour)
        else:
            outside = ranges.outside(self.classes.tones, seen.colours.tones[0]) + ranges.NOISE
            self.scores -= TONE_GAIN * self.classes.particularity * np.log(outside.sum(axis=1))
        self.blank = glance.is_blank(region)
        self._rank()

    def match(self, descriptors: Array) -> None:
        """Look up descriptors (n, d) in the tree of each class that is left."""
        if len(descriptors):
            left, models = self.order[: self.left], self.classes.models
            leaves = self.profile.leaves
            nearest = [models[k].tree.nearest(descriptors, leaves)[0] for k in left.tolist()]
            distances = np.array(nearest) / UNIT**2
            self.scores[left] += self.profile.vote(distances, self.classes.sizes[left])
            self.totals[left] += distances.sum(axis=1)
            self.unlikeness[left] += np.log(distances + 0.1).sum(axis=1)
            self.descriptors += len(descriptors)
            self.blank = False
        self._rank()

    def against_ranges(self, k: int) -> tuple[float, str, list[float]]:
        """The outline's distance from class k's blends, then that class's `Ranges.measures`."""
        if k not in self._compared:
            model = self.classes.models[k]
            off_blend = ranges.off_blend(model.signatures["outline"], self.seen.outline)
            self._compared[k] = off_blend, *model.ranges.measures(self.seen.colours)
        return self._compared[k]

    def _rank(self) -> None:
        left = self.order[: self.left]
        left[:] = left[np.argsort(-self.scores[left], kind="stable")]
        self.left = min(self.left, self.profile.keep(self))
        self.stages += 1

    @property
    def decided(self) -> bool:
        """Whether there were rivals, and all have been dropped."""
        return self.left == 1 < len(self.order)

    def shares(self, most: int) -> Array:
        """The first classes' shares of the evidence, which sum to one."""
        odds = np.exp(self.scores[self.order[:most]] - self.scores[self.order[0]])
        return np.asarray(odds / odds.sum())


def _likeness(distances: Array) -> Array:
    """Minus the log of colour distances. A class taught in grey may be of any colour."""
    known = distances > 0
    if known.all():
        return -np.log(distances)
    return -np.log(np.where(known, distances, distances[known].min(initial=0.5)))
