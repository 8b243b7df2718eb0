"""`active-vision repair`"""

from __future__ import annotations

from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.copying import repair
from active_vision.cli.report import Report


def run(arguments: Namespace) -> Report:
    original, views, lost = repair(memory.existing_file(arguments))
    return Report(
        {"original": str(original), "views": views, "lost": lost},
        f"Kept {views} views, and lost {len(lost)}. The file as it was is {original}",
    )
