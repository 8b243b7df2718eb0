"""The parameters of fixation_node."""

from dataclasses import dataclass

from active_vision.attention.head import Head
from active_vision.ros.node import NodeSettings
from active_vision.settings import setting


@dataclass(frozen=True)
class FixationSettings(Head, NodeSettings):
    rate: float = setting(5.0, "Most fixations a second", within=(0.1, 100.0), live=True)
    seed: int = setting(0, "Seed of the random choice of targets", within=(0, 2**31 - 1))
    search_timeout: float = setting(
        30.0, "Seconds for a search whose goal gives none", within=(0.1, 3600.0), live=True
    )
    target_frame: str = setting("", "As the classifier's: a search then follows the base by TF")
    pan_joint: str = setting("", "The pan joint's name; empty: the head never moves")
    tilt_joint: str = setting("", "The tilt joint's name; empty: the head never moves")
    joint_timeout: float = setting(
        0.5, "Seconds after which a joint's state is stale", within=(0.01, 60.0)
    )
    settle_time: float = setting(
        0.15,
        "Seconds after a movement that frames are still skipped",
        within=(0.0, 10.0),
        live=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        joints = {self.pan_joint, self.tilt_joint}
        if any(joints) and len(joints - {""}) != 2:
            raise ValueError("pan_joint and tilt_joint must name two joints, or both be empty")
