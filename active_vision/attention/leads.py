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
MOST_LEADS = 64


@dataclass
class Lead:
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


class Leads(list[Lead]):
    """Every place that is worth remembering."""

    def weigh(self, view: Viewpoint, hypotheses: Iterable[Hypothesis]) -> None:
        """Add one frame's hypotheses, best first. Leads in view that it does not back fade."""
        for lead in self:
            lead.belief *= PERSISTENCE if view.sees(lead.direction) and not lead.confirmed else 1
        for hypothesis in reversed(list(hypotheses)):  # so that the best says where a lead is
            lead = self._at(view, hypothesis)
            if not lead.confirmed:  # votes place an object less exactly than a look does
                lead.direction = view.directions(hypothesis.box.centre)
            lead.belief += (1 - lead.belief) * hypothesis.score
        alive = [lead for lead in self if max(lead.belief, lead.doubt) > FAINTEST]
        self[:] = sorted(alive, key=lambda lead: -max(lead.belief, lead.doubt))[:MOST_LEADS]

    def confirm(self, view: Viewpoint, detection: Detection) -> None:
        """Make a lead certain, so that it draws the next fixation."""
        lead = self._at(view, detection)
        lead.direction = view.directions(detection.box.centre)
        lead.belief, lead.doubt, lead.confirmed = 1.0, 0.0, True

    def look(self, direction: Array) -> None:
        """Note a fixation: unless it is confirmed, what lies there is worth less from now on."""
        for lead in self:
            lead.confirmed = False
            if lead.covers(direction):
                lead.doubt = 1 - (1 - lead.doubt) * TRUST_AFTER_A_LOOK

    def age(self, seconds: float) -> None:
        for lead in self:
            lead.doubt *= 0.5 ** (seconds / DOUBT_HALF_LIFE)

    def _at(self, view: Viewpoint, sighting: Hypothesis | Detection) -> Lead:
        """The lead that a sighting belongs to, new if need be."""
        direction, radius = view.directions(sighting.box.centre), sighting.box.size / 2
        for lead in self:
            if lead.label == sighting.label and lead.covers(direction):
                return lead
        self.append(Lead(sighting.label, direction, radius / view.lens[0, 0]))
        return self[-1]
