"""Joins the web server to a node."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from active_vision.panel.server import Server
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.panel.commands import COMMANDS, Commands
from active_vision.ros.teach.panel.live import Live
from active_vision.ros.teach.panel.watching import Watching


class Panel:
    """Serves the page, on threads of its own, for a node whose settings are `PanelSettings`."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._server: Server | None = None
        if not node.settings.panel_port:
            return
        url, commands = node.settings.panel_url, Commands(node)
        watching = Watching(node, commands)
        api: dict[str, Callable[..., object]] = {
            "live": Live(node).after,
            "watch": watching.watch,
            "hold": watching.hold,
            **{name: getattr(commands, name) for name in COMMANDS},
        }
        try:
            self._server = Server(node.settings, api)
        except OSError as error:
            node.get_logger().error(
                f"running without the panel: cannot listen at {url} ({error.strerror}). Each "
                "teach_node needs a panel_port of its own, on a panel_address of this machine"
            )
            return
        threading.Thread(target=self._server.serve_forever, name="panel", daemon=True).start()
        node.get_logger().info(f"the panel is at {url}")

    def close(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
