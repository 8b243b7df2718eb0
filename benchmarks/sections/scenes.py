"""Finding and naming objects in clutter."""

from collections.abc import Sequence

import cv2
import numpy as np

from active_vision import Recognizer, images
from active_vision.datasets.samples import Sample
from active_vision.images import Array
from benchmarks.bench import Bench, Row, Tables, examples, held_out, percent, read
from benchmarks.peers.sift import Sift
from benchmarks.sections import real
from benchmarks.sections.teaching import learn_unboxed
from benchmarks.timing import Run, race


def measure(bench: Bench) -> Tables:
    train = bench.split("scenes").train
    by_path = real.frames(bench, "scenes")
    frames, truths = list(map(read, by_path)), list(by_path.values())
    rooms = _teaching_backgrounds(train, bench.backgrounds())
    with (
        bench.eye("scenes") as eye,
        bench.eye("scenes", models=real.CHOICES["Network"]) as learned,
        Recognizer(profile=held_out("scenes")) as alone,
        Recognizer(profile=held_out("scenes")) as live,
    ):
        learn_unboxed(alone, examples(train))
        for view in examples(train):
            learn_unboxed(
                live, [view], min(rooms, key=lambda room, v=view: cv2.norm(v[1], room, cv2.NORM_L1))
            )
        eyes = {"V1": eye, "Network": learned, "V1, taught without boxes": alone}
        eyes["The same, having seen the empty room"] = live
        finders = {name: each.find for name, each in eyes.items()}
        runs = race(finders | {"SIFT + RANSAC": Sift(train).find}, frames)
        return {
            "find": [{"Finder": name, **_found(run, by_path)} for name, run in runs.items()],
            "anywhere": [
                {"Memory": name, **_named(each, frames, truths, rooms)}
                for name, each in eyes.items()
            ],
        }


def _found(run: Run, truths: dict) -> Row:
    recall, precision = real.scored(truths, run.answers)
    return {"Recall, %": recall, "Precision, %": precision, "Time a frame, ms": run.mean}


def _named(
    eye: Recognizer, frames: list[Array], truths: list[list[Sample]], rooms: list[Array]
) -> Row:
    def name(image: Array) -> str | None:
        return eye.classify(image, anywhere=True).label

    pairs = list(zip(frames, truths, strict=True))
    silent = sum(not name(room) and not eye.find(room) for room in rooms)
    return {
        "Views learned": sum(eye.view_counts.values()),
        "One object: right, %": percent(name(f) == t[0].label for f, t in pairs if len(t) == 1),
        "No object: no label, %": percent(not name(frame) for frame, truth in pairs if not truth),
        "Teaching backgrounds: no label": f"{silent} of {len(rooms)}",
    }


def _teaching_backgrounds(train: Sequence[Sample], backgrounds: list[Array]) -> list[Array]:
    """The backgrounds that the teaching pictures were pasted on, at their size."""
    views = [image for _, image, _ in examples(train)]
    rooms = [images.resized(each, *views[0].shape[1::-1]) for each in backgrounds]
    used = {np.argmin([cv2.norm(view, room, cv2.NORM_L1) for room in rooms]) for view in views}
    return [rooms[number] for number in sorted(used)]
