"""The launch files, the parameter file and the manual agree with the nodes."""

import dataclasses
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from active_vision.msg import Fixation
from ros.camera import Camera
from ros.rviz import MenuClient

from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.feature_node import FeatureSettings
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.teach.settings import TeachSettings
from active_vision.simulation.scene import Pose, render

ROOT = Path(__file__).parents[2]
PARAMETERS = ROOT / "config" / "active_vision.yaml"
SETTINGS = {
    "feature_node": FeatureSettings(),
    "classifier_node": ClassifierSettings(),
    "fixation_node": FixationSettings(),
    "teach_node": TeachSettings(),
}
LAUNCHED = {"active_vision.launch.xml": list(SETTINGS)[:3], "teach.launch.xml": list(SETTINGS)}
LAUNCHER = """
import sys, launch
from launch.launch_description_sources import AnyLaunchDescriptionSource
service = launch.LaunchService(noninteractive=True)
service.include_launch_description(launch.actions.IncludeLaunchDescription(
    AnyLaunchDescriptionSource(sys.argv[1]),
    launch_arguments=[argument.split(":=") for argument in sys.argv[2:]],
))
sys.exit(service.run())
"""


def elements(name):
    """Those of a launch file, and of the files that it includes."""
    for element in ElementTree.parse(ROOT / "launch" / name).iter():
        yield element
        if element.tag == "include":
            yield from elements(Path(element.get("file")).name)


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "launch").glob("*.xml")))
def test_a_launch_file_names_only_what_exists(name):
    ours = [each.get("exec") for each in elements(name) if each.get("pkg") == "active_vision"]
    assert ours == LAUNCHED[name]
    assert all(os.access(ROOT / "scripts" / executable, os.X_OK) for executable in ours)
    text = " ".join(value for each in elements(name) for value in each.attrib.values())
    files = re.findall(r"find-pkg-share active_vision\)/([\w/.]+)", text)
    assert files and all((ROOT / file).is_file() for file in files)
    arguments = {each.get("name") for each in elements(name) if each.tag == "arg"}
    assert set(re.findall(r"\$\(var (\w+)\)", text)) == arguments


@pytest.mark.parametrize("node", SETTINGS)
def test_every_parameter_is_listed_with_its_default(node):
    defaults = dataclasses.asdict(SETTINGS[node])
    listed = yaml.safe_load(PARAMETERS.read_text())[f"/**/{node}"]["ros__parameters"]
    assert json.dumps(listed, sort_keys=True) == json.dumps(
        defaults, sort_keys=True
    )  # 5 is not 5.0
    pages = ["teaching.md", "panel.md"] if node == "teach_node" else ["nodes.md"]
    manual = "".join((ROOT / "docs" / page).read_text() for page in pages)
    section = manual if node == "teach_node" else manual.split(f"## {node}")[1].split("\n## ")[0]
    assert [name for name in defaults if f"| `{name}` |" not in section] == []


@pytest.mark.parametrize("name", LAUNCHED)
def test_a_launch_file_starts_working_nodes(domain, name):
    pytest.importorskip("launch_ros.actions")
    namespace = name.split(".")[0]
    client = domain.client(f"/{namespace}")
    camera = Camera(client, topic="/camera/raw")
    camera.show(render("cat", Pose()).image)
    fixations = client.listen(Fixation, "fixation")
    arguments = ["image:=/camera/raw", f"namespace:={namespace}", "use_sim_time:=true"]
    if teaching := "teach_node" in LAUNCHED[name]:
        parameters = domain.home / "no_panel.yaml"  # its port may be in use
        parameters.write_text(re.sub(r"panel_port: \d+", "panel_port: 0", PARAMETERS.read_text()))
        arguments.append(f"params_file:={parameters}")
    command = [sys.executable, "-c", LAUNCHER, ROOT / "launch" / name, *arguments]
    with subprocess.Popen(command, cwd=domain.home, stdout=subprocess.PIPE, text=True) as launcher:
        try:
            client.wait_until(lambda: fixations or launcher.poll() is not None, "a fixation")
            assert fixations, launcher.communicate()[0]
            client.wait_until(lambda: client.call("learn_class", label="cat").success, "a lesson")
            if teaching:
                menu = MenuClient(client, "teach_node/menu")
                client.wait_until(lambda: ("Forget", "cat") in menu.entries, "the cat in the menu")
        finally:
            launcher.send_signal(signal.SIGINT)
            camera.close()
        assert launcher.communicate()[0].count("process has finished cleanly") == len(
            LAUNCHED[name]
        )
