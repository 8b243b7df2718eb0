"""Candidates, and the one function that turns their cues into a confidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from active_vision import constants, perceptron
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.hough import Peak
from active_vision.memory.classes import ClassModel

# The groups of cues, and their sizes. A stage fills in a group; one that never ran counts as zeros.
CUES = {
    "memory": 5,  # of the class and its rivals
    "region": 15,  # the `Evidence` in the region that was asked about
    "totals": 2,  # the orderless votes there
    "peak": 8,  # of the Hough votes
    "maps peak": 4,  # the part of them that came from a network's maps
    "alignment": 18,  # of the taught view with the image
    "v1 grid": 10,  # the local descriptors of the aligned view, cell by cell
    "maps grid": 14,  # the same from a network's maps, and how they fare in the index
    "fovea": 15,  # the `Evidence` in the aligned patch
    "network": 3,
}
SAME_PLACE = 0.45  # the overlap of two boxes that are about one object
VOTING = 0.3  # and of two of one class that are averaged


@dataclass(eq=False)
class Proposal:
    """A class, a box, and the cues that stages have gathered on whether it is there."""

    k: int  # the class's place in the memory
    model: ClassModel
    box: Box
    cues: dict[str, Sequence[float]] = field(default_factory=dict)
    peak: Peak | None = None  # None if the box was given
    view: int = 0  # the place in the class of the view that matches best
    chance: float = 0.0  # that it is right, by its own cues
    confidence: float = 0.0  # the same, once it has competed with other classes for its place

    @property
    def verified(self) -> bool:
        return "alignment" in self.cues

    @property
    def odds(self) -> float:
        return self.chance / (1.000001 - self.chance)

    def vector(self) -> Array:
        """Each group's cues, after a 1 that says that they are there."""
        values: list[float] = []
        for name, size in CUES.items():
            values += [1, *self.cues[name]] if self.cues.get(name) else [0] * (size + 1)
        return np.array(values, np.float32)


def fitted(proposal: Proposal, weights: perceptron.Weights | None = None) -> float:
    """The probability that a proposal is right, by the weights from `fitting/confidence.py`."""
    weights = weights or constants.load("confidence")
    return float(perceptron.judge(weights, "confidence", proposal.vector()))


def compete(proposals: list[Proposal]) -> None:
    """Set each one's confidence, given that a place holds one object, and sort them by it."""
    proposals.sort(key=lambda each: -each.chance)
    for own in proposals:
        rivals = (p for p in proposals if p.k != own.k and p.box.overlap(own.box) > SAME_PLACE)
        rival = 0.999 * next((p.chance for p in rivals), 0.0) if own.chance > 0.05 else 0.0
        own.confidence = own.chance * (1 - rival) / (1 - own.chance * rival)
    proposals.sort(key=lambda each: -each.confidence)


def distinct(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Non-maximum suppression of proposals that are sorted best first."""
    kept: list[Proposal] = []
    for each in proposals:
        if not any(_same_object(each, other) for other in kept):
            kept.append(each)
    return kept


def voted_box(best: Proposal, proposals: Sequence[Proposal]) -> Box:
    """Box voting (Gidaris and Komodakis 2015): the weighted mean of its class's boxes there."""
    near = [each for each in proposals if each.k == best.k and each.box.overlap(best.box) > VOTING]
    mean = np.average([each.box for each in near], 0, [each.odds for each in near])
    x, y, width, height = mean.tolist()
    return Box(int(x), int(y), round(width), round(height))


def _same_object(a: Proposal, b: Proposal) -> bool:
    return a.box.overlap(b.box) > SAME_PLACE or (a.k == b.k and a.box.nested(b.box) > 0.5)
