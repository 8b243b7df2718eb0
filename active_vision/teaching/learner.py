"""The half of the recogniser that is taught."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

import numpy as np

from active_vision import images
from active_vision.cortex import outline
from active_vision.cortex.region import Region
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory import labels as names
from active_vision.memory.classes import Classes
from active_vision.memory.memory import Memory
from active_vision.memory.view import Describer, Example, View
from active_vision.networks.network import Network
from active_vision.results import FEATURELESS, Lesson
from active_vision.teaching.corrections import same_views
from active_vision.teaching.description import MapsDescriber

BoxLike = Sequence[float] | None  # x, y, width, height in pixels; None for the whole image


class Learner:
    """Teaching and editing a memory. `Recognizer` adds the questions."""

    def __init__(
        self, path: str | os.PathLike[str] | None, profile: Describer, networks: Sequence[Network]
    ) -> None:
        self._profile, self._networks = profile, networks
        self.auto_refresh = True  # false: only `refresh`, `views` and changes read the file
        self.maps = next((network.maps for network in networks if network.maps), None)
        late = [*networks, MapsDescriber(self.maps)] if self.maps else networks
        self._memory = Memory(path, [profile, *late])

    def close(self) -> None:
        self._memory.close()
        for network in self._networks:
            network.worker.shutdown()

    @property
    def fingerprint(self) -> str:
        """A hash of the settings that descriptors are made under."""
        return self._profile.fingerprint

    @property
    def labels(self) -> list[str]:
        """The classes, sorted."""
        return list(self._classes().labels)

    @property
    def view_counts(self) -> dict[str, int]:
        return {model.label: len(model.numbers) for model in self._classes().models}

    @property
    def view_numbers(self) -> dict[str, tuple[int, ...]]:
        """Those of each class, in the order of `labels`."""
        return {model.label: model.numbers for model in self._classes().models}

    @property
    def negative_views(self) -> dict[int, View]:
        """The pictures that were corrected to nothing, by number, oldest first."""
        return self._memory.stored(names.NOTHING)

    @property
    def damaged_views(self) -> dict[str, list[int]]:
        """The numbers of the views that are left out because their pictures are damaged."""
        return dict(self._memory.damaged)

    @property
    def history(self) -> dict[int, str]:
        """The changes that `undo` can take back, by number, newest first."""
        return {number: change.name for number, change in reversed(self._memory.history.items())}

    def check_room(self, labels: Iterable[str]) -> None:
        """Raise ValueError if teaching these labels would pass the limit on classes."""
        self._memory.check_room(labels)

    def refresh(self) -> None:
        """Take in other processes' changes to the file, as every call without a budget does."""
        self._memory.refresh()

    def learn(
        self, label: str, image: Array, box: BoxLike = None, mask: Array | None = None
    ) -> Lesson:
        """Add a view to a class, new or not. It is on disk when this returns.

        `mask` (h, w) says how surely each pixel is the object: booleans, 0 to 1, or 0 to 255.
        So does the alpha of a BGRA image. With either, the default box is the one around it.
        """
        return self.learn_prepared([self.prepare(label, image, box, mask)])[0]

    def learn_all(self, examples: Iterable[tuple[str, Array, BoxLike]]) -> list[Lesson]:
        """Learn many (label, image, box) at once: all of them or, on an error, none."""
        return self.learn_prepared([self.prepare(*example) for example in examples])

    def prepare(
        self, label: str, image: Array, box: BoxLike = None, mask: Array | None = None
    ) -> Example:
        """The slow part of learning, which changes nothing, for `learn_prepared` to finish."""
        return self._example(names.checked(label), image, box, mask)

    def _example(self, label: str, image: Array, box: BoxLike, mask: Array | None) -> Example:
        image, weights = images.split_alpha(image)
        if mask is not None:
            mask = images.checked_mask(mask, image.shape)
            weights = mask if weights is None else np.minimum(mask, weights)
        if box is None and weights is not None and weights.any():
            box = images.mask_box(weights)
        region = Box.checked(box, image.shape)
        if weights is not None and not weights[region.slices].any():
            raise ValueError(f"the mask or alpha is 0 all over the region {tuple(region)}")
        view = View.cut(label, image, region, weights)
        descriptions = self._memory.describe(view)
        keypoints = len(descriptions[self.fingerprint]["descriptors"])
        if outline.is_blank(Region(image[region.slices])) or not keypoints:
            raise ValueError(FEATURELESS)
        return Example(view, descriptions, region)

    def learn_prepared(self, examples: Sequence[Example]) -> list[Lesson]:
        return self._store(examples, self._contradicted(examples, [names.NOTHING]))

    def merge(self, views: Iterable[View]) -> list[Lesson]:
        """Learn another memory's `views`, but for those that this one has already."""
        known = {view for label in self.labels for view in self.views(label).values()}
        known.update(self.negative_views.values())
        new = dict.fromkeys(view for view in views if view not in known)
        self.check_room(view.label for view in new)
        return self._store([Example(v, self._memory.describe(v), v.box) for v in new], {})

    def views(self, label: str) -> dict[int, View]:
        """The stored pictures of a class, by number, oldest first."""
        return self._memory.views(label)

    def forget(self, label: str) -> None:
        """Remove a class and its pictures."""
        self._memory.forget(label)

    def forget_view(self, number: int) -> None:
        """Remove one of the `views` or `negative_views`. A class goes with its last."""
        self._memory.forget_view(number)

    def rename(self, label: str, new_label: str, merge: bool = False) -> int:
        """Give a class another label. With `merge`, one that is in use: the two become one.

        Returns how many redundant views gave way, because the merged class was full.
        """
        return self._memory.rename(label, new_label, merge=merge)

    def undo(self, change: int | None = None) -> str:
        """Take back a change in `history`, by default the last, and say which.

        Raises ValueError if that would damage what has been done to its classes since.
        """
        return self._memory.undo(change)

    def _store(
        self, examples: Sequence[Example], replaced: dict[int, View], name: str = ""
    ) -> list[Lesson]:
        older = self._classes().by_label
        tally = self._memory.add(examples, replaced, name)
        variants = {label: names.case_variant(label, older) for label in tally}
        return [Lesson(v.label, box, *tally[v.label], variants[v.label]) for v, _, box in examples]

    def _contradicted(self, examples: Sequence[Example], labels: Iterable[str]) -> dict[int, View]:
        """The stored views with these labels that show the same as one of the examples."""
        models, found = self._classes().with_negatives(), {}
        for model in (models[label] for label in labels if label in models):
            stored = self._memory.stored(model.label)
            for example in examples:
                found.update(same_views(example.view, model, stored))
        return found

    def _classes(self, *, hurried: bool = False) -> Classes:
        if self.auto_refresh and not hurried:
            self._memory.refresh(wait=False)
        return self._memory.classes
