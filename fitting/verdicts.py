"""Fit the confidence of a classification after each stage: python fitting/verdicts.py"""

import collections

import episodes
import numpy as np
import training

from active_vision import constants, images, perceptron
from active_vision.cortex.region import Region
from active_vision.profiles.default import DEFAULT
from active_vision.recognition import verdict
from active_vision.recognition.evidence import Evidence
from active_vision.recognition.learner import Learner

ROUNDS = 3


def climb(classes, label, image):
    """(name of the weights, measures, whether the leader is right) after each stage."""
    evidence = Evidence(classes, DEFAULT)
    for _ in DEFAULT.gather(Region(image), evidence):
        yield *verdict.measures(evidence), classes.labels[evidence.order[0]] == label
        if evidence.decided:
            return


def climbs():
    for world in episodes.worlds():
        for camera, sizes in ((images.bgr, world.sizes), (images.grey, world.sizes[::3])):
            for size in sizes:
                pupil = Learner(None, DEFAULT, ())  # unlike a recogniser, it needs no weights yet
                for question in episodes.episode(pupil, world, size, camera):
                    yield list(climb(pupil._memory.classes, *question))
                pupil.close()


def until_settled(stages, weights):
    """The stages that a question really goes through."""
    for number, (name, measures, right) in enumerate(stages):
        yield name, measures, right
        if number and perceptron.judge(weights, name, measures) >= verdict.SETTLED:
            return


def fit(asked, random):
    rows = collections.defaultdict(list)
    for stages in asked:
        for name, measures, right in stages:
            rows[name].append((measures, right))
    return training.committees(rows, random)


def fit_in_rounds(asked):
    """A stage sees only the questions that earlier ones left open, so it is fitted on those."""
    random = np.random.default_rng(0)
    weights = fit(asked, random)
    for _ in range(ROUNDS - 1):
        weights = fit([until_settled(stages, weights) for stages in asked], random)
    return weights


if __name__ == "__main__":
    np.savez(constants.FOLDER / "verdicts.npz", **fit_in_rounds(list(climbs())))
