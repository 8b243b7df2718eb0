"""Teaching from RViz's menu, a click and a joystick, with every node running."""

import time
from pathlib import Path

import numpy as np
import pytest
import yaml
from geometry_msgs.msg import Point, PointStamped
from ros.calls import roi
from ros.camera import Camera
from ros.rviz import MenuClient
from sensor_msgs.msg import Image, Joy
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from active_vision import drawing
from active_vision.geometry import Box
from active_vision.ros.images import decode, encode
from active_vision.ros.teach.settings import TeachSettings
from active_vision.ros.topics import LATCHED
from active_vision.simulation.scene import Pose, render
from active_vision.teaching.roster import Roster

CONFIG = yaml.safe_load((Path(__file__).parents[2] / "config" / "teach.rviz").read_text())
FIXED_FRAME = CONFIG["Visualization Manager"]["Global Options"]["Fixed Frame"]
DISPLAYS = {each["Name"]: each for each in CONFIG["Visualization Manager"]["Displays"]}
IMAGE = DISPLAYS["Camera"]["Topic"]["Value"]
MARKERS = DISPLAYS["Label and gaze"]["Topic"]["Value"]
MENU = DISPLAYS["Menu"]["Interactive Markers Namespace"]
TEACH, NEXT, CLASSIFY, UNDO, CORRECT, REJECT = range(6)
NO_PANEL = {"panel_port": 0}


class Person:
    """Someone at teach_node, with the names that the shipped RViz file uses."""

    def __init__(self, client):
        self.client, self.camera, self.menu = client, Camera(client), MenuClient(client, MENU)
        self._said = []
        client.node.create_subscription(
            String, "teach_node/status", lambda status: self._said.append(status.data), LATCHED
        )
        self._joy = self.publisher(Joy, "joy")
        self.hold()

    def publisher(self, kind, topic):
        publisher = self.client.node.create_publisher(kind, topic, 10)
        self.client.wait_until(publisher.get_subscription_count, f"a subscriber to {topic}")
        return publisher

    def show(self, image):
        self.client.call("classify", not_before=self.camera.show(image))

    def hold(self, *buttons, count=6):
        for _ in range(3):  # as a joystick repeats itself
            self._joy.publish(Joy(buttons=[int(index in buttons) for index in range(count)]))
            time.sleep(0.05)

    def press(self, button):
        self.hold(button)
        self.hold()

    def hear(self):
        """The next status, past any announcement of a lesson."""
        self.client.wait_until(lambda: self._said, "a status")
        status = self._said.pop(0)
        return self.hear() if status.startswith("teaching ") else status

    def await_lesson(self):
        self.client.wait_until(lambda: self._said, "a lesson")
        assert self._said[0].startswith("teaching ")

    @property
    def classes(self):
        reply = self.client.call("list_classes")
        return dict(zip(reply.labels, reply.views, strict=True))


@pytest.fixture(scope="module")
def station(domain):
    domain.start("feature_node")
    domain.start("classifier_node", frame_wait=60.0, stale_after=60.0)
    labels = ["Café & co", "cat"]
    domain.start("teach_node", labels=labels, menu_duration=0.5, longest_hold=30.0, **NO_PANEL)
    person = Person(domain.client())
    person.show(render("cat", Pose()).image)
    return person


@pytest.fixture
def person(station):
    yield station
    for label in station.classes:
        station.client.call("forget_class", label=label)


def test_the_menu_teaches_recognises_forgets_and_undoes(person):
    menu = person.menu
    assert menu.marker.header.frame_id == FIXED_FRAME and not menu.marker.header.stamp.sec
    person.show(render("coffee", Pose()).image)
    menu.select("Teach a new object", "Café && co")
    assert "Café & co" in person.hear()

    person.show(render("coffee", Pose.numbered(2)).image)
    menu.select("Classify")
    assert person.hear().startswith("this is 'Café & co'")

    before = person.classes
    menu.select("Add views to", "Café && co")
    assert "Café & co" in person.hear()
    assert person.classes["Café & co"] > before["Café & co"]

    menu.select("Forget", "Café && co")
    assert "forgot" in person.hear() and person.classes == {}
    menu.select("Undo")
    person.hear()
    assert list(person.classes) == ["Café & co"]


def test_a_click_on_an_old_menu_never_forgets_another_class(person):
    for label in "ab":
        assert person.client.call("learn_class", label=label).success
    person.menu.select("Forget", "a")
    old = person.menu.entries["Forget", "a"]
    person.hear()
    person.client.wait_until(lambda: ("Forget", "a") not in person.menu.entries, "a new menu")
    person.menu.send(old)
    person.menu.select("Pick the object near the centre")
    assert person.hear().startswith("picked") and list(person.classes) == ["b"]


def test_the_joystick_teaches_while_held_recognises_and_undoes(person):
    person.show(render("cat", Pose()).image)
    for _ in range(4):
        person.press(NEXT)
        if person.hear() == "the label is now 'cat'":
            break
    person.hold(TEACH)
    person.await_lesson()
    began = time.monotonic()
    person.hold(TEACH, UNDO)
    assert person.hear().startswith("still busy")
    person.hold()
    assert "'cat'" in person.hear()
    assert time.monotonic() - began < 29, "the lesson outlasted the button"

    person.show(render("cat", Pose.numbered(2)).image)
    person.hold(count=1)  # another joystick, with too few buttons
    person.press(CLASSIFY)
    assert person.hear().startswith("this is 'cat'")
    person.press(UNDO)
    assert "cat" in person.hear() and person.classes == {}


