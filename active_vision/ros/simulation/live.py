"""The live demo: every node and the browser panel, over a simulated or a real camera."""

from __future__ import annotations

import contextlib
import socket
from pathlib import Path

from active_vision.msg import Features
from active_vision.panel.settings import PanelSettings
from active_vision.ros.client import Client
from active_vision.ros.processes import Domain

FRAME_RATE = 15.0
LOOPBACK = PanelSettings.panel_address


def start(
    domain: Domain, *, profile: str, memory: Path | None, camera: str | None, port: int
) -> str:
    """Start it all, and return the panel's URL once it works. Port 0 is any free one."""
    port = free_port(port)
    if camera is None:
        domain.start("simulation.camera", together=True, rate=FRAME_RATE)
    else:
        domain.start("simulation.video", source=camera)
    domain.start("feature_node", profile=profile)
    domain.start("classifier_node", profile=profile, memory_path=memory or domain.home / "m.db")
    domain.start("fixation_node")
    domain.start("teach_node", panel_port=port)
    with contextlib.closing(Client(check=domain.check)) as client:
        frames = client.listen(Features, "features", keep=1)
        client.wait_until(lambda: frames and listening(port), "the camera and the panel")
        client.call("list_classes")
    return PanelSettings(panel_port=port).panel_url


def free_port(wanted: int = 0) -> int:
    """The wanted port, or any for 0. OSError if it is taken."""
    with socket.create_server((LOOPBACK, wanted)) as probe:
        return int(probe.getsockname()[1])


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
