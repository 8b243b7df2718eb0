"""Gradient descent, and the weights that `active_vision.perceptron` applies."""

import numpy as np

BATCH = 512


def adam(parts, slopes, updates, rate=0.01, decay=0.0):
    """Improve arrays in place, given a function that gives their gradients on a new batch."""
    moments = [np.zeros((2, *part.shape), np.float32) for part in parts]
    for update in range(updates):
        for part, slope, (drift, power) in zip(parts, slopes(), moments, strict=True):
            drift += 0.1 * (slope + decay * part - drift)
            power += 0.01 * (slope**2 - power)
            part -= rate * (1 - update / updates) * drift / np.sqrt(power + 1e-4)


def fit(name, examples, random, units=32, updates=10000, decay=0.05):
    """A perceptron's weights, by the cross-entropy of (cues, targets) examples."""
    cues, targets = (np.concatenate(part, axis=-1) for part in zip(*examples, strict=True))
    mean, scale = cues.mean(axis=1), cues.std(axis=1) + 1e-3
    rows = np.ascontiguousarray((cues.T - mean) / scale)
    shapes = (len(cues), units), units, units, 1
    parts = hidden, bias, output, prior = [np.float32(random.normal(0, 0.2, s)) for s in shapes]

    def slopes():
        batch = random.integers(len(rows), size=BATCH)
        active = np.maximum(rows[batch] @ hidden + bias, 0)
        error = np.float32(0.5 + 0.5 * np.tanh((active @ output + prior) / 2) - targets[batch])
        back = np.outer(error, output) * (active > 0)
        return rows[batch].T @ back, back.sum(axis=0), error @ active, error.sum()

    adam(parts, slopes, updates, decay=decay)
    return {
        f"{name}_hidden": hidden.T / scale,
        f"{name}_bias": (bias - mean / scale @ hidden)[:, None],
        f"{name}_output": output,
        f"{name}_prior": prior,
    }
