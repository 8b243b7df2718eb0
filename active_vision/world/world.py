"""Each frame is followed. When there is time, one is searched, and the detections are weighed."""

from __future__ import annotations

import math
import time as clock
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from active_vision import images
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.confidence import SAME_PLACE
from active_vision.profiles.default import DEFAULT
from active_vision.recognizer import Recognizer
from active_vision.results import Detection
from active_vision.world.memory import ObjectMemory
from active_vision.world.novelty import Novelty
from active_vision.world.objects import Event, Happening, Object, Place
from active_vision.world.places import DepthImage
from active_vision.world.tracks import FAINTEST, NEUTRAL, Track, associate, logit

MOST_TRACKS = 32


class Snapshot(NamedTuple):
    """A frame that is being searched, and where the tracks were in it."""

    image: Array
    time: float
    boxes: dict[Track, Box]


class World:
    """The objects around one camera. Times are seconds, on any clock.

    `see` does all the work for a frame. To search beside a faster camera, call `follow` for every
    frame, and `weigh` for a `snapshot` once it has been searched. Both yield between short steps.
    """

    def __init__(self, eye: Recognizer, min_confidence: float = DEFAULT.thresholds.final) -> None:
        self.min_confidence = min_confidence  # that the evidence for an object must add up to
        self._eye, self._memory = eye, ObjectMemory()
        self._tracks: list[Track] = []
        self._events: list[Event] = []
        self._novelty, self._newest = Novelty(), Snapshot(np.empty(0), -math.inf, {})
        self._searched = -math.inf  # the time of the last frame that was
        self.searches = 0

    @property
    def objects(self) -> list[Object]:
        """All that are remembered, the most recently seen first."""
        return sorted(self._memory.objects.values(), key=lambda each: (-each.last_seen, each.id))

    @property
    def in_doubt(self) -> bool:
        """Whether another search would soon confirm or end a track."""
        return any(not track.firm if track.id else track.evidence > 0 for track in self._tracks)

    @property
    def faintest(self) -> float:
        """The `min_confidence` to search with."""
        return min(FAINTEST, self.min_confidence)

    def see(
        self, image: Array, time: float | None = None, depth: DepthImage | None = None
    ) -> list[Event]:
        """Take in the next frame, and return what has happened."""
        list(self.follow(image, clock.monotonic() if time is None else time))
        found = self._eye.find(image, min_confidence=self.faintest)
        list(self.weigh(self.snapshot(), found, depth))
        return self.take_events()

    def follow(self, image: Array, time: float) -> Iterator[None]:
        image = images.checked(image)
        if image.shape != self._newest.image.shape or time < self._newest.time:
            self._tracks, self._novelty, self._searched = [], Novelty(), -math.inf  # another film
        for track in list(self._tracks):
            track.follow(image, time)
            yield
        self._newest = Snapshot(image, time, {track: track.box for track in self._tracks})
        known = [track.box for track in self._tracks if track.id or track.evidence > NEUTRAL]
        if box := self._novelty.see(image, time, known, self._searched):
            self._events.append(Event(Happening.UNKNOWN, Object(0, "", 0.0, box, time)))
        self._report({})

    def snapshot(self) -> Snapshot:
        """The frame that was followed last."""
        boxes = {track: self._newest.boxes.get(track, track.box) for track in self._tracks}
        return self._newest._replace(boxes=boxes)

    def weigh(
        self, searched: Snapshot, found: Sequence[Detection], depth: DepthImage | None = None
    ) -> Iterator[None]:
        """Take in the detections in a snapshot, down to a confidence of `faintest`."""
        image, time, boxes = searched
        if image.shape != self._newest.image.shape or time > self._newest.time:
            return
        pairs, places = associate(boxes, found), {}
        for missed in boxes.keys() - pairs.keys():
            missed.doubt()
        for each in found:
            track = next((own for own, hit in pairs.items() if hit is each), None)
            if not track and self._is_new(each):
                self._tracks.append(track := Track(image, each, time))
            if track:
                track.support(each, image, boxes.get(track, each.box), time, self.min_confidence)
                yield
        for track in [each for each in self._tracks if depth and (each.id or _is_proved(each))]:
            if depth and (not track.undetected or track.firm):
                box = pairs[track].box if track in pairs else boxes.get(track, track.box)
                places[track] = depth.place(image, box, time)
                yield
        self._memory.fixed = depth.pose is not None if depth else self._memory.fixed
        self._searched, self.searches = time, self.searches + 1
        self._forget_untaught()
        self._confirm(places)
        self._report(places)
        suspected = {track.label for track in self._tracks if not track.id and track.evidence > 0}
        self._events += self._memory.look_for_absent(depth, time, self._novelty.moved_at, suspected)

    def take_events(self) -> list[Event]:
        """What has happened since the last call."""
        events, self._events = self._events, []
        return events

    def is_gone(self, label: str) -> bool:
        """Whether no such object is in view, or is believed to be at a place that is out of it."""
        fixed, tracked = self._memory.fixed, (t for t in self._tracks if t.id or t.evidence > 0)
        placed = (each for each in self.objects if fixed and each.place and not each.gone)
        return label not in [*(each.label for each in tracked), *(each.label for each in placed)]

    def relabel(self, number: int, label: str | None) -> None:
        """Take in a correction at once: this object is `label`, or nothing that was taught."""
        for track in [each for each in self._tracks if each.id == number]:
            if label:
                track.votes = {label: sum(track.votes.values())}
            else:
                self._tracks.remove(track)
                self._memory.forget(number)

    def clear(self) -> None:
        """Forget every object. Those in view will appear again, under new ids."""
        self._tracks = []
        for each in self.objects:
            self._memory.forget(each.id)

    def pause(self) -> None:
        """Note that frames have stopped, so that nothing is in view."""
        self._tracks, self._novelty = [], Novelty()
        self._report({})

    def _is_new(self, found: Detection) -> bool:
        """Whether a detection that no track claimed is worth one."""
        faint = logit(found.confidence) - logit(self.min_confidence) < NEUTRAL
        return not faint and len(self._tracks) < MOST_TRACKS

    def _forget_untaught(self) -> None:
        taught = set(self._eye.labels)
        for track in self._tracks:
            track.votes = {label: votes for label, votes in track.votes.items() if label in taught}
        self._tracks = [track for track in self._tracks if track.votes]
        self._report({})
        for each in self.objects:
            if each.label not in taught:
                self._memory.forget(each.id)

    def _confirm(self, places: dict[Track, Place | None]) -> None:
        """Give ids. A track that has lost its object gives its own up to one that has found it."""
        new = [track for track in self._tracks if not track.id and _is_proved(track)]
        taken = {track.id for track in self._tracks if track.firm}
        ids = self._memory.identify(list(self._described(new, places)), taken)
        self._tracks = [track for track in self._tracks if track.id not in ids]
        for track, number in zip(new, ids, strict=True):
            track.id = number

    def _report(self, places: dict[Track, Place | None]) -> None:
        kept: list[Track] = []
        for track in sorted(self._tracks, key=lambda each: (not each.id, each.undetected, each.id)):
            twice = any(_is_duplicate(track, other) for other in kept)
            kept += [] if twice or track.is_over(self._newest.time) else [track]
        self._tracks = kept
        seen = list(self._described([track for track in kept if track.id], places))
        self._events += self._memory.update(seen, self._novelty.moved_at)

    def _described(
        self, tracks: Iterable[Track], places: dict[Track, Place | None]
    ) -> Iterator[Object]:
        for each in tracks:
            confidence = each.confidence(self._newest.time, self.min_confidence)
            about = each.id, each.label, confidence, each.box, each.last_seen
            yield Object(*about, view=each.view, place=places.get(each))


def _is_proved(track: Track) -> bool:
    """One frame is never enough."""
    return track.detections > 1 and not track.undetected and track.evidence > 0


def _is_duplicate(track: Track, better: Track) -> bool:
    return track.label == better.label and track.box.overlap(better.box) > SAME_PLACE
