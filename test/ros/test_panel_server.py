"""The panel's guards and limits, and the demo that serves it."""

import base64
import contextlib
import http.client
import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time

import cv2
import numpy as np
import pytest

from active_vision import Recognizer
from active_vision.panel import server, text
from active_vision.panel.settings import PanelSettings
from active_vision.ros.simulation.live import LOOPBACK, free_port, listening
from active_vision.ros.teach.panel import wire
from active_vision.simulation.scene import Pose, render

TOKEN = "correct horse battery"
JSON = {"Content-Type": "application/json"}
DEMO = [sys.executable, "-m", "active_vision.cli", "demo"]


def request(port, path="/", body=None, headers=JSON):
    with contextlib.closing(http.client.HTTPConnection(LOOPBACK, port, timeout=30)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        reply.text = reply.read().decode()
        return reply


@contextlib.contextmanager
def serving(**settings):
    port = free_port()
    with server.Server(PanelSettings(panel_port=port, **settings), {"echo": lambda a: a}) as web:
        threading.Thread(target=web.serve_forever, args=[0.02], daemon=True).start()
        yield port
        web.shutdown()


@pytest.mark.parametrize(
    "settings, complaint",
    [
        ({"panel_address": "0.0.0.0"}, "set panel_token"),
        ({"panel_address": "::"}, "set panel_token"),
        ({"panel_address": ""}, "must be an IP address"),
        ({"panel_token": "secret"}, "at least 16"),
        ({"panel_port": 70000}, "panel_port"),
    ],
)
def test_unsafe_settings_are_refused(settings, complaint):
    with pytest.raises(ValueError, match=complaint):
        PanelSettings(**settings)


@pytest.mark.parametrize(
    "path, body, headers, status",
    [
        ("/", None, {"Host": "localhost:1"}, 200),
        ("/", None, {"Host": "[::1]:1"}, 200),
        ("/", None, {"Host": "localhost.example"}, 403),
        ("/../server.py", None, {}, 404),
        ("/api/echo", None, {}, 404),
        ("/api/echo", '{"a": 1}', {"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ("/api/echo", '{"a": 1}', {"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ("/api/echo", '{"a": 1}', {"Host": "a.example", "Origin": "http://a.example"}, 403),
        ("/api/echo", '{"a": 1}', {"Origin": "null"}, 403),
        ("/api/echo", '{"a": 1}', {"Sec-Fetch-Site": "same-site"}, 403),
        ("/api/echo", '{"a": 1}', {"Content-Type": "text/plain"}, 415),
        ("/api/echo", '{"b": 1}', {}, 400),
        ("/api/echo", "[]", {}, 400),
        pytest.param("/api/echo", "[" * 100_000, {}, 400, id="nested"),
        ("/api/echo", "", {"Content-Length": "many"}, 400),
        ("/api/echo", "", {"Content-Length": "-1"}, 413),
        ("/api/echo", "", {"Content-Length": str(server.MOST_BYTES + 1)}, 413),
    ],
)
def test_only_well_formed_requests_of_the_page_itself_are_served(path, body, headers, status):
    with serving() as port:
        reply = request(port, path, body, JSON | headers)
    assert reply.status == status
    assert reply.headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize("path, body", [("/", None), ("/panel.js", None), ("/api/echo", '{"a":1}')])
def test_with_a_token_every_request_needs_it(path, body):
    right, wrong = (base64.b64encode(f"me:{word}".encode()).decode() for word in (TOKEN, "guess"))
    with serving(panel_token=TOKEN) as port:
        assert request(port, path, body).status == 401
        for given, status in [(right, 200), (wrong, 401), ("é", 401)]:
            headers = JSON | {"Authorization": f"Basic {given}", "Host": "robot.example"}
            assert request(port, path, body, headers).status == status


def test_connections_are_bounded_in_number_and_time(monkeypatch):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 1)
    monkeypatch.setattr(server, "LIFETIME", 2.0)
    with serving() as port, socket.create_connection((LOOPBACK, port), 30) as idle:
        with pytest.raises(ConnectionError):
            request(port)
        assert idle.recv(1) == b""
        monkeypatch.setattr(server, "MOST_CONNECTIONS", 2)
        assert request(port).status == 200


@pytest.mark.parametrize(
    "picture, box, complaint",
    [
        (None, [0, 0, 32, 32], "not a JPEG"),
        (wire.compress(np.zeros((16, 4000), np.uint8)), [0, 0, 32, 32], "more than 2048"),
        (wire.compress(np.zeros((64, 64), np.uint8)), [90, 0, 32, 32], "outside"),
        (wire.compress(np.zeros((64, 64), np.uint8)), {"x": 1}, "four numbers"),
    ],
    ids=range(4),
)
def test_a_bad_region_is_refused(picture, box, complaint):
    with pytest.raises(ValueError, match=complaint):
        wire.to_region(picture, box)


@pytest.mark.parametrize("label", ["it's", "the \"a\" and 'b'", "a\\b", "👩\u200d🔧"])
def test_a_label_is_shown_without_escapes(label):
    said = text.plain(f"the node's {label!r} and {label!r}: it's new")
    assert said == f"the node's “{label}” and “{label}”: it's new"


def test_a_node_says_what_it_lacks_and_outlives_a_taken_port(domain):
    port, client = free_port(), domain.client()
    first = domain.start("teach_node", panel_port=port, panel_token=TOKEN)
    client.wait_until(lambda: listening(port), "the panel")
    second = domain.start("teach_node", namespace="/second", panel_port=port)
    headers = JSON | {"Authorization": "Basic " + base64.b64encode(f":{TOKEN}".encode()).decode()}
    assert "no frames on /features" in request(port, "/api/live", "{}", headers).text
    client.wait_until(
        lambda: "classifier_node" in request(port, "/api/memory", "{}", headers).text, "the advice"
    )
    assert request(port, "/api/classify", '{"budget": NaN}', headers).status == 400
    client.wait_until(lambda: "running without the panel" in second.output, "the complaint")
    assert second.popen.poll() is None
    assert first.stop() == 0
    assert TOKEN not in first.output


def test_the_demo_teaches_from_a_video_file_and_keeps_it(tmp_path):
    view, video = render("cat", Pose()), tmp_path / "my cat.avi"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter_fourcc(*"MJPG"), 10, (640, 480))
    for _ in range(3):
        writer.write(view.image)
    writer.release()
    command = [*DEMO, "--camera", video, "--memory", tmp_path / "m.db"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as demo:
        try:
            said = demo.stderr.readline() + demo.stderr.readline()
            port = int(re.search(r"Open http://127.0.0.1:(\d+)/", said)[1])
            frame, deadline = {}, time.monotonic() + 60
            while frame.get("sequence", 0) < 6:  # so the video has looped
                assert time.monotonic() < deadline
                reply = request(port, "/api/live", json.dumps({"sequence": frame.get("sequence")}))
                frame = json.loads(reply.text) if reply.status == 200 else {}
            lesson = {"label": "cat", "picture": frame["picture"], "box": view.box}
            reply = request(port, "/api/teach", json.dumps(lesson))
            assert reply.status == 200, reply.text
        finally:
            demo.send_signal(signal.SIGTERM)
    assert demo.returncode == 0
    assert not listening(port)
    with Recognizer(tmp_path / "m.db") as eye:
        new = render("cat", Pose.numbered(4))
        assert eye.classify(new.image, box=new.box).label == "cat"


def test_the_demo_names_a_video_that_it_cannot_read(tmp_path):
    command = [*DEMO, "--camera", tmp_path / "missing.mp4"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1
    assert "cannot read frames from" in run.stderr and "missing.mp4" in run.stderr
