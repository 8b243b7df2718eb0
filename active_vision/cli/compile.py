"""`active-vision compile`"""

from __future__ import annotations

from argparse import Namespace

from active_vision import Recognizer
from active_vision.cli.report import Report
from active_vision.warming import warm_up_teaching


def run(_: Namespace) -> Report:
    with Recognizer() as eye:
        warm_up_teaching(eye.prepare)
    return Report({"compiled": True}, "the inner loops are compiled")
