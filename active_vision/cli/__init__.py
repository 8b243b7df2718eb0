"""The `active-vision` command. Each sub-command is a module here, imported only when it runs."""

from __future__ import annotations

import importlib
import json
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from tqdm import tqdm

from active_vision.cli.arguments import parser
from active_vision.cli.remedies import with_remedy
from active_vision.cli.report import Report

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"], "1"
)
QUIET_CODECS = {"OPENCV_LOG_LEVEL": "SILENT", "OPENCV_FFMPEG_LOGLEVEL": "-8"}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, print its reports, and return the exit status."""
    arguments = parser().parse_args(argv)
    os.environ.update(ONE_THREAD | QUIET_CODECS)  # before NumPy and OpenCV are imported
    logging.basicConfig(format="active-vision: %(message)s")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        outcome = importlib.import_module(f"{__name__}.{arguments.module}").run(arguments)
        reports, indent = ([outcome], 2) if isinstance(outcome, Report) else (outcome, None)
        return max(_show(report, arguments, indent) for report in reports)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (OSError, RuntimeError, ValueError) as error:
        return _show(Report(None, "", [str(error)]), arguments)
    except KeyboardInterrupt:
        return 130


def _show(report: Report, arguments: Namespace, indent: int | None = None) -> int:
    """Print a report clear of any progress bar, and return its exit status."""
    with tqdm.external_write_mode():
        if arguments.json and report.data is not None:
            print(json.dumps(report.data, indent=indent), flush=True)
        elif not arguments.json and report.text:
            print(report.text, flush=True)
        for failure in report.failures:
            print(f"active-vision: {with_remedy(failure, arguments)}", file=sys.stderr)
    return 1 if report.failures else 0
