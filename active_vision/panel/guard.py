"""Who may use the panel, and what a browser may do with its replies."""

from __future__ import annotations

import base64
import hmac
import ipaddress
from email.message import Message
from http import HTTPStatus
from urllib.parse import urlsplit

HEADERS = {  # on every reply
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Refusal(Exception):
    """A request that is not served, and why."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def admit(headers: Message, token: str) -> None:
    """Refuse a request without the token or, if there is none, one to a name but loopback's.

    Another site can point its own name at this machine, but cannot change the `Host` it sends.
    """
    if token:
        if not hmac.compare_digest(_password(headers.get("Authorization", "")), token.encode()):
            raise Refusal(HTTPStatus.UNAUTHORIZED, "give panel_token as the password")
    elif not _is_loopback(headers.get("Host", "")):
        raise Refusal(HTTPStatus.FORBIDDEN, "open the panel at localhost, or set panel_token")


def admit_command(headers: Message) -> None:
    """Refuse what another site's page sends. No browser lets it post JSON without our consent."""
    host, origin = headers.get("Host"), headers.get("Origin")
    foreign = origin not in (None, f"http://{host}", f"https://{host}")
    if foreign or headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise Refusal(HTTPStatus.FORBIDDEN, "only the panel's own page may do this")
    if headers.get_content_type() != "application/json":
        raise Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send application/json")


def _password(authorization: str) -> bytes:
    """The password of HTTP Basic authentication, whatever the user name."""
    try:
        return base64.b64decode(authorization.removeprefix("Basic ")).partition(b":")[2]
    except ValueError:
        return b""


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
