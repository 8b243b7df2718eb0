"""Settings are typed, documented dataclass fields; ROS parameters derive from them."""

from __future__ import annotations

import dataclasses
from typing import Any, TypeVar, cast

T = TypeVar("T")


def setting(
    default: T,
    description: str,
    *,
    within: tuple[float, float] | None = None,
    choices: tuple[str, ...] | None = None,
    live: bool = False,
) -> T:
    """A dataclass field with a description, the values that it may take, and if it may change."""
    metadata = {"description": description, "within": within, "choices": choices, "live": live}
    return cast(T, dataclasses.field(default=default, metadata=metadata))


@dataclasses.dataclass(frozen=True)
class Settings:
    """The base of every group of settings: it refuses a bad value by name."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value: Any = getattr(self, field.name)
            within, choices = field.metadata.get("within"), field.metadata.get("choices")
            if within and not within[0] <= value <= within[1]:
                raise ValueError(
                    f"{field.name} must be from {within[0]} to {within[1]}, not {value}"
                )
            if choices and value not in choices:
                raise ValueError(f"{field.name} must be one of {', '.join(choices)}, not {value!r}")
