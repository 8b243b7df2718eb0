"""Fitting the weights that `active_vision.perceptron` applies."""

import numpy as np

BATCH = 512


def fit(name, examples, random, units=32, updates=10000, decay=0.05):
    """A perceptron's weights, by Adam on the cross-entropy of (cues, targets) examples."""
    cues, targets = (np.concatenate(part, axis=-1) for part in zip(*examples, strict=True))
    mean, scale = cues.mean(axis=1), cues.std(axis=1) + 1e-3
    rows = np.ascontiguousarray((cues.T - mean) / scale)
    shapes = (len(cues), units), units, units, 1
    parts = hidden, bias, output, prior = [np.float32(random.normal(0, 0.2, s)) for s in shapes]
    moments = [np.zeros((2, *part.shape), np.float32) for part in parts]
    for update in range(updates):
        batch = random.integers(len(rows), size=BATCH)
        active = np.maximum(rows[batch] @ hidden + bias, 0)
        error = np.float32(0.5 + 0.5 * np.tanh((active @ output + prior) / 2) - targets[batch])
        back = np.outer(error, output) * (active > 0)
        slopes = rows[batch].T @ back, back.sum(axis=0), error @ active, error.sum()
        for part, slope, (drift, power) in zip(parts, slopes, moments, strict=True):
            drift += 0.1 * (slope + decay * part - drift)
            power += 0.01 * (slope**2 - power)
            part -= 0.01 * (1 - update / updates) * drift / np.sqrt(power + 1e-4)
    return {
        f"{name}_hidden": hidden.T / scale,
        f"{name}_bias": (bias - mean / scale @ hidden)[:, None],
        f"{name}_output": output,
        f"{name}_prior": prior,
    }


def committee(name, examples, random, members, **settings):
    """One wide perceptron, whose log odds are the mean of several that were fitted apart."""
    fitted = [fit(name, examples, random, **settings) for _ in range(members)]
    joined = {key: np.concatenate([member[key] for member in fitted]) for key in fitted[0]}
    joined[f"{name}_output"] /= members
    joined[f"{name}_prior"] = joined[f"{name}_prior"].mean(keepdims=True)
    return joined
