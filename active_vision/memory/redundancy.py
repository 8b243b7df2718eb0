"""Which views give way when a class is full."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from active_vision.cortex import outline
from active_vision.cortex.colours import Colours
from active_vision.cortex.region import Region
from active_vision.images import Array
from active_vision.memory.index import gaps
from active_vision.memory.view import View

MOST_VIEWS = 64  # of a class


def redundant(views: Iterable[tuple[int, View]]) -> Iterator[int]:
    """Of numbered views, oldest first, those past the limit: each time the older of the two most
    alike."""
    kept: dict[int, Array] = {}
    for number, view in views:
        kept[number] = likeness(view.decoded()[view.box.slices])
        if len(kept) > MOST_VIEWS:
            surplus = list(kept)[int(gaps(np.array(list(kept.values()))).round(5).argmin())]
            del kept[surplus]
            yield surplus


def likeness(picture: Array) -> Array:
    """One signature of outline and colour, whatever the profile. `index.gaps` compares them."""
    region = Region(picture)
    both = np.concatenate([outline.signature(region)[0], Colours.of(region).signature])
    return np.asarray(both / np.sqrt(2))
