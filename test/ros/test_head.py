"""What the head is told, whatever position it reports."""

import math
import time

import numpy as np
import pytest
from ros.calls import succeed
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from active_vision.attention.head import LONGEST_STEP
from active_vision.ros.simulation.camera import Camera
from active_vision.ros.simulation.pan_tilt import JOINTS, PanTilt
from active_vision.simulation import room

MAX_SPEED = 1.0


class StuckHead:
    """Reports the angle `pan`, wherever it is sent."""

    def __init__(self, domain):
        domain.start("feature_node")
        self.node = domain.start("fixation_node", joint_timeout=60.0, max_speed=MAX_SPEED, **JOINTS)
        self.client, self.pan = domain.client(), 0.0
        self.commands = self.client.listen(JointTrajectory, "joint_trajectory", keep=None)
        node = self.client.node
        PanTilt(node, room.gallery(), Camera(node, 10).show, 10).reporting = False
        send = node.create_publisher(JointState, "joint_states", 1).publish
        node.create_timer(
            0.05, lambda: send(JointState(name=["pan", "tilt"], position=[self.pan, 0.0]))
        )
        self.states = self.client.listen(JointState, "joint_states")

    def report(self, pan):
        succeed(self.client, "fixation_node/enable", data=False)
        self.pan = pan
        self.states.clear()
        self.client.wait_until(lambda: len(self.states) > 10, "the new position")
        self.commands.clear()
        succeed(self.client, "fixation_node/enable", data=True)

    def complains(self, cause):
        self.client.wait_until(lambda: cause in self.node.output, cause)


@pytest.fixture(scope="module")
def head(domain):
    return StuckHead(domain)


def test_outside_its_limits_it_is_led_back_by_short_steps_and_held_where_it_is(head):
    head.report(2.5)
    head.client.wait_until(lambda: len(head.commands) > 2, "steps")
    succeed(head.client, "fixation_node/enable", data=False)
    head.client.wait_until(lambda: head.commands[-1].points[0].positions[0] == 2.5, "the hold")
    moves = np.array([each.points[0].positions for each in list(head.commands)]) - (2.5, 0)
    assert np.abs(moves).max() <= MAX_SPEED * LONGEST_STEP + 1e-9
    assert moves[0, 0] < 0 and not moves[-1].any()


@pytest.mark.parametrize("pan", [6.2, 3.4e38, math.nan])
def test_past_half_a_turn_it_is_not_moved(head, pan):
    head.report(pan)
    time.sleep(0.7)
    assert not head.commands
    head.complains("pan is at")
    head.pan = 0.0
    head.client.wait_until(lambda: head.commands, "the head to move again")


def test_a_joint_that_wraps_around_is_not_moved_again(head):
    head.report(3.13)
    head.client.wait_until(lambda: head.commands, "a step")
    head.report(-3.13)
    head.complains("pan wrapped around")
    assert not head.commands and "Traceback" not in head.node.output
