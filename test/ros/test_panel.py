"""The panel in real Chromium, over real nodes."""

import os
import re
import shutil
import signal
import time

import cv2
import numpy as np
import pytest

pytest.importorskip("playwright")

from drawn import thing
from playwright.sync_api import expect, sync_playwright

from active_vision.ros import images
from active_vision.ros.conversion import as_roi
from active_vision.ros.simulation.camera import Camera
from active_vision.ros.simulation.live import free_port, listening
from active_vision.simulation.scene import WIDTH, Pose, render, wall

CHROMIUM = shutil.which("chromium")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
OFFLINE += ["--disable-quic", "--disable-gpu", "--no-first-run"]
TOKEN = "correct horse battery"
PATIENCE = 30_000  # milliseconds
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="there is no chromium on PATH"
)


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture(scope="module")
def nodes(domain, port):
    return {
        "feature_node": domain.start("feature_node"),
        "classifier_node": domain.start("classifier_node", rate=4.0, stale_after=5.0),
        "teach_node": domain.start("teach_node", panel_port=port, panel_token=TOKEN),
    }


@pytest.fixture(scope="module")
def client(domain, nodes, port):
    client = domain.client()
    client.call("list_classes")
    client.wait_until(lambda: listening(port), "the panel")
    return client


@pytest.fixture(scope="module")
def camera(client):
    return Camera(client.node, 8)


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def visit(browser, client, camera, port):
    """Opens the panel, over an empty memory. A script error or a blocked resource fails."""
    errors = []

    def visit(**device):
        page = browser.new_page(http_credentials={"username": "", "password": TOKEN}, **device)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.goto(f"http://127.0.0.1:{port}/")
        expect(page.locator("#mode")).to_have_text("Live")
        return page

    camera.show(wall())
    for label in client.call("list_classes").labels:
        client.call("forget_class", label=label)
    yield visit
    for context in browser.contexts:
        context.close()
    assert not errors


