"""The loop of gaze: a sharp frame, the classifier's hypotheses, a fixation, and its verdict.

A search takes these strictly in turn, and only then moves the head. Free viewing waits for nothing.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from geometry_msgs.msg import Point, PointStamped
from std_msgs.msg import String

from active_vision import attention, drawing, msg
from active_vision.attention.gaze import Gaze
from active_vision.attention.motion import Odometer
from active_vision.attention.targets import MOST_TARGETS
from active_vision.attention.viewpoint import Viewpoint
from active_vision.clock import RateLimiter
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.msg import Features, Fixation, Hypotheses, Object
from active_vision.ros.conversion import as_box, from_detection, from_hypothesis
from active_vision.ros.fixation.bearings import Bearings
from active_vision.ros.fixation.head_controller import HeadController
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.frames import Frame, packed
from active_vision.ros.node import VisionNode
from active_vision.ros.optics import Optics
from active_vision.ros.pacing import Demand
from active_vision.ros.topic_monitor import TopicMonitor
from active_vision.ros.topics import LATCHED, audience

PATH_LENGTH = 12  # fixations in the debug image
FRAMES_KEPT = 30  # hypotheses come a little after their frame
PATIENCE = 2.0  # seconds that a search waits for the classifier before it looks elsewhere


class Sight(NamedTuple):
    """A sharp frame, and where it was taken from."""

    frame: Frame
    view: Viewpoint


class Watcher(NamedTuple):
    """What a search wants to be told."""

    fixated: Callable[[Fixation], None]
    found: Callable[[msg.Detection, Sight], None]
    failed: Callable[[str], None]


class Looking:
    def __init__(self, node: VisionNode[FixationSettings]) -> None:
        self.enabled = False  # the head follows the gaze even outside a search
        self._node = node
        self._head_controller = HeadController(node) if node.settings.pan_joint else None
        self._optics, self._odometer, self._retina = Optics(node), Odometer(), attention.Retina()
        self._limiter = RateLimiter(lambda: node.settings.rate)
        self._bearings = Bearings(
            node, self._head_controller.joints if self._head_controller else None
        )
        self._sights: deque[Sight] = deque(maxlen=FRAMES_KEPT)
        self._path: deque[Array] = deque(maxlen=PATH_LENGTH)
        self._fixations = node.create_publisher(Fixation, "fixation", 10)
        self._targets = node.create_publisher(PointStamped, "gaze_target", 10)
        self._sought = node.create_publisher(String, "sought", LATCHED)
        self._demand, self._last_frame = Demand(node), time.monotonic()
        self.begin()
        self._monitor = TopicMonitor(node, Features, "features", self._on_features, "feature_node")
        node.create_subscription(Hypotheses, "hypotheses", self._on_hypotheses, 10)

    def begin(
        self, label: str = "", watcher: Watcher | None = None, last_seen: Object | None = None
    ) -> None:
        """Stop the head and start afresh: a search for a label, or free viewing."""
        moving = self._head_controller is not None and bool(label or self.enabled)
        if self._head_controller:
            self._head_controller.allow(moving)
        settings = self._node.settings
        self._gaze = Gaze(label=label, head=settings if moving else None, seed=settings.seed)
        self._watcher, self._last_seen = watcher, last_seen
        self._sights.clear()
        self._path.clear()
        self._judged: Sight | None = None  # the fixated frame whose verdict is still to come
        self._waiting_since = time.monotonic()
        self._asked: float | None = None  # the first fixation since the classifier last spoke
        self._sought.publish(String(data=label))

    def reset(self) -> None:
        """Forget the inhibition of return and the evidence. A search goes on."""
        self.begin(self._gaze.label, self._watcher)

    def stop(self) -> None:
        if self._head_controller:
            self._head_controller.allow(False)

    @property
    def blindness(self) -> str:
        """Why frames have stopped coming; empty if they have not."""
        blind = time.monotonic() - self._last_frame > PATIENCE
        return f"no frames are coming: {self._monitor.cause()}" if blind else ""

    @property
    def unanswered(self) -> float:
        """Seconds that the classifier has said nothing for, since it was given a fixation."""
        return 0.0 if self._asked is None else time.monotonic() - self._asked

    @property
    def hindrance(self) -> str:
        """Why a head that should move cannot; empty if it can, or need not."""
        if not (self._head_controller and self._gaze.head):
            return ""
        return (
            self._head_controller.hindrance
            if self._optics.calibrated
            else "no camera_info has come"
        )

    def direction(self, sight: Sight, pixel: tuple[float, float]) -> PointStamped:
        """A pixel's ray at unit range in the optical frame; zero without a calibration."""
        x, y, z = (sight.view.rays(pixel) * self._optics.calibrated).tolist()
        return PointStamped(header=sight.frame.header, point=Point(x=x, y=y, z=z))

    def _wanted(self) -> bool:
        node = self._node
        return bool(
            self._watcher
            or self._gaze.head
            or node.watched
            or self._targets.get_subscription_count()
            or audience(node, "fixation", answered_on="hypotheses")
            or audience(node, "hypotheses", answered_on="fixation")
        )

    def _on_features(self, message: Features) -> None:
        if (now := time.monotonic()) - self._last_frame > PATIENCE:
            self._asked = None  # the classifier had no frames either
        self._last_frame = now
        if not self._wanted():
            return
        self._demand.renew()
        frame = Frame.from_message(message)
        if (view := self._viewpoint(frame, now)) is None:
            self._sights.clear()
            if not self._judged:
                self._waiting_since = now
            return
        if (turn := self._bearings.base_turn(frame, view)) is not None:
            self._gaze.turn(turn)
        if self._last_seen:
            self._gaze.expect(self._bearings.last_seen(self._last_seen, frame, view))
            self._last_seen = None
        self._sights.append(Sight(frame, view))
        if not self._watcher or now - self._waiting_since > PATIENCE:
            self._fixate(self._sights[-1])

    def _viewpoint(self, frame: Frame, now: float) -> Viewpoint | None:
        """Where a frame was taken from; None if a movement has blurred it."""
        shape = frame.image.shape
        camera_matrix = self._optics.camera_matrix(shape, rectified=frame.rectified)
        if (
            self._head_controller
            and (position := self._head_controller.joints.position) is not None
        ):
            self._odometer.rotation = self._node.settings.rotation(position)
            sharp = not self._head_controller.turning and self._head_controller.joints.rested_for(
                frame.header.stamp
            )
        else:
            self._odometer.track(frame.image, camera_matrix, now)
            sharp = not self._odometer.blurred
        return Viewpoint(camera_matrix, shape, self._odometer.rotation) if sharp else None

    def _fixate(self, sight: Sight) -> None:
        """Choose and publish a fixation in this frame, if the rate allows one."""
        if not self._limiter.due():
            return
        (frame, view), now = sight, time.monotonic()
        x, y = self._gaze.next(view, frame.salience, now)
        fixation = Fixation(
            header=frame.header,
            sequence=frame.sequence,
            camera_height=frame.camera_shape[0],
            camera_width=frame.camera_shape[1],
            x=float(x / frame.scale),
            y=float(y / frame.scale),
            sample=packed("f", self._retina.sample(frame.image, x, y)),
        )
        self._fixations.publish(fixation)
        self._judged, self._waiting_since, self._asked = sight, now, self._asked or now
        self._path.append(view.directions((x, y)))
        if self._optics.calibrated:
            self._targets.publish(self.direction(sight, (x, y)))
        if self._watcher:
            self._watcher.fixated(fixation)
        else:
            self._turn()
        path = (view.pixels(place).tolist() for place in self._path if view.sees(place, -0.5))
        self._node.show(lambda: drawing.scan_path(frame.image, list(path)), frame.header)

    def _turn(self) -> None:
        """Send the head, if it follows the gaze, to the last fixation."""
        if hindrance := self.hindrance:
            self._node.complain(f"the head holds still: {hindrance}")
        elif self._head_controller and self._gaze.head:
            self._head_controller.turn_to(self._path[-1])
            self._sights.clear()  # late hypotheses must not start a fixation in the old view

    def _on_hypotheses(self, message: Hypotheses) -> None:
        self._asked = None
        candidates = [self._judged] if message.looked else self._sights
        sight = next((s for s in candidates if s and s.frame.sequence == message.sequence), None)
        if sight is None or message.sought != self._gaze.label:
            return  # about a blurred frame, or an earlier goal
        if message.problem and self._watcher:
            self._watcher.failed(message.problem)
        elif message.looked:
            self._on_confirmation(message, sight)
        else:
            self._weigh(message, sight)
            if self._watcher and not self._judged:
                self._fixate(sight)  # not the newest frame, which the classifier may have dropped

    def _weigh(self, message: Hypotheses, sight: Sight) -> None:
        frame, view = sight
        sound = [each for each in _inside(message.hypotheses, frame) if 0 <= each.score <= 1]
        self._gaze.weigh(view, [from_hypothesis(each, frame.scale) for each in sound])

    def _on_confirmation(self, message: Hypotheses, sight: Sight) -> None:
        frame, view = sight
        self._judged, self._waiting_since = None, time.monotonic()
        confirmed = {
            from_detection(each, frame.scale): each for each in _inside(message.confirmed, frame)
        }
        found = self._gaze.conclude(view, confirmed, can_turn=not self.hindrance)
        if self._watcher and found:
            self._watcher.found(confirmed[found], sight)
        elif self._watcher:
            self._turn()
        elif self._gaze.head:  # it left at once, so no other hypotheses for this view will count
            self._weigh(message, sight)


def _inside(sightings: Sequence[Any], frame: Frame) -> list[Any]:
    """Of the first hypotheses or detections in a message, those whose box is in the frame."""
    whole = Box.whole(frame.camera_shape)
    return [each for each in sightings[:MOST_TARGETS] if as_box(each.box).intersection(whole).area]
