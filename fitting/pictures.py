"""The pictures that constants are fitted on."""

import csv
import functools
from pathlib import Path

import cv2

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@functools.cache
def train(split):
    """The (label, path) of each train row."""
    with (DATA / f"{split}.tsv").open(newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(row["label"], row["path"]) for row in rows if row["role"] == "train"]


PHOTOGRAPHS = [path for _, path in train("caltech101-15") + train("grocery-5")]


def held_back(split, taught):
    """The train rows of one split that are not among those of another."""
    seen = set(train(taught))
    return [row for row in train(split) if row not in seen]


@functools.cache
def read(path):
    return cv2.imread(str(DATA / path))
