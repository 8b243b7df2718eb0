"""`active-vision import`"""

from __future__ import annotations

from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.learn import summary
from active_vision.cli.listing import negatives_note
from active_vision.cli.report import Report, progress
from active_vision.datasets.exchange import read_views


def run(arguments: Namespace) -> Report:
    views = list(read_views(arguments.folder))
    with memory.open_or_create(arguments) as eye:
        lessons = eye.merge(progress(views, "Importing"))
    if not lessons:
        return Report([], "the memory has all of these views already")
    taught = [lesson for lesson in lessons if lesson.label]
    report = summary(taught) if taught else Report([], "no class has new views")
    return report._replace(text=report.text + negatives_note(len(lessons) - len(taught)))
