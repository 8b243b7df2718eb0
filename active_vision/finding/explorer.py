"""Finding as a generator: keypoints propose, saccades confirm, and a finer scale follows."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from active_vision import images
from active_vision.cortex import Features, survey
from active_vision.cortex.features import SURVEY_SIDE, peripheral
from active_vision.cortex.region import FINEST, WAVELENGTHS, Region
from active_vision.finding.confirmation import confirm
from active_vision.finding.proposals import Ballot, Proposal
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.classes import ClassModel
from active_vision.recognition.clock import Clock
from active_vision.recognition.result import Detection, Findings, Hypothesis

SACCADES = (4, 6)  # in each round, and more for as long as they find objects
ACCEPTED = 0.6  # the confidence that makes a detection: a wrong name costs more than a miss
LEAST_SIDE = 240  # pixels: a smaller frame is enlarged
SHOWN = 8  # hypotheses
STRIP = 160  # rows of the frame that the finest scale is surveyed in at a time
OVERLAP = 16  # rows that a strip reaches past its own, for its keypoints' descriptors
Review = Callable[[Detection, Array], Generator[str, None, Detection]]  # a second opinion
Found = TypeVar("Found", Detection, Hypothesis)


class Explorer:
    """The search of one frame for some classes.

    With `at`, of what is around that point alone. Without `saccades`, for hypotheses alone.
    """

    def __init__(
        self,
        image: Array,
        models: Sequence[ClassModel],
        features: Features | None = None,
        at: tuple[float, float] | None = None,
        *,
        saccades: bool = True,
        review: Review | None = None,
    ) -> None:
        self._original, self._bounds = image, Box.whole(image.shape)
        longest = max(image.shape[:2])
        self._zoom = min(max(longest, LEAST_SIDE), SURVEY_SIDE) / longest
        features = features if self._zoom <= 1 else None  # a tiny frame's are all too coarse
        self._features, self._saccades, self._review = features, saccades, review
        self._at = None if at is None else (at[0] * self._zoom, at[1] * self._zoom)
        self._ballot = Ballot(models)
        self._looks: list[tuple[Proposal, Detection]] = []
        self._detections: list[Detection] = []
        self._steps = self._search() if models else iter(())
        self.wavelength = WAVELENGTHS[-1]  # the finest that has been used

    def run(self, clock: Clock) -> Iterator[Findings]:
        """Yield what is known after each short step. The last is `complete` unless time ran out."""
        findings = Findings(complete=False)
        step = next(self._steps, None)
        while step and clock.allows(step):
            proposals, looks = self._ballot.proposals, len(self._looks)
            with clock.timing(step):
                step = next(self._steps, None)
            if proposals is not self._ballot.proposals or looks != len(self._looks):
                findings = self._findings(clock, complete=False)
            yield findings
        yield self._findings(clock, complete=step is None)

    @property
    def guesses(self) -> list[Detection]:
        """Everything that was looked at, accepted or not, most confident first."""
        return self._in_image([detection for _, detection in self._looks])

    def _search(self) -> Iterator[Hashable]:
        """The whole search. It pauses before each step, and says what kind of step that is."""
        yield "resize", self._original.shape
        _, _, width, height = self._bounds.scaled(self._zoom)
        image = images.resized(self._original, max(width, 1), max(height, 1))
        scales = [] if self._features is None else [self._features.scaled(self._zoom)]
        region = Region(image, image.shape[1], image.shape[0])
        for wavelength in () if scales else WAVELENGTHS:
            yield wavelength, image.shape
            scales.append(peripheral(region, wavelength))
        yield from self._ballot.count(Features.joined(scales), image)
        if not self._saccades:
            return
        yield from self._look_around(image, SACCADES[0])

        self.wavelength, strips = FINEST, []
        for top in range(0, len(image), STRIP):
            yield FINEST, image.shape
            strips.append(_strip(image, top))
        yield from self._ballot.count(Features.joined(strips), image)
        yield from self._look_around(image, SACCADES[1])

    def _look_around(self, image: Array, most_misses: int) -> Iterator[str]:
        for proposal in self._ballot.proposals:
            near = self._at is None or proposal.box.grown(1.3).holds(self._at)
            if most_misses and near and self._is_new(proposal):
                yield "confirm"
                found = len(self._detections)
                seen = confirm(image, proposal)
                if self._review:
                    seen = yield from self._review(seen, image)
                self._record(proposal, seen)
                most_misses -= len(self._detections) <= found

    def _is_new(self, proposal: Proposal) -> bool:
        """False if its class was tried there already, or a sure detection covers the place."""
        return not any(
            (earlier.model is proposal.model and earlier.box.overlap(proposal.box) > 0.7)
            or (seen.confidence > 0.995 and _same_place(seen.box, proposal.box))
            for earlier, seen in self._looks
        )

    def _record(self, proposal: Proposal, detection: Detection) -> None:
        self._looks.append((proposal, detection))
        self._looks.sort(key=lambda look: -look[1].confidence)
        self._detections = []
        for _, seen in self._looks:
            if seen.confidence < ACCEPTED:
                break
            if not any(_same_place(seen.box, other.box) for other in self._detections):
                self._detections.append(seen)

    def _findings(self, clock: Clock, *, complete: bool) -> Findings:
        rejected = [proposal for proposal, seen in self._looks if seen.confidence < ACCEPTED]
        return Findings(
            self._in_image(self._detections),
            complete=complete,
            elapsed=clock.elapsed,
            hypotheses=self._hypotheses(self._ballot.proposals),
            rejected=self._hypotheses(rejected),
        )

    def _hypotheses(self, found: Sequence[Proposal]) -> list[Hypothesis]:
        """The first few proposals, as users see them."""
        return self._in_image([Hypothesis(p.model.label, p.score, p.box) for p in found[:SHOWN]])

    def _in_image(self, found: list[Found]) -> list[Found]:
        """The same, with boxes in pixels of the user's image."""
        boxes = [each.box.scaled(1 / self._zoom).intersection(self._bounds) for each in found]
        return [each._replace(box=box) for each, box in zip(found, boxes, strict=True) if box.area]


def _strip(image: Array, top: int) -> Features:
    """The finest keypoints of the rows from `top`."""
    first = max(top - OVERLAP, 0)
    found = survey(image[first : top + STRIP + OVERLAP], (FINEST,))
    points = found.points + np.array([0, first], np.float32)
    own = (points[:, 1] >= top) & (points[:, 1] < top + STRIP)
    return Features(points[own], found.wavelengths[own], found.descriptors[own])


def _same_place(a: Box, b: Box) -> bool:
    return a.intersection(b).area > 0.6 * min(a.area, b.area)
