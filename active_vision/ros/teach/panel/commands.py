"""What the page's controls do: each is one call to the classifier."""

from __future__ import annotations

from concurrent import futures
from typing import Any

from active_vision.memory import labels
from active_vision.ros.conversion import as_box
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.calls import Calls
from active_vision.ros.teach.panel import wire

QUESTIONS = ("classify", "list_classes", "list_views")
CHANGES = ("learn_class", "rename_class", "forget_class", "forget_view", "undo")
PATIENCE = 20.0  # seconds
LONGEST_BUDGET = 10.0  # seconds
LAST_ID = 2**53  # past this, JavaScript's numbers are not exact


class Commands:
    """Its methods block, so they are for the server's threads and never the node's."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._node, self._calls = node, Calls(node, QUESTIONS + CHANGES)

    def classes(self) -> object:
        reply = self._call("list_classes")
        return list(zip(reply.labels, reply.views, strict=True))

    def classify(self, budget: object, picture: object = None, box: object = None) -> object:
        """The answer for a box in a picture, or else for the live frame."""
        seconds = wire.to_number("budget", budget, float, LONGEST_BUDGET)
        region = wire.to_region(picture, box) if picture else {}
        result = self._call("classify", time_budget=seconds, **region).result
        return {
            "label": result.label,
            "unknown": result.status == result.UNKNOWN,
            "confidence": result.confidence,
            "elapsed": result.elapsed,
            "stages": [
                {"leader": stage.leader, "left": stage.classes_left, "time": stage.time}
                for stage in result.stages
            ],
        }

    def teach(self, label: object, picture: object, box: object) -> str:
        return self._change(
            "learn_class", label=labels.checked(label), **wire.to_region(picture, box)
        )

    def views(self, label: object) -> object:
        return [
            {
                "id": view.id,
                "picture": wire.to_url(view.picture.data),
                "box": as_box(view.box),
            }
            for view in self._call("list_views", label=labels.checked(label)).views
        ]

    def rename(self, label: object, new_label: object) -> str:
        return self._change(
            "rename_class", label=labels.checked(label), new_label=labels.checked(new_label)
        )

    def forget(self, label: object) -> str:
        return self._change("forget_class", label=labels.checked(label))

    def forget_view(self, id: object) -> str:
        return self._change("forget_view", id=wire.to_number("id", id, int, LAST_ID))

    def undo(self) -> str:
        return self._change("undo")

    def _change(self, service: str, **fields: object) -> str:
        """Change the memory, and return the classifier's account of it."""
        return str(self._call(service, **fields).message)

    def _call(self, service: str, **fields: object) -> Any:
        """Have the node's thread make a call, and wait for the reply."""
        reply: futures.Future[Any] = futures.Future()

        async def relay() -> None:
            try:
                reply.set_result(await self._calls(service, **fields))
            except Exception as error:  # it is for the server's thread to answer
                reply.set_exception(error)

        self._node.spawn(relay)
        if not futures.wait([reply], PATIENCE).done:
            raise TimeoutError(f"the classifier has not answered {service} in {PATIENCE:g} s")
        return reply.result()
