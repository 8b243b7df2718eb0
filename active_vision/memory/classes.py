"""The classes in RAM. Nothing here changes once it is made, so readers need no lock."""

from __future__ import annotations

import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from active_vision import images
from active_vision.cortex.colours import LIGHTS
from active_vision.cortex.features import SOURCES, V1
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory import inverted
from active_vision.memory.index import SignatureIndex, gaps, with_mean
from active_vision.memory.labels import NOTHING, known
from active_vision.memory.ranges import Ranges
from active_vision.memory.tree import KDTree
from active_vision.memory.view import Description

SIGNATURES = ("colour", "outline", "network")  # how the names of such tables begin
USUAL_SPREAD = 0.23  # of the colours of a particular object: the prior, which counts as one view
MOST_INDEXED = 8000  # rows of a class; past that its views overlap, and a sample serves


class ViewModel(NamedTuple):
    """What verification needs of one view. Places are in its unit frame."""

    template: Array
    hull: Array  # (n, 2): the object's outline
    region: Array  # (2, 2): the top-left corner and the sides of what was taught
    cover: Array  # uint8: how much of each part of that region is the object

    def box(self, warp: Array) -> Box:
        """Around the object, in the image that `warp` (2, 3) takes the unit frame to."""
        return Box(*cv2.boundingRect(cv2.transform(self.hull[None], warp).astype(np.float32)))

    def filling(self, box: Box) -> Array:
        """The warp that stretches what was taught over a box."""
        corner, sides = self.region
        stretch = box[2:] / sides
        return np.column_stack([np.diag(stretch), box[:2] - corner * stretch])

    def patch(self, image: Array, warp: Array, side: int) -> Array:
        """The part of an image that `warp` takes what was taught to, as a square."""
        (x, y), (width, height) = self.region
        frame = np.array([[width / side, 0, x], [0, height / side, y], [0, 0, 1]])
        return images.warped(image, warp @ frame, side, side)


class ClassModel:
    """Everything that is known of one class. It depends on no other."""

    def __init__(self, label: str, numbers: tuple[int, ...], views: Sequence[Description]) -> None:
        self.label, self.numbers = label, numbers
        tables = {name: np.concatenate([view[name] for view in views]) for name in views[0]}
        self.tree = KDTree(tables["descriptors"])
        self.signatures = {
            name: with_mean(table, len(LIGHTS) if name == "colour" else 1)
            for name, table in tables.items()
            if name.startswith(SIGNATURES)
        }
        colours = np.array([view["colour"][0] for view in views if len(view.get("colour", ()))])
        spreads = [USUAL_SPREAD, *(gaps(colours) if len(colours) > 1 else ())]
        self.spread = float(
            np.exp(np.log(spreads).mean())
        )  # from a view's colours to the nearest's
        self.boxed = bool(np.any(tables.get("boxed")))  # some view was cut from its background
        self.views: list[ViewModel] = []
        if "template" in tables:  # the profile finds
            self.ranges = Ranges(tables["tones"], tables["palette"])
            self.views = [ViewModel(*(view[name] for name in ViewModel._fields)) for view in views]
        sources = {number: name for number, name in enumerate(SOURCES) if f"{name} rows" in tables}
        self.rows = {number: _indexed(views, name) for number, name in sources.items()}
        self.grids = {n: [view[f"{name} grid"] for view in views] for n, name in sources.items()}

    @cached_property
    def local_descriptors(self) -> list[Array]:
        """V1's, of each view, without its surroundings."""
        rows, _ = self.rows[V1.number]
        places = rows[:, inverted.VIEW]
        return [rows[places == place, : inverted.U] for place in range(len(self.numbers))]


def _indexed(views: Sequence[Description], source: str) -> tuple[Array, Array]:
    """A class's rows for the inverted index of one source, and their words."""
    tables, words = ([view[f"{source} {name}"] for view in views] for name in ("rows", "words"))
    rows, places = np.concatenate(tables), np.repeat(np.arange(len(views)), [*map(len, tables)])
    rows[:, inverted.VIEW] |= places.astype(np.int8)  # which leaves SURROUNDINGS as it is
    kept = np.linspace(0, len(rows) - 1, min(len(rows), MOST_INDEXED)).astype(int)
    return rows[kept], np.concatenate(words)[kept, 0]


class Classes:
    """All classes at one moment, in the order of their labels, with indices across them."""

    def __init__(self, models: Iterable[ClassModel] = ()) -> None:
        self.by_label = {model.label: model for model in models}
        self.negatives = self.by_label.pop(NOTHING, None)  # in no list or index of classes
        self.labels = sorted(self.by_label)
        self.models = [self.by_label[label] for label in self.labels]
        self.sizes = np.array([len(model.tree.points) for model in self.models])
        # More views lie nearer together, in any class. This is as if each had five at most.
        self.spreads = np.array([m.spread * max(len(m.numbers) / 5, 1) ** 0.5 for m in self.models])
        self.indices = {
            name: SignatureIndex([model.signatures[name] for model in self.models])
            for name in (self.models[0].signatures if self.models else ())
        }
        self.inverted = {
            source: inverted.InvertedIndex([model.rows[source] for model in self.models], source)
            for source in (self.models[0].rows if self.models else ())
        }

    def __len__(self) -> int:
        return len(self.models)

    def with_negatives(self) -> dict[str, ClassModel]:
        return self.by_label | ({NOTHING: self.negatives} if self.negatives else {})

    @cached_property
    def tones(self) -> Array:
        """Each class's range of tones, (classes, 2, bins)."""
        return np.concatenate([model.ranges.tones for model in self.models])

    def select(self, labels: Iterable[str] | None) -> Array:
        """The places of some classes in `models`; of all for None. ValueError if never taught."""
        if labels is None:
            return np.arange(len(self))
        wanted = [labels] if isinstance(labels, str) else labels
        chosen = sorted({known(label, self.by_label) for label in wanted})
        return np.array(
            [bisect.bisect_left(self.labels, label) for label in chosen] or range(len(self)), int
        )
