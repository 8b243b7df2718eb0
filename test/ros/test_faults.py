"""A node goes on, and says what is wrong, after a bug or trouble with the memory file."""

import itertools
import os
import sqlite3
from contextlib import closing

import pytest
import rclpy
from active_vision.msg import Classification, Detections, Hypotheses
from diagnostic_msgs.msg import DiagnosticStatus
from drawn import thing
from ros.calls import PATIENT, refusal, status, succeed
from ros.camera import Camera
from ros.test_teach_node import Person

from active_vision.ros.images import encode
from active_vision.ros.node import MOST_SUBJECTS, NodeSettings, VisionNode

# While the file "broken" exists, jobs and the menu's calls fail after their first suspension.
BUG = """
import os, sys
if "active_vision.ros.classifier_node" in sys.orig_argv:
    from active_vision.ros.classifier.jobs import Jobs as Owner
    name = "run"
else:
    from active_vision.ros.teach.calls import Calls as Owner
    name = "__call__"
sound = getattr(Owner, name)

async def broken(*arguments, **fields):
    outcome = await sound(*arguments, **fields)
    if os.path.exists(os.path.join(os.environ["ROS_HOME"], "broken")):
        raise KeyError("a bug")
    return outcome

setattr(Owner, name, broken)
"""


@pytest.fixture(scope="module")
def robot(domain):
    domain.start("feature_node")
    (domain.home / "sitecustomize.py").write_text(BUG)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(domain.home), prepend=os.pathsep)
        classifier = domain.start("classifier_node", memory_path=domain.home / "m.db", **PATIENT)
        domain.start("teach_node", panel_port=0)
    client = domain.client()
    camera = Camera(client)
    succeed(client, "learn_class", label="mug", image=encode(thing(0)))
    succeed(client, "classify", not_before=camera.show(thing(0, 256)))
    yield client, classifier
    camera.close()


def test_any_of_the_last_changes_is_listed_and_taken_back(robot):
    client, _ = robot
    succeed(client, "learn_class", label="cup", image=encode(thing(1)))
    for label in ("mug", "cup"):
        succeed(client, "forget_class", label=label)
    changes = succeed(client, "list_changes")
    assert changes.descriptions[:2] == ["forgetting 'cup'", "forgetting 'mug'"]
    succeed(client, "undo_change", id=changes.ids[1])
    assert succeed(client, "list_classes").labels == ["mug"]
    assert "still be taken back" in refusal(client, "undo_change", id=changes.ids[1])


def test_questions_are_answered_while_another_process_locks_the_file(robot, domain):
    client, _ = robot
    with closing(sqlite3.connect(domain.home / "m.db", timeout=60)) as other:
        for _ in range(20):  # some fall between the node's own looks at the file
            other.execute("BEGIN EXCLUSIVE")
            assert succeed(client, "list_classes").labels == ["mug"]
            assert succeed(client, "classify", image=encode(thing(0))).result.label == "mug"
            other.rollback()


def test_a_memory_that_is_moved_away_is_reported_and_still_answers(robot, domain):
    client, _ = robot
    away = (domain.home / "m.db").rename(domain.home / "away.db")
    assert "moved" in refusal(client, "learn_class", label="pen", image=encode(thing(2)))
    said = status(client, "/classifier_node", lambda said: "moved" in said.message)
    assert said.level == DiagnosticStatus.ERROR
    assert succeed(client, "classify", image=encode(thing(0))).result.label == "mug"
    away.rename(domain.home / "m.db")
    succeed(client, "learn_class", label="pen", image=encode(thing(2)))


def test_complaints_that_never_repeat_are_bounded_in_the_log(domain, capfd):
    rclpy.init()
    try:
        node = VisionNode("complainer", NodeSettings)
        for letters in itertools.product("abcdefghij", repeat=3):
            node.complain(f"no such {''.join(letters)}")
        node.destroy_node()
    finally:
        rclpy.shutdown()
    assert MOST_SUBJECTS <= capfd.readouterr().err.count("no such") < 1000


def test_topics_and_the_menu_go_on_after_an_unexpected_exception(robot, domain):
    client, classifier = robot
    person = Person(client)
    client.wait_until(lambda: ("Forget", "mug") in person.menu.entries, "the classes")
    (domain.home / "broken").touch()
    kinds = {"classification": Classification, "detections": Detections, "hypotheses": Hypotheses}
    topics = [client.listen(kind, topic) for topic, kind in kinds.items()]
    client.wait_until(lambda: topics[-1], "a failed frame")
    assert "a bug" in topics[-1][0].problem
    said = status(client, "/classifier_node", lambda said: "a bug" in said.message)
    assert said.level == DiagnosticStatus.ERROR and "Traceback" in classifier.output
    person.menu.select("Undo")
    assert "a bug" in person.hear()
    (domain.home / "broken").unlink()
    client.wait_until(lambda: all(topics) and not topics[-1][-1].problem, "every topic")
    person.menu.select("Classify")
    assert "'mug'" in person.hear()
