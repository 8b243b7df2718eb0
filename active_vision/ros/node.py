"""What every node shares: settings, diagnostics, a debug image, and a clean start and end."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import itertools
import os
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator
from concurrent import futures
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import cv2
import rclpy
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import ParameterException
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String

from active_vision import progress
from active_vision.images import Array
from active_vision.ros import health, images, parameters, transport
from active_vision.settings import Settings, setting

TICK = 0.2  # seconds
COMPLAINT_PERIOD = 5.0  # seconds
MOST_SUBJECTS = 50  # that are logged in one such period
FAULT_PERIOD = 30.0  # seconds that diagnostics report an unexpected exception for
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
GRACE = 1.5  # seconds that a node has to end by itself
# A thread that wants the interpreter waits this long for it. Python's 5 ms would spoil a deadline.
SWITCH_INTERVAL = 0.0002
BAD_ARGUMENTS = rclpy_implementation.RCLError, rclpy_implementation.UnknownROSArgsError


@dataclass(frozen=True)
class NodeSettings(Settings):
    threads: int = setting(1, "Threads that OpenCV may use", within=(1, 64))
    autostart: bool = setting(True, "Configure and activate itself, with no lifecycle manager")


S = TypeVar("S", bound=NodeSettings)
T = TypeVar("T")


class VisionNode(LifecycleNode, Generic[S]):
    """A lifecycle node whose callbacks all run on one thread. `run` makes a process of it."""

    def __init__(self, name: str, settings: type[S]) -> None:
        super().__init__(name)
        self.created = time.monotonic()
        self.active = False
        self.settings = parameters.declare(self, settings)
        self.add_on_set_parameters_callback(self._on_parameters)
        cv2.setNumThreads(self.settings.threads)
        self._debug = self.create_publisher(Image, "~/debug_image", 1)
        self.health = health.Health(self)
        self._ticks = itertools.count(1)
        self._chores: list[Callable[[], None]] = []
        self._logged: dict[str, float] = {}  # when, by subject, for the last `COMPLAINT_PERIOD`
        self._fault, self._fault_ends = "", 0.0
        self._starting, self._releases = False, contextlib.ExitStack()
        self._problem = String()
        self._problems = self.create_publisher(String, f"{name}/problem", LATCHED)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self)
        self.health.reporters += [self._report_fault, lambda: health.Report({}, self._activity())]
        self.create_timer(TICK, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def begin(self) -> None:
        """Call this once the node has all its parts. A manager may have activated it already."""
        if self.settings.autostart and self._state_machine.current_state[1] == "unconfigured":
            self.trigger_configure()
            self.trigger_activate()
        self._become(active=self.active)

    def on_activate(self, _: object) -> TransitionCallbackReturn:
        return self._become(active=True)

    def on_deactivate(self, _: object) -> TransitionCallbackReturn:
        return self._become(active=False)

    on_shutdown = on_deactivate

    def _LifecycleNodeMixin__on_change_state(self, request: Any, reply: Any) -> Any:
        """rclpy's own service ends the process if a transition is not available."""
        with contextlib.suppress(rclpy_implementation.RCLError):
            return super()._LifecycleNodeMixin__on_change_state(request, reply)
        return reply

    def check_active(self) -> None:
        if not self.active:
            raise ValueError(self._inactivity)

    def close_with(self, release: Callable[[], object]) -> None:
        """Have `close` stop a thread or release a file. The last to be given goes first."""
        self._releases.callback(release)

    def regularly(self, chore: Callable[[], None]) -> None:
        """Call `chore` at each transition and every `TICK`, even if simulated time stands still."""
        self._chores.append(chore)

    @contextlib.contextmanager
    def starting(self) -> Iterator[None]:
        """Keep the node up, and telling how far it is, during slow work that does not use it."""

        def spin() -> None:
            while self._starting:
                self._executor.spin_once()

        self._starting = True
        spinner = threading.Thread(target=spin, name="starting")
        spinner.start()
        try:
            yield
        finally:
            self._starting = False
            self._executor.wake()
            spinner.join()

    def announce(self, problem: str) -> None:
        """Tell the other nodes why this one has nothing for them; empty if it has."""
        problem = problem if self._starting else self._inactivity or problem
        if problem != self._problem.data:
            self._problem.data = problem
            self._problems.publish(self._problem)

    def complain(self, problem: str) -> None:
        """Log a problem that may recur with every frame, once in `COMPLAINT_PERIOD` at most."""
        if self._is_news(problem):
            self.get_logger().warning(problem)

    def fault(self, error: Exception) -> str:
        """Log and report an exception that nothing expected. Returns a line for the caller."""
        self._fault = f"internal error, see the node's log: {error!r}"
        self._fault_ends = time.monotonic() + FAULT_PERIOD
        if self._is_news(type(error).__name__):
            self.get_logger().error("".join(traceback.format_exception(error)))
        return self._fault

    @contextlib.contextmanager
    def surviving(self) -> Iterator[None]:
        """Make a `fault` of any exception, and go on."""
        try:
            yield
        except Exception as error:
            self.fault(error)

    def spawn(self, work: Callable[..., Awaitable[None]], *arguments: object) -> None:
        """Run a coroutine on the node's thread. Some versions of rclpy lose a task's exception."""

        async def task() -> None:
            with self.surviving():
                await work(*arguments)

        self._executor.create_task(task)

    def create_subscription(
        self, kind: type, topic: str, callback: Callable[[Any], object], *rest: Any, **options: Any
    ) -> Any:
        """As rclpy's, but an exception costs only its message."""

        def take(message: Any) -> None:
            with self.surviving():
                callback(message)

        return super().create_subscription(kind, topic, take, *rest, **options)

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
        self._releases.close()

    @property
    def _inactivity(self) -> str:
        name = self.get_fully_qualified_name()
        return (
            "" if self.active else f"{name} is inactive: activate it, as `ros2 lifecycle set` does"
        )

    def _become(self, *, active: bool) -> TransitionCallbackReturn:
        """Subscriptions come and go by their chores, and with them all the work."""
        self.active = active
        self.announce("")
        self._do_chores()
        return TransitionCallbackReturn.SUCCESS

    def _on_parameters(self, changes: list[Parameter]) -> SetParametersResult:
        try:
            self.settings = parameters.changed(self.settings, changes)
        except ValueError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _tick(self) -> None:
        if self.active and not self._starting:
            self._do_chores()
        with self.surviving():
            self._report()

    def _do_chores(self) -> None:
        for chore in self._chores:
            with self.surviving():
                chore()

    def _report(self) -> None:
        activity = self._activity()
        if self._starting or not self.active:
            self.announce(activity)
        if progress.under_way and self._is_news(activity):
            self.get_logger().info(activity)
        if next(self._ticks) % round(health.PERIOD / TICK) == 0:
            self.health.publish()

    def _activity(self) -> str:
        work = [f"{activity}, {count}" for activity, count in progress.under_way.copy().items()]
        return ": ".join(["still starting", *work] if self._starting else work)

    def _report_fault(self) -> health.Report:
        return health.Report({}, self._fault * (time.monotonic() < self._fault_ends), error=True)

    def _is_news(self, line: str) -> bool:
        """Each subject has its own period. That is the wording up to a colon, but for numbers."""
        subject, now = re.sub(r"[-+.\d]", "", line.partition(":")[0]), time.monotonic()
        self._logged = {s: t for s, t in self._logged.items() if now - t < COMPLAINT_PERIOD}
        if subject in self._logged or len(self._logged) >= MOST_SUBJECTS:
            return False
        self._logged[subject] = now
        return True


def run(make_node: Callable[[], VisionNode[S]], *, niceness: int = 0) -> None:
    """Spin a node until Ctrl-C or SIGTERM. One that cannot start says why in one line.

    A node with no deadlines of its own gives way to those that have them, by its `niceness`.
    """
    os.nice(niceness)
    sys.setswitchinterval(SWITCH_INTERVAL)
    transport.suit_profile_to_confinement()
    stop = _stop_on_signal()
    with contextlib.ExitStack() as cleanup:
        try:
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
            cleanup.callback(rclpy.try_shutdown)
            node = make_node()
        except (ValueError, OSError, ParameterException, *BAD_ARGUMENTS) as error:
            sys.exit(f"cannot start: {error}")
        cleanup.callback(node.destroy_node)
        cleanup.callback(node.close)
        node.begin()
        give_back_memory()
        gc.freeze()  # a full collection of all that was imported would take longer than a budget
        while not stop.is_set():  # the next tick ends the wait
            node.executor.spin_once()


def give_back_memory() -> None:
    """Large temporary arrays would stay with the process. It is quick once start-up is frozen."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)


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
