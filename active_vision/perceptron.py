"""The small fitted functions that weigh many cues into one probability."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from active_vision.images import Array

Weights = Mapping[str, Array]


def judge(weights: Weights, name: str, cues: Array) -> Array:
    """Probabilities (...) from cues (count, ...), through one hidden layer of rectified units."""
    hidden = weights[f"{name}_hidden"] @ cues.reshape(len(cues), -1)
    hidden += weights[f"{name}_bias"]
    odds = weights[f"{name}_output"] @ np.maximum(hidden, 0, out=hidden) + weights[f"{name}_prior"]
    return (0.5 + 0.5 * np.tanh(odds / 2)).reshape(cues.shape[1:])
