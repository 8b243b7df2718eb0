"""`active-vision find`"""

from __future__ import annotations

from argparse import Namespace

from PIL import Image

from active_vision import drawing
from active_vision.cli import memory
from active_vision.cli.report import Report, table
from active_vision.datasets.pictures import read_region


def run(arguments: Namespace) -> Report:
    picture, output = arguments.picture, arguments.output
    image, _, reduction = read_region(picture, None)
    if output.exists() and output.samefile(picture):
        raise ValueError(f"{output} is the picture itself: give another --output")
    with memory.open_existing(arguments) as eye:
        if not eye.labels:
            raise ValueError(memory.NOTHING_TAUGHT)
        least, labels = arguments.min_confidence, arguments.labels
        found = eye.find(image, arguments.time_budget, labels=labels, min_confidence=least)
    try:
        Image.fromarray(drawing.detections(image, found)[..., ::-1]).save(output)
    except (OSError, ValueError, KeyError) as error:
        raise OSError(f"cannot write {output}: {error}") from None

    found[:] = [hit._replace(box=hit.box.scaled(reduction)) for hit in found]  # the file's pixels
    rows = [(hit.label, f"{hit.confidence:.2f}", *hit.box) for hit in found]
    lines = [table(["label", "confidence", "x", "y", "width", "height"], rows)] if rows else []
    if not found.complete:
        lines.append("Time ran out before the whole picture was searched.")
    data = {
        "path": str(picture),
        "detections": [{**hit._asdict(), "box": hit.box._asdict()} for hit in found],
        "complete": found.complete,
        "elapsed": found.elapsed,
        "picture": str(output),
    }
    return Report(data, "\n".join([*(lines or ["No taught object was found."]), f"Wrote {output}"]))
