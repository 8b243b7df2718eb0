"""The web server: GET gives the page's files, and a POST of JSON to /api/NAME calls a function."""

from __future__ import annotations

import contextlib
import inspect
import json
import socket
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from active_vision.panel import guard
from active_vision.panel.guard import Refusal
from active_vision.panel.settings import PanelSettings
from active_vision.panel.text import plain

MOST_CONNECTIONS = 32
MOST_BYTES = 2_000_000  # in the body of a request
LIFETIME = 30.0  # seconds that a connection may last
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
STATIC = Path(__file__).with_name("static")
FILES = {f"/{file.name}": file for file in STATIC.iterdir() if file.suffix in TYPES}
FILES["/"] = STATIC / "index.html"


class Server(ThreadingTCPServer):
    """The functions of `api` return JSON data, or fail with ValueError or OSError."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = MOST_CONNECTIONS

    def __init__(self, settings: PanelSettings, api: Mapping[str, Callable[..., object]]) -> None:
        self.token = settings.panel_token
        self.api = {f"/api/{name}": function for name, function in api.items()}
        self.address_family = socket.AF_INET6 if ":" in settings.panel_address else socket.AF_INET
        self._deadlines: dict[socket.socket, float] = {}  # of the open connections
        super().__init__((settings.panel_address, settings.panel_port), Handler)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        self._deadlines[request] = time.monotonic() + LIFETIME
        return len(self._deadlines) <= MOST_CONNECTIONS

    def shutdown_request(self, request: Any) -> None:
        self._deadlines.pop(request, None)
        super().shutdown_request(request)

    def service_actions(self) -> None:
        """Hang up on those who stay too long, even if they keep sending."""
        for connection, deadline in self._deadlines.copy().items():
            if time.monotonic() > deadline:
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


class Handler(BaseHTTPRequestHandler):
    server: Server

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # the browser has gone
            super().handle()

    def do_GET(self) -> None:
        self._answer(self._file)

    def do_POST(self) -> None:
        self._answer(self._call)

    def end_headers(self) -> None:
        for name, value in guard.HEADERS.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged: there are dozens a second, and they hold strangers' text."""

    def _answer(self, respond: Callable[[], tuple[str, str]]) -> None:
        try:
            guard.admit(self.headers, self.server.token)
            self._send(HTTPStatus.OK, *respond())
        except Refusal as refusal:
            self._send(refusal.status, "text/plain", str(refusal))

    def _file(self) -> tuple[str, str]:
        if not (file := FILES.get(self.path.partition("?")[0])):
            raise Refusal(HTTPStatus.NOT_FOUND, "there is no such page")
        return TYPES[file.suffix], file.read_text("utf-8")

    def _call(self) -> tuple[str, str]:
        guard.admit_command(self.headers)
        if not (function := self.server.api.get(self.path)):
            raise Refusal(HTTPStatus.NOT_FOUND, "there is no such command")
        try:
            fields = json.loads(self._body())
            inspect.signature(function).bind(**fields)
        except (ValueError, TypeError, RecursionError) as error:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"malformed request: {error}") from None
        try:
            return "application/json", json.dumps(function(**fields))
        except ValueError as error:
            raise Refusal(HTTPStatus.BAD_REQUEST, plain(str(error))) from None
        except OSError as error:
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error)) from None

    def _body(self) -> bytes:
        length = int(self.headers.get("Content-Length", "0"))
        if not 0 <= length <= MOST_BYTES:
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"send at most {MOST_BYTES} bytes")
        return self.rfile.read(length)

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if status == HTTPStatus.UNAUTHORIZED:
            self.send_header("WWW-Authenticate", 'Basic realm="active_vision", charset="UTF-8"')
        self.end_headers()
        self.wfile.write(body)
