"""Fit the weights that rank classes after a network: python fitting/fusion.py SMALL.onnx LARGE.onnx

It is a softmax regression, for the first network and for later ones. Every set counts the same.
"""

import dataclasses
import multiprocessing
import sys

import episodes
import numpy as np
import pictures
from held_out import ship
from scipy.optimize import minimize
from scipy.special import log_softmax

from active_vision.clock import Clock
from active_vision.datasets.splits import read_split
from active_vision.geometry import Box
from active_vision.networks.network import Network
from active_vision.pipeline import Run
from active_vision.profiles.default import DEFAULT

SETS = ("caltech101-15", "grocery-5", "dvds", "dreambooth", "lmo", "fridge", "boards", "snacks")
SETS += ("orl-1", "coil100-4")
CLASSES, QUESTIONS, DECAY = 60, 120, 1e-3


def collect(name):
    """The cues (questions, networks, cues, classes) of a set, and the right classes."""
    networks, random = tuple(map(Network, sys.argv[1:])), np.random.default_rng(0)
    train, test = read_split(pictures.DATA / f"{name}.tsv")
    classes = episodes.memory(train, episodes.Episode(CLASSES, 99, 0), networks, random)
    test = [s for s in test if s.label in classes.by_label and min((s.box or [99])[-2:]) >= 16]
    unfitted = DEFAULT.rule._replace(fusion=np.zeros((2, 5)))
    profile, cues, right = (
        dataclasses.replace(DEFAULT, judge=episodes.stand_in, rule=unfitted),
        [],
        [],
    )
    for label, path, box in (test[k] for k in random.permutation(len(test))[:QUESTIONS]):
        image, every = pictures.read(path), np.arange(len(classes))
        box = Box.checked(box, image.shape)
        query = profile.query(image, box, classes, every, sources=episodes.sources(networks))
        list(Run(query, DEFAULT.classify, Clock(None, {})).steps())
        cues.append([])
        right.append(classes.labels.index(label))
        for network in networks:
            signature = network.signature(image[box.slices])
            query.fuse(classes.indices[network.fingerprint].distances(signature))
            cues[-1].append(query.evidence.fused)
    return {(name,): (np.array(cues), np.array(right))}


def fit(parts):
    def loss(weights, stage):
        scores = ((log_softmax(weights @ cues[:, stage], axis=1), right) for cues, right in parts)
        surprise = sum(-each[np.arange(len(right)), right].mean() for each, right in scores)
        return surprise + DECAY * weights @ weights

    start = np.zeros(parts[0][0].shape[2])
    return {"fusion": np.float32([minimize(loss, start, stage).x for stage in range(2)])}


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        ship("fusion", fit, pool, pool.map(collect, SETS, 1))
