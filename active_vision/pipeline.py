"""The one loop behind `classify` and `find`: stages refine proposals for as long as time allows."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from active_vision.clock import Clock
from active_vision.matching.confidence import distinct, voted_box
from active_vision.matching.query import Query
from active_vision.results import (
    EMPTY,
    FEATURELESS,
    MESSAGES,
    Candidate,
    Detection,
    Findings,
    Hypothesis,
    Result,
    Stage,
    Status,
)

SHOWN = 8  # hypotheses


class Refinement(NamedTuple):
    """A stage as a profile lists it."""

    scale: float  # as `Stage` reports it
    steps: Callable[[Query], Iterator[Hashable]]
    reserve: tuple[Hashable, ...] = ()  # later steps, which tell more, that it leaves time for


class Thresholds(NamedTuple):
    """The confidences at which a class is named."""

    final: float  # once every stage has run, and for a detection
    early: float  # before that
    settled: float  # and at which no further stage runs
    stages: int = 2  # that must have run before an early name


@dataclass
class Run:
    """Stages at work on a query."""

    query: Query
    plan: Sequence[Refinement]
    clock: Clock
    settled: float = math.inf  # a stage ends as soon as a proposal has this confidence
    stages: tuple[Stage, ...] = ()  # that have run
    complete: bool = False  # all of them, to their ends

    def steps(self, *, insist: bool = False) -> Iterator[bool]:
        """Take every step that is expected to end in time, and with `insist` the first anyway.

        Yields after each whether it ended a stage.
        """
        query, clock = self.query, self.clock
        for place, stage in enumerate(self.plan, 1):
            steps = stage.steps(query)
            step, taken = next(steps, None), False
            while step is not None and (insist or clock.allows(step, *stage.reserve)):
                with clock.timing(step):
                    step, taken, insist = next(steps, None), True, False
                if step is None or query.confidence >= self.settled:
                    break
                yield False
            query.exhaustive &= step is None
            self.complete = query.exhaustive and place == len(self.plan)
            if taken:
                k = query.proposals[0].k if query.proposals else query.evidence.order[0]
                left, leader = query.evidence.left, query.classes.labels[k]
                self.stages += (Stage(stage.scale, left, leader, clock.elapsed),)
            if taken or place == len(self.plan):
                yield True


def classify(run: Run, least: Thresholds, most_stages: int, ranked: int) -> Iterator[Result]:
    """Ever better answers, until one is settled. Within a stage, the last answer is repeated."""
    query, clock, run.settled = run.query, run.clock, least.settled
    if not len(query.allowed):
        yield Result(Status.UNKNOWN, query.box, elapsed=clock.elapsed, message=EMPTY)
        return
    for stage_ended in run.steps(insist=True):
        if query.evidence.blank and (run.complete or query.evidence.cues(query.allowed[0])):
            yield Result(Status.UNKNOWN, query.box, elapsed=clock.elapsed, message=FEATURELESS)
            return
        if stage_ended:
            best, status = query.proposals[0], Status.UNKNOWN if run.complete else Status.UNDECIDED
            early = len(run.stages) >= least.stages and best.confidence >= least.early
            final = run.complete or (query.anywhere and best.verified)
            if (early or (final and best.confidence >= least.final)) and not query.evidence.blank:
                status = Status.RECOGNIZED
            ranking, now = _ranking(query, ranked), clock.elapsed
            about = status, best.box, best.confidence, ranking, run.stages
            result = Result(*about, now, now > clock.budget, MESSAGES[status])
        yield result
        if (result.label and result.confidence >= least.settled) or len(run.stages) >= most_stages:
            return


def find(run: Run, least: float) -> Iterator[Findings]:
    """What has been found after each step. The last is `complete` unless time ran out."""
    query, revision, hypotheses, found = run.query, 0, [], []
    if not len(query.allowed):
        yield Findings(elapsed=run.clock.elapsed)
        return
    for _ in run.steps():
        if revision != query.revision:
            revision = query.revision
            hypotheses = [Hypothesis(p.model.label, p.chance, p.box) for p in query.peaks[:SHOWN]]
            found = [
                Detection(p.model.label, p.confidence, box, p.model.numbers[p.view])
                for p in distinct([p for p in query.proposals if p.confidence >= least])
                for box in [voted_box(p, query.proposals)]
            ]
        yield Findings(
            found, complete=run.complete, elapsed=run.clock.elapsed, hypotheses=hypotheses
        )


def _ranking(query: Query, most: int) -> tuple[Candidate, ...]:
    """Classes that were proposed, by their confidence, then the rest by the region's scores."""
    scores: dict[int, float] = {}
    floor, order = 1.0, query.evidence.order[:most].tolist()
    for proposal in query.proposals:
        floor = min(floor, proposal.confidence + 1e-12)
        scores.setdefault(proposal.k, floor)
    for k, odds in zip(order, query.evidence.odds(most).tolist(), strict=True):
        scores.setdefault(k, floor * min(odds, 1))
    ranked = sorted(scores, key=lambda k: -scores[k])[:most]
    total = sum(scores[k] for k in ranked)
    return tuple(Candidate(query.classes.labels[k], scores[k] / total) for k in ranked)
