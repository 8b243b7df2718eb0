"""The classes in RAM. Nothing here changes once it is made, so readers need no lock."""

from __future__ import annotations

import bisect
import math
import statistics
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from active_vision.cortex.colours import LIGHTS
from active_vision.images import Array
from active_vision.memory.index import SignatureIndex, spread, with_mean
from active_vision.memory.labels import known
from active_vision.memory.ranges import Ranges
from active_vision.memory.tree import KDTree
from active_vision.memory.view import Description

SIGNATURES = ("colour", "outline", "network")  # how the names of such tables begin
UNRELATED = 1.4  # the usual squared distance between the colours of two classes
USUAL_CONSISTENCY = 1.8  # that of particular objects: the prior, until a class has two views
PRIOR_CLASSES = 4  # how many classes that prior counts for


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
        if "parts" in tables:  # the profile glances, and finds
            self.ranges = Ranges(tables["tones"], tables["palette"])
            self.parts = KDTree(tables["parts"])
            owners = np.repeat(np.arange(len(views)), [len(view["parts"]) for view in views])
            bearings = np.column_stack([tables["bearings"], owners]).astype(np.float32)
            self.bearings = bearings[self.parts.order]  # with the view's place as a fifth column
            self.templates = [view["template"].copy() for view in views]
            self.colours = SignatureIndex([self.signatures["colour"]])
            self.boxed = bool(tables["boxed"].any())  # some view was cut from its background
        colours = [view["colour"][0] for view in views if len(view.get("colour", ()))]
        # How much nearer in colour its views are to each other than to other classes, in logs.
        self.consistency = (
            math.log(UNRELATED / spread(np.array(colours))) if len(colours) > 1 else None
        )


class Classes:
    """All classes at one moment, in the order of their labels, with indices across them."""

    def __init__(self, models: Iterable[ClassModel] = ()) -> None:
        self.by_label = {model.label: model for model in models}
        self.labels = sorted(self.by_label)
        self.models = [self.by_label[label] for label in self.labels]
        self.sizes = np.array([len(model.tree.points) for model in self.models])
        self.indices = {
            name: SignatureIndex([model.signatures[name] for model in self.models])
            for name in (self.models[0].signatures if self.models else ())
        }
        measured = [model.consistency for model in self.models if model.consistency is not None]
        self.consistency = statistics.fmean(measured + [USUAL_CONSISTENCY] * PRIOR_CLASSES)
        # From 0 for a memory of categories, such as chairs, to 1 for one of particular objects.
        self.particularity = float(np.interp(self.consistency, (1.0, 1.5), (0, 1)))

    def __len__(self) -> int:
        return len(self.models)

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
