"""What the shipped Fast DDS profile opens, in a network and a /dev/shm of the test's own."""

import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from active_vision.ros.processes import shared_file

ISOLATED = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-ec"]
AS_IN_DOCKER = 'ip link set lo up; mount -t tmpfs -o size=64m tmpfs /dev/shm; exec "$@"'
# Six participants: the four nodes, a camera and RViz.
PROBE = """
import json, pathlib, socket, rclpy
from active_vision.ros.transport import suit_profile_to_confinement
suit_profile_to_confinement()
contexts = [rclpy.Context() for _ in range(6)]
nodes = [c.init() or rclpy.create_node("probe", context=c, enable_rosout=False) for c in contexts]
rows = pathlib.Path("/proc/net/udp").read_text().splitlines()[1:]
bound = {socket.inet_ntoa(bytes.fromhex(row.split()[1][:8])[::-1]) for row in rows}
sizes = [file.stat().st_size for file in pathlib.Path("/dev/shm").glob("*fast*")]
large = sum(size > 7e6 for size in sizes)
print(json.dumps({"bound": sorted(bound), "files": len(sizes), "large": large}))
"""
LOCAL = {"127.0.0.1", "239.255.0.1"}  # the second is joined on loopback alone


@pytest.fixture
def profile(tmp_path):
    """The profile where it is installed."""
    trial = subprocess.run([*ISOLATED, AS_IN_DOCKER, "-", "true"], capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"cannot make a network namespace: {trial.stderr}")
    config = shared_file("config/fastdds.xml").parent
    return shutil.copytree(config, tmp_path / "share/active_vision/config") / "fastdds.xml"


def probe(profile, **variables):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ROS_", "FASTDDS_"))}
    environment |= {"FASTRTPS_DEFAULT_PROFILES_FILE": str(profile), **variables}
    command = [*ISOLATED, AS_IN_DOCKER, "-", sys.executable, "-c", PROBE]
    return json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])


def test_six_processes_have_room_for_frames_in_docker_s_shared_memory(profile):
    opened = probe(profile)
    assert opened["large"] == 6 and "0.0.0.0" in opened["bound"]


def test_a_robot_that_is_confined_has_that_room_too(profile):
    assert probe(profile, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")["large"] == 6


def test_the_user_s_choice_of_transports_holds(profile):
    assert probe(profile, FASTDDS_BUILTIN_TRANSPORTS="SHM")["bound"] == []
    assert probe(profile, FASTDDS_BUILTIN_TRANSPORTS="UDPv4")["files"] == 0


@pytest.mark.parametrize("name", ["fastdds.xml", "fastdds_loopback.xml"])
def test_humble_s_localhost_only_binds_nothing_but_loopback(profile, name):
    """Its rmw_fastrtps turns the built-in transports off, and appends one to the profile's own."""
    text = profile.with_name(name).read_text().replace(' xmlns="http://www.eprosima.com"', "")
    root = ElementTree.fromstring(text)
    loopback = (
        "<transport_descriptors><transport_descriptor><transport_id>humble</transport_id>"
        "<type>UDPv4</type><interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>"
        "</transport_descriptor></transport_descriptors>"
    )
    root.insert(0, ElementTree.fromstring(loopback))
    rtps = root.find("participant/rtps")
    for tag in ("userTransports", "useBuiltinTransports"):
        if rtps.find(tag) is None:
            ElementTree.SubElement(rtps, tag)
    ElementTree.SubElement(rtps.find("userTransports"), "transport_id").text = "humble"
    rtps.find("useBuiltinTransports").text = "false"
    ElementTree.ElementTree(root).write(profile)
    bound = probe(profile)["bound"]
    assert "127.0.0.1" in bound and set(bound) <= LOCAL
