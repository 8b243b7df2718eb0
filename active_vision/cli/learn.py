"""`active-vision learn`"""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from pathlib import Path

from active_vision.cli import memory
from active_vision.cli.report import Report, progress, table
from active_vision.cli.watching import watch
from active_vision.datasets.evaluation import teach
from active_vision.datasets.folders import SUFFIXES, pictures_at, read_folder
from active_vision.datasets.samples import Sample
from active_vision.datasets.splits import read_split
from active_vision.datasets.videos import is_video
from active_vision.geometry import Box
from active_vision.memory import labels
from active_vision.results import Lesson


def run(arguments: Namespace) -> Report:
    if any(map(is_video, arguments.paths)):
        lessons, lost_at = watch(arguments)
        return summary(lessons, lost_at=lost_at)
    if arguments.start or arguments.end:
        raise ValueError("--start and --end go with a video")
    samples = [sample for path in arguments.paths for sample in _samples(path, arguments.label)]
    if not samples:
        raise ValueError("there is nothing to learn: the split has no train rows")
    if arguments.box:
        samples = [sample._replace(box=Box(*arguments.box)) for sample in samples]
    with memory.open_or_create(arguments) as eye:
        eye.check_room(sample.label for sample in samples)
        return summary(teach(eye, progress(samples, "Learning")))


def summary(lessons: list[Lesson], **details: object) -> Report:
    """A row for each class. A full class says how many of its most redundant views gave way."""
    added = Counter(lesson.label for lesson in lessons)
    last = {lesson.label: lesson for lesson in lessons}
    rows = [
        {"label": name, "added": added[name], "views": last[name].views} for name in sorted(added)
    ]
    if any(lesson.dropped for lesson in lessons):
        rows = [row | {"dropped as redundant": last[str(row["label"])].dropped} for row in rows]
    text = table(list(rows[0]), (list(row.values()) for row in rows))
    return Report([row | details for row in rows], text)


def _samples(path: Path, label: str | None) -> list[Sample]:
    if label is not None:
        return [Sample(labels.checked(label), picture) for picture in pictures_at(path)]
    if not path.exists():
        raise OSError(f"there is no {path}; if that is the object's name, put --label before it")
    if SUFFIXES.fullmatch(path.suffix):
        raise ValueError(f"say what {path} shows, with --label NAME")
    return read_folder(path) if path.is_dir() else read_split(path).train
