"""The Fast DDS profile that a node runs under."""

from __future__ import annotations

import os
from pathlib import Path

PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"


def suit_profile_to_confinement() -> None:
    """On a robot that is confined to localhost, swap the shipped profile for its loopback twin.

    ROS then sets up transports of its own, whose shared memory `fastdds.xml` cannot enlarge.
    """
    profile = Path(os.environ.get(PROFILE, ""))
    confined = (
        os.environ.get("ROS_LOCALHOST_ONLY") == "1"
        or os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST"
    )
    if confined and profile.match("share/active_vision/config/fastdds.xml"):
        os.environ[PROFILE] = str(profile.with_name("fastdds_loopback.xml"))
