"""Our time against another's, on the same pictures in the same run."""

import contextlib
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from active_vision import Recognizer, cortex
from benchmarks.bench import Bench, Example, Row, Tables, pictures
from benchmarks.peers import sift
from benchmarks.peers.histogram import Histogram
from benchmarks.peers.networks import MOBILENET, Nearest
from benchmarks.timing import in_fresh_process, race

COIL, CALTECH = "coil100-6", "caltech101-15"


def tenfold(examples: Iterable[Example]) -> Iterator[Example]:
    """Each class and nine copies of it, turned or mirrored and with their hue shifted."""
    for label, image, _ in examples:
        yield label, image, None
        for copy in range(1, 10):
            turned = np.rot90(image[:, ::-1] if copy // 4 == 1 else image, copy)
            hsv = cv2.cvtColor(np.ascontiguousarray(turned), cv2.COLOR_BGR2HSV_FULL)
            hsv[..., 0] += np.uint8(25 * copy)
            yield f"{label} copy {copy}", cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR_FULL), None


@contextlib.contextmanager
def scratch(memory: Path) -> Iterator[Recognizer]:
    """A copy of a memory, to teach. It lies on the same disk."""
    with (
        tempfile.TemporaryDirectory(dir=memory.parent) as folder,
        Recognizer(shutil.copy(memory, folder)) as eye,
    ):
        yield eye


def measure(bench: Bench) -> Tables:
    rows = [_extraction(bench), *_first_name(bench), *_full_answers(bench)]
    return {"speed": rows, "memory": [_memory(bench)]}


def _versus(
    work: str, ours: Callable[..., Any], against: str, other: Callable[..., Any], shown: Sequence
) -> Row:
    mine, theirs = (run.mean for run in race({"ours": ours, "other": other}, shown).values())
    ratio = f"{theirs / mine:.1f}× faster" if mine <= theirs else f"{mine / theirs:.1f}× slower"
    return {"Work": work, "Ours, ms": mine, "Against": against, "Its ms": theirs, "Ratio": ratio}


def _extraction(bench: Bench) -> Row:
    photos = pictures(bench.split("lmo", 30).test)
    return _versus(
        "Local features of a 640×480 frame",
        cortex.extract_features,
        "`cv2.SIFT`",
        lambda image: sift.SIFT.detectAndCompute(image, None),
        photos,
    )


def _first_name(bench: Bench) -> list[Row]:
    """Until `refine` first gives a label, or ends without one."""
    split = bench.split(COIL)
    shown = pictures(bench.split(COIL, 300).test)
    with bench.eye(COIL) as eye:

        def ours(image: np.ndarray) -> str | None:
            return next((answer.label for answer in eye.refine(image) if answer.label), None)

        peers = {MOBILENET: Nearest(MOBILENET, split), "A colour histogram": Histogram(split.train)}
        return [_versus(f"First name on {COIL}", ours, *peer, shown) for peer in peers.items()]


def _full_answers(bench: Bench) -> list[Row]:
    train, test = bench.split(CALTECH, 101)
    shown, work = pictures(test), f"Full answer on {CALTECH}"
    with bench.eye(CALTECH) as eye:
        return [_versus(work, eye.classify, "SIFT + FLANN", sift.Sift(train), shown)]


def _memory(bench: Bench) -> Row:
    file, picture = bench.memory(CALTECH), bench.split(CALTECH).test[0].path
    runs = [in_fresh_process("startup", file, picture, "classify", "inf") for _ in range(3)]
    return {
        "Memory": CALTECH,
        "File, MB": file.stat().st_size / 1e6,
        "Peak RAM of the process, MB": statistics.median(run["peak_mb"] for run in runs),
        "Opening, s": statistics.median(run["open_s"] for run in runs),
        "With the import, s": statistics.median(run["open_s"] + run["import_s"] for run in runs),
    }
