"""`active-vision find`"""

from __future__ import annotations

import functools
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image

from active_vision import drawing
from active_vision.cli import memory
from active_vision.cli.destinations import destinations
from active_vision.cli.report import Report, playing, progress, table
from active_vision.datasets.detections import enlarged
from active_vision.datasets.pictures import read_region
from active_vision.datasets.videos import Video, is_video, recording
from active_vision.images import Array
from active_vision.results import Findings

Search = Callable[[Array], Findings]


def run(arguments: Namespace) -> Iterator[Report]:
    """A report for each picture and frame. A file that fails does not stop the others."""
    with memory.open_existing(arguments) as eye:
        if not eye.labels:
            raise ValueError(memory.NOTHING_TAUGHT)
        search = functools.partial(
            eye.find,
            time_budget=arguments.time_budget,
            labels=arguments.labels,
            min_confidence=arguments.min_confidence,
        )
        plan = destinations(arguments.paths, arguments.output)
        if (arguments.start or arguments.end) and not any(map(is_video, plan)):
            raise ValueError("--start and --end go with a video")
        for path, output in progress(plan.items(), "Finding"):
            if len(plan) > 1:
                yield Report(None, f"\n{path}:")
            try:
                if is_video(path):
                    yield from _video(search, path, output, arguments)
                else:
                    yield _picture(search, path, output)
            except OSError as error:
                yield Report(None, "", [str(error)])


def _picture(search: Search, path: Path, output: Path) -> Report:
    image, _, reduction = read_region(path, None)
    found = search(image)
    try:
        Image.fromarray(drawing.detections(image, found)[..., ::-1]).save(output)
    except (OSError, ValueError, KeyError) as error:
        raise OSError(f"cannot write {output}: {error}") from None
    found[:] = enlarged(found, reduction)
    rows = [(hit.label, f"{hit.confidence:.2f}", *hit.box) for hit in found]
    listing = table(["label", "confidence", "x", "y", "width", "height"], rows) if rows else ""
    data = {"path": str(path), **_record(found), "picture": str(output)}
    return Report(
        data, _text(listing, "" if found.complete else "the whole picture was searched", output)
    )


def _video(search: Search, path: Path, output: Path, arguments: Namespace) -> Iterator[Report]:
    video = Video(path, arguments.start, arguments.end)
    search(video.first.image)  # a mistaken option fails here, before the output is replaced
    sightings: Counter[str] = Counter()
    frames = hurried = 0
    with recording(output, video) as write:
        for number, time, image in playing(video, path.name):
            found = search(image)
            write(drawing.detections(image, found))
            sightings.update({hit.label for hit in found})
            frames, hurried = frames + 1, hurried + (not found.complete)
            place = {"path": str(path), "frame": number, "time": time}
            yield Report({**place, **_record(found), "video": str(output)}, "")
    rows = [(label, f"{count} of {frames}") for label, count in sightings.most_common()]
    listing = table(["label", "frames"], rows) if rows else ""
    unfinished = f"the search ended in {hurried} of {frames} frames" if hurried else ""
    yield Report(None, _text(listing, unfinished, output))


def _record(found: Findings) -> dict[str, object]:
    return {
        "detections": [{**hit._asdict(), "box": hit.box._asdict()} for hit in found],
        "complete": found.complete,
        "elapsed": found.elapsed,
    }


def _text(listing: str, unfinished: str, output: Path) -> str:
    late = unfinished and f"Time ran out before {unfinished}: raise --time-budget."
    outcome = f"{listing}\n{late}".strip() or "No taught object was found."
    return f"{outcome}\nWrote {output}"
