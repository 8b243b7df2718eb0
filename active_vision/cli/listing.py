"""`active-vision list`"""

from __future__ import annotations

from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.report import Report, table


def run(arguments: Namespace) -> Report:
    with memory.open_existing(arguments) as eye:
        classes = sorted(eye.view_counts.items())
        note = negatives_note(len(eye.negative_views))
    return Report(
        [{"label": label, "views": views} for label, views in classes],
        (table(["label", "views"], classes) if classes else memory.NOTHING_TAUGHT) + note,
    )


def negatives_note(count: int) -> str:
    """A line for under a table of classes, which negative views are not."""
    return f"\nnegative views: {count}" if count else ""