def test_the_menu_the_joystick_and_the_service_correct(person):
    client, coffee = person.client, render("coffee", Pose())
    person.show(coffee.image)
    assert client.call("learn_class", label="Cat").success
    person.menu.select("Correct: this is", "cat")
    said = person.hear()
    assert "took 1 view from 'Cat'" in said and "only in case" in said
    assert person.classes == {"cat": 1}

    for reject in (
        lambda: person.press(REJECT),
        lambda: person.menu.select("Correct: this is nothing you know"),
    ):
        reject()
        assert "nothing that was taught; it was mistaken for 'cat'" in person.hear()
        assert not client.call("classify").result.label
        assert client.call("undo").success and person.classes == {"cat": 1}
    person.press(CORRECT)
    assert person.hear().startswith("this is '") and client.call("undo").success

    assert "no object 7" in client.correct(object_id=7).message
    reply = client.correct("mug", image=encode(coffee.image), roi=roi(coffee.box))
    assert (reply.mistaken_for, reply.removed, reply.box) == ("cat", 1, roi(coffee.box))
    person.show(render("coins", Pose()).image)  # nothing is detected, so the object is located
    assert client.correct("coins").success and person.classes == {"coins": 1, "mug": 1}
    assert "set merge" in client.call("rename_class", label="mug", new_label="coins").message
    assert client.call("rename_class", label="mug", new_label="coins", merge=True).success
    assert person.classes == {"coins": 2}


def test_the_label_and_the_gaze_ray_need_no_tf(person):
    client = person.client
    assert not client.node.count_subscribers("/gaze_target")
    arrays = client.listen(MarkerArray, MARKERS)
    gaze = person.publisher(PointStamped, "gaze_target")

    def both():
        gaze.publish(PointStamped(point=Point(x=0.6, z=0.8)))
        return len({each.markers[0].ns for each in list(arrays)}) == 2

    client.wait_until(both, "the label and the ray", pause=0.1)
    markers = {each.markers[0].ns: each.markers[0] for each in list(arrays)}
    assert {marker.header.frame_id for marker in markers.values()} == {FIXED_FRAME}
    assert markers["gaze"].points[1] == Point(x=0.8, y=-0.6)  # ahead and to the right
    assert markers["label"].text in ("Cafe & co", "cat")


def test_a_click_picks_the_object_that_is_outlined_and_taught(person):
    client = person.client
    centre, aside = (
        render("cat", Pose(position=(0, 0, 1.5))),
        render("coins", Pose(position=(0.53, 0, 1.5))),
    )
    scene = centre.image.copy()
    scene[aside.box.slices] = aside.image[aside.box.slices]
    person.show(scene.repeat(2, 0).repeat(2, 1))  # the camera has more pixels than are shown
    assert not client.node.count_subscribers("/detections")
    images = client.listen(Image, IMAGE, keep=1)

    def outlines(box):
        if not images:
            return False
        blue = (decode(images[0]) == drawing.BLUE).all(axis=2)
        outline = np.argwhere(blue)[:, ::-1]
        return blue.any() and box.overlap(Box(*outline.min(0), *np.ptp(outline, axis=0))) > 0.5

    client.wait_until(lambda: outlines(centre.box), "the central object's outline")
    x, y = aside.box.centre
    person.publisher(Point, f"{IMAGE}_mouse_left").publish(Point(x=x, y=y))
    assert person.hear().startswith("picked")
    client.wait_until(lambda: outlines(aside.box), "the picked object's outline")
    person.menu.select("Teach a new object", "object 1")
    assert "object 1" in person.hear()
    person.show(render("coins", Pose.numbered(2)).image)
    assert client.call("classify").result.label == "object 1"


def test_without_a_classifier_the_status_says_what_to_start(domain):
    domain.start("teach_node", namespace="/alone", **NO_PANEL)
    person = Person(domain.client("/alone"))
    for _ in range(2):
        person.menu.select("Undo")
        assert "nothing serves /alone/undo: start classifier_node" in person.hear()


def test_one_complaint_does_not_hide_another(domain):
    node = domain.start("teach_node", namespace="/short", **NO_PANEL)
    client, start = domain.client("/short"), time.monotonic()
    joy = client.node.create_publisher(Joy, "joy", 10)

    def heard():
        joy.publish(Joy(buttons=[0]))
        return all(f"{name}_button is" in node.output for name in ("next", "classify", "undo"))

    client.wait_until(heard, "a complaint about each missing button")
    for _ in range(10):
        heard()
        time.sleep(0.02)
    assert node.output.count("undo_button is") <= 1 + (time.monotonic() - start) / 5


def test_labels_go_round_the_list_the_numbers_and_the_other_classes():
    roster = Roster(["mug", "", "bowl", " mug"])
    roster.taught = ["apple", "mug", "object 1", "object 10"]
    visited = []
    for _ in range(6):
        visited.append(roster.current)
        roster.advance()
    assert visited == ["bowl", "object 1", "object 2", "object 10", "apple", "mug"]


def test_bad_settings_are_refused_by_name():
    with pytest.raises(ValueError, match="teach_button and undo_button are both 3"):
        TeachSettings(teach_button=3)
    assert TeachSettings(teach_button=4).buttons["correct_button"] == -1
    with pytest.raises(ValueError, match="in the parameter labels"):
        Roster(["x" * 101])
