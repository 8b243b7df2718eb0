"""Accuracy on the seven splits. The report joins tables of one name on their first column."""

from active_vision.datasets.samples import Split
from benchmarks.bench import Bench, Tables, accuracy, pictures, progress, read, score
from benchmarks.caching import cached
from benchmarks.peers.dense import Dense
from benchmarks.peers.histogram import Histogram
from benchmarks.peers.networks import NETWORKS, Nearest
from benchmarks.peers.sift import Sift

SPLITS = (
    "coil100-6",
    "coil100-4",
    "coil20-4",
    "caltech101-15",
    "caltech101-30",
    "grocery-5",
    "orl-1",
)
PUBLISHED = {"coil100-6": 93.5, "caltech101-15": 50.2, "caltech101-30": 58.9}
PAPER_SAMPLE, DENSE_SAMPLE = 505, 101  # test pictures
DENSE_SPLITS = ("coil100-6", "caltech101-30")


def ours(bench: Bench) -> Tables:
    rows = [{"Split": name, "Ours, %": _ours(bench, name)} for name in SPLITS]
    return {"accuracy": rows}


def peers(bench: Bench) -> Tables:
    rows = []
    for name in SPLITS:
        split = bench.split(name)
        networks = {f"{network}, %": Nearest(network, split).accuracy for network in NETWORKS}
        plain = {
            "Colour histogram, %": _peer(Histogram, split),
            "SIFT + FLANN, %": _peer(Sift, split),
        }
        rows.append({"Split": name, **plain, **networks})
    return {"accuracy": rows}


def paper(bench: Bench) -> Tables:
    rows = [
        {
            "Split": name,
            "Test pictures": len(bench.split(name, PAPER_SAMPLE).test),
            "Published, %": PUBLISHED.get(name),
            '`profile="paper"`, %': _ours(bench, name, PAPER_SAMPLE, "paper"),
        }
        for name in SPLITS
    ]
    return {"paper": rows}


def dense(bench: Bench) -> Tables:
    rows = [
        {
            "Split": name,
            "Test pictures": len(bench.split(name, DENSE_SAMPLE).test),
            "Dense-grid NBNN, %": _peer(Dense, bench.split(name, DENSE_SAMPLE)),
        }
        for name in DENSE_SPLITS
    ]
    return {"dense": rows}


def _ours(bench: Bench, name: str, most: int | None = None, profile: str = "default") -> float:
    test = bench.split(name, most).test
    with bench.eye(name, profile) as eye:
        return score(eye, test, (read(sample.path) for sample in test))


def _peer(kind: type[Sift | Dense | Histogram], split: Split) -> float:
    def measure() -> float:
        shown = progress(pictures(split.test), kind.__name__)
        return accuracy(split.test, map(kind(split.train), shown))

    return cached((kind.__name__, split), measure)
