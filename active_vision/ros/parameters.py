"""ROS parameters, derived from a dataclass of settings."""

from __future__ import annotations

import dataclasses
import difflib
from typing import Any, TypeVar

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node
from rclpy.parameter import Parameter

from active_vision.settings import Settings

S = TypeVar("S", bound=Settings)


def declare(node: Node, kind: type[S]) -> S:
    """Declare a parameter for each setting, and return the values they were given."""
    values = {
        field.name: node.declare_parameter(field.name, field.default, _descriptor(field)).value
        for field in dataclasses.fields(kind)
    }
    for name in node._parameter_overrides:  # rclpy ignores those that nothing declares
        # Any other name may be for another node that shares the file.
        if not node.has_parameter(name) and (
            near := difflib.get_close_matches(name, values, 1, 0.85)
        ):
            raise ValueError(f"there is no parameter {name!r}; did you mean {near[0]!r}?")
    return kind(**values)


def changed(settings: S, parameters: list[Parameter]) -> S:
    """The settings with some parameters' new values, or ValueError."""
    values = {each.name: each.value for each in parameters if hasattr(settings, each.name)}
    return dataclasses.replace(settings, **values)


def _descriptor(field: dataclasses.Field[Any]) -> ParameterDescriptor:
    fixed = not field.metadata["live"]
    descriptor = ParameterDescriptor(description=field.metadata["description"], read_only=fixed)
    if choices := field.metadata["choices"]:
        descriptor.additional_constraints = f"One of: {', '.join(choices)}"
    if within := field.metadata["within"]:
        low, high = map(type(field.default), within)
        if isinstance(field.default, float):
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        else:
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
    return descriptor
