"""The full ladder, against the networks that it uses."""

from benchmarks.bench import Bench, Tables, read, score
from benchmarks.peers.networks import DINO, MOBILENET, file

SPLITS = ("caltech101-15", "orl-1")
CHOICES = {"Ours with MobileNet": [MOBILENET], "Ours with both": [MOBILENET, DINO]}
SAMPLE = 202  # test pictures of each split


def accuracy(bench: Bench) -> Tables:
    rows = []
    for name in SPLITS:
        split = bench.split(name, SAMPLE)
        row = {"Test pictures": len(split.test)}
        for choice, networks in CHOICES.items():
            with bench.eye(name, models=list(map(file, networks))) as eye:
                row[f"{choice}, %"] = score(eye, split.test, (read(s.path) for s in split.test))
        rows.append({"Split": name, **row})
    return {"networks": rows}
