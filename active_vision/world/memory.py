"""The objects that have been seen, under lasting ids, and what happens to them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from active_vision.world.objects import Event, Happening, Object
from active_vision.world.places import DepthImage

MOST_OBJECTS = 500  # past that, those that were seen longest ago are forgotten
SAME_SPOT = 0.3  # metres, beyond its size, within which an object is one that was seen there before
LEAST_MOVE = 0.1  # metres, or half an object's size if that is more
FRESH = 1.5  # seconds before an object was last seen, that its place may have been measured
LOOKS = 3  # searches in a row that show a place without its object, after which that is gone
ABSENCE = 2.0  # seconds that an object must be missing before a still camera, to be gone


class ObjectMemory:
    """`fixed` says whether places are in a frame that the camera's movement leaves as it is."""

    def __init__(self) -> None:
        self.objects: dict[int, Object] = {}
        self.fixed = False
        self._ids = itertools.count(1)
        self._rests: dict[int, Object] = {}  # each as it was when it appeared, or last moved
        self._looks: dict[int, int] = {}

    def identify(self, new: Sequence[Object], taken: Collection[int]) -> list[int]:
        """For each new object, the id of the nearest like it that is not `taken`, or a new one."""
        labels = {each.label for each in new}
        old = [
            each for each in self.objects.values() if each.id not in taken and each.label in labels
        ]
        gains = np.reshape([[self._likeness(a, b) for b in old] for a in new], (len(new), len(old)))
        pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
        known = {row: old[column].id for row, column in pairs if gains[row, column]}
        return [known.get(row) or next(self._ids) for row in range(len(new))]

    def update(self, seen: Sequence[Object], moved_at: float) -> Iterator[Event]:
        """Take in all the objects that are in view. The camera has been still since `moved_at`."""
        in_view = {each.id for each in seen}
        for each in [old for old in self.objects.values() if old.visible and old.id not in in_view]:
            yield self._note(Happening.LEFT, replace(each, visible=False))
        for each in seen:
            before = self.objects.get(each.id)
            if (
                not each.place
                and before
                and before.place
                and each.last_seen - before.place.time < FRESH
            ):
                each = replace(each, place=before.place)
            self.objects[each.id], self._looks[each.id] = each, 0
            rest = self._rests.get(each.id)
            if not (before and before.visible):
                yield Event(Happening.APPEARED, each)
            moved = rest and self._has_moved(rest, each, moved_at)
            if moved:
                yield Event(Happening.MOVED, each)
            if moved is not False:
                self._rests[each.id] = each
        for each in sorted(self.objects.values(), key=lambda old: old.last_seen)[:-MOST_OBJECTS]:
            self.forget(each.id)

    def look_for_absent(
        self, depth: DepthImage | None, time: float, moved_at: float, suspected: Collection[str]
    ) -> Iterator[Event]:
        """After a search, note what is gone. The labels of unconfirmed tracks are `suspected`."""
        for each in [old for old in self.objects.values() if not old.visible]:
            still = moved_at < each.last_seen
            if self.fixed and each.place:
                shown = (
                    depth is not None and depth.pose is not None and depth.would_show(each.place)
                )
            else:
                shown = still and time - each.last_seen > ABSENCE
                self.objects[each.id] = each = each if still else replace(each, place=None)
            self._looks[each.id] = self._looks[each.id] + 1 if shown else 0
            if self._looks[each.id] >= LOOKS and not each.gone and each.label not in suspected:
                yield self._note(Happening.GONE, replace(each, gone=True))

    def forget(self, number: int) -> None:
        for table in (self.objects, self._rests, self._looks):
            table.pop(number, None)

    def _note(self, kind: Happening, changed: Object) -> Event:
        self.objects[changed.id] = changed
        return Event(kind, changed)

    def _likeness(self, new: Object, old: Object) -> float:
        """0 if they are two things. One that may still be where it was is not seen elsewhere."""
        if new.label != old.label:
            return 0.0
        if not (self.fixed and new.place and old.place):
            return 1 / (1 + math.dist(new.box.centre, old.box.centre) / new.box.size)
        apart = math.dist(new.place.position, old.place.position)
        free = old.gone or new.last_seen - old.last_seen < ABSENCE
        return 2 / (1 + apart) if free or apart < SAME_SPOT + old.place.size.max() else 0.0

    def _has_moved(self, rest: Object, now: Object, moved_at: float) -> bool | None:
        """None if the two cannot be compared, since the camera has moved."""
        if self.fixed and now.place:
            if not rest.place:
                return None
            apart = math.dist(now.place.position, rest.place.position)
            return bool(apart > max(LEAST_MOVE, rest.place.size.max() / 2))
        if rest.last_seen <= moved_at:
            return False if self.fixed and rest.place else None
        return math.dist(now.box.centre, rest.box.centre) > rest.box.size / 2
