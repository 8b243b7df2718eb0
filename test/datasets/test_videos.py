"""Video files, as phones and accidents leave them."""

import os
import struct
from pathlib import Path

import cv2
import numpy as np
import pytest

from active_vision.datasets.videos import Video, recording


def film(name, frames=20):
    """Noise at 10 frames a second, with a white corner at the top left."""
    writer = cv2.VideoWriter(name, cv2.VideoWriter.fourcc(*"mp4v"), 10, (96, 64))
    for image in np.random.default_rng(0).integers(0, 60, (frames, 64, 96, 3), np.uint8):
        image[:16, :16] = 255
        writer.write(image)
    writer.release()
    return Path(name)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_part_keeps_the_numbers_and_times_of_the_whole(caplog):
    part = [frame[:2] for frame in Video(film("a.mp4"), 0.3, 0.6)]
    assert part == [(3, 0.3), (4, 0.4), (5, 0.5)]
    assert len(list(Video(Path("a.mp4")))) == 20
    assert not caplog.text
    with pytest.raises(OSError, match=r"2\.00 s: change --start"):
        Video(Path("a.mp4"), 5)


def test_a_phone_s_rotation_is_applied():
    data = bytearray(film("a.mp4").read_bytes())
    clockwise = 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30
    struct.pack_into(">9i", data, data.rindex(b"tkhd") + 44, *clockwise)
    Path("a.mp4").write_bytes(data)
    image = Video(Path("a.mp4")).first.image
    assert image.shape == (96, 64, 3)
    assert image[:12, -12:].min() > 200


@pytest.mark.parametrize(
    "name", ["%02d.mp4", "concat:a.mp4", "a ! b.avi", os.fsdecode(b"\xe9.mkv")]
)
def test_a_name_is_only_a_name(name):
    source = Video(film("a.mp4"), end=0.5)
    with recording(Path(name), source) as write:
        for frame in source:
            write(frame.image)
    assert {path.name for path in Path().iterdir()} == {"a.mp4", name}
    assert len(list(Video(Path(name)))) == 5


def test_odd_sides_lose_no_pixels():
    source = Video(film("a.mp4"))
    source.first = source.first._replace(image=source.first.image[:33, :45])
    with recording(Path("b.mp4"), source) as write:
        write(source.first.image)
    assert Video(Path("b.mp4")).first.image.shape == (34, 46, 3)


def test_a_truncated_video_is_read_as_far_as_it_goes(caplog):
    path = film("a.avi")
    os.truncate(path, path.stat().st_size * 2 // 3)
    assert 5 < len(list(Video(path))) < 17
    assert "a.avi breaks off" in caplog.text


@pytest.mark.parametrize("content", [b"", b"no film\n" * 99])
def test_what_is_no_video_is_named(content):
    Path("a.mp4").write_bytes(content)
    with pytest.raises(OSError, match=r"a\.mp4: it is truncated, damaged or not a video"):
        Video(Path("a.mp4"))
