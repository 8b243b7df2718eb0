"""The nodes under more than they can do (`overload`), and at work for long (`soak SECONDS`).

This process is the client, and prints JSON. The nodes see simulated photographs.
"""

from __future__ import annotations

import itertools
import json
import resource
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from active_vision.msg import Detections
from rclpy.time import Time
from sensor_msgs.msg import Image

from active_vision.geometry import Box
from active_vision.ros.client import Client
from active_vision.ros.conversion import as_roi
from active_vision.ros.images import encode
from active_vision.ros.node import SWITCH_INTERVAL
from active_vision.ros.processes import NODES, Domain, Process, private_domain
from active_vision.ros.simulation.camera import Camera
from active_vision.simulation.scene import MOBILE, Pose, mobile, render
from benchmarks.bench import Row, Tables
from benchmarks.pipeline import TOPICS, start_camera, succeed

PARAMETERS: dict[str, dict[str, Any]] = {
    "classifier_node": {"stale_after": 60.0, "frame_wait": 60.0},  # late frames are to be measured
    "teach_node": {"panel_port": 0},
}
CLIENTS = 8
SPELL = 4.0  # seconds that each kind of load lasts
BUDGET = 0.01  # seconds
SOAK_RATE = 4.0  # frames a second
WARM_UP = 0.15  # of a soak
SETTLED = 5  # rounds, of which the median RAM is taken


def start(domain: Domain, names: tuple[str, ...]) -> tuple[dict[str, Process], Client]:
    """Nodes that know the photographs of the mobile."""
    nodes = {name: domain.start(name, **PARAMETERS.get(name, {})) for name in names}
    client = domain.client()
    for label in MOBILE:
        image, box = render(label, Pose())
        succeed(client, "learn_class", label=label, image=encode(image), roi=as_roi(box))
    return nodes, client


def megabytes(nodes: Mapping[str, Process]) -> list[float]:
    """Each node's own RAM: what is resident, less mapped files and the transport's buffers."""
    pages = (Path(f"/proc/{node.popen.pid}/statm").read_text().split() for node in nodes.values())
    return [
        (int(resident) - int(shared)) * resource.getpagesize() / 1e6
        for _, resident, shared, *_ in pages
    ]


def growth(nodes: Mapping[str, Process], before: list[float], after: list[float]) -> list[Row]:
    return [
        {
            "Node": f"`{name}`",
            "RAM after warm-up, MB": first,
            "At the end, MB": last,
            "Growth, %": 100 * (last / first - 1),
        }
        for name, first, last in zip(nodes, before, after, strict=True)
    ]


def overload(domain: Domain) -> Tables:
    nodes, client = start(domain, NODES)
    clients = [domain.client() for _ in range(CLIENTS)]
    frames = [cv2.resize(mobile(step / 30)[60:420], (1920, 1080)) for step in range(4)]
    hardware = domain.client()
    start_camera(hardware, frames, 60)
    hardware.listen(TOPICS["fixation"], "fixation")  # or fixation_node would rest
    now = client.node.get_clock().now().to_msg()
    for each in clients:
        succeed(each, "classify", not_before=now)

    def teach() -> None:
        middle = as_roi(Box.around(960, 540, 400, 400))
        succeed(client, "learn_class", label="cat", roi=middle, duration=1.0)

    loads: dict[str, tuple[int, Callable[[], object]]] = {
        "One client": (1, lambda: time.sleep(0.1)),
        "One, beside unlimited `find_objects`": (1, lambda: succeed(client, "find_objects")),
        "One, beside watched teaching": (1, teach),
        f"{CLIENTS} clients": (CLIENTS, lambda: time.sleep(0.1)),
    }
    rows = [{"Load": name} | spell(clients[:n], beside) for name, (n, beside) in loads.items()]
    before = megabytes(nodes)
    rows.append(
        {"Load": f"{CLIENTS} clients, for longer"}
        | spell(clients, loads["One client"][1], 2 * SPELL)
    )
    return {"load": rows, "load-ram": growth(nodes, before, megabytes(nodes))}


