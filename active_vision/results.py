"""What the recogniser answers."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from active_vision.geometry import Box


class Status(str, enum.Enum):
    """Why a result has, or lacks, a label."""

    RECOGNIZED = "RECOGNIZED"
    UNKNOWN = "UNKNOWN"  # nothing that was taught
    UNDECIDED = "UNDECIDED"  # time or stages ran out first


EMPTY = "the memory is empty: teach an object first"
FEATURELESS = "the view is featureless: aim the camera at the object, with enough light"
MESSAGES = {
    Status.RECOGNIZED: "",
    Status.UNKNOWN: "this looks like nothing that was taught; if it was, teach this view of it",
    Status.UNDECIDED: "time or stages ran out before the answer was settled; allow more",
}


class Candidate(NamedTuple):
    """A class and its share of the evidence, from 0 to 1."""

    label: str
    score: float


class Stage(NamedTuple):
    """One step from coarse to fine."""

    scale: float  # wavelength in pixels; 300 for the global descriptor, 0 for a network
    classes_left: int
    leader: str
    time: float  # seconds since the call began


@dataclass(frozen=True)
class Result:
    """The answer for one region."""

    status: Status
    box: Box
    confidence: float = 0.0  # that the best guess is right
    ranking: tuple[Candidate, ...] = ()  # best first; empty if there is nothing to rank
    stages: tuple[Stage, ...] = ()
    elapsed: float = 0.0  # seconds
    overran: bool = False  # the budget was too small even for the coarsest answer
    message: str = ""  # why there is no label, and what to do about it

    @property
    def label(self) -> str | None:
        """The name of the object, if it was recognised."""
        return self.ranking[0].label if self.status is Status.RECOGNIZED else None

    def is_news_after(self, earlier: Result | None) -> bool:
        """Whether this says more than the answer before it, which a pause only repeats."""
        return not earlier or (len(self.stages), self.status) != (
            len(earlier.stages),
            earlier.status,
        )


class Detection(NamedTuple):
    """A taught object that was found in a scene."""

    label: str
    confidence: float
    box: Box
    view: int = 0  # the number of the taught view that matched best


class Hypothesis(NamedTuple):
    """Where keypoints suggest that an object is. Nobody has looked yet."""

    label: str
    score: float  # from 0 to 1
    box: Box


class Findings(list[Detection]):
    """The detections in a scene, most confident first, and how the search for them went."""

    def __init__(
        self,
        detections: Iterable[Detection] = (),
        *,
        complete: bool = True,
        elapsed: float = 0.0,
        hypotheses: Iterable[Hypothesis] = (),
    ) -> None:
        super().__init__(detections)
        self.complete = complete  # false if time ran out first: there may be more objects
        self.elapsed = elapsed  # seconds
        self.hypotheses = tuple(hypotheses)  # best first


@dataclass(frozen=True)
class Lesson:
    """What one teaching stored."""

    label: str
    box: Box  # the region that was learned
    views: int  # how many the class now has
    dropped: int = 0  # how many redundant ones gave way, because the class was full
    case_variant: str | None = None  # an older label that this new one differs from only in case


@dataclass(frozen=True)
class Correction:
    """What one correction did."""

    label: str | None  # None: it is nothing that was taught
    box: Box
    mistaken_for: str | None  # the other class that the box was recognised as
    removed: dict[str, int]  # how many views of it were taken from other classes
    dropped: int = 0  # as in `Lesson`
    case_variant: str | None = None

    @property
    def message(self) -> str:
        """All of this, for a person."""
        remarks = [
            f"this is {self.label!r}" if self.label else "this is nothing that was taught",
            self.mistaken_for and f"it was mistaken for {self.mistaken_for!r}",
            *(f"took {n} view{'s' * (n > 1)} from {old!r}" for old, n in self.removed.items()),
            self.dropped and f"{self.dropped} of the most redundant views gave way",
            self.case_variant and f"the label differs from {self.case_variant!r} only in case",
        ]
        return "; ".join(remark for remark in remarks if isinstance(remark, str))
