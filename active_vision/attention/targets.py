"""The evidence for objects, gathered over frames and fixations and kept by direction."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from active_vision.attention.viewpoint import Viewpoint, angle_between
from active_vision.images import Array
from active_vision.results import Detection, Hypothesis

PERSISTENCE = 0.5  # the share of a belief that outlasts one more view of its place
FAINTEST = 0.02  # a weaker belief is dropped
DOUBT_HALF_LIFE = 10.0  # seconds
TRUST_AFTER_A_LOOK = 0.25
MOST_TARGETS = 64


@dataclass
class Target:
    """A place where an object may be."""

    label: str
    direction: Array
    radius: float  # radians
    belief: float = 0.0  # 0 to 1; it rises with each frame that agrees
    doubt: float = 0.0  # 0 to 1; it rises with each look, and fades
    confirmed: bool = False  # by the last look; until the next, hypotheses leave it as it is

    @property
    def pull(self) -> float:
        """How much another look is worth, from 0 to 1."""
        return self.belief * (1 - self.doubt)

    def covers(self, direction: Array) -> bool:
        return bool(angle_between(self.direction, direction) < self.radius)


class Targets(list[Target]):
    """Every place that is worth remembering."""

    def weigh(self, view: Viewpoint, hypotheses: Iterable[Hypothesis]) -> None:
        """Add one frame's hypotheses, best first. Targets in view that it does not back fade."""
        for target in self:
            target.belief *= (
                PERSISTENCE if view.sees(target.direction) and not target.confirmed else 1
            )
        for hypothesis in reversed(list(hypotheses)):  # so that the best says where a target is
            target = self._at(view, hypothesis)
            if not target.confirmed:  # votes place an object less exactly than a look does
                target.direction = view.directions(hypothesis.box.centre)
            target.belief += (1 - target.belief) * hypothesis.score
        alive = [target for target in self if max(target.belief, target.doubt) > FAINTEST]
        self[:] = sorted(alive, key=lambda target: -max(target.belief, target.doubt))[:MOST_TARGETS]

    def confirm(self, view: Viewpoint, detection: Detection) -> None:
        """Make a target certain, so that it draws the next fixation."""
        target = self._at(view, detection)
        target.direction = view.directions(detection.box.centre)
        target.belief, target.doubt, target.confirmed = 1.0, 0.0, True

    def look(self, direction: Array) -> None:
        """Note a fixation: unless it is confirmed, what lies there is worth less from now on."""
        for target in self:
            target.confirmed = False
            if target.covers(direction):
                target.doubt = 1 - (1 - target.doubt) * TRUST_AFTER_A_LOOK

    def age(self, seconds: float) -> None:
        for target in self:
            target.doubt *= 0.5 ** (seconds / DOUBT_HALF_LIFE)

    def _at(self, view: Viewpoint, sighting: Hypothesis | Detection) -> Target:
        """The target that a sighting belongs to, new if need be."""
        direction, radius = view.directions(sighting.box.centre), sighting.box.size / 2
        for target in self:
            if target.label == sighting.label and target.covers(direction):
                return target
        self.append(Target(sighting.label, direction, radius / view.camera_matrix[0, 0]))
        return self[-1]
