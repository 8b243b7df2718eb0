"""Image files as people have them."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from active_vision import Box
from active_vision.datasets.pictures import read_picture, read_region

RGB = np.zeros((32, 48, 3), np.uint8)
RGB[:16, :, 0] = 255  # red above black
BGR = RGB[..., ::-1]


@pytest.mark.parametrize(
    "name", ["a.png", "A.JPG", "é 杯子.webp", "a.bmp", "a.tif", "a.gif", "a.ppm"]
)
def test_red_stays_red(tmp_path, name):
    Image.fromarray(RGB).save(tmp_path / name)
    assert cv2.absdiff(read_picture(tmp_path / name), BGR).mean() < 5


def test_a_cmyk_jpeg_keeps_its_colours(tmp_path):
    Image.fromarray(RGB).convert("CMYK").save(tmp_path / "a.jpg")
    assert cv2.absdiff(read_picture(tmp_path / "a.jpg"), BGR).mean() < 5


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[next(tag for tag, name in ExifTags.TAGS.items() if name == "Orientation")] = 6
    Image.fromarray(np.rot90(RGB)).save(tmp_path / "a.jpg", exif=exif)
    assert cv2.absdiff(read_picture(tmp_path / "a.jpg"), BGR).mean() < 5


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_is_white(tmp_path, mode):
    rgba = np.dstack([RGB, RGB[..., 0]])
    saved = Image.fromarray(RGB if mode == "P" else rgba).convert(mode)
    clear = {"transparency": saved.getpixel((0, 31))} if mode == "P" else {}
    saved.save(tmp_path / "a.png", **clear)
    picture = read_picture(tmp_path / "a.png")
    assert picture[16:].min() == 255
    assert picture[:16, :, 0].max() < 100


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_deep_grey_keeps_its_contrast(tmp_path, bits, name):
    grey = np.arange(256, dtype=np.uint16).reshape(16, 16)
    cv2.imwrite(str(tmp_path / name), grey << (bits - 8))
    assert np.array_equal(read_picture(tmp_path / name), grey)


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_deep_colour_keeps_its_contrast(tmp_path, bits, name):
    cv2.imwrite(str(tmp_path / name), BGR.astype(np.uint16) << (bits - 8))
    assert np.array_equal(read_picture(tmp_path / name), BGR)


def test_deep_colour_is_scaled_apart_from_its_opacity(tmp_path):
    opaque = np.full(BGR.shape[:2], 65535, np.uint16)
    cv2.imwrite(str(tmp_path / "a.png"), np.dstack([BGR.astype(np.uint16) << 2, opaque]))
    assert np.array_equal(read_picture(tmp_path / "a.png"), BGR)


@pytest.mark.parametrize(
    ("name", "size", "reduction"),
    [("a.jpg", (9248, 6936), 2), ("a.jpg", (16320, 12240), 4), ("a.bmp", (5001, 4001), 2)],
)
def test_a_phone_s_photograph_is_read_at_a_reduced_size(tmp_path, name, size, reduction):
    photograph, box = Image.new("L", size), Box(1000, 2000, 800, 400)
    photograph.paste(255, (1000, 2000, 1800, 2400))
    photograph.save(tmp_path / name)
    image, region, said = read_region(tmp_path / name, box)
    assert said == reduction and image.shape[1] == pytest.approx(size[0] / reduction, abs=1)
    assert region.overlap(Box(*cv2.boundingRect((image > 127).astype(np.uint8)))) > 0.99


@pytest.mark.parametrize("name", ["a.heic", "a.avif"])
def test_heic_and_avif_are_read(tmp_path, name):
    pytest.importorskip("pillow_heif")
    Image.fromarray(RGB).save(tmp_path / name, quality=95)
    assert cv2.absdiff(read_picture(tmp_path / name), BGR).mean() < 5


@pytest.mark.parametrize(
    ("name", "package"), [("heic", "pillow-heif"), ("avif", "pillow-avif-plugin")]
)
def test_a_format_that_cannot_be_read_here_names_its_package(tmp_path, name, package):
    (tmp_path / "a").write_bytes(b"\0\0\0\x18ftyp%b\0\0\0\0mif1miaf" % name.encode())
    without = "import sys; sys.modules.update(dict.fromkeys(['pillow_heif', 'PIL._avif']))"
    read = "import active_vision.datasets.pictures as p; p.read_picture(p.Path(sys.argv[1]))"
    command = [sys.executable, "-c", f"{without}; {read}", tmp_path / "a"]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert f"it is {name.upper()}" in said and package in said


@pytest.mark.parametrize("share_kept", [0, 0.01, 0.7])
def test_a_truncated_file_is_named(tmp_path, share_kept):
    noise = np.random.default_rng(0).integers(0, 256, (64, 64), np.uint8)
    whole = cv2.imencode(".jpg", noise)[1].tobytes()
    (tmp_path / "cut.jpg").write_bytes(whole[: int(len(whole) * share_kept)])
    with pytest.raises(OSError, match=r"cannot read .*cut\.jpg"):
        read_picture(tmp_path / "cut.jpg")


@pytest.mark.parametrize("side", [4, 11_000, 60_000])
def test_a_size_past_the_limits_is_refused_from_the_header(tmp_path, side):
    (tmp_path / "a.pgm").write_text(f"P5 {side} {side} 255\n")
    with pytest.raises(OSError, match="pixels"):
        read_picture(tmp_path / "a.pgm")
