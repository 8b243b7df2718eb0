"""`active-vision list`"""

from __future__ import annotations

import logging
from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.report import Report, table
from active_vision.memory import labels


def run(arguments: Namespace) -> Report:
    with memory.open_store(arguments) as store:
        sound = {label: set(store.views(label)) for label in store.labels()}
        damaged = {
            each: [k for k, *_ in store.keys(each) if k not in sound[each]] for each in sound
        }
    if report := labels.damage_report({label: each for label, each in damaged.items() if each}):
        logging.getLogger(__name__).warning(report)
    note = negatives_note(len(sound.pop(labels.NOTHING, ())))
    classes = sorted((label, len(views)) for label, views in sound.items() if views)
    return Report(
        [{"label": label, "views": views} for label, views in classes],
        (table(["label", "views"], classes) if classes else memory.NOTHING_TAUGHT) + note,
    )


def negatives_note(count: int) -> str:
    """A line for under a table of classes, which negative views are not."""
    return f"\nnegative views: {count}" if count else ""
