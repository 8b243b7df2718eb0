"""The main job, end to end: teach the nodes some objects, ask about new views, and search."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rclpy.time import Time
from sensor_msgs.msg import Image, JointState

from active_vision import Recognizer
from active_vision.images import Array
from active_vision.msg import Classification, Fixation
from active_vision.results import Detection
from active_vision.ros import images
from active_vision.ros.client import Client
from active_vision.ros.conversion import as_roi, from_detection
from active_vision.ros.processes import Domain
from active_vision.ros.simulation.camera import Camera
from active_vision.ros.simulation.pan_tilt import JOINTS, PanTilt
from active_vision.simulation.room import gallery
from active_vision.simulation.scene import Pose, Rendering, render

FRAME_RATE = 15
VIEWS_TAUGHT = 3
VIEWS_ASKED = 3
BUDGETS = (0.001, 0.002, 0.005, 0.02, None)  # seconds
SCAN_LENGTH = 8  # fixations


class Trial(NamedTuple):
    """One question to the classifier, and its answer."""

    label: str
    view: Rendering
    budget: float | None
    result: Classification


class Hunt(NamedTuple):
    """A search that found its object."""

    looks: list[tuple[Array, tuple[float, float]]]  # the head's position, and the fixated pixel
    detection: Detection
    off_centre: float  # degrees


class Demo:
    """The three nodes, a camera, and someone who holds photographs up to it."""

    def __init__(self, domain: Domain, *, profile: str, memory: Path | None) -> None:
        with Recognizer(profile=profile) as eye:
            self.can_search = eye.can_find
        domain.start("feature_node", profile=profile)
        domain.start("classifier_node", profile=profile, memory_path=memory or domain.home / "m.db")
        domain.start("fixation_node", **JOINTS)
        self._client = domain.client()
        self._hardware = domain.client().node
        self._camera = Camera(self._hardware, FRAME_RATE)
        self._poses = map(Pose.numbered, itertools.count())
        self._wait_for_frames(domain)

    def teach(self, label: str) -> Rendering:
        """Teach a few views of a photograph, and return the first."""
        views = [render(label, next(self._poses)) for _ in range(VIEWS_TAUGHT)]
        for view in views:
            self._call("learn_class", label=label, **self._hold_up(view))
        return views[0]

    def ask(self, label: str) -> Iterator[Trial]:
        """Classify poses that were never taught, each at every budget."""
        for pose in itertools.islice(self._poses, VIEWS_ASKED):
            view = render(label, pose)
            request = self._hold_up(view)
            self._call("classify", **request)  # no trial: its time includes the wait for the frame
            for budget in BUDGETS:
                reply = self._call("classify", time_budget=budget or 0.0, **request)
                yield Trial(label, view, budget, reply.result)

    def watch(self, label: str) -> dict[str, Array]:
        """What the feature and fixation nodes draw while they look at a photograph."""
        self._call("classify", **self._hold_up(render(label, Pose())))
        fixations = self._client.listen(Fixation, "fixation")
        drawings = {
            node: self._client.listen(Image, f"{node}/debug_image", keep=1)
            for node in ("feature_node", "fixation_node")
        }
        self._client.wait_until(
            lambda: len(fixations) >= SCAN_LENGTH and all(drawings.values()), "the debug images"
        )
        return {node: images.decode(messages[-1]) for node, messages in drawings.items()}

    def search(self, label: str) -> Hunt:
        """Put the camera on a head in a room, and have it look for a photograph. Do this last."""
        PanTilt(self._hardware, gallery(), self._camera.show, FRAME_RATE)
        poses: list[tuple[int, Array]] = []  # by stamp
        self._hardware.create_subscription(
            JointState, "joint_states", lambda s: poses.append((_when(s), np.array(s.position))), 10
        )
        self._client.wait_until(lambda: len(poses) > FRAME_RATE, "the head")
        fixations: list[Fixation] = []
        goal = self._client.search(lambda step: fixations.append(step.fixation), label=label)
        result = self._client.outcome(goal).result
        if not result.success:
            raise RuntimeError(f"search failed: {result.message}")
        looks = [
            (min(poses, key=lambda pose: abs(pose[0] - _when(each)))[1], (each.x, each.y))
            for each in list(fixations)
        ]
        off_centre = math.degrees(math.acos(min(result.direction.point.z, 1)))
        return Hunt(looks, from_detection(result.detection, 1), off_centre)

    def _wait_for_frames(self, domain: Domain) -> None:
        """Block until the nodes have started and frames reach the classifier."""
        self._camera.show(render("cat", Pose()).image)
        # The classifier works for as long as anyone listens, so this listener must not stay.
        with contextlib.closing(Client(check=domain.check)) as listener:
            results = listener.listen(Classification, "classification")
            listener.wait_until(lambda: results, "the first frame to reach the classifier")

    def _hold_up(self, view: Rendering) -> dict[str, object]:
        """Show a view to the camera, and return the fields of a request about it."""
        return {"not_before": self._camera.show(view.image), "roi": as_roi(view.box)}

    def _call(self, service: str, **fields: object) -> Any:
        reply = self._client.call(service, **fields)
        if not reply.success:
            raise RuntimeError(f"{service} failed: {reply.message}")
        return reply


def _when(message: JointState | Fixation) -> int:
    return int(Time.from_msg(message.header.stamp).nanoseconds)
