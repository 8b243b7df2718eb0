"""The library's front door."""

from __future__ import annotations

import collections
import numbers
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial

from active_vision import images
from active_vision.cortex import Features
from active_vision.finding.explorer import Explorer, Review
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.classes import Classes
from active_vision.networks.network import Network
from active_vision.networks.stages import after_cortex, second_opinion
from active_vision.profiles import PROFILES
from active_vision.profiles.profile import Profile
from active_vision.recognition import anytime, locating
from active_vision.recognition.clock import Clock, Costs
from active_vision.recognition.evidence import Evidence
from active_vision.recognition.learner import BoxLike, Learner
from active_vision.recognition.result import Findings, Result
from active_vision.recognition.warming import warm_up


class Recognizer(Learner):
    """Learns objects from pictures and recognises them within a time budget.

    `path` is the memory file, made if it is missing; with None the memory is kept in RAM only.
    `models` are ONNX files whose networks become the last stages, the smallest file first.
    Images are 8-bit BGR or grey arrays. Bad input raises ValueError, and trouble with the file
    OSError. Threads may share a recogniser, and a question never waits for a teaching.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        profile: str | Profile = "default",
        models: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        if isinstance(profile, str) and profile not in PROFILES:
            raise ValueError(f"there is no profile {profile!r}; choose from {', '.join(PROFILES)}")
        chosen = PROFILES[profile] if isinstance(profile, str) else profile
        files = [models] if isinstance(models, str | os.PathLike) else models
        networks = sorted(map(Network, files), key=lambda network: network.size)
        if networks and not chosen.glances:
            raise ValueError(f"the profile {chosen.name!r} takes no models; use 'default'")
        super().__init__(path, chosen, networks)
        self._costs: Costs = {}
        warm_up(chosen, self._costs)

    def __enter__(self) -> Recognizer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def can_find(self) -> bool:
        """Whether the profile can find objects in clutter."""
        return self._profile.glances

    @property
    def reads_fixations(self) -> bool:
        """Whether the profile can classify from the retina's samples alone."""
        return self._profile.from_retina is not None

    def classify(
        self,
        image: Array,
        time_budget: float | None = None,
        *,
        box: BoxLike = None,
        max_stages: int | None = None,
        labels: Iterable[str] | None = None,
        anywhere: bool = False,
        features: Features | None = None,
    ) -> Result:
        """Name what fills the image, or the box.

        `time_budget` is in seconds, extraction included. `max_stages` limits the work in a way
        that does not depend on the machine. `labels` limits the answer to these candidates.
        With `anywhere` and no box, the object need not fill the image: the answer is for the best
        hypothesis, the whole image being one. `features` are then as for `find`.
        """
        answers = self.refine(
            image,
            time_budget,
            box=box,
            max_stages=max_stages,
            labels=labels,
            anywhere=anywhere,
            features=features,
            pausing=True,
        )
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
        features: Features | None = None,
        pausing: bool = False,
    ) -> Iterator[Result]:
        """The answer of `classify` after each stage, coarse to fine. The clock starts now.

        With `pausing`, long stages repeat the answer before them every millisecond or so, which
        lets a scheduler do other work.
        """
        clock = Clock(time_budget, self._costs)
        image = images.checked(image)
        region = Box.checked(box, image.shape)
        if max_stages is None:
            max_stages = sys.maxsize
        elif not isinstance(max_stages, numbers.Integral) or max_stages < 1:
            raise ValueError(f"max_stages must be a whole number, 1 or more; got {max_stages!r}")
        classes = self._classes(hurried=time_budget is not None)
        candidates = classes.select(labels)
        evidence = Evidence(classes, self._profile, candidates.copy(), whole_frame=box is None)
        whole = anytime.refine(image, region, evidence, clock, max_stages)
        if not self.can_find:
            return whole
        if self._networks:
            whole = after_cortex(whole, image, evidence, self._networks, clock, max_stages)
        review = self._reviewer(classes, clock)
        if anywhere and box is None:
            explorer = Explorer(
                image, [classes.models[k] for k in candidates], features, review=review
            )
            answers = locating.anywhere(whole, explorer, classes, clock, max_stages)
        else:
            answers = locating.in_box(whole, image, classes, clock, max_stages)
        return answers if pausing else anytime.news(answers)

    def classify_fixations(self, samples: Array, box: Box) -> Result:
        """Name what the retina sampled, (fixations, values), in that box. See `reads_fixations`."""
        if self._profile.from_retina is None:
            raise ValueError(f"the profile {self._profile.name!r} does not read fixations")
        clock, classes = Clock(None, self._costs), self._classes()
        rows = self._profile.from_retina(samples)
        return anytime.from_descriptors(rows, box, Evidence(classes, self._profile), clock)

    def find(
        self,
        image: Array,
        time_budget: float | None = None,
        *,
        labels: Iterable[str] | None = None,
        features: Features | None = None,
        at: tuple[float, float] | None = None,
    ) -> Findings:
        """Every taught object in a scene: a list of detections, most confident first.

        `features` is the image's `cortex.survey`, if it has been made already. With `at`, only
        what is around that point is looked at.
        """
        steps = self.explore(image, time_budget, labels=labels, features=features, at=at)
        return collections.deque(steps, maxlen=1)[0]

    def explore(
        self,
        image: Array,
        time_budget: float | None = None,
        *,
        labels: Iterable[str] | None = None,
        features: Features | None = None,
        at: tuple[float, float] | None = None,
        confirm: bool = True,
    ) -> Iterator[Findings]:
        """The answer of `find` after each short step. The clock starts now.

        Without `confirm` nothing is looked at closely, so there are only hypotheses.
        """
        clock = Clock(time_budget, self._costs)
        if not self.can_find:
            raise ValueError(f"the profile {self._profile.name!r} cannot find; use 'default'")
        classes = self._classes(hurried=time_budget is not None)
        models = [classes.models[k] for k in classes.select(labels)]
        return Explorer(
            images.checked(image),
            models,
            features,
            at,
            saccades=confirm,
            review=self._reviewer(classes, clock),
        ).run(clock)

    def _reviewer(self, classes: Classes, clock: Clock) -> Review:
        return partial(second_opinion, classes=classes, networks=self._networks, clock=clock)