def hold_up(page, camera, name, pose):
    """Show a photograph, and wait until the page shows it too."""
    view = render(name, Pose.numbered(pose))
    camera.show(view.image)
    shown = """expected => {
        const row = document.querySelector("#view").getContext("2d").getImageData(0, 240, 640, 1);
        const errors = expected.map((green, x) => Math.abs(green - row.data[4 * x + 1]));
        return errors.reduce((a, b) => a + b) / errors.length < 5;
    }"""
    row = view.image[240, :, 1].tolist()
    for _ in range(PATIENCE // 100):
        if page.evaluate(shown, row):
            return view
        page.wait_for_timeout(100)
    raise TimeoutError(f"the page never showed {name}")


def corners(page, box):
    """Where a box of the frame starts and ends on the screen."""
    screen = page.locator("#view").bounding_box()
    in_frame = np.cumsum(np.reshape(box, (2, 2)), axis=0)
    return (in_frame * screen["width"] / WIDTH + (screen["x"], screen["y"])).tolist()


def drag(page, box):
    start, end = corners(page, box)
    page.mouse.move(*end)
    page.mouse.down()
    page.mouse.move(*start, steps=3)
    page.mouse.up()


def tap(page, box):
    page.touchscreen.tap(*np.mean(corners(page, box), axis=0).tolist())


def teach(client, label, name="cat", pose=0):
    image, box = render(name, Pose.numbered(pose))
    assert client.call(
        "learn_class", label=label, image=images.encode(image), roi=as_roi(box)
    ).success


def taught(client):
    reply = client.call("list_classes")
    return dict(zip(reply.labels, reply.views, strict=True))


def button(within, name):
    return within.get_by_role("button", name=name)


def card(page, index=0):
    return page.locator("#classes li").nth(index)


def test_a_box_teaches_the_frame_it_was_drawn_on_and_a_new_view_is_recognised(
    visit, camera, client
):
    page = visit()
    shown = hold_up(page, camera, "cat", 0)
    drag(page, shown.box)
    gone = camera.show(render("rocket", Pose()).image)  # while the name is being typed
    client.wait_until(lambda: "empty" in client.call("classify", not_before=gone).message, "it")
    page.keyboard.type("<b>cat</b>\n")
    expect(page.locator("#notice")).to_contain_text("<b>cat</b>")

    (view,) = client.call("list_views", label="<b>cat</b>").views
    x, y, width, height = (
        getattr(view.box, f) for f in ("x_offset", "y_offset", "width", "height")
    )
    stored = images.decode(view.picture)[y : y + height, x : x + width]
    small = [
        cv2.resize(each, (16, 16), interpolation=cv2.INTER_AREA)
        for each in (stored, shown.image[shown.box.slices])
    ]
    assert cv2.absdiff(*small).mean() < 5

    hold_up(page, camera, "cat", 4)
    expect(page.locator("#marks .box")).to_have_text(re.compile(r"<b>cat</b> #\d+ \d+%"))
    expect(page.locator("#verdict")).to_have_text("<b>cat</b>")
    expect(card(page).locator("strong")).to_have_text("<b>cat</b>")
    expect(page.get_by_label("Name", exact=True)).to_have_value("")
    assert page.locator("b").count() == 0
    hold_up(page, camera, "coins", 1)
    expect(page.locator("#marks .box:not(.new)")).to_have_count(0)
    expect(page.locator("#seen")).to_contain_text("s ago")


def test_a_double_click_forgets_one_class_and_undo_is_each_tabs_own(visit, client):
    for label in "abc":
        teach(client, label)
    page, other = visit(), visit()
    expect(page.locator("#undo")).to_be_disabled()
    button(card(page), "Forget").dblclick(delay=120)
    expect(page.locator("#undo")).to_have_text("Undo forgetting “a”")
    button(other.locator("#classes li", has_text=re.compile("^\\s*c ")), "Forget").click()
    expect(card(page, 1)).to_have_count(0)
    page.locator("#undo").click()
    expect(page.locator("#undo")).to_have_text("Nothing to undo")
    assert list(taught(client)) == ["a", "b"]


def test_a_tap_enlarges_a_view_and_deleting_the_last_says_what_it_does(visit, client):
    teach(client, "cat")
    page = visit(**PHONE)
    card(page).scroll_into_view_if_needed()
    button(card(page), "Enlarge").tap()
    expect(page.locator("dialog")).to_contain_text("Deleting it forgets the class")
    assert taught(client) == {"cat": 1}
    button(page, "Delete this view").tap()
    expect(page.locator("#notice")).to_contain_text("the last view of “cat”, and so forgot")


def test_a_card_shows_only_what_is_saved(visit, client):
    teach(client, "cat")
    page, odd = visit(), 'it\'s "a" \\ & <i>'

    def rename(text, key):
        button(card(page), "Rename").click()
        page.get_by_label("New name").fill(text)
        page.keyboard.press(key)

    def thumbnail():
        return button(card(page), "Enlarge").locator("canvas").evaluate("each => each.toDataURL()")

    rename("x" * 150, "Enter")
    expect(page.locator("#notice.bad")).to_contain_text("150 characters")
    rename("abandoned", "Escape")
    expect(page.locator("#notice")).to_have_text("")
    expect(card(page).locator("strong")).to_have_text("cat")
    rename(odd, "Enter")
    expect(page.locator("#notice")).to_have_text(f"Renamed “cat” to “{odd}”")
    before, (old,) = thumbnail(), client.call("list_views", label=odd).views
    teach(client, odd, "coffee")
    client.call("forget_view", id=old.id)
    expect(button(card(page), "Enlarge")).to_have_count(1)
    client.wait_until(
        lambda: button(card(page), "Enlarge").count() == 1 and thumbnail() != before, "it"
    )


@pytest.mark.parametrize(
    ("node", "words"),
    [
        ("teach_node", "does not answer"),
        ("feature_node", "no pictures"),
        ("classifier_node", "Recognition has stopped"),
    ],
)
def test_the_picture_says_what_has_hung_and_recovers(visit, camera, client, nodes, node, words):
    teach(client, "cat")
    page = visit()
    box = hold_up(page, camera, "cat", 0).box
    expect(page.locator("#verdict")).to_have_text("cat")
    nodes[node].popen.send_signal(signal.SIGSTOP)
    try:
        expect(page.locator("#trouble")).to_contain_text(words)
        expect(page.locator("#verdict, #marks")).to_have_text(["", ""])
        drag(page, box)
        expect(page.locator("#mode")).to_have_text("Offline")
        expect(page.locator("#teach")).to_be_disabled()
    finally:
        nodes[node].popen.send_signal(signal.SIGCONT)
    expect(page.locator("#mode")).to_have_text("Live")
    expect(page.locator("#verdict")).to_have_text("cat")


def test_a_finger_names_a_new_thing_and_then_confirms_corrects_and_rejects_it(
    visit, camera, client
):
    page, long = visit(**PHONE), "宇" * 100
    page.wait_for_timeout(4500)  # until the last test's scene is no longer the room
    box = hold_up(page, camera, "astronaut", 0).box
    expect(page.locator("#marks .new")).to_have_text("What is this?")
    for label, choice, then in [
        (long, "Teach", {long: 1}),
        ("", "That’s right", {long: 2}),
        ("pilot", "Correct", {"pilot": 1}),
        ("", "nothing you know", {}),
    ]:
        tap(page, box)
        if choice != "Teach":
            expect(page.locator("#match")).to_contain_text("by this taught view")
        page.get_by_label("Name", exact=True).fill(label)
        button(page.locator("#teaching"), choice).tap()
        expect(page.locator("#mode")).to_have_text("Live")
        assert taught(client) == then
        expect(page.locator("#marks .box:not(.new)")).to_contain_text(list(then))
        assert page.evaluate("document.querySelector('main').scrollWidth") == 390


def test_a_tapped_object_is_watched_while_a_button_is_held(visit, camera, client):
    page = visit(**PHONE)
    tap(page, hold_up(page, camera, "cat", 0).box)
    expect(page.locator("#selection")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("cat")
    page.locator("#hold").hover()
    page.mouse.down()
    expect(page.locator("#instruction")).to_contain_text("1 view so far. Turn it slowly")
    for k in range(18):
        camera.show(render("cat", Pose(turn=(0, 0.02 * k, 0.06 * k))).image)
        time.sleep(0.15)
    expect(page.locator("#arrivals canvas").nth(1)).to_be_visible()
    page.mouse.up()
    expect(page.locator("#notice")).to_contain_text("views of “cat”")
    page.get_by_label("Name", exact=True).fill("cat")
    expect(page.locator("#effect")).to_contain_text("Adds to “cat”")


def test_the_keyboard_alone_teaches(visit, camera, client):
    page = visit()
    hold_up(page, camera, "coffee", 0)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#selection")).to_be_visible()
    before = page.locator("#selection").bounding_box()
    page.keyboard.press("Shift+ArrowRight")
    assert page.locator("#selection").bounding_box()["width"] > before["width"]
    page.keyboard.type("\ncoffee\n")
    expect(page.locator("#verdict")).to_have_text("coffee")


def test_many_classes_are_sorted_and_filtered_under_a_picture_that_fits(visit, camera, client):
    labels = ["apple", "obj 2", "obj 10", "Pear", "quince", "Zebra"]
    for seed, label in enumerate(labels):
        client.call("learn_class", label=label, image=images.encode(thing(seed, 64)))
    page = visit(**PHONE)
    expect(page.locator("#classes strong")).to_have_text(labels)
    for frame in (wall(), np.rot90(wall()).copy()):
        camera.show(frame)
        expect(page.locator("#view")).to_have_attribute("width", str(frame.shape[1]))
        for width, height in ((390, 740), (740, 330)):
            page.set_viewport_size({"width": width, "height": height})
            page.locator("#stages").evaluate("each => each.scrollIntoView()")
            expect(page.locator("#view")).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Filter").fill("OBJ")
    expect(page.locator("#classes strong:visible")).to_have_text(["obj 2", "obj 10"])


def test_a_smaller_budget_shows_fewer_stages_and_says_that_time_ran_out(visit, camera, client):
    for label in ("cat", "twin"):  # so that no early stage can settle it
        teach(client, label)
    page = visit()
    drag(page, hold_up(page, camera, "cat", 2).box)
    stages = page.locator("#stages tr")
    expect(stages.nth(2)).to_contain_text("ms")
    page.get_by_label("Time budget").fill("0")
    expect(page.locator("#allowed")).to_have_text("1 ms")
    expect(stages).to_have_count(1)
    expect(page.locator("#verdict")).to_have_text("Out of time")
    page.keyboard.press("Escape")
    expect(page.locator("#mode")).to_have_text("Live")


def test_the_other_nodes_work_only_while_a_browser_watches(visit, client):
    page = visit()
    client.wait_until(lambda: client.node.count_subscribers("/objects"), "a subscriber")
    page.close()
    client.wait_until(lambda: not client.node.count_subscribers("/objects"), "it to leave")
