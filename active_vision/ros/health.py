"""A node's line on `/diagnostics`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

PERIOD = 1.0  # seconds


class Report(NamedTuple):
    """What one part of a node has measured, and what is wrong with it, if anything."""

    values: Mapping[str, float]
    problem: str = ""
    error: bool = False  # the problem is more than a warning


class Health:
    """Gathers the reports of a node's parts, while someone subscribes."""

    def __init__(self, node: Node) -> None:
        self.reporters: list[Callable[[], Report]] = []
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)

    def publish(self) -> None:
        if not self._publisher.get_subscription_count():
            return
        reports = [report() for report in self.reporters]
        problems = "; ".join(report.problem for report in reports if report.problem)
        failed = any(report.problem and report.error for report in reports)
        level = DiagnosticStatus.ERROR if failed else DiagnosticStatus.WARN
        status = DiagnosticStatus(
            level=level if problems else DiagnosticStatus.OK,
            name=self._node.get_fully_qualified_name(),
            hardware_id=self._node.get_namespace(),
            message=problems or "running",
            values=[
                KeyValue(key=key, value=str(round(value, 1)))
                for report in reports
                for key, value in report.values.items()
            ],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
