"""The three nodes under a 640x480, 30 Hz camera: rates with 20 classes, deadlines with 100.

This process is the camera and the client, and shares the cores with the nodes. It prints JSON.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import itertools
import json
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from active_vision.msg import Classification, Features, Fixation
from rclpy.time import Time
from sensor_msgs.msg import Image, RegionOfInterest

from active_vision.datasets.samples import Sample
from active_vision.datasets.splits import read_split
from active_vision.images import Array
from active_vision.ros.client import Client
from active_vision.ros.conversion import as_roi
from active_vision.ros.images import encode
from active_vision.ros.node import SWITCH_INTERVAL
from active_vision.ros.processes import NODES, private_domain
from active_vision.ros.simulation.camera import Camera
from active_vision.simulation.scene import PHOTOGRAPHS, Pose, render
from benchmarks.bench import Row, read

CAMERA_RATE = 30  # Hz
SECONDS = 10  # that the topics are watched for
TOPICS = {"features": Features, "classification": Classification, "fixation": Fixation}
BUDGETS = (3, 10, 30, 100)  # milliseconds
CALLS = 200  # for each budget
WATCH = 30.0  # seconds; `finish_learning` ends it sooner


def start_camera(client: Client, pictures: list[Array], rate: float) -> None:
    frames = itertools.cycle(map(encode, pictures))
    publisher = client.node.create_publisher(Image, "image", 1)

    def publish() -> None:
        frame = next(frames)
        frame.header.stamp = client.node.get_clock().now().to_msg()
        publisher.publish(frame)

    client.node.create_timer(1 / rate, publish)


def watch(client: Client, topic: str) -> list[float]:
    """A list that gains the age in seconds of each message's frame, on its arrival."""
    ages: list[float] = []

    def note(message: Features | Classification | Fixation) -> None:
        ages.append(time.time() - Time.from_msg(message.header.stamp).nanoseconds / 1e9)

    client.node.create_subscription(TOPICS[topic], topic, note, 10)
    client.wait_until(lambda: ages, topic)
    return ages


def topic_rates(client: Client, seconds: float) -> Iterator[Row]:
    """The frames of a node that falls behind grow older."""
    watched = {topic: watch(client, topic) for topic in TOPICS}
    for ages in watched.values():
        ages.clear()
    time.sleep(seconds)
    for topic, ages in {topic: 1000 * np.array(ages) for topic, ages in watched.items()}.items():
        early, late = (float(np.median(half)) for half in np.array_split(ages, 2))
        yield {
            "Topic": f"`{topic}`",
            "Rate, Hz": len(ages) / seconds,
            "Frame's age in the first half, ms": early,
            "In the second, ms": late,
            "Worst, ms": float(ages.max()),
        }


def succeed(client: Client, service: str, **fields: object) -> Any:
    if not (reply := client.call(service, **fields)).success:
        raise SystemExit(f"{service}: {reply.message}")
    return reply


def round_trip(client: Client, service: str, **fields: object) -> float:
    """Milliseconds until the reply, which must be a success."""
    start = time.monotonic()
    succeed(client, service, **fields)
    return 1000 * (time.monotonic() - start)


def teach(client: Client, samples: Iterable[Sample]) -> None:
    for label, path, box in samples:
        x, y, width, height = box or (0, 0, 0, 0)
        roi = RegionOfInterest(x_offset=x, y_offset=y, width=width, height=height)
        round_trip(client, "learn_class", label=label, image=encode(cv2.imread(str(path))), roi=roi)


def deadlines(client: Client, lesson: Sample) -> Iterator[Row]:
    """The very first call is the node's first; others come right after a teaching."""
    for budget in BUDGETS:
        trips = []
        for call in range(CALLS):
            trips.append(round_trip(client, "classify", time_budget=budget / 1000))
            if call % 100 == 50:
                teach(client, [lesson])
            else:
                time.sleep(0.01)
        yield {
            "Budget, ms": budget,
            "Within budget + 5 ms, %": 100 * float(np.mean(np.array(trips) <= budget + 5)),
            "Median, ms": float(np.median(trips)),
            "99th percentile, ms": float(np.percentile(trips, 99)),
            "First call, ms": trips[0],
            "Worst after teaching, ms": max(trips[51::100]),
        }


def first_answers(client: Client) -> Iterator[Row]:
    """From the last frame of a watched teaching until a `classify` names the object."""
    camera, delays = Camera(client.node, CAMERA_RATE), []
    for label in PHOTOGRAPHS:
        image, box = render(label, Pose())
        lesson = {"label": label, "roi": as_roi(box), "not_before": camera.show(image)}
        with ThreadPoolExecutor(1) as pool:
            watching = pool.submit(succeed, client, "learn_class", duration=WATCH, **lesson)
            for turn in np.linspace(0, 0.6, CAMERA_RATE):
                camera.show(render(label, Pose(turn=(0, turn, 0))).image)
                time.sleep(1 / CAMERA_RATE)
            last = time.monotonic()
            succeed(client, "finish_learning")
            watching.result()
        client.wait_until(functools.partial(names, client, label), label, pause=0)
        delays.append(1000 * (time.monotonic() - last))
    yield {
        "Watched teachings": len(delays),
        "Last frame to first right answer: median, ms": float(np.median(delays)),
        "Worst, ms": max(delays),
    }


def names(client: Client, label: str) -> bool:
    return bool(client.call("classify").result.label == label)


def main() -> None:
    data = Path(sys.argv[1])
    scenes, coil = read_split(data / "scenes.tsv"), read_split(data / "coil100-6.tsv")
    sys.setswitchinterval(SWITCH_INTERVAL)  # or this process's own threads delay the replies
    with private_domain() as domain:
        nodes = {node: domain.start(node) for node in NODES}
        client = domain.client()
        teach(client, scenes.train)
        paths = sorted({sample.path for sample in scenes.test})
        start_camera(client, [read(path) for path in paths], CAMERA_RATE)
        with contextlib.closing(Client(check=domain.check)) as listener:
            rates = list(topic_rates(listener, SECONDS))
        taught = {sample.label for sample in scenes.train}
        teach(client, (sample for sample in coil.train if sample.label not in taught))
        nodes["classifier_node"].stop()
        domain.start("classifier_node")
        results = client.listen(Classification, "classification")  # keeps the classifier busy
        client.wait_until(lambda: results, "the classifier")
        client.call("classify", time_budget=-1.0)  # refused, but the client is then connected
        gc.freeze()
        timed = list(deadlines(client, scenes.train[0]))
    with private_domain() as domain:
        for node in NODES:
            domain.start(node, **({"frame_wait": 60.0} if node == "classifier_node" else {}))
        client = domain.client()
        teach(client, scenes.train)
        learned = list(first_answers(client))
    print(json.dumps({"ros-topics": rates, "ros-deadlines": timed, "ros-teaching": learned}))


if __name__ == "__main__":
    main()
