"""A rehearsal at start-up, so that no deadline pays for loading code or building filters."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable

import numpy as np

from active_vision import images
from active_vision.attention.figure import locate
from active_vision.clock import Clock, Costs
from active_vision.cortex.features import V1
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.classes import Classes, ClassModel
from active_vision.memory.view import Example, View
from active_vision.networks.maps import Maps
from active_vision.pipeline import Run
from active_vision.profiles import Profile
from active_vision.teaching.description import MapsDescriber


def warm_up(profile: Profile, costs: Costs, maps: Maps | None = None) -> None:
    """Teach, classify and find a patch of noise in a frame of the commonest size."""
    frame, box = _noise(), Box(0, 0, 160, 160)
    view = View.cut("noise", frame[box.slices], box)
    tables = profile.describe(view) | (MapsDescriber(maps).describe(view) if maps else {})
    known = Classes([ClassModel(view.label, (0,), [tables])]), np.arange(1)
    in_doubt = dataclasses.replace(profile, judge=lambda *seen: 0.3 + 0 * profile.judge(*seen))
    for rehearsed in ({}, costs):  # the second run shows what the steps really take
        for plan, query in (
            (profile.classify, in_doubt.query(images.grey(frame), box, *known)),
            (profile.classify, in_doubt.query(frame, box.scaled(1.8), *known)),
            (profile.find, profile.query(frame, Box.whole(frame.shape), *known, anywhere=True)),
        ):
            query.sources = (V1, maps) if maps else (V1,)
            list(Run(query, plan, Clock(None, rehearsed)).steps())


def warm_up_teaching(prepare: Callable[[str, Array, Box], Example]) -> None:
    """The same for teaching in clutter, where others' deadlines would wait for the loading."""
    frame = _noise()
    prepare("noise", frame, Box(200, 150, 200, 200))
    with contextlib.suppress(ValueError):  # nothing stands out
        locate(frame)


def _noise() -> Array:
    cells = np.random.default_rng(0).integers(0, 256, (54, 72, 3), np.uint8)
    return images.resized(cells, 640, 480)
