"""`active-vision evaluate`"""

from __future__ import annotations

import logging
import statistics
from argparse import Namespace
from pathlib import Path

from active_vision import Recognizer
from active_vision.cli import charts, memory, mistakes, outputs
from active_vision.cli.report import Report, progress, table
from active_vision.datasets.detections import (
    Tally,
    by_picture,
    enlarged,
    recall_and_precision,
    tally,
)
from active_vision.datasets.evaluation import (
    Answer,
    accuracy,
    accuracy_by_class,
    accuracy_by_stage,
    ask,
    confusions,
    teach,
)
from active_vision.datasets.folders import divided, read_folder
from active_vision.datasets.pictures import read_region
from active_vision.datasets.samples import Sample, Split
from active_vision.datasets.splits import read_split

HARDEST_SHOWN = 5

log = logging.getLogger(__name__)


def run(arguments: Namespace) -> Report:
    outputs.check(arguments.curve, arguments.confusion, arguments.mistakes)
    train, listed = _split(arguments)
    test = [sample for sample in listed if sample.label]
    if not test:
        raise ValueError(f"{arguments.path} has no labelled test rows")
    eye = memory.open_existing(arguments) if arguments.memory else memory.in_ram(arguments)
    with eye:
        eye.check_room(sample.label for sample in train)
        boxed = eye.can_find and all(sample.box for sample in test)
        if len(test) < len(listed) and not boxed:
            log.warning("left out %d test rows that have no label", len(listed) - len(test))
        teach(eye, progress(train, "Learning"))
        if untaught := sorted({sample.label for sample in test} - set(eye.labels)):
            raise ValueError(f"{len(untaught)} tested classes are not taught, as {untaught[0]!r}")
        answers = [
            ask(eye, sample, arguments.time_budget, max_stages=arguments.max_stages)
            for sample in progress(test, "Testing")
        ]
        pictures = progress(list(by_picture(listed).items()), "Finding") if boxed else []
        tallies = [_searched(eye, *picture, arguments) for picture in pictures]
        taught = sum(eye.view_counts.values())
    data, text = _summary(answers, taught=taught)
    curve, counts = accuracy_by_stage(answers), confusions(answers)
    data["by_stage"] = [point._asdict() for point in curve]
    data["confusions"] = [
        {"label": label, "guess": guess, "count": count}
        for (label, guess), count in counts.most_common()
        if guess != label
    ]
    drawn = {
        "curve": charts.accuracy_against_time(curve),
        "confusion": charts.confusion_matrix(counts),
    }
    if tallies:
        data["finding"], text = _finding(tallies, text)
        drawn["mistakes"] = mistakes.sheet(tallies)
    files = {name: getattr(arguments, name) for name in drawn}
    try:
        for name, figure in drawn.items():
            outputs.save(figure, files[name])
    except OSError as error:  # the figures are still worth having
        return Report(data, text, [str(error)])
    data.update({name: str(file) for name, file in files.items()})
    return Report(data, f"{text}\n\nWrote {' and '.join(map(str, files.values()))}")


def _searched(eye: Recognizer, path: Path, truth: list[Sample], arguments: Namespace) -> Tally:
    image, _, reduction = read_region(path, None)
    found = eye.find(image, arguments.time_budget, min_confidence=arguments.min_confidence)
    return tally(path, enlarged(found, reduction), truth)


def _finding(tallies: list[Tally], before: str) -> tuple[dict[str, object], str]:
    recall, precision = recall_and_precision(tallies)
    wrong = {
        kind: [
            {"path": str(each.path), "label": error.label, "box": error.box._asdict()}
            for each in tallies
            for error in getattr(each, kind)
        ]
        for kind in ("misses", "false_alarms")
    }
    text = (
        f"{before}\n\nFinding: {recall:.1%} recall and {precision:.1%} precision in {len(tallies)} "
        f"pictures, with {len(wrong['misses'])} missed and {len(wrong['false_alarms'])} false"
    )
    return {"recall": recall, "precision": precision, **wrong}, text


def _split(arguments: Namespace) -> Split:
    path, is_folder = arguments.path, arguments.path.is_dir()
    if arguments.views and (arguments.memory or not is_folder):
        raise ValueError("--views divides a folder: it goes with neither a split file nor --memory")
    if arguments.memory:
        return Split([], read_folder(path) if is_folder else read_split(path).test)
    return divided(read_folder(path), arguments.views) if is_folder else read_split(path)


def _summary(answers: list[Answer], *, taught: int) -> tuple[dict[str, object], str]:
    mean, by_class = accuracy(answers), accuracy_by_class(answers)
    time = statistics.median(answer.result.elapsed for answer in answers)
    text = (
        f"{mean:.1%} mean per-class accuracy: {len(by_class)} classes, {taught} views taught, "
        f"{len(answers)} tested, median {time * 1e3:.1f} ms a picture"
    )
    imperfect = sorted((share, label) for label, share in by_class.items() if share < 1)
    if imperfect:
        rows = [(label, f"{share:.1%}") for share, label in imperfect[:HARDEST_SHOWN]]
        text += "\n\n" + table(["hardest classes", "accuracy"], rows)
    data = {"accuracy": mean, "taught": taught, "tested": len(answers), "median_time": time}
    return {**data, "by_class": by_class}, text
