"""Fit the one confidence model: python fitting/confidence.py SMALL.onnx LARGE.onnx

It ships fitted on every set. For the benchmarks it is fitted again without each set in turn.
"""

import sys
from pathlib import Path

import episodes
import numpy as np
import training

from active_vision import constants
from active_vision.matching.confidence import CUES
from active_vision.networks.network import Network

HELD_OUT = Path(__file__).parents[1] / "benchmarks" / "held_out.npz"
ROWS = 12_000  # that each task of each set contributes, so that none outweighs another
LATE = 7  # times as often
MEMBERS, UNITS, UPDATES, DECAY = 4, 16, 1500, 5  # of a committee of perceptrons


def source(name):
    """Sets that share objects are left out together. COIL-20's are mostly in COIL-100."""
    return name.split("-")[0].rstrip("0123456789")


def collect(name, networks):
    """The examples of one set, by task."""
    rows = {}
    plain = [(each, ()) for each in episodes.EPISODES]
    for episode, asked in plain + [(each, networks) for each in episodes.WITH_NETWORKS]:
        for task, found in episodes.questions(name, episode, asked):
            if found:
                copies = 3 if episode.staged in ("twins", "desk", "backdrop") else 1  # the hardest
                rows.setdefault((name, task), []).extend([np.unique(found, axis=0)] * copies)
    return {key: np.vstack(found) for key, found in rows.items()}


def sample(rows, random):
    """Late states, on which answers rest, are drawn more often than the many early ones."""
    names = list(CUES)
    verified = sum(CUES[name] + 1 for name in names[: names.index("alignment")])
    weights = np.where(rows[:, verified] > 0, LATE, 1)
    return random.choice(rows, min(ROWS, 3 * len(rows)), p=weights / weights.sum())


def fit(parts):
    """One wide perceptron: the mean log odds of several narrow ones."""
    random = np.random.default_rng(0)
    rows = np.vstack([sample(part, random) for part in parts])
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


def ship(parts):
    np.savez_compressed(constants.FOLDER / "confidence.npz", **fit(parts.values()))
    held_out = {}
    for left_out in sorted({source(name) for name, _ in parts}):
        weights = fit([rows for (name, _), rows in parts.items() if source(name) != left_out])
        held_out |= {f"{left_out}/{key}": value for key, value in weights.items()}
    np.savez_compressed(HELD_OUT, **held_out)


if __name__ == "__main__":
    networks, parts = tuple(map(Network, sys.argv[1:])), {}
    for name in episodes.FINDING + episodes.NAMING:
        parts |= collect(name, networks)
    ship(parts)
