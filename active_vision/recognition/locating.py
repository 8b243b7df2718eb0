"""Classification in clutter, where a region taken whole is only one of the hypotheses."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from active_vision.cortex import glance
from active_vision.cortex.region import FINEST, Region
from active_vision.finding import proposals
from active_vision.finding.confirmation import confirm
from active_vision.finding.explorer import ACCEPTED, Explorer
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.classes import Classes
from active_vision.recognition import verdict
from active_vision.recognition.anytime import RANKED, after_stage, still_open
from active_vision.recognition.clock import Clock
from active_vision.recognition.result import Candidate, Detection, Result, Status

FINALISTS = 3  # classes that are fitted to a box
SURE = 0.95  # a detection this confident is the answer, without looking further
PLAUSIBLE = 0.05  # a whole frame that has this confidence at a glance is classified first


def in_box(
    whole: Iterator[Result], image: Array, classes: Classes, clock: Clock, most_stages: int
) -> Iterator[Result]:
    """If a region is unknown as a whole, fit its finalists to it: that ignores the background."""
    for result in whole:
        if result.status is not Status.UNKNOWN or not result.ranking:
            yield result
            continue
        models = [classes.by_label[label] for label, _ in result.ranking[:FINALISTS]]
        if result.box == Box.whole(image.shape) and not any(model.boxed for model in models):
            yield result
            continue
        yield still_open(result)
        if len(result.stages) < most_stages and clock.allows("fit"):
            with clock.timing("fit"):
                outline = glance.outline(Region(image[result.box.slices]))[0]
                proposed = [proposals.at_box(each, image, result.box, outline) for each in models]
                seen = [confirm(image, proposal) for proposal in proposed]
            seen = [
                each._replace(box=result.box) for each in seen if each.box.overlap(result.box) > 0.3
            ]
            yield _merged(result, seen, FINEST, clock)


def anywhere(
    whole: Iterator[Result], explorer: Explorer, classes: Classes, clock: Clock, most_stages: int
) -> Iterator[Result]:
    """The best hypothesis in a frame. The frame as a whole comes first only if it is plausible."""
    result = next(whole)
    yield result
    if not result.ranking:
        return
    if result.confidence >= PLAUSIBLE:
        for result in whole:
            yield still_open(result)
    # An object that was taught in a box need not fill the frame that it lends its colours to.
    if len(result.stages) >= most_stages or (
        result.label and not classes.by_label[result.label].boxed
    ):
        return
    yield from _explored(result, whole, explorer, clock)


def _explored(
    result: Result, rest: Iterator[Result], explorer: Explorer, clock: Clock
) -> Iterator[Result]:
    """Search the frame. If nothing is there, it gets the `rest` of its stages as a whole."""
    waiting = still_open(result)
    for findings in explorer.run(clock):
        if findings.complete or (findings and findings[0].confidence >= SURE):
            break
        yield waiting
    if findings:
        result = dataclasses.replace(waiting, status=Status.UNDECIDED, confidence=0.0)
    elif findings.complete:
        for result in rest:
            yield result if result.label else waiting
    else:
        result = waiting
    if not result.label and (findings.complete or explorer.guesses):
        yield _merged(result, explorer.guesses, explorer.wavelength, clock)
    else:
        yield dataclasses.replace(result, elapsed=clock.elapsed)


def _merged(whole: Result, seen: Sequence[Detection], scale: float, clock: Clock) -> Result:
    """The answer once closer looks have competed with the region as a whole."""
    if whole.status is Status.UNKNOWN and whole.confidence >= verdict.ACCEPTED:
        whole = dataclasses.replace(whole, confidence=0.0)  # it hung on these looks
    guesses = [*seen, Detection(whole.ranking[0].label, whole.confidence, whole.box)]
    accepted = [each for each in seen if each.confidence >= ACCEPTED]
    best = max(accepted or guesses, key=lambda guess: guess.confidence)
    scores = {label: share * whole.confidence for label, share in whole.ranking}
    for label, confidence, _ in guesses:
        scores[label] = max(scores.get(label, 0.0), confidence)
    scores[best.label] = max(scores.values())
    ranked = sorted(scores, key=lambda label: (label != best.label, -scores[label]))[:RANKED]
    shares = np.array([scores[label] for label in ranked]) + 1e-12
    status = Status.RECOGNIZED if accepted else whole.status
    ranking = tuple(map(Candidate, ranked, (shares / shares.sum()).tolist()))
    moved, finest = dataclasses.replace(whole, box=best.box), min(scale, whole.stages[-1].scale)
    return after_stage(moved, status, best.confidence, ranking, finest, len(ranked), clock)
