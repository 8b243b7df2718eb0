"""What every node shares: settings, diagnostics, a debug image, and a clean start and end."""

from __future__ import annotations

import contextlib
import gc
import itertools
import math
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass
from typing import Generic, TypeVar

import cv2
import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import ParameterException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from active_vision.images import Array
from active_vision.ros import health, images, parameters
from active_vision.settings import Settings, setting

TICK = 0.2  # seconds
COMPLAINT_PERIOD = 5.0  # seconds
GRACE = 1.5  # seconds that a node has to end by itself
# A thread that wants the interpreter waits this long for it. Python's 5 ms would spoil a deadline.
SWITCH_INTERVAL = 0.0002


@dataclass(frozen=True)
class NodeSettings(Settings):
    threads: int = setting(1, "Threads that OpenCV may use", within=(1, 64))


S = TypeVar("S", bound=NodeSettings)
T = TypeVar("T")


class VisionNode(Node, Generic[S]):
    """A node whose callbacks all run on one thread. `run` makes a process of it."""

    def __init__(self, name: str, settings: type[S]) -> None:
        super().__init__(name)
        self.settings = parameters.declare(self, settings)
        cv2.setNumThreads(self.settings.threads)
        self._debug = self.create_publisher(Image, "~/debug_image", 1)
        self.health = health.Health(self)
        self._ticks = itertools.count(1)
        self._chores: list[Callable[[], None]] = []
        self._complained: dict[str, float] = {}  # when, by subject
        self.create_timer(TICK, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def regularly(self, chore: Callable[[], None]) -> None:
        """Call `chore` every `TICK`, even while simulated time stands still."""
        self._chores.append(chore)

    def complain(self, problem: str) -> None:
        """Log a problem that may recur with every frame, once in `COMPLAINT_PERIOD` at most.

        Each subject has its own period. That is the wording up to a colon, whatever its numbers.
        """
        subject, now = re.sub(r"[-+.\d]", "", problem.partition(":")[0]), time.monotonic()
        if now - self._complained.get(subject, -math.inf) >= COMPLAINT_PERIOD:
            self._complained[subject] = now
            self.get_logger().warning(problem)

    @property
    def watched(self) -> bool:
        """Whether anyone subscribes to the debug image."""
        return bool(self._debug.get_subscription_count())

    def show(self, draw: Callable[[], Array], header: Header) -> None:
        """Draw and publish the debug image, if anyone is watching."""
        if self.watched:
            self._debug.publish(images.encode(draw(), header))

    async def outcome(self, work: futures.Future[T]) -> T:
        """The result of work on another thread. Other callbacks run in the meantime."""
        done, executor = Future(), self.executor

        def resume(_: object) -> None:
            done.set_result(None)
            executor.wake()

        work.add_done_callback(resume)
        await done
        return work.result()

    def close(self) -> None:
        """Stop the node's own threads and release its files."""

    def _tick(self) -> None:
        for chore in self._chores:
            chore()
        if next(self._ticks) % round(health.PERIOD / TICK) == 0:
            self.health.publish()


def run(make_node: Callable[[], VisionNode[S]], *, niceness: int = 0) -> None:
    """Spin a node until Ctrl-C or SIGTERM. One that cannot start says why in one line.

    A node with no deadlines of its own gives way to those that have them, by its `niceness`.
    """
    os.nice(niceness)
    sys.setswitchinterval(SWITCH_INTERVAL)
    stop = _stop_on_signal()
    with contextlib.ExitStack() as cleanup:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        cleanup.callback(rclpy.try_shutdown)
        try:
            node = make_node()
        except (ValueError, OSError, ParameterException) as error:
            sys.exit(f"cannot start: {error}")
        cleanup.callback(node.destroy_node)
        cleanup.callback(node.close)
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        gc.freeze()  # a full collection of all that was imported would take longer than a budget
        while not stop.is_set():  # the next tick ends the wait
            executor.spin_once()


def _stop_on_signal() -> threading.Event:
    """An event that Ctrl-C or SIGTERM sets. `GRACE` later the process ends, whatever it is doing.

    Compiling takes many seconds and cannot be interrupted cleanly. The memory file is safe
    wherever a process ends.
    """
    stop, (heard, told) = threading.Event(), os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told)  # written at once, even while the main thread is in machine code
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)

    def wait() -> None:
        os.read(heard, 1)
        stop.set()
        time.sleep(GRACE)
        os._exit(0)

    threading.Thread(target=wait, name="signals", daemon=True).start()
    return stop
