"""A small blocking client, for scripts that have no node of their own."""

from __future__ import annotations

import contextlib
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
from rclpy.qos import QoSProfile
from std_srvs.srv import SetBool, Trigger

from active_vision import srv
from active_vision.action import Recognize, Search, WaitFor

SERVICES = {
    "classify": srv.Classify,
    "find_objects": srv.FindObjects,
    "locate_object": srv.LocateObject,
    "learn_class": srv.LearnClass,
    "finish_learning": Trigger,
    "correct": srv.Correct,
    "rename_class": srv.RenameClass,
    "forget_class": srv.ForgetClass,
    "forget_view": srv.ForgetView,
    "undo": Trigger,
    "list_changes": srv.ListChanges,
    "undo_change": srv.UndoChange,
    "list_classes": srv.ListClasses,
    "list_views": srv.ListViews,
    "list_objects": srv.ListObjects,
    "clear_objects": Trigger,
    "fixation_node/enable": SetBool,
    "fixation_node/reset": Trigger,
}
ACTIONS = {"recognize": Recognize, "search": Search, "wait_for": WaitFor}
PATIENCE = 60.0  # seconds; nodes start slowly on a busy machine
# Fast DDS queues the replies to all of a service's clients at each one. With the default depth of
# ten, a client that is held up for a moment loses its own.
REPLIES = QoSProfile(depth=1000)
# For both ends of an action, whose default depth of ten loses most of a burst of goals.
ACTION_QUEUES = {f"{part}_service_qos_profile": REPLIES for part in ("goal", "result", "cancel")}


class Client:
    """A node that spins on a thread of its own, so that its methods can block.

    `check` is called during every wait, and may raise to end it.
    """

    def __init__(self, namespace: str = "/", check: Callable[[], None] = lambda: None) -> None:
        self._check = check
        self._context = rclpy.Context()
        self._context.init(args=[])
        self.node = rclpy.create_node(
            f"client_{uuid.uuid4().hex[:8]}",
            namespace=namespace,
            context=self._context,
            start_parameter_services=False,
        )
        self._clients: dict[str, Any] = {}
        self._actions = {
            name: ActionClient(self.node, ACTIONS[name], name, **ACTION_QUEUES) for name in ACTIONS
        }
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._open = True
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def call(self, service: str, **fields: object) -> Any:
        """Call one of `SERVICES` and return its reply: `call("learn_class", label="mug")`."""
        kind = SERVICES[service]
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service, qos_profile=REPLIES)
        client = self._clients[service]
        self.wait_until(client.service_is_ready, f"the service {service}")
        return self.result(client.call_async(kind.Request(**fields)), f"a reply from {service}")

    def correct(self, label: str | None = None, **fields: object) -> Any:
        """Say that the object in view is `label`, or with None nothing that was taught."""
        return self.call("correct", label=label or "", **fields)

    def search(self, on_feedback: Callable[[Any], None] = lambda _: None, **fields: object) -> Any:
        """Send a goal to the `search` action, and return its handle: `search(label="mug")`."""
        return self._send("search", on_feedback, fields)

    def recognize(
        self, on_feedback: Callable[[Any], None] = lambda _: None, **fields: object
    ) -> Any:
        """Send a goal to the `recognize` action, and return its handle."""
        return self._send("recognize", on_feedback, fields)

    def wait_for(self, **fields: object) -> Any:
        """Send a goal to the `wait_for` action, and return its handle."""
        return self._send("wait_for", lambda _: None, fields)

    def outcome(self, goal: Any) -> Any:
        """Block until a goal has ended, and return its `status` and `result`."""
        return self._ask(goal.get_result_async, "a goal's result")

    def cancel(self, goal: Any) -> Any:
        return self._ask(goal.cancel_goal_async, "a goal to be cancelled")

    def result(self, future: Any, what: str) -> Any:
        """Block until a future of this node is done, and return its result."""
        replied = threading.Event()
        future.add_done_callback(lambda _: replied.set())
        self.wait_until(lambda: replied.wait(0.1), what, pause=0)
        return future.result()

    def listen(self, kind: type, topic: str, keep: int | None = 100) -> deque[Any]:
        """Subscribe, and return the queue in which the last `keep` messages collect."""
        messages: deque[Any] = deque(maxlen=keep)
        self.node.create_subscription(kind, topic, lambda message: messages.append(message), 10)
        return messages

    def wait_until(self, condition: Callable[[], object], what: str, pause: float = 0.01) -> None:
        """Block until the condition holds, or raise a TimeoutError that names `what`."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self._check()
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {PATIENCE:.0f} s for {what}")
            time.sleep(pause)

    def close(self) -> None:
        self._open = False
        self._thread.join()
        self._executor.shutdown()
        for action in self._actions.values():
            action.destroy()
        self.node.destroy_node()
        self._context.try_shutdown()

    def _send(
        self, name: str, on_feedback: Callable[[Any], None], fields: dict[str, object]
    ) -> Any:
        action = self._actions[name]
        self.wait_until(action.server_is_ready, f"the action {name}")
        goal = ACTIONS[name].Goal(**fields)
        return self._ask(
            lambda: action.send_goal_async(goal, lambda message: on_feedback(message.feedback)),
            f"{name} to take a goal",
        )

    def _ask(self, send: Callable[[], Any], what: str) -> Any:
        """Send from the spinning thread: rclpy's actions lose a reply that overtakes its sender."""
        return self.result(self.result(self._executor.create_task(send), what), what)

    def _spin(self) -> None:
        with contextlib.suppress(ExternalShutdownException):
            while self._open:
                self._executor.spin_once(timeout_sec=0.1)
