"""What the action servers share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup

from active_vision.ros.client import ACTION_QUEUES
from active_vision.ros.discovery import ReplyGate
from active_vision.ros.node import VisionNode
from active_vision.ros.services import MOST_CALLS, Handler, guarded


def serve(
    node: VisionNode[Any],
    kind: Any,
    name: str,
    handle: Handler,
    *,
    result_kept: int,
    most: int = MOST_CALLS,
    on_cancel: Callable[[ServerGoalHandle], None] = lambda _: None,
) -> None:
    """Offer an action. Every goal is accepted, so that its result can say what is wrong.

    `handle` is given the goal and its result. `result_kept` is in seconds.
    """
    answer = guarded(node, name, handle, most)
    gate = ReplyGate(node, f"{name}/_action/send_goal", f"{name}/_action/get_result")

    async def accept(_: object) -> GoalResponse:
        await gate.wait()
        return GoalResponse.ACCEPT

    async def execute(goal: ServerGoalHandle) -> Any:
        result = await answer(goal, kind.Result())
        if goal.is_cancel_requested:  # which outranks the outcome
            goal.canceled()
        elif result.success:
            goal.succeed()
        else:
            goal.abort()
        return result

    def cancel(goal: ServerGoalHandle) -> CancelResponse:
        on_cancel(goal)
        return CancelResponse.ACCEPT

    server = ActionServer(
        node,
        kind,
        name,
        execute_callback=execute,
        goal_callback=accept,
        cancel_callback=cancel,
        callback_group=ReentrantCallbackGroup(),
        result_timeout=result_kept,
        **ACTION_QUEUES,
    )
    node.close_with(server.destroy)
