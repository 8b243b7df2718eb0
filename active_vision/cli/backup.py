"""`active-vision backup`"""

from __future__ import annotations

from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.copying import backup
from active_vision.cli.report import Report


def run(arguments: Namespace) -> Report:
    if not arguments.file.parent.is_dir():
        raise OSError(f"cannot write {arguments.file}: there is no folder {arguments.file.parent}")
    file, views, lost = backup(memory.existing_file(arguments), arguments.file)
    return Report(
        {"backup": str(file), "views": views, "lost": lost},
        f"Copied {views} views to {file}",
        [f"left out {len(lost)} damaged views"] if lost else [],
    )
