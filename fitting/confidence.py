"""Fit the one confidence model: python fitting/confidence.py SMALL.onnx LARGE.onnx"""

import copy
import multiprocessing
import sys

import episodes
import numpy as np
import training
from held_out import ship

from active_vision.matching.confidence import CUES
from active_vision.networks.network import Network

ROWS = 12_000  # that each task of each set contributes, so that none outweighs another
LATE = 5  # times as often
MEMBERS, UNITS, UPDATES, DECAY = 5, 20, 4000, 2  # of a committee of perceptrons


def collect(name):
    """The examples of one set, by task and by whether the recommended network is there."""
    small, large = map(Network, sys.argv[1:])
    plain = copy.copy(small)
    plain.maps = None
    asked = [(each, networks) for networks in ((), (small,)) for each in episodes.EPISODES]
    asked += [(each, (first, large)) for first in (small, plain) for each in episodes.WITH_TWO]
    rows = {}
    for episode, networks in asked:
        for task, found in episodes.questions(name, episode, networks):
            if found:
                copies = 3 if episode.staged in ("twins", "desk", "backdrop") else 1  # the hardest
                key = name, task, small in networks
                rows.setdefault(key, []).extend([np.unique(found, axis=0)] * copies)
    return {key: sample(np.vstack(found), np.random.default_rng(0)) for key, found in rows.items()}


def sample(rows, random):
    """Late states, on which answers rest, are drawn more often than the many early ones."""
    names = list(CUES)
    verified = sum(CUES[name] + 1 for name in names[: names.index("alignment")])
    weights = np.where(rows[:, verified] > 0, LATE, 1)
    return random.choice(rows, min(ROWS, 3 * len(rows)), p=weights / weights.sum())


def fit(parts):
    """One wide perceptron: the mean log odds of several narrow ones."""
    random = np.random.default_rng(0)
    rows = np.vstack(parts)
    # A cue is centred where its stage has run, so that a stage that has not counts for nothing.
    centring, start = np.eye(rows.shape[1] - 1), 0
    for size in CUES.values():
        group = slice(start + 1, start + 1 + size)
        centring[group, start] = -rows[:, group].sum(axis=0) / max(rows[:, start].sum(), 1)
        start = group.stop
    examples = [(np.float32(centring @ rows[:, :-1].T), rows[:, -1])]
    members = [
        training.fit("confidence", examples, random, UNITS, UPDATES, DECAY) for _ in range(MEMBERS)
    ]
    weights = {key: np.concatenate([each[key] for each in members]) for key in members[0]}
    weights["confidence_hidden"] = weights["confidence_hidden"] @ centring
    weights["confidence_output"] /= MEMBERS
    weights["confidence_prior"] = weights["confidence_prior"].mean(keepdims=True)
    return {key: np.float32(value) for key, value in weights.items()}


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        ship("confidence", fit, pool, pool.map(collect, episodes.FINDING + episodes.NAMING, 1))
