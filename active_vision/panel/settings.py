"""The parameters of the browser panel."""

from __future__ import annotations

import ipaddress
from dataclasses import dataclass

from active_vision.settings import Settings, setting

SHORTEST_TOKEN = 16  # characters


@dataclass(frozen=True)
class PanelSettings(Settings):
    panel_address: str = setting("127.0.0.1", "The IP address that the browser panel listens on")
    panel_port: int = setting(8765, "The panel's TCP port; 0: no panel", within=(0, 65535))
    panel_token: str = setting("", "The panel's password; required on any address but loopback")

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            address = ipaddress.ip_address(self.panel_address)
        except ValueError:
            raise ValueError(
                f"panel_address must be an IP address such as 127.0.0.1, not {self.panel_address!r}"
            ) from None
        if self.panel_port and not address.is_loopback and not self.panel_token:
            raise ValueError(
                f"panel_address {address} would show the camera to the network: set panel_token too"
            )
        if 0 < len(self.panel_token) < SHORTEST_TOKEN:
            raise ValueError(f"panel_token must have at least {SHORTEST_TOKEN} characters")

    @property
    def panel_url(self) -> str:
        host = f"[{self.panel_address}]" if ":" in self.panel_address else self.panel_address
        return f"http://{host}:{self.panel_port}/"
