"""Saccades with a purpose: the next fixation depends on the evidence so far."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable

import numpy as np

from active_vision.attention.coverage import Coverage
from active_vision.attention.head import Head
from active_vision.attention.scanner import FAINTEST_SALIENCE, Scanner
from active_vision.attention.targets import Targets
from active_vision.attention.viewpoint import Viewpoint, angle_between
from active_vision.images import Array
from active_vision.results import Detection, Hypothesis

FIRST_YIELD, LEAST_YIELD = 0.3, 0.12  # what exploring is worth, on the scale of a target's pull
YIELD_HALF_LIFE = 10  # fixations: about one sweep of a head's range
SALIENCE_SHARE = 0.1  # of the appeal of unseen scene
RESOLVE = 3  # the power of that appeal; higher leaves less of a sweep to chance
MOST_DETOUR = 8  # fixations on the way to where the object was last seen
CENTRED = 0.035  # radians


class Gaze:
    """Chooses fixations from salience and the classifier's evidence. Make one for each goal.

    `label` is the class that is sought; with none, every class draws the gaze and nothing ends it.
    `head` is given if the camera follows the fixations.
    """

    def __init__(self, *, label: str = "", head: Head | None = None, seed: int | None = None):
        self.label, self.head = label, head
        self.fixations = 0
        self._scanner = Scanner(seed=seed)
        self._targets = Targets()
        self._coverage = Coverage(head.reach()) if head and label else None
        self._has_seen = False
        self._expected: Array | None = None
        self._last: tuple[Viewpoint, float] | None = None

    def expect(self, direction: Array) -> None:
        """Look here first, where the object was last seen."""
        self._expected = direction

    def turn(self, rotation: Array) -> None:
        """Keep what is known on the scene as the base turns, from old directions to new."""
        for target in self._targets:
            target.direction = rotation @ target.direction
        if self._expected is not None:
            self._expected = rotation @ self._expected
        if self._coverage:
            self._coverage.turn(rotation)
        if self._last:
            view, then = self._last
            self._last = dataclasses.replace(view, rotation=rotation @ view.rotation), then

    def weigh(self, view: Viewpoint, hypotheses: Iterable[Hypothesis]) -> None:
        """Take in what the classifier suspects in a frame."""
        self._targets.weigh(view, [each for each in hypotheses if self.label in ("", each.label)])
        if self._coverage:
            self._coverage.mark_seen(view)
            self._has_seen = True

    def next(self, view: Viewpoint, salience: Array, now: float) -> tuple[float, float]:
        """The next fixation (x, y) in pixels, from a map (h, w) that tiles the frame."""
        if self._last:
            before, then = self._last
            self._scanner.follow(view.projection @ np.linalg.inv(before.projection))
            self._targets.age(max(now - then, 0))
        self._last = view, now
        self.fixations += 1
        promise = None
        if self._coverage and self._has_seen:
            promise = self._coverage.promise(view, salience.shape)
        if point := self._toward_expected(view) or self._best_target(view, promise):
            self._scanner.visit(*point, view.shape, now)
        else:
            point = self._scanner.next(_appeal(salience, promise), view.shape, now)
        self._targets.look(view.directions(point))
        return point

    def conclude(
        self, view: Viewpoint, confirmed: Iterable[Detection], *, can_turn: bool = True
    ) -> Detection | None:
        """Take in the verdict on a fixation. Returns the object, once it is found and centred."""
        found = next((each for each in confirmed if each.label == self.label), None)
        if found is None or self.head is None or not can_turn:
            return found
        self._targets.confirm(view, found)
        best = self.head.rotation(self.head.aim(view.directions(found.box.centre)))
        return found if angle_between(best[:, 2], view.rotation[:, 2]) < CENTRED else None

    def _toward_expected(self, view: Viewpoint) -> tuple[float, float] | None:
        """Until that place has been fixated, or the head can get no nearer to it."""
        if (direction := self._expected) is None:
            return None
        nearest = self.head.rotation(self.head.aim(direction)) if self.head else view.rotation
        arrived = angle_between(nearest[:, 2], view.rotation[:, 2]) < CENTRED
        if view.sees(direction) or arrived or self.fixations > MOST_DETOUR:
            self._expected = None
        if self._expected is None and not view.sees(direction):
            return None
        x, y = _route(view, direction)[0].tolist()
        return x, y

    def _best_target(self, view: Viewpoint, promise: Array | None) -> tuple[float, float] | None:
        """Where to look for the best target, if that is likelier to pay than exploring.

        A look that fails still brings new scene into view, so a target on the way needs less pull.
        """
        exploring = FIRST_YIELD
        if promise is not None:  # ever less of the scene is new
            exploring = max(FIRST_YIELD * 0.5 ** (self.fixations / YIELD_HALF_LIFE), LEAST_YIELD)
        best, most = None, exploring
        for target in self._targets:
            if self.head or view.sees(target.direction):
                pixel, saccades = _route(view, target.direction)
                worth = target.pull / saccades
                if promise is not None:
                    column, row = (pixel / view.size * promise.shape[::-1]).astype(int)
                    worth += (1 - worth) * exploring * promise[row, column]
                if worth > most:
                    best, most = (float(pixel[0]), float(pixel[1])), worth
        return best


def _route(view: Viewpoint, direction: Array) -> tuple[Array, int]:
    """The pixel nearest to a direction, and about how many saccades it takes to look there."""
    pixel = np.clip(view.pixels(direction), 0, view.size - 1)
    if view.sees(direction):
        return pixel, 1
    edge = view.directions(pixel)
    stride = max(float(angle_between(edge, view.rotation[:, 2])), CENTRED)
    return pixel, 1 + math.ceil(angle_between(edge, direction) / stride)


def _appeal(salience: Array, promise: Array | None) -> Array:
    """Salience, weighted towards the scene that the classifier has not yet seen."""
    if promise is None:
        return salience
    relative = salience / max(salience.max(), FAINTEST_SALIENCE)
    return (promise * (1 - SALIENCE_SHARE + SALIENCE_SHARE * relative)) ** RESOLVE
