"""`active-vision learn`, given a video."""

from __future__ import annotations

import functools
import logging
from argparse import Namespace

from active_vision.cli import memory
from active_vision.cli.report import playing
from active_vision.datasets.videos import Video
from active_vision.geometry import Box
from active_vision.memory import labels
from active_vision.results import Lesson
from active_vision.teaching.keyframes import KeyframeSelector

log = logging.getLogger(__name__)


def watch(arguments: Namespace) -> tuple[list[Lesson], float | None]:
    """Follow the object from its first box, and learn its views as one change.

    Also returns the time at which it was lost, if it was.
    """
    path, *others = arguments.paths
    if others:
        raise ValueError("teach a video on its own, with the --box of its first frame")
    if arguments.label is None or not arguments.box:
        raise ValueError(
            f"say what {path} shows with --label NAME, and where that is in the first frame "
            "with --box X Y WIDTH HEIGHT"
        )
    label, video = labels.checked(arguments.label), Video(path, arguments.start, arguments.end)
    box, lost_at = Box.checked(arguments.box, video.first.image.shape), None
    with memory.open_or_create(arguments) as eye:
        eye.check_room([label])
        frames = playing(video, "Watching")
        selector = KeyframeSelector(next(frames).image, box, functools.partial(eye.prepare, label))
        for frame in frames:
            selector.see(frame.image)
            if selector.lost:
                lost_at = frame.time
                log.warning(
                    "lost sight of %r by %.2f s, and kept only the views before that: "
                    "teach the rest with a later --start and its --box",
                    label,
                    lost_at,
                )
                break
        return eye.learn_prepared(selector.examples), lost_at
