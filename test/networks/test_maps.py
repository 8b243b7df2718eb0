"""The recommended network's maps as local descriptors."""

import shutil

import cv2
import numpy as np
import pytest
import skimage.data
from drawn import thing, turned

from active_vision import Box, Recognizer, networks
from active_vision.cli import main
from active_vision.cortex import extract_features
from active_vision.cortex.features import MAPS
from active_vision.networks.network import Network

HERE = Box(300, 200, 150, 150)


def scene():
    room = cv2.GaussianBlur(cv2.resize(thing(70), (640, 480)), (0, 0), 4)
    room[HERE.slices] = turned(thing(1, 150))
    return room


def test_a_cell_depends_only_on_what_is_near_it(mobilenet):
    maps, image = Network(mobilenet).maps, skimage.data.astronaut()
    elsewhere = np.zeros((700, 900, 3), np.uint8)
    elsewhere[32:544, 64:576] = image
    points = np.array([[256.0, 256], [264, 248]])
    here, there = maps.upright(image, points), maps.upright(elsewhere, points + np.array([64, 32]))
    assert abs(here.astype(int) - there).max() <= 1 < abs(here[0].astype(int) - here[1]).max()


@pytest.mark.parametrize("shape", [(8, 8), (17, 301, 3), (333, 16), (480, 640)])
def test_an_image_of_any_shape_has_its_cells_inside_it(mobilenet, shape):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    points = extract_features(image, [Network(mobilenet).maps]).points
    assert len(points) and (points >= 0).all() and (points < np.add(shape[1::-1], 2)).all()


def test_an_older_memory_finds_by_the_maps_alone_and_still_opens_without(mobilenet, tmp_path):
    with Recognizer(tmp_path / "m.db") as plain:
        plain.learn_all((str(seed), thing(seed), None) for seed in range(3))
    with Recognizer(tmp_path / "m.db", models=[mobilenet, mobilenet]) as eye:
        both = extract_features(scene(), eye.sources)
        votes = both[(both.sources == MAPS) | (np.arange(len(both)) == 0)]
        best = eye.find(scene(), features=votes, confirm=False).hypotheses[0]
        assert best.label == "1" and best.box.overlap(HERE) > 0.5
        for given in (None, both, both[both.sources != MAPS]):
            assert [hit.label for hit in eye.find(scene(), features=given)] == ["1"]
    with Recognizer(tmp_path / "m.db") as plain:
        assert [hit.label for hit in plain.find(scene(), features=both)] == ["1"]


def test_the_command_line_uses_an_added_network_and_says_so(
    mobilenet, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    networks.default_file().parent.mkdir()
    shutil.copy(mobilenet, networks.default_file())
    cv2.imwrite(known := str(tmp_path / "known.png"), thing(0))
    cv2.imwrite(other := str(tmp_path / "other.png"), thing(50))
    assert main(["learn", "--label", "a", known]) == 0
    for words, used in (([], True), (["--no-network"], False), (["--profile", "paper"], False)):
        capsys.readouterr()
        assert main(["classify", other, "--json", *words]) == 0
        out, err = capsys.readouterr()
        assert ("network.onnx" in err) == ('"scale": 0.0' in out) == used
    assert main(["model", "add"]) == 1 and "exists already" in capsys.readouterr().err
