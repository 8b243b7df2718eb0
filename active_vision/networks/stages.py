"""The networks' rungs of the anytime ladder."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from concurrent import futures
from typing import TypeVar

import numpy as np

from active_vision.images import Array
from active_vision.memory.classes import Classes
from active_vision.networks.fusion import Fusion, detection_measures
from active_vision.networks.network import Network
from active_vision.recognition import calibration, verdict
from active_vision.recognition.anytime import RANKED, after_stage, still_open
from active_vision.recognition.clock import Clock
from active_vision.recognition.evidence import Evidence
from active_vision.recognition.result import Candidate, Detection, Result, Status

CLEAR_SHARE = 0.9  # of the evidence, with which a likely leader needs no further network
# More confidence for a particular object: to a network, others of its kind look much the same.
STRICTER = 0.1
DOUBTFUL = (0.05, 0.97)  # the confidences of the detections that networks are asked about
PAUSE = 0.0005  # seconds between chances for other work, while a network runs
T = TypeVar("T")


def after_cortex(
    cortical: Iterator[Result],
    image: Array,
    evidence: Evidence,
    networks: Sequence[Network],
    clock: Clock,
    most_stages: int,
) -> Iterator[Result]:
    """The cortical answers, then one for each network, until one is settled or time is up."""
    for result in cortical:
        if not result.ranking or (result.label and result.confidence >= verdict.SETTLED):
            yield result
            return
        result = still_open(result)
        yield result
        if clock.fits(networks[0].seconds) and not clock.fits(networks[0].seconds + result.elapsed):
            break  # another scale would crowd out the first network, which tells more

    candidates = evidence.order
    fusion = Fusion(evidence.scores[candidates], result.confidence, evidence.classes.particularity)
    for network in networks[: most_stages - len(result.stages)]:
        picture = image[result.box.slices]
        distances = yield from _ask(network, picture, evidence.classes, clock, meanwhile=result)
        if distances is None:
            return
        fusion.add(distances[candidates])
        confidence, best = fusion.confidence, np.argsort(-fusion.scores)[:RANKED]
        odds = np.exp(fusion.scores[best] - fusion.scores.max())
        likely = confidence >= verdict.ACCEPTED + STRICTER * evidence.classes.particularity
        settled = likely and 1 / odds.sum() >= CLEAR_SHARE
        status = Status.RECOGNIZED if likely else Status.UNKNOWN
        if not (settled or network is networks[-1]):
            status = Status.UNDECIDED
        labels = [evidence.classes.labels[k] for k in candidates[best]]
        ranking = tuple(map(Candidate, labels, (odds / odds.sum()).tolist()))
        result = after_stage(result, status, confidence, ranking, 0.0, len(candidates), clock)
        yield result
        if settled:
            return


def second_opinion(
    seen: Detection, image: Array, classes: Classes, networks: Sequence[Network], clock: Clock
) -> Generator[str, None, Detection]:
    """A doubtful detection, with the networks' evidence in its confidence."""
    for network in networks:
        if not DOUBTFUL[0] < seen.confidence < DOUBTFUL[1]:
            break
        distances = yield from _ask(
            network, image[seen.box.slices], classes, clock, meanwhile="wait"
        )
        if distances is None:
            break
        measures = detection_measures(seen.confidence, distances, classes.labels.index(seen.label))
        seen = seen._replace(confidence=calibration.probability("network_fit", measures))
    return seen


def _ask(
    network: Network, picture: Array, classes: Classes, clock: Clock, *, meanwhile: T
) -> Generator[T, None, Array | None]:
    """A network's distance to every class; None if there is no time for it.

    It runs on a thread of its own, so that a node can serve other calls and this one can give up.
    """
    if not clock.fits(network.seconds):
        network.seconds *= 0.999  # or one slow run would rule it out for ever
        return None
    work = network.worker.submit(network.signature, picture)
    while not futures.wait([work], PAUSE).done:
        if not clock.fits(0):
            work.cancel()
            return None
        yield meanwhile
    return classes.indices[network.fingerprint].distances(work.result())
