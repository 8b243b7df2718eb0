"""The library's boxes and results as messages, and back."""

from __future__ import annotations

import array
from typing import TYPE_CHECKING, Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Vector3
from sensor_msgs.msg import CompressedImage, RegionOfInterest

from active_vision import msg
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.memory.view import View
from active_vision.results import Detection, Hypothesis, Result
from active_vision.ros.frames import Picture

if TYPE_CHECKING:
    from active_vision.world import Object, Place


def to_box(roi: RegionOfInterest, view: Picture) -> Box | None:
    """A request's region in pixels of the view's image; None if it was left out."""
    box = as_box(roi)
    return view.from_camera(box if any(box) else None)


def to_roi(box: Box, view: Picture) -> RegionOfInterest:
    """A box of the view's image in the camera's own pixels."""
    return as_roi(view.to_camera(box))


def as_roi(box: Box) -> RegionOfInterest:
    x, y, width, height = box
    return RegionOfInterest(x_offset=x, y_offset=y, width=width, height=height)


def to_classification(result: Result, view: Picture) -> msg.Classification:
    return msg.Classification(
        header=view.header,
        status=getattr(msg.Classification, result.status.name),
        label=result.label or "",
        confidence=float(result.confidence),
        box=to_roi(result.box, view),
        ranking=[msg.Candidate(label=label, score=float(score)) for label, score in result.ranking],
        stages=[
            msg.Stage(
                scale=float(stage.scale),
                classes_left=int(stage.classes_left),
                leader=stage.leader,
                time=float(stage.time),
            )
            for stage in result.stages
        ],
        elapsed=float(result.elapsed),
        overran=bool(result.overran),
    )


def to_detection(detection: Detection, view: Picture) -> msg.Detection:
    label, confidence, box, number = detection
    return msg.Detection(
        label=label, confidence=float(confidence), box=to_roi(box, view), view=number
    )


def to_object(seen: Object, view: Picture, place: Place | None, frame: str) -> msg.Object:
    """`place` is the object's, in `frame`."""
    message = msg.Object(
        id=seen.id,
        label=seen.label,
        confidence=float(seen.confidence),
        box=to_roi(seen.box, view),
        view=seen.view,
        visible=seen.visible,
        gone=seen.gone,
        last_seen=_stamp(seen.last_seen),
    )
    if place:
        set_position(message, place, frame)
        message.placed, message.seen_from = _stamp(place.time), _xyz(Point, place.camera[:3, 3])
    return message


def set_position(message: msg.Detection | msg.Object, place: Place, frame: str) -> None:
    message.has_position, message.position_frame = True, frame
    message.position, message.size = _xyz(Point, place.position), _xyz(Vector3, place.size)


def to_view(number: int, view: View) -> msg.View:
    picture = CompressedImage(format="jpeg", data=array.array("B", view.picture))
    return msg.View(id=number, picture=picture, box=as_roi(view.box))


def to_hypothesis(hypothesis: Hypothesis, view: Picture) -> msg.Hypothesis:
    label, score, box = hypothesis
    return msg.Hypothesis(label=label, score=float(score), box=to_roi(box, view))


def from_detection(message: msg.Detection, scale: float) -> Detection:
    """A detection in an image that has `scale` pixels for each of the camera's."""
    return Detection(
        message.label, message.confidence, as_box(message.box).scaled(scale), message.view
    )


def from_hypothesis(message: msg.Hypothesis, scale: float) -> Hypothesis:
    return Hypothesis(message.label, message.score, as_box(message.box).scaled(scale))


def as_box(roi: RegionOfInterest) -> Box:
    return Box(roi.x_offset, roi.y_offset, roi.width, roi.height)


def _xyz(kind: type, values: Array) -> Any:
    return kind(**dict(zip("xyz", values.tolist(), strict=True)))


def _stamp(seconds: float) -> Time:
    return Time(sec=int(seconds // 1), nanosec=int(seconds % 1 * 1e9))
