"""Results as `vision_msgs`, where that package is installed."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable, Sequence
from typing import Any

from geometry_msgs.msg import Pose
from rclpy.node import Node
from std_msgs.msg import Header

from active_vision.msg import Classification, Detection, Detections, Object
from active_vision.ros.conversion import as_box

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


class Boxes:
    """The topic `vision_msgs/objects`."""

    def __init__(self, node: Node) -> None:
        self._publisher = None
        if INSTALLED:
            self._publisher = node.create_publisher(
                vision.Detection3DArray, "vision_msgs/objects", 10
            )

    def wanted(self) -> bool:
        return bool(self._publisher and self._publisher.get_subscription_count())

    def publish(self, header: Header, posed: Sequence[tuple[Object, Pose]]) -> None:
        if self._publisher:
            boxes = [
                vision.Detection3D(
                    header=header,
                    id=str(each.id),
                    results=[_result(each)],
                    bbox=vision.BoundingBox3D(center=pose, size=each.size),
                )
                for each, pose in posed
            ]
            self._publisher.publish(vision.Detection3DArray(header=header, detections=boxes))


def _result(ours: Detection | Object) -> vision.ObjectHypothesisWithPose:
    hypothesis = vision.ObjectHypothesis(class_id=ours.label, score=ours.confidence)
    result = vision.ObjectHypothesisWithPose(hypothesis=hypothesis)
    result.pose.pose.position = ours.position
    return result


def _classification(ours: Classification) -> vision.Classification:
    """It has no status, so a guess that was not recognised is left out."""
    results = [vision.ObjectHypothesis(class_id=ours.label, score=ours.confidence)]
    return vision.Classification(header=ours.header, results=results if ours.label else [])


def _detections(ours: Detections) -> vision.Detection2DArray:
    detections = [_detection(each, ours) for each in ours.detections]
    return vision.Detection2DArray(header=ours.header, detections=detections)


def _detection(ours: Detection, among: Detections) -> vision.Detection2D:
    """Its pose has no frame of its own, so a position in another than the camera's is left out."""
    box, result = as_box(ours.box), _result(ours)
    if ours.position_frame != among.header.frame_id:
        result.pose.pose = Pose()
    bbox = vision.BoundingBox2D(size_x=float(box.width), size_y=float(box.height))
    bbox.center.position.x, bbox.center.position.y = box.centre
    return vision.Detection2D(header=among.header, results=[result], bbox=bbox)
