"""The full ladder, against the networks that it uses."""

import statistics

from active_vision.networks.network import Network
from benchmarks.bench import Bench, Tables, percent, pictures, read, score
from benchmarks.peers.networks import DINO, MOBILENET, NETWORKS, file
from benchmarks.timing import race

SPLITS = ("coil20-4", "caltech101-15", "grocery-5", "orl-1")
CHOICES = {"Ours with MobileNet": [MOBILENET], "Ours with both": [MOBILENET, DINO]}
SAMPLE, TIMED = 405, 30  # test pictures of each split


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


def times(bench: Bench) -> Tables:
    rows = []
    for name in SPLITS:
        with bench.eye(name, models=list(map(file, NETWORKS))) as eye:
            contestants = {"ours": eye.classify, DINO: Network(file(DINO)).embed}
            ours, dino = race(contestants, pictures(bench.split(name, TIMED).test)).values()
        asked = percent(sum(not stage.scale for stage in r.stages) == 2 for r in ours.answers)
        rows.append((name, asked, ours.mean, dino.mean))
    rows.append(("Mean", *map(statistics.fmean, list(zip(*rows, strict=True))[1:])))
    columns = "Split", "DINOv2 was asked, %", "Ours, ms", f"{DINO}, ms", "Times faster"
    return {"fused": [dict(zip(columns, (*row, row[3] / row[2]), strict=True)) for row in rows]}
