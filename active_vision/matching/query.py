"""One question about one image, and what the stages have found out so far."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from active_vision.cortex import Features
from active_vision.cortex.features import V1, Source
from active_vision.cortex.region import Region
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.confidence import Proposal, compete
from active_vision.matching.evidence import Evidence, Rule, signed_log
from active_vision.matching.hough import HoughAccumulator
from active_vision.matching.rejection import is_rejected
from active_vision.memory.classes import Classes
from active_vision.memory.inverted import Matches
from active_vision.memory.ranges import ENOUGH_VIEWS

CROWD = 30  # with this many classes, a lead over the second says all that it can
# The odds by which a rival must beat a region's leader. Among categories and faces the trees are
# right more often than the closer look, which suits rigid things.
INCUMBENCY = 2.0
FUSED = 2.0  # the weight of the ranking after a network, which has seen most of the cues already
CATEGORIES = 0.7  # the spread of colours past which classes are kinds, which votes do not suit


@dataclass
class Query:
    image: Array
    box: Box  # the region that is asked about
    region: Region  # its pixels
    batches: Iterator[Array]  # of its foveal descriptors, made when asked for
    classes: Classes
    allowed: Array  # the places of the classes that may be the answer
    rule: Rule
    judge: Callable[[Query, Proposal], float]
    anywhere: bool = False  # an object need not fill the region
    at: tuple[float, float] | None = None  # only what is around this point is verified
    features: Features | None = None  # of the whole image, if they have been made already
    sources: Sequence[Source] = (V1,)  # of local descriptors
    least: float = math.inf  # the chance from which a proposal is compared with negative views

    proposals: list[Proposal] = field(default_factory=list)  # candidates for the answer, best first
    peaks: list[Proposal] = field(default_factory=list)  # where votes agree, best first
    votes: HoughAccumulator = field(default_factory=HoughAccumulator)
    totals: Array | None = None  # each class's orderless votes in the region
    extracted: int = 0  # local descriptors
    looked_up: int = 0  # as many of them as there was time for
    revision: int = 0  # rises whenever the proposals change
    exhaustive: bool = True  # false once a limit has left something untried

    def __post_init__(self) -> None:
        self.evidence = Evidence(self.classes, self.rule, self.allowed)
        self._rejections: dict[tuple[int, Box], bool] = {}

    @property
    def confidence(self) -> float:
        return self.proposals[0].confidence if self.proposals else 0.0

    def match(self, descriptors: Array, source: int) -> Matches:
        """Look up local descriptors among the classes that are allowed."""
        allowed = np.zeros(len(self.classes), bool)
        allowed[self.allowed] = True
        return self.classes.inverted[source].match(descriptors, allowed)

    def propose(self, k: int, box: Box) -> Proposal:
        model = self.classes.models[k]
        crowd = min(math.log(len(self.allowed)) / math.log(CROWD), 1.0)
        views = math.log(min(len(model.numbers), ENOUGH_VIEWS))
        # A room may merely have the colours of an object that was cut from its background.
        unframed = model.boxed and box == Box.whole(self.image.shape)
        cues = [crowd, views, math.log(model.spread), model.boxed, unframed]
        return Proposal(k, model, box, {"memory": cues})

    def seed(self, count: int) -> list[Proposal]:
        """Propose that the region shows each of its leading classes. Returns all about it."""
        leaders = self.evidence.order[:count].tolist()
        self.proposals = [p for p in self.proposals if p.peak or p.verified or p.k in leaders]
        known = [p.k for p in self.proposals if p.box == self.box]
        self.proposals += [self.propose(k, self.box) for k in leaders if k not in known]
        return [p for p in self.proposals if p.box == self.box]

    def assess(self, proposal: Proposal) -> None:
        """Judge a proposal by its own cues and, if it is about the region, by the region's."""
        if proposal.box == self.box and self.evidence.stages:
            proposal.cues["region"] = self.evidence.cues(proposal.k)
            if self.totals is not None:
                own, rival = (
                    self.totals[proposal.k],
                    np.delete(self.totals, proposal.k).max(initial=0),
                )
                proposal.cues["totals"] = [math.log(own + 0.1), signed_log(own - rival)]
        proposal.chance = self.judge(self, proposal)

    def update(self, *changed: Proposal) -> None:
        for proposal in changed:
            self.assess(proposal)
            if proposal.chance >= self.least and self._is_rejected(proposal):
                proposal.chance = 0.0
        compete(self.proposals)
        if not self.anywhere:
            self.proposals.sort(key=lambda p: -p.odds * self._advantage(p.k))
        self.revision += 1

    def fuse(self, distances: Array) -> None:
        """Rank the classes for the region again, given a network's distance to each."""
        votes = np.zeros((2, len(distances)))
        if self.totals is not None:
            votes[0] = np.log1p(self.totals)
            for each in self.peaks:
                assert each.peak
                votes[1, each.k] = max(votes[1, each.k], math.log1p(each.peak.strength) ** 2)
        self.evidence.fuse(distances, votes)

    def _advantage(self, k: int) -> float:
        """What the region's own ranking adds to a class's odds."""
        scores, leader = self.evidence.scores, self.evidence.order[0]
        if self.evidence.fused is not None:
            if np.median(self.classes.spreads) > CATEGORIES:
                scores = scores - self.evidence.from_votes
            return math.exp(FUSED * (scores[k] - scores[leader]))
        return INCUMBENCY if k == leader else 1

    def _is_rejected(self, proposal: Proposal) -> bool:
        key, negatives = (proposal.k, proposal.box), self.classes.negatives
        if negatives and key not in self._rejections:
            self._rejections[key] = is_rejected(self.image, proposal.box, proposal.model, negatives)
        return self._rejections.get(key, False)
