"""`active-vision forget`"""

from __future__ import annotations

from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.report import Report, table
from active_vision.memory import labels


def run(arguments: Namespace) -> Report:
    names = sorted({labels.checked(label) for label in arguments.labels})
    with memory.open_store(arguments, write=True) as store:
        taught = set(store.labels()) - {labels.NOTHING}
        views = {name: len(store.keys(labels.known(name, taught))) for name in names}
        for number, *_ in [key for name in names for key in store.keys(name)]:
            store.remove(number)
    return Report(
        [{"label": name, "views": views[name]} for name in names],
        table(["forgotten", "views"], [(name, views[name]) for name in names]),
    )
