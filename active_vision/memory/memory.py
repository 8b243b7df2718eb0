"""Keeps the classes in RAM in agreement with the file."""

from __future__ import annotations

import contextlib
import itertools
import logging
import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping

from active_vision.memory import labels
from active_vision.memory.classes import Classes, ClassModel
from active_vision.memory.history import MOST_CHANGES, Change
from active_vision.memory.labels import MOST_CLASSES, damage_report
from active_vision.memory.redundancy import MOST_VIEWS, redundant
from active_vision.memory.store import Key, Store
from active_vision.memory.view import Describer, Description, Example, View
from active_vision.progress import tracked

log = logging.getLogger(__name__)


class Memory:
    """`classes` is replaced whole after each change, and only by what the file has committed."""

    def __init__(
        self, path: str | os.PathLike[str] | None, describers: Iterable[Describer]
    ) -> None:
        self.classes = Classes()
        self.damaged: dict[str, list[int]] = {}  # the views that are left out, by label
        self.history: dict[int, Change] = {}  # oldest first; it too is replaced whole
        # Numbered from the clock, so that a number from before a restart names no other change.
        self._change_numbers = itertools.count(time.time_ns() // 10**6)
        self._describers = {describer.fingerprint: describer for describer in describers}
        self._store = Store(path)
        self._lock = threading.RLock()
        self._loaded: dict[str, tuple[Key, ...]] = {}  # the views that each class was made from
        self._revision: tuple[int, int] | None = None
        try:
            self.refresh()
        except BaseException:
            self._store.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def views(self, label: str) -> dict[int, View]:
        with self._lock:
            self.refresh()
            return self.stored(labels.known(label, self.classes.by_label))

    def stored(self, label: str) -> dict[int, View]:
        """The views that have a label, which may be `NOTHING`, or no class's."""
        with self._lock, self._store.transaction():
            return self._store.views(label)

    def describe(self, view: View) -> dict[str, Description]:
        return {name: describer.describe(view) for name, describer in self._describers.items()}

    def check_room(self, names: Iterable[str]) -> None:
        count = len({*self.classes.labels, *names} - {labels.NOTHING})
        if count > max(MOST_CLASSES, len(self.classes)):
            raise ValueError(
                f"that would make {count} classes, and a memory holds at most {MOST_CLASSES}"
            )

    def add(
        self, examples: Iterable[Example], replaced: Mapping[int, View], name: str = ""
    ) -> dict[str, tuple[int, int]]:
        """Store views, and remove those of `replaced` that are still as they were, as one change.

        Returns, by label, how many the class has now and how many gave way.
        """
        store = self._store
        with self._change() as change:
            for view, descriptions, _ in examples:
                number = store.add(view)
                for fingerprint, description in descriptions.items():
                    store.cache(number, fingerprint, description)
                change.added.add(number)
                change.labels.add(view.label)
            self.check_room(change.labels)
            tally = {label: self._trim(label, change) for label in change.labels}
            for label in {view.label for view in replaced.values()}:
                still = store.views(label).items() & replaced.items()
                self._remove(label, [number for number, _ in still], change)
            classes = tally.keys() - {labels.NOTHING} or tally.keys()
            taught = labels.spoken(min(classes)) if len(classes) == 1 else f"{len(classes)} classes"
            change.name = name or f"teaching {taught}"
        return tally

    def forget(self, label: str) -> None:
        with self._change() as change:
            label = labels.known(label, self.classes.by_label)
            self._remove(label, [key[0] for key in self._store.keys(label)], change)
            change.name = f"forgetting {label!r}"

    def forget_view(self, number: int) -> None:
        with self._change() as change:
            if not (view := self._store.view(number)):
                raise ValueError(f"view {number} is damaged: `active-vision repair` removes it")
            self._remove(view.label, [number], change)
            change.name = f"deleting a view of {labels.spoken(view.label)}"

    def rename(self, label: str, new_label: str, *, merge: bool) -> int:
        with self._change() as change:
            old, new = labels.known(label, self.classes.by_label), labels.checked(new_label)
            if new == old:
                raise ValueError(f"that class is called {new!r} already")
            if (taken := self._store.keys(new)) and not merge:
                raise ValueError(
                    f"there is a class {new!r} already; choose another name, or set merge to "
                    "join the two"
                )
            for number, *_ in self._store.keys(old):
                self._store.relabel(number, new)
                change.renamed[number] = old
            change.labels |= {old, new}
            change.name = (
                f"merging {old!r} into {new!r}" if taken else f"renaming {old!r} to {new!r}"
            )
            return self._trim(new, change)[1]

    def undo(self, number: int | None = None) -> str:
        """Take back a change in `history`, by default the last, and say what it was."""
        with self._lock:
            if not self.history:
                raise ValueError("there is nothing to undo")
            number = max(self.history) if number is None else number
            if (undone := self.history.get(number)) is None:
                raise ValueError(f"change {number} is not one that can still be taken back")
            try:
                with self._change() as change:
                    self.check_room(view.label for view in undone.removed.values())
                    undone.take_back(self._store)
                    change.labels = undone.labels
            except ValueError as error:
                raise ValueError(f"cannot take back {undone.name}: {error}") from None
            self.history = {n: each for n, each in self.history.items() if n != number}
            return f"took back {undone.name}"

    def refresh(self, *, wait: bool = True) -> None:
        """Take in what other processes have changed. Without `wait`, not during a change here."""
        if self._lock.acquire(blocking=wait):
            try:
                with self._store.transaction():
                    revision = self._store.revision()
                    if revision == self._revision:
                        return
                    every = {*self._store.labels(), *self._loaded}
                    stale = set().union(*map(self._store.undescribed, self._describers))
                slow = tracked(stale, "describing the stored classes") if stale else ()
                self._load(itertools.chain(slow, every - stale))
                self._revision = revision
            finally:
                self._lock.release()

    @contextlib.contextmanager
    def _change(self) -> Iterator[Change]:
        """A durable transaction, kept in the history if named. Its classes are loaded after it."""
        with self._lock:
            self.refresh()
            change = Change()
            with self._store.transaction(write=True):
                yield change
                change.left = {label: set(self._store.keys(label)) for label in change.labels}
            if change.name and change.labels:
                kept = list(self.history.items())[1 - MOST_CHANGES :]
                self.history = dict([*kept, (next(self._change_numbers), change)])
            revision, self._revision = self._revision, None  # if loading fails, try again later
            self._load(change.labels)
            self._revision = revision

    def _trim(self, label: str, change: Change) -> tuple[int, int]:
        """Bring a class within its limit. Returns how many views stay, and how many gave way."""
        views = self._store.views(label)
        surplus = list(redundant(views.items())) if len(views) > MOST_VIEWS else []
        self._remove(label, surplus, change)
        return len(views) - len(surplus), len(surplus)

    def _remove(self, label: str, numbers: Iterable[int], change: Change) -> None:
        change.labels.add(label)
        for number in numbers:
            if view := self._store.view(number):
                change.removed[number] = view
            self._store.remove(number)

    def _load(self, changed: Iterable[str]) -> None:
        models, loaded, damaged = (
            self.classes.with_negatives(),
            dict(self._loaded),
            dict(self.damaged),
        )
        for label in changed:
            with self._store.transaction():
                if (keys := self._store.keys(label)) == loaded.get(label) and label not in damaged:
                    continue
                views = self._store.views(label)
                cached = {
                    (number, name): self._store.description(number, name)
                    for number in views
                    for name in self._describers
                }
            loaded[label], damaged[label] = keys, [key[0] for key in keys if key[0] not in views]
            if damaged[label] and damaged[label] != self.damaged.get(label):
                log.warning(damage_report({label: damaged[label]}))
            if views:
                models[label] = self._model(label, keys, views, cached)
            else:
                models.pop(label, None)
        self._loaded = {label: keys for label, keys in loaded.items() if keys}
        self.damaged = {label: numbers for label, numbers in damaged.items() if numbers}
        self.classes = Classes(models.values())

    def _model(
        self,
        label: str,
        keys: tuple[Key, ...],
        views: dict[int, View],
        cached: dict[tuple[int, str], Description],
    ) -> ClassModel:
        """A class, describing again any view whose cache is damaged or under other settings."""
        if missing := [(number, name) for (number, name), each in cached.items() if not each]:
            cached |= {(n, name): self._describers[name].describe(views[n]) for n, name in missing}
            # A full or read-only disk costs only the cache.
            with contextlib.suppress(OSError), self._store.transaction(write=True):
                if self._store.keys(label) == keys:  # or the file has been replaced meanwhile
                    for entry in missing:
                        self._store.cache(*entry, cached[entry])
        tables: dict[int, Description] = {number: {} for number in views}
        for (number, _), description in cached.items():
            tables[number] |= description
        return ClassModel(label, tuple(views), list(tables.values()))
