"""`learn` and `find` on videos and on many files, and the options that errors name."""

import json
import os
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import skimage.data
from PIL import Image

from active_vision import Box, Recognizer
from active_vision.cli import main
from active_vision.datasets.videos import Video

CUP = cv2.resize(skimage.data.coffee()[..., ::-1], (120, 90), interpolation=cv2.INTER_AREA)


def scene(number):
    """The cup moves right for four frames, and is then gone."""
    image = np.full((150, 220, 3), 128, np.uint8)
    if number < 4:
        image[place(number).slices] = CUP
    return image


def place(number):
    return Box(20 + 4 * number, 30, 120, 90)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    writer = cv2.VideoWriter(f"{folder}/cup.mp4", cv2.VideoWriter.fourcc(*"mp4v"), 10, (220, 150))
    for number in range(100):
        writer.write(scene(number))
    writer.release()
    cv2.imwrite(f"{folder}/cup.png", scene(0))
    with Recognizer(folder / "m.db") as eye:
        eye.learn("cup", scene(0), place(0))
    return folder


@pytest.fixture
def run(original, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "copy"))

    def run(command, status=0):
        name, *words = command.split()
        assert main([name, "--memory", "m.db", *words]) == status
        return capsys.readouterr()

    return run


def test_learn_watches_a_part_of_a_video_from_its_first_box(run):
    command = "learn cup.mp4 --label mug --box 28 30 120 90 --start 0.2 --end 0.4 --json"
    (row,) = json.loads(run(command).out)
    assert (row["label"], row["lost_at"]) == ("mug", None)
    with Recognizer("m.db") as eye:
        (hit,) = eye.find(scene(0), labels=["mug"])
    assert hit.box.overlap(place(0)) > 0.8


def test_a_lost_object_is_reported_and_only_what_came_before_is_kept(run, caplog):
    (row,) = json.loads(run("learn cup.mp4 --label mug --box 20 30 120 90 --json").out)
    assert row["lost_at"] >= 0.4 and 1 <= row["views"] <= 4
    assert "lost sight of 'mug'" in caplog.text


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "L"])
def test_the_transparency_of_a_taught_png_is_its_mask(run, mode):
    disc = cv2.circle(np.zeros(CUP.shape[:2], np.uint8), (60, 45), 35, 255, -1)
    picture = Image.fromarray(CUP.clip(2)).convert("RGB" if mode == "RGBA" else "L")
    if mode.endswith("A"):
        picture.putalpha(Image.fromarray(disc))
    else:
        picture = Image.fromarray(np.asarray(picture) & disc).convert(mode)
        picture.info["transparency"] = 0
    picture.save("disc.png")
    run("learn disc.png --label disc")
    with Recognizer("m.db") as eye:
        (view,) = eye.views("disc").values()
    assert view.box[2:] == (71, 71)
    assert view.weights().sum() == np.count_nonzero(disc)


def test_find_gives_a_line_and_an_annotated_frame_for_each_frame(run):
    lines = run("find cup.mp4 --start 0.2 --end 0.5 --json").out.splitlines()
    records = [json.loads(line) for line in lines]
    assert [(r["frame"], len(r["detections"])) for r in records] == [(2, 1), (3, 1), (4, 0)]
    assert Box(**records[1]["detections"][0]["box"]).overlap(place(3)) > 0.8
    drawn = [frame.image.astype(int) for frame in Video(Path(records[0]["video"]))]
    green = [(image[..., 1] - image[..., 2] > 100).sum() > 200 for image in drawn]
    assert green == [True, True, False]


def test_find_mirrors_folders_and_goes_on_past_a_bad_file(run):
    Path("more").mkdir()
    Path("bad.mov").touch()
    cv2.imwrite("more/cup.bmp", scene(1))
    for _ in range(2):  # the first run's results are not searched
        printed = run("find . --end 0.1", 1)
        assert printed.out.count("Wrote") == 3 and "1 of 1" in printed.out
        assert "cannot read bad.mov" in printed.err
    written = {str(path) for path in Path("active-vision-found").rglob("*.*")}
    assert written == {
        f"active-vision-found/{n}" for n in ("cup.mp4", "cup.png", "more/cup.bmp.jpg")
    }


@pytest.mark.parametrize(
    "command",
    ["cup.mp4 --output link.mp4", ". --output .", "cup.mp4 --output old.mp4 --label typo"],
)
def test_a_refused_find_changes_no_file(run, command):
    os.link("cup.mp4", "link.mp4")
    shutil.copy("cup.mp4", "old.mp4")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run(f"find {command}", 1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_closed_pipe_stops_find_quietly_with_a_video_that_plays(run, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert not run("find cup.mp4 --json", 141).err
    assert len(list(Video(Path("active-vision-found.mp4")))) == 1


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("learn cup.mp4 --label cup", "--box"),
        ("learn cup.mp4 --box 20 30 120 90", "--label"),
        ("learn cup.mp4 --label cup --box 900 0 50 50", "--box"),
        ("learn cup.mp4 --label cup --box 20 30 120 90 --start 99", "--start"),
        ("learn cup.png --label cup --end 1", "--end"),
        ("learn cup.png --label cup --box 160 0 50 50", "--box"),
        ("learn .", "--label"),
        ("classify cup.png --box 900 0 50 50", "--box"),
        ("classify cup.png --label cap", "--label"),
        ("classify cup.png --model none.onnx", "--model"),
        ("find cup.png --profile fast", "--profile"),
        ("find cup.mp4 --output found.png", "--output"),
        ("find cup.mp4 --output nowhere/found.mp4", "--output"),
        ("find cup.mp4 cup.png --output m.db", "--output"),
        ("list --memory typo.db", "--memory"),
        ("list --memory cup.png", "--memory"),
        ("learn cup.png --label cup --memory cup.png/m.db", "--memory"),
        ("evaluate . --curve a.pdf", "--curve"),
        ("evaluate . --confusion cup.png", "--confusion"),
    ],
)
def test_an_error_names_the_option_that_cures_it(run, command, option):
    assert option in run(command, 1).err
