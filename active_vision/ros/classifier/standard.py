"""Results as `vision_msgs`, where that package is installed."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from active_vision.msg import Classification, Detection, Detections
from active_vision.ros.conversion import from_detection

if INSTALLED := importlib.util.find_spec("vision_msgs") is not None:
    from vision_msgs import msg as vision


class Outlet:
    """A topic of ours, and its twin under `vision_msgs/`."""

    def __init__(self, node: Node, kind: type, topic: str) -> None:
        self._forms: list[tuple[Any, Callable[[Any], Any]]] = [
            (node.create_publisher(kind, topic, 10), lambda message: message)
        ]
        if INSTALLED:
            twins: dict[type, tuple[type, Callable[[Any], Any]]] = {
                Classification: (vision.Classification, _classification),
                Detections: (vision.Detection2DArray, _detections),
            }
            twin, convert = twins[kind]
            self._forms.append((node.create_publisher(twin, f"vision_msgs/{topic}", 10), convert))

    def wanted(self) -> bool:
        return any(publisher.get_subscription_count() for publisher, _ in self._forms)

    def publish(self, message: Classification | Detections) -> None:
        for publisher, convert in self._forms:
            if publisher.get_subscription_count():
                publisher.publish(convert(message))


def _classification(ours: Classification) -> vision.Classification:
    """It has no status, so a guess that was not recognised is left out."""
    results = [vision.ObjectHypothesis(class_id=ours.label, score=ours.confidence)]
    return vision.Classification(header=ours.header, results=results if ours.label else [])


def _detections(ours: Detections) -> vision.Detection2DArray:
    detections = [_detection(each, ours) for each in ours.detections]
    return vision.Detection2DArray(header=ours.header, detections=detections)


def _detection(ours: Detection, among: Detections) -> vision.Detection2D:
    label, score, box, _ = from_detection(ours, 1)
    result = vision.ObjectHypothesisWithPose(
        hypothesis=vision.ObjectHypothesis(class_id=label, score=score)
    )
    result.pose.pose.position = ours.position
    bbox = vision.BoundingBox2D(size_x=float(box.width), size_y=float(box.height))
    bbox.center.position.x, bbox.center.position.y = box.centre
    return vision.Detection2D(header=among.header, results=[result], bbox=bbox)
