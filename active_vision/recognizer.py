"""The library's front door."""

from __future__ import annotations

import collections
import contextlib
import math
import numbers
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from active_vision import images, pipeline, stages
from active_vision.attention.figure import Figure, cut_out, is_foreground
from active_vision.clock import Clock, Costs
from active_vision.cortex import Features
from active_vision.cortex.features import V1
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.query import Query
from active_vision.memory import labels as names
from active_vision.networks.network import Network
from active_vision.pipeline import Refinement, Run
from active_vision.profiles import PROFILES
from active_vision.profiles.profile import Profile
from active_vision.results import Correction, Findings, Result
from active_vision.teaching.learner import BoxLike, Learner
from active_vision.warming import warm_up

RANKED = 10  # classes in a result, unless more are asked for
SUSPECTS = 5  # the leading classes, which a correction may take views from
RESERVE = 1.5  # times the first network's seconds, that the stages before it leave of a budget


class Recognizer(Learner):
    """Learns objects from pictures and recognises them within a time budget.

    `path` is the memory file, made if it is missing; with None the memory is kept in RAM only.
    `models` are ONNX files whose networks become the last stages, the smallest file first. The
    recommended one also gives local descriptors. Without `rehearse` it opens sooner, but its first
    answers overrun their budgets.
    Images are 8-bit BGR or grey arrays. Bad input raises ValueError, and trouble with the file
    OSError. Threads may share a recogniser, and a question never waits for a teaching.
    """

    _profile: Profile

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        profile: str | Profile = "default",
        models: Iterable[str | os.PathLike[str]] = (),
        *,
        rehearse: bool = True,
    ) -> None:
        if isinstance(profile, str) and profile not in PROFILES:
            raise ValueError(f"there is no profile {profile!r}; choose from {', '.join(PROFILES)}")
        chosen = PROFILES[profile] if isinstance(profile, str) else profile
        files = [models] if isinstance(models, str | os.PathLike) else models
        distinct = {network.fingerprint: network for network in map(Network, files)}
        networks = sorted(distinct.values(), key=lambda network: network.size)
        if networks and not chosen.find:
            raise ValueError(f"the profile {chosen.name!r} takes no models; use 'default'")
        super().__init__(path, chosen, networks)
        self._costs: Costs = {}
        self.sources = (V1, self.maps) if self.maps else (V1,)  # of local descriptors
        if rehearse:
            warm_up(chosen, self._costs, self.maps)

    def __enter__(self) -> Recognizer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def can_find(self) -> bool:
        """Whether the profile can find objects in clutter."""
        return bool(self._profile.find)

    @property
    def reads_fixations(self) -> bool:
        """Whether the profile can classify from the retina's samples alone."""
        return self._profile.from_retina is not None

    def classify(self, image: Array, time_budget: float | None = None, **options: Any) -> Result:
        """Name what fills the image, or the box. The options are those of `refine`."""
        answers = self.refine(image, time_budget, pausing=True, **options)
        return collections.deque(answers, maxlen=1)[0]

    def refine(
        self,
        image: Array,
        time_budget: float | None = None,
        *,
        box: BoxLike = None,
        max_stages: int | None = None,
        labels: Iterable[str] | None = None,
        anywhere: bool = False,
        ranking_size: int = RANKED,
        features: Features | None = None,
        fixations: Array | None = None,
        pausing: bool = False,
    ) -> Iterator[Result]:
        """The answer of `classify` after each stage, coarse to fine. The clock starts now.

        `time_budget` is in seconds, extraction included. `max_stages` limits the work in a way
        that does not depend on the machine. `labels` limits the answer to these candidates.
        With `anywhere` and no box, the object need not fill the image: the answer is for the best
        hypothesis, the whole image being one. `features` are then as for `explore`.
        `fixations` (n, values), newest last, stand in for the pixels; see `reads_fixations`.
        With `pausing`, long stages repeat the answer before them every millisecond or so, which
        lets a scheduler do other work.
        """
        clock, profile = Clock(time_budget, self._costs), self._profile
        most = sys.maxsize if max_stages is None else _count("max_stages", max_stages)
        anywhere = anywhere and box is None and self.can_find
        query = self._query(image, box, labels, clock, anywhere=anywhere, features=features)
        query.least = profile.thresholds.final if self.can_find else math.inf
        first, *rest = profile.anywhere if anywhere else profile.classify
        if fixations is not None:
            if profile.from_retina is None:
                raise ValueError(f"the profile {profile.name!r} does not read fixations")
            rows = profile.from_retina(fixations)[::-1]
            query.batches = (rows[k : k + 1].copy() for k in range(len(rest) + 1))
            rest = rest[: max(len(rows) - 1, 0)]
        if self._networks and not anywhere and clock.allows(cost := self._networks[0].seconds):
            rest = [stage._replace(reserve=(RESERVE * cost,)) for stage in rest]
        run = Run(query, [first, *rest, *self._consultations()], clock)
        answers = pipeline.classify(
            run, profile.thresholds, most, _count("ranking_size", ranking_size)
        )
        return answers if pausing else _news(answers)

    def find(self, image: Array, time_budget: float | None = None, **options: Any) -> Findings:
        """Every taught object in a scene, most confident first. The options are `explore`'s."""
        return collections.deque(self.explore(image, time_budget, **options), maxlen=1)[0]

    def explore(
        self,
        image: Array,
        time_budget: float | None = None,
        *,
        labels: Iterable[str] | None = None,
        min_confidence: float | None = None,
        features: Features | None = None,
        at: tuple[float, float] | None = None,
        confirm: bool = True,
    ) -> Iterator[Findings]:
        """The answer of `find` after each short step. The clock starts now.

        A lower `min_confidence` than the default finds more objects, and more false ones.
        `features` is the image's `cortex.extract_features`, if that has been made already. With
        `at`, only what is around that point is looked at. Without `confirm` nothing is looked at
        closely, so there are only hypotheses.
        """
        clock, profile = Clock(time_budget, self._costs), self._profile
        if not self.can_find:
            raise ValueError(f"the profile {profile.name!r} cannot find; use 'default'")
        least = profile.thresholds.final if min_confidence is None else min_confidence
        if not (isinstance(least, numbers.Real) and 0 < least <= 1):
            raise ValueError(f"min_confidence must be above 0 and at most 1; got {least!r}")
        query = self._query(image, None, labels, clock, anywhere=True, features=features, at=at)
        query.least = least
        plan = [*profile.find, *self._consultations(finding=True)] if confirm else profile.find[:2]
        return pipeline.find(Run(query, plan, clock), least)

    def figure(self, label: str, image: Array, foreground: Array | None = None) -> Figure:
        """As `attention.figure.cut_out`, for a lesson of `label`: what recurs from its earlier
        lessons near the centre is taken first."""
        figure, middle = cut_out(image, foreground=foreground), Box.whole(image.shape).grown(0.6)
        for hit in self.find(image, labels=[label]) if label in self.labels else ():
            if middle.holds(hit.box.centre) and is_foreground(hit.box, image, foreground):
                with contextlib.suppress(ValueError):
                    agreed = hit.box.overlap(figure.box) >= 0.5
                    return figure if agreed else cut_out(image, hit.box.centre, foreground)
        return figure

    def correct(self, image: Array, box: BoxLike, label: str | None = None) -> Correction:
        """Say that the box shows `label`, or with None that it shows nothing that was taught.

        The view is stored, and is taken from any other class that has it. One `undo` takes back
        both. A negative view is no class: it only stops what resembles it from being named.
        """
        if not self.can_find:
            raise ValueError(f"the profile {self._profile.name!r} cannot correct; use 'default'")
        name = names.NOTHING if label is None else names.checked(label)
        example = self._example(name, image, box, None)
        before = self.classify(images.split_alpha(image)[0], box=example.box, ranking_size=SUSPECTS)
        suspects = {names.NOTHING, *(each.label for each in before.ranking)} - {name}
        wrong = self._contradicted([example], suspects)
        change = f"correcting a view to {name!r}" if name else "rejecting a view"
        (lesson,) = self._store([example], wrong, change)
        removed = collections.Counter(view.label for view in wrong.values() if view.label)
        mistake = before.label if before.label != name else None
        return Correction(
            name or None, lesson.box, mistake, dict(removed), lesson.dropped, lesson.case_variant
        )

    def _query(
        self, image: Array, box: BoxLike, labels: Iterable[str] | None, clock: Clock, **rest: Any
    ) -> Query:
        image, classes = images.checked(image), self._classes(hurried=clock.budget < math.inf)
        region, allowed = Box.checked(box, image.shape), classes.select(labels)
        return self._profile.query(image, region, classes, allowed, sources=self.sources, **rest)

    def _consultations(self, *, finding: bool = False) -> list[Refinement]:
        """A network's embedding of a detection adds nothing to its maps."""
        return [
            Refinement(0.0, partial(stages.consult, network=network, earlier=earlier))
            for earlier, network in enumerate(self._networks)
            if not (finding and network.maps)
        ]


def _count(name: str, value: int) -> int:
    if not isinstance(value, numbers.Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more; got {value!r}")
    return int(value)


def _news(answers: Iterator[Result]) -> Iterator[Result]:
    """The answers that say something new."""
    told = None
    for answer in answers:
        if answer.is_news_after(told):
            told = answer
            yield answer
