"""NIMBLE and NIMBLER as written: a stage a fixation, and naive Bayes across them."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from active_vision import constants, images
from active_vision.attention import Retina, RetinaSettings, Scanner, ScannerSettings, patch, retina
from active_vision.attention.saliency import salience
from active_vision.cortex.projection import UNIT
from active_vision.cortex.region import Region
from active_vision.images import Array
from active_vision.matching.evidence import Rule
from active_vision.memory.view import LONGEST_SIDE
from active_vision.pipeline import Thresholds
from active_vision.profiles.profile import Profile, ladder, posterior

SCANNING = ScannerSettings(temperature=0.02, inhibition_radius=0.12)
MOST_FIXATIONS = 200  # the scanner remembers few more
FAINTEST_RESPONSE = 0.1  # grey levels; a fixation with none stronger has seen nothing
RETINA_GAIN = 32  # from adapted responses to the range of int8
LEAVES = 64  # the nearest neighbour is exact up to 1,536 fixations a class


@dataclass(frozen=True)
class Sampler:
    """What a fixation takes in."""

    profile: str
    sample: Callable[[Array, float, float], Array]  # (image, x, y) -> responses (size,)
    encode: Callable[[Array], Array]  # responses (n, size) -> floats (n, d) in the range of int8
    revision: object  # the settings of both

    def descriptors(self, samples: Array) -> Array:
        """An int8 row for each of the samples (n, size) that is not blank."""
        seen = samples[samples.max(axis=1) > FAINTEST_RESPONSE]
        return np.rint(self.encode(seen)).clip(-UNIT, UNIT).astype(np.int8)


def _retinal(profile: str, settings: RetinaSettings) -> Sampler:
    return Sampler(
        profile, Retina(settings).sample, lambda rows: RETINA_GAIN * retina.adapted(rows), settings
    )


SAMPLERS = {
    "tuned": _retinal("nimbler", RetinaSettings()),
    "primate": _retinal("nimbler-primate", retina.PRIMATE),
    "patch": Sampler("nimble", patch.sample, patch.reduced, constants.checksum("patch")),
}


def nimbler(sampler: str = "tuned", fixations: int = 10) -> Profile:
    """The profile that takes so many fixations of a view, both to learn and to classify it.

    `sampler` is the "tuned" retina, the "primate" retina, or NIMBLE's "patch".
    """
    if sampler not in SAMPLERS:
        raise ValueError(f"there is no sampler {sampler!r}; choose from {', '.join(SAMPLERS)}")
    if not isinstance(fixations, numbers.Integral) or not 1 <= fixations <= MOST_FIXATIONS:
        raise ValueError(
            f"fixations must be a whole number from 1 to {MOST_FIXATIONS}; got {fixations!r}"
        )
    eye = SAMPLERS[sampler]

    def look(region: Region) -> Iterator[Array]:
        grey, _ = images.capped(images.grey(region.image), LONGEST_SIDE)  # as views are stored
        for x, y in scan_path(grey, fixations):
            yield eye.descriptors(eye.sample(grey, x, y)[None])

    return Profile(
        name=eye.profile,
        look=look,
        rule=Rule(LEAVES, log_density, lambda evidence: evidence.left),
        classify=ladder((retina.WAVELENGTH,) * fixations),
        judge=posterior,
        thresholds=Thresholds(final=0, early=0.999, settled=0.999, stages=3),
        revision=repr((eye.revision, fixations, SCANNING.temperature, SCANNING.inhibition_radius)),
        from_retina=eye.descriptors if sampler == "tuned" else None,
    )


def scan_path(image: Array, fixations: int) -> Iterator[tuple[float, float]]:
    """Points (x, y) in pixels. An image always has the same path, however much of it is taken."""
    salient, scanner = salience(image, retina.WAVELENGTH), Scanner(SCANNING, seed=0)
    for _ in range(fixations):
        yield scanner.next(salient, image.shape, 0.0)  # no time passes, so inhibition lasts


def log_density(distances: Array, sizes: Array) -> Array:
    """Σ log P(fixation | class), from 0 up: (classes,), from squared distances (classes, n).

    P is 1 / (the class's fixations × the distance to the nearest of them).
    """
    nearest = np.sqrt(np.maximum(distances, UNIT**-2))  # no nearer than a step of int8
    scores = -np.log(sizes[:, None] * nearest).sum(axis=1)
    return np.asarray(scores - scores.min())
