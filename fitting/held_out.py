"""Constants ship fitted on every set. For the benchmarks they are fitted again without each."""

from pathlib import Path

import numpy as np

from active_vision import constants

FOLDER = Path(__file__).parents[1] / "benchmarks" / "held_out"


def source(name):
    """Sets that share objects are left out together. COIL-20's are mostly in COIL-100."""
    return name.split("-")[0].rstrip("0123456789")


def ship(name, fit, pool, collected):
    """`collected` has examples under keys that begin with their set. `fit` takes a list of them."""
    parts = [(source(key[0]), part) for each in collected for key, part in each.items()]
    sources = sorted({each for each, _ in parts})
    lists = ([part for each, part in parts if each != left_out] for left_out in (None, *sources))
    whole, *others = pool.imap(fit, lists)
    np.savez_compressed(constants.FOLDER / f"{name}.npz", **whole)
    pairs = zip(sources, others, strict=True)
    arrays = {f"{each}/{key}": value for each, fitted in pairs for key, value in fitted.items()}
    np.savez_compressed(FOLDER / f"{name}.npz", **arrays)