def spell(clients: list[Client], beside: Callable[[], object], seconds: float = SPELL) -> Row:
    """Each client calls `classify` over and over, while this thread repeats `beside`."""
    over = threading.Event()
    calls: list[tuple[bool, float, float]] = []  # success, round trip, the frame's age

    def ask(client: Client) -> None:
        while not over.wait(BUDGET):
            asked = time.time()
            reply = client.call("classify", time_budget=BUDGET)
            taken = Time.from_msg(reply.result.header.stamp).nanoseconds / 1e9
            calls.append((reply.success, time.time() - asked, time.time() - taken))

    with ThreadPoolExecutor(len(clients)) as pool:
        asking, until = pool.map(ask, clients), time.monotonic() + seconds
        try:
            while time.monotonic() < until:
                beside()
        finally:
            over.set()
        list(asking)
    answered, trips, ages = np.transpose(calls)
    return {
        "Calls": len(calls),
        "Answered, %": 100 * answered.mean(),
        "Median, ms": 1000 * np.median(trips),
        "99th percentile, ms": 1000 * np.percentile(trips, 99),
        "Worst, ms": 1000 * trips.max(),
        "Oldest frame, ms": 1000 * ages[answered > 0].max(),
    }


def soak(domain: Domain, seconds: float) -> Tables:
    camera = Camera(domain.client().node, SOAK_RATE)
    nodes, client = start(domain, NODES)
    work(client, camera, 0)
    for node in nodes.values():  # a node that has compiled is twice as large, which hides growth
        node.stop()
    nodes, client = start(domain, (*NODES, "teach_node"))
    for topic, kind in {
        **TOPICS,
        "detections": Detections,
        "teach_node/debug_image": Image,
    }.items():
        client.listen(kind, topic, keep=1)
    began, ram = time.monotonic(), []
    for number in itertools.count(1):
        if (elapsed := time.monotonic() - began) > seconds:
            break
        work(client, camera, number)
        if elapsed > WARM_UP * seconds:
            ram.append(megabytes(nodes))
        print(f"{elapsed:.0f} s, MB:", *np.round(megabytes(nodes), 1), file=sys.stderr)
        time.sleep(1)
    first, last = (np.median(part, axis=0).tolist() for part in (ram[:SETTLED], ram[-SETTLED:]))
    return {"soak": [row | {"Rounds": number - 1} for row in growth(nodes, first, last)]}


def work(client: Client, camera: Camera, number: int) -> None:
    """One round of everything, in a new pose and with a new name. It leaves the same classes."""
    label, (image, box) = f"rocket {number}", render("rocket", Pose.numbered(number))
    succeed(client, "learn_class", label=label, roi=as_roi(box), not_before=camera.show(image))
    client.call("learn_class", label=label)  # refused if nothing stands out
    succeed(client, "learn_class", label=label, roi=as_roi(box), duration=1.0)
    succeed(client, "undo")
    size = np.random.default_rng(number).integers(100, 400, 2).tolist()
    succeed(client, "classify", image=encode(image), roi=as_roi(Box.around(320, 240, *size)))
    succeed(client, "find_objects", not_before=camera.show(mobile(number)))
    for budget in (0.003, 0.01, 0.03, 0.0):
        succeed(client, "classify", time_budget=budget)
    for goal in (client.recognize(), client.search(label="cat", timeout=2.0)):
        client.outcome(goal)
    succeed(client, "forget_class", label=label)
    succeed(client, "undo")
    succeed(client, "forget_class", label=label)


def main() -> None:
    sys.setswitchinterval(SWITCH_INTERVAL)  # or this process's own threads delay the replies
    name, *seconds = sys.argv[1:]
    with private_domain() as domain:
        tables = {"overload": overload, "soak": soak}[name](domain, *map(float, seconds))
    print(json.dumps(tables))


if __name__ == "__main__":
    main()
