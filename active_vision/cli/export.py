"""`active-vision export`"""

from __future__ import annotations

import itertools
from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.listing import negatives_note
from active_vision.cli.report import Report, progress, table
from active_vision.datasets.exchange import write_views
from active_vision.memory import labels


def run(arguments: Namespace) -> Report:
    with memory.open_existing(arguments) as eye:
        counts = eye.view_counts
        negatives = [] if arguments.labels else list(eye.negative_views.values())
        if not (counts or negatives):
            raise ValueError(memory.NOTHING_TAUGHT)
        names = sorted({labels.known(label, counts) for label in arguments.labels or counts})
        views = (view for name in progress(names, "Exporting") for view in eye.views(name).values())
        write_views(itertools.chain(views, negatives), arguments.folder)
    return Report(
        [{"label": name, "views": counts[name]} for name in names],
        table(["exported", "views"], [(name, counts[name]) for name in names])
        + negatives_note(len(negatives)),
    )
