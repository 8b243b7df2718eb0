"""Tracks against single frames on the films, and positions on `apc`."""

import json
import statistics
from collections.abc import Sequence

import cv2
import numpy as np

from active_vision import Recognizer
from active_vision.geometry import Box
from active_vision.world import DepthImage, Object, World
from active_vision.world.tracks import FAINTEST
from benchmarks.bench import Bench, Row, Tables, held_out, read
from benchmarks.films import FILMS, film
from benchmarks.sections.teaching import WATCHED

RATE = 30  # frames a second


def measure(bench: Bench) -> Tables:
    rows = [{"Film": name, **_tracked(bench, name)} for name in FILMS]
    means = {key: statistics.fmean(row[key] for row in rows) for key in list(rows[0])[1:]}
    return {"tracks": [*rows, {"Film": "**Mean**", **means}], "positions": [placed(bench)]}


def _tracked(bench: Bench, name: str) -> Row:
    frames, boxes = film(bench.data, name)
    taught, scored = round(WATCHED * len(frames)), range(len(frames) // 2, len(frames))
    with Recognizer(profile=held_out(FILMS[name])) as eye:
        for k in np.linspace(0, taught - 1, 6).astype(int):
            eye.learn(name, frames[k], boxes[k])
        found = {
            k: eye.find(frames[k], min_confidence=FAINTEST) for k in range(taught, len(frames))
        }
        row = {"Single frames, %": _recall_at([(found[k], boxes[k]) for k in scored])}
        for title, every in (("Each frame searched", 1), ("One in three", 3)):
            world, seen = World(eye), []
            for k in found:
                list(world.follow(frames[k], k / RATE))
                list(world.weigh(world.snapshot(), found[k]) if k % every == 0 else ())
                seen += [([each for each in world.objects if each.visible], boxes[k])] * (
                    k in scored
                )
            ids = {each.id for own, box in seen for each in own if each.box.overlap(box) >= 0.5}
            row |= {f"{title}, %": _recall_at(seen), f"{title}: new ids": len(ids) - 1}
    return row


def _recall_at(frames: Sequence[tuple[Sequence[Object], Box]], precision: float = 0.95) -> float:
    """The best that any threshold on the confidence gives."""
    marks = [
        (each.confidence, each.box.overlap(box) >= 0.5) for seen, box in frames for each in seen
    ]
    confidences, right = np.transpose(sorted(marks, key=lambda mark: -mark[0]))
    hits, last = np.cumsum(right), np.diff(confidences, append=-1) < 0
    precise = hits >= precision * np.arange(1, len(hits) + 1)
    return float(100 * hits[precise & last].max(initial=0) / len(frames))


def placed(bench: Bench) -> Row:
    """Against the median depth under the true mask."""
    camera, errors = json.loads((bench.data / "apc" / "camera.json").read_text()), []
    matrix = np.array([[camera["fx"], 0, camera["cx"]], [0, camera["fy"], camera["cy"]], [0, 0, 1]])
    values = {label: int(value) for value, label in camera["mask_values"].items()}
    for label, path, box in [*bench.split("apc").train, *bench.split("apc").test]:
        metres = cv2.imread(str(path.with_suffix(".depth.png")), cv2.IMREAD_UNCHANGED) / 1000
        mask = cv2.imread(str(path.with_suffix(".mask.png")), cv2.IMREAD_GRAYSCALE)
        own = metres[(mask == values[label]) & (metres > 0)]
        place = DepthImage(metres, matrix).place(read(path), Box(*box))
        errors.append(place and 1000 * abs(place.position[2] - np.median(own)))
    given = [error for error in errors if error is not None]
    return {
        "Boxes": len(errors),
        "With a position, %": 100 * len(given) / len(errors),
        "Median error in depth, mm": float(np.median(given)),
        "Worst, mm": float(max(given)),
    }
