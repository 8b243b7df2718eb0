"""Classification of one region as a generator: an answer a stage, coarse to fine."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from active_vision.cortex.region import Region
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.recognition.clock import Clock
from active_vision.recognition.evidence import Evidence
from active_vision.recognition.result import Candidate, Result, Stage, Status
from active_vision.recognition.verdict import SETTLED

RANKED = 10  # classes in a result
EMPTY = "the memory is empty: teach an object first"
FEATURELESS = "the view is featureless: aim the camera at the object, with enough light"
MESSAGES = {
    Status.RECOGNIZED: "",
    Status.UNKNOWN: "this looks like nothing that was taught; if it was, teach this view of it",
    Status.UNDECIDED: "time or stages ran out before the answer was settled; allow more",
}


def refine(
    image: Array, box: Box, evidence: Evidence, clock: Clock, most_stages: int
) -> Iterator[Result]:
    """Yield ever better answers until one is settled or time is up. The first always comes."""
    if not evidence.left:
        yield Result(Status.UNKNOWN, box, elapsed=clock.elapsed, message=EMPTY)
        return
    profile = evidence.profile
    steps = profile.gather(Region(image[box.slices]), evidence)
    result = Result(Status.UNDECIDED, box)
    for number, scale in enumerate(profile.scales[:most_stages]):
        step = number, evidence.left.bit_length()
        if number and not clock.allows(step):
            return
        with clock.timing(step):
            next(steps)
            last = number + 1 == len(profile.scales) or (profile.glances and evidence.decided)
            status, confidence = profile.judge(evidence, last)
        if evidence.blank and (profile.glances or status is not Status.UNDECIDED):
            yield Result(Status.UNKNOWN, box, elapsed=clock.elapsed, message=FEATURELESS)
            return
        result = after_stage(
            result, status, confidence, rank(evidence), scale, evidence.left, clock
        )
        yield result
        if last or (status is Status.RECOGNIZED and confidence >= SETTLED):
            return


def after_stage(
    before: Result,
    status: Status,
    confidence: float,
    ranking: tuple[Candidate, ...],
    scale: float,
    classes_left: int,
    clock: Clock,
) -> Result:
    """The answer for the same box, one stage later."""
    now = clock.elapsed
    stages = (*before.stages, Stage(scale, classes_left, ranking[0].label, now))
    overran = now > clock.budget
    return Result(status, before.box, confidence, ranking, stages, now, overran, MESSAGES[status])


def from_descriptors(rows: Array, box: Box, evidence: Evidence, clock: Clock) -> Result:
    """The answer from descriptors (n, d) that were made elsewhere, a stage for each."""
    if not evidence.left:
        return Result(Status.UNKNOWN, box, message=EMPTY)
    if not rows.any() or rows.shape[1] != evidence.classes.models[0].tree.points.shape[1]:
        return Result(Status.UNKNOWN, box, message=FEATURELESS)
    profile, stages = evidence.profile, []
    for row, scale in zip(rows[::-1], profile.scales, strict=False):
        evidence.match(row[None].copy())
        stages.append(Stage(scale, evidence.left, rank(evidence)[0].label, clock.elapsed))
    status, confidence = profile.judge(evidence, True)
    return Result(status, box, confidence, rank(evidence), tuple(stages), clock.elapsed)


def news(answers: Iterator[Result]) -> Iterator[Result]:
    """The answers that say something new."""
    told = None
    for answer in answers:
        if answer.is_news_after(told):
            told = answer
            yield answer


def still_open(result: Result) -> Result:
    """The same answer when more stages are to come: nothing is unknown until the last."""
    if result.status is not Status.UNKNOWN:
        return result
    return dataclasses.replace(result, status=Status.UNDECIDED, message=MESSAGES[Status.UNDECIDED])


def rank(evidence: Evidence) -> tuple[Candidate, ...]:
    labels = [evidence.classes.labels[k] for k in evidence.order[:RANKED].tolist()]
    return tuple(map(Candidate, labels, evidence.shares(RANKED).tolist()))
